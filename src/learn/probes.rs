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

/// Searches each board without ProbCut to `limits.depth`, and to the end from `limits.endgame`
/// empty squares. All but one in `deep_every` get four less of both. `advance` is called after each
/// board.
pub fn measure(
    settings: &Settings,
    boards: &[Board],
    limits: Limits,
    deep_every: usize,
    jobs: usize,
    mut advance: impl FnMut(),
) -> Result<Vec<Probe>> {
    let worker = || {
        Ok([
            Pvs::new(Settings { probcut: false, ..settings.clone() })?,
            Pvs::new(settings.clone())?,
        ])
    };
    let search = |[plain, solver]: &mut [Pvs; 2],
                  (index, &board): (usize, &Board),
                  stop: &StopFlag| {
        let saving = if index.is_multiple_of(deep_every) { 0 } else { 4 };
        let empties = board.empties();
        let estimate = settings.weights.network.evaluate_board(settings.cpu, board);
        let mut values = vec![(0, estimate.value)];
        let depth = limits.depth.map(|depth| depth.saturating_sub(saving).clamp(1, empties - 1));
        plain.clear();
        plain.search(
            &Query::new(board, Limits { depth, ..Limits::default() }),
            stop,
            &mut |found| {
                values.push((found.so_far.depth(), found.so_far.score().value()));
                ControlFlow::Continue(())
            },
        );
        if empties + saving <= limits.endgame {
            let solved = solver.search(&Query::new(board, Limits::default()), stop, &mut unwatched);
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
