//! The policy's target from the values of a search, as in Gumbel MuZero (Danihelka et al., 2022).
//!
//! A few dozen visits mostly repeat the priors. Their values also say which moves were overrated.

use crate::puct::{Candidate, PolicyValue, math};

/// A value that is higher by 1 adds this much to a logit for each visit of the best move...
const LOGITS_PER_VISIT: f32 = 0.05;
/// ...counting this many more than it has, and no more than the second number in all.
const VISITS: (u32, u32) = (50, 400);

/// The priors, each raised by its move's value. A move without visits is given the position's.
/// `candidates` has the most visited first.
pub fn completed<M: Copy + Eq>(
    network: &PolicyValue<M>,
    candidates: &[Candidate<M>],
) -> Vec<(M, u8)> {
    let searched = |action| candidates.iter().find(|it| it.action == action);
    let mut visits = 0.0;
    let mut priors = f32::MIN_POSITIVE;
    let mut sum = 0.0;
    for edge in &network.policy {
        if let Some(candidate) = searched(edge.action) {
            visits += candidate.visits as f32;
            priors += edge.prior;
            sum += edge.prior * candidate.value;
        }
    }
    let usual = (network.value + visits * sum / priors) / (1.0 + visits);
    let value = |action| searched(action).map_or(usual, |it| it.value);
    let most = candidates.first().map_or(0, |it| it.visits);
    let scale = LOGITS_PER_VISIT * most.saturating_add(VISITS.0).min(VISITS.1) as f32;
    let best = network.policy.iter().map(|edge| value(edge.action)).fold(-1.0, f32::max);
    let weights = network
        .policy
        .iter()
        .map(|edge| (edge.action, edge.prior * math::exp(scale * (value(edge.action) - best))));
    let heaviest = weights.clone().map(|it| it.1).fold(f32::MIN_POSITIVE, f32::max);
    weights
        .map(|(action, weight)| (action, (255.0 * weight / heaviest).round() as u8))
        .filter(|&(_, weight)| weight > 0)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puct::Edge;

    #[test]
    fn equal_values_keep_the_priors_and_a_better_value_outweighs_them() {
        let policy =
            [0.6, 0.24, 0.16].into_iter().zip(0..).map(|(prior, action)| Edge { action, prior });
        let network = PolicyValue { value: 0.0, policy: policy.collect() };
        let targets = |second| {
            let searched = [(0, 50, 0.0), (1, 10, second)];
            completed(
                &network,
                &searched.map(|(action, visits, value)| Candidate { action, visits, value }),
            )
        };
        assert_eq!(targets(0.0), [(0, 255), (1, 102), (2, 68)]);
        // Move 1 gains 5 x 0.4 logits, and move 2 gains 2/7 x 60/61 of that.
        assert_eq!(targets(0.4), [(0, 86), (1, 255), (2, 40)]);
    }
}
