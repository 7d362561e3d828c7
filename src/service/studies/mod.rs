//! The user's studies: opening, saving, renaming and deleting them.
//!
//! A save names the version of the file that it is based on. If the file is no longer that version,
//! it is left as it is, and the study goes into a new file.

pub mod file;
pub mod listing;
pub mod merge;
pub mod study;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use file::Condition;
use study::Study;

use super::storage::{Folder, Storage, first_free_name, move_file};
use super::{Service, file_names};

/// One version of a study's file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StudyFile {
    pub name: String,
    /// It changes with the content.
    pub revision: String,
}

pub fn revision(content: &[u8]) -> String {
    format!("{:08x}-{}", crc32fast::hash(content), content.len())
}

/// A request about one stored file, or the name that the file has afterwards.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Named {
    pub name: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OpenedStudy {
    name: String,
    study: Study,
    /// Null if the file must not be replaced, since we could not read all of it.
    file: Option<StudyFile>,
    warning: Option<String>,
}

pub fn open(Named { name }: Named, service: &Service) -> Result<OpenedStudy> {
    let read = || -> Result<_> {
        let content = service.storage()?.read(Folder::Studies, &name)?;
        let content = content.context("it is no longer there")?;
        Ok((file::read(&content)?, revision(&content)))
    };
    let ((study, condition), revision) =
        read().with_context(|| format!("{name} cannot be opened, and is left as it is"))?;
    let warning = match condition {
        Condition::Sound => None,
        Condition::Edited => Some(format!("{name} has been edited outside Reluca.")),
        Condition::Incomplete => Some(format!(
            "{name} was cut short or changed outside Reluca, so its review and maybe more is \
             missing. The file is left as it is, and your changes will go into a copy."
        )),
    };
    let is_whole = condition != Condition::Incomplete;
    let file = is_whole.then(|| StudyFile { name: name.clone(), revision });
    Ok(OpenedStudy { name, study, file, warning })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SaveRequest {
    study: Study,
    /// The version that this one replaces. Null for a new study.
    file: Option<StudyFile>,
    /// For a new study. If it is empty, the players or the date give one.
    name: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SavedStudy {
    file: StudyFile,
    warning: Option<String>,
}

/// A request that is repeated has the same answer, since its first answer may have been lost.
pub fn save(request: SaveRequest, service: &Service) -> Result<SavedStudy> {
    let storage = service.storage()?;
    let content = file::write(&request.study)?.into_bytes();
    let saved = |name, warning| {
        service.forget_first_study();
        Ok(SavedStudy { file: StudyFile { name, revision: revision(&content) }, warning })
    };
    let Some(old) = request.file else {
        return saved(create(storage, &name_for(&request.study, &request.name), &content)?, None);
    };
    let is_ours = |present: Option<&[u8]>| {
        present.is_some_and(|present| revision(present) == old.revision || present == content)
    };
    if storage.write(Folder::Studies, &old.name, &content, &is_ours)? {
        return saved(old.name, None);
    }
    let copy = create(
        storage,
        &format!("{} (copy)", file_names::made_from(&old.name, "Study")),
        &content,
    )?;
    let warning = format!(
        "{} was changed or removed outside this tab, and is left as it is. Your version is saved as {copy}.",
        old.name
    );
    saved(copy, Some(warning))
}

/// Stores a new study under the first name that is free, or that has this very content.
pub fn create(storage: &dyn Storage, name: &str, content: &[u8]) -> Result<String> {
    let is_free = |present: Option<&[u8]>| present.is_none_or(|present| present == content);
    first_free_name(name, |candidate| storage.write(Folder::Studies, candidate, content, &is_free))
}

pub fn name_for(study: &Study, wanted: &str) -> String {
    let (black, white) = &study.players;
    let has_names = !black.is_empty() || !white.is_empty();
    let subject = if has_names { format!("{black} - {white}") } else { "Study".to_owned() };
    let date = study.created.as_deref().unwrap_or(study.tag("Date"));
    let day = date.split(' ').next().unwrap_or_default().trim_end_matches(['?', '.']);
    file_names::made_from(wanted, &file_names::made_from(&format!("{subject} {day}"), "Study"))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RenameRequest {
    name: String,
    to: String,
}

pub fn rename(RenameRequest { name, to }: RenameRequest, service: &Service) -> Result<Named> {
    file_names::check(&to)?;
    let is_renamed = service.storage()?.rename((Folder::Studies, &name), (Folder::Studies, &to))?;
    ensure!(is_renamed, "there is already a study called {to}");
    service.forget_first_study();
    Ok(Named { name: to })
}

/// The file is kept among the deleted studies.
pub fn delete(Named { name }: Named, service: &Service) -> Result<Named> {
    let name = move_file(service.storage()?, &name, Folder::Studies, Folder::DeletedStudies)?;
    service.forget_first_study();
    Ok(Named { name })
}

pub fn restore(Named { name }: Named, service: &Service) -> Result<Named> {
    let name = move_file(service.storage()?, &name, Folder::DeletedStudies, Folder::Studies)?;
    Ok(Named { name })
}
