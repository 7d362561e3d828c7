//! How much of a clock one move may take.

use std::time::Duration;

use super::clock::Clock;
use super::full_clock::FullClock;
use super::speed::Speed;
use crate::games::Horizon;
use crate::search::parameters::{Parameters, share};

/// Time that is never planned for, in seconds: a fixed part, a part for each move to come, and a
/// share of the clock. It pays for pipes, for the GUI and for a busy machine.
const LAG: f64 = 0.06;
const LAG_PER_MOVE: f64 = 0.002;
const LAG_SHARE: f64 = 0.02;
/// In Othello this share of the game's full time is kept back, if that is more.
const RESERVE_SHARE: f64 = 0.03;
/// However far lag has eaten into that reserve, this share of the time left may still be used.
const LEAST_USABLE_SHARE: f64 = 0.05;
/// Time is spare only beyond this share of the game's full time, which is for the last passes and
/// the proof.
const ENDING_SHARE: f64 = 0.12;
/// The sure passes of all later moves together cost this many times the next move's.
const LATER_PASSES: f64 = 2.0;
/// No move is given more than this share of the main time that is left.
const LARGEST_SHARE: f64 = 0.6;
/// The share of an increment that a move plans to use.
const INCREMENT_SHARE: f64 = 0.9;
/// The opening lasts while more squares than this are empty.
const OPENING_EMPTIES: u32 = 50;

/// The time for one search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeBudget {
    /// What the search should take on average, when time saved can be used later.
    pub target: Option<Duration>,
    /// When the search is cut off.
    pub maximum: Duration,
    /// Time that later moves have no use for. A search that has found its move may spend it on
    /// making sure.
    pub spare: Duration,
    /// A clock whose share for this move has yet to be taken. Only the engine that will search
    /// knows its speed, so it does that, with [`Self::planned`].
    clock: Option<Clock>,
}

/// The times of a [`TimeBudget`], in seconds.
struct Allowance {
    target: f64,
    maximum: f64,
    spare: f64,
}

impl TimeBudget {
    pub const fn fixed(maximum: Duration) -> Self {
        Self { target: None, maximum, spare: Duration::ZERO, clock: None }
    }

    /// A share of `clock`, but no more than `maximum` if that is given.
    pub fn on_clock(clock: Clock, maximum: Option<Duration>) -> Self {
        Self { clock: Some(clock), ..Self::fixed(maximum.unwrap_or(Duration::MAX)) }
    }

    /// The same budget with its clock's share worked out.
    pub fn planned(
        self,
        horizon: Horizon,
        full_clock: &mut FullClock,
        speed: &Speed,
        parameters: &Parameters,
    ) -> Self {
        let Some(clock) = self.clock else { return self };
        let own_moves = match horizon {
            Horizon::Empties(empties) => empties.div_ceil(2).max(1),
            Horizon::Decisions(decisions) => decisions,
        };
        let mut allowance = match (clock.moves_to_go, horizon) {
            (Some(moves), _) => of_period(clock.left, moves.clamp(1, own_moves)),
            (None, Horizon::Empties(empties)) => {
                let full = full_clock.observe(clock.left, empties);
                until_solved(clock, full, empties, speed, parameters)
            }
            (None, Horizon::Decisions(decisions)) => of_equal_moves(clock, decisions, parameters),
        };
        // Main time may run over into the first period.
        if let Some(overtime) = clock.overtime_to_come() {
            let more = of_period(overtime.period, overtime.moves.clamp(1, own_moves));
            allowance.target += more.target;
            allowance.maximum += more.maximum;
        }
        let duration = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        // Time that is left after a period's last move cannot be saved.
        let can_save = clock.moves_to_go.is_none_or(|moves| moves > 1);
        let maximum = duration(allowance.maximum).min(self.maximum);
        Self {
            target: can_save.then(|| duration(allowance.target)),
            maximum,
            spare: duration(allowance.spare).min(maximum),
            clock: None,
        }
    }
}

/// The seconds of `left` that can be planned for, with `moves` still to make.
fn usable(left: Duration, moves: u32) -> f64 {
    (left.as_secs_f64() * (1.0 - LAG_SHARE) - LAG - LAG_PER_MOVE * f64::from(moves)).max(0.0)
}

/// For one of `moves` moves that must all be made in `period`.
fn of_period(period: Duration, moves: u32) -> Allowance {
    let usable = usable(period, moves);
    let moves = f64::from(moves);
    Allowance { target: usable / moves, maximum: 2.0 * usable / (moves + 1.0), spare: 0.0 }
}

/// For a game with about `own_moves` left that all matter alike. It may last much longer than that.
fn of_equal_moves(clock: Clock, own_moves: u32, parameters: &Parameters) -> Allowance {
    let usable = usable(clock.left, own_moves);
    let even = usable / f64::from(own_moves) + INCREMENT_SHARE * clock.increment.as_secs_f64();
    let target = (share(parameters.time_share) * even).min(LARGEST_SHARE * usable);
    Allowance { target, maximum: target, spare: 0.0 }
}

