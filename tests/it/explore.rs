//! `explore`, and the names of openings.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::harness::{Sandbox, shared};

fn game(black: &str, white: &str, date: &str, result: &str, moves: &str) -> String {
    format!(
        "[Black \"{black}\"]\n[White \"{white}\"]\n[Date \"{date}\"]\n[Result \"{result}\"]\n{moves}\n\n"
    )
}

#[test]
fn a_folder_is_explored_by_player_colour_and_year() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("games")).unwrap();
    let first = game("One", "Two", "2023.01.01", "40-24", "f5d6c3d3c4")
        + &game("Two", "One", "2024", "1-0", "c4e3f6e6f5");
    sandbox.write("games/a.pgn", first);
    sandbox.write("games/b.PGN", game("One", "Three", "", "32-32", "f5f6"));
    sandbox.write("games/notes.doc", "no game");
    let explore =
        |flags: &str| sandbox.run(&format!("explore games --depth 2 --json {flags}")).succeeded();
    for (flags, games) in [
        ("", 3),
        ("--player two", 2),
        ("--player one --color white", 1),
        ("--year 2023-", 2),
        ("--year 2023", 1),
    ] {
        assert_eq!(explore(flags).last_object()["games"], games, "{flags}");
    }
    assert!(explore("--year 2023").stderr.contains("left out 1 without a year"));

    let reply = &explore("d3").last_object()["moves"][0];
    assert!(reply["move"] == "c5" && reply["losses"] == 2 && reply["opening"] == "Perpendicular");
    let tiger = explore("--moves f5d6c4d3c3 --list").last_object();
    assert!(tiger["opening"] == "Tiger" && tiger["list"][1]["transcript"] == "c4e3f6e6f5");
    let tree = explore("--player one --tree --min-games 1").last_object();
    assert_eq!(tree["repertoire"][0]["moves"][0]["moves"].as_array().unwrap().len(), 2);
    sandbox.run("explore games --moves f5f5").failed_with("f5 is illegal");
}

#[test]
fn reviews_and_games_in_the_terminal_name_their_opening() {
    let sandbox = Sandbox::new();
    let review = sandbox.run("analyze c4e3f6e6f5c5 --depth 1 --json").succeeded().last_object();
    assert_eq!(review["opening"], "Tiger");
    assert!(sandbox.pipe("play --opening f5f6", "quit\n").succeeded().stdout.contains("Diagonal"));
}

/// The discs by square, as 1 for Black and -1 for White, after a move by the plainest rules.
fn play(discs: &mut BTreeMap<(i8, i8), i8>, (row, column): (i8, i8), color: i8) {
    for (down, right) in (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right))) {
        let step = |count: i8| (row + count * down, column + count * right);
        let run = (1..).take_while(|&count| discs.get(&step(count)) == Some(&-color)).count() as i8;
        if discs.get(&step(run + 1)) == Some(&color) {
            discs.extend((1..=run).map(|count| (step(count), color)));
        }
    }
    discs.insert((row, column), color);
}

/// The least of the four images that keep the start, after moves that have no pass among them.
fn position(moves: &[(i8, i8)]) -> BTreeMap<(i8, i8), i8> {
    let mut discs = BTreeMap::from([((4, 4), -1), ((5, 5), -1), ((4, 5), 1), ((5, 4), 1)]);
    moves
        .iter()
        .zip([1, -1].repeat(30))
        .for_each(|(&square, color)| play(&mut discs, square, color));
    let image = |turn: usize| {
        let turned =
            |(&(r, c), &color)| ([(r, c), (c, r), (9 - r, 9 - c), (9 - c, 9 - r)][turn], color);
        discs.iter().map(turned).collect()
    };
    (0..4).map(image).min().unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn the_reference_archive_agrees_with_an_independent_count() {
    let path = shared("data/othello/WTH_2024.wtb");
    let file = fs::read(&path).unwrap();
    let squares = |text: &str| {
        text.as_bytes()
            .chunks(2)
            .map(|it| ((it[1] - b'0') as i8, (it[0] - b'`') as i8))
            .collect::<Vec<_>>()
    };
    for moves in ["", "f5", "c4e3", "f5d6c3d3c4", "f5f6e6f4", "f5d6c5f4e3c6d3f6e6d7"] {
        let command = format!("explore '{path}' --moves '{moves}' --depth 1 --json");
        let found = Sandbox::new().run(&command).succeeded().last_object();
        let plies = moves.len() / 2;
        let wanted = position(&squares(moves));
        let mut counted = BTreeMap::new();
        for game in file[16..].chunks(68) {
            let played: Vec<_> =
                game[8..].iter().map(|&code| ((code / 10) as i8, (code % 10) as i8)).collect();
            if position(&played[..plies]) == wanted {
                let margin = (i32::from(game[6]) - 32) * if plies % 2 == 0 { 1 } else { -1 };
                counted.entry(position(&played[..=plies])).or_insert([0; 3])
                    [(1 - margin.signum()) as usize] += 1;
            }
        }
        assert_eq!(found["games"], counted.values().flatten().sum::<u32>(), "{moves}");
        let told = |one: &Value| {
            let after = position(&squares(&format!("{moves}{}", one["move"].as_str().unwrap())));
            (after, json!([one["wins"], one["draws"], one["losses"]]))
        };
        let told: BTreeMap<_, _> = found["moves"].as_array().unwrap().iter().map(told).collect();
        assert_eq!(told, counted.into_iter().map(|(after, it)| (after, json!(it))).collect());
    }
}
