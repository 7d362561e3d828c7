//! The time that a game began with. The protocols tell only what is left of it.

use std::time::Duration;

/// No move takes so much that less than this share of its clock is left. If less is, somebody has
/// set the clock anew.
const LEAST_SHARE_LEFT: f64 = 0.25;

/// The most time that the clock has shown in this game.
#[derive(Clone, Copy, Debug, Default)]
pub struct FullClock {
    time: Duration,
    last_left: Duration,
    last_empties: u32,
}

impl FullClock {
    /// The game's full time, given what is `left` of it with so many empty squares.
    pub fn observe(&mut self, left: Duration, empties: u32) -> Duration {
        let is_later = empties < self.last_empties;
        let is_same_clock = left.as_secs_f64() >= LEAST_SHARE_LEFT * self.last_left.as_secs_f64();
        let time = if is_later && is_same_clock { self.time.max(left) } else { left };
        *self = Self { time, last_left: left, last_empties: empties };
        time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The full time in seconds after each of these moves, given as seconds left and empty squares.
    fn full_times<const N: usize>(moves: [(u64, u32); N]) -> [u64; N] {
        let mut full = FullClock::default();
        moves.map(|(left, empties)| full.observe(Duration::from_secs(left), empties).as_secs())
    }

    #[test]
    fn it_is_the_most_that_the_clock_has_shown() {
        assert_eq!(full_times([(60, 60), (62, 58), (30, 56), (12, 54)]), [60, 62, 62, 62]);
    }

    #[test]
    fn a_new_game_or_a_much_shorter_clock_starts_it_again() {
        assert_eq!(full_times([(60, 40), (50, 60), (45, 58)]), [60, 50, 50]);
        assert_eq!(full_times([(3600, 40), (30, 38), (25, 36)]), [3600, 30, 30]);
    }
}
