use rand::seq::IndexedRandom;

use super::*;
use crate::games::Outcomes;
use crate::games::splendor::{Noble, Table};
use crate::random;

const ALL: Outcomes = Outcomes(u128::MAX >> 38);

#[test]
fn every_legal_move_is_understood_as_it_is_said() {
    let mut rng = random::stream(36, 0);
    for seed in 0..20 {
        let mut table = Table::dealt(seed);
        while let Some(&chosen) = table.legal_moves().choose(&mut rng) {
            let view = table.mover_view();
            for legal in table.legal_moves() {
                let said = view.say(legal);
                assert_eq!(
                    view.understand(said.split('(').next().unwrap()).unwrap(),
                    [legal],
                    "{said}"
                );
            }
            table = table.play(chosen).unwrap();
        }
    }
}

#[test]
fn a_take_has_many_spellings_and_a_slip_says_what_would_do() {
    let view = Table::dealt(1).mover_view();
    let understood = |line| {
        view.understand(line).map(|moves| moves[0].to_string()).unwrap_or_else(|it| it.to_string())
    };
    for line in [
        "take red green blue",
        "T ugr",
        "take Ruby, emerald and sapphire",
        "take:UGR",
        "take 1 red 1 gre 1 blu",
    ] {
        assert_eq!(understood(line), "take:UGR");
    }
    for line in ["take two reds", "take 2 red", "t r2", "take red red"] {
        assert_eq!(understood(line), "take:RR");
    }
    for (line, help) in [
        ("take r g b", "'b' is not white, blue"),
        ("take 3 red", "three different colours, or two of one"),
        ("buy 4.1", "from 1.1 to 3.4"),
        ("buy h1", "no such card in the hand"),
        ("sell", "try take red green blue"),
        ("take \u{e9}9", "is not white"),
    ] {
        assert!(understood(line).contains(help), "{line}: {}", understood(line));
    }
}

#[test]
fn every_card_and_noble_is_told_by_its_face() {
    for card in ALL.iter().map(Card) {
        let typed = format!("{} {}", letter(card.bonus()), price(card.cost()));
        assert_eq!(card_in(card.tier(), ALL, &typed).unwrap(), card);
        let refusal = card_in(card.tier(), ALL.without(card.0), &typed).unwrap_err();
        assert!(refusal.to_string().contains("appeared already"));
    }
    for noble in (0..Noble::COUNT).map(Noble) {
        assert_eq!(noble_among(&[], &price(noble.needs()).replace(['3', '4'], "")).unwrap(), noble);
        assert!(noble_among(&[noble], &price(noble.needs())).is_err());
    }
}

#[test]
fn a_part_of_a_cost_does_if_it_is_enough() {
    let told =
        |text| card_in(0, ALL, text).map_or_else(|it| it.to_string(), |card| card.to_string());
    assert_eq!([told("rw4"), told("red 3 black"), told("ru2")], ["C15", "C12", "C9"]);
    assert!(told("rw2").contains("may be W2R2, W2G1K2, W2U1G1K1"));
    assert!(told("r k5 w3").contains("of tier 2") && told("r w9").contains("there are W3, U2G1"));
}
