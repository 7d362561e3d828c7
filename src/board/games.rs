//! The page's questions about games: reading, listing and writing them, and their openings.

use anyhow::{Context, Result, anyhow, ensure};
use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::shelves::MAX_BROUGHT;
use super::{Answer, MAX_FILE_BYTES, Shared, Shelf, answer};
use crate::engine::skill::Skill;
use crate::explore::{ArchivedGame, Filter, NameFilter, PositionGames};
use crate::games::Game as _;
use crate::games::othello::{Color, History, names};
use crate::jobs::lock;
use crate::records::{Cause, Ending, Format, Reader, Record};
use crate::review::report::discs;
use crate::search::BookMove;

/// The games of one answer to `list`.
const PAGE_GAMES: usize = 50;
/// The most bad games of a file that are named.
const PROBLEMS: usize = 3;

/// A game as the page holds it.
#[derive(Deserialize)]
pub struct Game {
    start: String,
    /// Without passes.
    moves: Vec<String>,
    #[serde(default)]
    players: [String; 2],
    /// The game as it was loaded, as PGN, for its event, its date and how it ended.
    #[serde(default)]
    source: String,
    /// These two are of a game that was played on the board.
    date: Option<String>,
    ending: Option<Abandoned>,
}

/// How the line with these moves ended before the board was full.
#[derive(Deserialize)]
struct Abandoned {
    moves: String,
    winner: String,
    cause: String,
}

impl Game {
    pub fn history(&self) -> Result<History> {
        let mut history = History::new(self.start.parse()?);
        self.moves.iter().try_for_each(|word| history.follow(word))?;
        Ok(history)
    }

    pub fn record(&self) -> Result<Record> {
        let history = self.history()?;
        let loaded = Reader::from_bytes("the game", self.source.as_str())?.next();
        let mut record = loaded.and_then(|entry| entry.record.ok()).unwrap_or_default();
        record.stated =
            record.stated.filter(|_| record.history.transcript() == history.transcript());
        if let Some(ending) = self.ending.as_ref().filter(|it| it.moves == history.transcript()) {
            record.stated =
                Some(Ending::won_by(ending.winner.parse()?).through(Cause::named(&ending.cause)));
        }
        record.date = self.date.clone().unwrap_or(record.date);
        Ok(Record { history, players: self.players.clone(), ..record })
    }

    pub fn json(record: &Record) -> Value {
        let played = record.history.plies().iter().filter_map(|(_, played)| played.square());
        json!({
            "start": record.history.start().to_string(),
            "moves": played.map(|square| square.to_string()).collect::<Vec<_>>(),
            "players": record.players,
            "source": Format::Pgn.write(record),
            "event": record.event,
            "date": record.date,
        })
    }
}

/// What a page must know first. It also asks now and then, to see that we are still there.
pub async fn hello(State(studio): Shared) -> Json<Value> {
    let skills: Vec<&str> = Skill::ALL.iter().map(|&(name, _)| name).collect();
    let games = studio.shelves.first.games.len();
    Json(json!({ "games": games, "skills": skills, "max_file_bytes": MAX_FILE_BYTES }))
}

/// The body is a file, or pasted text.
pub async fn read(State(studio): Shared, body: Bytes) -> Answer {
    answer(move || {
        let mut problems = Vec::new();
        let mut failed = 0;
        let mut shelf = Shelf::default();
        let mut note = |cause: &anyhow::Error| {
            failed += 1;
            if problems.len() < PROBLEMS {
                problems.push(format!("{cause:#}").trim_start_matches([':', ' ']).to_owned());
            }
        };
        let entries = Reader::from_bytes("", body)?;
        let good = entries.filter_map(|entry| entry.into_record().inspect_err(&mut note).ok());
        shelf.extend(good.take(MAX_BROUGHT + 1));
        let first = shelf.games.first().ok_or_else(|| anyhow!(problems.join("; ")))?;
        let game = Game::json(&first.record());
        let games = shelf.games.len();
        let number = studio.shelves.add(shelf)?;
        Ok(json!({
            "shelf": number,
            "games": games,
            "game": game,
            "failed": failed,
            "problems": problems,
        }))
    })
    .await
}

