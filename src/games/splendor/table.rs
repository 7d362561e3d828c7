//! A game in progress: dealt here from a seed, or followed as someone names the cards.

use anyhow::{Context, Result, ensure};
use rand::seq::SliceRandom;

use super::cards::{Card, Noble, TIERS};
use super::moves::{Move, Step, parse_steps};
use super::position::{ALL_TOKENS, NOBLES_IN_PLAY, Position, SLOTS_PER_TIER, Stage};
use crate::Error;
use crate::games::{Game, Next, Outcomes, State};
use crate::random::{self, Rng};

/// Keeps the deal of a seed apart from the searches that the same seed steers.
const DEALING_STREAM: u64 = u64::MAX / 3;

/// The order of the decks, top first, and the nobles in play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Deal {
    pub decks: [Vec<Card>; TIERS],
    pub nobles: u16,
}

impl Deal {
    pub fn shuffled(rng: &mut Rng) -> Self {
        let decks = std::array::from_fn(|tier| {
            let mut deck: Vec<Card> = Outcomes(Card::tier_set(tier)).iter().map(Card).collect();
            deck.shuffle(rng);
            deck
        });
        let mut nobles: Vec<Noble> = (0..Noble::COUNT).map(Noble).collect();
        nobles.shuffle(rng);
        Self { decks, nobles: nobles[..NOBLES_IN_PLAY].iter().map(|noble| noble.bit()).sum() }
    }

    pub fn start(&self) -> Position {
        let top = |slot: usize| Some(self.decks[slot / SLOTS_PER_TIER][slot % SLOTS_PER_TIER]);
        let face_down = self.decks.iter().flat_map(|deck| &deck[SLOTS_PER_TIER..]);
        Position {
            bank: ALL_TOKENS,
            players: Default::default(),
            market: std::array::from_fn(top),
            stage: Stage::Act,
            turn: 0,
            passes: 0,
            nobles: self.nobles,
            unseen: face_down.map(|card| card.bit()).sum(),
        }
    }

    fn top(&self, position: &Position, tier: usize) -> Option<Card> {
        self.decks[tier].iter().copied().find(|card| position.unseen & card.bit() != 0)
    }
}

/// A game of Splendor for two, with its decks. It never changes: a move gives another.
///
/// ```
/// use reluca::{Engine, Options, Query, splendor::Splendor};
///
/// let mut engine = Engine::new(Options::default())?;
/// let table = Splendor::dealt(7);
/// let outcome = engine.search(Query::from(table.mover_view()).nodes(200));
/// assert!(outcome.score().win_chance().is_some());
/// let table = table.play(outcome.best_move().unwrap())?;
/// assert_eq!(table.mover(), 1);
/// # Ok::<(), reluca::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// How the game began, in the words of UGI's `position`.
    origin: String,
    /// `None` when someone else deals.
    deal: Option<Deal>,
    steps: Vec<Step>,
    position: Position,
    /// The noble who came unasked at the end of the last turn. A record may still name it.
    unasked: Option<Noble>,
    /// The seat of the latest main action, if that was a blind reserve.
    drawer: Option<usize>,
}

impl Table {
    /// The start of a game, with the decks and the nobles that this seed gives.
    pub fn dealt(seed: u64) -> Self {
        let deal = Deal::shuffled(&mut random::stream(seed, DEALING_STREAM));
        Self::new(format!("seed {seed}"), deal.start(), Some(deal))
    }

    /// A game whose cards must be named as they appear.
    pub(crate) fn following(position: Position) -> Self {
        Self::new(format!("fen {position}"), position, None)
    }

    /// One of the games that look like `view`: `seed` deals the decks and every hidden card anew.
    #[cfg(any(test, feature = "python"))]
    pub(crate) fn imagined(view: Position, seed: u64) -> Self {
        let rng = &mut random::stream(seed, DEALING_STREAM);
        let mut position = view;
        for (seat, player) in view.players.iter().enumerate() {
            for held in player.held() {
                if let super::Held::Unknown(tier) = held {
                    position.name_blind(seat, Card(position.unseen(tier.into()).draw(rng)));
                }
            }
        }
        if let Next::Chance(refills) = position.next() {
            position.reveal(refills.draw(rng));
        }
        Self::new(format!("fen {view}"), position, Some(Deal::shuffled(rng)))
    }

    pub(super) fn new(origin: String, position: Position, deal: Option<Deal>) -> Self {
        Self { origin, deal, steps: Vec::new(), position, unasked: None, drawer: None }
    }

    /// With all that the table knows, which may be more than the mover does.
    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    /// The decision of the latest step, if that was one.
    pub(crate) fn last_move(&self) -> Option<Move> {
        if let Some(&Step::Move(played)) = self.steps.last() { Some(played) } else { None }
    }

    /// 0 if the first player must decide next, and 1 if the second must.
    pub fn mover(&self) -> usize {
        self.position.seat()
    }

