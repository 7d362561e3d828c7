//! Replacing a file in one step: a reader, or a crash, sees the old content or the new.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use crate::platform::{lock_file, means_no_locks, rename, try_lock_file};

/// What to do when another process has claimed a file.
#[derive(Clone, Copy)]
pub enum IfBusy {
    Fail,
    Wait,
}

/// The right to write a file, held as a lock on `NAME.reluca-partial` beside it. The lock file is
/// removed when the claim is dropped. If a killed process leaves one, the next claim removes it.
pub struct Claim {
    file: File,
    path: PathBuf,
}

impl Claim {
    pub fn new(target: &Path, if_busy: IfBusy) -> Result<Self> {
        Self::with_lock(target, |file| match if_busy {
            IfBusy::Fail => try_lock_file(file),
            IfBusy::Wait => lock_file(file).map_err(TryLockError::Error),
        })
    }

    /// Tests give a `lock` that behaves like another file system's.
    fn with_lock(target: &Path, lock: impl Fn(&File) -> Result<(), TryLockError>) -> Result<Self> {
        let path = resolved(target).with_added_extension("reluca-partial");
        fs::create_dir_all(folder_of(&path))?;
        loop {
            let (file, is_new) = match File::create_new(&path) {
                Ok(file) => (file, true),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => match reopen(&path)? {
                    Some(file) => (file, false),
                    None => continue,
                },
                Err(error) => return Err(error.into()),
            };
            match lock(&file) {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => bail!("another command is writing it"),
                // Saving must still work on a file system without locks.
                Err(TryLockError::Error(error)) if is_new || means_no_locks(&error) => {}
                // The file may be a running command's, so it stays.
                Err(TryLockError::Error(error)) => bail!(
                    "cannot lock {}: {error}; delete it if no other command is running",
                    path.display()
                ),
            }
            // Whoever held the lock may have moved or removed the file meanwhile.
            if is_at(&file, &path) {
                if is_new {
                    return Ok(Self { file, path });
                }
                fs::remove_file(&path)?;
            }
        }
    }
}

/// Opens a lock file that another process made, unless it is gone again.
fn reopen(path: &Path) -> io::Result<Option<File>> {
    // NFS locks only a file that is open for writing. Another user's file can only be read, which
    // is enough on a local disk.
    let opened = File::options().read(true).write(true).open(path).or_else(|_| File::open(path));
    match opened {
        Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => Ok(None),
        other => other.map(Some),
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if is_at(&self.file, &self.path) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn is_at(file: &File, path: &Path) -> bool {
    let held = file.try_clone().and_then(Handle::from_file);
    held.is_ok_and(|held| Handle::from_path(path).is_ok_and(|there| there == held))
}

/// The file that `path` leads to. Replacing that, and not `path`, lets a link stay a link.
fn resolved(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// The next content of a file. Dropping it leaves the file as it was.
pub struct Draft {
    file: BufWriter<File>,
    /// `None` for a device or a pipe, which is written directly.
    claim: Option<Claim>,
    target: PathBuf,
    /// The path as the user gave it, for messages.
    name: PathBuf,
}

impl Draft {
    /// Fails now if the file cannot be written.
    pub fn new(path: &Path, if_busy: IfBusy) -> Result<Self> {
        let target = resolved(path);
        let open = || {
            let existing = target.metadata().ok();
            if existing.as_ref().is_some_and(|old| !old.is_file()) {
                return Ok((File::create(&target)?, None));
            }
            let claim = Claim::new(&target, if_busy)?;
            if let Some(permissions) = existing.map(|old| old.permissions()) {
                ensure!(!permissions.readonly(), "it is read-only");
                claim.file.set_permissions(permissions)?;
            }
            Ok((claim.file.try_clone()?, Some(claim)))
        };
        let (file, claim) = open().with_context(|| failure(path))?;
        Ok(Self { file: BufWriter::new(file), claim, target, name: path.to_owned() })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).with_context(|| failure(&self.name))
    }

    /// Adds the last of the content, and replaces the file.
    pub fn commit(mut self, bytes: &[u8]) -> Result<()> {
        self.write(bytes)?;
        let mut finish = || -> io::Result<()> {
            self.file.flush()?;
            if let Some(claim) = &self.claim {
                claim.file.sync_all()?;
                rename(&claim.path, &self.target)?;
            }
            Ok(())
        };
        finish().with_context(|| failure(&self.name))
    }
}

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub fn save(path: &Path, content: &[u8]) -> Result<()> {
    Draft::new(path, IfBusy::Wait)?.commit(content)
}

/// The folder that holds `file`, also when that is a bare name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// What a folder holds, in the order of the names.
pub fn listing(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        entries.with_context(|| format!("cannot read {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

/// The named files, and those with this extension in the named folders.
pub fn with_extension(paths: &[PathBuf], extension: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let mut files = listing(path)?;
        files.retain(|file| file.extension().is_some_and(|its| its == extension));
        ensure!(!files.is_empty(), "{} holds no .{extension} files", path.display());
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

#[cfg(test)]
mod tests {
    use super::*;

    /// As NFS does, it refuses to lock a file that is not open for writing.
    fn lock_like_nfs(file: &File) -> Result<(), TryLockError> {
        file.set_len(0).map_err(TryLockError::Error)?;
        try_lock_file(file)
    }

    #[test]
    fn a_live_claim_keeps_out_a_second_on_nfs_and_a_dead_one_does_not() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("match.jsonl");
        fs::write(folder.path().join("match.jsonl.reluca-partial"), "").unwrap();
        let first = Claim::with_lock(&target, lock_like_nfs).unwrap();

        let refusal = Claim::with_lock(&target, lock_like_nfs).err().unwrap();
        assert_eq!(refusal.to_string(), "another command is writing it");
        assert!(is_at(&first.file, &first.path));
    }

    #[test]
    fn a_lock_file_is_replaced_without_a_lock_only_where_there_are_no_locks() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("match.jsonl");
        let lock_path = folder.path().join("match.jsonl.reluca-partial");
        let failing = |kind: ErrorKind| move |_: &File| Err(TryLockError::Error(kind.into()));
        fs::write(&lock_path, "another's").unwrap();

        let refusal = Claim::with_lock(&target, failing(ErrorKind::TimedOut)).err().unwrap();
        assert!(refusal.to_string().starts_with("cannot lock"), "{refusal}");
        assert_eq!(fs::read_to_string(&lock_path).unwrap(), "another's");

        drop(Claim::with_lock(&target, failing(ErrorKind::Unsupported)).unwrap());
        assert!(!lock_path.exists());
    }
}
