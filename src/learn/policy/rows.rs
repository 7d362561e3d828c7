//! Training rows: the decisions of stored games, with their labels.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;

use super::record::Record;
use crate::files;
use crate::games::Playable;
use crate::games::sign;
use crate::learn::batch::{Batch, Stored};

/// The share of a value label that comes from the next decision's label. The rest is the search's
/// own value, which is biased but knows nothing of later luck.
const BACKUP: f32 = 0.85;
/// One game in this many is held out, whole.
const HOLD_OUT_EVERY: usize = 50;
/// The decisions of a typical game.
const LONG_GAME: f32 = 60.0;

#[derive(Clone)]
pub struct Row<S> {
    pub view: S,
    /// The value, the final margin and the length of the rest of the game, each about 1 in size.
    pub labels: [f32; 3],
    weights: Range<u32>,
}

pub struct Rows<S> {
    pub games: usize,
    pub training: Vec<Row<S>>,
    pub held_out: Vec<Row<S>>,
    /// For each row with a policy target, a weight for each of its moves.
    weights: Vec<u8>,
}

impl<S: Playable> Rows<S> {
    /// From the named files, and the self-play files in the named folders.
    pub fn load(paths: &[PathBuf]) -> Result<Self> {
        let mut rows = Self { games: 0, training: vec![], held_out: vec![], weights: vec![] };
        for file in files::with_extension(paths, Record::<S>::EXTENSION)? {
            Batch::load(&file)?.games.iter().for_each(|game| rows.add(game));
        }
        Ok(rows)
    }

    fn add(&mut self, game: &Record<S>) {
        self.games += 1;
        let is_held_out = self.games.is_multiple_of(HOLD_OUT_EVERY);
        let rows = if is_held_out { &mut self.held_out } else { &mut self.training };
        // For seat 0.
        let mut value = game.margin.signum() as f32;
        for (later, (view, decision)) in game.decisions.iter().rev().enumerate() {
            let sign = sign(view.seat());
            if let Some(own) = decision.value.map(|own| sign * own) {
                // What follows an exploring move says nothing of the position before it.
                value = if decision.explored { own } else { own + BACKUP * (value - own) };
            }
            let start = self.weights.len() as u32;
            if decision.targets.iter().any(|&(_, weight)| weight > 0) {
                let weight =
                    |legal| decision.targets.iter().find(|t| t.0 == legal).map_or(0, |t| t.1);
                self.weights.extend(view.moves().into_iter().map(weight));
            }
            let margin = (game.margin as f32 / S::LARGE_MARGIN).clamp(-2.0, 2.0);
            rows.push(Row {
                view: *view,
                labels: [sign * value, sign * margin, (later as f32 / LONG_GAME).min(2.0)],
                weights: start..self.weights.len() as u32,
            });
        }
    }

    /// In the order of the row's moves. Empty if the row teaches only the value.
    pub fn weights(&self, row: &Row<S>) -> &[u8] {
        &self.weights[row.weights.start as usize..row.weights.end as usize]
    }
}
