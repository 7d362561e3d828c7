//! Opening as a player of the archive does.

use rand::seq::IndexedRandom;

use crate::explore::{ArchivedGame, PositionGames};
use crate::games::othello::{Move, Position};
use crate::random::Rng;

/// One of the moves that `player` has made in this position, drawn by how often they made it.
pub fn opening_move<'a>(
    archive: impl Iterator<Item = &'a ArchivedGame>,
    player: &str,
    position: Position,
    rng: &mut Rng,
) -> Option<Move> {
    let own_games = archive.filter(|game| game.heading.players[position.mover as usize] == player);
    let branches = PositionGames::find(own_games, position).branches;
    let drawn = branches.choose_weighted(rng, |branch| branch.games.len()).ok()?;
    Some(Move::Place(drawn.square))
}
