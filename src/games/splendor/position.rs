//! The rules: a position, its legal moves, and what they do.
//!
//! A position has no deck order. A refill is a chance, and so is the face of a blind card, which
//! stays undecided until its owner must next decide something.

use anyhow::{Result, bail, ensure};

use super::cards::{Card, NOBLE_POINTS, Noble, TIERS};
use super::gems::{COLOURS, GOLD, Gems};
use super::moves::Move;
use super::player::{Held, Player};
use super::rule_based;
use super::table::{Deal, Table};
use crate::games::{Horizon, Moves, Next, Outcomes, Playable, Rule, State};
use crate::random::Rng;

pub const WINNING_POINTS: u8 = 15;
pub const TOKEN_LIMIT: u8 = 10;
pub const ALL_TOKENS: Gems = Gems::new([4; COLOURS], 5);
pub const SLOTS_PER_TIER: usize = 4;
pub const NOBLES_IN_PLAY: usize = 3;
/// A game that reaches 100 rounds is a draw.
pub const TURN_LIMIT: u8 = 200;

/// Every set of three colours, as bits.
pub const TRIPLES: [u8; 10] = [7, 11, 19, 13, 21, 25, 14, 22, 26, 28];

/// How far the turn has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Act,
    /// This market slot awaits its card.
    Refill(u8),
    Return,
    Noble,
    Over,
}

/// A position of Splendor as one player knows it, which is what an engine searches. Its text is
/// that of UGI's `position fen`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub(crate) bank: Gems,
    pub(crate) players: [Player; 2],
    /// The lowest tier first.
    pub(crate) market: [Option<Card>; TIERS * SLOTS_PER_TIER],
    pub(crate) stage: Stage,
    /// Finished turns.
    pub(crate) turn: u8,
    /// How many of the latest turns were passes.
    pub(crate) passes: u8,
    /// A bit for each noble on the table.
    pub(super) nobles: u16,
    /// A bit for each card that is in a deck or is [`Held::Unknown`].
    pub(super) unseen: u128,
}

impl Position {
    pub(crate) fn mover(&self) -> &Player {
        &self.players[self.seat()]
    }

    pub(crate) fn opponent(&self) -> &Player {
        &self.players[1 - self.seat()]
    }

    pub(crate) fn top_points(&self) -> u8 {
        self.players[0].points.max(self.players[1].points)
    }

    pub(crate) fn nobles(&self) -> impl Iterator<Item = Noble> + use<> {
        Noble::all_in(self.nobles)
    }

    /// The nobles on the table that these bonuses satisfy.
    pub(crate) fn nobles_for(&self, bonuses: Gems) -> impl Iterator<Item = Noble> + use<> {
        self.nobles().filter(move |noble| bonuses.covers(noble.needs()))
    }

    /// The points that buying `card` brings `player`, with those of a noble.
    pub(crate) fn points_from(&self, player: &Player, card: Card) -> u8 {
        let visit = self.nobles_for(player.bonuses + Gems::of(card.bonus(), 1)).next();
        card.points() + visit.map_or(0, |_| NOBLE_POINTS)
    }

    /// The market's cards and those that `player` is known to hold.
    pub(crate) fn cards_for(&self, player: &Player) -> impl Iterator<Item = Card> + use<> {
        let held = player.reserved.map(|held| held.and_then(Held::card));
        self.market.into_iter().flatten().chain(held.into_iter().flatten())
    }

    pub(crate) fn unseen(&self, tier: usize) -> Outcomes {
        Outcomes(self.unseen & Card::tier_set(tier))
    }

    pub(crate) fn deck_size(&self, tier: usize) -> u32 {
        self.unseen(tier).count() - self.unknown_count(tier)
    }

    pub(super) fn unknown_count(&self, tier: usize) -> u32 {
        let unknown = Some(Held::Unknown(tier as u8));
        self.players.iter().flat_map(|p| p.reserved).map(|held| u32::from(held == unknown)).sum()
    }

    /// The tier of a blind card that the mover holds and has not looked at.
    pub(super) fn unnamed_tier(&self) -> Option<usize> {
        self.mover().held().find_map(|held| match held {
            Held::Unknown(tier) => Some(tier.into()),
            _ => None,
        })
    }

    /// Gives an unknown card of `seat` its face. False if it holds none that could be `card`.
    pub(super) fn name_blind(&mut self, seat: usize, card: Card) -> bool {
        if self.unseen & card.bit() == 0 {
            return false;
        }
        let unknown = Some(Held::Unknown(card.tier() as u8));
        let place = self.players[seat].reserved.iter_mut().find(|held| **held == unknown);
        let Some(place) = place else { return false };
        *place = Some(Held::Blind(card));
        self.unseen ^= card.bit();
        true
    }

