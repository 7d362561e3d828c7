//! Multi-ProbCut: when a shallow search lands far enough outside the window, the deep one is
//! skipped.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};

use super::eval::{Estimate, EvalKernels, TYPICAL_SPREAD};
use super::searcher::{Expect, Node, Searched, Searcher};
use crate::container::{self, Payload};
use crate::search::{Cause, Parameters, WIN};

/// How sure a shallow search must be before it stands for a deep one. Only a clock uses the steps
/// between and above the three that can be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Low,
    AboveLow,
    Medium,
    AboveMedium,
    High,
    AboveHigh,
    Highest,
    /// ProbCut is off.
    Proved,
}

impl Certainty {
    /// The least chance that a cut in a selective pass is right, if errors are normal.
    pub fn percent(self) -> u32 {
        [85, 85, 95, 95, 99, 99, 99, 100][self as usize]
    }

    /// The normal distribution's quantile for the unrounded chance, in hundredths.
    #[inline(always)]
    fn quantile(self) -> i32 {
        [104, 133, 164, 197, 233, 300, 390, 0][self as usize]
    }
}

/// In a selective pass, margins are wider with fewer empty squares than this.
const WIDENING_EMPTIES: u32 = 20;

/// How ProbCut judges one node.
#[derive(Clone, Copy)]
struct Rules {
    /// The margin, in hundredths of a standard deviation.
    margin: i32,
    /// The static value cuts without a probe at this percentage of its own margin.
    static_percent: i32,
    /// A probe is tried only if the static value leans its way by this percentage of the margin.
    lean_percent: i32,
}

impl Rules {
    /// A wrong cut near the root does more harm than one near the leaves, so the margin grows with
    /// the depth.
    #[inline(always)]
    fn of_midgame(depth: u32, parameters: &Parameters) -> Self {
        Self {
            margin: parameters.probcut_margin + parameters.probcut_growth * depth as i32,
            static_percent: parameters.probcut_static,
            lean_percent: parameters.probcut_lean,
        }
    }

    /// Near the end an exact answer costs little, so the margin is wider there.
    #[inline(always)]
    fn of_pass(empties: u32, certainty: Certainty, parameters: &Parameters) -> Self {
        let widening = parameters.pass_widening * WIDENING_EMPTIES.saturating_sub(empties) as i32;
        Self {
            margin: certainty.quantile() * parameters.pass_margin / 100 + widening,
            static_percent: parameters.pass_static,
            lean_percent: parameters.pass_lean,
        }
    }
}

/// Phases of the error model are this many empty squares wide.
const PHASE_EMPTIES: u32 = 4;
pub const ERROR_PHASES: usize = 16;

/// How a deep search's value follows from a shallow one's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Trend {
    /// The deep value that is expected after a shallow one of 0.
    pub offset: i16,
    /// The inverse of the slope, with [`Trend::ONE`] for 1.
    pub run: i16,
}

impl Trend {
    pub const ONE: i32 = 1024;

    /// The static value and the probes each have a trend to even depths and one to odd depths.
    #[inline(always)]
    pub fn kind(shallow: u32, deep: u32) -> usize {
        usize::from(shallow > 0) * 2 + deep as usize % 2
    }

    /// The shallow value after which `deep` is expected.
    #[inline(always)]
    fn shallow_for(self, deep: i32) -> i32 {
        (deep.clamp(-4 * WIN, 4 * WIN) - i32::from(self.offset)) * i32::from(self.run) / Self::ONE
    }
}

/// What was measured in one phase, for deep searches that reach the end or for those that do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Errors {
    /// The standard deviation around the trend, as the weights of [`terms`].
    pub deviation: [i16; 3],
    /// How much of that follows the position's spread, with [`TYPICAL_SPREAD`] for all of it.
    pub sensitivity: i16,
    pub trends: [Trend; 4],
}

impl Errors {
    const SMALLEST: i32 = 50;
    /// Keeps the arithmetic in range, whatever a file holds.
    const LARGEST: i32 = WIN;

    #[inline(always)]
    pub fn deviation(&self, shallow: u32, deep: u32, spread: i32) -> i32 {
        let [a, b, c] = self.deviation.map(i32::from);
        let [x, y, z] = terms(shallow, deep);
        let typical = ((a * x + b * y + c * z) >> 8).clamp(0, Self::LARGEST);
        let excess = (spread - TYPICAL_SPREAD) * i32::from(self.sensitivity) / TYPICAL_SPREAD;
        (typical + typical * excess / TYPICAL_SPREAD).clamp(Self::SMALLEST, Self::LARGEST)
    }
}

/// By phase, for deep searches that stop short of the end and for those that reach it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ErrorModel(pub [[Errors; 2]; ERROR_PHASES]);

/// The regressors. The errors level off, so greater depths are not extrapolated.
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
        let trends = [Trend { offset: 0, run: Trend::ONE as i16 }; 4];
        Self([[Errors { deviation: [500, 0, 0], sensitivity: 0, trends }; 2]; ERROR_PHASES])
    }
}

impl ErrorModel {
    /// The phase, and whether `deep` reaches the end.
    #[inline(always)]
    pub fn place(empties: u32, deep: u32) -> (usize, usize) {
        ((empties / PHASE_EMPTIES) as usize % ERROR_PHASES, usize::from(deep == empties))
    }