/// For Othello, where time buys strength only until the game is solved. The clock is shared among
/// the moves up to the first whose own share pays for a part of a pass with a confidence of 99%.
/// From there on the best move is seldom missed, and each pass makes the next move's cheaper.
fn until_solved(
    clock: Clock,
    full: Duration,
    empties: u32,
    speed: &Speed,
    parameters: &Parameters,
) -> Allowance {
    let increment = clock.increment.as_secs_f64();
    let moves_with_lag = if increment > LAG_PER_MOVE { 1 } else { empties.div_ceil(2).max(1) };
    let usable = usable(clock.left, moves_with_lag).min(beyond_reserve(clock.left, full));
    let weight = |at: u32| if at > OPENING_EMPTIES { share(parameters.time_opening) } else { 1.0 };

    let mut weights = share(parameters.time_ending);
    for at in (0..=empties).rev().step_by(2) {
        weights += weight(at);
        let needed = share(parameters.time_horizon) * speed.sure_pass_seconds(at);
        if needed <= usable / weights + increment {
            break;
        }
    }
    let planned = usable * weight(empties) / weights + INCREMENT_SHARE * increment;
    let target = planned.min(LARGEST_SHARE * usable);
    let largest = (LARGEST_SHARE * usable + increment).min(usable);
    let maximum = (share(parameters.time_maximum) * target).min(largest);
    Allowance { target, maximum, spare: spare(clock.left, full, empties, speed) }
}

/// The seconds of `left` that are outside the reserve of a game with so much `full` time.
fn beyond_reserve(left: Duration, full: Duration) -> f64 {
    let left = left.as_secs_f64();
    (left - RESERVE_SHARE * full.as_secs_f64()).max(LEAST_USABLE_SHARE * left)
}

/// One move's part of the seconds that the moves after it will not need. Whatever is left when the
/// game is proved buys nothing.
fn spare(left: Duration, full: Duration, empties: u32, speed: &Speed) -> f64 {
    let later_passes = LATER_PASSES * speed.sure_pass_seconds(empties.saturating_sub(2));
    let needed = later_passes.max(ENDING_SHARE * full.as_secs_f64());
    LARGEST_SHARE * (left.as_secs_f64() - needed).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::super::Overtime;
    use super::*;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    fn canadian(main: u64, period: u64, moves: u32) -> Clock {
        let overtime = Some(Overtime { period: seconds(period), moves });
        Clock { overtime, ..Clock::new(seconds(main), Duration::ZERO) }
    }

    /// The budget for the first move that an engine is asked for.
    fn budget(clock: Clock, empties: u32, nodes_per_second: u64) -> TimeBudget {
        later_budget(&mut FullClock::default(), clock, empties, nodes_per_second)
    }

    fn later_budget(
        full: &mut FullClock,
        clock: Clock,
        empties: u32,
        nodes_per_second: u64,
    ) -> TimeBudget {
        let mut speed = Speed::default();
        speed.record_midgame(nodes_per_second * 1000, seconds(1000));
        let horizon = Horizon::Empties(empties);
        TimeBudget::on_clock(clock, None).planned(horizon, full, &speed, &Parameters::DEFAULT)
    }

    #[test]
    fn using_every_maximum_with_some_lag_never_loses_on_time() {
        let sudden_death =
            [1, 60, 300, 36_000].map(|main| Clock::new(seconds(main), Duration::ZERO));
        let others = [Clock::new(seconds(1), seconds(2)), canadian(60, 30, 5), canadian(0, 1, 1)];
        for start in sudden_death.into_iter().chain(others) {
            for speed in [10_000, 7_000_000, 500_000_000] {
                let mut clock = start;
                let full = &mut FullClock::default();
                for empties in (1..=60).rev().step_by(2) {
                    let budget = later_budget(full, clock, empties, speed);
                    assert!(budget.spare <= budget.maximum);
                    assert!(budget.target.is_none_or(|target| target <= budget.maximum));
                    assert!(clock.spend(budget.maximum + Duration::from_millis(2)), "{start:?}");
                }
            }
        }
    }

    #[test]
    fn lag_that_eats_into_the_reserve_still_leaves_each_move_some_time() {
        let mut clock = Clock::new(seconds(600), Duration::ZERO);
        let full = &mut FullClock::default();
        for empties in (1..=60).rev().step_by(2) {
            let maximum = later_budget(full, clock, empties, 7_000_000).maximum;
            assert!(maximum > Duration::from_millis(100), "{empties}: {maximum:?}");
            assert!(clock.spend(maximum + Duration::from_millis(200)));
        }
        assert!(clock.left < seconds(600).mul_f64(RESERVE_SHARE));
    }

    #[test]
    fn no_time_is_spare_while_later_moves_can_use_it() {
        let clock = Clock::new(seconds(10), Duration::ZERO);
        assert_eq!(budget(clock, 50, 3_000_000).spare, Duration::ZERO);
        assert!(budget(clock, 30, 3_000_000).spare > seconds(4));
    }

    #[test]
    fn a_faster_machine_solves_sooner_and_so_gives_each_move_more() {
        let clock = Clock::new(seconds(60), Duration::ZERO);
        let [slow, fast] = [100_000, 100_000_000].map(|speed| budget(clock, 40, speed).target);
        assert!(slow < fast);
    }

    #[test]
    fn a_spent_clock_allows_no_time() {
        assert_eq!(budget(Clock::default(), 30, 7_000_000).maximum, Duration::ZERO);
    }
}
