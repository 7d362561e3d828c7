//! `reluca book`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use chrono::{Datelike, Timelike, Utc};

use super::batch::Tally;
use super::input::{open_games, typed_game};
use super::job_count::Jobs;
use super::messages::tell;
use super::output::{Content, Force, Outputs};
use super::progress::Bars;
use crate::book::games::GameBatch;
use crate::book::import::Import;
use crate::book::{self, Book, BookLookup};
use crate::engine::building::Builder;
use crate::engine::options::Options;
use crate::engine::{Engine, EngineFactory, reference_book};
use crate::explore::Valuer;
use crate::explore::report::BookReport;
use crate::explore::tables::heading;
use crate::files::{Draft, IfBusy};
use crate::games::othello::{Position, names};
use crate::review::report::discs;
use crate::search::StopFlag;
use crate::text::json;
use crate::{jobs, records};

pub const DEFAULT_LEVEL: u32 = 12;

/// Build an opening book, look into one, or convert one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca book --positions 2000 --depth 18 --out my.book
  reluca book --games my-games.ggf --out my.book
  reluca book show f5d6 --book-file my.book")]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// The book file; what it already holds is kept
    #[arg(long, value_name = "FILE", required = true)]
    out: Option<PathBuf>,
    /// Follow the best lines until the book has this many positions
    #[arg(long, value_name = "N", required_unless_present = "games")]
    positions: Option<usize>,
    /// What a ply costs a line, in hundredths of a disc; with less the book grows deep and narrow
    #[arg(long, default_value_t = 25, value_name = "N", requires = "positions", value_parser = clap::value_parser!(i32).range(1..=1000))]
    ply_cost: i32,
    /// First learn these games, in any format
    #[arg(long, value_name = "FILE")]
    games: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
}

/// The flag that `book show` and `explore` share.
#[derive(clap::Args)]
#[group(skip)]
pub struct Preparation {
    /// Count the positions to learn after each move, to meet all good replies up to this move number
    #[arg(long, value_name = "MOVE", value_parser = clap::value_parser!(u32).range(1..=60))]
    pub learn_to: Option<u32>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show a book's moves in a position
    Show {
        /// The moves that lead to it, or a board [default: the start]
        #[arg(allow_hyphen_values = true)]
        moves: Option<String>,
        #[command(flatten)]
        preparation: Preparation,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Add a book of Edax, Egaroucid or Reluca to one of ours; the deeper value of a position stays
    Import {
        file: PathBuf,
        /// The book file; what it already holds is kept
        #[arg(long, value_name = "BOOK")]
        out: PathBuf,
    },
    /// Write one of our books in another program's format
    Export {
        /// A book file, or 'embedded'
        #[arg(id = "source", value_name = "BOOK")]
        book: PathBuf,
        #[arg(long, value_name = "PROGRAM", value_parser = ["edax"], ignore_case = true)]
        to: String,
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
        #[command(flatten)]
        force: Force,
    },
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    match args.command {
        Some(Command::Show { moves, preparation, json }) => {
            show(moves.as_deref(), &preparation, json, options)
        }
        Some(Command::Import { file, out }) => import(&file, &out),
        Some(Command::Export { book, out, force, .. }) => export(&book, &out, force),
        None => build(args, options),
    }
}

fn build(args: Args, options: &Options) -> Result<()> {
    let out = &args.out.context("--out is missing")?;
    let factory = EngineFactory::with_pvs(options)?;
    let limits = options.limits_or_level(DEFAULT_LEVEL);
    // A place that cannot be written is found out before the work.
    Draft::new(out, IfBusy::Wait)?;
    let bars = Bars::default();
    let mut builder =
        Builder::open(&factory, out, limits, args.jobs.count(options.threads), &bars)?;
    let mut tally = Tally::default();
    if let Some(path) = &args.games {
        let mut games = GameBatch::default();
        for file in records::with_folders_opened(std::slice::from_ref(path))? {
            for record in open_games(&file)?.filter_map(|it| tally.check(it.into_record())) {
                games.add(&record, limits);
            }
        }
        builder.learn(games)?;
    }
    say!("{}", describe(builder.grow(args.positions.unwrap_or(0), args.ply_cost)?, out))?;
    tally.finish()
}

fn describe(book: Book, path: &Path) -> String {
    let positions = book.positions();
    let start = BookLookup::of(book).value(Position::START);
    let worth = start.map(|(value, _)| format!("; the start is worth {:+.2}", discs(value)));
    format!("{positions} positions in {}{}", path.display(), worth.unwrap_or_default())
}

fn import(file: &Path, out: &Path) -> Result<()> {
    Draft::new(out, IfBusy::Wait)?;
    let import = Import::read(file)?;
    let read = format!("{} positions from {}'s book", import.positions(), import.program);
    match import.bad_leaves {
        0 => {}
        1 => tell("note: dropped 1 leaf whose move or value is impossible"),
        count => tell(&format!("note: dropped {count} leaves whose move or value is impossible")),
    }
    let book = book::add(out, |book| import.additions(book))?;
    say!("{read}; {}", describe(book, out))
}

fn export(source: &Path, out: &Path, force: Force) -> Result<()> {
    let draft = Outputs::new(force).reading([source]).draft(out, Content::ExportedBook)?;
    let book = if source == "embedded" { Book::embedded()? } else { Book::load(source)?.into() };
    let searcher = EngineFactory::load(Options { hash: 1, ..Options::default() })?;
    let leaves = searcher.find_leaves(&book, jobs::filling_cores(1), &Bars::default())?;
    let now = Utc::now();
    let saved = [now.year() as u32, now.month(), now.day(), now.hour(), now.minute(), now.second()];
    let (file, records) = book::export::write(&book, &leaves, saved);
    draft.commit(&file)?;
    say!("{records} records in {}", out.display())
}

fn show(
    moves: Option<&str>,
    preparation: &Preparation,
    as_json: bool,
    options: &Options,
) -> Result<()> {
    let game = typed_game("the position", moves)?;
    let mut book = reference_book(options)?;
    let mut report = BookReport::new(&mut book, game.current(), names::of_game(&game));
    with_valuer(options, &mut book, |valuer| report.add_difficulty(valuer, preparation.learn_to))?;
    if as_json {
        return say!("{}", json(&report));
    }
    say!("{}", heading(report.position, report.opening))?;
    match report.table() {
        Some(table) => say!("{table}"),
        None => say!("The book does not have this position."),
    }
}

/// Runs `work` with a valuer that searches within the options' limits where `book` is not enough.
pub fn with_valuer(
    options: &Options,
    book: &mut BookLookup,
    work: impl FnOnce(Valuer),
) -> Result<()> {
    // The engine only searches, so it need not read the book a second time.
    let mut engine = Engine::new(Options { book_file: None, ..options.clone() })?;
    let limits = options.limits_or_level(DEFAULT_LEVEL);
    let _spinner = super::progress::waiting("valuing the moves");
    work(engine.valuer(book, limits, &StopFlag::default())?);
    Ok(())
}
