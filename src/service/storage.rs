//! Where the user's work is kept. A face supplies it: folders on a disk, or a browser's storage.

use anyhow::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Folder {
    Studies,
    /// The progress of the drills, which lies beside the studies.
    Progress,
    DeletedStudies,
    Archives,
    ClosedArchives,
}

#[derive(PartialEq, Eq, serde::Deserialize)]
pub struct FileInfo {
    pub name: String,
    /// In milliseconds since 1970.
    pub modified: u64,
    pub bytes: u64,
}

/// Decides from a file's present content, if it exists, whether it may be replaced.
pub type MayReplace<'a> = &'a dyn Fn(Option<&[u8]>) -> bool;

/// Folders of files. A name is without its extension, and cannot lead out of its folder.
/// Each change happens whole or not at all, and is safe against other users of the same storage.
pub trait Storage: Send + Sync {
    /// Tells the user where the studies are.
    fn location(&self) -> String;

    fn list(&self, folder: Folder) -> Result<Vec<FileInfo>>;

    fn read(&self, folder: Folder, name: &str) -> Result<Option<Vec<u8>>>;

    /// Tells whether the file was written, which it is only if `may_replace` agrees.
    fn write(
        &self,
        folder: Folder,
        name: &str,
        content: &[u8],
        may_replace: MayReplace,
    ) -> Result<bool>;

    /// Tells whether the file was moved, which it is not if the new name is taken.
    fn rename(&self, from: (Folder, &str), to: (Folder, &str)) -> Result<bool>;

    fn remove(&self, folder: Folder, name: &str) -> Result<()>;
}

/// Tries `name`, and then `name 2`, `name 3` and so on, until `take` has taken one.
pub fn first_free_name(name: &str, mut take: impl FnMut(&str) -> Result<bool>) -> Result<String> {
    let mut candidate = name.to_owned();
    let mut number = 1;
    while !take(&candidate)? {
        number += 1;
        candidate = format!("{name} {number}");
    }
    Ok(candidate)
}

/// Moves a file to another folder, and gives its name there.
pub fn move_file(storage: &dyn Storage, name: &str, from: Folder, to: Folder) -> Result<String> {
    first_free_name(name, |candidate| storage.rename((from, name), (to, candidate)))
}
