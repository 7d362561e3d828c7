//! The position text, and the checks that a position could arise in a game.

use std::fmt::{self, Display};
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};

use super::cards::{Card, Noble, TIERS, parse_tier};
use super::gems::{GOLD, Gems};
use super::player::{Held, Player};
use super::position::{
    ALL_TOKENS, NOBLES_IN_PLAY, Position, SLOTS_PER_TIER, Stage, TOKEN_LIMIT, TURN_LIMIT,
    WINNING_POINTS,
};
use crate::games::{Outcomes, State};

const FIELDS: [&str; 9] =
    ["market", "nobles", "tokens", "bought", "reserved", "visited", "turn", "passes", "choose"];

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let text = items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",");
    if text.is_empty() { "-".into() } else { text }
}

impl Display for Held {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Open(card) => write!(out, "{card}"),
            Self::Blind(card) => write!(out, "{card}*"),
            Self::Unknown(tier) => write!(out, "L{}", tier + 1),
        }
    }
}

impl FromStr for Held {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text.strip_suffix('*') {
            Some(card) => Self::Blind(card.parse()?),
            None if text.starts_with(['L', 'l']) => Self::Unknown(parse_tier(text)? as u8),
            None => Self::Open(text.parse()?),
        })
    }
}

impl Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let slot = |(slot, card): (u8, Option<Card>)| match card {
            Some(card) => card.to_string(),
            None => if self.stage == Stage::Refill(slot) { "?" } else { "-" }.into(),
        };
        let both = |part: fn(&Player) -> String| self.players.each_ref().map(part).join("/");
        write!(
            out,
            "market:{} nobles:{} tokens:{} bought:{} reserved:{} visited:{} turn:{}",
            list((0..).zip(self.market).map(slot)),
            list(self.nobles()),
            both(|player| list([player.tokens])),
            both(|player| list(Outcomes(player.bought).iter().map(Card))),
            both(|player| list(player.held())),
            both(|player| list(Noble::all_in(player.visitors))),
            self.turn
        )?;
        if self.passes > 0 {
            write!(out, " passes:{}", self.passes)?;
        }
        if self.stage == Stage::Noble {
            write!(out, " choose:noble")?;
        }
        Ok(())
    }
}

fn items<T: FromStr<Err = Error>>(text: &str) -> Result<Vec<T>> {
    if text == "-" { Ok(Vec::new()) } else { text.split(',').map(str::parse).collect() }
}

/// A position while its fields are read.
struct Setup {
    position: Position,
    /// A bit for each noble that has been named.
    nobles: u16,
    chooses_noble: bool,
}

impl Setup {
    fn place(&mut self, card: Card) -> Result<Card> {
        ensure!(self.position.unseen & card.bit() != 0, "{card} appears twice");
        self.position.unseen ^= card.bit();
        Ok(card)
    }

    fn seat(&mut self, noble: Noble) -> Result<Noble> {
        ensure!(self.nobles & noble.bit() == 0, "{noble} appears twice");
        self.nobles |= noble.bit();
        Ok(noble)
    }

    fn read(&mut self, field: &str, value: &str) -> Result<()> {
        let number = |max: u8| {
            let number = value.parse().ok().filter(|&number| number <= max);
            number.with_context(|| format!("'{value:.20}' is not a number from 0 to {max}"))
        };
        match field {
            "market" => self.read_market(value)?,
            "nobles" => {
                for noble in items(value)? {
                    self.position.nobles |= self.seat(noble)?.bit();
                }
            }
            "turn" => self.position.turn = number(TURN_LIMIT)?,
            "passes" => self.position.passes = number(2)?,
            "choose" => {
                ensure!(value.eq_ignore_ascii_case("noble"), "the only value is 'noble'");
                self.chooses_noble = true;
            }
            _ => {
                let (first, second) =
                    value.split_once('/').context("give both players, with a / between them")?;
                self.position.players[0] = self.read_player(0, field, first)?;
                self.position.players[1] = self.read_player(1, field, second)?;
            }
        }
        Ok(())
    }

    fn read_market(&mut self, text: &str) -> Result<()> {
        let slots: Vec<&str> = text.split(',').collect();
        ensure!(slots.len() == self.position.market.len(), "it has {} slots, not 12", slots.len());
        for (slot, text) in slots.into_iter().enumerate() {
            if text == "?" {
                ensure!(self.position.stage == Stage::Act, "only one slot can await a card");
                self.position.stage = Stage::Refill(slot as u8);
            } else if text != "-" {
                let card = self.place(text.parse()?)?;
                let tier = slot / SLOTS_PER_TIER;
                ensure!(card.tier() == tier, "{card} is not of tier {}", tier + 1);
                self.position.market[slot] = Some(card);
            }
        }
        Ok(())
    }

    fn read_player(&mut self, seat: usize, field: &str, text: &str) -> Result<Player> {
        let mut player = self.position.players[seat];
        match field {
            "tokens" => player.tokens = if text == "-" { Gems::NONE } else { text.parse()? },
            "bought" => {
                for card in items(text)? {
                    player.gain(self.place(card)?);
                }
            }
            "visited" => {
                for noble in items(text)? {
                    player.host(self.seat(noble)?);
                }
            }
            _ => {
                let hand: Vec<Held> = items(text)?;
                ensure!(hand.len() <= player.reserved.len(), "a player holds at most three cards");
                for (place, held) in player.reserved.iter_mut().zip(hand) {
                    held.card().map(|card| self.place(card)).transpose()?;
                    *place = Some(held);
                }
            }
        }
        Ok(player)
    }

