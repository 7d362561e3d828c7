//! `reluca explore`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::batch::Tally;
use super::book::DEFAULT_LEVEL;
use super::flags::choice;
use super::selection::{Seen, Selection};
use crate::engine::options::Options;
use crate::engine::{Blueprint, Engine, reference_book};
use crate::explore::repertoire::Repertoire;
use crate::explore::{ArchivedGame, Crossing, Filter, Valuer};
use crate::games::othello::{Color, Position, names};
use crate::records;
use crate::text::json;

const COLORS: &[(&str, Color, &str)] = &[("black", Color::Black, ""), ("white", Color::White, "")];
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
    /// Only the games in which --player has this colour
    #[arg(long, alias = "colour", value_parser = choice(COLORS), ignore_case = true, requires = "player")]
    color: Option<Color>,
    /// Only the games of these years, such as 2024, 2015-2024 or 2015-
    #[arg(long, alias = "years", value_name = "YEARS", value_parser = parse_years, allow_hyphen_values = true)]
    year: Option<RangeInclusive<u32>>,
    /// List the games
    #[arg(long)]
    list: bool,
    /// Show the player's openings from the position on, and where they go badly
    #[arg(long, requires = "player")]
    tree: bool,
    /// Leave moves of fewer games out of the tree [default: one game in 40, and 2 at least]
    #[arg(long, value_name = "N", requires = "tree")]
    min_games: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn parse_years(text: &str) -> Result<RangeInclusive<u32>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let year =
        |text: &str, open| if text.trim().is_empty() { Ok(open) } else { text.trim().parse() };
    let years = year(first, 1000)?..=year(last, 9999)?;
    ensure!(
        *years.start() >= 1000 && !years.is_empty(),
        "years have four digits, and count upwards"
    );
    Ok(years)
}

/// The line above a position's moves.
pub fn heading(position: Position, opening: Option<&str>) -> String {
    let turn = match position.board.is_over() {
        true => "The game is over".to_owned(),
        false => format!("{} to move", position.mover),
    };
    opening.map_or(turn.clone(), |name| format!("{name}. {turn}"))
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
    let game = super::typed_game("--moves", args.moves.as_deref())?;
    let mut engine: Engine = Blueprint::with_pvs(options)?.build()?;
    let limits = options.limits_or_level(DEFAULT_LEVEL);
    let mut valuer = Valuer { book: reference_book(options)?, pvs: engine.pvs()?, limits };

    let filter = Filter {
        player: args.selection.player.clone(),
        color: args.color,
        years: args.year.clone(),
    };
    let mut seen = Seen::default();
    let mut tally = Tally::default();
    let mut undated = 0;
    let mut archive = Vec::new();
    for record in args.selection.entries(&mut seen)?.filter_map(|it| tally.check(it.into_record()))
    {
        undated += usize::from(filter.years.is_some() && record.year().is_none());
        archive.extend(filter.admits(&record).then(|| ArchivedGame::new(record)));
    }
    if undated > 0 {
        super::tell(&format!("note: left out {undated} without a year"));
    }
    if tally.has_good_items() {
        let crossing = Crossing::find(&archive, game.current());
        let repertoire =
            |color| repertoire(&archive, &filter, color, &args, crossing.position, &mut valuer);
        let trees: Vec<Repertoire> =
            filter.colors().filter(|_| args.tree).map(repertoire).collect();
        print(&args, &crossing, names::of_game(&game), &trees, &mut valuer)?;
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
        Crossing::find(archive.iter().filter(|game| filter.admits(&game.heading)), root).games;
    let min_games = args.min_games.unwrap_or((games.len() / TREE_SHARE).max(2));
    Repertoire::new(&games, color, root, min_games, valuer)
}

fn print(
    args: &Args,
    crossing: &Crossing,
    opening: Option<&str>,
    trees: &[Repertoire],
    valuer: &mut Valuer,
) -> Result<()> {
    let values = valuer.moves(crossing.position, &crossing.played());
    if args.json {
        let mut object = crossing.json(opening, &values);
        if args.list {
            object["list"] = crossing.list_json();
        }
        if args.tree {
            object["repertoire"] = trees.iter().map(Repertoire::json).collect();
        }
        return say!("{}", json(&object));
    }
    say!("{}; {} games", heading(crossing.position, opening), crossing.games.len())?;
    if !crossing.branches.is_empty() && !args.tree {
        say!("{}", crossing.table(&values))?;
    }
    if args.list && !crossing.games.is_empty() {
        say!("\n{}", crossing.list())?;
    }
    trees.iter().try_for_each(|tree| say!("\n{}", tree.text()))
}
