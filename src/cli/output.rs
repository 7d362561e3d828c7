//! The one check of every file that a command will replace.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use same_file::Handle;

use crate::book::{edax, egaroucid};
use crate::engine::options::Options;
use crate::files::{Draft, IfBusy, folder_of};
use crate::plot::Page;
use crate::pvs::guide::Guide;
use crate::records::{self, Reader};
use crate::weights;

/// What a file holds, as far as losing it matters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// One of our own containers, by its tag.
    Container([u8; 4]),
    Network,
    /// One of ours in Edax's format, which can be made again.
    ExportedBook,
    ForeignBook,
    /// A match file or a log.
    JsonLines,
    Ggf,
    OtherGames,
    Program,
    Other,
}

impl Content {
    pub const WEIGHTS: Self = Self::Container(crate::pvs::Weights::FORMAT.tag);
    pub const GUIDE: Self = Self::Container(Guide::FORMAT.tag);

    fn of(path: &Path) -> Self {
        let mut start = Vec::new();
        let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
        let text = String::from_utf8_lossy(&start).to_ascii_lowercase();
        let has_games =
            || Reader::open(path).is_ok_and(|file| file.take(3).any(|entry| entry.record.is_ok()));
        match start[..] {
            _ if let Some(tag) = weights::tag_of(&start) => Self::Container(tag),
            _ if edax::is_export(&start) => Self::ExportedBook,
            _ if start.starts_with(edax::MAGIC) || start.starts_with(egaroucid::MAGIC) => {
                Self::ForeignBook
            }
            [0x7f, b'E', b'L', b'F', ..] | [b'M', b'Z', ..] | [b'#', b'!', ..] => Self::Program,
            // Safetensors begins with the length of its JSON header.
            [_, _, _, _, 0, 0, 0, 0, b'{', ..] => Self::Network,
            _ if text.trim_start_matches('\u{feff}').starts_with("{\"") => Self::JsonLines,
            _ if text.contains("(;gm[othello]") => Self::Ggf,
            _ if !text.starts_with('<') && has_games() => Self::OtherGames,
            _ => Self::Other,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::WEIGHTS => "weights",
            Self::GUIDE => "a guide",
            Self::Container(_) => "a book or self-play games",
            Self::ExportedBook => "a book",
            Self::ForeignBook => "another program's book",
            Self::Network => "a network",
            Self::JsonLines => "a match or a log",
            Self::Ggf | Self::OtherGames => "games",
            Self::Program => "a program",
            Self::Other => "something else",
        }
    }
}

/// The files that a command reads.
#[derive(Default)]
pub struct Inputs(Vec<PathBuf>);

impl Inputs {
    /// Those that the options name.
    pub fn of(options: &Options) -> Self {
        Self::default().and(options.files())
    }

    /// `-` is standard input, and an archive of games brings its files of names.
    pub fn and<P: AsRef<Path>>(mut self, paths: impl IntoIterator<Item = P>) -> Self {
        for path in paths {
            self.0.extend(records::companions(path.as_ref()));
            self.0.push(path.as_ref().to_owned());
        }
        self
    }

    /// Claims `output` for `content`, unless that would lose an input or a file of another kind.
    pub fn draft(&self, output: &Path, content: Content) -> Result<Draft> {
        let name = output.display();
        let clashes = self.0.iter().any(|input| are_same(input, output));
        ensure!(!clashes, "{name} is also an input, and would be lost");
        if output.is_file() {
            let old = Content::of(output);
            if old != content && old != Content::Other {
                bail!("{name} holds {}, which would be lost", old.name());
            }
        }
        Draft::new(output, IfBusy::Fail)
    }

    /// Claims the file of `--html`, if that is given.
    pub fn page(&self, output: Option<&Path>) -> Result<PageFile> {
        output.map(|path| self.draft(path, Content::Other)).transpose().map(PageFile)
    }
}

pub struct PageFile(Option<Draft>);

impl PageFile {
    pub fn save(self, page: impl FnOnce() -> Page) -> Result<()> {
        self.0.map_or(Ok(()), |draft| draft.commit(page().html().as_bytes()))
    }
}

/// Whether two paths lead to one file, which need not exist yet.
fn are_same(input: &Path, output: &Path) -> bool {
    if output.is_file() {
        let read = match input {
            _ if input == Path::new("-") => Handle::stdin().ok(),
            // Opening a pipe would take its writer away from the real reader.
            _ => input.is_file().then(|| Handle::from_path(input).ok()).flatten(),
        };
        return read.is_some() && read == Handle::from_path(output).ok();
    }
    let place = |path: &Path| Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    !output.exists()
        && (input == output || place(input).is_some_and(|at| Some(at) == place(output)))
}
