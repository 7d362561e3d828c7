//! Multi-ProbCut: when a shallow search lands far enough outside the window, the deep one is
//! skipped.

use anyhow::Result;

use super::eval::EvalKernels;
use super::searcher::{Expect, Node, Searched, Searcher};
use crate::search::WIN;
use crate::weights::{self, Payload};

/// How sure a shallow search must be before it stands for a deep one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    Low,
    Medium,
    High,
    /// ProbCut is off.
    Proved,
}

impl Certainty {
    /// The chance that a cut at the very margin is right, if errors are normal.
    pub fn percent(self) -> u32 {
        [85, 95, 99, 100][self as usize]
    }

    /// The margin, in hundredths of a standard deviation.
    #[inline(always)]
    fn margin(self) -> i32 {
        [104, 164, 233, 0][self as usize]
    }
}

/// The static value cuts without a probe when it is this far out, in percent of its own margin.
const STATIC_MARGIN_PERCENT: i32 = 160;
/// A probe is worth its cost only if the static value leans its way, by this percentage of the
/// margin.
const LEAN_PERCENT: i32 = 10;

/// Phases of the error model are this many empty squares wide.
pub const PHASE_EMPTIES: u32 = 4;
pub const ERROR_PHASES: usize = 16;

/// The standard deviation between a shallow and a deep search, as a weighted sum of [`terms`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ErrorModel {
    /// By phase, for deep searches that stop short of the end and for those that reach it.
    pub coefficients: [[[i16; 3]; 2]; ERROR_PHASES],
}

/// The regressors. Depths far past those that can be measured are not extrapolated.
#[inline(always)]
pub fn terms(shallow: u32, deep: u32) -> [i32; 3] {
    /// 256 times the square root.
    const ROOTS: [i32; 21] = {
        let mut roots = [0; 21];
        let mut depth = 0;
        while depth < roots.len() {
            roots[depth] = (depth << 16).isqrt() as i32;
            depth += 1;
        }
        roots
    };
    [256, ROOTS[shallow.min(12) as usize], ROOTS[deep.min(20) as usize]]
}

impl Default for ErrorModel {
    /// Five discs everywhere, for weights that have not been measured.
    fn default() -> Self {
        Self { coefficients: [[[500, 0, 0]; 2]; ERROR_PHASES] }
    }
}

impl ErrorModel {
    const SMALLEST: i32 = 50;

    #[inline(always)]
    pub fn deviation(&self, empties: u32, shallow: u32, deep: u32) -> i32 {
        let phase = (empties / PHASE_EMPTIES) as usize % ERROR_PHASES;
        let [a, b, c] = self.coefficients[phase][usize::from(deep == empties)].map(i32::from);
        let [x, y, z] = terms(shallow, deep);
        ((a * x + b * y + c * z) >> 8).max(Self::SMALLEST)
    }

    pub fn encode(&self, payload: &mut Vec<u8>) {
        weights::append(payload, self.coefficients.as_flattened().as_flattened());
    }

    pub fn decode(payload: &mut Payload) -> Result<Self> {
        let mut model = Self::default();
        payload.fill(model.coefficients.as_flattened_mut().as_flattened_mut())?;
        Ok(model)
    }
}

/// The depth that stands in for `depth`. It has the same parity, so the same side moves last.
#[inline(always)]
fn probe_depth(depth: u32, empties: u32) -> u32 {
    let pairs = if depth == empties { depth.saturating_sub(8) } else { depth - 1 } / 4;
    2 * pairs + depth % 2
}

impl<K: EvalKernels> Searcher<'_, K> {
    /// A bound on the right side of `beta`, if the static `estimate` or a shallow search makes one
    /// likely enough.
    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        node: &Node,
        estimate: i32,
        depth: u32,
        beta: i32,
    ) -> Searched<Option<i32>> {
        let errors = &self.shared.weights.errors;
        let shallow = probe_depth(depth, node.empties);
        let margin_at =
            |probe| errors.deviation(node.empties, probe, depth) * self.certainty.margin() / 100;
        let margin = margin_at(shallow);
        let below = beta - node.value_step(depth);

        let sure = margin_at(0) * if shallow == 0 { 100 } else { STATIC_MARGIN_PERCENT } / 100;
        if estimate >= beta + sure {
            return Ok(Some(beta));
        }
        if estimate <= below - sure {
            return Ok(Some(below));
        }
        if shallow == 0 {
            return Ok(None);
        }
        let lean = margin * LEAN_PERCENT / 100;
        let (high, low) = (beta + margin, below - margin);
        if estimate >= beta + lean
            && high < WIN
            && self.scout(node, shallow, high, Expect::Cut)? >= high
        {
            return Ok(Some(beta));
        }
        if estimate <= below - lean
            && low > -WIN
            && self.scout(node, shallow, low + 1, Expect::All)? <= low
        {
            return Ok(Some(below));
        }
        Ok(None)
    }
}
