//! The page's questions that need an engine.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::Json;
use axum::extract::State;
use axum::response::Response;
use rand::seq::SliceRandom;
use serde::Deserialize;
use serde_json::{Value, json};

use super::engines::stream;
use super::games::{Game, Players};
use super::{Answer, Shared, answer};
use crate::engine::clock::Clock;
use crate::engine::opener::Opener;
use crate::engine::problems::{self, MAX_EMPTIES, MIN_EMPTIES};
use crate::explore::ArchivedGame;
use crate::games::othello::{Color, Move, Position};
use crate::random;
use crate::records::Record;
use crate::review::report;
use crate::search::{Iteration, Limits, Line, Query, TimeBudget, unwatched};

/// An analysis without limits ends after this long, so that a board that is left alone is idle.
const USUAL_TIME: Duration = Duration::from_secs(3);
const LONG_TIME: Duration = Duration::from_secs(600);
/// The most games that are tried for one problem.
const TRIED_GAMES: usize = 300;

#[derive(Deserialize)]
pub struct Analysis {
    position: String,
    /// Whatever the options' limits.
    long: bool,
}

/// An event for each depth, with a value for every move.
pub async fn analyze(State(studio): Shared, Json(asked): Json<Analysis>) -> Response {
    stream(studio, move |_, engine, feed| {
        let for_time = |time| Limits { time: Some(TimeBudget::fixed(time)), ..Limits::default() };
        let limits = match engine.options().limits() {
            _ if asked.long => for_time(LONG_TIME),
            limits if limits.is_bounded() => limits,
            _ => for_time(USUAL_TIME),
        };
        let query = Query::new(asked.position.parse()?, limits).lines(usize::MAX).remembering();
        engine.run(&query, &feed.stop, &mut |iteration| {
            feed.send(&depth_json(iteration));
            ControlFlow::Continue(())
        });
        Ok(())
    })
    .await
}

fn depth_json(iteration: &Iteration<Move>) -> Value {
    let line = |line: &Line<Move>| {
        let score = line.score;
        json!({ "value": score.discs(), "exact": score.is_exact(), "pv": line.names() })
    };
    let mut object = json!(iteration);
    object["lines"] = iteration.so_far.lines.iter().map(line).collect();
    object
}

/// The whole review several times, with the share of it that is final.
pub async fn review(State(studio): Shared, Json(game): Json<Game>) -> Response {
    stream(studio, move |_, engine, feed| {
        Ok(engine.review_progressively(&game.record()?, &feed.stop, |review, done| {
            let mut object = report::json(review);
            object["done"] = done.into();
            feed.send(&object);
        })?)
    })
    .await
}

#[derive(Deserialize)]
pub struct Turn {
    position: String,
    skill: String,
    /// On the engine's clock, if there is one.
    milliseconds: Option<u32>,
}

pub async fn choose(State(studio): Shared, Json(asked): Json<Turn>) -> Response {
    stream(studio, move |_, engine, feed| {
        let position: Position = asked.position.parse()?;
        let mut options = engine.options().clone();
        options.set("skill", &asked.skill)?;
        let clock = asked
            .milliseconds
            .map(|left| Clock::new(Duration::from_millis(left.into()), Duration::ZERO));
        let limits = options.limits_for(&position, clock);
        engine.configure(options)?;
        let outcome = engine.run(&Query::to_play(position, limits), &feed.stop, &mut unwatched);
        feed.send(&json!({ "move": outcome.best_name() }));
        Ok(())
    })
    .await
}

pub async fn balanced() -> Answer {
    answer(|| {
        let history = Opener::new()?.generate(&mut random::stream(random::fresh_seed(), 0));
        Ok(Game::json(&Record::new(history)))
    })
    .await
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Source {
    Mistakes,
    Games,
    Selfplay,
}

/// A game that the user has played on this board.
#[derive(Deserialize)]
struct Played {
    game: Game,
    color: String,
}

#[derive(Deserialize)]
pub struct Wanted {
    empties: u32,
    source: Source,
    played: Vec<Played>,
    /// The positions that the user has had already.
    seen: Vec<String>,
    /// Who the user is in the loaded games.
    #[serde(flatten)]
    players: Players,
}

/// One event, with the game up to the problem, and the move that was played there.
pub async fn problem(State(studio): Shared, Json(asked): Json<Wanted>) -> Response {
    stream(studio, move |studio, engine, feed| {
        let Wanted { empties, source, .. } = asked;
        ensure!(
            (MIN_EMPTIES..=MAX_EMPTIES).contains(&empties),
            "a problem has {MIN_EMPTIES} to {MAX_EMPTIES} empty squares"
        );
        let rng = &mut random::stream(random::fresh_seed(), 0);
        let shelves = studio.shelves.of_tab(&asked.players.shelves);
        let loaded = shelves.iter().flat_map(|(_, shelf)| &shelf.games);
        let mut own = Vec::new();
        for Played { game, color } in &asked.played {
            own.push((ArchivedGame::new(game.record()?), color.parse::<Color>()?));
        }
        // Each with the side whose mistakes are wanted.
        let mut games: Vec<(&ArchivedGame, Option<Color>)> = Vec::new();
        if source == Source::Mistakes {
            let filter = asked.players.filter()?;
            games.extend(own.iter().map(|(game, color)| (game, Some(*color))));
            games.extend(
                loaded.flat_map(|game| {
                    filter.sides(&game.heading).map(move |side| (game, Some(side)))
                }),
            );
            ensure!(
                !games.is_empty(),
                "there are no games of yours yet; play one, or load some and give your name"
            );
        } else if source == Source::Games {
            games.extend(loaded.map(|game| (game, None)));
            ensure!(!games.is_empty(), "no games are loaded");
        }
        games.shuffle(rng);

        let seen =
            asked.seen.iter().map(|text| text.parse()).collect::<Result<Vec<Position>, _>>()?;
        let mut finder =
            problems::Finder { pvs: engine.pvs()?, empties, seen: &seen, stop: &feed.stop };
        let found = match source {
            Source::Selfplay => finder.in_selfplay(rng),
            _ => games
                .iter()
                .take(TRIED_GAMES)
                .find_map(|&(game, side)| finder.in_game(game.record(), side)),
        };
        let (mut record, plies) = found
            .context("these games have no further problem with about that many empty squares")?;
        let played = record.history.plies().get(plies).map(|(_, played)| played.to_string());
        record.history.truncate(plies);
        record.stated = None;
        feed.send(&json!({ "game": Game::json(&record), "played": played }));
        Ok(())
    })
    .await
}