    #[inline(always)]
    pub fn at(&self, empties: u32, deep: u32) -> &Errors {
        let (phase, solved) = Self::place(empties, deep);
        &self.0[phase][solved]
    }

    pub fn encode(&self, payload: &mut Vec<u8>) {
        container::append(payload, bytemuck::cast_slice(&self.0));
    }

    /// Version 1 has only the deviations.
    pub fn decode(payload: &mut Payload) -> Result<Self> {
        let mut model = Self::default();
        for errors in model.0.as_flattened_mut() {
            payload.fill(match payload.version {
                1 => &mut errors.deviation,
                _ => bytemuck::cast_slice_mut(std::slice::from_mut(errors)),
            })?;
        }
        Ok(model)
    }
}

/// The depth that stands in for `depth`. It has the same parity, so the same side moves last.
#[inline(always)]
fn probe_depth(depth: u32) -> u32 {
    let pairs = depth.saturating_sub(3) / 4;
    2 * pairs + depth % 2
}

/// The value from which margins are measured. Final margins are even, so in a search to the end of
/// the game it lies halfway between `beta` and the next lower one.
#[inline(always)]
fn boundary(node: &Node, depth: u32, beta: i32) -> i32 {
    beta - node.value_step(depth) / 2
}

/// What a cut at `edge` returns, if its margin was cleared by an `excess` that is not negative.
///
/// It would have been made for an edge that much further too, and saying so lets the table answer
/// when the window moves. Final margins are too coarse for that.
#[inline(always)]
fn lower_bound(node: &Node, depth: u32, edge: i32, excess: i32) -> Option<i32> {
    let further = if depth == node.empties { edge } else { (edge + excess).min(WIN - 1) };
    (excess >= 0).then_some(further.max(edge))
}

#[inline(always)]
fn upper_bound(node: &Node, depth: u32, edge: i32, excess: i32) -> Option<i32> {
    lower_bound(node, depth, -edge, excess).map(|bound| -bound)
}

impl<K: EvalKernels> Searcher<'_, K> {
    #[inline(always)]
    fn rules(&self, node: &Node, depth: u32) -> Rules {
        if depth == node.empties {
            Rules::of_pass(depth, self.certainty, &self.parameters)
        } else {
            Rules::of_midgame(depth, &self.parameters)
        }
    }

    /// A bound on the right side of `beta`, if the static `estimate` or a shallow search makes one
    /// likely enough.
    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        node: &Node,
        estimate: Estimate,
        depth: u32,
        beta: i32,
    ) -> Searched<Option<i32>> {
        let rules = self.rules(node, depth);
        let shallow = probe_depth(depth);
        let percent = if shallow == 0 { 100 } else { rules.static_percent };
        let bound = self.static_cut(node, estimate, depth, beta, percent);
        if bound.is_some() || shallow == 0 {
            return Ok(bound);
        }

        let errors = self.shared.weights.errors.at(node.empties, depth);
        let margin = errors.deviation(shallow, depth, estimate.spread) * rules.margin / 100;
        let lean = margin * rules.lean_percent / 100;
        let of_static = errors.trends[Trend::kind(0, depth)];
        let of_probe = errors.trends[Trend::kind(shallow, depth)];
        let below = beta - node.value_step(depth);
        let boundary = boundary(node, depth, beta);
        if estimate.value >= of_static.shallow_for(boundary + lean) {
            let high = of_probe.shallow_for(boundary + margin);
            if high.abs() < WIN {
                let excess = self.probe(node, shallow, high, Expect::Cut)? - high;
                return Ok(lower_bound(node, depth, beta, excess));
            }
        } else if estimate.value <= of_static.shallow_for(boundary - 1 - lean) {
            let low = of_probe.shallow_for(boundary - 1 - margin);
            if low.abs() < WIN {
                let excess = low - self.probe(node, shallow, low + 1, Expect::All)?;
                return Ok(upper_bound(node, depth, below, excess));
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn probe(&mut self, node: &Node, shallow: u32, beta: i32, expect: Expect) -> Searched<i32> {
        let outer = self.spend_on(Cause::Probcut);
        let value = self.scout(node, shallow, beta, expect);
        self.switch_to(outer);
        value
    }

    /// A bound from `estimate` alone, which must be out by this percentage of its margin.
    #[inline(always)]
    pub(super) fn static_cut(
        &self,
        node: &Node,
        estimate: Estimate,
        depth: u32,
        beta: i32,
        percent: i32,
    ) -> Option<i32> {
        let errors = self.shared.weights.errors.at(node.empties, depth);
        let deviation = errors.deviation(0, depth, estimate.spread);
        let margin = deviation * self.rules(node, depth).margin * percent / 10_000;
        let trend = errors.trends[Trend::kind(0, depth)];
        let below = beta - node.value_step(depth);
        let boundary = boundary(node, depth, beta);
        let over = estimate.value - trend.shallow_for(boundary + margin);
        // The ranker makes it cheap to look at the few moves that could still reach beta.
        let low_margin = margin * self.parameters.probcut_low / 100;
        let under = trend.shallow_for(boundary - 1 - low_margin) - estimate.value;
        lower_bound(node, depth, beta, over).or(upper_bound(node, depth, below, under))
    }
}
