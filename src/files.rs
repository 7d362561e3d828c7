//! Replacing a file in one step: a reader, or a crash, sees the old content or the new.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

/// The next content of a file. Dropping it leaves the file as it was.
pub struct Draft {
    file: BufWriter<File>,
    /// `None` for a device or a pipe, which is written directly.
    temporary: Option<TempPath>,
    target: PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> Result<Self> {
        // A link must stay a link.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let open = || -> std::io::Result<_> {
            if target.exists() && !target.is_file() {
                return Ok((File::create(&target)?, None));
            }
            let folder = folder_of(&target);
            fs::create_dir_all(folder)?;
            // Created by hand so that it gets the user's usual permissions.
            let made = tempfile::Builder::new().make_in(folder, |at| File::create_new(at))?;
            let (file, temporary) = made.into_parts();
            Ok((file, Some(temporary)))
        };
        let (file, temporary) = open().with_context(|| failure(path))?;
        Ok(Self { file: BufWriter::new(file), temporary, target })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).with_context(|| failure(&self.target))
    }

    pub fn commit(self) -> Result<()> {
        let finish = || -> Result<()> {
            let file = self.file.into_inner().map_err(|error| error.into_error())?;
            if let Some(temporary) = self.temporary {
                file.sync_all()?;
                temporary.persist(&self.target).map_err(|failed| failed.error)?;
            }
            Ok(())
        };
        finish().with_context(|| failure(&self.target))
    }
}

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub fn save(path: &Path, content: &[u8]) -> Result<()> {
    let mut draft = Draft::new(path)?;
    draft.write(content)?;
    draft.commit()
}

/// The folder that holds `file`, also when that is a bare name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn are_same(first: &Path, second: &Path) -> bool {
    let real = |path: &Path| {
        let in_real_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
    };
    real(first) == real(second)
}

/// The named files, and those with this extension in the named folders.
pub fn with_extension(paths: &[PathBuf], extension: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let entries = fs::read_dir(path).and_then(|all| all.map(|e| Ok(e?.path())).collect());
        let mut files: Vec<PathBuf> =
            entries.with_context(|| format!("cannot read {}", path.display()))?;
        files.retain(|file| file.extension().is_some_and(|its| its == extension));
        ensure!(!files.is_empty(), "{} holds no .{extension} files", path.display());
        files.sort();
        found.extend(files);
    }
    Ok(found)
}

pub fn checksum(path: &Path) -> Result<String> {
    let read = || -> Result<u32> {
        ensure!(path.metadata()?.is_file(), "it is not a file");
        Ok(crc32fast::hash(&fs::read(path)?))
    };
    Ok(format!("{:08x}", read().with_context(|| format!("cannot read {}", path.display()))?))
}
