//! The archives that are open. Each is stored as PGN, so that it is open again after a restart.

mod archive;
pub mod listing;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result, ensure};

pub use archive::{Archive, ArchiveEntry};

use super::Service;
use super::storage::{FileInfo, Folder, Storage, first_free_name, move_file};
use super::studies::Named;
use super::studies::listing::latest_first;
use crate::explore::ArchivedGame;
use crate::records::Reader;
use crate::sync::lock;

/// The most memory for the open archives together, and the most bytes in the files of closed ones.
pub const MAX_BYTES: usize = 256 << 20;

/// The archives at one moment. A game that several of them have counts only in the first.
#[derive(Default)]
pub struct OpenArchives(Vec<OpenArchive>);

pub struct OpenArchive {
    pub archive: Arc<Archive>,
    /// For each game, whether an earlier archive has it too.
    is_repeated: Vec<bool>,
}

impl OpenArchive {
    pub fn entries(&self) -> impl Iterator<Item = &ArchiveEntry> {
        let flagged = self.archive.entries.iter().zip(&self.is_repeated);
        flagged.filter(|(_, is_repeated)| !**is_repeated).map(|(entry, _)| entry)
    }
}

impl OpenArchives {
    fn new(mut archives: Vec<Arc<Archive>>) -> Self {
        archives.sort_by(|one, other| one.name.cmp(&other.name));
        let mut earlier = HashSet::new();
        let open = |archive: Arc<Archive>| {
            let hashes = || archive.entries.iter().map(|entry| entry.game_hash);
            let is_repeated = hashes().map(|hash| earlier.contains(&hash)).collect();
            earlier.extend(hashes());
            OpenArchive { archive, is_repeated }
        };
        Self(archives.into_iter().map(open).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &OpenArchive> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn games(&self) -> impl Iterator<Item = &ArchivedGame> {
        self.iter().flat_map(OpenArchive::entries).map(|entry| &entry.game)
    }

    pub fn named(&self, name: &str) -> Option<&Archive> {
        self.iter().map(|open| &*open.archive).find(|archive| archive.name == name)
    }

    pub fn bytes(&self) -> usize {
        self.iter().map(|open| open.archive.bytes).sum()
    }

    fn all_but(&self, name: &str) -> Vec<Arc<Archive>> {
        self.iter().map(|open| open.archive.clone()).filter(|other| other.name != name).collect()
    }
}

#[derive(Default)]
struct State {
    open: Arc<OpenArchives>,
    /// The file that each stored archive was read from or written to, by its name.
    files: HashMap<String, FileInfo>,
}

impl State {
    /// Reads the files that are new or changed, and closes the archives whose files have gone.
    /// Another server or worker may have the same storage.
    fn follow(&mut self, storage: &dyn Storage) -> Result<()> {
        let files = stored_files(storage)?;
        if files == self.files {
            return Ok(());
        }
        let is_unchanged = |name: &String| files.get(name) == self.files.get(name);
        let mut archives = self.open.all_but("");
        archives.retain(|archive| is_unchanged(&archive.name));
        for name in files.keys().filter(|name| !is_unchanged(name)) {
            // One that cannot be read is listed without games, and can be closed.
            let read = read_stored(storage, Folder::Archives, name);
            archives.push(Arc::new(read.unwrap_or_else(|_| Archive::new(name))));
        }
        *self = Self { open: Arc::new(OpenArchives::new(archives)), files };
        Ok(())
    }

    fn store(&mut self, storage: &dyn Storage, archive: &Archive) -> Result<()> {
        storage.write(Folder::Archives, &archive.name, archive.to_pgn().as_bytes(), &|_| true)?;
        self.files.extend(stored_files(storage)?.remove_entry(&archive.name));
        Ok(())
    }

    /// It replaces any archive of the same name.
    fn insert(&mut self, archive: Archive) {
        let mut archives = self.open.all_but(&archive.name);
        archives.push(Arc::new(archive));
        self.open = Arc::new(OpenArchives::new(archives));
    }
}

#[derive(Default)]
pub struct Archives(Mutex<State>);

fn read_stored(storage: &dyn Storage, folder: Folder, name: &str) -> Result<Archive> {
    let content = storage.read(folder, name)?;
    let content =
        content.with_context(|| format!("{name} is no longer kept; open its file again"))?;
    let mut archive = Archive::new(name);
    for record in Reader::from_bytes(name, content)?.flat_map(|entry| entry.into_record()) {
        archive.add(record);
    }
    Ok(archive)
}

fn stored_files(storage: &dyn Storage) -> Result<HashMap<String, FileInfo>> {
    let files = storage.list(Folder::Archives)?;
    Ok(files.into_iter().map(|info| (info.name.clone(), info)).collect())
}

pub fn require_room(bytes: usize) -> Result<()> {
    let limit = MAX_BYTES >> 20;
    ensure!(bytes <= MAX_BYTES, "the open archives would take over {limit} MiB; close one first");
    Ok(())
}

impl Service {
    /// The stored archives are read when one is first needed, so that the board opens at once.
    fn archive_state(&self) -> Result<MutexGuard<'_, State>> {
        let mut state = lock(&self.archives.0);
        if let Some(storage) = self.storage.as_deref() {
            state.follow(storage)?;
        }
        Ok(state)
    }

    pub(super) fn open_archives(&self) -> Result<Arc<OpenArchives>> {
        Ok(self.archive_state()?.open.clone())
    }

    /// Opens an archive that was named on the command line. An error says why it will not be open
    /// after a restart; it is open now all the same.
    pub(super) fn begin_with_archive(&self, archive: Archive) -> Result<()> {
        let mut state = lock(&self.archives.0);
        let stored = self.storage.as_deref().map_or(Ok(()), |storage| {
            require_room(state.open.bytes() + archive.bytes)?;
            state.store(storage, &archive)
        });
        state.insert(archive);
        lock(&self.start).shows_games = true;
        stored
    }

    /// Opens an archive that the page has brought, and gives its name. It replaces one of the same
    /// name whose games it all has, since that is the same file again or an earlier state of it.
    pub(super) fn add_archive(&self, mut archive: Archive) -> Result<String> {
        let mut state = self.archive_state()?;
        let games: HashSet<u64> = archive.entries.iter().map(|entry| entry.moves_hash).collect();
        let is_covered =
            |old: &Archive| old.entries.iter().all(|entry| games.contains(&entry.moves_hash));
        let name = first_free_name(&archive.name, |name| {
            Ok(state.open.named(name).is_none_or(is_covered))
        })?;
        let replaced_bytes = state.open.named(&name).map_or(0, |old| old.bytes);
        require_room(state.open.bytes() - replaced_bytes + archive.bytes)?;
        archive.name = name.clone();
        state.store(self.storage()?, &archive)?;
        state.insert(archive);
        Ok(name)
    }
}

/// Our copy is kept for a while, so that closing can be undone.
pub fn close(Named { name }: Named, service: &Service) -> Result<Named> {
    let storage = service.storage()?;
    let mut state = service.archive_state()?;
    ensure!(state.open.named(&name).is_some(), "{name} is not open");
    let mut closed_name = name.clone();
    if state.files.contains_key(&name) {
        remove_oldest_closed(storage)?;
        closed_name = move_file(storage, &name, Folder::Archives, Folder::ClosedArchives)?;
    }
    state.open = Arc::new(OpenArchives::new(state.open.all_but(&name)));
    Ok(Named { name: closed_name })
}

fn remove_oldest_closed(storage: &dyn Storage) -> Result<()> {
    let mut bytes = 0;
    for info in latest_first(storage, Folder::ClosedArchives)? {
        bytes += info.bytes;
        if bytes > MAX_BYTES as u64 {
            storage.remove(Folder::ClosedArchives, &info.name)?;
        }
    }
    Ok(())
}

pub fn reopen(Named { name }: Named, service: &Service) -> Result<Named> {
    let storage = service.storage()?;
    let reopened = service.add_archive(read_stored(storage, Folder::ClosedArchives, &name)?)?;
    storage.remove(Folder::ClosedArchives, &name)?;
    Ok(Named { name: reopened })
}
