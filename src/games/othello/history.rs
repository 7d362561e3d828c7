//! A game so far: where it started and every move since.

use super::{Color, Move, Position, Square};
use crate::Error;
use crate::games::Game;

/// A legal sequence of moves, in which every pass is explicit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct History {
    /// Each move, with the position before it.
    plies: Vec<(Position, Move)>,
    current: Position,
}

impl Default for History {
    fn default() -> Self {
        Self::new(Position::START)
    }
}

impl History {
    pub fn new(start: Position) -> Self {
        Self { plies: Vec::new(), current: start }
    }

    pub fn start(&self) -> Position {
        self.plies.first().map_or(self.current, |&(before, _)| before)
    }

    pub fn current(&self) -> Position {
        self.current
    }

    pub fn plies(&self) -> &[(Position, Move)] {
        &self.plies
    }

    /// The start, and the position after each move.
    pub fn positions(&self) -> impl DoubleEndedIterator<Item = Position> {
        self.plies.iter().map(|&(before, _)| before).chain([self.current])
    }

    /// Plays a move, after the forced pass if that was left out. Passes after the end of the game
    /// are ignored, as clients send them to agree that it is over. An error changes nothing.
    pub fn play(&mut self, wanted: Move) -> Result<(), Error> {
        if self.place(wanted) || (wanted == Move::Pass && self.current.board.is_over()) {
            return Ok(());
        }
        if wanted != Move::Pass && self.current.must_pass() {
            self.current.after(Move::Pass).play(wanted)?;
            self.push(Move::Pass);
        }
        self.current.play(wanted)?;
        self.push(wanted);
        Ok(())
    }

    /// Like [`Self::play`], for sources that say who moves.
    pub fn play_as(&mut self, color: Color, wanted: Move) -> Result<(), Error> {
        let now = self.current;
        if color == now.mover && self.place(wanted) {
            return Ok(());
        }
        let passes_first = wanted != Move::Pass && now.must_pass();
        let mover = if passes_first { now.mover.opponent() } else { now.mover };
        if color != mover && !now.board.is_over() {
            return Err(Error::IllegalMove(format!("{wanted} is illegal: {mover} is to move")));
        }
        self.play(wanted)
    }

    /// Plays a disc if that is legal at once. Reading an archive is little else.
    fn place(&mut self, wanted: Move) -> bool {
        let Position { board, mover } = self.current;
        let Some(square) = wanted.square().filter(|it| board.empty() & it.bit() != 0) else {
            return false;
        };
        let next = board.play(square);
        let flips = next.own != board.other;
        if flips {
            self.plies.push((self.current, wanted));
            self.current = Position { board: next, mover: mover.opponent() };
        }
        flips
    }

    /// Makes room for the rest of a usual game, so that reading one never has to move its plies.
    pub(crate) fn reserve_game(&mut self) {
        const USUAL_PASSES: usize = 4;
        self.plies.reserve_exact(self.current.board.empties() as usize + USUAL_PASSES);
    }

    /// Adds a move known to be legal.
    pub fn push(&mut self, legal: Move) {
        self.plies.push((self.current, legal));
        self.current = self.current.after(legal);
    }

    /// Keeps the first `plies` moves.
    pub fn truncate(&mut self, plies: usize) {
        if let Some(&(before, _)) = self.plies.get(plies) {
            self.current = before;
            self.plies.truncate(plies);
        }
    }

    /// The moves in lower case, without passes: `f5d6c3`.
    pub fn transcript(&self) -> String {
        self.plies.iter().filter_map(|(_, played)| played.square()).flat_map(Square::name).collect()
    }
}

impl Game for History {
    type Move = Move;
    type State = Position;

    const IS_DEALT: bool = false;

    fn begin(_: u64) -> Self {
        Self::default()
    }

    fn starting_at(position: Position) -> Self {
        Self::new(position)
    }

    /// `f5d6pass` is three moves. What follows the last move that can be read stays in one piece.
    fn split_word(mut word: &str) -> Vec<&str> {
        let mut moves = Vec::new();
        while !word.is_empty() {
            let is_move = |&length: &usize| word.get(..length).and_then(Move::named).is_some();
            let length = ["pass".len(), "f5".len()].into_iter().find(is_move).unwrap_or(word.len());
            moves.push(&word[..length]);
            word = &word[length..];
        }
        moves
    }

    fn follow(&mut self, word: &str) -> Result<(), Error> {
        self.play(word.parse()?)
    }

    fn ugi_position(&self) -> String {
        let mut text = match self.start() {
            Position::START => "startpos".to_owned(),
            start => format!("fen {start}"),
        };
        text += if self.plies.is_empty() { "" } else { " moves" };
        text.extend(self.plies.iter().map(|(_, played)| format!(" {played}")));
        text
    }

    fn seat(&self) -> usize {
        self.current.mover as usize
    }

    fn view(&self) -> Position {
        self.current
    }

    fn legal_moves(&self) -> Vec<Move> {
        self.current.legal_moves()
    }

    fn forced_pass(&self) -> Option<Move> {
        self.current.must_pass().then_some(Move::Pass)
    }

    fn advance(&mut self, wanted: Move) -> Result<(), Error> {
        self.current.play(wanted).map(|_| self.push(wanted))
    }

    fn margin(&self) -> Option<i32> {
        self.current.result()
    }

    /// The transcript. A game with another start, or without moves, begins with its board.
    fn notation(&self) -> String {
        match (self.start(), self.transcript()) {
            (start, moves) if moves.is_empty() => format!("{start};"),
            (Position::START, moves) => moves,
            (start, moves) => format!("{start}; moves {moves}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::othello::testing::{WHITE_PASSES, WIPE_OUT, history};

    #[test]
    fn a_forced_pass_may_be_written_or_left_out() {
        let mut written = history(WHITE_PASSES);
        let mut implied = written.clone();
        written.play(Move::Pass).unwrap();
        let reply = written.current().legal_moves()[0];
        written.play(reply).unwrap();
        implied.play_as(Color::Black, reply).unwrap();
        assert_eq!(written, implied);
    }

    #[test]
    fn a_refused_move_changes_nothing() {
        for (transcript, color, wanted) in [
            ("", Color::Black, "pass"),
            ("", Color::White, "f5"),
            (WHITE_PASSES, Color::Black, "d4"),
            (WHITE_PASSES, Color::Black, "pass"),
            (WIPE_OUT, Color::White, "a1"),
        ] {
            let mut game = history(transcript);
            assert!(game.play_as(color, wanted.parse().unwrap()).is_err());
            assert_eq!(game, history(transcript));
        }
    }

    #[test]
    fn a_list_of_moves_needs_no_spaces_and_its_errors_number_the_move() {
        let read = |moves: &str| {
            let game =
                crate::games::read::<History>(&format!("startpos moves {moves}"), None, |_| {});
            game.map_err(|cause| format!("{cause:#}"))
        };
        for moves in ["f5d6c3", "F5D6 c3", "f5 d6c3"] {
            assert_eq!(read(moves), Ok(history("f5d6c3")));
        }
        for pass in ["pass", "PA", " pass"] {
            let game = read(&format!("{WHITE_PASSES}{pass}")).unwrap();
            assert_eq!(game.plies().last().unwrap().1, Move::Pass);
        }
        assert!(read("f5d6 c3a1").unwrap_err().starts_with("move 4: a1 is illegal"));
        assert!(read("f5d6zé9").unwrap_err().starts_with("move 3: 'zé9' is not a move"));
    }

    #[test]
    fn a_wipe_out_scores_64() {
        assert_eq!(history(WIPE_OUT).current().result(), Some(64));
    }
}
