//! `list_studies`. Only the files of one page are read, unless there is a search.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::file;
use super::study::Study;
use crate::explore::{NameFilter, searchable};
use crate::games::othello::{Color, names};
use crate::service::storage::{FileInfo, Folder, Storage};
use crate::service::{PAGE_ROWS, Service, message_of};
use crate::sync::lock;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListStudiesRequest {
    /// Words that a study's name, tags, openings or comments must have.
    search: String,
    deleted: bool,
    skip: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StudyList {
    deleted: bool,
    total: usize,
    /// The latest is first.
    studies: Vec<ListedStudy>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListedStudy {
    name: String,
    /// In milliseconds since 1970.
    modified: u64,
    /// What it holds, or why it cannot be read.
    summary: String,
    is_readable: bool,
}

struct Summary {
    modified: u64,
    bytes: u64,
    text: String,
    is_readable: bool,
    repertoire_color: Option<Color>,
    /// All that a search looks into.
    words: String,
}

/// What has been read of each study, so that a search need not read every file at every key.
#[derive(Default)]
pub struct Summaries(Mutex<HashMap<String, Arc<Summary>>>);

impl Summaries {
    /// The colour for which a study is a repertoire.
    pub fn repertoire_color(&self, storage: &dyn Storage, info: &FileInfo) -> Option<Color> {
        self.get(storage, Folder::Studies, info).repertoire_color
    }

    fn get(&self, storage: &dyn Storage, folder: Folder, info: &FileInfo) -> Arc<Summary> {
        let known = lock(&self.0).get(&info.name).cloned();
        let is_fresh =
            |known: &Arc<Summary>| known.modified == info.modified && known.bytes == info.bytes;
        if let Some(known) = known.filter(is_fresh) {
            return known;
        }
        let study = read_study(storage, folder, &info.name);
        let text = study
            .as_ref()
            .map_or_else(|cause| format!("Cannot be read: {}", message_of(cause)), describe);
        let words = study.as_ref().map(words_of).unwrap_or_default();
        let summary = Arc::new(Summary {
            modified: info.modified,
            bytes: info.bytes,
            words: searchable(&format!("{} {text} {words}", info.name)),
            text,
            is_readable: study.is_ok(),
            repertoire_color: study.ok().and_then(|study| study.repertoire_color()),
        });
        lock(&self.0).insert(info.name.clone(), summary.clone());
        summary
    }
}

pub fn read_study(storage: &dyn Storage, folder: Folder, name: &str) -> Result<Study> {
    let content = storage.read(folder, name)?.context("it is no longer there")?;
    Ok(file::read(&content)?.0)
}

pub fn latest_first(storage: &dyn Storage, folder: Folder) -> Result<Vec<FileInfo>> {
    let mut files = storage.list(folder)?;
    files.sort_by_cached_key(|info| (Reverse(info.modified), info.name.clone()));
    Ok(files)
}

fn describe(study: &Study) -> String {
    let (black, white) = &study.players;
    let mut facts = Vec::new();
    facts.extend(study.repertoire_color().map(|color| format!("Repertoire for {color}")));
    if !black.is_empty() || !white.is_empty() {
        facts.push(format!("{black} \u{2013} {white}"));
    }
    match &study.ending {
        Some(ending) => facts.push(ending.text.clone()),
        None if study.play.is_some() => facts.push("in progress".into()),
        None => {}
    }
    let main_line = study.history(&study.main_line()).unwrap_or_default();
    facts.extend(names::of_game(&main_line).map(String::from));
    let moves = study.nodes.len() - 1;
    facts.push(format!("{moves} move{}", if moves == 1 { "" } else { "s" }));
    if !study.reviews.is_empty() {
        facts.push("reviewed".into());
    }
    facts.join(" \u{b7} ")
}

fn words_of(study: &Study) -> String {
    let main_line = study.history(&study.main_line()).unwrap_or_default();
    let mut words: Vec<&str> = main_line.positions().filter_map(names::of_position).collect();
    words.extend(study.tags.iter().map(|tag| tag.value.as_str()));
    for node in study.nodes.values() {
        words.extend([node.comment_before.as_str(), &node.comment]);
    }
    words.retain(|word| !word.is_empty());
    words.join(" ")
}

pub fn list(request: ListStudiesRequest, service: &Service) -> Result<StudyList> {
    let storage = service.storage()?;
    let folder = if request.deleted { Folder::DeletedStudies } else { Folder::Studies };
    let summary = |info: &FileInfo| service.summaries.get(storage, folder, info);
    let mut files = latest_first(storage, folder)?;
    if !request.search.trim().is_empty() {
        let search = NameFilter::from(request.search.as_str());
        files.retain(|info| search.fits_searchable(&summary(info).words));
    }
    let listed = |info: &FileInfo| {
        let summary = summary(info);
        ListedStudy {
            name: info.name.clone(),
            modified: info.modified,
            summary: summary.text.clone(),
            is_readable: summary.is_readable,
        }
    };
    let studies = files.iter().skip(request.skip).take(PAGE_ROWS).map(listed).collect();
    Ok(StudyList { deleted: request.deleted, total: files.len(), studies })
}
