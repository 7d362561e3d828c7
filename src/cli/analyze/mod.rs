//! `reluca analyze`.

mod splendor;

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::batch::Tally;
use super::choice::choice;
use super::convert::Converter;
use super::flags::Flags;
use super::output::{Force, Outputs};
use super::selection::{Seen, Selection};
use super::{Jobs, progress};
use crate::engine::Blueprint;
use crate::engine::options::{Algorithm, GameName, Options};
use crate::games::othello::Color;
use crate::records::{Format, Record};
use crate::review::annotate::annotate;
use crate::review::judge::Method;
use crate::review::page::Page;
use crate::review::players::Players;
use crate::review::{Review, report};
use crate::text::json;

const FORMATS: &[(&str, Format, &str)] = &[("pgn", Format::Pgn, ""), ("sgf", Format::Sgf, "")];

/// Show where games were won and lost; by default exactly from 24 empty squares
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca analyze f5d6c3d3c4f4f6f3e6e7
  reluca analyze WTH_2024.wtb --player takanashi --html review.html
  reluca analyze WTH_2023.wtb WTH_2024.wtb --level 12 --summary
  reluca analyze lesson.pgn --to pgn > reviewed.pgn

A game takes a few seconds of one core. For a large batch, --level 12 is much quicker.")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Also write a page with a board and a graph
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print only the summary by player
    #[arg(long)]
    summary: bool,
    /// Print one JSON object a game, or with --summary a player
    #[arg(long)]
    json: bool,
    /// Print the games, with the review as comments and variations beside their own
    #[arg(long, value_parser = choice(FORMATS), ignore_case = true, value_name = "FORMAT", conflicts_with_all = ["json", "summary"])]
    to: Option<Format>,
    /// The first N moves were drawn, and are not judged [default: 8 in a game that says it is XOT]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=60))]
    skip: Option<u32>,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: Args, options: &Options, flags: &Flags) -> Result<()> {
    if options.game == GameName::Splendor || splendor::is_in(&args.selection.files[0]) {
        flags.require_use_in(&[Algorithm::Puct])?;
        return splendor::run(args, options);
    }
    flags.require_use_in(&[Algorithm::Pvs])?;
    let blueprint = Blueprint::with_pvs(options)?;
    let outputs = Outputs::new(args.force).reading_files_of(options);
    let html = outputs.reading(args.selection.paths()?).page(args.html.as_deref(), "analyze")?;
    let has_page = args.html.is_some();
    let print = |text: String| if has_page { note!("{text}") } else { say!("{text}") };
    let method = Method { limits: options.review_limits(), values_all: has_page };

    let mut seen = Seen::default();
    let mut tally = Tally::default();
    let mut page = Page::default();
    let mut players = Players::default();
    let mut reviewed = 0;
    let mut converter = args.to.map(Converter::new);
    let filter = args.selection.filter();
    let games = args.selection.entries(&mut seen)?.map(|mut entry| {
        if let Ok(record) = &mut entry.record {
            record.drawn = args.skip;
        }
        entry
    });
    let bar = progress::spinner("positions");
    blueprint.review_all(games, method, args.jobs.count(options.threads), &bar, |review| {
        let Some(review) = bar.suspend(|| tally.check(review)) else { return Ok(()) };
        bar.set_message(format!("game {}", review.record.number));
        reviewed += 1;
        if has_page {
            page.add(&review);
        }
        for color in [Color::Black, Color::White] {
            if filter.admits_side(&review.record.players, color) {
                players.add(&review, color);
            }
        }
        if args.summary {
            return Ok(());
        }
        let text = match &mut converter {
            Some(converter) => annotated(&review).map(|game| converter.write(&game)),
            None if args.json => Ok(json(&review)),
            None => Ok(report::text(&review)),
        };
        bar.suspend(|| match text {
            Ok(text) => print(text),
            Err(cause) => {
                tally.report(&cause);
                Ok(())
            }
        })
    })?;
    bar.finish_and_clear();
    if reviewed > 0 {
        html.save_html(|| page.html())?;
    }
    if let Some(converter) = converter {
        converter.tell_losses();
    } else if args.summary && args.json {
        players.all().try_for_each(|player| print(json(player)))?;
    } else if !args.json && reviewed > u64::from(!args.summary) {
        print(players.text())?;
    }
    args.selection.finish(seen, tally)
}

/// The reviewed game with the review in it. That fails if it takes a study past its limits.
fn annotated(review: &Review) -> Result<Record> {
    let mut study = review.record.study();
    annotate(&mut study, review);
    study.to_game().with_context(|| format!("game {}", review.record.number))
}
