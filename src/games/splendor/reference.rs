//! Tests against the published tables and games in `../shared`.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::cards::Noble;
use super::moves::Payment;
use super::table::Deal;
use super::*;
use crate::games::{Game, Next, Outcomes, State};

fn read(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/splendor");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}

fn numbers(list: &Value) -> Vec<u8> {
    serde_json::from_value(list.clone()).unwrap()
}

fn gems(counts: &Value) -> Gems {
    (0..).zip(numbers(counts)).fold(Gems::NONE, |sum, (colour, n)| sum + Gems::of(colour, n))
}

#[test]
#[ignore = "needs ../shared"]
fn the_cards_and_nobles_are_the_published_ones() {
    let costs =
        |gems: Gems| gems.bytes()[..COLOURS].iter().map(|n| format!(",{n}")).collect::<String>();
    let cards = (0..90).map(Card).map(|card| {
        let bonus = ["white", "blue", "green", "red", "black"][card.bonus()];
        format!("{},{bonus},{}{}", card.tier() + 1, card.points(), costs(card.cost()))
    });
    assert!(cards.eq(read("cards.csv").lines().skip(1)));
    let nobles =
        (0..Noble::COUNT).map(|noble| format!("{NOBLE_POINTS}{}", costs(Noble(noble).needs())));
    assert!(nobles.eq(read("nobles.csv").lines().skip(1)));
}

/// The tokens that the mover can end the turn with.
fn endings(position: Position, seat: usize, found: &mut HashSet<Gems>) {
    match (position.next(), position.stage) {
        (Next::Chance(cards), _) => {
            endings(position.revealed(cards.iter().next().unwrap()), seat, found)
        }
        (_, Stage::Return) => {
            position.moves().iter().for_each(|&m| endings(position.after(m), seat, found))
        }
        _ => drop(found.insert(position.players[seat].tokens)),
    }
}

/// The ways to play an action, with each payment and each set of returned tokens.
fn ways(position: &Position, action: Move) -> usize {
    let mut variants = vec![action];
    if let Move::Buy(card, _) = action {
        let each = (0..6_u32.pow(5))
            .map(|n| Gems::new(std::array::from_fn(|c| (n / 6_u32.pow(c as u32) % 6) as u8), 0));
        let owed = each.filter(|&gold| position.mover().owes(card).covers(gold));
        variants.extend(owed.filter_map(|gold| Some(Move::Buy(card, Payment::new(gold).ok()?))));
    }
    let mut found = HashSet::new();
    for variant in variants.into_iter().filter(|&variant| position.check(variant).is_ok()) {
        endings(position.after(variant), position.seat(), &mut found);
    }
    found.len()
}

fn word(action: &Value, mover: &Player) -> String {
    match action["kind"].as_str().unwrap() {
        "take_different" | "take_two" => format!("take:{}", gems(&action["take"])),
        "reserve_visible" => format!("reserve:C{}", action["card"]),
        "reserve_blind" => format!("reserve:L{}", action["tier"]),
        _ => {
            let card = Card(action["card"].as_u64().unwrap() as u8);
            let gold = mover.owes(card) - gems(&action["pay"]).without_gold();
            Move::Buy(card, Payment::new(gold).unwrap_or(Payment::LEAST_GOLD)).to_string()
        }
    }
}

/// Plays a turn at a table that deals, and at one that is told each card.
fn replay_turn(turn: &Value, dealt: &mut Table, followed: &mut Table) {
    let before = *dealt.position();
    let action = &turn["action"];
    let mut legal = [0; 5];
    for action in before.moves() {
        legal[match action {
            Move::Take(_) => 0,
            Move::TakeTwo(_) => 1,
            Move::Reserve(_) => 2,
            Move::ReserveBlind(_) => 3,
            _ => 4,
        }] += 1;
    }
    let full: usize = before.moves().into_iter().map(|action| ways(&before, action)).sum();
    assert_eq!(
        json!([before.seat(), legal, full]),
        json!([turn["player"], turn["legal"], turn["legal_full"]])
    );

    dealt.follow(&word(action, before.mover())).unwrap();
    followed.follow(&word(action, before.mover())).unwrap();
    for card in Outcomes(before.unseen & !dealt.position().unseen).iter() {
        followed.follow(&format!("reveal:C{card}")).unwrap();
    }
    let returned = action.get("return").map(|counts| format!("return:{}", gems(counts)));
    for word in
        returned.into_iter().chain(action.get("noble").map(|noble| format!("noble:N{noble}")))
    {
        dealt.follow(&word).unwrap();
        followed.follow(&word).unwrap();
    }

    let after = dealt.position();
    let mover = after.players[before.seat()];
    assert_eq!((after, after.turn), (followed.position(), before.turn + 1));
    assert_eq!(
        [mover.tokens, mover.bonuses, after.bank],
        ["tokens", "bonuses", "bank"].map(|key| gems(&turn[key]))
    );
    assert_eq!(json!(after.players.map(|player| player.points)), turn["points"]);
    assert_eq!(
        json!(after.market.map(|card| card.map_or(-1, |card| i32::from(card.0)))),
        turn["market"]
    );
    assert_eq!(json!(before.nobles_for(mover.bonuses).count()), turn["nobles_eligible"]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_forty_reference_games_replay() {
    let text = read("oracle-games.jsonl");
    assert_eq!(text.lines().count(), 40);
    for game in text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let deal = Deal {
            decks: std::array::from_fn(|tier| {
                numbers(&game["decks"][tier]).into_iter().map(Card).collect()
            }),
            nobles: numbers(&game["nobles"]).into_iter().map(|noble| Noble(noble).bit()).sum(),
        };
        let mut followed = Table::following(deal.start());
        let mut dealt = Table::new(String::new(), deal.start(), Some(deal));
        game["turns"]
            .as_array()
            .unwrap()
            .iter()
            .for_each(|turn| replay_turn(turn, &mut dealt, &mut followed));
        let winners = dealt
            .margin()
            .map(|margin| [vec![1], vec![0, 1], vec![0]][(margin.signum() + 1) as usize].clone());
        assert_eq!(json!(winners), game["winners"]);
        assert_eq!(
            json!(dealt.position().players.map(|p| p.bonuses.total())),
            game["cards_bought"]
        );
        assert_eq!(dealt.forced_pass().is_some(), game["end"] == "no_legal_move");
    }
}
