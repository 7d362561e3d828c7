//! The one engine that every command, dialect and library call uses.

mod batches;
mod books;
pub mod building;
mod evaluator;
mod factory;
mod limits;
pub mod opener;
pub mod options;
pub mod problems;
pub mod skill;
pub mod splendor_review;
pub mod worker;

use std::ops::ControlFlow;

use anyhow::Result;

pub use books::GameToLearn;
use books::OpeningBooks;
pub use books::reference_book;
pub use evaluator::{CustomEngine, Evaluation};
pub use factory::EngineFactory;
use options::Options;

use crate::games::othello::Position;
use crate::games::{AsOthello, Playable};
use crate::memory::Reservation;
use crate::puct::{MoveValue, Puct, RootParallel};
use crate::pvs::Pvs;
use crate::records::Record;
use crate::review::{self, Review};
use crate::search::time::{FullClock, Speed};
use crate::search::{
    Goal, Iteration, Limits, MoveSet, Outcome, Query, Report, StopFlag, unwatched,
};
use crate::{Error, jobs, random};

enum Search<G: Playable> {
    Pvs(Box<Pvs>, AsOthello<G>),
    Puct(RootParallel<G>),
}

/// A player of the game whose positions are `G`: a search, its memory and an opening book.
///
/// ```
/// use reluca::{Engine, Position, Query};
///
/// let mut engine = Engine::new("hash=16".parse()?)?;
/// let position = Position::from_moves("f5d6")?;
/// let outcome = engine.search(Query::from(position).depth(8));
/// assert!(position.legal_moves().contains(&outcome.best_move().unwrap()));
/// # Ok::<(), reluca::Error>(())
/// ```
pub struct Engine<G: Playable = Position> {
    factory: EngineFactory<G>,
    search: Search<G>,
    books: OpeningBooks,
    /// The seed of this game, for an engine whose options give none.
    game_seed: Option<u64>,
    full_clock: FullClock,
    _memory: Reservation,
}

impl<G: Playable> Engine<G> {
    /// Every file that the options name is checked now.
    pub fn new(options: Options) -> Result<Self, Error> {
        EngineFactory::load(options)?.build()
    }

    /// The options that it was last given.
    pub fn options(&self) -> &Options {
        &self.factory.options
    }

    /// Changes the options. What the engine remembers stays, unless they concern the search
    /// itself. An error changes nothing.
    pub fn configure(&mut self, options: Options) -> Result<(), Error> {
        let options = options.for_game::<G>()?;
        if options.searches_like(self.options()) {
            self.books.configure(&self.factory.options, &options)?;
            if let Search::Pvs(pvs, _) = &mut self.search {
                pvs.set_parameters(options.parameters);
            }
            self.factory.options = options;
        } else {
            *self = Self::new(options)?;
        }
        Ok(())
    }

    /// Searches within the query's limits. If it has none, those of the options hold, or else one
    /// second. With one thread and no time limit, the same query always gives the same outcome.
    pub fn search(&mut self, query: Query<G>) -> Outcome<G::Move> {
        self.search_with(query, &StopFlag::default(), unwatched)
    }

    /// Like [`Self::search`], but it also ends when `stop` is raised or `on_iteration` breaks.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use reluca::{Engine, Position, StopFlag};
    ///
    /// let mut engine = Engine::new("hash=16,depth=60".parse()?)?;
    /// let outcome = engine.search_with(Position::START.into(), &StopFlag::default(), |iteration| {
    ///     println!("{} at depth {}", iteration.so_far.score(), iteration.so_far.depth());
    ///     if iteration.so_far.depth() < 6 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    /// });
    /// assert_eq!(outcome.depth(), 6);
    /// # Ok::<(), reluca::Error>(())
    /// ```
    pub fn search_with(
        &mut self,
        query: Query<G>,
        stop: &StopFlag,
        mut on_iteration: impl FnMut(&Iteration<G::Move>) -> ControlFlow<()>,
    ) -> Outcome<G::Move> {
        let mut query = Query { book: true, plays: true, ..query };
        if !query.limits.is_bounded() {
            query.limits = self.options().limits_for(&query.position, None);
        }
        self.run(&query, stop, &mut on_iteration)
    }

    /// Searches each query afresh, on every core, and gives the outcomes in order.
    pub fn search_many(&self, queries: &[Query<G>]) -> Result<Vec<Outcome<G::Move>>, Error> {
        self.factory.search_many(
            queries,
            jobs::filling_cores(self.options().threads),
            &StopFlag::default(),
        )
    }

    /// Forgets all searches. Where neither the options nor `game_seed` give a seed, PUCT draws as
    /// with seed 0, and the book and a skill choose anew each time.
    pub(crate) fn new_game(&mut self, game_seed: Option<u64>) {
        self.game_seed = game_seed;
        self.full_clock = FullClock::default();
        self.forget();
    }

    fn seed(&self) -> Option<u64> {
        self.options().seed.or(self.game_seed)
    }

    fn forget(&mut self) {
        let seed = self.seed().unwrap_or(0);
        match &mut self.search {
            Search::Pvs(pvs, _) => pvs.clear(),
            Search::Puct(trees) => trees.new_game(seed),
        }
    }

    /// A search that nobody watches or stops.
    pub(crate) fn answer(&mut self, query: &Query<G>) -> Outcome<G::Move> {
        self.run(query, &StopFlag::default(), &mut unwatched)
    }

