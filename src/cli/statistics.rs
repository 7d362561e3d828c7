//! What `match` and `report` share: how a match is summed up and exported.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::flags::choice;
use super::output::{Content, Inputs};
use crate::arena::ledger::{Conditions, Ending, Pair};
use crate::arena::sprt::{Model, Sprt};
use crate::arena::summary::Summary;
use crate::files::Draft;
use crate::records::{Format, Reader};

const MODELS: &[(&str, Model, &str)] =
    &[("normalized", Model::Normalized, ""), ("logistic", Model::Logistic, "")];

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Of the intervals, as 95 or 0.95
    #[arg(long, default_value = "95", value_name = "PERCENT", value_parser = parse_confidence)]
    confidence: f64,
    /// Test "A gains ELO1" against "A gains ELO0", and stop when that is clear [0,10]
    #[arg(long, value_name = "ELO0,ELO1", num_args = 0..=1, default_missing_value = "0,10")]
    #[arg(value_parser = parse_bounds)]
    pub sprt: Option<[f64; 2]>,
    /// The kind of Elo in --sprt
    #[arg(long, value_parser = choice(MODELS), default_value = "normalized", value_name = "MODEL")]
    sprt_model: Model,
    /// Write all the games to this file, as GGF
    #[arg(long, value_name = "FILE")]
    pub ggf: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
}

fn parse_confidence(text: &str) -> Result<f64> {
    let number: f64 = text.trim_end_matches('%').parse()?;
    let share = if number < 1.0 { number } else { number / 100.0 };
    ensure!((0.5..=0.999_99).contains(&share), "it must be from 50 to 99.999 percent");
    Ok(share)
}

fn parse_bounds(text: &str) -> Result<[f64; 2]> {
    let (low, high) = text.split_once(',').context("give two numbers, such as 0,10")?;
    let (low, high): (f64, f64) = (low.trim().parse()?, high.trim().parse()?);
    ensure!(
        -200.0 <= low && low < high && high <= 200.0,
        "the bounds must rise, within -200 to 200"
    );
    Ok([low, high])
}

impl Args {
    pub fn summary(&self, conditions: Option<Conditions>) -> Summary {
        Summary::new(
            conditions,
            self.confidence,
            self.sprt.map(|bounds| Sprt { model: self.sprt_model, bounds }),
        )
    }

    pub fn print(&self, summary: &Summary) -> Result<()> {
        say!("{}", if self.json { crate::text::json(&summary.json()) } else { summary.text() })
    }

    pub fn export(&self, inputs: &Inputs) -> Result<Export> {
        self.ggf.as_ref().map(|path| inputs.draft(path, Content::Ggf)).transpose().map(Export)
    }
}

/// The GGF file changes only if the whole command succeeds.
pub struct Export(Option<Draft>);

impl Export {
    pub fn finish(self) -> Result<()> {
        self.0.map_or(Ok(()), |draft| draft.commit(&[]))
    }

    pub fn add(&mut self, pair: &Pair) -> Result<()> {
        let Some(draft) = &mut self.0 else { return Ok(()) };
        ensure!(pair.settings.game == "othello", "GGF holds only Othello games");
        let mut players = [pair.settings.a.clone(), pair.settings.b.clone()];
        for (game, sign) in pair.games.iter().zip([1, -1]) {
            let entry = Reader::from_bytes("its moves", game.moves.as_str())?
                .next()
                .context("a game has no moves")?;
            let mut record = entry.into_record()?;
            (record.players, record.event) =
                (players.clone(), format!("Reluca match, pair {}", pair.pair));
            if matches!(game.ending, Ending::Forfeit(_)) {
                let margin = sign * 64 * (game.half_points() as i32 - 1);
                record.stated = Some(crate::records::Ending::by_margin(margin));
            }
            draft.write((Format::Ggf.write(&record) + "\n").as_bytes())?;
            players.reverse();
        }
        Ok(())
    }
}
