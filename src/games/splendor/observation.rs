//! Splendor for other people's networks: one row of numbers, and 70 actions.
//!
//! An action names a place, such as the third card of the market, and the observation describes
//! what lies in that place. Users' networks depend on both layouts, so neither may change.

use super::{
    COLOURS, GOLD, Gems, Held, Move, NOBLES_IN_PLAY, Player, Position, SLOTS_PER_TIER, Stage,
    TIERS, TRIPLES,
};
use crate::games::State;
use crate::games::observation::Observe;

/// Counts are divided by these, so that every number lies between 0 and 5 and most are below 1.
const GEM_UNIT: f32 = 5.0;
const POINT_UNIT: f32 = 5.0;
const DECK_UNIT: f32 = 10.0;
const TURN_UNIT: f32 = 40.0;

const MARKET_SLOTS: usize = TIERS * SLOTS_PER_TIER;
const HAND_SLOTS: usize = 3;
/// The numbers that describe a card's face: its bonus, its points and its cost.
const FACE_SIZE: usize = COLOURS + 1 + COLOURS;
/// Before the face come the tier, and whether the card was reserved from a deck.
const CARD_SIZE: usize = TIERS + 1 + FACE_SIZE;

/// Every set of two colours, as bits, in the same order as [`TRIPLES`].
const PAIRS: [u8; 10] = [3, 5, 9, 17, 6, 10, 18, 12, 20, 24];

/// The first action of each kind.
const TAKE_THREE_COLOURS: usize = 0;
const TAKE_TWO_COLOURS: usize = TAKE_THREE_COLOURS + TRIPLES.len();
const TAKE_ONE_COLOUR: usize = TAKE_TWO_COLOURS + PAIRS.len();
const TAKE_TWO_ALIKE: usize = TAKE_ONE_COLOUR + COLOURS;
const BUY_FROM_MARKET: usize = TAKE_TWO_ALIKE + COLOURS;
const BUY_FROM_HAND: usize = BUY_FROM_MARKET + MARKET_SLOTS;
const RESERVE_FROM_MARKET: usize = BUY_FROM_HAND + HAND_SLOTS;
const RESERVE_FROM_DECK: usize = RESERVE_FROM_MARKET + MARKET_SLOTS;
const RETURN: usize = RESERVE_FROM_DECK + TIERS;
const CHOOSE_NOBLE: usize = RETURN + GOLD + 1;
const PASS: usize = CHOOSE_NOBLE + NOBLES_IN_PLAY;

/// Fills an observation from its start. What it skips stays zero.
struct Writer<'a> {
    observation: &'a mut [f32],
    filled: usize,
}

impl Writer<'_> {
    fn skip(&mut self, count: usize) {
        self.filled += count;
    }

    fn number(&mut self, number: f32) {
        self.observation[self.filled] = number;
        self.skip(1);
    }

    fn flag(&mut self, holds: bool) {
        self.number(holds.into());
    }

    fn one_hot(&mut self, chosen: usize, choices: usize) {
        self.observation[self.filled + chosen] = 1.0;
        self.skip(choices);
    }

    fn colours(&mut self, gems: Gems) {
        for colour in 0..COLOURS {
            self.number(f32::from(gems.get(colour)) / GEM_UNIT);
        }
    }

    fn tokens(&mut self, tokens: Gems) {
        self.colours(tokens);
        self.number(f32::from(tokens.get(GOLD)) / GEM_UNIT);
    }

    fn player(&mut self, player: &Player) {
        self.tokens(player.tokens);
        self.colours(player.bonuses);
        self.number(f32::from(player.points) / POINT_UNIT);
    }

    fn card(&mut self, held: Option<Held>) {
        let tier = match held {
            None => return self.skip(CARD_SIZE),
            Some(Held::Open(card) | Held::Blind(card)) => card.tier(),
            Some(Held::Unknown(tier)) => tier.into(),
        };
        self.one_hot(tier, TIERS);
        self.flag(!matches!(held, Some(Held::Open(_))));
        let Some(card) = held.and_then(Held::card) else { return self.skip(FACE_SIZE) };
        self.one_hot(card.bonus(), COLOURS);
        self.number(f32::from(card.points()) / POINT_UNIT);
        self.colours(card.cost());
    }
}

