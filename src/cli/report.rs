//! `reluca report`.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::iter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::messages::tell;
use super::statistics::{self, Export, Sequential, Totals};
use crate::arena::pair::Pair;
use crate::arena::tune::Step;
use crate::arena::tune::result::TuningRun;
use crate::arena::{pages, run_file};
use crate::log::digest::Digest;
use crate::log::is_log_name;
use crate::text::json;

/// Sum up the files of a match, a tournament or a tuning run, or logs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca report shard-1.jsonl shard-2.jsonl
  reluca report --diff new.jsonl old.jsonl
  reluca report logs --html logs.html")]
pub struct Args {
    /// The files of one match, tournament or tuning run, or log files and folders; - is standard input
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

/// What a file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Pairs,
    Tuning,
    Log,
}

struct ReportInput {
    name: String,
    input: Box<dyn BufRead>,
    kind: Kind,
}

impl ReportInput {
    fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let open = || -> io::Result<Self> {
            let mut input: Box<dyn BufRead> = if path == Path::new("-") {
                Box::new(BufReader::new(io::stdin()))
            } else {
                Box::new(BufReader::new(File::open(path)?))
            };
            // The first or second key of the first line tells the kinds apart.
            let start = input.fill_buf()?;
            let start = String::from_utf8_lossy(&start[..start.len().min(32)]);
            let kind = if is_log_name(path) || start.contains(r#""ts":"#) {
                Kind::Log
            } else if start.contains(r#""step":"#) {
                Kind::Tuning
            } else {
                Kind::Pairs
            };
            Ok(Self { name: name.clone(), input, kind })
        };
        open().with_context(|| format!("cannot read {name}"))
    }

    /// Visits the lines of a match, a tournament or a tuning run.
    fn read<T: run_file::Line>(self, visit: impl FnMut(T) -> Result<()>) -> Result<()> {
        if run_file::read(self.input, &self.name, visit)?.torn {
            tell(&format!("skipped: {}: the last line is incomplete", self.name));
        }
        Ok(())
    }
}

pub fn run(args: Args) -> Result<()> {
    ensure!(!args.diff || args.files.len() == 2, "--diff takes two match files");
    let export = args.statistics.export(&args.files)?;
    let paths = with_folders_opened(&args.files)?;
    let first = ReportInput::open(&paths[0])?;
    let kind = first.kind;
    if kind != Kind::Pairs {
        ensure!(
            !args.diff && args.sequential.test().is_none(),
            "--diff and --sprt are for matches"
        );
        ensure!(args.statistics.ggf.is_none(), "only matches and tournaments hold games for --ggf");
    }
    if kind == Kind::Tuning {
        ensure!(paths.len() == 1, "give a tuning file alone");
        return report_tuning(first, export, args.statistics.json);
    }

    let of_same_kind = |path: &PathBuf| {
        let file = ReportInput::open(path)?;
        ensure!(file.kind != Kind::Tuning, "give a tuning file alone");
        ensure!(file.kind == kind, "give match files or logs, not both");
        Ok(file)
    };
    let files = iter::once(Ok(first)).chain(paths[1..].iter().map(of_same_kind));
    if kind == Kind::Log {
        report_logs(files, export, args.statistics.json)
    } else {
        report_pairs(files, export, &args)
    }
}

fn report_tuning(file: ReportInput, export: Export, as_json: bool) -> Result<()> {
    let mut run = None;
    file.read(|step: Step| run.get_or_insert_with(|| TuningRun::of(&step)).add(step))?;
    let run = run.context("there are no steps to report")?;
    export.finish(|| run.page())?;
    say!("{}", if as_json { json(&run.report()) } else { run.text() })
}

fn report_logs(
    files: impl Iterator<Item = Result<ReportInput>>,
    export: Export,
    as_json: bool,
) -> Result<()> {
    let mut digest = Digest::default();
    for file in files {
        let ReportInput { name, input, .. } = file?;
        digest.read(input, &name, |problem| tell(&format!("skipped: {problem}")))?;
    }
    export.finish(|| digest.page())?;
    say!("{}", if as_json { digest.json_lines() } else { digest.text() })
}

fn report_pairs(
    files: impl Iterator<Item = Result<ReportInput>>,
    mut export: Export,
    args: &Args,
) -> Result<()> {
    // With `--diff` each file has its own totals. They are `None` before their first pair.
    let mut all: Vec<Option<Totals>> = vec![None];
    if args.diff {
        all.push(None);
    }
    for (index, file) in files.enumerate() {
        let totals = &mut all[if args.diff { index } else { 0 }];
        file?.read(|pair: Pair| {
            let totals = match totals {
                Some(totals) => totals,
                None => {
                    let confidence = args.statistics.confidence;
                    let test = args.sequential.test();
                    totals.insert(Totals::new(pair.settings.clone(), confidence, test)?)
                }
            };
            totals.add(&pair)?;
            export.add(&pair)
        })?;
    }

    let as_json = args.statistics.json;
    let all: Vec<Totals> =
        all.into_iter().collect::<Option<_>>().context("there are no pairs to report")?;
    match all.as_slice() {
        [only] => {
            export.finish(|| only.page())?;
            only.print(as_json)
        }
        [Totals::Match(first), Totals::Match(second)] => {
            export.finish(|| pages::of_difference([first, second]))?;
            all.iter().try_for_each(|totals| totals.print(as_json))?;
            let difference = first.difference(second);
            if as_json { say!("{}", json(&difference)) } else { say!("\n{difference}") }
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
