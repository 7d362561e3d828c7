//! The service's storage in a browser.
//!
//! A request works on a copy of the stored files. The host stores its changes afterwards, all or
//! none, and runs it again if another tab has changed one of those files meanwhile.

use anyhow::{Context, Result};

use super::host;
use crate::service::storage::{FileInfo, Folder, MayReplace, Storage};

pub struct Browser;

/// These names are stored.
fn name_of(folder: Folder) -> &'static str {
    match folder {
        Folder::Studies => "studies",
        Folder::Progress => "progress",
        Folder::DeletedStudies => "deleted",
        Folder::Archives => "archives",
        Folder::ClosedArchives => "closed-archives",
    }
}

impl Storage for Browser {
    fn location(&self) -> String {
        "this browser's storage".into()
    }

    fn list(&self, folder: Folder) -> Result<Vec<FileInfo>> {
        Ok(serde_json::from_str(&host::list_files(name_of(folder)))?)
    }

    fn read(&self, folder: Folder, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(host::read_file(name_of(folder), name))
    }

    fn write(
        &self,
        folder: Folder,
        name: &str,
        content: &[u8],
        may_replace: MayReplace,
    ) -> Result<bool> {
        let present = self.read(folder, name)?;
        let is_allowed = may_replace(present.as_deref());
        if is_allowed && present.as_deref() != Some(content) {
            host::write_file(name_of(folder), name, Some(content.to_vec()));
        }
        Ok(is_allowed)
    }

    fn rename(&self, from: (Folder, &str), to: (Folder, &str)) -> Result<bool> {
        let content = self.read(from.0, from.1)?;
        let content = content.with_context(|| format!("{} is no longer there", from.1))?;
        let is_moved = self.write(to.0, to.1, &content, &|present| present.is_none())?;
        if is_moved {
            self.remove(from.0, from.1)?;
        }
        Ok(is_moved)
    }

    fn remove(&self, folder: Folder, name: &str) -> Result<()> {
        host::write_file(name_of(folder), name, None);
        Ok(())
    }
}