/// The place of an item that the rules say is there.
fn place_of<T: PartialEq>(wanted: T, items: impl IntoIterator<Item = T>) -> usize {
    items.into_iter().position(|item| item == wanted).unwrap_or(0)
}

impl Observe for Position {
    const SHAPE: &[usize] = &[Self::OBSERVATION_SIZE];
    const OBSERVATION_SIZE: usize = 324;
    const ACTIONS: usize = PASS + 1;

    fn observe(&self, seat: usize, observation: &mut [f32]) {
        let view = self.seen_from(seat);
        let players = [&view.players[seat], &view.players[1 - seat]];
        let mut writer = Writer { observation, filled: 0 };
        writer.tokens(view.bank);
        for player in players {
            writer.player(player);
        }
        for card in view.market {
            writer.card(card.map(Held::Open));
        }
        for held in players.into_iter().flat_map(|player| player.reserved) {
            writer.card(held);
        }
        let mut nobles = view.nobles();
        for _ in 0..NOBLES_IN_PLAY {
            writer.colours(nobles.next().map_or(Gems::NONE, |noble| noble.needs()));
        }
        for tier in 0..TIERS {
            writer.number(view.deck_size(tier) as f32 / DECK_UNIT);
        }
        writer.flag(seat == 0);
        writer.flag(seat == view.seat());
        writer.flag(view.stage == Stage::Return);
        writer.flag(view.stage == Stage::Noble);
        writer.number(f32::from(view.turn) / TURN_UNIT);
        writer.number(view.passes.into());
        debug_assert_eq!(writer.filled, Self::OBSERVATION_SIZE);
    }

    fn action(&self, legal: Move) -> usize {
        match legal {
            Move::Take(colours) => match colours.count_ones() {
                3 => TAKE_THREE_COLOURS + place_of(colours, TRIPLES),
                2 => TAKE_TWO_COLOURS + place_of(colours, PAIRS),
                _ => TAKE_ONE_COLOUR + colours.trailing_zeros() as usize,
            },
            Move::TakeTwo(colour) => TAKE_TWO_ALIKE + usize::from(colour),
            Move::Buy(card, _) if self.market.contains(&Some(card)) => {
                BUY_FROM_MARKET + place_of(Some(card), self.market)
            }
            Move::Buy(card, _) => {
                BUY_FROM_HAND + place_of(Some(card), self.mover().held().map(Held::card))
            }
            Move::Reserve(card) => RESERVE_FROM_MARKET + place_of(Some(card), self.market),
            Move::ReserveBlind(tier) => RESERVE_FROM_DECK + usize::from(tier),
            Move::Return(colour) => RETURN + usize::from(colour),
            Move::Noble(noble) => CHOOSE_NOBLE + place_of(noble, self.nobles()),
            Move::Pass => PASS,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::splendor::Table;
    use crate::games::splendor::tests::random_game;
    use crate::random;
    use rand::RngExt;

    #[test]
    fn each_legal_move_has_its_own_action_and_the_numbers_stay_in_range() {
        let mut is_used = [false; Position::ACTIONS];
        for table in (0..60).flat_map(random_game) {
            let view = table.mover_view();
            for legal in table.legal_moves() {
                assert_eq!(view.move_of(view.action(legal)), Some(legal));
                is_used[view.action(legal)] = true;
            }
            let legal_actions = view.action_mask().into_iter().filter(|&is_legal| is_legal);
            assert_eq!(legal_actions.count(), table.legal_moves().len());
            assert!(view.observation().iter().all(|number| (0.0..=5.0).contains(number)));
        }
        assert!(is_used[..CHOOSE_NOBLE].iter().all(|&is_used| is_used));
    }

    #[test]
    fn an_observation_shows_nothing_that_is_hidden_from_the_mover() {
        let mut rng = random::stream(1, 0);
        let mut with_blind_cards = 0;
        for table in (0..10).flat_map(random_game) {
            let other = Table::imagined(table.mover_view(), rng.random());
            with_blind_cards += usize::from(other.position() != table.position());
            assert_eq!(other.position().observation(), table.position().observation());
        }
        assert!(with_blind_cards > 0);
    }
}
