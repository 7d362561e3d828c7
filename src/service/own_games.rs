//! The user's own games: those against the engine, and those with their name in studies and archives.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail, ensure};

use super::Service;
use super::storage::Folder;
use super::studies::listing::{latest_first, read_study};
use super::studies::study::Study;
use crate::explore::{NameFilter, searchable};
use crate::games::othello::Color;
use crate::records::Record;

/// So many of the latest studies are looked into.
const STUDIES: usize = 500;

/// A game in which the user had one side.
pub struct OwnGame {
    /// Moves that were there before the game began count as drawn, so they are nobody's mistakes.
    pub record: Record,
    pub color: Color,
    /// The numbers of the user's worst moves, if the game has been reviewed.
    pub worst: Option<Vec<u32>>,
}

/// The one player whom the typed words mean, so that nobody else's moves pass for theirs.
pub fn full_name<'a>(typed: &str, names: impl Iterator<Item = &'a String>) -> Result<String> {
    let words = |name: &str| -> BTreeSet<String> {
        let name = searchable(name);
        name.split([' ', ',']).filter(|word| !word.is_empty()).map(String::from).collect()
    };
    let filter = NameFilter::from(typed);
    let distinct: BTreeSet<&String> = names.collect();
    let fitting: Vec<&str> =
        distinct.into_iter().map(String::as_str).filter(|name| filter.fits(name)).collect();
    if let Some(exact) = fitting.iter().find(|name| words(name) == words(typed)) {
        return Ok((*exact).to_owned());
    }
    match fitting[..] {
        [] => bail!("no player in the open games is called {typed:.60}"),
        [only] => Ok(only.to_owned()),
        _ => bail!(
            "{} players fit that name, such as {}; give it in full",
            fitting.len(),
            fitting[..fitting.len().min(4)].join("; ")
        ),
    }
}

fn color_of(name: Option<&str>, record: &Record) -> Option<Color> {
    [Color::Black, Color::White]
        .into_iter()
        .find(|&color| Some(record.players[color as usize].as_str()) == name)
}

fn own_game(study: &Study, name: Option<&str>) -> Option<OwnGame> {
    let played = study.played.as_ref()?;
    let mut record = study.record_of_line(played).ok()?;
    let color = study.play.as_ref().map(|play| play.color.into()).or(color_of(name, &record))?;
    record.drawn = study.play.as_ref().map(|play| play.from.len() as u32 / 2);
    let review = study.reviews.iter().find(|review| review.line.starts_with(played));
    let worst = review.map(|review| [&review.black, &review.white][color as usize].worst.clone());
    Some(OwnGame { record, color, worst })
}

/// The games of the archives in their order, and then the studies from the oldest to the latest.
/// `typed_name` may be empty.
pub fn find(typed_name: &str, service: &Service) -> Result<Vec<OwnGame>> {
    let storage = service.storage()?;
    let files = latest_first(storage, Folder::Studies)?;
    let read = |name| read_study(storage, Folder::Studies, name);
    let studies: Vec<Study> =
        files.iter().take(STUDIES).rev().flat_map(|info| read(&info.name)).collect();
    let archives = service.open_archives()?;

    let mut name = None;
    if !typed_name.trim().is_empty() {
        let in_studies = studies.iter().flat_map(|study| [&study.players.0, &study.players.1]);
        let in_archives = archives.games().flat_map(|game| &game.heading.players);
        name = Some(full_name(typed_name.trim(), in_studies.chain(in_archives))?);
    }
    let name = name.as_deref();
    let in_studies: Vec<OwnGame> =
        studies.iter().filter_map(|study| own_game(study, name)).collect();

    // A game of an archive that has become a study counts once.
    let identity = |record: &Record| (record.players.clone(), record.transcript());
    let studied: HashSet<_> = in_studies.iter().map(|game| identity(&game.record)).collect();
    let mut games = Vec::new();
    for game in archives.games() {
        let Some(color) = color_of(name, &game.heading) else { continue };
        let record = game.record();
        if !studied.contains(&identity(&record)) {
            games.push(OwnGame { record, color, worst: None });
        }
    }
    games.extend(in_studies);
    ensure!(
        !games.is_empty(),
        "there are no games of yours yet; play one, or open some and give your name"
    );
    Ok(games)
}
