//! Searches of self-play positions at every depth, from which leans and ProbCut's errors are fitted.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use rand::seq::IndexedRandom;

use super::games::for_each_game;
use crate::games::othello::Board;
use crate::pvs::{Pvs, Settings};
use crate::search::Query;
use crate::search::{Limits, StopFlag, unwatched};
use crate::{jobs, random};

/// The searches of one position.
pub struct Probe {
    pub empties: u32,
    /// The network's own idea of how far off it is.
    pub spread: i32,
    /// Each depth from 0 with its value. A depth of `empties` is exact.
    pub values: Vec<(u32, i32)>,
}

/// Up to `count` boards, each from another game.
pub fn pick_boards(paths: &[PathBuf], count: usize, seed: u64) -> Result<Vec<Board>> {
    let mut rng = random::stream(seed, 0);
    let mut boards = Vec::new();
    for_each_game(paths, |game| {
        if boards.len() < count {
            let mut all = game.boards()?;
            all.retain(|(board, _)| board.empties() > 2);
            boards.extend(all.choose(&mut rng).map(|&(board, _)| board));
        }
        Ok(())
    })?;
    Ok(boards)
}

/// Searches each board to `limits.depth`, and to the end from `limits.endgame` empty
/// squares. All but one in `deep_every` get half that depth, and are solved from four empty squares
/// fewer. `advance` is called after each board.
pub fn measure(
    settings: &Settings,
    boards: &[Board],
    limits: Limits,
    deep_every: usize,
    jobs: usize,
    mut advance: impl FnMut(),
) -> Result<Vec<Probe>> {
    let worker = || Pvs::new(settings.clone());
    let search = |pvs: &mut Pvs, (index, &board): (usize, &Board), stop: &StopFlag| {
        let limits = if index.is_multiple_of(deep_every) { limits } else { reduced(limits) };
        let empties = board.empties();
        let estimate = settings.weights.network.evaluate_board(settings.cpu, board);
        let mut values = vec![(0, estimate.value)];
        let depth = limits.depth.map(|depth| depth.clamp(1, empties - 1));
        pvs.clear();
        pvs.search(&Query::new(board, Limits { depth, ..Limits::default() }), stop, &mut |found| {
            values.push((found.so_far.depth(), found.so_far.score().value()));
            ControlFlow::Continue(())
        });
        if empties <= limits.endgame {
            let solved = pvs.search(&Query::new(board, Limits::default()), stop, &mut unwatched);
            values.push((empties, solved.score().value()));
        }
        Ok(Probe { empties, spread: estimate.spread, values })
    };
    let mut probes = Vec::new();
    jobs::in_order(jobs, boards.iter().enumerate(), worker, search, |probe| {
        probes.push(probe);
        advance();
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(probes)
}

fn reduced(limits: Limits) -> Limits {
    let depth = limits.depth.map(|depth| depth / 2);
    Limits { depth, endgame: limits.endgame.saturating_sub(4), ..limits }
}
