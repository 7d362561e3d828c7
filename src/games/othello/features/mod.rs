//! Othello's features. Each legal square is a slot, described by what a disc there would do.

mod planes;
mod survey;

use survey::Survey;

use crate::games::State;
use crate::games::features::{Action, Encoded, Inputs, Layout, Row};
use crate::games::othello::{Board, CORNERS, Move, Position, Square, Symmetry};

const GLOBALS: usize = 138;
const MOVE_FEATURES: usize = 22;
const PASS: u8 = 64;
const EDGES: u64 = 0xff81_8181_8181_81ff;
const QUADRANT: u64 = 0x0f0f_0f0f;

/// `set` and the squares next to it.
fn around(set: u64) -> u64 {
    set | super::neighbours(set)
}

fn count(set: u64) -> u8 {
    set.count_ones() as u8
}

/// The squares that give a corner away: those next to an empty one.
fn risky(board: Board) -> u64 {
    around(board.empty() & CORNERS) & !CORNERS
}

fn describe_move(board: Board, square: Square, slots: &mut Vec<i16>) {
    let after = board.play(square);
    let mut row = Row::<MOVE_FEATURES>::new();
    let flips = board.other ^ after.own;
    let replies = after.moves();
    let next = after.after_pass().moves();
    let [across, down] = [square.column(), square.row()].map(|line| line.min(7 - line));
    let near = across.min(down);
    let far = across.max(down);
    let quadrant = QUADRANT << (square.column() / 4 * 4 + square.row() / 4 * 32);
    row.one_of(far * (far + 1) / 2 + near, 10);
    row.number(count(flips), 4);
    row.number(count(flips & around(after.empty())), 3);
    row.number(count(flips & EDGES), 2);
    row.number(count(replies), 8);
    row.number(count(replies & !risky(after)), 8);
    row.number(count(replies & CORNERS), 1);
    row.number(count(next & !risky(after)), 8);
    row.number(count(next & CORNERS), 1);
    row.flag(square.bit() & risky(board) != 0);
    row.flag(count(board.empty() & quadrant) % 2 == 1);
    row.number(count(around(square.bit()) & after.empty()), 4);
    row.number(count(board.empty()), 32);
    row.append_to(slots);
}

impl Encoded for Position {
    const LAYOUTS: &[Layout] = &[
        Layout { version: 1, globals: GLOBALS, slot_features: MOVE_FEATURES },
        Layout {
            version: 2,
            globals: GLOBALS + survey::GLOBALS,
            slot_features: MOVE_FEATURES + survey::SLOT_FEATURES,
        },
    ];
    const PARTS: usize = 1;
    const POLICY_OUTPUTS: usize = PASS as usize + 1;
    const SYMMETRIES: usize = 8;
    const LARGE_MARGIN: f32 = 12.0;
    const NETWORKS: [&[u8]; 2] = [
        include_bytes!("../network.safetensors"),
        include_bytes!("../teacher-trained.safetensors"),
    ];

    fn encode(&self, symmetry: usize, inputs: &mut Inputs<Move>) {
        let symmetry = Symmetry::nth(symmetry);
        let board = self.board.transformed(symmetry);
        let mut row = Row::<GLOBALS>::new();
        row.flag(true);
        row.number(count(board.empty()), 32);
        row.flag(board.empties() % 2 == 1);
        row.number(i16::from(count(board.own)) - i16::from(count(board.other)), 16);
        for side in [board, board.after_pass()] {
            (0..64).for_each(|square| row.flag(side.own >> square & 1 == 1));
            let moves = side.moves();
            row.number(count(moves), 8);
            row.number(count(moves & !risky(side)), 8);
            row.number(count(side.own & around(side.empty())), 12);
        }
        row.append_to(&mut inputs.globals);
        let survey = (inputs.layout.version >= 2).then(|| Survey::of(board));
        for (place, action) in (0..).zip(self.moves()) {
            let square = action.square().map(|square| Square::first(symmetry.apply(square.bit())));
            if let Some(square) = square {
                describe_move(board, square, &mut inputs.slots);
                survey.iter().for_each(|it| it.finish_move(0, square, &mut inputs.slots));
            }
            let output = square.map_or(PASS, |square| square.index() as u8);
            inputs.actions.push(Action { action, output, slot: square.map(|_| (place, 0)) });
        }
        if let Some(survey) = survey {
            survey.globals(&mut inputs.globals);
            survey.other_slots(&mut inputs.slots);
        }
    }
}
