//! `reluca report`.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::output::Inputs;
use super::statistics;
use crate::arena::ledger;
use crate::arena::summary::{Difference, Summary};
use crate::log::digest::Digest;
use crate::log::is_log_name;

/// Sum up match files, or logs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca report shard-1.jsonl shard-2.jsonl
  reluca report --diff new.jsonl old.jsonl
  reluca report logs")]
pub struct Args {
    /// The files of one match, or log files and folders; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take two files as two matches, and give the first score less the second
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    statistics: statistics::Args,
}

struct Source {
    name: String,
    input: Box<dyn BufRead>,
    is_log: bool,
}

impl Source {
    fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let open = || -> io::Result<Self> {
            let mut input: Box<dyn BufRead> = match path == Path::new("-") {
                true => Box::new(BufReader::new(io::stdin())),
                false => Box::new(BufReader::new(File::open(path)?)),
            };
            let is_log = is_log_name(path)
                || input.fill_buf()?.windows(5).take(8).any(|start| start == br#""ts":"#);
            Ok(Self { name: name.clone(), input, is_log })
        };
        open().with_context(|| format!("cannot read {name}"))
    }
}

pub fn run(args: Args) -> Result<()> {
    ensure!(!args.diff || args.files.len() == 2, "--diff takes two match files");
    let mut export = args.statistics.export(&Inputs::default().and(&args.files))?;
    let (mut summaries, mut digest) = (Vec::<Summary>::new(), None::<Digest>);
    for path in with_folders_opened(&args.files)? {
        let Source { name, input, is_log } = Source::open(&path)?;
        if is_log {
            digest
                .get_or_insert_default()
                .read(input, &name, |problem| super::tell(&format!("skipped: {problem}")))?;
            continue;
        }
        let mut summary =
            summaries.pop_if(|_| !args.diff).unwrap_or_else(|| args.statistics.summary(None));
        if ledger::read(input, &name, |pair| summary.add(&pair).and_then(|()| export.add(&pair)))?
            .torn
        {
            super::tell(&format!("skipped: {name}: the last line is incomplete"));
        }
        summaries.push(summary);
    }

    if let Some(digest) = digest {
        ensure!(summaries.is_empty() && !args.diff, "give match files or logs, not both");
        return say!("{}", if args.statistics.json { digest.json_lines() } else { digest.text() });
    }
    ensure!(summaries.iter().all(|summary| summary.pairs() > 0), "there are no pairs to report");
    export.finish()?;
    summaries.iter().try_for_each(|summary| args.statistics.print(summary))?;
    match summaries.as_slice() {
        [first, second] if args.statistics.json => {
            say!("{}", serde_json::to_string(&first.difference(second))?)
        }
        [first, second] => {
            let Difference { difference, interval, confidence, paired } = first.difference(second);
            let how = if paired { "opening by opening" } else { "as independent matches" };
            say!(
                "\nThe first score less the second: {difference:+.4}, {confidence}% interval {interval:.4?}, {how}"
            )
        }
        _ => Ok(()),
    }
}

/// Puts the log files of each folder in its place.
fn with_folders_opened(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let Ok(entries) = fs::read_dir(path) else {
            files.push(path.clone());
            continue;
        };
        let mut logs: Vec<PathBuf> =
            entries.flatten().map(|entry| entry.path()).filter(|p| is_log_name(p)).collect();
        ensure!(!logs.is_empty(), "{} holds no log files", path.display());
        logs.sort();
        files.extend(logs);
    }
    Ok(files)
}
