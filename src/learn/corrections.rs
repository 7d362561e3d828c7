//! Makes a network's searches true on average.
//!
//! A network that is right on average over its games is not so in a search. The search picks its
//! leaves by their estimates, so values lean with the parity of the depth. And the side that leads
//! has more moves among which a deeper look finds a better one, so leads are understated.
//!
//! Each search is therefore compared with the next deeper one. That ties the leaves with some
//! number of empty squares to those with fewer, down to exact values.

use super::probes::Probe;
use super::regression::Regression;
use crate::pvs::eval::Network;

/// Shallower searches hardly choose their leaves.
const FIRST_DEPTH: u32 = 2;
/// The prior that no correction is needed weighs as much as this many pairs of values.
const PRIOR_PAIRS: usize = 20;

/// Changes the corrections of `network`, and the values of its `probes` to match.
pub fn apply(network: &mut Network, probes: &mut [Probe]) {
    for (empties, correction) in (0..).zip(&mut network.corrections).skip(1) {
        // Values are turned into those for the mover at the leaves, as if nobody passed.
        let depth_of = |probe: &Probe| probe.empties.checked_sub(empties);
        let sign = |depth: u32| if depth.is_multiple_of(2) { 1.0 } else { -1.0 };

        let mut line = Regression::near_identity(PRIOR_PAIRS);
        for probe in probes.iter() {
            for &[(depth, guess), (_, deeper)] in probe.values.array_windows() {
                if Some(depth) == depth_of(probe) && depth >= FIRST_DEPTH {
                    let [root, guess, deeper] = [probe.values[0].1, guess, deeper]
                        .map(|value| sign(depth) * f64::from(value));
                    // The noise in `guess` would bias the slope towards zero, and that bias would
                    // grow from one number of empty squares to the next.
                    line.add_noisy([1.0, root], [1.0, guess], deeper);
                }
            }
        }
        let [offset, slope] = line.solve();

        correction.unit = (f64::from(correction.unit) * slope).round() as i16;
        correction.offset = (f64::from(correction.offset) * slope + offset).round() as i16;
        for probe in probes.iter_mut() {
            let wanted = depth_of(probe);
            if let Some((depth, value)) = probe.values.iter_mut().find(|at| Some(at.0) == wanted) {
                *value = (f64::from(*value) * slope + sign(*depth) * offset).round() as i32;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn planted_leans_and_understatements_are_removed() {
        let truth_of = |number: u32| (number % 41) as i32 * 100 - 2000;
        let probe = |number: u32| {
            let empties = 3 + number % 20;
            let value = |depth: u32| {
                let lean = if depth.is_multiple_of(2) { -100 } else { 100 };
                let truth = truth_of(number);
                (depth, if depth == empties { truth } else { truth * 4 / 5 + lean })
            };
            Probe { empties, spread: 0, values: (0..=empties.min(8)).map(value).collect() }
        };
        let mut probes: Vec<Probe> = (0..410_000).map(probe).collect();
        let mut network = Network::blank().unwrap();
        apply(&mut network, &mut probes);
        for correction in &network.corrections[1..=20] {
            assert!((correction.unit - 4000).abs() < 40, "{correction:?}");
            assert!((correction.offset - 125).abs() < 5, "{correction:?}");
        }
        assert!(probes[15].values.iter().all(|(_, value)| (value - truth_of(15)).abs() < 10));
    }
}