    /// Empty only when the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.position.moves().to_vec()
    }

    /// The table after a move, or the reason why it is illegal.
    pub fn play(&self, wanted: Move) -> Result<Self, Error> {
        let mut next = self.clone();
        next.advance(wanted).map(|()| next)
    }

    /// The position without the decks' order and the opponent's blind cards.
    pub fn mover_view(&self) -> Position {
        self.position.view()
    }

    /// The first player's winning margin in points, once the game is over.
    pub fn result(&self) -> Option<i32> {
        if let Next::Over(margin) = self.position.next() { Some(margin) } else { None }
    }

    fn step(&mut self, step: Step) -> Result<()> {
        if self.unasked.is_some_and(|noble| step == Step::Move(Move::Noble(noble))) {
            self.unasked = None;
            return Ok(());
        }
        let after = match step {
            Step::Move(wanted) => self.after_move(wanted),
            Step::Reveal(card) => self.after_reveal(card),
        };
        let after = after.with_context(|| format!("{step} is illegal"))?;
        let visitor = Noble::all_in(self.position.nobles & !after.nobles).next();
        self.unasked = if self.position.stage == Stage::Noble { None } else { visitor };
        if let (Stage::Act, Step::Move(action)) = (self.position.stage, step) {
            self.drawer = matches!(action, Move::ReserveBlind(_)).then_some(self.seat());
        }
        self.position = after;
        self.steps.push(step);
        Ok(())
    }

    fn after_move(&self, wanted: Move) -> Result<Position> {
        let mut position = self.position;
        let seat = self.position.seat();
        if let Move::Buy(card, _) = wanted {
            // Buying a blind card shows it.
            position.name_blind(seat, card);
        }
        position.check(wanted)?;
        position.apply(wanted);
        let top = |position: &Position, tier| self.deal.as_ref()?.top(position, tier);
        if let Move::ReserveBlind(tier) = wanted
            && let Some(card) = top(&position, tier.into())
        {
            position.name_blind(seat, card);
        } else if let Stage::Refill(slot) = position.stage
            && let Some(card) = top(&position, usize::from(slot) / SLOTS_PER_TIER)
        {
            position.reveal(card.0);
        }
        Ok(position)
    }

    fn after_reveal(&self, card: Card) -> Result<Position> {
        ensure!(self.deal.is_none(), "this game deals its own cards; follow a table from a fen");
        let mut position = self.position;
        ensure!(position.unseen & card.bit() != 0, "{card} has appeared already");
        if let Stage::Refill(slot) = position.stage {
            let tier = usize::from(slot) / SLOTS_PER_TIER;
            ensure!(card.tier() == tier, "the market awaits a card of tier {}", tier + 1);
            return Ok(position.revealed(card.0));
        }
        // The card that was just drawn comes first, though the turn may have passed.
        let mut seats = self.drawer.into_iter().chain([self.seat()]);
        ensure!(
            seats.any(|seat| position.name_blind(seat, card)),
            "no card of tier {} is waiting to be named",
            card.tier() + 1
        );
        Ok(position)
    }
}

impl Game for Table {
    type Move = Move;
    type State = Position;

    const IS_DEALT: bool = true;

    fn begin(seed: u64) -> Self {
        Self::dealt(seed)
    }

    fn starting_at(position: Position) -> Self {
        Self::following(position)
    }

    fn follow(&mut self, word: &str) -> Result<(), Error> {
        let Self { position, unasked, drawer, .. } = *self;
        let length = self.steps.len();
        let follow = |steps: Vec<Step>| steps.into_iter().try_for_each(|step| self.step(step));
        parse_steps(word).and_then(follow).map_err(|cause| {
            self.position = position;
            self.unasked = unasked;
            self.drawer = drawer;
            self.steps.truncate(length);
            Error::classify(Error::IllegalMove, cause)
        })
    }

    /// Never the seed, from which the decks could be worked out.
    fn ugi_position(&self) -> String {
        format!("fen {}", self.view())
    }

    fn ready_view(&self) -> Result<Position, Error> {
        let waiting = match (self.position.next(), self.position.stage) {
            (Next::Chance(_), Stage::Refill(_)) => {
                "the market awaits a card; name it with reveal:CARD"
            }
            (Next::Chance(_), _) => {
                "the mover holds a blind card; put reveal:CARD after its reserve"
            }
            _ => return Ok(self.view()),
        };
        Err(Error::BadPosition(waiting.into()))
    }

    fn seat(&self) -> usize {
        self.position.seat()
    }

    fn view(&self) -> Position {
        self.position.view()
    }

    fn legal_moves(&self) -> Vec<Move> {
        Self::legal_moves(self)
    }

    fn forced_pass(&self) -> Option<Move> {
        (self.position.moves()[..] == [Move::Pass]).then_some(Move::Pass)
    }

    fn advance(&mut self, wanted: Move) -> Result<(), Error> {
        self.unasked = None;
        self.step(Step::Move(wanted)).map_err(|cause| Error::classify(Error::IllegalMove, cause))
    }

    fn margin(&self) -> Option<i32> {
        self.result()
    }

    fn is_endless(&self) -> bool {
        self.position.is_endless()
    }

    /// What UGI's `position` takes.
    fn notation(&self) -> String {
        let start = format!("{}{}", self.origin, if self.steps.is_empty() { "" } else { " moves" });
        self.steps.iter().fold(start, |text, step| format!("{text} {step}"))
    }
}
