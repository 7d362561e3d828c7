//! How true an evaluation's values are, by phase and by size of lead.

use std::collections::BTreeMap;
use std::fmt;

use super::games::Sample;
use crate::cpu::Cpu;
use crate::pvs::eval::Network;
use crate::search::DISC;

/// Phases of the table are this many empty squares wide.
const PHASE_EMPTIES: u32 = 5;
/// Leads are grouped from each of these on, in discs. They are the estimated leads: grouping by
/// the true ones would make even an unbiased estimate seem to understate.
const LEADS: [i32; 4] = [0, 8, 18, 32];

/// Sums over pairs of an estimate and the truth, in discs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Agreement {
    count: f64,
    error: f64,
    estimate: f64,
    truth: f64,
    estimate_squared: f64,
    product: f64,
}

impl Agreement {
    /// Both are in hundredths of a disc.
    pub fn add(&mut self, estimate: i32, truth: i32) {
        let estimate = f64::from(estimate) / f64::from(DISC);
        let truth = f64::from(truth) / f64::from(DISC);
        self.count += 1.0;
        self.error += (estimate - truth).abs();
        self.estimate += estimate;
        self.truth += truth;
        self.estimate_squared += estimate * estimate;
        self.product += estimate * truth;
    }

    pub fn error(&self) -> f64 {
        self.error / self.count
    }

    /// The slope of the truth regressed on the estimate. Above 1, leads are understated.
    pub fn slope(&self) -> f64 {
        let covariance = self.product - self.estimate * self.truth / self.count;
        covariance / (self.estimate_squared - self.estimate * self.estimate / self.count)
    }

    /// How much too high the estimate is on average, for the mover.
    pub fn lean(&self) -> f64 {
        (self.estimate - self.truth) / self.count
    }
}

#[derive(Default)]
pub struct Accuracy {
    /// Against all labels, for 1 to 10 empty squares, 11 to 20, and so on.
    pub labelled: BTreeMap<u32, Agreement>,
    /// These two are against exact values only.
    by_phase: BTreeMap<u32, Agreement>,
    by_lead: BTreeMap<i32, Agreement>,
}

impl Accuracy {
    pub fn add(&mut self, network: &Network, cpu: Cpu, sample: Sample) {
        let Sample { board, value, exact } = sample;
        let estimate = network.evaluate_board(cpu, board).value;
        let first_of = |width: u32| (board.empties() - 1) / width * width + 1;
        self.labelled.entry(first_of(10)).or_default().add(estimate, value.into());
        if exact {
            let lead = LEADS.into_iter().rfind(|lead| lead * DISC <= estimate.abs()).unwrap_or(0);
            self.by_phase.entry(first_of(PHASE_EMPTIES)).or_default().add(estimate, value.into());
            self.by_lead.entry(lead).or_default().add(estimate, value.into());
        }
    }
}

/// The table against exact values.
impl fmt::Display for Accuracy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let phases = self.by_phase.iter().map(|(first, agreement)| {
            (format!("{first} to {} empties", first + PHASE_EMPTIES - 1), agreement)
        });
        let leads = self.by_lead.iter().map(|(lead, found)| (format!("lead from {lead}"), found));
        write!(out, "against exact values  positions  error  slope   lean")?;
        for (name, found) in phases.chain(leads) {
            write!(out, "\n{name:20} {:10} {:6.3}", found.count, found.error())?;
            let slope = crate::text::fixed(Some(found.slope()).filter(|it| it.is_finite()), 3);
            write!(out, " {slope:>6} {:+6.2}", found.lean())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_of_half_the_truth_plus_a_disc_is_seen_as_that() {
        let mut agreement = Agreement::default();
        for truth in [-800, -400, 400, 800] {
            agreement.add(truth / 2 + DISC, truth);
        }
        assert_eq!([agreement.error(), agreement.slope(), agreement.lean()], [3.0, 2.0, 1.0]);
    }
}
