//! What one player has.

use super::cards::{Card, NOBLE_POINTS, Noble};
use super::gems::{GOLD, Gems};

/// A reserved card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Held {
    /// From the market, so both players know it.
    Open(Card),
    /// From a deck, so only its owner knows it.
    Blind(Card),
    /// From this tier's deck, with a face that is not known here.
    Unknown(u8),
}

impl Held {
    pub fn card(self) -> Option<Card> {
        match self {
            Self::Open(card) | Self::Blind(card) => Some(card),
            Self::Unknown(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Player {
    pub tokens: Gems,
    pub bonuses: Gems,
    pub points: u8,
    /// Oldest first, without gaps.
    pub reserved: [Option<Held>; 3],
    /// A bit for each card.
    pub(super) bought: u128,
    /// A bit for each noble.
    pub(super) visitors: u16,
}

impl Player {
    pub fn held(&self) -> impl Iterator<Item = Held> {
        self.reserved.into_iter().flatten()
    }

    pub fn can_reserve(&self) -> bool {
        self.reserved[2].is_none()
    }

    /// The price after bonuses.
    pub fn owes(&self, card: Card) -> Gems {
        card.cost().beyond(self.bonuses)
    }

    /// What neither bonuses nor coloured tokens cover.
    pub fn lacks(&self, card: Card) -> Gems {
        card.cost().beyond(self.bonuses + self.tokens)
    }

    /// The tokens that are still missing when all the gold is spent.
    pub fn shortfall(&self, card: Card) -> u8 {
        self.lacks(card).total().saturating_sub(self.tokens.get(GOLD))
    }

    pub(super) fn gain(&mut self, card: Card) {
        self.bought |= card.bit();
        self.bonuses += Gems::of(card.bonus(), 1);
        self.points += card.points();
    }

    pub(super) fn host(&mut self, noble: Noble) {
        self.visitors |= noble.bit();
        self.points += NOBLE_POINTS;
    }

    pub(super) fn hold(&mut self, card: Held) {
        self.reserved[self.held().count()] = Some(card);
    }
}
