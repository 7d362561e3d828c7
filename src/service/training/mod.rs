//! The requests of training, and where its repertoires and its progress are stored.

pub mod drills;
pub mod repertoires;
pub mod weaknesses;

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};

use super::Service;
use super::storage::{FileInfo, Folder, Storage};
use super::studies::listing::{latest_first, read_study};
use crate::drills::progress::Progress;
use crate::drills::repertoire::Repertoire;
use crate::games::othello::Color;
use crate::sync::lock;

/// The name of the file of progress, without its extension.
const PROGRESS: &str = "drills";
/// A change of the progress is tried again so often if another server or tab came between.
const TRIES: usize = 10;

/// The studies that are marked as repertoires, and what they hold.
pub struct Repertoires {
    files: Vec<(FileInfo, Color)>,
    /// Black's and White's.
    by_color: [Repertoire; 2],
}

/// The repertoires as they were last read. They are read again when one of their files changes.
#[derive(Default)]
pub struct RepertoireCache(Mutex<Option<Arc<Repertoires>>>);

impl Service {
    fn repertoires(&self) -> Result<Arc<Repertoires>> {
        let storage = self.storage()?;
        let marked = |info: FileInfo| {
            let color = self.summaries.repertoire_color(storage, &info)?;
            Some((info, color))
        };
        let files: Vec<_> =
            latest_first(storage, Folder::Studies)?.into_iter().filter_map(marked).collect();
        let mut cached = lock(&self.repertoire_cache.0);
        if let Some(known) = cached.as_ref().filter(|known| known.files == files) {
            return Ok(known.clone());
        }
        let mut by_color = [Color::Black, Color::White].map(Repertoire::new);
        for (info, color) in &files {
            let study = read_study(storage, Folder::Studies, &info.name)?;
            by_color[*color as usize].add(&study.record()?.study());
        }
        Ok(cached.insert(Arc::new(Repertoires { files, by_color })).clone())
    }
}

fn parse_progress(content: Option<&[u8]>) -> Result<Progress> {
    let Some(content) = content else { return Ok(Progress::default()) };
    Progress::read(&String::from_utf8_lossy(content))
        .with_context(|| format!("{PROGRESS}.json cannot be read, and is left as it is"))
}

pub fn read_progress(storage: &dyn Storage) -> Result<Progress> {
    parse_progress(storage.read(Folder::Progress, PROGRESS)?.as_deref())
}

/// Applies `change` to the stored progress, without losing what another tab does meanwhile.
pub fn change_progress<T>(
    storage: &dyn Storage,
    change: impl Fn(&mut Progress) -> Result<T>,
) -> Result<T> {
    for _ in 0..TRIES {
        let before = storage.read(Folder::Progress, PROGRESS)?;
        let mut progress = parse_progress(before.as_deref())?;
        let result = change(&mut progress)?;
        let content = crate::text::json(&progress) + "\n";
        let is_unchanged = |present: Option<&[u8]>| present == before.as_deref();
        if storage.write(Folder::Progress, PROGRESS, content.as_bytes(), &is_unchanged)? {
            return Ok(result);
        }
    }
    bail!("{PROGRESS}.json keeps being changed by something else")
}