#[derive(Deserialize)]
pub struct Listing {
    shelves: Vec<u32>,
    /// Words that a game's names, event, date or opening must have.
    search: String,
    /// One that the game must pass through.
    position: Option<String>,
    skip: usize,
}

pub async fn list(State(studio): Shared, Json(asked): Json<Listing>) -> Answer {
    answer(move || {
        let search = NameFilter::from(asked.search.as_str());
        let position = asked.position.map(|text| text.parse()).transpose()?;
        let shelves = studio.shelves.of_tab(&asked.shelves);
        let mut found = Vec::new();
        for (number, shelf) in &shelves {
            let fitting = shelf.mentioning(Some(&search));
            let games = match position {
                Some(position) => PositionGames::find(fitting, position).games,
                None => fitting.collect(),
            };
            found.extend(games.into_iter().map(|game| (number, game)));
        }
        let row = |(shelf, game): &(&u32, &ArchivedGame)| {
            let mut object = json!(game.summary());
            object["shelf"] = json!(shelf);
            object["ending"] = game.heading.stated.map(|ending| ending.text()).into();
            object
        };
        let games: Vec<Value> = found.iter().skip(asked.skip).take(PAGE_GAMES).map(row).collect();
        let kept: Vec<u32> = shelves.iter().map(|(number, _)| *number).collect();
        Ok(json!({ "total": found.len(), "games": games, "shelves": kept }))
    })
    .await
}

#[derive(Deserialize)]
pub struct Place {
    shelf: u32,
    game: usize,
}

pub async fn open(State(studio): Shared, Json(asked): Json<Place>) -> Answer {
    answer(move || {
        let (number, shelf) = studio.shelves.of_tab(&[asked.shelf]).remove(0);
        ensure!(number == asked.shelf, "that file has made room for newer ones; open it again");
        let game = shelf.games.get(asked.game.wrapping_sub(1)).context("there is no such game")?;
        Ok(Game::json(&game.record()))
    })
    .await
}

#[derive(Deserialize)]
pub struct Writing {
    game: Game,
    format: Format,
}

pub async fn write(Json(asked): Json<Writing>) -> Answer {
    answer(move || Ok(json!({ "text": asked.format.write(&asked.game.record()?) }))).await
}

/// Whose games count.
#[derive(Deserialize)]
pub struct Players {
    pub shelves: Vec<u32>,
    player: String,
    color: Option<String>,
}

impl Players {
    pub fn filter(&self) -> Result<Filter> {
        let player = Some(self.player.trim()).filter(|name| !name.is_empty()).map(NameFilter::from);
        let color = self.color.as_deref().map(str::parse::<Color>).transpose()?;
        Ok(Filter { player, color, ..Filter::default() })
    }
}

#[derive(Deserialize)]
pub struct Lookup {
    game: Game,
    /// Without it the loaded games are left alone, and the cores to the search.
    counted: bool,
    #[serde(flatten)]
    players: Players,
}

/// The name, the book's moves, and what was played.
pub async fn opening(State(studio): Shared, Json(asked): Json<Lookup>) -> Answer {
    answer(move || {
        let history = asked.game.history()?;
        let position = history.current().past_pass();
        let filter = asked.players.filter()?;
        let mut shelves = studio.shelves.of_tab(&asked.players.shelves);
        shelves.retain(|_| asked.counted);
        // A game's words have its players' names, and are quicker to try.
        let games = shelves.iter().flat_map(|(_, shelf)| shelf.mentioning(filter.player.as_ref()));
        let games = games.filter(|game| filter.admits(&game.heading));
        let mut object =
            json!(PositionGames::find(games, position).report(names::of_game(&history)));
        let known = |&BookMove { square, value, depth, .. }: &BookMove| {
            let value = discs(value);
            json!({ "move": square.to_string(), "value": value, "depth": depth })
        };
        object["counted"] = asked.counted.into();
        object["book"] = lock(&studio.book).moves(position).iter().map(known).collect();
        Ok(object)
    })
    .await
}
