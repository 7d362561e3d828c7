//! `reluca analyze`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use super::batch::Tally;
use super::output::{Content, Inputs};
use super::{Jobs, progress};
use crate::engine::Blueprint;
use crate::engine::options::Options;
use crate::records::{self, Entry, Reader, Record};
use crate::review::page::Page;
use crate::review::{DEFAULT_LEVEL, report};

/// Score every move of every game; by default at level 12
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca analyze f5d6c3d3c4f4f6f3e6e7
  reluca analyze WTH_2024.wtb --player takanashi --html review.html")]
pub struct Args {
    /// Games in any format, or a transcript itself; - is standard input
    file: PathBuf,
    /// Only the games with these numbers, such as 3 or 1,5-8
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', value_parser = parse_range)]
    games: Vec<RangeInclusive<u64>>,
    /// Only the games of players whose names contain this
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Also write a page with a board and a graph
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Print one JSON object a game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
}

fn parse_range(text: &str) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.trim().parse()?..=last.trim().parse()?;
    ensure!(*range.start() > 0 && !range.is_empty(), "games count upwards from 1");
    Ok(range)
}

impl Args {
    /// A game that cannot be read may be the player's, so it is kept and reported.
    fn wants(&self, entry: &Entry) -> bool {
        let plays = |record: &Record, name: &String| {
            record.players.iter().any(|player| player.to_lowercase().contains(&name.to_lowercase()))
        };
        (self.games.is_empty() || self.games.iter().any(|range| range.contains(&entry.number)))
            && self
                .player
                .as_ref()
                .zip(entry.record.as_ref().ok())
                .is_none_or(|(name, record)| plays(record, name))
    }
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let blueprint = Blueprint::with_pvs(options)?;
    let limits = options.limits_or_level(DEFAULT_LEVEL);
    let inputs = Inputs::of(options).and([&args.file]);
    let html = args.html.as_ref().map(|path| inputs.draft(path, Content::Other)).transpose()?;
    let mut read = 0;
    let last = args.games.iter().map(|range| *range.end()).max().unwrap_or(u64::MAX);
    let games = open(&args.file)?
        .take_while(|entry| entry.number <= last)
        .inspect(|entry| read = entry.number)
        .filter(|entry| args.wants(entry));

    let mut tally = Tally::default();
    let mut page = Page::default();
    let bar = progress::spinner("moves");
    blueprint.review_all(games, limits, args.jobs.count(options.threads), &bar, |review| {
        let Some(review) = bar.suspend(|| tally.check(review)) else { return Ok(()) };
        bar.set_message(format!("game {}", review.record.number));
        if html.is_some() {
            page.add(&review);
        }
        let text = if args.json { crate::text::json(&review) } else { report::text(&review) };
        bar.suspend(|| if html.is_some() { note!("{text}") } else { say!("{text}") })
    })?;
    bar.finish_and_clear();
    if let Some(draft) = html.filter(|_| !page.is_empty()) {
        draft.commit(page.html().as_bytes())?;
    }
    let missing = args.games.iter().map(|range| *range.start()).find(|&first| first > read);
    if let Some(number) = missing {
        tally.report(&anyhow!("there is no game {number}: the file has {read}"));
    }
    ensure!(!tally.is_empty(), "no game in {} fits --games and --player", args.file.display());
    tally.finish()
}

/// A file, or else the argument's own text if that begins like a transcript.
fn open(argument: &Path) -> Result<Reader> {
    let text = argument.to_string_lossy();
    let is_transcript =
        !argument.exists() && records::is_inline(&text) && !text.contains(['/', '\\']);
    let has_extension =
        argument.extension().is_some_and(|e| e.to_string_lossy().chars().all(char::is_alphabetic));
    if is_transcript && !has_extension {
        return Reader::from_bytes("the transcript", text.as_bytes());
    }
    super::open_games(argument)
}
