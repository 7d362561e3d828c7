//! Finding a position in which the user went wrong, in any phase of a game.

use anyhow::{Result, bail, ensure};
use rand::seq::SliceRandom;

use super::grading::Comparison;
use crate::games::othello::{Move, Position};
use crate::random::Rng;
use crate::records::Record;
use crate::service::own_games::{self, OwnGame};
use crate::service::{Job, Service};

/// So many games are tried for one problem.
const TRIED_GAMES: usize = 40;
/// A game that has no review gets a quick one at this level.
const QUICK_LEVEL: u32 = 6;

pub struct Mistake {
    /// The game, up to the mistake.
    pub record: Record,
    /// Who played what there.
    pub origin: String,
}

/// Reviewed games come first, since the user has seen their mistakes named.
fn games_to_try(typed_name: &str, service: &Service, rng: &mut Rng) -> Result<Vec<OwnGame>> {
    let mut games = own_games::find(typed_name, service)?;
    games.shuffle(rng);
    games.sort_by_key(|game| game.worst.is_none());
    games.truncate(TRIED_GAMES);
    Ok(games)
}

fn quick_review(game: &OwnGame, service: &Service, job: &mut Job<Position>) -> Result<Vec<u32>> {
    let mut options = service.options.clone();
    options.set_level(Some(QUICK_LEVEL));
    let stop = job.stop;
    let review = job.engine()?.review_within(&game.record, options.review_limits(), stop)?;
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
    for game in games_to_try(typed_name, service, rng)? {
        ensure!(!job.stop.is_raised(), "the search for a problem was cancelled");
        let worst = match &game.worst {
            Some(worst) => worst.clone(),
            None => quick_review(&game, service, job)?,
        };
        let plies = game.record.history.plies();
        let discs: Vec<usize> =
            (0..plies.len()).filter(|&ply| plies[ply].1 != Move::Pass).collect();
        for number in worst.into_iter().filter(|&number| number > game.record.drawn_moves()) {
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
