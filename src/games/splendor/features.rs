//! Splendor's features. Each card in the market or in a hand is a slot.
//!
//! A symmetry moves every colour some steps round the five. The nobles have that symmetry exactly
//! and the decks nearly, and the network never sees the decks.

use arrayvec::ArrayVec;

use crate::games::State;
use crate::games::features::{Action, Encoded, Inputs, Layout, ONE, Row};
use crate::games::splendor::{
    COLOURS, Card, GOLD, Gems, Held, Move, NOBLE_POINTS, NOBLES_IN_PLAY, Player, Position, Stage,
    TIERS, TOKEN_LIMIT, TRIPLES, WINNING_POINTS,
};

const GLOBALS: usize = 116;
const SLOT_FEATURES: usize = 48;
/// Of a slot's features, those that tell what the card means to one player.
const PROSPECT_FEATURES: usize = 18;
const EACH_COLOUR: Gems = Gems::of_set(0x1f);

/// The first policy output of each kind of move. The triples come before them.
const ONLY_OF_ITS_KIND: u8 = 10;
const TAKE_TWO: u8 = 11;
const RESERVE_BLIND: u8 = 16;
const RETURN: u8 = 19;
const BUY: u8 = 25;
const RESERVE: u8 = 26;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Market,
    OwnHand,
    OtherHand,
    Unknown,
}

/// What is worked out once for each player.
struct PlayerFacts<'a> {
    player: &'a Player,
    /// What each noble still asks for, the nearest first.
    nobles: ArrayVec<Gems, NOBLES_IN_PLAY>,
    /// By colour: how much one more bonus helps with the nobles.
    noble_help: [i16; COLOURS],
    /// A bit for each colour whose next bonus brings a noble.
    brings_noble: u8,
    affordable: u8,
    /// The most points that one buy brings: now, and after one more take.
    best: [u8; 2],
}

impl<'a> PlayerFacts<'a> {
    fn new(position: &Position, player: &'a Player) -> Self {
        let mut nobles: ArrayVec<Gems, NOBLES_IN_PLAY> =
            position.nobles().map(|noble| noble.needs().beyond(player.bonuses)).collect();
        nobles.sort_by_key(|missing| missing.total());
        let mut noble_help = [0; COLOURS];
        let mut brings_noble = 0;
        for missing in &nobles {
            let share = ONE / i16::from(missing.total().max(1));
            for (colour, help) in noble_help.iter_mut().enumerate() {
                *help += share * i16::from(missing.get(colour) > 0);
            }
            brings_noble |= match missing.total() {
                0 => 0x1f,
                1 => missing.colours(),
                _ => 0,
            };
        }
        Self { player, nobles, noble_help, brings_noble, affordable: 0, best: [0; 2] }
    }

    fn wins_with(&self, points: u8) -> bool {
        self.player.points + points >= WINNING_POINTS
    }
}

struct Encoder<'a> {
    position: &'a Position,
    steps: usize,
    /// A bit for each colour that can be taken once, and twice.
    piles: [u8; 2],
    /// By colour: the market's cards that one more bonus makes cheaper for the mover.
    demand: Gems,
}

