//! A player's clock, and how much of it one move may use.

use std::time::Duration;

use crate::search::parameters::share;
use crate::search::{Limits, Parameters, TimeBudget};

/// Our extension of NBoard and GTP, whose own clocks have neither fractions nor increments.
pub const TIME_COMMAND: &str = "reluca-time";
/// For a search with no limit and no clock.
const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// Never planned for, in seconds: a fixed part, a part for each move to come, and a share of the
/// time. It pays for pipes, for the GUI and for a busy machine.
const LAG: f64 = 0.06;
const LAG_PER_MOVE: f64 = 0.002;
const LAG_SHARE: f64 = 0.02;
/// A typical solve of 20 empty squares takes this many seconds, and each further one multiplies
/// that.
const SOLVE_20_SECONDS: f64 = 0.1;
const SOLVE_GROWTH: f64 = 2.3;

/// Canadian overtime: after the main time, each `period` must cover `moves` moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overtime {
    pub period: Duration,
    pub moves: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub left: Duration,
    /// Added after each move.
    pub increment: Duration,
    pub overtime: Option<Overtime>,
    /// If `left` is an overtime period, the moves that it must still cover.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    pub fn new(left: Duration, increment: Duration) -> Self {
        Self { left, increment, ..Self::default() }
    }

    /// Charges one move. False if the time ran out.
    pub fn spend(&mut self, mut used: Duration) -> bool {
        if let Some(overtime) =
            self.overtime.filter(|_| self.moves_to_go.is_none() && used >= self.left)
        {
            used -= self.left;
            self.left = overtime.period;
            self.moves_to_go = Some(overtime.moves);
        }
        let in_time = used <= self.left;
        self.left = self.left.saturating_sub(used).saturating_add(self.increment);
        self.moves_to_go = self.moves_to_go.map(|moves| moves.saturating_sub(1));
        if let Some(overtime) = self.overtime.filter(|_| self.moves_to_go == Some(0)) {
            self.left = overtime.period;
            self.moves_to_go = Some(overtime.moves);
        }
        in_time
    }

    /// The time for a move with this many empty squares.
    pub fn budget(&self, empties: u32, parameters: &Parameters) -> TimeBudget {
        let own_moves = empties.div_ceil(2).max(1);
        self.plan(own_moves, self.main_share(empties, own_moves, parameters))
    }

    /// The time for a move, when about `own_moves` are left and all matter alike. The game may
    /// last much longer than that.
    pub fn even_budget(&self, own_moves: u32, parameters: &Parameters) -> TimeBudget {
        let usable = usable(self.left, own_moves);
        let even = usable / f64::from(own_moves) + 0.9 * self.increment.as_secs_f64();
        let target = (share(parameters.time_share) * even).min(0.6 * usable);
        self.plan(own_moves, (target, target))
    }

    /// `main_share` is the target and the maximum, in seconds, outside overtime.
    fn plan(&self, own_moves: u32, main_share: (f64, f64)) -> TimeBudget {
        let (mut target, mut maximum) = match self.moves_to_go {
            Some(moves) => period_share(self.left, moves.clamp(1, own_moves)),
            None => main_share,
        };
        // Main time may run over into the first period.
        if let Some(overtime) = self.overtime.filter(|_| self.moves_to_go.is_none()) {
            let (more, at_most) = period_share(overtime.period, overtime.moves.clamp(1, own_moves));
            target += more;
            maximum += at_most;
        }
        let duration = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        // Time that is left in a period's last move cannot be saved.
        let saves = self.moves_to_go.is_none_or(|moves| moves > 1);
        TimeBudget { target: saves.then(|| duration(target)), maximum: duration(maximum) }
    }

    fn main_share(&self, empties: u32, own_moves: u32, parameters: &Parameters) -> (f64, f64) {
        let increment = self.increment.as_secs_f64();
        let usable = usable(self.left, if increment > LAG_PER_MOVE { 1 } else { own_moves });
        // Time buys strength only until the game can be solved.
        let solve_seconds =
            |empties: u32| SOLVE_20_SECONDS * SOLVE_GROWTH.powi(empties as i32 - 20);
        let unsolved =
            (1..=empties).rev().step_by(2).take_while(|&at| solve_seconds(at) > usable / 5.0);
        let weight = |at: u32| if at > 50 { share(parameters.time_opening) } else { 1.0 };
        let weights = unsolved.map(weight).sum::<f64>() + share(parameters.time_ending);
        let target = (usable * weight(empties) / weights + 0.9 * increment).min(0.6 * usable);
        let maximum = share(parameters.time_maximum) * target;
        (target, maximum.min(0.6 * usable + increment).min(usable))
    }
}

/// `limits`, within a clock's budget if there is one. The search always ends.
pub fn within(mut limits: Limits, budget: Option<TimeBudget>) -> Limits {
    if let Some(budget) = budget {
        let maximum = limits.time.map_or(budget.maximum, |own| own.maximum.min(budget.maximum));
        limits.time = Some(TimeBudget { maximum, ..budget });
    }
    if !limits.is_bounded() {
        limits.time = Some(TimeBudget::fixed(DEFAULT_TIME));
    }
    limits
}

fn usable(left: Duration, moves: u32) -> f64 {
    (left.as_secs_f64() * (1.0 - LAG_SHARE) - LAG - LAG_PER_MOVE * f64::from(moves)).max(0.0)
}

/// The target and the maximum for one of `moves` moves in `time`.
fn period_share(time: Duration, moves: u32) -> (f64, f64) {
    let usable = usable(time, moves);
    let moves = f64::from(moves);
    (usable / moves, 2.0 * usable / (moves + 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    fn canadian(main: u64, period: u64, moves: u32) -> Clock {
        let overtime = Some(Overtime { period: seconds(period), moves });
        Clock { overtime, ..Clock::new(seconds(main), Duration::ZERO) }
    }

    #[test]
    fn using_every_maximum_with_some_lag_never_loses_on_time() {
        let sudden_death =
            [1, 60, 300, 36_000].map(|main| Clock::new(seconds(main), Duration::ZERO));
        let others = [Clock::new(seconds(1), seconds(2)), canadian(60, 30, 5), canadian(0, 1, 1)];
        for start in sudden_death.into_iter().chain(others) {
            let mut clock = start;
            for empties in (1..=60).rev().step_by(2) {
                let budget = clock.budget(empties, &Parameters::DEFAULT);
                assert!(budget.target.is_none_or(|target| target <= budget.maximum));
                assert!(clock.spend(budget.maximum + Duration::from_millis(2)), "{start:?}");
            }
        }
    }

    #[test]
    fn most_of_the_time_goes_before_the_solve() {
        let mut clock = Clock::new(seconds(60), Duration::ZERO);
        for empties in (22..=60).rev().step_by(2) {
            clock.spend(clock.budget(empties, &Parameters::DEFAULT).target.unwrap());
        }
        assert!(seconds(2) < clock.left && clock.left < seconds(15), "{clock:?}");
    }

    #[test]
    fn overtime_begins_and_renews() {
        let mut clock = canadian(5, 30, 2);
        assert!(clock.spend(seconds(7)));
        assert_eq!((clock.left, clock.moves_to_go), (seconds(28), Some(1)));
        assert!(clock.spend(seconds(20)));
        assert_eq!((clock.left, clock.moves_to_go), (seconds(30), Some(2)));
        assert!(!clock.spend(seconds(31)));
    }

    #[test]
    fn a_spent_clock_allows_no_time() {
        assert_eq!(Clock::default().budget(30, &Parameters::DEFAULT).maximum, Duration::ZERO);
    }
}
