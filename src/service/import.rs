//! `paste` and `open_files`. One game becomes a study, and several become an archive.

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::archives::{self, Archive};
use super::studies::file;
use super::studies::study::Study;
use super::{Service, backup, file_names, message_of};
use crate::games::othello::Position;
use crate::records::{Reader, Record};

/// The most bytes in the files of one request.
pub const MAX_FILE_BYTES: usize = 64 << 20;
/// The most bad games of a file that are named.
const NAMED_FAILURES: usize = 3;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Imported {
    studies: Vec<ImportedStudy>,
    /// How many archives were opened.
    archives: u32,
    notes: Vec<String>,
    /// One for each file that could not be read, or not in full.
    problems: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ImportedStudy {
    /// Empty if it came from no file.
    name: String,
    study: Study,
}

/// All that was read of a file.
struct Reading {
    archive: Archive,
    /// As it was read. An archive keeps less.
    first: Record,
    failures: usize,
    /// The first few failures, in words.
    causes: Vec<String>,
}

fn read(name: &str, reader: Reader) -> Result<Reading> {
    let mut reading = Reading {
        archive: Archive::new(name),
        first: Record::default(),
        failures: 0,
        causes: Vec::new(),
    };
    for entry in reader {
        match entry.into_record() {
            Ok(record) => {
                if reading.archive.entries.is_empty() {
                    reading.first = record.clone();
                }
                reading.archive.add(record);
                archives::require_room(reading.archive.bytes)?;
            }
            Err(cause) => {
                reading.failures += 1;
                if reading.causes.len() < NAMED_FAILURES {
                    reading.causes.push(message_of(&cause));
                }
            }
        }
    }
    ensure!(!reading.archive.entries.is_empty(), "{}", reading.causes.join("; "));
    Ok(reading)
}

impl Imported {
    /// `content` is what was read, and `study_name` is for a single game.
    fn add(
        &mut self,
        reading: Reading,
        content: &[u8],
        study_name: &str,
        service: &Service,
    ) -> Result<()> {
        let games = reading.archive.entries.len();
        if games > 1 {
            let name = service.add_archive(reading.archive)?;
            self.archives += 1;
            self.notes.push(format!("{name} is open, with {games} games."));
            return Ok(());
        }
        let (study, _) = file::with_extras(&reading.first, content);
        let has_comment = study.nodes.values().any(|node| !node.comment.is_empty());
        let is_bare_start = study.nodes.len() == 1 && study.start == Position::START.to_string();
        ensure!(!is_bare_start || has_comment, "it has no moves, and no position but the start");
        self.problems.extend(reading.first.doubt);
        self.studies.push(ImportedStudy { name: study_name.to_owned(), study });
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PasteRequest {
    text: String,
}

/// Text with any fault is refused whole, since the user can correct it on the spot.
pub fn paste(PasteRequest { text }: PasteRequest, service: &Service) -> Result<Imported> {
    let import = || {
        let reading = read("Pasted games", Reader::from_bytes("", text.as_bytes())?)?;
        ensure!(reading.failures == 0, "{}", reading.causes.join("; "));
        let mut imported = Imported::default();
        imported.add(reading, text.as_bytes(), "", service)?;
        Ok(imported)
    };
    import().map_err(|cause| anyhow!("The text cannot be read: {}", message_of(&cause)))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OpenFilesRequest {
    files: Vec<SentFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SentFile {
    name: String,
    base64: String,
}

impl SentFile {
    fn has_extension(&self, extension: &str) -> bool {
        self.name.rsplit_once('.').is_some_and(|(_, its)| its.eq_ignore_ascii_case(extension))
    }

    fn content(&self) -> Result<Vec<u8>> {
        BASE64_STANDARD.decode(&self.base64).context("it was not sent as base64")
    }
}

/// One bad file does not cost the others.
pub fn open_files(
    OpenFilesRequest { files }: OpenFilesRequest,
    service: &Service,
) -> Result<Imported> {
    // A WTHOR archive has its players' names and its events in two files of their own.
    let companion = |extension| {
        files.iter().find(|file| file.has_extension(extension)).map(SentFile::content).transpose()
    };
    let players = companion("jou")?.unwrap_or_default();
    let events = companion("trn")?.unwrap_or_default();
    let has_wthor = files.iter().any(|file| file.has_extension("wtb"));

    let mut imported = Imported::default();
    let mut import = |file: &SentFile| -> Result<Option<String>> {
        if file.has_extension("jou") || file.has_extension("trn") {
            if has_wthor {
                return Ok(None);
            }
            bail!("it holds only names; choose it together with the .wtb files");
        }
        let content = file.content()?;
        if backup::is_backup(&content) {
            imported.notes.push(backup::restore(&content, service)?);
            return Ok(None);
        }
        let reader = Reader::from_bytes("", content.clone())?.with_names(&players, &events);
        let reading = read(&file_names::made_from(&file.name, "Games"), reader)?;
        let failures = reading.failures;
        let causes = reading.causes.join("; ");
        imported.add(reading, &content, file_names::stem(&file.name), service)?;
        Ok((failures > 0).then(|| format!("{failures} left out: {causes}")))
    };
    let mut problems = Vec::new();
    for file in &files {
        match import(file) {
            Ok(shortfall) => {
                problems.extend(shortfall.map(|text| format!("{}: {text}", file.name)))
            }
            Err(cause) => {
                problems.push(format!("{} cannot be read: {}", file.name, message_of(&cause)))
            }
        }
    }
    imported.problems.extend(problems);
    if has_wthor && players.is_empty() {
        imported
            .notes
            .push("To see names, choose WTHOR.JOU and WTHOR.TRN together with it.".into());
    }
    Ok(imported)
}