    /// Takes the query's limits as they are: without any, it goes on to the end of the game.
    pub(crate) fn run(
        &mut self,
        query: &Query<G>,
        stop: &StopFlag,
        report: Report<G::Move>,
    ) -> Outcome<G::Move> {
        if !query.remembers {
            self.forget();
        }
        let query = &self.with_time_planned(*query);
        let seed = self.seed().unwrap_or_else(random::fresh_seed);
        // A search without limits is analysis, which neither a skill nor the book may cut short.
        let is_bounded = query.limits.is_bounded();
        let handicap =
            if query.plays && is_bounded { self.options().skill.handicap() } else { None };
        if is_bounded
            && handicap.is_none()
            && let Some(outcome) = self.book_move(query, seed)
        {
            return outcome;
        }
        match &mut self.search {
            Search::Puct(trees) => {
                trees.search(&handicap.map_or(*query, |it| it.weaken(*query)), stop, report)
            }
            Search::Pvs(pvs, othello) => {
                let query = query.about((othello.position)(query.position).board);
                let report =
                    &mut |found: &Iteration<_>| report(&found.clone().map(othello.own_move));
                let rng = &mut random::stream(seed, query.position.place());
                let outcome = match handicap {
                    Some(handicap) => handicap.search(pvs, &query, rng, stop, report),
                    None => pvs.search(&query, stop, report),
                };
                outcome.map(othello.own_move)
            }
        }
    }

    /// Replaces a clock among the limits with this move's share of it.
    fn with_time_planned(&mut self, mut query: Query<G>) -> Query<G> {
        if let Some(budget) = &mut query.limits.time {
            let horizon = query.position.horizon();
            let speed = self.speed();
            let parameters = &self.factory.options.parameters;
            *budget = budget.planned(horizon, &mut self.full_clock, &speed, parameters);
        }
        query
    }

    fn book_move(&mut self, query: &Query<G>, seed: u64) -> Option<Outcome<G::Move>> {
        let othello = G::OTHELLO?;
        if !query.book || query.allowed != MoveSet::ALL || query.goal != Goal::Margin {
            return None;
        }
        let query = query.about((othello.position)(query.position));
        let outcome = self.books.choose(&query, seed, &self.speed())?;
        Some(outcome.map(othello.own_move))
    }

    /// How fast PVS has lately searched on this machine.
    pub(crate) fn speed(&self) -> Speed {
        match &self.search {
            Search::Pvs(pvs, _) => pvs.speed(),
            Search::Puct(_) => Speed::default(),
        }
    }

    /// Trouble that did not stop play, and has not been reported yet.
    pub(crate) fn take_warning(&mut self) -> Option<anyhow::Error> {
        self.books.warning.take()
    }

    /// The search, for the work in this folder that only PVS can do.
    fn pvs(&mut self) -> Result<&mut Pvs, Error> {
        match &mut self.search {
            Search::Pvs(pvs, _) => Ok(pvs),
            Search::Puct(_) => Err(options::needs_pvs()),
        }
    }

    /// The search, for looking into the tree that it has left.
    pub(crate) fn puct(&mut self) -> Option<&mut Puct<G>> {
        if let Search::Puct(trees) = &mut self.search { Some(trees.main_tree()) } else { None }
    }

    /// What a legal move is worth beside the best, by PUCT within the options' limits.
    pub(crate) fn value_of_move(
        &mut self,
        position: G,
        played: G::Move,
        stop: &StopFlag,
    ) -> Option<MoveValue<G::Move>> {
        let limits = self.options().limits_for(&position, None);
        self.run(&Query::new(position, limits), stop, &mut unwatched);
        self.puct()?.value_of_move(played)
    }

    /// Adds to the user's book until the game is learned or `stop` is raised.
    pub(crate) fn learn(&mut self, to_learn: &mut GameToLearn, stop: &StopFlag) -> Result<()> {
        let Search::Pvs(pvs, _) = &mut self.search else {
            anyhow::bail!("learning needs search=pvs")
        };
        self.books.learn(pvs, to_learn, &self.factory.options, stop)
    }
}

impl Engine<Position> {
    /// Finds the result under perfect play, whatever the limits of the options. Each empty square
    /// more than doubles the time: 20 take about a tenth of a second.
    ///
    /// ```
    /// use reluca::{Engine, Score};
    ///
    /// let board = "--OX-OO---OOOO-X-OOOO-OX-OOOOOXXXOOXXOXX-OOOOOOXXOXX-O-XO--XXXXX X";
    /// let outcome = Engine::new("hash=16".parse()?)?.solve(board.parse()?)?;
    /// assert_eq!(outcome.score(), Score::Exact { discs: 32 });
    /// # Ok::<(), reluca::Error>(())
    /// ```
    pub fn solve(&mut self, position: Position) -> Result<Outcome<crate::Move>, Error> {
        self.pvs()?;
        Ok(self.answer(&position.into()))
    }

    /// Scores every move of a game, within the limits of the options or else to depth 16 and
    /// exactly from 24 empty squares.
    pub fn review(&mut self, game: &Record) -> Result<Review, Error> {
        self.review_within(game, self.options().review_limits(), &StopFlag::default())
    }

    /// A review with these limits for each position. Once `stop` is raised, it is cut short.
    pub(crate) fn review_within(
        &mut self,
        game: &Record,
        limits: Limits,
        stop: &StopFlag,
    ) -> Result<Review, Error> {
        Ok(review::whole_game(self.pvs()?, game, limits, stop))
    }
}
