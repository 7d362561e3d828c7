//! Progress on stderr. It shows only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn bar(length: u64, unit: &str) -> ProgressBar {
    let template =
        format!("{{bar:24}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left  {{wide_msg}}");
    styled(ProgressBar::new(length), &template)
}

/// For work whose amount is not known.
pub fn spinner(unit: &str) -> ProgressBar {
    let template = format!("{{spinner}} {{human_pos}} {unit} in {{elapsed}}  {{wide_msg}}");
    styled(ProgressBar::no_length(), &template)
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}
