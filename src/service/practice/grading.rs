//! `grade`: whether a move solves a problem, and what comes after it.
//!
//! An endgame problem is played to the end, and only a best move is right. An earlier position asks
//! for one move, which is right if it keeps the result and is near the best.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::engine::problems::MAX_EMPTIES;
use crate::games::othello::{Move, Position};
use crate::records;
use crate::review::report::discs;
use crate::review::verdict::Standing;
use crate::search::{DISC, Limits, LineJson, MoveSet, Outcome, Query};
use crate::service::ending::Ending;
use crate::service::position::read_othello;
use crate::service::{Job, Service};

/// Before the endgame, a move that gives away more than this is a mistake.
const NEAR_BEST: i32 = 2 * DISC;
/// A loss smaller than this is within the error of an estimate, even if it changes the result.
const NOISE: i32 = DISC;

fn is_endgame(position: Position) -> bool {
    position.board.empties() <= MAX_EMPTIES
}

/// Before the endgame it searches as a review does, so that the two agree.
pub fn query(position: Position, service: &Service) -> Query<Position> {
    let limits =
        if is_endgame(position) { Limits::default() } else { service.options.review_limits() };
    Query::new(position, limits)
}

/// The best move of a position, and the move in question.
pub struct Comparison {
    position: Position,
    best: Outcome<Move>,
    played: Outcome<Move>,
}

impl Comparison {
    pub fn new(
        position: Position,
        name: &str,
        service: &Service,
        job: &mut Job<Position>,
    ) -> Result<Self> {
        let allowed = MoveSet::named(&position, &[name])?;
        let query = query(position, service);
        let best = job.search(&query)?;
        let is_best = best.best_name().eq_ignore_ascii_case(name);
        let played = if is_best {
            best.clone()
        } else {
            job.search(&Query { allowed, ..query.remembering() })?
        };
        Ok(Self { position, best, played })
    }

    /// In hundredths of a disc.
    fn loss(&self) -> i32 {
        (self.best.score().value() - self.played.score().value()).max(0)
    }

    fn change(&self) -> Option<(Standing, Standing)> {
        let from = Standing::of(self.best.score());
        let to = Standing::of(self.played.score());
        (to < from && self.loss() >= NOISE).then_some((from, to))
    }

    pub fn best_name(&self) -> String {
        self.best.best_name()
    }

    /// Whether the move keeps the result, and is near the best.
    pub fn is_near_best(&self) -> bool {
        self.loss() <= NEAR_BEST && self.change().is_none()
    }

    /// Whether the move solves a problem.
    pub fn is_right(&self) -> bool {
        if is_endgame(self.position) { self.loss() == 0 } else { self.is_near_best() }
    }

    /// The loss in discs, as text.
    fn amount(&self) -> String {
        let discs = discs(self.loss());
        if self.played.score().is_exact() {
            format!("{discs}")
        } else {
            format!("about {discs:.1}")
        }
    }

    /// A sentence on a move that is near the best.
    pub fn praise(&self) -> String {
        let name = self.played.best_name();
        if self.loss() == 0 {
            return format!("{name} is a best move.");
        }
        format!("{name} is good, within {} discs of {}.", self.amount(), self.best_name())
    }

    /// A sentence on a move that is not good enough.
    pub fn describe_loss(&self) -> String {
        let mut text = format!("{} gives away {} discs", self.played.best_name(), self.amount());
        if let Some((from, to)) = self.change() {
            text += &format!(" and turns a {} into a {}", from.name(), to.name());
        }
        text + "."
    }

    fn describe(&self) -> String {
        if self.is_right() { self.praise() } else { self.describe_loss() }
    }
}

/// What the mover must do.
pub fn task(position: Position, job: &mut Job<Position>) -> Result<String> {
    let mover = position.mover;
    if !is_endgame(position) {
        return Ok(format!("{mover} to move and find one of the best moves."));
    }
    let solve = Query::new(position, Limits::default()).remembering();
    Ok(match job.search(&solve)?.score().value() / DISC {
        0 => format!("{mover} to move and draw."),
        margin @ 1.. => format!("{mover} to move and win by {margin}."),
        margin => format!("{mover} to move and lose by only {}.", -margin),
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GradeRequest {
    position: String,
    r#move: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Grade {
    right: bool,
    /// What the move is worth, in a sentence.
    text: String,
    /// The best play from the move on.
    refutation: LineJson,
    best: LineJson,
    /// The opponent's moves up to the user's next turn.
    replies: Vec<String>,
    /// What to do after them, or how the problem has ended.
    next: String,
    is_finished: bool,
}

pub fn grade(request: GradeRequest, service: &Service, job: &mut Job<Position>) -> Result<Grade> {
    let position = read_othello(&request.position)?.current().past_pass();
    ensure!(!position.board.is_over(), "the game is over in this position");
    let comparison = Comparison::new(position, &request.r#move, service, job)?;

    let mut reached = position.play(request.r#move.parse()?)?.past_pass();
    let mut replies = Vec::new();
    while is_endgame(position) && reached.mover != position.mover && !reached.board.is_over() {
        let solve = Query::new(reached, Limits::default()).remembering();
        let reply = job.search(&solve)?.best_move().context("there is no reply")?;
        replies.push(reply.to_string());
        reached = reached.after(reply).past_pass();
    }
    let next = match reached.result() {
        Some(margin) => Ending::from(records::Ending::by_margin(margin)).text + ".",
        None if is_endgame(position) => task(reached, job)?,
        None => comparison.describe(),
    };
    let first_line = |outcome: &Outcome<Move>| LineJson::new(&outcome.lines[0], outcome.reach);
    Ok(Grade {
        right: comparison.is_right(),
        text: comparison.describe(),
        refutation: first_line(&comparison.played),
        best: first_line(&comparison.best),
        replies,
        next,
        is_finished: reached.board.is_over() || !is_endgame(position),
    })
}