impl Encoder<'_> {
    fn colour(&self, colour: usize) -> usize {
        if colour == GOLD { GOLD } else { (colour + self.steps) % COLOURS }
    }

    #[inline(always)]
    fn colours<const N: usize>(&self, row: &mut Row<N>, gems: Gems, unit: i16) {
        let counts = if self.steps == 0 { gems } else { gems.rotated(self.steps) }.bytes();
        counts[..COLOURS].iter().for_each(|&count| row.number(count, unit));
    }

    #[inline(always)]
    fn prospect(
        &self,
        row: &mut Row<SLOT_FEATURES>,
        card: Card,
        facts: &mut PlayerFacts,
        open: bool,
    ) {
        if !open {
            return row.skip(PROSPECT_FEATURES);
        }
        let player = facts.player;
        let owes = player.owes(card);
        let lacks = player.lacks(card);
        let shortfall = player.shortfall(card);
        let singles = Gems::of_set(lacks.colours() & self.piles[0]).total().min(3);
        let double = 2 * u8::from(lacks.beyond(EACH_COLOUR).colours() & self.piles[1] != 0);
        let is_near = shortfall <= singles.max(double);
        let points = card.points() + NOBLE_POINTS * (facts.brings_noble >> card.bonus() & 1);
        self.colours(row, owes, 4);
        self.colours(row, lacks, 3);
        row.number(owes.total(), 8);
        row.number(shortfall, 6);
        row.flag(shortfall == 0);
        row.flag(is_near);
        row.number(lacks.bytes().into_iter().max().unwrap_or(0), 4);
        row.number(points, 4);
        row.flag(facts.wins_with(points));
        row.number(facts.noble_help[card.bonus()], ONE);
        facts.affordable += u8::from(shortfall == 0);
        facts.best[0] = facts.best[0].max(points * u8::from(shortfall == 0));
        facts.best[1] = facts.best[1].max(points * u8::from(is_near));
    }

    fn card(&self, card: Card, place: Place, factss: &mut [PlayerFacts; 2], slots: &mut Vec<i16>) {
        let mut row = Row::new();
        row.one_of(place as usize, 4);
        row.number(card.tier() as u8, 2);
        row.number(card.points(), 3);
        row.one_of(self.colour(card.bonus()), COLOURS);
        row.number(self.demand.get(card.bonus()), 8);
        self.prospect(&mut row, card, &mut factss[0], place != Place::OtherHand);
        self.prospect(&mut row, card, &mut factss[1], place != Place::OwnHand);
        row.append_to(slots);
    }

    #[inline(always)]
    fn player(&self, row: &mut Row<GLOBALS>, facts: &PlayerFacts) {
        let player = facts.player;
        self.colours(row, player.tokens, 3);
        row.number(player.tokens.get(GOLD), 2);
        self.colours(row, player.bonuses, 3);
        row.number(player.points, 8);
        [6, 10, 13].into_iter().for_each(|from| row.number(player.points.saturating_sub(from), 4));
        row.number(player.bonuses.total(), 10);
        row.number(player.tokens.total(), 8);
        row.number(player.tokens.total().saturating_sub(TOKEN_LIMIT - 3), 3);
        row.number(player.held().count() as u8, 2);
        row.flag(!player.can_reserve());
        row.number(facts.affordable, 4);
        for points in facts.best {
            row.number(points, 4);
            row.flag(facts.wins_with(points));
        }
        for rank in 0..NOBLES_IN_PLAY {
            let missing = facts.nobles.get(rank);
            self.colours(row, missing.copied().unwrap_or_default(), 4);
            row.number(
                missing.map_or(0, |missing| 2 * ONE / (1 + i16::from(missing.total()))),
                ONE,
            );
        }
    }

    fn globals(&self, factss: &[PlayerFacts; 2], globals: &mut Vec<i16>) {
        let position = self.position;
        let mut row = Row::<GLOBALS>::new();
        let mover = position.mover();
        let opponent = position.opponent();
        row.flag(true);
        self.colours(&mut row, position.bank, 4);
        row.number(position.bank.get(GOLD), 4);
        self.colours(&mut row, Gems::of_set(!self.piles[0]), 1);
        self.colours(&mut row, Gems::of_set(self.piles[1]), 1);
        self.player(&mut row, &factss[0]);
        self.player(&mut row, &factss[1]);
        row.one_of(position.seat(), 2);
        row.number(position.turn.min(80), 40);
        row.flag(opponent.points >= WINNING_POINTS);
        row.flag(position.stage == Stage::Return);
        row.number(mover.tokens.total().saturating_sub(TOKEN_LIMIT), 2);
        row.flag(position.stage == Stage::Noble);
        row.number(position.passes, 1);
        (0..TIERS).for_each(|tier| row.flag(position.deck_size(tier) == 0));
        row.number((i16::from(mover.points) - i16::from(opponent.points)).clamp(-4, 4), 3);
        row.number(mover.bonuses.total().cmp(&opponent.bonuses.total()) as i16, 2);
        row.append_to(globals);
    }

    /// `places` has the slot of each card.
    fn action(&self, action: Move, places: &[u8; 128]) -> Action<Move> {
        let colour = |colour: u8| self.colour(colour.into()) as u8;
        let (output, slot) = match action {
            Move::Take(_) => {
                let colours = action.taken().rotated(self.steps).colours();
                let triple = TRIPLES.iter().position(|&triple| triple == colours);
                (triple.map_or(ONLY_OF_ITS_KIND, |triple| triple as u8), None)
            }
            Move::TakeTwo(taken) => (TAKE_TWO + colour(taken), None),
            Move::ReserveBlind(tier) => (RESERVE_BLIND + tier, None),
            Move::Return(returned) => (RETURN + colour(returned), None),
            Move::Buy(card, _) => (BUY, Some((places[card.index()], 0))),
            Move::Reserve(card) => (RESERVE, Some((places[card.index()], 1))),
            Move::Noble(_) | Move::Pass => (ONLY_OF_ITS_KIND, None),
        };
        Action { action, output, slot }
    }
}

impl Encoded for Position {
    const LAYOUTS: &[Layout] =
        &[Layout { version: 1, globals: GLOBALS, slot_features: SLOT_FEATURES }];
    const PARTS: usize = 2;
    const POLICY_OUTPUTS: usize = RESERVE as usize + 1;
    const SYMMETRIES: usize = COLOURS;
    const LARGE_MARGIN: f32 = 8.0;
    const NETWORKS: [&[u8]; 2] =
        [include_bytes!("network.safetensors"), include_bytes!("teacher-trained.safetensors")];

    fn encode(&self, symmetry: usize, inputs: &mut Inputs<Move>) {
        let mover = self.mover();
        let market = self.market.into_iter().flatten();
        let encoder = Encoder {
            position: self,
            steps: symmetry,
            piles: [self.bank.colours(), self.bank.beyond(Gems::new([3; COLOURS], 0)).colours()],
            demand: market
                .clone()
                .fold(Gems::NONE, |sum, card| sum + mover.owes(card).at_most(EACH_COLOUR)),
        };
        let mut factss = [mover, self.opponent()].map(|player| PlayerFacts::new(self, player));
        let cards = market
            .map(|card| (Held::Open(card), Place::Market))
            .chain(mover.held().map(|held| (held, Place::OwnHand)))
            .chain(self.opponent().held().map(|held| (held, Place::OtherHand)));
        let mut places = [0; 128];
        cards.enumerate().for_each(|(slot, (held, place))| match held {
            Held::Open(card) | Held::Blind(card) => {
                places[card.index()] = slot as u8;
                encoder.card(card, place, &mut factss, &mut inputs.slots);
            }
            Held::Unknown(tier) => {
                let mut row = Row::<SLOT_FEATURES>::new();
                row.one_of(Place::Unknown as usize, 4);
                row.number(tier, 2);
                row.skip(SLOT_FEATURES - row.filled);
                row.append_to(&mut inputs.slots);
            }
        });
        encoder.globals(&factss, &mut inputs.globals);
        inputs.actions.extend(self.moves().iter().map(|&legal| encoder.action(legal, &places)));
    }
}
