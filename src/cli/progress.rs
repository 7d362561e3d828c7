//! Progress on stderr: bars on a terminal, and for long runs a line now and then elsewhere.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::messages::tell;
use crate::jobs::Progress;
use crate::platform::Instant;
use crate::sync::lock;

pub fn bar(length: u64, unit: &str) -> ProgressBar {
    let template = "{bar:24} {human_pos}/{human_len} {prefix}, {eta} left  {wide_msg}";
    styled(ProgressBar::new(length), template, unit)
}

/// A bar for work whose amount is not known.
pub fn spinner(unit: &str) -> ProgressBar {
    let template = "{spinner} {human_pos} {prefix} in {elapsed}  {wide_msg}";
    styled(ProgressBar::no_length(), template, unit)
}

/// For work that has nothing to count.
pub fn waiting(activity: &str) -> ProgressBar {
    styled(ProgressBar::no_length(), "{spinner} {prefix}, {elapsed}", activity)
}

fn styled(bar: ProgressBar, template: &str, unit: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = bar.with_style(style).with_prefix(unit.to_owned());
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar.with_finish(ProgressFinish::AndClear)
}

impl Progress for ProgressBar {
    fn advance(&self, done: u64) {
        self.inc(done);
    }
}

/// The state of a run that may take hours.
pub struct Status {
    pub bar: ProgressBar,
    began: Instant,
    done_before: u64,
    next_line: Duration,
}

impl Status {
    /// The first line comes after this long. The wait then doubles, up to the second.
    const WAITS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(60)];

    /// The bar leaves 40 of 80 columns for the state.
    pub fn new(done: u64, total: u64, unit: &str) -> Self {
        let template = "{bar:8} {pos}/{len} {prefix}{wide_msg}";
        let bar = styled(ProgressBar::new(total).with_position(done), template, unit);
        Self { bar, began: Instant::now(), done_before: done, next_line: Self::WAITS[0] }
    }

    pub fn advance(&mut self, state: impl FnOnce() -> String) {
        let bar = &self.bar;
        bar.inc(1);
        let elapsed = self.began.elapsed();
        let done = bar.position();
        let total = bar.length().unwrap_or(0);
        let left = time_left(elapsed, done - self.done_before, total.saturating_sub(done));
        let left = HumanDuration(left);
        if !bar.is_hidden() {
            bar.set_message(format!(", {left:#} left  {}", state()));
        } else if elapsed >= self.next_line {
            self.next_line = elapsed + elapsed.min(Self::WAITS[1]);
            tell(&format!("{done}/{total} {}, {left:#} left: {}", bar.prefix(), state()));
        }
    }
}

/// The time left at the mean pace so far. The bar's own estimate forgets within seconds, and so misjudges steps
/// that end together and minutes apart.
fn time_left(elapsed: Duration, done: u64, remaining: u64) -> Duration {
    let seconds = elapsed.as_secs_f64() * remaining as f64 / done as f64;
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

/// A bar for each stage, which goes when it is full.
#[derive(Default)]
pub struct Bars(Mutex<Option<ProgressBar>>);

impl Bars {
    fn current(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        lock(&self.0)
    }
}

impl Progress for Bars {
    fn begin(&self, total: u64, unit: &str) {
        let mut current = self.current();
        *current = None;
        *current = (total > 0).then(|| bar(total, unit));
    }

    fn advance(&self, done: u64) {
        self.current().take_if(|bar| {
            bar.inc(done);
            Some(bar.position()) >= bar.length()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_mean_pace() {
        let minutes = |count: u64| Duration::from_secs(60 * count);
        assert_eq!(time_left(minutes(20), 25, 35), minutes(28));
        assert_eq!(time_left(minutes(48), 60, 0), Duration::ZERO);
        let endless = time_left(minutes(1), 1, u64::MAX);
        assert!(HumanDuration(endless).to_string().ends_with(" years"));
    }
}
