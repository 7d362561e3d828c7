//! What the service must know of each game.

use anyhow::{Result, bail};

use super::request::{Answer, Request};
use super::{Job, Service, position, review, search};
use crate::engine::options::Options;
use crate::games::{Playable, othello, splendor};

pub trait ServedGame: Playable {
    /// Reads the `position` of a request.
    fn read_game(text: &str, options: &Options) -> Result<Self::Game>;

    fn answer(request: Request, service: &Service, job: &mut Job<Self>) -> Result<Answer>;
}

impl ServedGame for othello::Position {
    fn read_game(text: &str, _: &Options) -> Result<Self::Game> {
        position::read_othello(text)
    }

    fn answer(request: Request, service: &Service, job: &mut Job<Self>) -> Result<Answer> {
        request.answer_for_othello(service, job)
    }
}

impl ServedGame for splendor::Position {
    fn read_game(text: &str, options: &Options) -> Result<Self::Game> {
        position::read_ugi(text, options.seed)
    }

    fn answer(request: Request, service: &Service, job: &mut Job<Self>) -> Result<Answer> {
        match request {
            Request::Search(request) => {
                let result = search::search(*request, service, job)?;
                Ok(Answer::Search(Box::new(result)))
            }
            Request::Review(request) => {
                let result = review::review_splendor(*request, service, job)?;
                Ok(Answer::SplendorReview(Box::new(result)))
            }
            other => bail!("do: {} is only for Othello", other.name()),
        }
    }
}
