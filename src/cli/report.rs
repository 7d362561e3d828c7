//! `reluca report`.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::statistics::{self, Sequential, Totals};
use crate::arena::pair::Pair;
use crate::arena::{pages, run_file};
use crate::log::digest::Digest;
use crate::log::is_log_name;

/// Sum up the files of a match or a tournament, or logs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca report shard-1.jsonl shard-2.jsonl
  reluca report --diff new.jsonl old.jsonl
  reluca report logs --html logs.html")]
pub struct Args {
    /// The files of one match or tournament, or log files and folders; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take two files as two matches, and give the first score less the second
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    statistics: statistics::Args,
    #[command(flatten)]
    sequential: Sequential,
}

struct ReportInput {
    name: String,
    input: Box<dyn BufRead>,
    is_log: bool,
}

impl ReportInput {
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
    let mut export = args.statistics.export(&args.files)?;
    let json = args.statistics.json;
    // One for all files, or with `--diff` one for each. It is `None` before its first pair.
    let mut all: Vec<Option<Totals>> = Vec::new();
    let mut digest: Option<Digest> = None;
    for path in with_folders_opened(&args.files)? {
        let ReportInput { name, input, is_log } = ReportInput::open(&path)?;
        if is_log {
            let skip = |problem| super::tell(&format!("skipped: {problem}"));
            digest.get_or_insert_default().read(input, &name, skip)?;
            continue;
        }
        let mut totals = all.pop_if(|_| !args.diff).flatten();
        let add = |pair: Pair| {
            let first = || {
                Totals::new(
                    pair.settings.clone(),
                    args.statistics.confidence,
                    args.sequential.test(),
                )
            };
            let so_far = totals.take().map_or_else(first, Ok)?;
            totals.insert(so_far).add(&pair).and_then(|()| export.add(&pair))
        };
        if run_file::read(input, &name, add)?.torn {
            super::tell(&format!("skipped: {name}: the last line is incomplete"));
        }
        all.push(totals);
    }

    if let Some(digest) = digest {
        ensure!(all.is_empty() && !args.diff, "give match files or logs, not both");
        ensure!(args.statistics.ggf.is_none(), "logs hold no games for --ggf");
        export.finish(|| digest.page())?;
        return say!("{}", if json { digest.json_lines() } else { digest.text() });
    }
    let all: Vec<Totals> =
        all.into_iter().collect::<Option<_>>().context("there are no pairs to report")?;
    match all.as_slice() {
        [only] => export.finish(|| only.page()).and_then(|()| only.print(json)),
        [Totals::Match(first), Totals::Match(second)] => {
            export.finish(|| pages::of_difference([first, second]))?;
            all.iter().try_for_each(|totals| totals.print(json))?;
            let difference = first.difference(second);
            if json { say!("{}", crate::text::json(&difference)) } else { say!("\n{difference}") }
        }
        _ => bail!("--diff takes two matches, and no tournament"),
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