    /// As the player in `seat` knows it, whoever is to move.
    pub(crate) fn seen_from(&self, seat: usize) -> Self {
        let mut view = *self;
        for held in view.players[1 - seat].reserved.iter_mut().flatten() {
            if let Held::Blind(card) = *held {
                *held = Held::Unknown(card.tier() as u8);
                view.unseen |= card.bit();
            }
        }
        view
    }

    /// Whether the last turn ended the game on points or on passes.
    pub(super) fn is_decided(&self) -> bool {
        self.passes >= 2 || (self.seat() == 0 && self.top_points() >= WINNING_POINTS)
    }

    pub(crate) fn is_endless(&self) -> bool {
        self.stage == Stage::Over && !self.is_decided()
    }

    /// Seat 0's lead in points. A win on fewer cards counts as 1.
    fn margin(&self) -> i32 {
        let [first, second] = self.players.map(|p| (i32::from(p.points), p.bonuses.total()));
        match first.0 - second.0 {
            _ if self.is_endless() => 0,
            0 => second.1.cmp(&first.1) as i32,
            lead => lead,
        }
    }

    fn actions(&self) -> Moves<Move> {
        let mover = self.mover();
        let present = self.bank.colours();
        let mut moves = Moves::new();
        for card in self.cards_for(mover) {
            if mover.shortfall(card) == 0 {
                moves.push(Move::buy(card));
            }
        }
        match present.count_ones() {
            0 => {}
            1 | 2 => moves.push(Move::Take(present)),
            _ => {
                moves.extend(TRIPLES.into_iter().filter(|set| set & !present == 0).map(Move::Take))
            }
        }
        let full_piles = (0..COLOURS as u8).filter(|&colour| self.bank.get(colour.into()) >= 4);
        moves.extend(full_piles.map(Move::TakeTwo));
        if mover.can_reserve() {
            moves.extend(self.market.into_iter().flatten().map(Move::Reserve));
            let decks = (0..TIERS as u8).filter(|&tier| self.deck_size(tier.into()) > 0);
            moves.extend(decks.map(Move::ReserveBlind));
        }
        if moves.is_empty() {
            moves.push(Move::Pass);
        }
        moves
    }

    /// Says why a move is illegal, if it is.
    pub(crate) fn check(&self, wanted: Move) -> Result<()> {
        let mover = self.mover();
        let tokens = self.mover().tokens;
        match (self.stage, wanted) {
            (Stage::Over, _) => bail!("the game is over"),
            (Stage::Refill(_), _) => bail!("the market awaits a card; name it with reveal:CARD"),
            (Stage::Act, Move::Buy(card, payment)) => {
                ensure!(
                    self.cards_for(mover).any(|offered| offered == card),
                    "{card} is neither in the market nor reserved by the mover"
                );
                ensure!(mover.shortfall(card) == 0, "the mover lacks {}", mover.lacks(card));
                let owed = mover.owes(card);
                let gold = payment.replaced().unwrap_or(mover.lacks(card));
                ensure!(owed.covers(gold), "the mover owes only '{owed}'");
                ensure!(
                    tokens.covers(owed - gold + Gems::of(GOLD, gold.total())),
                    "the mover cannot pay that way with {tokens}"
                );
                Ok(())
            }
            _ if self.moves().contains(&wanted) => Ok(()),
            (Stage::Return, Move::Return(_)) => bail!("the mover holds only {tokens}"),
            (Stage::Return, _) => bail!("the mover must return a token first"),
            (Stage::Noble, Move::Noble(_)) => bail!("that noble cannot visit the mover"),
            (Stage::Noble, _) => bail!("the mover must choose a noble first"),
            (_, Move::Return(_)) => bail!("the mover has no more than {TOKEN_LIMIT} tokens"),
            (_, Move::Noble(_)) => bail!("there is no noble to choose"),
            (_, Move::Pass) => bail!("the mover has a move"),
            (_, Move::TakeTwo(_)) => bail!("that pile has fewer than four tokens"),
            (_, Move::Take(_)) if self.bank.covers(wanted.taken()) => {
                bail!("three colours must be taken, or all that the bank has")
            }
            (_, Move::Take(_)) => bail!("the bank has only '{}'", self.bank.without_gold()),
            _ if !mover.can_reserve() => bail!("the mover holds three reserved cards"),
            (_, Move::Reserve(card)) => bail!("{card} is not in the market"),
            (_, Move::ReserveBlind(_)) => bail!("that deck is empty"),
        }
    }

    fn take(&mut self, tokens: Gems) {
        self.bank -= tokens;
        self.players[self.seat()].tokens += tokens;
    }

    fn pay(&mut self, tokens: Gems) {
        self.players[self.seat()].tokens -= tokens;
        self.bank += tokens;
    }

    fn reserve(&mut self, card: Held) {
        self.players[self.seat()].hold(card);
        self.take(self.bank.at_most(Gems::of(GOLD, 1)));
    }

