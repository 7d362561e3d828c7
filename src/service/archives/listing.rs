//! Finding games in the open archives, and counting what they played in a position.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{ArchiveEntry, OpenArchive};
use crate::explore::report::ResultsReport;
use crate::explore::{ArchivedGame, Filter, NameFilter, PositionGames};
use crate::games::othello::{History, Move, Position, names};
use crate::records::study::MAX_MOVES;
use crate::review::report::discs;
use crate::service::openings::PlayerChoice;
use crate::service::position::read_othello;
use crate::service::studies::study::Study;
use crate::service::studies::{Named, merge};
use crate::service::{PAGE_ROWS, Service};

/// A position, and whose games in it count.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PositionChoice {
    position: String,
    #[serde(flatten)]
    choice: PlayerChoice,
}

impl PositionChoice {
    fn read(&self) -> Result<(Position, Filter)> {
        Ok((read_othello(&self.position)?.current().past_pass(), self.choice.filter()))
    }
}

fn admits(filter: &Filter, entry: &ArchiveEntry) -> bool {
    // A game's words have its players' names, and are quicker to try.
    let may_fit = filter.player.as_ref().is_none_or(|name| name.fits_searchable(&entry.words));
    may_fit && filter.admits(&entry.game.heading)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListGamesRequest {
    /// Words that a game's names, event, date or openings must have, or its number.
    search: String,
    /// A position that it must pass through.
    through: Option<PositionChoice>,
    skip: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameList {
    archives: Vec<ListedArchive>,
    total: usize,
    games: Vec<ListedGame>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListedArchive {
    name: String,
    games: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListedGame {
    archive: String,
    /// Its number in that archive.
    game: u64,
    black: String,
    white: String,
    event: String,
    date: String,
    /// Such as `B+12`, or empty.
    result: String,
}

/// What was typed into the search field.
struct Search {
    words: NameFilter,
    /// From a word such as `#12`.
    required_number: Option<u64>,
    /// A bare number may be a game's, or else a year.
    possible_number: Option<u64>,
}

impl Search {
    fn read(text: &str) -> Self {
        let number = |word: &str| word.strip_prefix('#')?.parse::<u64>().ok();
        let words: Vec<&str> =
            text.split_whitespace().filter(|word| number(word).is_none()).collect();
        Self {
            words: NameFilter::from(words.join(" ").as_str()),
            required_number: text.split_whitespace().find_map(number),
            possible_number: text.trim().parse().ok(),
        }
    }

    fn fits(&self, entry: &ArchiveEntry) -> bool {
        let number = entry.game.heading.number;
        let has_words = self.words.fits_searchable(&entry.words);
        self.required_number.is_none_or(|required| required == number)
            && (has_words || self.possible_number == Some(number))
    }
}

pub fn list(request: ListGamesRequest, service: &Service) -> Result<GameList> {
    let open = service.open_archives()?;
    let search = Search::read(&request.search);
    let through = request.through.as_ref().map(PositionChoice::read).transpose()?;
    let mut found: Vec<(&str, &ArchivedGame)> = Vec::new();
    for archive in open.iter() {
        let fitting = archive.entries().filter(|entry| search.fits(entry));
        let games = match &through {
            Some((position, filter)) => {
                let chosen = fitting.filter(|entry| admits(filter, entry));
                PositionGames::find(chosen.map(|entry| &entry.game), *position).games
            }
            None => fitting.map(|entry| &entry.game).collect(),
        };
        found.extend(games.into_iter().map(|game| (archive.archive.name.as_str(), game)));
    }
    found.sort_by_key(|(_, game)| search.possible_number != Some(game.heading.number));

    let listed_game = |&(archive, game): &(&str, &ArchivedGame)| {
        let heading = &game.heading;
        let [black, white] = heading.players.clone();
        ListedGame {
            archive: archive.to_owned(),
            game: heading.number,
            black,
            white,
            event: heading.event.clone(),
            date: heading.date.trim_end_matches(['?', '.']).to_owned(),
            result: heading.stated.map(|ending| ending.text()).unwrap_or_default(),
        }
    };
    let listed_archive = |OpenArchive { archive, .. }: &OpenArchive| ListedArchive {
        name: archive.name.clone(),
        games: archive.entries.len(),
    };
    Ok(GameList {
        archives: open.iter().map(listed_archive).collect(),
        total: found.len(),
        games: found.iter().skip(request.skip).take(PAGE_ROWS).map(listed_game).collect(),
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OpenGameRequest {
    archive: String,
    game: usize,
}

/// A study that has no file yet.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewStudy {
    pub study: Study,
}

pub fn open_game(request: OpenGameRequest, service: &Service) -> Result<NewStudy> {
    let open = service.open_archives()?;
    let archive = open.named(&request.archive).context("that archive has been closed")?;
    let entry =
        archive.entries.get(request.game.wrapping_sub(1)).context("there is no such game")?;
    Ok(NewStudy { study: Study::from(&entry.game.record()) })
}

/// All the lines of an archive as the variations of one study.
pub fn join(Named { name }: Named, service: &Service) -> Result<NewStudy> {
    let open = service.open_archives()?;
    let archive = open.named(&name).context("that archive has been closed")?;
    let mut joined: Option<Study> = None;
    for entry in &archive.entries {
        let game = Study::from(&entry.game.record());
        let study = joined.get_or_insert_with(|| {
            Study::of_moves(History::new(entry.game.heading.history.start()))
        });
        ensure!(game.start == study.start, "the games of {name} begin from different positions");
        for (line, node) in game.nodes {
            merge::add_node(study.nodes.entry(line).or_default(), &node);
        }
        ensure!(
            study.nodes.len() <= MAX_MOVES,
            "{name} has more than the {MAX_MOVES} moves of a study"
        );
    }
    Ok(NewStudy { study: joined.context("that archive has no games")? })
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Openings {
    has_archives: bool,
    /// How many games came to the position.
    games: usize,
    /// Those that were played, the most played first, and then the book's others.
    moves: Vec<OpeningMove>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OpeningMove {
    r#move: String,
    /// The book's value, in discs.
    book: Option<f64>,
    #[serde(flatten)]
    results: ResultsReport,
    /// The opening that it begins, or the move that it mirrors.
    opening: Option<String>,
}

/// Unlike `explore`, it makes no search.
pub fn openings(request: PositionChoice, service: &Service) -> Result<Openings> {
    let (position, filter) = request.read()?;
    let open = service.open_archives()?;
    let entries = open.iter().flat_map(OpenArchive::entries);
    let games = entries.filter(|entry| admits(&filter, entry)).map(|entry| &entry.game);
    let reached = PositionGames::find(games, position);
    let played = reached.report(None).moves;
    let known = service.with_book(|book| Ok(book.moves(position)))?;

    let mut squares: Vec<_> = played.iter().map(|one| one.square).collect();
    for book_move in &known {
        if !squares.contains(&book_move.square) {
            squares.push(book_move.square);
        }
    }
    let describe = |&square| {
        // The games of mirrored moves are all counted for one of them.
        let mirrors = position.board.mirror_images(square);
        let counted = played.iter().find(|one| mirrors & one.square.bit() != 0);
        let no_games = ResultsReport { games: 0, wins: 0, draws: 0, losses: 0, score: None };
        let name = names::of_position(position.after(Move::Place(square))).map(String::from);
        let (results, opening) = match counted {
            Some(one) if one.square == square => (one.results, name),
            Some(one) => (no_games, Some(format!("A mirror of {}", one.square))),
            None => (no_games, name),
        };
        let book = known.iter().find(|one| one.square == square).map(|one| discs(one.value));
        OpeningMove { r#move: square.to_string(), book, results, opening }
    };
    let moves = squares.iter().map(describe).collect();
    Ok(Openings { has_archives: !open.is_empty(), games: reached.games.len(), moves })
}
