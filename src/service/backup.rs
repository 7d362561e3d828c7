//! `backup`, and opening its file: all studies and drills in one file, to take to another device.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::export::Exported;
use super::storage::{Folder, Storage};
use super::studies::listing::{latest_first, read_study};
use super::studies::study::Study;
use super::studies::{self, file, merge};
use super::training::{change_progress, read_progress};
use super::{Service, file_names};
use crate::drills::progress::Progress;

const VERSION: u32 = 1;
/// The first key of the file. It tells a backup from the JSON of games.
const MARKER: &str = "\"reluca_backup\"";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Backup {
    /// The version.
    reluca_backup: u32,
    /// The oldest is first.
    studies: Vec<SavedStudy>,
    /// The text of the file of progress.
    drills: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedStudy {
    name: String,
    pgn: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BackupRequest {}

pub fn backup(_: BackupRequest, service: &Service) -> Result<Exported> {
    let storage = service.storage()?;
    let mut studies = Vec::new();
    let mut unreadable = Vec::new();
    for info in latest_first(storage, Folder::Studies)?.into_iter().rev() {
        match read_study(storage, Folder::Studies, &info.name).and_then(|study| file::write(&study))
        {
            Ok(pgn) => studies.push(SavedStudy { name: info.name, pgn }),
            Err(_) => unreadable.push(info.name),
        }
    }
    let mut note = format!("{} and the progress of your drills", counted(studies.len()));
    if !unreadable.is_empty() {
        note += &format!(". These cannot be read, and are left out: {}", unreadable.join(", "));
    }
    let drills = crate::text::json(&read_progress(storage)?);
    let text = crate::text::json(&Backup { reluca_backup: VERSION, studies, drills });
    Ok(Exported { text, note })
}

fn counted(studies: usize) -> String {
    format!("{studies} {}", if studies == 1 { "study" } else { "studies" })
}

pub fn is_backup(content: &[u8]) -> bool {
    String::from_utf8_lossy(&content[..content.len().min(64)]).contains(MARKER)
}

/// Merges a backup into the storage, and says what that has changed. All of it is read before
/// anything is written, so a damaged one changes nothing.
pub fn restore(content: &[u8], service: &Service) -> Result<String> {
    let (studies, progress) = read(content).context("this backup is damaged")?;
    let storage = service.storage()?;
    change_progress(storage, |own| {
        own.merge(&progress);
        Ok(())
    })?;

    let mut own_studies = stored_studies(storage)?;
    let mut added = 0;
    let mut extended = 0;
    for (name, study) in studies {
        let same = own_studies.iter().position(|own| own.study == study).or_else(|| {
            own_studies.iter().position(|own| merge::is_same(&own.study, &study, own.name == name))
        });
        let Some(index) = same else {
            studies::create(storage, &name, file::write(&study)?.as_bytes())?;
            added += 1;
            continue;
        };
        let own = own_studies.swap_remove(index);
        let merged = merge::merged(&own.study, &study);
        if merged != own.study {
            let is_unchanged = |present: Option<&[u8]>| present == Some(&own.content[..]);
            let content = file::write(&merged)?;
            let is_written =
                storage.write(Folder::Studies, &own.name, content.as_bytes(), &is_unchanged)?;
            ensure!(is_written, "{} was changed meanwhile; open the backup again", own.name);
            extended += 1;
        }
    }
    Ok(format!(
        "The backup is merged: {} added, and {extended} brought up to date.",
        counted(added)
    ))
}

fn read(content: &[u8]) -> Result<(Vec<(String, Study)>, Progress)> {
    let text = std::str::from_utf8(content)?.trim_start_matches('\u{feff}');
    let backup: Backup = serde_json::from_str(text)?;
    let version = backup.reluca_backup;
    ensure!(version == VERSION, "it has version {version}, and this Reluca knows {VERSION}");
    let read_one = |SavedStudy { name, pgn }: &SavedStudy| {
        let (study, condition) = file::read(pgn.as_bytes()).with_context(|| name.clone())?;
        ensure!(condition == file::Condition::Sound, "{name} is not as it was saved");
        Ok((file_names::made_from(name, "Study"), study))
    };
    let studies = backup.studies.iter().map(read_one).collect::<Result<_>>()?;
    Ok((studies, Progress::read(&backup.drills).context("the drills")?))
}

struct StoredStudy {
    name: String,
    content: Vec<u8>,
    study: Study,
}

/// The studies that can be read whole, and may therefore be written again.
fn stored_studies(storage: &dyn Storage) -> Result<Vec<StoredStudy>> {
    let read_one = |name: String| {
        let content = storage.read(Folder::Studies, &name).ok()??;
        let (study, condition) = file::read(&content).ok()?;
        (condition != file::Condition::Incomplete).then_some(StoredStudy { name, content, study })
    };
    Ok(storage.list(Folder::Studies)?.into_iter().filter_map(|info| read_one(info.name)).collect())
}