    /// Works out the bank and the stage, and checks the whole.
    fn finish(self) -> Result<Position> {
        let Self { mut position, nobles, chooses_noble } = self;
        let count = nobles.count_ones() as usize;
        ensure!(count == NOBLES_IN_PLAY, "there are {count} nobles, not {NOBLES_IN_PLAY}");
        let held = position.players[0].tokens + position.players[1].tokens;
        let excess = held.beyond(ALL_TOKENS);
        ensure!(excess == Gems::NONE, "the players hold more tokens than exist: {excess} too many");
        position.bank = ALL_TOKENS - held;

        let mover = *position.mover();
        if position.stage == Stage::Act && mover.tokens.total() > TOKEN_LIMIT {
            position.stage = Stage::Return;
        }
        if chooses_noble {
            let willing = position.nobles_for(mover.bonuses).count();
            ensure!(position.stage == Stage::Act && willing > 1, "there is no noble to choose");
            position.stage = Stage::Noble;
        }
        if position.stage == Stage::Act && (position.is_decided() || position.turn == TURN_LIMIT) {
            position.stage = Stage::Over;
        }
        let goes_on = position.opponent().points < WINNING_POINTS || position.seat() == 1;
        ensure!(
            position.stage == Stage::Over || (goes_on && position.turn < TURN_LIMIT),
            "a turn is under way after the end of the game"
        );
        let may_follow_pass = matches!(position.stage, Stage::Act | Stage::Noble | Stage::Over);
        ensure!(
            position.passes == 0 || (may_follow_pass && position.bank.colours() == 0),
            "nobody can have passed just now"
        );
        (0..TIERS).try_for_each(|tier| check_tier(&position, tier))?;
        for seat in 0..2 {
            check_player(&position, seat).with_context(|| format!("player {}", seat + 1))?;
        }
        Ok(position)
    }
}

fn check_tier(position: &Position, tier: usize) -> Result<()> {
    let name = tier + 1;
    ensure!(
        position.unknown_count(tier) <= position.unseen(tier).count(),
        "tier {name} has no card left to be a blind one"
    );
    let has_deck = position.deck_size(tier) > 0;
    for slot in tier * SLOTS_PER_TIER..name * SLOTS_PER_TIER {
        match (position.market[slot], position.stage == Stage::Refill(slot as u8), has_deck) {
            (None, false, true) => bail!("the market has a gap, but tier {name} has cards left"),
            (None, true, false) => bail!("the market awaits a card, but tier {name} has none left"),
            _ => {}
        }
    }
    Ok(())
}

fn check_player(position: &Position, seat: usize) -> Result<()> {
    let player = &position.players[seat];
    let is_mover = seat == position.seat();
    let has_acted = is_mover && !matches!(position.stage, Stage::Act | Stage::Over);
    let limit = match position.stage {
        Stage::Return if is_mover => TOKEN_LIMIT + 3,
        Stage::Refill(_) if is_mover => TOKEN_LIMIT + 1,
        _ => TOKEN_LIMIT,
    };
    ensure!(player.tokens.total() <= limit, "{} tokens are too many", player.tokens.total());
    for noble in Noble::all_in(player.visitors) {
        ensure!(player.bonuses.covers(noble.needs()), "{noble} has not been earned");
    }
    let won_earlier = seat == 1 && is_mover && position.stage == Stage::Act;
    ensure!(!won_earlier || player.points < WINNING_POINTS, "the game ended a turn ago");
    // Each action brings one card, or one reserve with its gold, or up to three tokens.
    let reserves = (player.held().count() as u8).max(player.tokens.get(GOLD));
    let dearest = Outcomes(player.bought).iter().map(|card| Card(card).cost().total()).max();
    let spent = (dearest.unwrap_or(0) + 1).saturating_sub(player.bonuses.total().max(1));
    let taken = (player.tokens.total() + spent).saturating_sub(reserves);
    let taken = taken.max(player.tokens.without_gold().total());
    let needed = player.bonuses.total() + reserves + taken.div_ceil(3);
    let actions = (position.turn + 1 - seat as u8) / 2 + u8::from(has_acted);
    ensure!(needed <= actions, "all that takes {needed} turns, but it has had {actions}");
    Ok(())
}

impl FromStr for Position {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self, crate::Error> {
        Self::read(text).map_err(|cause| crate::Error::classify(crate::Error::BadPosition, cause))
    }
}

impl Position {
    fn read(text: &str) -> Result<Self> {
        let position = Position {
            bank: ALL_TOKENS,
            players: Default::default(),
            market: Default::default(),
            stage: Stage::Act,
            turn: 0,
            passes: 0,
            nobles: 0,
            unseen: (0..TIERS).map(Card::tier_set).sum(),
        };
        let mut setup = Setup { position, nobles: 0, chooses_noble: false };
        let mut given = vec![];
        for word in text.split_whitespace() {
            let (name, value) = word.split_once(':').unwrap_or(("", word));
            let Some(field) = FIELDS.into_iter().find(|field| field.eq_ignore_ascii_case(name))
            else {
                bail!("'{word:.40}' is not a field of a Splendor position: {}", FIELDS.join(", "));
            };
            ensure!(!given.contains(&field), "{field} is given twice");
            given.push(field);
            setup.read(field, value).context(field)?;
        }
        ensure!(given.contains(&"market"), "a Splendor position needs its market");
        setup.finish().context("the position is impossible")
    }
}
