//! `hello` and `ping`: what a page must know first, and whether the service and its file are still there.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::import::MAX_FILE_BYTES;
use super::storage::Folder;
use super::studies::listing::{latest_first, read_study};
use super::studies::study::Study;
use super::studies::{self, StudyFile, file, merge, revision};
use super::{Archive, Service, file_names, message_of};
use crate::engine::skill::Skill;
use crate::records::Record;
use crate::sync::lock;

/// What the command line has asked a new tab to show.
#[derive(Default)]
pub struct Start {
    study: Option<String>,
    pub shows_games: bool,
}

impl Service {
    /// Opens the games of one argument of the command line: one as a study, and more as an archive.
    pub fn begin_with(&self, mut archive: Archive) -> Result<()> {
        match &archive.entries[..] {
            [] => Ok(()),
            [only] if self.storage.is_some() => {
                self.begin_with_game(&only.game.record(), file_names::stem(&archive.name))
            }
            _ => {
                archive.name = file_names::made_from(&archive.name, "Games");
                self.begin_with_archive(archive)
            }
        }
    }

    /// Makes a game of the command line the study that a new tab opens. If it has been a study
    /// since an earlier run, that is opened, with all that has been added to it.
    fn begin_with_game(&self, game: &Record, name: &str) -> Result<()> {
        let storage = self.storage()?;
        let study = Study::from(game);
        let name = studies::name_for(&study, name);
        let has_game = |other: Study| {
            other.start == study.start
                && other.players == study.players
                && merge::merged(&other, &study).nodes == other.nodes
        };
        let mut files = latest_first(storage, Folder::Studies)?.into_iter();
        let known = files.find(|info| {
            info.name.starts_with(&name)
                && read_study(storage, Folder::Studies, &info.name).is_ok_and(has_game)
        });
        lock(&self.start).study = Some(match known {
            Some(info) => info.name,
            None => studies::create(storage, &name, file::write(&study)?.as_bytes())?,
        });
        Ok(())
    }

    /// Once the user has changed any study, a new tab opens the latest instead.
    pub(super) fn forget_first_study(&self) {
        *lock(&self.start) = Start::default();
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HelloRequest {}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hello {
    /// The weakest is first.
    skills: Vec<&'static str>,
    max_file_bytes: usize,
    /// Where the studies are kept.
    folder: String,
    /// The study that a new tab opens.
    study: Option<String>,
    /// Whether a new tab begins at the list of games.
    shows_games: bool,
    warnings: Vec<String>,
}

pub fn hello(_: HelloRequest, service: &Service) -> Result<Hello> {
    let storage = service.storage()?;
    let files = latest_first(storage, Folder::Studies);
    let warnings = files.as_ref().err().map(message_of).into_iter().collect();
    let latest = files.unwrap_or_default().into_iter().next().map(|info| info.name);
    let start = lock(&service.start);
    Ok(Hello {
        skills: Skill::ALL.iter().map(|&(name, _)| name).collect(),
        max_file_bytes: MAX_FILE_BYTES,
        folder: storage.location(),
        study: start.study.clone().or(latest),
        shows_games: start.shows_games,
        warnings,
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PingRequest {
    file: Option<StudyFile>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum FileState {
    Same,
    Changed,
    Missing,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pong {
    /// Compared with the version in the request.
    study: FileState,
}

pub fn ping(request: PingRequest, service: &Service) -> Result<Pong> {
    let Some(file) = request.file else { return Ok(Pong { study: FileState::Same }) };
    let study = match service.storage()?.read(Folder::Studies, &file.name)? {
        Some(content) if revision(&content) == file.revision => FileState::Same,
        Some(_) => FileState::Changed,
        None => FileState::Missing,
    };
    Ok(Pong { study })
}
