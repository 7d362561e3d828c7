//! Decides, before each iteration of PVS, whether to search it, skip it or stop.

use std::time::Duration;

use super::budget::TimeBudget;
use super::cost::{SURE_RANK, SolveCost};
use super::speed::Speed;
use crate::games::othello::Move;
use crate::search::parameters::{Parameters, share};
use crate::search::score::DISC;

/// A move without a choice is searched for this share of its time, for the sake of its value.
const FORCED_SHARE: f64 = 0.05;
/// If refuting the other moves takes this share of an iteration, the choice is as close as usual.
const USUAL_CLOSENESS: f64 = 0.4;
/// No choice counts as clearer than this.
const LEAST_CLOSENESS: f64 = 0.02;
/// A solve nearly always fits a limit of this many times its predicted cost.
const SURE_TO_FIT: f64 = 10.0;
/// It probably fits a limit of this many times.
const LIKELY_TO_FIT: f64 = 2.0;
/// The share of such a limit that goes into a move to fall back on.
const FALLBACK_SHARE: f64 = 0.1;

/// The kinds of iteration, in the order in which they come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// It stops short of the end of the game.
    Midgame,
    /// The same, but too deep to help a solve. It is there in case the solve does not fit.
    Fallback,
    /// A search to the end of the game with ProbCut. The least sure one has the rank 0.
    SelectivePass {
        rank: usize,
    },
    /// The same, but of no help to the proof. It is there in case nothing surer fits a clock.
    SparePass {
        rank: usize,
    },
    Proof,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Search,
    /// The iteration is not expected to fit, but it may be tried until the search has run so long.
    TryUntil(Duration),
    Skip,
    Stop,
}

pub struct FinishedIteration {
    pub stage: Stage,
    pub depth: u32,
    pub best: Move,
    pub value: i32,
    /// The share of the iteration's nodes that had been spent when its best line was found. The
    /// rest went into refuting the other moves, which takes long when one of them is close.
    pub best_move_share: f64,
    /// The nodes of the whole search so far.
    pub total_nodes: u64,
    pub elapsed: Duration,
}

pub struct TimeManager<'a> {
    budget: Option<TimeBudget>,
    node_limit: Option<u64>,
    parameters: &'a Parameters,
    speed: &'a mut Speed,
    cost: SolveCost,
    /// Whether there is only one move to choose from.
    is_forced: bool,
    /// The first pass to the end of the game, which a fallback would put off.
    first_pass: Stage,
    last: Option<FinishedIteration>,
    /// It grows when the best move changes, and halves with each iteration.
    doubt: f64,
    /// How far the value fell in the last iteration, in discs from -1 to 1.
    fall: f64,
}

impl<'a> TimeManager<'a> {
    pub fn new(
        budget: Option<TimeBudget>,
        node_limit: Option<u64>,
        root: Root,
        speed: &'a mut Speed,
        parameters: &'a Parameters,
    ) -> Self {
        Self {
            budget,
            node_limit,
            parameters,
            speed,
            cost: SolveCost::new(root.empties),
            is_forced: root.is_forced,
            first_pass: root.first_pass,
            last: None,
            doubt: 0.0,
            fall: 0.0,
        }
    }

    pub fn observe(&mut self, mut iteration: FinishedIteration) {
        let mut nodes = iteration.total_nodes;
        let mut time = iteration.elapsed;
        self.doubt /= 2.0;
        if let Some(last) = &self.last {
            nodes -= last.total_nodes;
            time = time.saturating_sub(last.elapsed);
            self.fall =
                f64::from((last.value - iteration.value).clamp(-DISC, DISC)) / f64::from(DISC);
            if iteration.best != last.best {
                self.doubt += 1.0;
                // A new best move is found late in its iteration, which does not make the choice clear.
                iteration.best_move_share = 0.5;
            }
        }
        match iteration.stage {
            Stage::Midgame | Stage::Fallback => {
                self.speed.record_midgame(nodes, time);
                self.cost.observe_midgame(iteration.depth, iteration.total_nodes);
            }
            Stage::SelectivePass { rank } | Stage::SparePass { rank } => {
                self.speed.record_selective(nodes, time);
                self.cost.observe_selective_pass(rank, nodes);
            }
            Stage::Proof => self.speed.record_proving(nodes, time),
        }
        self.last = Some(iteration);
    }

