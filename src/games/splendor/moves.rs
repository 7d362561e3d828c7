//! Moves and their notation.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::cards::{Card, Noble, parse_tier};
use super::gems::{COLOURS, GOLD, Gems, letter};
use crate::Error;

/// One decision of Splendor, such as `take:WUG`. A turn is a main action, then any returns, then
/// perhaps the choice of a noble. A caller gets one from its text, or from a list of legal moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// One token of each colour whose bit is set.
    #[non_exhaustive]
    Take(u8),
    /// Two tokens of this colour.
    #[non_exhaustive]
    TakeTwo(u8),
    /// A card of the market.
    #[non_exhaustive]
    Reserve(Card),
    /// The top card of this tier's deck.
    #[non_exhaustive]
    ReserveBlind(u8),
    /// A card of the market or of the hand.
    #[non_exhaustive]
    Buy(Card, Payment),
    /// One token of this colour, or gold.
    #[non_exhaustive]
    Return(u8),
    /// One of several who would come.
    #[non_exhaustive]
    Noble(Noble),
    /// Legal only without another move.
    Pass,
}

/// How many tokens of each colour gold stands in for, in three bits each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Payment(u16);

impl Payment {
    /// Gold only for what the player lacks.
    pub const LEAST_GOLD: Self = Self(0);

    pub fn new(replaced: Gems) -> Result<Self> {
        ensure!(replaced.get(GOLD) == 0, "gold cannot stand in for gold");
        ensure!((1..=5).contains(&replaced.total()), "gold can stand in for 1 to 5 tokens");
        Ok(Self((0..COLOURS).map(|colour| u16::from(replaced.get(colour)) << (3 * colour)).sum()))
    }

    /// `None` for the least gold.
    pub fn replaced(self) -> Option<Gems> {
        let count = |colour| (self.0 >> (3 * colour) & 7) as u8;
        (self != Self::LEAST_GOLD).then(|| Gems::new(std::array::from_fn(count), 0))
    }
}

impl Move {
    pub(crate) const fn buy(card: Card) -> Self {
        Self::Buy(card, Payment::LEAST_GOLD)
    }

    /// The tokens that a take gives.
    pub(crate) fn taken(self) -> Gems {
        match self {
            Self::Take(colours) => Gems::of_set(colours),
            Self::TakeTwo(colour) => Gems::of(colour.into(), 2),
            _ => Gems::NONE,
        }
    }

    pub(super) fn code(self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Take(colours) => colours,
            Self::TakeTwo(colour) => 32 + colour,
            Self::ReserveBlind(tier) => 37 + tier,
            Self::Return(colour) => 40 + colour,
            Self::Noble(noble) => 46 + noble.0,
            Self::Reserve(card) => 56 + card.0,
            Self::Buy(card, _) => 146 + card.0,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Take(_) | Self::TakeTwo(_) => write!(out, "take:{}", self.taken()),
            Self::Reserve(card) => write!(out, "reserve:{card}"),
            Self::ReserveBlind(tier) => write!(out, "reserve:L{}", tier + 1),
            Self::Buy(card, payment) => {
                write!(out, "buy:{card}")?;
                let Some(replaced) = payment.replaced() else { return Ok(()) };
                write!(out, "/gold:")?;
                (0..COLOURS).filter(|&colour| replaced.get(colour) > 0).try_for_each(|colour| {
                    write!(out, "{}{}", letter(colour), replaced.get(colour))
                })
            }
            Self::Return(colour) => write!(out, "return:{}", letter(colour.into())),
            Self::Noble(noble) => write!(out, "noble:{noble}"),
            Self::Pass => write!(out, "pass"),
        }
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match parse_steps(text).map_err(|cause| Error::classify(Error::IllegalMove, cause))?[..] {
            [Step::Move(only)] => Ok(only),
            _ => Err(Error::IllegalMove(format!("'{text:.40}' is not one decision"))),
        }
    }
}

/// Something that happens at the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Move(Move),
    /// A card is turned up, or a blind card is named.
    Reveal(Card),
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Move(played) => played.fmt(out),
            Self::Reveal(card) => write!(out, "reveal:{card}"),
        }
    }
}

/// The steps of one word, such as `take:WUG/return:KK`.
pub fn parse_steps(word: &str) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for part in word.split('/') {
        let (verb, object) = part.split_once(':').unwrap_or((part, ""));
        match verb.to_ascii_lowercase().as_str() {
            "take" => steps.push(Step::Move(parse_take(object)?)),
            "reserve" if object.starts_with(['L', 'l']) => {
                steps.push(Step::Move(Move::ReserveBlind(parse_tier(object)? as u8)))
            }
            "reserve" => steps.push(Step::Move(Move::Reserve(object.parse()?))),
            "buy" => steps.push(Step::Move(Move::buy(object.parse()?))),
            "gold" => match steps.last_mut() {
                Some(Step::Move(Move::Buy(_, payment @ Payment::LEAST_GOLD))) => {
                    *payment = Payment::new(object.parse()?)?
                }
                _ => bail!("gold belongs after a buy, as in buy:C71/gold:W2U1"),
            },
            "return" => {
                let tokens: Gems = object.parse()?;
                ensure!(tokens != Gems::NONE, "return names no token");
                for colour in 0..=GOLD {
                    let one = Step::Move(Move::Return(colour as u8));
                    steps.extend(std::iter::repeat_n(one, tokens.get(colour).into()));
                }
            }
            "noble" => steps.push(Step::Move(Move::Noble(object.parse()?))),
            "reveal" => steps.push(Step::Reveal(object.parse()?)),
            "pass" if object.is_empty() => steps.push(Step::Move(Move::Pass)),
            _ => bail!("'{part:.40}' is not a move (take, reserve, buy, return, noble or pass)"),
        }
    }
    Ok(steps)
}

fn parse_take(text: &str) -> Result<Move> {
    let tokens: Gems = text.parse()?;
    let colours = tokens.colours();
    let readings = [Move::Take(colours), Move::TakeTwo(colours.trailing_zeros().min(4) as u8)];
    let is_count_allowed = (1..=3).contains(&tokens.total());
    let reading = readings.into_iter().find(|take| is_count_allowed && take.taken() == tokens);
    reading.with_context(|| {
        format!("take:{text:.20} is not up to three different colours or two of one, without gold")
    })
}
