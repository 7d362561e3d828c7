//! The one check of every file that a command will write. It replaces only what the same command
//! wrote earlier, or what the user forces, and never one of its own inputs.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;

use crate::book::edax;
use crate::engine::options::Options;
use crate::files::{Draft, IfBusy, folder_of};
use crate::plot::Page;
use crate::pvs::Weights;
use crate::pvs::guide::Guide;
use crate::pvs::ranker::Ranker;
use crate::{container, records};

/// Enough of a file's start to tell its kind.
const START_BYTES: u64 = 512;
/// How each game begins that `--ggf` has written.
const MATCH_GAME_START: &str = "(;GM[Othello]PC[Reluca match, pair ";
/// More than any such game takes.
const MAX_GAME_BYTES: u64 = 1 << 16;

#[derive(Clone, Copy, clap::Args)]
pub struct Force {
    /// Replace an output file even if this command did not write it
    #[arg(long)]
    force: bool,
}

/// What a command writes to a file.
#[derive(Clone, Copy)]
pub enum Content {
    Weights,
    /// Always the same weights, with this checksum. They must not take the place of trained ones.
    FixedWeights(u32),
    Guide,
    Ranker,
    #[cfg(feature = "train")]
    Network,
    /// One of our books in Edax's format.
    ExportedBook,
    MatchGames,
    /// The HTML page of the command with this name.
    Page(&'static str),
}

impl Content {
    /// Whether the file holds such content, and nothing else.
    fn is_in(self, path: &Path) -> io::Result<bool> {
        let mut start = Vec::new();
        File::open(path)?.take(START_BYTES).read_to_end(&mut start)?;
        Ok(match self {
            _ if start.is_empty() => true,
            Self::Weights => container::tag_of(&start) == Some(Weights::FORMAT.tag),
            Self::FixedWeights(checksum) => {
                Self::Weights.is_in(path)? && crc32fast::hash(&fs::read(path)?) == checksum
            }
            Self::Guide => container::tag_of(&start) == Some(Guide::FORMAT.tag),
            Self::Ranker => container::tag_of(&start) == Some(Ranker::FORMAT.tag),
            #[cfg(feature = "train")]
            Self::Network => {
                String::from_utf8_lossy(&start).contains(r#"{"__metadata__":{"reluca":"#)
            }
            Self::ExportedBook => edax::is_export(&start),
            Self::MatchGames => holds_only_match_games(path)?,
            Self::Page(command) => String::from_utf8_lossy(&start).contains(&generator(command)),
        })
    }
}

fn holds_only_match_games(path: &Path) -> io::Result<bool> {
    let mut file = BufReader::new(File::open(path)?);
    loop {
        let mut line = Vec::new();
        if file.by_ref().take(MAX_GAME_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(true);
        }
        let games = line.windows(2).filter(|pair| pair == b"(;").count();
        if games != 1 || !line.starts_with(MATCH_GAME_START.as_bytes()) {
            return Ok(false);
        }
    }
}

/// The element by which a command knows its own page.
fn generator(command: &str) -> String {
    format!(r#"<meta name="generator" content="reluca {command}">"#)
}

/// Claims the output files of one command.
pub struct Outputs {
    is_forced: bool,
    inputs: Vec<PathBuf>,
}

impl Outputs {
    pub fn new(force: Force) -> Self {
        Self { is_forced: force.force, inputs: Vec::new() }
    }

    /// Names files that the command reads. `-` is standard input, and an archive of games brings
    /// its files of names.
    pub fn reading<P: AsRef<Path>>(mut self, paths: impl IntoIterator<Item = P>) -> Self {
        for path in paths {
            self.inputs.extend(records::companions(path.as_ref()));
            self.inputs.push(path.as_ref().to_owned());
        }
        self
    }

    /// Names the files that an engine with these options reads.
    pub fn reading_files_of(self, options: &Options) -> Self {
        self.reading(options.files())
    }

    /// Claims `output` for `content`, unless that would lose something.
    pub fn draft(&self, output: &Path, content: Content) -> Result<Draft> {
        let name = output.display();
        let is_input = self.inputs.iter().any(|input| are_same(input, output));
        ensure!(!is_input, "{name} is also an input, and would be lost");
        if output.is_file() && !self.is_forced {
            ensure!(
                content.is_in(output).with_context(|| format!("cannot read {name}"))?,
                "{name} holds something that this command did not write, which would be lost; \
                 name another file, or add --force"
            );
        }
        Draft::new(output, IfBusy::Fail)
    }

    /// Claims the file of `--html`, if that is given, for the page of `command`.
    pub fn page(&self, output: Option<&Path>, command: &'static str) -> Result<PageFile> {
        let draft = output.map(|path| self.draft(path, Content::Page(command))).transpose()?;
        Ok(PageFile { draft, command })
    }
}

/// The file of `--html`. Without that flag, saving does nothing.
pub struct PageFile {
    draft: Option<Draft>,
    command: &'static str,
}

impl PageFile {
    pub fn save(self, page: impl FnOnce() -> Page) -> Result<()> {
        self.save_html(|| page().html())
    }

    /// The page must have a `<head>`.
    pub fn save_html(self, html: impl FnOnce() -> String) -> Result<()> {
        let Some(draft) = self.draft else { return Ok(()) };
        let head = format!("<head>\n{}", generator(self.command));
        draft.commit(html().replacen("<head>", &head, 1).as_bytes())
    }
}

/// Whether two paths lead to one file, which need not exist yet.
fn are_same(input: &Path, output: &Path) -> bool {
    if output.is_file() {
        let read = if input == Path::new("-") {
            Handle::stdin().ok()
        } else if input.is_file() {
            Handle::from_path(input).ok()
        } else {
            // Opening a pipe would take its writer away from the real reader.
            None
        };
        return read.is_some() && read == Handle::from_path(output).ok();
    }
    let place = |path: &Path| Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    !output.exists()
        && (input == output || place(input).is_some_and(|at| Some(at) == place(output)))
}
