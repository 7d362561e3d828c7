//! The service's storage, as folders on the disk.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};

use crate::files::{self, Claim, IfBusy};
use crate::platform;
use crate::service::storage::{FileInfo, Folder, MayReplace, Storage};

/// No study comes near this. A larger file is an archive that was put among them.
const MAX_STUDY_BYTES: u64 = 32 << 20;

pub struct Disk {
    /// It holds only the user's own work, so that it can be synced or copied whole.
    pub studies: PathBuf,
    /// It holds our copies of the archives.
    pub private: PathBuf,
}

/// A file or folder that is not there is no error.
fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

fn extension(folder: Folder) -> &'static str {
    if folder == Folder::Progress { ".json" } else { ".pgn" }
}

impl Disk {
    fn folder(&self, folder: Folder) -> PathBuf {
        match folder {
            Folder::Studies | Folder::Progress => self.studies.clone(),
            Folder::DeletedStudies => self.studies.join("deleted"),
            Folder::Archives => self.private.join("archives"),
            Folder::ClosedArchives => self.private.join("closed-archives"),
        }
    }

    fn path(&self, folder: Folder, name: &str) -> Result<PathBuf> {
        let file_name = format!("{name}{}", extension(folder));
        let stays_inside = Path::new(&file_name).file_name() == Some(file_name.as_ref());
        ensure!(
            stays_inside && !name.starts_with('.'),
            "'{name:.60}' cannot be the name of a file"
        );
        Ok(self.folder(folder).join(file_name))
    }

    /// Keeps every other server from changing the same files, until it is dropped.
    fn lock(&self, folder: Folder) -> Result<Claim> {
        let root = match folder {
            Folder::Studies | Folder::Progress | Folder::DeletedStudies => &self.studies,
            Folder::Archives | Folder::ClosedArchives => &self.private,
        };
        Claim::new(&root.join(".lock"), IfBusy::Wait)
            .with_context(|| format!("cannot write in {}", root.display()))
    }
}

fn file_info(entry: &fs::DirEntry, folder: Folder) -> Option<FileInfo> {
    let file_name = entry.file_name().into_string().ok()?;
    let name = file_name
        .strip_suffix(extension(folder))
        .filter(|name| !name.is_empty() && !name.starts_with('.'))?;
    let metadata = fs::metadata(entry.path()).ok().filter(fs::Metadata::is_file)?;
    let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    Some(FileInfo {
        name: name.to_owned(),
        modified: modified.as_millis() as u64,
        bytes: metadata.len(),
    })
}

impl Storage for Disk {
    fn location(&self) -> String {
        self.studies.display().to_string()
    }

    fn list(&self, folder: Folder) -> Result<Vec<FileInfo>> {
        let path = self.folder(folder);
        let entries = if_found(fs::read_dir(&path))
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(entries
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| file_info(&entry, folder))
            .collect())
    }

    fn read(&self, folder: Folder, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path(folder, name)?;
        let read = || -> Result<_> {
            let Some(metadata) = if_found(path.metadata())? else { return Ok(None) };
            ensure!(metadata.is_file(), "it is not a file");
            let is_archive = matches!(folder, Folder::Archives | Folder::ClosedArchives);
            ensure!(is_archive || metadata.len() <= MAX_STUDY_BYTES, "it is too large for a study");
            Ok(if_found(fs::read(&path))?)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn write(
        &self,
        folder: Folder,
        name: &str,
        content: &[u8],
        may_replace: MayReplace,
    ) -> Result<bool> {
        let path = self.path(folder, name)?;
        let _lock = self.lock(folder)?;
        // What cannot be read is not ours to replace.
        let present = match self.read(folder, name) {
            Err(_) if path.symlink_metadata().is_ok() => return Ok(false),
            other => other?,
        };
        if !may_replace(present.as_deref()) {
            return Ok(false);
        }
        if present.as_deref() != Some(content) {
            files::save(&path, content)?;
        }
        Ok(true)
    }

    fn rename(&self, from: (Folder, &str), to: (Folder, &str)) -> Result<bool> {
        let source = self.path(from.0, from.1)?;
        let target = self.path(to.0, to.1)?;
        let _lock = self.lock(from.0)?;
        ensure!(source.exists(), "{} is no longer there", from.1);
        // Where case does not count, a file may be renamed to itself in other letters.
        let is_itself = from.0 == to.0
            && from.1.to_lowercase() == to.1.to_lowercase()
            && same_file::is_same_file(&source, &target).unwrap_or(false);
        if target.symlink_metadata().is_ok() && !is_itself {
            return Ok(false);
        }
        let moved =
            fs::create_dir_all(self.folder(to.0)).and_then(|()| platform::rename(&source, &target));
        moved.with_context(|| format!("cannot move {}", source.display()))?;
        Ok(true)
    }

    fn remove(&self, folder: Folder, name: &str) -> Result<()> {
        let path = self.path(folder, name)?;
        if_found(fs::remove_file(&path))
            .with_context(|| format!("cannot remove {}", path.display()))?;
        Ok(())
    }
}
