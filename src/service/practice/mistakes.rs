//! Finding a position in which the user went wrong, in any phase of a game.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use rand::seq::SliceRandom;

use super::grading::Comparison;
use crate::explore::{NameFilter, searchable};
use crate::games::othello::{Color, Move, Position};
use crate::random::Rng;
use crate::records::Record;
use crate::service::storage::Folder;
use crate::service::studies::listing::{latest_first, read_study};
use crate::service::studies::study::Study;
use crate::service::{Job, Service};

/// So many of the latest studies are looked into, and so many games are tried for one problem.
const STUDIES: usize = 500;
const TRIED_GAMES: usize = 40;
/// A game that has no review gets a quick one at this level.
const QUICK_LEVEL: u32 = 6;

/// A game in which the user had one side.
struct OwnGame {
    record: Record,
    color: Color,
    /// The moves up to this number were given, and are nobody's mistakes.
    given_moves: u32,
    /// The numbers of the user's worst moves, if the game has been reviewed.
    worst: Option<Vec<u32>>,
}

pub struct Mistake {
    /// The game, up to the mistake.
    pub record: Record,
    /// Who played what there.
    pub origin: String,
}

/// The one player whom the typed words mean, so that nobody else's moves pass for the user's.
fn full_name<'a>(typed: &str, names: impl Iterator<Item = &'a String>) -> Result<String> {
    let words = |name: &str| -> BTreeSet<String> {
        searchable(name)
            .split([' ', ','])
            .filter(|word| !word.is_empty())
            .map(String::from)
            .collect()
    };
    let filter = NameFilter::from(typed);
    let distinct: BTreeSet<&String> = names.collect();
    let fitting: Vec<&str> =
        distinct.into_iter().map(String::as_str).filter(|name| filter.fits(name)).collect();
    if let Some(exact) = fitting.iter().find(|name| words(name) == words(typed)) {
        return Ok((*exact).to_owned());
    }
    match fitting[..] {
        [] => bail!("nobody in your studies or the open archives is called {typed:.60}"),
        [only] => Ok(only.to_owned()),
        _ => bail!(
            "{} players fit that name, such as {}; give yours in full",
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
    let record = study.record_of_line(played).ok()?;
    let color = study.play.as_ref().map(|play| play.color.into()).or(color_of(name, &record))?;
    let given_moves =
        study.play.as_ref().map_or(record.drawn_moves(), |play| play.from.len() as u32 / 2);
    let review = study.reviews.iter().find(|review| review.line.starts_with(played));
    let worst = review.map(|review| [&review.black, &review.white][color as usize].worst.clone());
    Some(OwnGame { record, color, given_moves, worst })
}

/// Reviewed games come first, since the user has seen their mistakes named.
fn own_games(typed_name: &str, service: &Service, rng: &mut Rng) -> Result<Vec<OwnGame>> {
    let storage = service.storage()?;
    let files = latest_first(storage, Folder::Studies)?;
    let readable = files
        .iter()
        .take(STUDIES)
        .flat_map(|info| read_study(storage, Folder::Studies, &info.name));
    let studies: Vec<Study> = readable.collect();
    let archives = service.open_archives()?;

    let mut name = None;
    if !typed_name.trim().is_empty() {
        let in_studies = studies.iter().flat_map(|study| [&study.players.0, &study.players.1]);
        let in_archives = archives.games().flat_map(|game| &game.heading.players);
        name = Some(full_name(typed_name.trim(), in_studies.chain(in_archives))?);
    }
    let name = name.as_deref();
    let mut games: Vec<OwnGame> =
        studies.iter().filter_map(|study| own_game(study, name)).collect();
    for game in archives.games() {
        if let Some(color) = color_of(name, &game.heading) {
            let given_moves = game.heading.drawn_moves();
            games.push(OwnGame { record: game.record(), color, given_moves, worst: None });
        }
    }
    ensure!(
        !games.is_empty(),
        "there are no games of yours yet; play one, or open some and give your name"
    );
    games.shuffle(rng);
    games.sort_by_key(|game| game.worst.is_none());
    games.truncate(TRIED_GAMES);
    Ok(games)
}

fn quick_review(game: &OwnGame, service: &Service, job: &mut Job<Position>) -> Result<Vec<u32>> {
    let mut options = service.options.clone();
    options.set_level(Some(QUICK_LEVEL));
    let mut review = job.with_options(options, |job| Ok(job.engine()?.review(&game.record)?))?;
    review.verdicts.retain(|verdict| verdict.number > game.given_moves);
    Ok(review.worst_moves(game.color).iter().map(|verdict| verdict.number).collect())
}

/// `seen` has the latest problem first. When all mistakes have been seen, the earliest comes again.
pub fn find(
    typed_name: &str,
    seen: &[Position],
    rng: &mut Rng,
    service: &Service,
    job: &mut Job<Position>,
) -> Result<Mistake> {
    let mut earliest: Option<(usize, Mistake)> = None;
    for game in own_games(typed_name, service, rng)? {
        ensure!(!job.stop.is_raised(), "the search for a problem was cancelled");
        let worst = match &game.worst {
            Some(worst) => worst.clone(),
            None => quick_review(&game, service, job)?,
        };
        let plies = game.record.history.plies();
        let discs: Vec<usize> =
            (0..plies.len()).filter(|&ply| plies[ply].1 != Move::Pass).collect();
        for number in worst.into_iter().filter(|&number| number > game.given_moves) {
            let Some(&ply) = discs.get(number as usize - 1) else { continue };
            let (position, played) = plies[ply];
            let mistake = mistake_at(&game, ply, played);
            if let Some(age) = seen.iter().position(|&other| other == position) {
                if earliest.as_ref().is_none_or(|&(other_age, _)| age > other_age) {
                    earliest = Some((age, mistake));
                }
            } else if !Comparison::new(position, &played.to_string(), service, job)?.is_right() {
                return Ok(mistake);
            }
        }
    }
    match earliest {
        Some((_, mistake)) => Ok(mistake),
        None => bail!("no mistake of yours was found in these games"),
    }
}

fn mistake_at(game: &OwnGame, ply: usize, played: Move) -> Mistake {
    let mut record = game.record.clone();
    record.history.truncate(ply);
    let player = match record.players[game.color as usize].as_str() {
        "You" => "you",
        name => name,
    };
    let origin = format!("In the game {player} played {played}.");
    Mistake { record, origin }
}