    /// The first iteration is always searched.
    pub fn decide(&self, next: Stage) -> Decision {
        let Some(last) = &self.last else { return Decision::Search };
        if next == Stage::Fallback && self.solve_fits(last) {
            return Decision::Skip;
        }
        // Without a target no time can be saved, so the search goes on until it is cut off.
        let Some(target) = self.target(next, last) else { return Decision::Search };
        let proof_fits = self.ends_in_time(self.proof(), last, target);
        let pass_fits = |rank| {
            let nodes = self.cost.selective_pass(rank);
            nodes.is_some_and(|nodes| self.ends_in_time(self.selective(nodes), last, target))
        };
        let is_worthwhile = match next {
            // An iteration takes somewhat longer than all before it.
            Stage::Midgame | Stage::Fallback => {
                last.elapsed.as_secs_f64() < target * share(self.parameters.time_iteration)
            }
            Stage::SparePass { rank } if proof_fits || pass_fits(rank + 1) => {
                return Decision::Skip;
            }
            Stage::SelectivePass { rank } | Stage::SparePass { rank } => pass_fits(rank),
            Stage::Proof => proof_fits,
        };
        if is_worthwhile {
            return Decision::Search;
        }
        self.spare_time(last).map_or(Decision::Stop, Decision::TryUntil)
    }

    /// After a sure pass, the surer ones are tried in the time that later moves have no use for.
    /// They often cost much less than expected, and the next move builds on one that is cut off.
    fn spare_time(&self, last: &FinishedIteration) -> Option<Duration> {
        let (Stage::SelectivePass { rank } | Stage::SparePass { rank }) = last.stage else {
            return None;
        };
        let spare = self.budget?.spare;
        (rank >= SURE_RANK && !self.is_forced && last.elapsed < spare).then_some(spare)
    }

    /// The seconds that this move deserves: fewer if the choice is clear, and more if it is not.
    fn target(&self, next: Stage, last: &FinishedIteration) -> Option<f64> {
        let usual = self.budget?.target?.as_secs_f64();
        if self.is_forced {
            return Some(FORCED_SHARE * usual);
        }
        let closeness = (1.0 - last.best_move_share + LEAST_CLOSENESS) / USUAL_CLOSENESS;
        let for_closeness = closeness.powf(share(self.parameters.time_closeness));
        let for_fall = (share(self.parameters.time_fall) * self.fall).exp();
        let factor = for_closeness * for_fall * (1.0 + self.doubt);
        // A pass often overturns a choice that looked clear, and the moves after it build on its work.
        let is_pass = !matches!(next, Stage::Midgame | Stage::Fallback);
        Some(usual * if is_pass { factor.max(1.0) } else { factor })
    }

    /// Whether a pass is expected to end soon enough for a move on a clock. One that is cut off
    /// gives nothing, so it must also be likely to fit the move's maximum.
    fn ends_in_time(&self, pass: Work, last: &FinishedIteration, target: f64) -> bool {
        let spent = last.elapsed.as_secs_f64();
        let maximum = self.budget.map_or(Duration::MAX, |budget| budget.maximum);
        spent + pass.seconds < target * share(self.parameters.time_solve)
            && spent + LIKELY_TO_FIT * pass.seconds < maximum.as_secs_f64()
    }

    /// Whether to start solving now. An unfinished pass gives nothing, so otherwise the limits are
    /// better spent on the midgame.
    fn solve_fits(&self, last: &FinishedIteration) -> bool {
        let solve = match self.first_pass {
            Stage::Proof => self.proof(),
            _ => self.selective(self.cost.worthwhile_passes()),
        };
        let fits = |needed: f64, limit: f64, spent: f64| {
            let has_fallback = spent >= FALLBACK_SHARE * limit;
            limit >= SURE_TO_FIT * needed || (limit >= LIKELY_TO_FIT * needed && has_fallback)
        };
        let fits_time = match (self.budget, self.target(self.first_pass, last)) {
            (None, _) => true,
            (Some(budget), None) => {
                fits(solve.seconds, budget.maximum.as_secs_f64(), last.elapsed.as_secs_f64())
            }
            (Some(_), Some(target)) => self.ends_in_time(solve, last, target),
        };
        let fits_nodes = (self.node_limit)
            .is_none_or(|limit| fits(solve.nodes, limit as f64, last.total_nodes as f64));
        fits_time && fits_nodes
    }

    fn selective(&self, nodes: f64) -> Work {
        Work { nodes, seconds: nodes / self.speed.selective() }
    }

    fn proof(&self) -> Work {
        let nodes = self.cost.proof();
        Work { nodes, seconds: nodes / self.speed.proving() }
    }
}

/// What a pass is expected to take.
#[derive(Clone, Copy)]
struct Work {
    nodes: f64,
    seconds: f64,
}

/// What a time manager must know of the position.
pub struct Root {
    pub empties: u32,
    /// Whether there is only one move to choose from.
    pub is_forced: bool,
    /// The kind of the first pass to the end of the game.
    pub first_pass: Stage,
}

#[cfg(test)]
mod tests {
    use super::super::{Clock, FullClock};
    use super::*;
    use crate::games::Horizon;

    /// How the iterations of a search turn out.
    #[derive(Clone, Copy, Default)]
    struct Course {
        best_move_share: f64,
        changes_its_mind: bool,
        rise_per_ply: i32,
        is_forced: bool,
    }

