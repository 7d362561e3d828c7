//! The only state of a long run: JSON Lines, with a line for each finished piece of work.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::files::{Claim, IfBusy};
use crate::sync::lock;

const LINE_START: &[u8] = br#"{"version":"#;
const MAX_LINE_BYTES: u64 = 1 << 20;

/// Its first field is `version`.
pub trait Line: Serialize + DeserializeOwned {
    const VERSION: u32;
    /// The message for a line of something else.
    const MISMATCH: &str;

    fn number(&self) -> u64;

    fn require_possible(&self) -> Result<()>;
}

/// How a run file ends.
pub struct Tail {
    /// The length without a torn last line.
    sound_bytes: u64,
    lacks_line_end: bool,
    pub torn: bool,
}

/// Visits the lines of a run file. Only the last may be incomplete.
pub fn read<T: Line>(
    mut input: impl BufRead,
    name: &str,
    mut visit: impl FnMut(T) -> Result<()>,
) -> Result<Tail> {
    let mut tail = Tail { sound_bytes: 0, lacks_line_end: false, torn: false };
    for number in 1_u64.. {
        let mut line = Vec::new();
        let length = (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
        if length.with_context(|| format!("cannot read {name}"))? == 0 {
            break;
        }
        // After a power cut, the end of a file may be zeros.
        if let Some(zero) = line.iter().position(|&byte| byte == 0) {
            let mut rest = line[zero..].chain(&mut input).bytes();
            tail.torn = rest.all(|byte| matches!(byte, Ok(0 | b'\r' | b'\n')));
            ensure!(tail.torn, "{name}: line {number}: {}", T::MISMATCH);
            line.truncate(zero);
        }
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if !text.is_empty() {
            let parsed = parse(text);
            if parsed.is_err() && is_cut_short(text) && input.fill_buf()?.is_empty() {
                tail.torn = true;
                break;
            }
            parsed.and_then(&mut visit).with_context(|| format!("{name}: line {number}"))?;
        }
        tail.sound_bytes += line.len() as u64;
        tail.lacks_line_end = !line.is_empty() && !line.ends_with(b"\n");
    }
    Ok(tail)
}

/// Whether `text` is the beginning of a line.
fn is_cut_short(text: &[u8]) -> bool {
    // Only a number, cut after its sign, point or exponent, seems wrong rather than unfinished.
    let end = text.iter().rposition(|byte| !b"-+.e".contains(byte)).map_or(0, |last| last + 1);
    (text.starts_with(LINE_START) || LINE_START.starts_with(text))
        && serde_json::from_slice::<IgnoredAny>(&text[..end]).is_err_and(|error| error.is_eof())
}

fn parse<T: Line>(line: &[u8]) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let Versioned { version } = serde_json::from_slice(line).context(T::MISMATCH)?;
    ensure!(
        (1..=T::VERSION).contains(&version),
        "format version {version} is unknown; this build reads up to {}",
        T::VERSION
    );
    let line: T = serde_json::from_slice(line).context(T::MISMATCH)?;
    line.require_possible().map(|()| line)
}

/// A file that gets whole lines at its end.
struct Appender {
    file: File,
    path: PathBuf,
}

impl Appender {
    fn open(path: &Path) -> Result<Self> {
        let file = File::options().read(true).append(true).create(true).open(path);
        Ok(Self { file: file.with_context(|| failure(path))?, path: path.to_owned() })
    }

    /// Visits the lines that are there, and drops a torn last one.
    fn resume<T: Line>(&self, visit: impl FnMut(T) -> Result<()>) -> Result<()> {
        let tail = read(BufReader::new(&self.file), &self.path.display().to_string(), visit)?;
        self.shorten(tail.sound_bytes)?;
        self.write(if tail.lacks_line_end { "\n" } else { "" })
    }

    fn shorten(&self, bytes: u64) -> Result<()> {
        // Windows does not let a file that is open for appending be shortened.
        let file = File::options().write(true).open(&self.path);
        file.and_then(|file| file.set_len(bytes)).with_context(|| failure(&self.path))
    }

    /// A failure leaves at most a torn last line.
    fn append(&self, line: &impl Line) -> Result<()> {
        self.write(&(crate::text::json(line) + "\n"))
    }

    fn write(&self, text: &str) -> Result<()> {
        (&self.file).write_all(text.as_bytes()).with_context(|| failure(&self.path))
    }
}

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Lines that are finished, but wait for a slower job so that the run file stays in order. They are
/// kept in `NAME.reluca-waiting`, where a kill does not lose them.
struct Waiting<T> {
    file: Appender,
    /// Those that an earlier run left, by number.
    recovered: BTreeMap<u64, T>,
    /// Those of this run.
    count: usize,
}

/// A run file that this process alone is adding to.
pub struct RunFile<T> {
    file: Option<Appender>,
    waiting: Option<Mutex<Waiting<T>>>,
    /// A lock on the file itself would keep readers out on Windows.
    _claim: Option<Claim>,
}

