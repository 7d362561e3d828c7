//! The tactical test: late positions whose best moves are proved by expectimax.

use anyhow::Result;

use super::Harness;
use crate::games::splendor::{Held, Move, Player, Position, Stage};
use crate::games::{Next, State, sign};
use crate::search::Query;

const POSITIONS: usize = 256;
/// The leader has at least these points.
const LATE_POINTS: u8 = 11;
/// Far below the smallest difference that one card makes.
const TOLERANCE: f64 = 1e-9;

/// The least and the most that a position is worth to the first player under perfect play, by
/// expectimax to the end of the round. A game that goes on from there could end in any way.
fn bounds(state: &Position, round: u8) -> [f64; 2] {
    // In the round's last turn, a refill or a return can no longer change the points.
    let is_last = state.seat() == 1;
    let is_idle = is_last && matches!(state.stage, Stage::Refill(_) | Stage::Return);
    match state.next() {
        Next::Over(margin) => [margin.signum().into(); 2],
        _ if state.turn / 2 > round => [-1.0, 1.0],
        Next::Chance(all) => {
            let count = if is_idle { 1 } else { all.count() };
            let each =
                all.iter().take(count as usize).map(|card| bounds(&state.revealed(card), round));
            let sum = each.fold([0.0; 2], |sum, [low, high]| [sum[0] + low, sum[1] + high]);
            sum.map(|sum| sum / f64::from(count))
        }
        Next::Decision => {
            let sign = f64::from(sign(state.seat()));
            let mut best = [-1.0_f64; 2];
            for legal in state.moves() {
                let value = bounds(&state.after(legal), round);
                best = [0, 1].map(|side| best[side].max(sign * value[side]));
                // Buys come first, and in the last turn all other actions are alike.
                let is_other = state.stage == Stage::Act && !matches!(legal, Move::Buy(..));
                if is_idle || (is_last && is_other) {
                    break;
                }
            }
            best.map(|value| sign * value)
        }
    }
}

/// The first player's best moves: a minority with equal bounds, when every other move is proved to
/// be worse than they are or to lose for certain.
fn proved_moves(view: &Position) -> Option<Vec<Move>> {
    let bounded =
        view.moves().into_iter().map(|legal| (legal, bounds(&view.after(legal), view.turn / 2)));
    let mut moves: Vec<(Move, [f64; 2])> = bounded.collect();
    let count = moves.len();
    let assured = moves.iter().map(|(_, b)| b[0]).fold(-1.0, f64::max);
    moves.retain(|(_, [_, high])| *high > (assured - TOLERANCE).max(-1.0 + TOLERANCE));
    let first = moves.first()?.1;
    let are_equal =
        moves.iter().all(|(_, b)| (b[0] - first[0]).abs() + (b[1] - first[1]).abs() < TOLERANCE);
    (are_equal && 2 * moves.len() < count)
        .then(|| moves.into_iter().map(|(legal, _)| legal).collect())
}

/// The first player's action, late in a game without secrets.
fn is_candidate(view: &Position) -> bool {
    let mut held = view.players.iter().flat_map(Player::held);
    (view.seat(), view.stage) == (0, Stage::Act)
        && view.top_points() >= LATE_POINTS
        && held.all(|held| matches!(held, Held::Open(_)))
}

pub fn run(harness: &mut Harness<Position>) -> Result<()> {
    // The first network makes the positions, so that they are the same for every network tested.
    let problems = harness.collect("weights=teacher-trained", POSITIONS, |game, _| {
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
        let solved = harness.each(
            &harness.player(&format!("refill={refill}"))?,
            &problems,
            |puct, (view, best)| {
                let chosen = puct.answer(&Query::from(*view).nodes(simulations)).best_move();
                f64::from(chosen.is_some_and(|chosen| best.contains(&chosen)))
            },
        )?;
        let finding =
            harness.mean(format!("solved at {simulations}, {refill}"), solved, [0.0, 1.0]);
        harness.report(finding.published(published))?;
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
            let mut table = Table::dealt(seed);
            let mut last_round = None;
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
                let quick = bounds(&view.after(legal), view.turn / 2);
                let plain = plain(legal);
                assert!((0..2).all(|side| (quick[side] - plain[side]).abs() < TOLERANCE), "{view}");
                assert!(
                    best.is_empty()
                        || best.contains(&legal)
                        || plain[1] < assured
                        || plain[1] == -1.0
                );
            }
            proved += usize::from(!best.is_empty());
        }
        assert!(proved > 0);
    }
}
