use proptest::prelude::*;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::position::ALL_TOKENS;
use super::*;
use crate::games::othello::testing::property_config;
use crate::games::{Game, Next, Outcomes, State};
use crate::random;

const MARKET: &str = "market:C29,C12,C0,C8,C44,C42,C40,C43,C89,C74,C72,C75 nobles:N4,N6,N9";

fn table(fields: &str, words: &str) -> Table {
    let mut table = Table::following(format!("{MARKET} {fields}").parse().unwrap());
    words.split_whitespace().for_each(|word| table.follow(word).unwrap());
    table
}

fn moves(table: &Table) -> String {
    table.legal_moves().iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

/// The table before each decision of a random game, and at its end.
pub fn random_game(seed: u64) -> Vec<Table> {
    let mut rng = random::stream(seed, 1);
    let next = |table: &Table| {
        let (mut table, chosen) = (table.clone(), *table.legal_moves().choose(&mut rng)?);
        table.advance(chosen).unwrap();
        Some(table)
    };
    std::iter::successors(Some(Table::dealt(seed)), next).collect()
}

proptest! {
    #![proptest_config(property_config(150))]

    #[test]
    fn tokens_cards_and_nobles_are_conserved(seed: u64) {
        for position in random_game(seed).iter().flat_map(|table| [*table.position(), table.view()]) {
            let [first, second] = position.players;
            prop_assert_eq!(position.bank + first.tokens + second.tokens, ALL_TOKENS);
            prop_assert_eq!((position.nobles | first.visitors | second.visitors).count_ones(), 3);
            let held = position.players.iter().flat_map(|player| player.held().filter_map(Held::card));
            let mut cards: Vec<Card> = position.market.into_iter().flatten().chain(held).collect();
            for set in [position.unseen, first.bought, second.bought] {
                cards.extend(Outcomes(set).iter().map(Card));
            }
            cards.sort();
            prop_assert_eq!(cards, (0..90).map(Card).collect::<Vec<_>>());
            prop_assert!(position.opponent().tokens.total() <= TOKEN_LIMIT);
        }
    }

    #[test]
    fn every_position_and_move_survives_its_text(seed: u64) {
        for table in random_game(seed) {
            for position in [*table.position(), table.view()] {
                prop_assert_eq!(position.to_string().parse::<Position>().unwrap(), position);
            }
            for legal in table.legal_moves() {
                prop_assert_eq!(legal.to_string().parse::<Move>().unwrap(), legal);
                let after = table.view().after(legal);
                prop_assert_eq!(after.to_string().parse::<Position>().unwrap(), after);
            }
        }
    }

    /// Whatever is accepted must be safe to play on from.
    #[test]
    fn an_edited_text_is_refused_or_plays_to_an_end(seed: u64) {
        let game = random_game(seed);
let mut rng = random::stream(seed, 2);
        for _ in 0..40 {
            let mut text: Vec<char> = game.choose(&mut rng).unwrap().view().to_string().chars().collect();
            let place = rng.random_range(0..text.len());
            text[place] = *['0', '1', '9', '-', '?', 'W', 'D', 'L', '*', '\u{e9}'].choose(&mut rng).unwrap();
            let Ok(mut position) = text.iter().collect::<String>().parse::<Position>() else { continue };
            while !matches!(position.next(), Next::Over(_)) {
                match position.next() {
                    Next::Chance(outcomes) => position.reveal(outcomes.draw(&mut rng)),
                    _ => position.apply(*position.moves().choose(&mut rng).unwrap()),
                }
            }
            prop_assert_eq!(position.bank + position.players[0].tokens + position.players[1].tokens, ALL_TOKENS);
        }
    }
}

#[test]
fn a_refill_comes_before_the_return_and_each_return_is_a_decision() {
    let mut game = table("tokens:WWUUGGRRKK/- turn:8", "reserve:C29");
    assert!(game.ready_view().unwrap_err().to_string().contains("reveal"));
    game.follow("reveal:C37").unwrap();
    assert_eq!(moves(&game), "return:W return:U return:G return:R return:K return:D");
    let game = table("tokens:WWUUGGRRKK/- turn:8", "take:WUG/return:KK");
    assert_eq!((game.seat(), moves(&game).as_str()), (0, "return:W return:U return:G return:R"));
}

#[test]
fn gold_may_stand_in_for_tokens_that_the_player_has() {
    let after = |word| table("tokens:KKKD/- turn:4", word).position().players[0].tokens.to_string();
    assert_eq!((after("buy:C0"), after("buy:C0/gold:K1")), ("D".into(), "K".into()));
}

/// Player 1 has three each of white, blue and green, and two black.
const NEAR_NOBLES: &str = "bought:C24,C25,C26,C1,C2,C3,C32,C33,C34,C16,C17/- turn:30";

#[test]
fn one_noble_comes_by_itself_and_two_are_a_choice() {
    for words in ["take:WUG", "take:WUG noble:N6", "take:WUG/noble:N6"] {
        let game = table(NEAR_NOBLES, words);
        assert_eq!((game.seat(), game.position().players[0].points), (1, 3));
    }
    let both = NEAR_NOBLES.replace("C17", "C17,C18");
    assert_eq!(moves(&table(&both, "take:WUG")), "noble:N6 noble:N9");
    let game = table(&both, "take:WUG noble:N9 take:WUG take:RR");
    assert_eq!(game.position().players[0].points, 6);
}

#[test]
fn the_round_is_finished_and_a_tie_goes_to_fewer_cards() {
    let end = |bought: &str, turn| table(&format!("bought:{bought} turn:{turn}"), "").margin();
    assert_eq!(end("C73,C77,C81/-", 21), None);
    assert_eq!(end("C73,C77,C81/C85,C71,C79,C45", 22), Some(-1));
    assert_eq!(end("C73,C77,C81/C85,C71,C45,C51", 22), Some(1));
    let endless = table("bought:C73/- turn:199", "take:WUG");
    assert!(endless.margin() == Some(0) && endless.is_endless());
}

#[test]
fn stuck_players_pass_and_two_passes_end_the_game() {
    let stuck = "market:C0,C8,C16,C24,C42,C45,C48,C51,C71,C75,C79,C83 nobles:N4,N6,N9 \
        tokens:WWUUGGRRKK/WWUUGGRRKK reserved:C70,C72,C73/C74,C76,C77 bought:-/C31 turn:20";
    let stuck = stuck.replace("C24,", "C7,");
    let mut game = Table::following(stuck.parse().unwrap());
    assert_eq!(moves(&game), "pass");
    game.follow("pass").unwrap();
    game.follow("buy:C8/reveal:C15").unwrap();
    assert_eq!(game.position().passes, 0);
    let mut game =
        Table::following(stuck.replace("C31", "C23").replace("C0,", "C15,").parse().unwrap());
    ["pass", "pass"].into_iter().for_each(|word| game.follow(word).unwrap());
    assert!(game.margin() == Some(-1) && !game.is_endless());
}

#[test]
fn a_blind_card_is_named_at_once_later_or_when_it_is_bought() {
    let hands = |words| {
        let text = table("tokens:WU/RR turn:4", words).position().to_string();
        text.split(' ').find(|field| field.starts_with("reserved")).unwrap().to_owned()
    };
    assert_eq!(hands("reserve:L1 reveal:C33 reserve:L1"), "reserved:C33*/L1");
    assert_eq!(hands("reserve:L1 reserve:L1 reveal:C33"), "reserved:L1/C33*");
    assert_eq!(hands("reserve:L1 take:WUG reveal:C33"), "reserved:C33*/-");
    assert_eq!(hands("reserve:L1 take:WUG buy:C33"), "reserved:-/-");
    for (fields, words, hands) in [
        ("tokens:WWUUGGRRKK/D reserved:-/L1 turn:8", "reserve:L1/return:W", "reserved:C1*/L1"),
        ("bought:C73,C77,C81/- turn:21", "reserve:L1", "reserved:-/C1*"),
    ] {
        assert!(
            table(fields, &format!("{words} reveal:C1")).position().to_string().contains(hands)
        );
    }
    assert!(table("", "reserve:L1 take:WUG").ready_view().is_err());
}

#[test]
fn illegal_moves_are_named_and_change_nothing() {
    for (words, word, cause) in [
        ("", "take:WU", "three colours must be taken"),
        ("", "take:WWU", "not up to three different colours"),
        ("", "take:D", "without gold"),
        ("take:WUG", "take:WW", "fewer than four"),
        ("", "take:WUG/return:W", "no more than 10"),
        ("", "buy:C0", "lacks KKK"),
        ("", "buy:C1", "neither in the market"),
        ("", "buy:C90", "not a card"),
        ("take:KK take:WUG take:WUK take:WUG", "buy:C0/gold:K1", "cannot pay that way"),
        ("take:KK take:WUG take:WUK take:WUG", "buy:C0/gold:W1", "owes only"),
        ("", "reserve:C1", "not in the market"),
        ("", "reserve:L4", "not a tier"),
        ("reserve:C0", "take:WUG", "awaits a card"),
        ("reserve:C0", "reveal:C50", "a card of tier 1"),
        ("reserve:C0", "reveal:C12", "appeared already"),
        ("", "reveal:C1", "waiting to be named"),
        ("", "noble:N4", "no noble to choose"),
        ("", "pass", "has a move"),
        ("", "f5", "not a move"),
    ] {
        let mut game = table("", words);
        let message = format!("{:#}", game.follow(word).unwrap_err());
        assert!(message.contains(cause) && game == table("", words), "{word}: {message}");
    }
}

#[test]
fn impossible_positions_are_named() {
    let changed = |old, new| MARKET.replace(old, new);
    let with = |fields| format!("{MARKET} {fields}");
    for (text, cause) in [
        (changed("C12", "C29"), "C29 appears twice"),
        (changed("C12", "C50"), "not of tier 1"),
        (changed("C12", "-"), "has a gap"),
        (changed("C12,", ""), "11 slots"),
        (changed(",N9", ""), "2 nobles"),
        (with("tokens:WWW/WW turn:20"), "W too many"),
        (with("tokens:-/WWWUUUGGGRR turn:20"), "11 tokens are too many"),
        (with("reserved:C1,C2,C3,C4/- turn:20"), "at most three"),
        (changed(",N9", " visited:N9/- turn:20"), "not been earned"),
        (with("bought:C73/- turn:6"), "takes 5 turns"),
        (with("passes:1 turn:20"), "nobody can have passed"),
        (with("bought:-/C73,C77,C81 turn:21"), "ended a turn ago"),
        (with("choose:noble"), "no noble to choose"),
        (with("turn:201"), "0 to 200"),
        (with("turn:1 turn:1"), "twice"),
        ("---XO X".into(), "not a field"),
    ] {
        let message = format!("{:#}", text.parse::<Position>().unwrap_err());
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn the_teacher_is_frozen_and_beats_the_greedy_buyer() {
    let mut checksum = crc32fast::Hasher::new();
    let mut wins = 0;
    for seed in 0..60 {
        let mut game = Table::dealt(seed);
        let seat = seed as usize % 2;
        while game.margin().is_none() {
            let player = if game.seat() == seat { rule_based::teacher } else { rule_based::greedy };
            game.advance(player(&game.view())).unwrap();
        }
        checksum.update(game.notation().as_bytes());
        wins += u32::from(game.margin().unwrap().signum() == [1, -1][seat]);
    }
    assert!(wins > 50, "{wins}");
    assert_eq!(checksum.finalize(), 3_526_192_474);
}