impl<T: Line> RunFile<T> {
    /// Visits the lines that are already there. Without a `path`, nothing is kept.
    pub fn open(path: Option<&Path>, mut visit: impl FnMut(T) -> Result<()>) -> Result<Self> {
        let file = path.map(Appender::open).transpose()?;
        let Some(main) = file.as_ref().filter(|main| main.path.is_file()) else {
            return Ok(Self { file, waiting: None, _claim: None });
        };
        let claim = Claim::new(&main.path, IfBusy::Fail)
            .with_context(|| failure(&main.path) + " (each shard needs its own file)")?;
        let mut latest = 0;
        main.resume(|line: T| {
            latest = line.number();
            visit(line)
        })?;

        let mut recovered = BTreeMap::new();
        let side = Appender::open(&main.path.with_added_extension("reluca-waiting"))?;
        side.resume(|line: T| {
            recovered.extend((line.number() > latest).then(|| (line.number(), line)));
            Ok(())
        })?;
        let waiting = Some(Mutex::new(Waiting { file: side, recovered, count: 0 }));
        Ok(Self { file, waiting, _claim: Some(claim) })
    }

    /// The line with this number: one that an earlier run finished, if it `fits`, or else the one
    /// that `work` makes. It is safe from a kill until it is given to [`Self::append`].
    pub fn produce(
        &self,
        number: u64,
        fits: impl FnOnce(&T) -> bool,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(waiting) = &self.waiting else { return work() };
        let mut held = lock(waiting);
        if let Some(line) = held.recovered.remove(&number).filter(fits) {
            held.count += 1;
            return Ok(line);
        }
        drop(held);
        let line = work()?;
        let mut held = lock(waiting);
        held.file.append(&line)?;
        held.count += 1;
        Ok(line)
    }

    pub fn append(&self, line: &T) -> Result<()> {
        self.file.as_ref().map_or(Ok(()), |file| file.append(line))?;
        if let Some(mut waiting) = self.waiting.as_ref().map(lock) {
            waiting.count -= 1;
            if waiting.count == 0 && waiting.recovered.is_empty() {
                waiting.file.shorten(0)?;
            }
        }
        Ok(())
    }
}

/// Only a kill leaves the file of waiting lines behind.
impl<T> Drop for RunFile<T> {
    fn drop(&mut self) {
        if let Some(waiting) = &self.waiting {
            let _ = fs::remove_file(&lock(waiting).file.path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::pair::Pair;

    #[test]
    fn a_file_cut_anywhere_or_ending_in_zeros_loses_only_its_last_line() {
        let sample = include_str!("../../tests/samples/v1/match.jsonl").lines().next().unwrap();
        let line =
            sample.replace("\"margin\":", "\"x\":[1.5e-7,true,null,\"\\u00e9\"],\"margin\":-");
        for cut in 0..=line.len() {
            for zeros in [0, 1, 4096] {
                let file = format!("{line}\n{}{}", &line[..cut], "\0".repeat(zeros));
                let mut pairs = 0;
                let count = |_: Pair| {
                    pairs += 1;
                    Ok(())
                };
                let tail = read(file.as_bytes(), "file", count).unwrap();
                let sound = line.len() + 1 + if cut == line.len() { cut } else { 0 };
                assert_eq!(
                    (pairs, tail.sound_bytes),
                    (1 + cut / line.len(), sound as u64),
                    "{file}"
                );
            }
        }
        assert!(read(format!("{line}\n\0\0{line}").as_bytes(), "file", |_: Pair| Ok(())).is_err());
    }

    #[test]
    fn a_pair_that_waited_for_a_slower_one_outlives_a_kill() {
        let folder = tempfile::tempdir().unwrap();
        let sample = include_str!("../../tests/samples/v1/match.jsonl");
        let pair =
            |number: usize| parse::<Pair>(sample.lines().nth(number - 1).unwrap().as_bytes());
        let open = |name: &str| RunFile::open(Some(&folder.path().join(name)), |_: Pair| Ok(()));
        let killed = open("killed").unwrap();
        killed.append(&killed.produce(1, |_| true, || pair(1)).unwrap()).unwrap();
        killed.produce(3, |_| true, || pair(3)).unwrap();
        for extension in ["", ".reluca-waiting"] {
            let [from, to] =
                ["killed", "copy"].map(|name| folder.path().join(format!("{name}{extension}")));
            fs::copy(from, to).unwrap();
        }
        drop(killed);

        let resumed = open("copy").unwrap();
        resumed.append(&resumed.produce(2, |_| true, || pair(2)).unwrap()).unwrap();
        resumed.append(&resumed.produce(3, |_| true, || panic!("played twice")).unwrap()).unwrap();
        drop(resumed);
        assert_eq!(fs::read_to_string(folder.path().join("copy")).unwrap(), sample);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
