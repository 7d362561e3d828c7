//! `reluca explore`.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::batch::Tally;
use super::book::{Preparation, with_valuer};
use super::input::typed_game;
use super::selection::{Seen, Selection};
use crate::engine::options::Options;
use crate::engine::reference_book;
use crate::explore::repertoire::{Repertoire, RepertoireReport};
use crate::explore::report::{GameSummary, PositionReport};
use crate::explore::tables::heading;
use crate::explore::{ArchivedGame, Filter, PositionGames, Valuer};
use crate::games::Game;
use crate::games::othello::{Color, Position, names};
use crate::records;
use crate::text::json;

/// By default a tree has the moves of one game in this many, and of two games at least.
const TREE_SHARE: usize = 40;

/// Show what was played in a position, or one player's repertoire
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca explore WTH_2024.wtb --moves f5d6c3
  reluca explore archive --moves f5f6 --year 2015-2024 --list
  reluca explore archive --player tastet --color white --tree")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// The moves that lead to the position, or a board [default: the start]
    #[arg(long, value_name = "MOVES|BOARD", allow_hyphen_values = true)]
    moves: Option<String>,
    /// List the games
    #[arg(long)]
    list: bool,
    /// Show the player's openings from the position on, and where they go badly
    #[arg(long, requires = "player")]
    tree: bool,
    /// Leave moves of fewer games out of the tree [default: one game in 40, and 2 at least]
    #[arg(long, value_name = "N", requires = "tree")]
    min_games: Option<usize>,
    #[command(flatten)]
    preparation: Preparation,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(mut args: Args, options: &Options) -> Result<()> {
    // Beside files, a transcript is meant as the position, as in `book show`.
    let files = &mut args.selection.files;
    if args.moves.is_none() && files.len() > 1 {
        let is_typed =
            |file: &mut PathBuf| !file.exists() && records::is_inline(&file.to_string_lossy());
        args.moves =
            files.extract_if(.., is_typed).next().map(|it| it.to_string_lossy().into_owned());
    }
    let game = typed_game("--moves", args.moves.as_deref())?;
    options.require_pvs()?;
    let mut book = reference_book(options)?;

    let filter = args.selection.filter();
    let mut seen = Seen::default();
    let mut tally = Tally::default();
    let entries = args.selection.entries(&mut seen)?;
    let records = entries.filter_map(|entry| tally.check(entry.into_record()));
    let archive: Vec<ArchivedGame> = records.map(ArchivedGame::new).collect();
    if tally.has_good_items() {
        let reached = PositionGames::find(&archive, game.current());
        let mut report = reached.report(names::of_game(&game));
        let mut trees = Vec::new();
        with_valuer(options, &mut book, |mut valuer| {
            report.add_values(&mut valuer, args.preparation.learn_to);
            if args.tree {
                let root = reached.position;
                let tree = |color| repertoire(&archive, &filter, color, &args, root, &mut valuer);
                trees.extend(filter.colors().map(tree));
            }
        })?;
        if args.json {
            print_json(&args, &reached, report, &trees)?;
        } else {
            print_text(&args, &reached, &report, &trees)?;
        }
    }
    args.selection.finish(seen, tally)
}

fn repertoire(
    archive: &[ArchivedGame],
    filter: &Filter,
    color: Color,
    args: &Args,
    root: Position,
    valuer: &mut Valuer,
) -> Repertoire {
    let filter = Filter { color: Some(color), ..filter.clone() };
    let games =
        PositionGames::find(archive.iter().filter(|game| filter.admits(&game.heading)), root).games;
    let min_games = args.min_games.unwrap_or((games.len() / TREE_SHARE).max(2));
    Repertoire::new(&games, color, root, min_games, valuer)
}

/// The object that `--json` prints.
#[derive(Serialize)]
struct Output {
    #[serde(flatten)]
    position: PositionReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    list: Option<Vec<ListedGame>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repertoire: Option<Vec<RepertoireReport>>,
}

#[derive(Serialize)]
struct ListedGame {
    #[serde(flatten)]
    summary: GameSummary,
    transcript: String,
}

fn print_json(
    args: &Args,
    reached: &PositionGames,
    position: PositionReport,
    trees: &[Repertoire],
) -> Result<()> {
    let listed = |game: &&ArchivedGame| ListedGame {
        summary: game.summary(),
        transcript: game.record().history.notation(),
    };
    let list = args.list.then(|| reached.games.iter().map(listed).collect());
    let repertoire = args.tree.then(|| trees.iter().map(Repertoire::report).collect());
    say!("{}", json(&Output { position, list, repertoire }))
}

fn print_text(
    args: &Args,
    reached: &PositionGames,
    report: &PositionReport,
    trees: &[Repertoire],
) -> Result<()> {
    say!("{}; {} games", heading(report.position, report.opening), reached.games.len())?;
    if let Some(table) = report.table()
        && (!args.tree || args.preparation.learn_to.is_some())
    {
        say!("{table}")?;
    }
    if args.list && !reached.games.is_empty() {
        say!("\n{}", reached.list())?;
    }
    trees.iter().try_for_each(|tree| say!("\n{}", tree.text()))
}
