//! Moves and cards as people say them: `take red green blue`, `buy 2.3`, `red 2 white 1 green`.

mod faces;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result, bail, ensure};

pub use faces::{card_in, face, noble_among, price};

use super::moves::Payment;
use super::{Card, GOLD, Gems, Held, Move, Position, SLOTS_PER_TIER, Stage, TIERS, letter};
use crate::games::State;

pub const COLOUR_NAMES: [&str; 6] = ["white", "blue", "green", "red", "black", "gold"];
const GEM_NAMES: [&str; 6] = ["diamond", "sapphire", "emerald", "ruby", "onyx", "yellow"];
/// A shorter run of letters has a colour for each.
const SHORTEST_NAME: usize = 3;

/// A colour or a count.
#[derive(Clone, Copy)]
enum Word {
    Colour(usize),
    Count(u8),
}

fn words(text: &str) -> Result<Vec<Word>> {
    let mut words = Vec::new();
    let text = text.to_lowercase();
    for piece in text
        .split(|c: char| !c.is_alphanumeric())
        .flat_map(|it| it.split_inclusive(|c: char| c.is_ascii_digit()))
    {
        let letters = piece.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_named = |name: &str| {
            letters.len() >= SHORTEST_NAME && name.starts_with(letters.trim_end_matches('s'))
        };
        if let Some(colour) =
            (0..=GOLD).find(|&at| is_named(COLOUR_NAMES[at]) || is_named(GEM_NAMES[at]))
        {
            words.push(Word::Colour(colour));
        } else if let Some(count) =
            ["one", "two", "three"].iter().position(|&number| number == letters)
        {
            words.push(Word::Count(count as u8 + 1));
        } else if letters != "and" {
            for one in letters.chars() {
                let colour = super::gems::colour_of(one).ok().with_context(|| {
                    format!("'{letters:.20}' is not white, blue, green, red, black or gold (w u g r k d)")
                })?;
                words.push(Word::Colour(colour));
            }
        }
        words.extend(piece[letters.len()..].parse().ok().map(Word::Count));
    }
    Ok(words)
}

/// Each colour, with its count if it has one. Counts all stand before their colours, or all after.
fn amounts(words: &[Word]) -> Result<Vec<(usize, Option<u8>)>> {
    let counts_lead = matches!(words.last(), Some(Word::Colour(_)))
        && matches!(words.first(), Some(Word::Count(_)));
    let mut amounts: Vec<(usize, Option<u8>)> = Vec::new();
    let mut ordered = words.to_vec();
    if counts_lead {
        ordered.reverse();
    }
    for word in ordered {
        match (word, amounts.last_mut()) {
            (Word::Colour(colour), _) => amounts.push((colour, None)),
            (Word::Count(count), Some((_, its @ None))) => *its = Some(count),
            (Word::Count(count), _) => {
                bail!("the count {count} has no colour; write 2 red 1 blue, or r2 u1")
            }
        }
    }
    Ok(amounts)
}

fn tokens(text: &str) -> Result<Gems> {
    let letters =
        |(colour, count): (usize, Option<u8>)| format!("{}{}", letter(colour), count.unwrap_or(1));
    amounts(&words(text)?)?.into_iter().map(letters).collect::<String>().parse()
}

/// As `2 red` or `white blue green`.
pub fn spell(tokens: Gems) -> String {
    let one = |colour: usize| match tokens.get(colour) {
        0 => None,
        1 => Some(COLOUR_NAMES[colour].to_owned()),
        count => Some(format!("{count} {}", COLOUR_NAMES[colour])),
    };
    (0..=GOLD).filter_map(one).collect::<Vec<_>>().join(" ")
}

