//! `reluca analyze`.

mod arguments;
mod splendor;
mod summary_page;

use anyhow::{Context, Result};

pub use arguments::Args;

use super::batch::Tally;
use super::convert::Converter;
use super::flags::Flags;
use super::output::Outputs;
use super::progress;
use super::selection::Seen;
use crate::engine::EngineFactory;
use crate::engine::options::{Algorithm, GameName, Options};
use crate::games::othello::Color;
use crate::records::Record;
use crate::review::annotate::annotate;
use crate::review::judge::Method;
use crate::review::page::Page;
use crate::review::players::Players;
use crate::review::{Review, report};
use crate::text::json;

pub fn run(args: Args, options: &Options, flags: &Flags) -> Result<()> {
    if options.game == GameName::Splendor || splendor::is_in(&args.selection.files[0]) {
        flags.require_use_in(&[Algorithm::Puct])?;
        return splendor::run(args, options);
    }
    flags.require_use_in(&[Algorithm::Pvs])?;
    let factory = EngineFactory::with_pvs(options)?;
    let outputs = Outputs::new(args.force).reading_files_of(options);
    let html = outputs.reading(args.selection.paths()?).page(args.html.as_deref(), "analyze")?;
    let has_page = args.html.is_some();
    let print = |text: String| if has_page { note!("{text}") } else { say!("{text}") };
    let has_page_of_games = has_page && !args.summary;
    let method = Method { limits: options.review_limits(), values_all: has_page_of_games };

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
    factory.review_all(games, method, args.jobs.count(options.threads), &bar, |review| {
        let Some(review) = bar.suspend(|| tally.check(review)) else { return Ok(()) };
        bar.set_message(format!("game {}", review.record.number));
        reviewed += 1;
        if has_page_of_games {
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
        html.save_html(|| if args.summary { summary_page::html(&players) } else { page.html() })?;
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
