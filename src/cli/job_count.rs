//! The `--jobs` flag.

use crate::jobs;

#[derive(clap::Args)]
pub struct Jobs {
    /// How many items to work on at once [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

impl Jobs {
    /// Each job keeps `threads` cores busy.
    pub fn count(&self, threads: usize) -> usize {
        self.jobs.map_or_else(|| jobs::filling_cores(threads), usize::from)
    }
}