impl Position {
    /// What may be typed now.
    pub(crate) fn examples(&self) -> &'static str {
        match self.stage {
            Stage::Return => "return red",
            Stage::Noble => "noble 1",
            _ if self.moves()[..] == [Move::Pass] => "pass",
            _ => "take red green blue, take 2 red, buy 2.3, buy h1, reserve 2.3, reserve 2",
        }
    }

    /// The decisions in a line such as `take red green blue`. They have yet to be checked.
    pub(crate) fn understand(&self, line: &str) -> Result<Vec<Move>> {
        let line = line.trim().to_lowercase();
        let (verb, rest) =
            line.split_at(line.find(|c: char| !c.is_alphabetic()).unwrap_or(line.len()));
        let rest = rest.trim_start_matches([' ', ':']);
        let is = |whole: &str| !verb.is_empty() && whole.starts_with(verb);
        Ok(match self.stage {
            Stage::Return if is("return") && !rest.is_empty() => returns(rest)?,
            Stage::Return if tokens(&line).is_ok() => returns(&line)?,
            _ if is("take") => vec![take(tokens(rest)?)?],
            _ if is("buy") => vec![self.purchase(rest)?],
            _ if is("reserve") => vec![self.reservation(rest)?],
            _ if is("return") => returns(rest)?,
            _ if is("noble") => {
                let noble = rest
                    .parse()
                    .ok()
                    .and_then(|number: usize| self.nobles().nth(number.checked_sub(1)?));
                vec![Move::Noble(noble.context("give the noble's number, as in noble 1")?)]
            }
            _ if is("pass") => vec![Move::Pass],
            _ => bail!("'{line:.20}' is no move; try {}", self.examples()),
        })
    }

    /// The card in a place such as `2.3`.
    fn offered(&self, place: &str) -> Result<Card> {
        let digits: Vec<usize> = place
            .chars()
            .filter(|c| !". ,-".contains(*c))
            .map(|c| c.to_digit(10).unwrap_or(0) as usize)
            .collect();
        let &[tier @ 1..=TIERS, slot @ 1..=SLOTS_PER_TIER] = &digits[..] else {
            bail!(
                "'{place:.20}' is no place; the market goes from 1.1 to 3.4, and a hand from h1 to h3"
            );
        };
        self.market[(tier - 1) * SLOTS_PER_TIER + slot - 1].context("that place is empty")
    }

    fn reservation(&self, place: &str) -> Result<Move> {
        match place.trim_start_matches("deck").trim().parse::<u8>() {
            Ok(tier @ 1..=3) => Ok(Move::ReserveBlind(tier - 1)),
            _ => self.offered(place).map(Move::Reserve),
        }
    }

    /// `2.3` or `h1`, then the face if it is not known, and then `gold for red` if that is a choice.
    fn purchase(&self, text: &str) -> Result<Move> {
        let (place, gold) =
            text.split_once("gold for").map_or((text, None), |(place, gold)| (place, Some(gold)));
        let payment = gold.map_or(Ok(Payment::LEAST_GOLD), |gold| Payment::new(tokens(gold)?))?;
        let Some(in_hand) = place.strip_prefix("hand").or(place.strip_prefix('h')).map(str::trim)
        else {
            return Ok(Move::Buy(self.offered(place.trim())?, payment));
        };
        let (number, shown) = in_hand.split_at_checked(1).unwrap_or_default();
        let held = number
            .parse()
            .ok()
            .and_then(|number: usize| self.mover().held().nth(number.checked_sub(1)?));
        let card = match held.context("there is no such card in the hand")? {
            Held::Open(card) | Held::Blind(card) => card,
            Held::Unknown(_) if shown.trim().is_empty() => {
                bail!("say what the card is too, as in buy h{number} red w3")
            }
            Held::Unknown(tier) => card_in(tier.into(), self.unseen(tier.into()), shown)?,
        };
        Ok(Move::Buy(card, payment))
    }

    /// A move of this position as it can be typed, with the face of its card.
    pub(crate) fn say(&self, played: Move) -> String {
        let place = |card: Card| {
            let slot = self.market.iter().position(|&offered| offered == Some(card));
            let held = self.mover().held().position(|held| {
                held.card() == Some(card) || held == Held::Unknown(card.tier() as u8)
            });
            let place = slot
                .map(|slot| format!("{}.{}", slot / SLOTS_PER_TIER + 1, slot % SLOTS_PER_TIER + 1));
            format!("{} ({})", place.unwrap_or(format!("h{}", held.unwrap_or(0) + 1)), face(card))
        };
        match played {
            Move::Take(_) | Move::TakeTwo(_) => format!("take {}", spell(played.taken())),
            Move::Buy(card, _) => format!("buy {}", place(card)),
            Move::Reserve(card) => format!("reserve {}", place(card)),
            Move::ReserveBlind(tier) => format!("reserve {} (from the deck)", tier + 1),
            Move::Return(colour) => format!("return {}", COLOUR_NAMES[usize::from(colour)]),
            Move::Noble(noble) => {
                let number = self.nobles().position(|other| other == noble).unwrap_or(0) + 1;
                format!("noble {number} ({})", price(noble.needs()))
            }
            Move::Pass => "pass".into(),
        }
    }
}

fn take(wanted: Gems) -> Result<Move> {
    format!("take:{wanted}")
        .parse()
        .ok()
        .context("take three different colours, or two of one, and no gold")
}

fn returns(text: &str) -> Result<Vec<Move>> {
    let given = tokens(text)?;
    ensure!(given != Gems::NONE, "say which token, as in return red");
    let each =
        |colour: usize| std::iter::repeat_n(Move::Return(colour as u8), given.get(colour).into());
    Ok((0..=GOLD).flat_map(each).collect())
}
