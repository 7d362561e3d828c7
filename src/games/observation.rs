//! Positions as arrays and moves as numbers, for networks that are not our own.

use super::{Moves, Next, State};

/// A position as a network's input, with a fixed number for each move. `docs/arrays.md` has the
/// layouts of both games.
///
/// ```
/// use reluca::{Observe, Position};
///
/// let position = Position::START;
/// assert_eq!(position.observation().len(), 2 * 8 * 8);
/// assert!(position.action_mask()[37]);
/// assert_eq!(position.move_of(37), Some("f5".parse()?));
/// # Ok::<(), reluca::Error>(())
/// ```
pub trait Observe: State {
    /// The dimensions of an observation.
    const SHAPE: &[usize];
    /// The count of numbers in an observation.
    const OBSERVATION_SIZE: usize;
    /// Actions are numbered from 0 to one less than this.
    const ACTIONS: usize;

    /// Writes what the player in `seat` knows, from that player's side. Seat 0 is the first player.
    /// `observation` must hold [`Self::OBSERVATION_SIZE`] zeros.
    fn observe(&self, seat: usize, observation: &mut [f32]);

    /// The number of a move, which must be legal here.
    fn action(&self, legal: Self::Move) -> usize;

    /// What the mover knows, from the mover's side, in row-major order.
    fn observation(&self) -> Vec<f32> {
        let mut observation = vec![0.0; Self::OBSERVATION_SIZE];
        self.observe(self.seat(), &mut observation);
        observation
    }

    /// For each action, whether it is legal. None is legal in a finished game.
    fn action_mask(&self) -> Vec<bool> {
        let mut mask = vec![false; Self::ACTIONS];
        for legal in legal_moves(self) {
            mask[self.action(legal)] = true;
        }
        mask
    }

    /// The legal move with this number, if there is one.
    fn move_of(&self, action: usize) -> Option<Self::Move> {
        legal_moves(self).into_iter().find(|&legal| self.action(legal) == action)
    }
}

fn legal_moves<S: State>(state: &S) -> Moves<S::Move> {
    if state.next() == Next::Decision { state.moves() } else { Moves::new() }
}
