//! A search for the smallest proof, with the guide as its evaluation.
//!
//! A proof needs one answer to every reply, so a move costs the sum, over its replies, of the
//! cheapest answer. As with values, looking ahead gives a truer figure than the network alone.

use arrayvec::ArrayVec;

use super::eval::EvalKernels;
use super::guide::{Cost, ParentInputs};
use super::searcher::{Searched, Searcher};
use crate::cpu::enter;
use crate::games::othello::{Board, Square, squares};

/// A move is searched further if it costs at most this much more than the cheapest.
const MOVE_WIDTH: i32 = Cost::DOUBLING;
/// The same for an answer to a reply.
const ANSWER_WIDTH: i32 = Cost::DOUBLING / 4;
/// A further round is worth its nodes in a tree that is larger by so many doublings.
const DOUBLINGS_PER_ROUND: u32 = 5;

#[derive(Clone, Copy)]
pub struct GuidedMove {
    pub square: Square,
    pub flips: u64,
    pub cost: Cost,
}

/// The moves of a side that wants a margin above `probe`.
pub struct GuidedMoves {
    board: Board,
    probe: i32,
    pub moves: ArrayVec<GuidedMove, 64>,
}

impl GuidedMoves {
    #[inline(always)]
    pub fn new(board: Board, probe: i32) -> Self {
        Self { board, probe, moves: ArrayVec::new() }
    }

    #[inline(always)]
    fn least(&self) -> Cost {
        self.moves.iter().fold(Cost::MAX, |least, guided_move| least.min(guided_move.cost))
    }
}

impl<K: EvalKernels> Searcher<'_, K> {
    /// Adds `moves`, with the guide's own costs.
    #[inline(always)]
    pub fn ask_guide(&mut self, guided: &mut GuidedMoves, moves: u64) {
        let cpu = self.cpu;
        let board = guided.board;
        let parent = ParentInputs::new(cpu, board, guided.probe);
        for square in squares(moves) {
            let flips = cpu.flips(board, square);
            let child = board.after(square, flips);
            let cost = self.shared.guide.cost(&parent, square, child, cpu.moves(child));
            guided.moves.push(GuidedMove { square, flips, cost });
        }
        self.nodes += u64::from(moves.count_ones());
    }

    /// Makes the costs truer, by looking as far ahead as the size of the proof warrants.
    #[inline(always)]
    pub fn foresee(&mut self, guided: &mut GuidedMoves) -> Searched<()> {
        let mut worthwhile = self.parameters.foresight_size;
        let size = guided.least().min(Cost::typical(guided.board.empties()));
        let limit = guided.least().plus(MOVE_WIDTH);
        if guided.moves.iter().filter(|guided_move| guided_move.cost <= limit).count() < 2 {
            return Ok(());
        }
        let mut rounds = 1;
        while size >= Cost::doublings(worthwhile) {
            self.refine(guided, MOVE_WIDTH, rounds)?;
            rounds += 1;
            worthwhile += DOUBLINGS_PER_ROUND;
        }
        Ok(())
    }

    /// Looks `rounds` replies and answers ahead of the moves within `width` of the cheapest.
    #[inline(always)]
    fn refine(&mut self, guided: &mut GuidedMoves, width: i32, rounds: u32) -> Searched<()> {
        let limit = guided.least().plus(width);
        for guided_move in guided.moves.iter_mut().filter(|guided_move| guided_move.cost <= limit) {
            let board = guided.board.after(guided_move.square, guided_move.flips);
            if let Some(cost) = self.cost_of_answers(board, guided.probe, rounds)? {
                guided_move.cost = cost;
            }
        }
        Ok(())
    }

    /// The cost of answering every reply on `board`. Where a side must pass, there is none.
    fn cost_of_answers(&mut self, board: Board, probe: i32, rounds: u32) -> Searched<Option<Cost>> {
        let cpu = self.cpu;
        enter!(cpu, {
            self.poll()?;
            let mut nodes = 0.0;
            for reply in squares(cpu.moves(board)) {
                let board = board.after(reply, cpu.flips(board, reply));
                let mut answers = GuidedMoves::new(board, probe);
                self.ask_guide(&mut answers, cpu.moves(board));
                if answers.moves.is_empty() {
                    return Ok(None);
                }
                if rounds > 1 {
                    self.refine(&mut answers, ANSWER_WIDTH, rounds - 1)?;
                }
                nodes += answers.least().nodes();
            }
            Ok((nodes > 0.0).then(|| Cost::of_nodes(nodes)))
        })
    }
}
