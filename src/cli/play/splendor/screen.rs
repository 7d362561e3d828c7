//! A table of Splendor in 80 columns and 17 rows at most.

use crate::games::State;
use crate::games::splendor::speech::COLOUR_NAMES;
use crate::games::splendor::{
    COLOURS, Card, GOLD, Gems, Held, Player, Position, SLOTS_PER_TIER, TIERS, letter,
};

/// For each colour, its ground and its ink among the terminal's 256.
const PAINTS: [(u8, u8); 6] = [(255, 16), (26, 231), (28, 231), (160, 231), (238, 231), (220, 16)];
const MARGIN: usize = 8;
const CARD_COLUMNS: usize = 18;
const COUNT_COLUMNS: usize = 7;

/// Text that knows how many columns it takes.
#[derive(Default)]
struct Row {
    text: String,
    columns: usize,
    is_coloured: bool,
}

impl Row {
    fn plain(&mut self, text: &str) -> &mut Self {
        self.text += text;
        self.columns += text.len();
        self
    }

    fn painted(&mut self, colour: usize, text: &str) -> &mut Self {
        let (ground, ink) = PAINTS[colour];
        self.text.extend(self.is_coloured.then(|| format!("\x1b[48;5;{ground};38;5;{ink}m")));
        self.plain(text);
        self.text.extend(self.is_coloured.then_some("\x1b[0m"));
        self
    }

    fn to(&mut self, column: usize) -> &mut Self {
        self.plain(&" ".repeat(column.saturating_sub(self.columns)))
    }

    fn cost(&mut self, cost: Gems, gap: &str) -> &mut Self {
        for colour in (0..COLOURS).filter(|&colour| cost.get(colour) > 0) {
            self.painted(colour, &format!("{}{}", letter(colour), cost.get(colour))).plain(gap);
        }
        self
    }

    /// Its colour and its points, and a star if `buyer` can pay for it.
    fn card(&mut self, card: Card, buyer: Option<&Player>) -> &mut Self {
        self.painted(card.bonus(), COLOUR_NAMES[card.bonus()]);
        if card.points() > 0 {
            self.plain(&format!(" +{}", card.points()));
        }
        self.plain(if buyer.is_some_and(|buyer| buyer.shortfall(card) == 0) { " *" } else { "" })
    }

    fn counts(&mut self, title: &str, gems: Gems, colours: usize) -> &mut Self {
        self.to(2 * MARGIN + 4).plain(&format!("{title:MARGIN$}"));
        (0..colours)
            .fold(self, |row, colour| row.plain(&format!("{:^COUNT_COLUMNS$} ", gems.get(colour))))
    }
}

pub struct Screen {
    pub is_coloured: bool,
    /// By seat.
    pub names: [&'static str; 2],
}

impl Screen {
    fn row(&self) -> Row {
        Row { is_coloured: self.is_coloured, ..Row::default() }
    }

    /// `view` has no secrets from the person.
    pub fn table(&self, view: &Position) -> String {
        let mut rows = vec![self.nobles(view), self.row()];
        rows.extend((0..TIERS).rev().flat_map(|tier| self.tier(view, tier)));
        let mut headings = self.row();
        headings.to(3 * MARGIN + 4);
        for (colour, name) in COLOUR_NAMES.iter().enumerate() {
            headings
                .painted(
                    colour,
                    &format!("{:^COUNT_COLUMNS$}", format!("{name} {}", letter(colour))),
                )
                .plain(" ");
        }
        let mut bank = self.row();
        bank.plain("Bank").counts("tokens", view.bank, GOLD + 1);
        rows.extend([self.row(), headings, bank]);
        rows.extend((0..2).flat_map(|seat| self.player(view, seat)));
        rows.iter().map(|row| format!("\n{}", row.text.trim_end())).collect()
    }

    fn nobles(&self, view: &Position) -> Row {
        let mut row = self.row();
        row.plain("Nobles");
        for (index, noble) in view.nobles().enumerate() {
            row.to(MARGIN + index * CARD_COLUMNS)
                .plain(&format!("{}   ", index + 1))
                .cost(noble.needs(), " ");
        }
        row.to(MARGIN + 3 * CARD_COLUMNS).plain(&format!("Round {}", view.turn / 2 + 1));
        row
    }

    fn tier(&self, view: &Position, tier: usize) -> [Row; 2] {
        let [mut top, mut bottom] = [self.row(), self.row()];
        top.plain(&format!("Deck {}", tier + 1));
        bottom.plain(&format!("{} left", view.deck_size(tier)));
        for slot in 0..SLOTS_PER_TIER {
            let column = MARGIN + slot * CARD_COLUMNS;
            top.to(column).plain(&format!("{}.{} ", tier + 1, slot + 1));
            if let Some(card) = view.market[tier * SLOTS_PER_TIER + slot] {
                top.card(card, Some(view.mover()));
                bottom.to(column + 4).cost(card.cost(), " ");
            }
        }
        [top, bottom]
    }

    fn player(&self, view: &Position, seat: usize) -> Vec<Row> {
        let player = &view.players[seat];
        let [mut cards, mut tokens, mut hand] = [self.row(), self.row(), self.row()];
        cards
            .plain(self.names[seat])
            .to(MARGIN + 2)
            .plain(&format!("{} points", player.points))
            .counts("cards", player.bonuses, COLOURS);
        tokens.to(MARGIN + 2).plain(&format!("{} tokens", player.tokens.total())).counts(
            "tokens",
            player.tokens,
            GOLD + 1,
        );
        for (index, held) in player.held().enumerate() {
            hand.to(MARGIN + 24 * index).plain(&format!("h{} ", index + 1));
            match held {
                Held::Unknown(tier) => hand.plain(&format!("from deck {}", tier + 1)),
                Held::Open(card) | Held::Blind(card) => hand
                    .card(card, (view.seat() == seat).then_some(player))
                    .plain(" ")
                    .cost(card.cost(), ""),
            };
        }
        [cards, tokens, hand].into_iter().filter(|row| row.columns > 0).collect()
    }
}
