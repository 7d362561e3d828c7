//! Progress on stderr. It shows only on a terminal.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::jobs::Progress;

pub fn bar(length: u64, unit: &str) -> ProgressBar {
    let template = "{bar:24} {human_pos}/{human_len} {prefix}, {eta} left  {wide_msg}";
    styled(ProgressBar::new(length), template, unit)
}

/// For work whose amount is not known.
pub fn spinner(unit: &str) -> ProgressBar {
    let template = "{spinner} {human_pos} {prefix} in {elapsed}  {wide_msg}";
    styled(ProgressBar::no_length(), template, unit)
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

/// A bar for each stage, which goes when it is full.
#[derive(Default)]
pub struct Bars(Mutex<Option<ProgressBar>>);

impl Bars {
    fn current(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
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