    /// Takes a card from the market or from the mover's hand, and goes on with the turn.
    fn remove(&mut self, card: Card) {
        if let Some(slot) = self.market.iter().position(|&offered| offered == Some(card)) {
            self.market[slot] = None;
            if self.deck_size(card.tier()) > 0 {
                self.stage = Stage::Refill(slot as u8);
                return;
            }
        } else {
            let hand = &mut self.players[self.seat()].reserved;
            if let Some(place) =
                hand.iter().position(|held| held.and_then(Held::card) == Some(card))
            {
                hand[place] = None;
                hand[place..].rotate_left(1);
            }
        }
        self.wind_up();
    }

    /// Goes on to the returns, the nobles or the next turn.
    fn wind_up(&mut self) {
        if self.mover().tokens.total() > TOKEN_LIMIT {
            self.stage = Stage::Return;
            return;
        }
        let mut willing = self.nobles_for(self.mover().bonuses);
        match (willing.next(), willing.next()) {
            (Some(_), Some(_)) => self.stage = Stage::Noble,
            (visitor, _) => self.end_turn(visitor),
        }
    }

    fn end_turn(&mut self, visitor: Option<Noble>) {
        if let Some(noble) = visitor {
            self.nobles ^= noble.bit();
            self.players[self.seat()].host(noble);
        }
        self.turn += 1;
        let over = self.is_decided() || self.turn >= TURN_LIMIT;
        self.stage = if over { Stage::Over } else { Stage::Act };
    }
}

impl State for Position {
    type Move = Move;

    fn seat(&self) -> usize {
        usize::from(self.turn % 2)
    }

    fn next(&self) -> Next {
        let drawn_from = match self.stage {
            Stage::Over => return Next::Over(self.margin()),
            Stage::Refill(slot) => Some(usize::from(slot) / SLOTS_PER_TIER),
            _ => self.unnamed_tier(),
        };
        drawn_from.map_or(Next::Decision, |tier| Next::Chance(self.unseen(tier)))
    }

    /// Each buy is listed once, with the least gold.
    fn moves(&self) -> Moves<Move> {
        let mover = self.mover();
        match self.stage {
            Stage::Act => self.actions(),
            Stage::Return => {
                let held = (0..=GOLD as u8).filter(|&colour| mover.tokens.get(colour.into()) > 0);
                held.map(Move::Return).collect()
            }
            Stage::Noble => self.nobles_for(mover.bonuses).map(Move::Noble).collect(),
            Stage::Refill(_) | Stage::Over => Moves::new(),
        }
    }

    fn apply(&mut self, legal: Move) {
        if self.stage == Stage::Act {
            self.passes = if legal == Move::Pass { self.passes + 1 } else { 0 };
        }
        match legal {
            Move::Take(_) | Move::TakeTwo(_) => self.take(legal.taken()),
            Move::ReserveBlind(tier) => self.reserve(Held::Unknown(tier)),
            Move::Return(colour) => self.pay(Gems::of(colour.into(), 1)),
            Move::Pass => {}
            Move::Noble(noble) => return self.end_turn(Some(noble)),
            Move::Reserve(card) => {
                self.reserve(Held::Open(card));
                return self.remove(card);
            }
            Move::Buy(card, payment) => {
                let gold = payment.replaced().unwrap_or(self.mover().lacks(card));
                self.pay(self.mover().owes(card) - gold + Gems::of(GOLD, gold.total()));
                self.players[self.seat()].gain(card);
                return self.remove(card);
            }
        }
        self.wind_up();
    }

    fn draws(&self, legal: Move) -> bool {
        matches!(legal, Move::Buy(card, _) | Move::Reserve(card)
            if self.market.contains(&Some(card)) && self.deck_size(card.tier()) > 0)
    }

    fn reveal(&mut self, outcome: u8) {
        let card = Card(outcome);
        if let Stage::Refill(slot) = self.stage {
            self.market[usize::from(slot)] = Some(card);
            self.unseen ^= card.bit();
            self.wind_up();
        } else {
            self.name_blind(self.seat(), card);
        }
    }

    fn view(&self) -> Self {
        self.seen_from(self.seat())
    }

    fn progress(&self) -> u32 {
        self.turn.into()
    }
}

impl Playable for Position {
    type Game = Table;

    const GAME: &str = "splendor";
    const RULES: &[(&str, Rule<Self>)] =
        &[("teacher", rule_based::teacher), ("greedy", rule_based::greedy)];

    fn start(rng: &mut Rng) -> Self {
        Deal::shuffled(rng).start()
    }

    fn code(legal: Move) -> u8 {
        legal.code()
    }

    fn horizon(&self) -> Horizon {
        /// Of one player in a long game.
        const DECISIONS: u32 = 34;
        /// However late it is, time is kept for this many more.
        const IN_RESERVE: u32 = 8;
        Horizon::Decisions(DECISIONS.saturating_sub(u32::from(self.turn) / 2).max(IN_RESERVE))
    }

    fn leading_points(&self) -> Option<u8> {
        Some(self.top_points())
    }
}
