//! `reluca serve`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::batch::Tally;
use super::job_count::Jobs;
use super::logging::LogArgs;
use crate::engine::options::{GameName, Options, with_game};
use crate::service::{Archive, Service};
use crate::{protocol, records};

/// Answer JSON requests from stdin, several at once
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  echo '{"id":1,"position":"f5d6c3","depth":14}' | reluca serve
  reluca serve WTH_2024.wtb --jobs 4

Each line of stdin is a request, and each line of stdout an event with that request's id."#)]
pub struct Args {
    /// Games in any format, or folders of them, for `explore` requests
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    log: LogArgs,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let is_othello = options.game == GameName::Othello;
    ensure!(is_othello || args.files.is_empty(), "files of games are only for Othello");
    let service = Service::new(options.clone(), None);
    service.begin_with(read_games(&args.files)?)?;
    let jobs = args.jobs.count(options.threads);
    with_game!(options.game, G => protocol::serve::run::<G>(service, jobs, args.log.open()))
}

/// A bad game is named on stderr. It is an error only if there is no good one.
fn read_games(paths: &[PathBuf]) -> Result<Archive> {
    let mut tally = Tally::default();
    let mut games = Archive::new("Games");
    for file in records::with_folders_opened(paths)? {
        for entry in records::Reader::open(&file)? {
            if let Some(game) = tally.check(entry.into_record()) {
                games.add(game);
            }
        }
    }
    if !tally.has_good_items() {
        tally.finish()?;
    }
    Ok(games)
}
