//! A person's game of Splendor, with every step of it so that any can be undone, and its file.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::speech::{card_in, face, noble_among, price};
use super::{Card, Held, NOBLES_IN_PLAY, Noble, SLOTS_PER_TIER, Stage, TIERS, Table};
use crate::games::{self, Game, Outcomes};

const VERSION: u32 = 1;
const MARKET: usize = TIERS * SLOTS_PER_TIER;

/// The file has one line of JSON.
#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    game: String,
    /// The person's: 1 moves first.
    seat: usize,
    /// The cards and the nobles of a real table, as far as they have been entered.
    setup: Option<Vec<String>>,
    /// In the words of UGI's `position`, once the game has begun.
    moves: Option<String>,
}

/// What a real table must be told next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Awaited {
    /// The card for this slot of the market.
    Market(usize),
    /// The face of the person's blind card of this tier.
    Blind(usize),
    /// With this many known.
    Noble(usize),
}

#[derive(Clone)]
pub struct Saved {
    /// The person's.
    pub seat: usize,
    /// The cards are at a real table, and the person enters both sides.
    pub is_real: bool,
    cards: Vec<Card>,
    nobles: Vec<Noble>,
    /// From the start to now. It is empty while a real table is being entered.
    pub tables: Vec<Table>,
}

impl Saved {
    /// Without a `seed`, it is a real table.
    pub fn new(seat: usize, seed: Option<u64>) -> Self {
        let tables = seed.map(Table::dealt).into_iter().collect();
        Self { seat, is_real: seed.is_none(), cards: Vec::new(), nobles: Vec::new(), tables }
    }

    pub fn read(text: &str) -> Result<Self> {
        let file: File = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .context("this is not a saved game of Splendor")?;
        ensure!(
            file.version == VERSION,
            "format version {} is unknown; this build reads {VERSION}",
            file.version
        );
        ensure!(
            file.game == "splendor" && (1..=2).contains(&file.seat),
            "this is not a saved game of Splendor"
        );
        let mut saved = Self { is_real: file.setup.is_some(), ..Self::new(file.seat - 1, None) };
        for (index, name) in file.setup.iter().flatten().enumerate() {
            match index {
                ..MARKET => saved.cards.push(name.parse()?),
                _ => saved.nobles.push(name.parse()?),
            }
        }
        match file.moves {
            Some(moves) => saved.tables = replay(&moves)?,
            None => ensure!(
                saved.is_real && saved.nobles.len() < NOBLES_IN_PLAY,
                "the moves are missing"
            ),
        }
        Ok(saved)
    }

    pub fn write(&self) -> String {
        let names =
            self.cards.iter().map(Card::to_string).chain(self.nobles.iter().map(Noble::to_string));
        let file = File {
            version: VERSION,
            game: "splendor".into(),
            seat: self.seat + 1,
            setup: self.is_real.then(|| names.collect()),
            moves: self.tables.last().map(Table::notation),
        };
        crate::text::json(&file) + "\n"
    }

    pub fn awaited(&self) -> Option<Awaited> {
        let Some(position) = self.tables.last().map(Table::position) else {
            let is_full = self.cards.len() == MARKET;
            return Some(if is_full {
                Awaited::Noble(self.nobles.len())
            } else {
                Awaited::Market(self.cards.len())
            });
        };
        match position.stage {
            Stage::Refill(slot) => Some(Awaited::Market(slot.into())),
            Stage::Over => None,
            _ => position.players[self.seat].held().find_map(|held| match held {
                Held::Unknown(tier) => Some(Awaited::Blind(tier.into())),
                _ => None,
            }),
        }
    }

    /// Enters what is awaited, and says what that was taken for. An error changes nothing.
    pub fn enter(&mut self, text: &str) -> Result<String> {
        let tier = match self.awaited().context("no card is awaited")? {
            Awaited::Market(slot) => slot / SLOTS_PER_TIER,
            Awaited::Blind(tier) => tier,
            Awaited::Noble(_) => return self.enter_noble(text),
        };
        let Some(mut table) = self.tables.last().cloned() else {
            let unseen =
                self.cards.iter().fold(Card::tier_set(tier), |set, card| set & !card.bit());
            let card = card_in(tier, Outcomes(unseen), text)?;
            self.cards.push(card);
            return Ok(face(card));
        };
        let card = card_in(tier, table.position().unseen(tier), text)?;
        table.follow(&format!("reveal:{card}"))?;
        self.tables.push(table);
        Ok(face(card))
    }

    fn enter_noble(&mut self, text: &str) -> Result<String> {
        let noble = noble_among(&self.nobles, text)?;
        let nobles = [&self.nobles[..], &[noble]].concat();
        if nobles.len() == NOBLES_IN_PLAY {
            let market: Vec<String> = self.cards.iter().map(Card::to_string).collect();
            let names: Vec<String> = nobles.iter().map(Noble::to_string).collect();
            self.tables =
                replay(&format!("fen market:{} nobles:{}", market.join(","), names.join(",")))?;
        }
        self.nobles = nobles;
        Ok(price(noble.needs()))
    }

    /// Plays the decisions of a typed line. An error changes nothing.
    pub fn play(&mut self, line: &str) -> Result<()> {
        let mut table = self.tables.last().context("the table is not complete")?.clone();
        let mut tables = Vec::new();
        let seat = table.mover();
        for wanted in table.position().understand(line)? {
            ensure!(table.mover() == seat, "that is more tokens than must go back");
            table
                .advance(wanted)
                .map_err(|cause| anyhow::anyhow!("{}", reason(&cause.to_string())))?;
            tables.push(table.clone());
        }
        self.tables.extend(tables);
        Ok(())
    }

    /// At a real table the latest entry goes, and otherwise all since the person's latest turn.
    pub fn undo(&mut self) -> Result<()> {
        let earlier = &self.tables[..self.tables.len().saturating_sub(1)];
        let is_own_turn =
            |table: &Table| table.mover() == self.seat && table.position().stage == Stage::Act;
        let kept = earlier.iter().rposition(|table| self.is_real || is_own_turn(table));
        if let Some(last) = kept {
            self.tables.truncate(last + 1);
        } else {
            ensure!(
                self.nobles.pop().is_some() || self.cards.pop().is_some(),
                "there is nothing to undo"
            );
            self.tables.clear();
        }
        Ok(())
    }
}

/// A refusal without the move in the notation, which the person did not use.
fn reason(refusal: &str) -> &str {
    refusal.split_once(" is illegal: ").map_or(refusal, |(_, reason)| reason)
}

/// The table at the start, and after each word of a game in the words of UGI's `position`.
pub fn replay(moves: &str) -> Result<Vec<Table>> {
    let mut tables = Vec::new();
    let last = games::read(moves, None, |table: &Table| tables.push(table.clone()))?;
    tables.push(last);
    Ok(tables)
}
