//! What `match`, `tournament` and `report` share: how pairs are summed up and exported.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::choice::choice;
use super::output::{Content, Force, Outputs, PageFile};
use crate::arena::pair::{Conditions, Pair};
use crate::arena::sprt::{Model, Sprt};
use crate::arena::summary::Summary;
use crate::arena::tournament::Standings;
use crate::arena::{pages, stats};
use crate::files::Draft;
use crate::plot::Page;
use crate::records::{Format, matches};

const MODELS: &[(&str, Model, &str)] =
    &[("normalized", Model::Normalized, ""), ("logistic", Model::Logistic, "")];

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Of the intervals, as 95 or 0.95
    #[arg(long, default_value = "95", value_name = "PERCENT", value_parser = parse_confidence)]
    pub confidence: f64,
    /// Write all the games to this file, as GGF
    #[arg(long, value_name = "FILE")]
    pub ggf: Option<PathBuf>,
    /// Write a page of plots to this file
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Sequential {
    /// Test "A gains ELO1" against "A gains ELO0", and stop when that is clear [0,10]
    #[arg(long, value_name = "ELO0,ELO1", num_args = 0..=1, default_missing_value = "0,10")]
    #[arg(value_parser = parse_bounds)]
    sprt: Option<[f64; 2]>,
    /// The kind of Elo in --sprt
    #[arg(long, value_parser = choice(MODELS), default_value = "normalized", value_name = "MODEL")]
    sprt_model: Model,
}

fn parse_confidence(text: &str) -> Result<f64> {
    stats::confidence_from(text.trim_end_matches('%').parse()?)
}

fn parse_bounds(text: &str) -> Result<[f64; 2]> {
    let (low, high) = text.split_once(',').context("give two numbers, such as 0,10")?;
    let bounds = [low.trim().parse()?, high.trim().parse()?];
    Sprt::require_bounds(bounds)?;
    Ok(bounds)
}

impl Sequential {
    pub fn test(&self) -> Option<Sprt> {
        self.sprt.map(|bounds| Sprt { model: self.sprt_model, bounds })
    }
}

impl Args {
    /// Claims the files of `--ggf` and `--html`, for a command that reads `inputs`.
    pub fn export(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Export> {
        let outputs = Outputs::new(self.force).reading(inputs);
        let games = self.ggf.as_ref().map(|path| outputs.draft(path, Content::MatchGames));
        let games = games.transpose()?;
        // `report` writes the same page as the run whose file it reads.
        Ok(Export { games, page: outputs.page(self.html.as_deref(), "report")? })
    }
}

/// What the pairs of a match, or of a tournament, add up to.
pub enum Totals {
    Match(Box<Summary>),
    Tournament(Box<Standings>),
}

impl Totals {
    /// For the pairs that are played under such `conditions`.
    pub fn new(conditions: Conditions, confidence: f64, test: Option<Sprt>) -> Result<Self> {
        if conditions.tournament.is_none() {
            return Ok(Self::Match(Box::new(Summary::new(conditions, confidence, test))));
        }
        ensure!(test.is_none(), "--sprt is for a match, and this is a tournament");
        Ok(Self::Tournament(Box::new(Standings::new(conditions, confidence)?)))
    }

    pub fn add(&mut self, pair: &Pair) -> Result<()> {
        match self {
            Self::Match(summary) => summary.add(pair),
            Self::Tournament(standings) => standings.add(pair),
        }
    }

    pub fn is_decided(&self) -> bool {
        matches!(self, Self::Match(summary) if summary.is_decided())
    }

    pub fn brief(&self) -> String {
        match self {
            Self::Match(summary) => summary.brief(),
            Self::Tournament(standings) => standings.brief(),
        }
    }

    pub fn print(&self, json: bool) -> Result<()> {
        let text = match self {
            Self::Match(summary) if json => crate::text::json(&summary.json()),
            Self::Match(summary) => summary.text(),
            Self::Tournament(standings) if json => crate::text::json(&standings.json()),
            Self::Tournament(standings) => standings.text(),
        };
        say!("{text}")
    }

    pub fn page(&self) -> Page {
        match self {
            Self::Match(summary) => pages::of_match(summary),
            Self::Tournament(standings) => pages::of_tournament(standings),
        }
    }
}

/// Its files change only if the whole command succeeds.
pub struct Export {
    games: Option<Draft>,
    page: PageFile,
}

impl Export {
    pub fn add(&mut self, pair: &Pair) -> Result<()> {
        let Some(draft) = &mut self.games else { return Ok(()) };
        ensure!(pair.settings.game == "othello", "GGF holds only Othello games");
        let games = matches::read(&pair.json())?;
        games.iter().try_for_each(|game| draft.write((Format::Ggf.write(game) + "\n").as_bytes()))
    }

    pub fn finish(self, page: impl FnOnce() -> Page) -> Result<()> {
        self.games.map_or(Ok(()), |draft| draft.commit(&[]))?;
        self.page.save(page)
    }
}
