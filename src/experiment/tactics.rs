//! The tactical test: late positions whose best moves are proved by expectimax.

use anyhow::Result;

use super::Lab;
use crate::games::splendor::{Held, Move, Position, Stage};
use crate::games::{Next, State, sign};
use crate::puct::Query;

const POSITIONS: usize = 256;
/// Both players have at least these points.
const LATE_POINTS: u8 = 9;
/// Far below the smallest difference that one card makes.
const TOLERANCE: f64 = 1e-9;

/// The least and the most that a position can be worth to seat 0 under perfect play. A game that
/// goes on past the turn `horizon` could be anything.
fn bounds(state: &Position, horizon: u8) -> [f64; 2] {
    // In the last turn, a refill or a return can no longer change the points.
    let is_last = state.turn + 1 == horizon;
    let choices = if is_last && matches!(state.stage, Stage::Refill(_) | Stage::Return) {
        1
    } else {
        usize::MAX
    };
    match state.next() {
        Next::Over(margin) => [margin.signum().into(); 2],
        _ if state.turn >= horizon => [-1.0, 1.0],
        Next::Chance(all) => {
            let each = all.iter().take(choices).map(|card| bounds(&state.revealed(card), horizon));
            let sum = each.fold([0.0; 2], |sum, [low, high]| [sum[0] + low, sum[1] + high]);
            sum.map(|sum| sum / choices.min(all.count() as usize) as f64)
        }
        Next::Decision => {
            let (sign, mut best) = (f64::from(sign(state.seat())), [-1.0_f64; 2]);
            for legal in state.moves().into_iter().take(choices) {
                let value = bounds(&state.after(legal), horizon);
                best = [0, 1].map(|side| best[side].max(sign * value[side]));
                let idles = state.stage == Stage::Act && !matches!(legal, Move::Buy(..));
                // Buys come first, and in the last turn all other actions are alike.
                if best == [1.0; 2] || (is_last && idles) {
                    break;
                }
            }
            best.map(|value| sign * value)
        }
    }
}

/// The best moves, if every other move is proved to be worse, and they are a minority. The horizon
/// is the end of the next round that the first player begins.
pub fn proved_moves(view: &Position) -> Option<Vec<Move>> {
    let horizon = view.turn + 2 + view.seat() as u8;
    let own_bounds = |legal| {
        let [low, high] = bounds(&view.after(legal), horizon);
        (legal, if view.seat() == 0 { [low, high] } else { [-high, -low] })
    };
    let mut moves: Vec<(Move, [f64; 2])> = view.moves().into_iter().map(own_bounds).collect();
    let (count, assured) = (moves.len(), moves.iter().map(|(_, b)| b[0]).fold(-1.0, f64::max));
    moves.retain(|(_, [_, high])| *high >= assured - TOLERANCE);
    let are_equal = moves.len() == 1 || moves.iter().all(|(_, [low, high])| high - low < TOLERANCE);
    (are_equal && 2 * moves.len() < count)
        .then(|| moves.into_iter().map(|(legal, _)| legal).collect())
}

/// Late, with no secrets, and not won by the mover's next card alone.
fn is_candidate(view: &Position) -> bool {
    let mover = view.mover();
    let ends_it = |card| {
        view.seat() == 1
            && mover.shortfall(card) == 0
            && mover.points + view.points_from(mover, card) >= 15.max(view.opponent().points)
    };
    view.stage == Stage::Act
        && view.players.iter().all(|player| {
            player.points >= LATE_POINTS && player.held().all(|held| matches!(held, Held::Open(_)))
        })
        && !view.cards_for(mover).any(ends_it)
}

pub fn run(lab: &mut Lab<Position>) -> Result<()> {
    // The first network makes the positions, so that they are the same for every network tested.
    let problems = lab.collect("weights=teacher-trained", POSITIONS, |game, _| {
        let mut late = game.into_iter().map(|(view, _)| view).filter(is_candidate);
        late.find_map(|view| Some((view, proved_moves(&view)?))).into_iter().collect()
    })?;
    for (simulations, refill, published) in [
        (1, "iid", ""),
        (128, "iid", "91.0%"),
        (128, "distinct", "91.0%"),
        (128, "bundle", "91.0%"),
        (128, "capped", ""),
        (512, "iid", "96.1%"),
        (512, "distinct", "96.1%"),
        (512, "capped", ""),
    ] {
        let solved = lab.each(
            &lab.entrant(&format!("refill={refill}"))?,
            &problems,
            |puct, (view, best)| {
                let chosen = puct.answer(&Query::with_simulations(*view, simulations)).best_move();
                f64::from(chosen.is_some_and(|chosen| best.contains(&chosen)))
            },
        )?;
        let finding = lab.mean(format!("solved at {simulations}, {refill}"), solved, [0.0, 1.0]);
        lab.report(finding.published(published))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Game;
    use crate::games::splendor::{Table, rule_based};

    /// The same bounds, without any shortcut.
    fn plain_bounds(state: &Position, horizon: u8) -> [f64; 2] {
        let children: Vec<Position> = match state.next() {
            Next::Over(margin) => return [margin.signum().into(); 2],
            _ if state.turn >= horizon => return [-1.0, 1.0],
            Next::Chance(all) => all.iter().map(|card| state.revealed(card)).collect(),
            Next::Decision => state.moves().into_iter().map(|legal| state.after(legal)).collect(),
        };
        let values: Vec<[f64; 2]> =
            children.iter().map(|child| plain_bounds(child, horizon)).collect();
        [0, 1].map(|side| match (state.next(), values.iter().map(|value| value[side])) {
            (Next::Chance(_), each) => each.sum::<f64>() / values.len() as f64,
            (_, each) if state.seat() == 0 => each.fold(-1.0, f64::max),
            (_, each) => each.fold(1.0, f64::min),
        })
    }

    #[test]
    fn the_shortcuts_change_no_bound_and_proved_moves_beat_the_rest() {
        let mut proved = 0;
        for seed in 0..12 {
            let (mut table, mut last_round) = (Table::dealt(seed), None);
            while table.margin().is_none() {
                let view = table.view();
                last_round =
                    Some(view).filter(|v| v.seat() == 0 && v.stage == Stage::Act).or(last_round);
                table.advance(rule_based::teacher(&view)).unwrap();
            }
            let view = last_round.unwrap();
            let plain = |legal| plain_bounds(&view.after(legal), view.turn + 2);
            let best = proved_moves(&view).unwrap_or_default();
            let assured = best.iter().map(|&legal| plain(legal)[0]).fold(1.0, f64::min);
            for legal in view.moves() {
                let (quick, plain) = (bounds(&view.after(legal), view.turn + 2), plain(legal));
                assert!((0..2).all(|side| (quick[side] - plain[side]).abs() < TOLERANCE), "{view}");
                assert!(best.is_empty() || best.contains(&legal) || plain[1] < assured);
            }
            proved += usize::from(!best.is_empty());
        }
        assert!(proved > 0);
    }
}
