//! A player's clock.

use std::time::Duration;

/// Our extension of NBoard and GTP, whose own clocks have neither fractions nor increments.
pub const TIME_COMMAND: &str = "reluca-time";

/// Canadian overtime: after the main time, each `period` must cover `moves` moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overtime {
    pub period: Duration,
    pub moves: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub left: Duration,
    /// The time that is added after each move.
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
        if used >= self.left
            && let Some(overtime) = self.overtime_to_come()
        {
            used -= self.left;
            self.begin_period(overtime);
        }
        let in_time = used <= self.left;
        self.left = self.left.saturating_sub(used).saturating_add(self.increment);
        self.moves_to_go = self.moves_to_go.map(|moves| moves.saturating_sub(1));
        if self.moves_to_go == Some(0)
            && let Some(overtime) = self.overtime
        {
            self.begin_period(overtime);
        }
        in_time
    }

    /// The overtime, while the clock is still in its main time.
    pub(super) fn overtime_to_come(&self) -> Option<Overtime> {
        if self.moves_to_go.is_none() { self.overtime } else { None }
    }

    fn begin_period(&mut self, overtime: Overtime) {
        self.left = overtime.period;
        self.moves_to_go = Some(overtime.moves);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overtime_begins_and_renews() {
        let seconds = Duration::from_secs;
        let overtime = Some(Overtime { period: seconds(30), moves: 2 });
        let mut clock = Clock { overtime, ..Clock::new(seconds(5), Duration::ZERO) };
        assert!(clock.spend(seconds(7)));
        assert_eq!((clock.left, clock.moves_to_go), (seconds(28), Some(1)));
        assert!(clock.spend(seconds(20)));
        assert_eq!((clock.left, clock.moves_to_go), (seconds(30), Some(2)));
        assert!(!clock.spend(seconds(31)));
    }
}