    /// The depth at which a search on a clock stops, if each iteration takes half as long as all
    /// before it.
    fn last_depth(course: Course) -> u32 {
        let Course { best_move_share, changes_its_mind, rise_per_ply, is_forced } = course;
        let parameters = &Parameters::DEFAULT;
        let speed = &mut Speed::default();
        let clock = Clock::new(Duration::from_secs(60), Duration::ZERO);
        let budget = TimeBudget::on_clock(clock, None);
        let full_clock = &mut FullClock::default();
        let budget = budget.planned(Horizon::Empties(44), full_clock, speed, parameters);
        let root = Root { empties: 44, is_forced, first_pass: Stage::SelectivePass { rank: 0 } };
        let mut manager = TimeManager::new(Some(budget), None, root, speed, parameters);
        let mut depth = 0;
        while manager.decide(Stage::Midgame) == Decision::Search {
            depth += 1;
            let total_nodes = 1.5_f64.powi(depth as i32) as u64 * 100;
            let name = if changes_its_mind && depth % 2 == 0 { "a1" } else { "h8" };
            manager.observe(FinishedIteration {
                stage: Stage::Midgame,
                depth,
                best: name.parse().unwrap(),
                value: rise_per_ply * depth as i32,
                best_move_share,
                total_nodes,
                elapsed: Duration::from_nanos(150 * total_nodes),
            });
        }
        depth
    }

    #[test]
    fn a_move_takes_longer_the_less_clear_its_choice_is() {
        let close = Course { best_move_share: 0.2, ..Course::default() };
        let clear = Course { best_move_share: 0.95, ..close };
        let forced = Course { is_forced: true, ..clear };
        let wavering = Course { changes_its_mind: true, ..close };
        let depths = [forced, clear, close, wavering].map(last_depth);
        assert!(depths.is_sorted_by(|earlier, later| earlier < later), "{depths:?}");
    }

    /// What is decided about a pass with 30 empty squares, after an iteration that took no time.
    /// The budget is in multiples of the time that the pass of rank 1 is expected to take.
    fn decision(next: Stage, target: f64, maximum: f64) -> Decision {
        let speed = &mut Speed::default();
        let unit = SolveCost::new(30).selective_pass(1).unwrap() / speed.selective();
        let mut budget = TimeBudget::fixed(Duration::from_secs_f64(maximum * unit));
        budget.target = Some(Duration::from_secs_f64(target * unit));
        let root = Root { empties: 30, is_forced: false, first_pass: next };
        let mut manager = TimeManager::new(Some(budget), None, root, speed, &Parameters::DEFAULT);
        manager.observe(instant_iteration(Stage::Midgame));
        manager.decide(next)
    }

    fn instant_iteration(stage: Stage) -> FinishedIteration {
        FinishedIteration {
            stage,
            depth: 1,
            best: Move::Pass,
            value: 0,
            best_move_share: 1.0,
            total_nodes: 1,
            elapsed: Duration::ZERO,
        }
    }

    #[test]
    fn a_pass_that_might_well_be_cut_off_is_not_begun() {
        let pass = Stage::SelectivePass { rank: 1 };
        assert_eq!(decision(pass, 1.0, 1.5), Decision::Stop);
        assert_eq!(decision(pass, 1.0, 2.5), Decision::Search);
    }

    #[test]
    fn a_spare_pass_is_searched_only_if_it_is_the_surest_that_fits() {
        let spare = Stage::SparePass { rank: 1 };
        let decisions = [0.1, 0.6, 10.0].map(|target| decision(spare, target, 100.0));
        assert_eq!(decisions, [Decision::Stop, Decision::Search, Decision::Skip]);
    }

    #[test]
    fn spare_time_goes_into_the_proof_only_after_a_sure_pass_with_a_choice() {
        let spare = Duration::from_millis(500);
        let after = |rank, is_forced| {
            let mut budget = TimeBudget::fixed(Duration::from_secs(1));
            budget.target = Some(Duration::from_millis(100));
            budget.spare = spare;
            let root = Root { empties: 34, is_forced, first_pass: Stage::SelectivePass { rank } };
            let speed = &mut Speed::default();
            let mut manager =
                TimeManager::new(Some(budget), None, root, speed, &Parameters::DEFAULT);
            manager.observe(instant_iteration(Stage::SelectivePass { rank }));
            manager.decide(Stage::Proof)
        };
        assert_eq!(after(SURE_RANK, false), Decision::TryUntil(spare));
        assert_eq!(after(SURE_RANK - 1, false), Decision::Stop);
        assert_eq!(after(SURE_RANK, true), Decision::Stop);
    }

    #[test]
    fn a_move_takes_longer_when_its_value_falls_than_when_it_rises() {
        let with_rise = |rise_per_ply| last_depth(Course { rise_per_ply, ..Course::default() });
        assert!(with_rise(-DISC) > with_rise(DISC));
    }
}
