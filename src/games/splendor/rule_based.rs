//! Two players that follow rules and never search. Both decide from the mover's view.
//!
//! The teacher is frozen: the first network and the published figures depend on its every move.

use super::{Card, GOLD, Move, Player, Position, TOKEN_LIMIT, WINNING_POINTS};
use crate::games::State;

/// What each turn of waiting leaves of a card's worth, in percent.
const PATIENCE: i32 = 62;

/// The first of the moves with the highest score.
fn best_by(position: &Position, score: impl Fn(Move) -> i32) -> Move {
    let moves = position.moves().into_iter().rev();
    moves.max_by_key(|&candidate| score(candidate)).unwrap_or(Move::Pass)
}

/// Buys the card with the most points whenever it can. Otherwise it gets as near as it can to
/// buying any card.
pub fn greedy(position: &Position) -> Move {
    best_by(position, |candidate| match candidate {
        Move::Buy(card, _) => 100 + i32::from(card.points()),
        Move::Reserve(_) | Move::ReserveBlind(_) => -100,
        _ => {
            let player = position.after(candidate).players[position.seat()];
            let nearest = position.cards_for(&player).map(|card| player.shortfall(card)).min();
            -i32::from(nearest.unwrap_or(0))
        }
    })
}

/// Wins if it can and blocks a win if it must. Otherwise it weighs what a move gains now against
/// the best cards that the move brings within reach.
pub fn teacher(position: &Position) -> Move {
    let mover = position.mover();
    let opponent = position.opponent();
    let wins = |player: &Player, card| {
        player.shortfall(card) == 0
            && player.points + position.points_from(player, card) >= WINNING_POINTS
    };
    best_by(position, |candidate| {
        let after = position.after(candidate);
        let player = &after.players[position.seat()];
        let gained = match candidate {
            Move::Buy(card, _) if wins(mover, card) => 100_000 * i32::from(player.points + 1),
            Move::Buy(card, _) => worth(position, mover, card),
            Move::Reserve(_) => -25 - 25 * mover.held().count() as i32,
            Move::ReserveBlind(_) => -200,
            _ => 0,
        };
        let blocks = matches!(candidate, Move::Buy(card, _) | Move::Reserve(card)
            if position.market.contains(&Some(card)) && wins(opponent, card));
        let held = player.tokens.total();
        let tokens = 12 * i32::from(held.min(TOKEN_LIMIT))
            + 10 * i32::from(player.tokens.get(GOLD))
            - 25 * i32::from(held.saturating_sub(TOKEN_LIMIT));
        gained + 10_000 * i32::from(blocks) + tokens + prospects(&after, player)
    })
}

/// In hundredths of a point: its points, its bonus while the game is young, and its help with the
/// nobles.
fn worth(position: &Position, player: &Player, card: Card) -> i32 {
    let colour = card.bonus();
    let uses = position.cards_for(player).filter(|&other| player.owes(other).get(colour) > 0);
    let youth = i32::from(WINNING_POINTS.saturating_sub(position.top_points()));
    let missing = position.nobles().map(|noble| noble.needs().beyond(player.bonuses));
    let nobles = missing.filter(|m| m.get(colour) > 0).map(|m| 150 / (1 + i32::from(m.total())));
    100 * i32::from(position.points_from(player, card))
        + youth * (3 + uses.count() as i32 / 2)
        + nobles.sum::<i32>()
}

/// The worth of the three most promising cards, each less for every turn until it can be bought.
fn prospects(position: &Position, player: &Player) -> i32 {
    let mut best = [0; 4];
    for card in position.cards_for(player) {
        let lacks = player.lacks(card);
        let shortfall = i32::from(player.shortfall(card));
        let deepest = lacks.bytes().into_iter().max().unwrap_or(0);
        let scarce = lacks.beyond(position.bank).total();
        // In thirds of a turn. One colour comes at about a token a turn.
        let thirds = shortfall.max(2 * i32::from(deepest.saturating_sub(player.tokens.get(GOLD))))
            + 2 * i32::from(scarce).min(shortfall);
        let net = worth(position, player, card) - 8 * i32::from(player.owes(card).total());
        let whole = (0..=thirds / 3).fold(net.max(0), |left, _| left * PATIENCE / 100);
        best[0] = whole - whole * (100 - PATIENCE) * (thirds % 3) / 300;
        best.sort_unstable();
    }
    best[3] + best[2] / 2 + best[1] / 4
}
