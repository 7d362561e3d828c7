//! Splendor for people: `play`, the adviser and `analyze`.

use crate::harness::{Sandbox, eventually, project};

/// The twelve cards and the three nobles of a real table.
pub const SETUP: [&str; 15] = [
    "rw4",
    "uk3",
    "kg2r",
    "white 3 blue",
    "r k5 w3",
    "uu6",
    "gg6",
    "wr5k3",
    "uw7u3",
    "rg7r",
    "kr7k",
    "gu7g",
    "gr",
    "wk",
    "wug",
];

#[test]
fn a_slip_changes_nothing_and_the_screen_fits_without_colour() {
    let sandbox = Sandbox::new();
    let command = "play --game splendor --seed 7 --skill beginner --save game";
    sandbox.pipe(command, "").succeeded();
    let before = sandbox.read("game");
    let run = sandbox.pipe(command, "take red\nbuy 3.1\nundo\nfly\n7\n").succeeded();
    for help in
        ["three colours must be taken", "lacks", "nothing to undo", "try take red", "no hint with"]
    {
        assert!(run.stdout.contains(help), "{help}: {}", run.stdout);
    }
    assert_eq!(sandbox.read("game"), before);

    let run = sandbox.pipe(command, "reserve 3\nreserve 2.1\nreserve 3.4\n").succeeded();
    let fits = |line: &str| line.trim_start_matches("You> ").len() <= 80;
    assert!(
        run.stdout.contains(" h3 ") && !run.stdout.contains('\x1b') && run.stdout.lines().all(fits)
    );
    sandbox.pipe(command, "undo\nundo\nundo\n").succeeded();
    assert_eq!(sandbox.read("game"), before);
}

#[test]
fn a_real_table_refuses_impossible_cards_and_takes_blind_ones_as_they_are_shown() {
    let sandbox = Sandbox::new();
    let command = "play --game splendor --sims 50 --table game";
    let run = sandbox.pipe(command, "rw4\nrw4\nrk5w3\nk\nundo\n").succeeded();
    for cause in ["has appeared already", "is of tier 2", "give more of the cost"] {
        assert!(run.stdout.contains(cause), "{cause}: {}", run.stdout);
    }
    let turns = "reserve 1\ngk4\nreserve 1\nt wug\nt rr\nt wuk\nbuy h1\nbuy h1 gr3\n";
    let run = sandbox.pipe(command, &format!("{}\n{turns}", SETUP.join("\n"))).succeeded();
    assert!(
        run.stdout.contains("Your card from deck 1>")
            && run.stdout.contains("say what the card is")
    );
    assert!(
        run.stdout.contains("% to win: ") && sandbox.read("game").contains("buy:C32"),
        "{}",
        run.stdout
    );

    let review = sandbox.run("analyze game --sims 50 --json").succeeded().last_object();
    assert!(review["moves"][2]["loss"].is_f64() && review["moves"][3]["loss"].is_null());
    sandbox.run("play --game splendor --save game").failed_with("resumes with --table");
    sandbox.write("notes", "mine");
    sandbox.run("play --game splendor --table notes").failed_with("not a saved game");
    assert_eq!(sandbox.read("notes"), "mine");
}

#[test]
fn a_saved_game_is_never_written_over_by_another_session() {
    let sandbox = Sandbox::new();
    let command = "play --game splendor --sims 8 --table game";
    let mut first = sandbox.start(command);
    first.ask("rw4\nhelp", "Card 1.2> ");
    sandbox.pipe(command, "uk3\n").failed_with("another command is writing it");
    first.ask("kg2r\nhelp", "Card 1.3> ");

    // A file sync puts another version in its place.
    let synced = sandbox.read("game").replace(r#""seat":1"#, r#""seat":2"#);
    sandbox.write("game", &synced);
    first.send("uk3");
    eventually("the session ends", || !sandbox.path("game.reluca-partial").exists());
    assert_eq!(sandbox.read("game"), synced);
    assert!(sandbox.pipe(command, "").succeeded().stdout.contains("Card 1.3> "));
}

#[test]
fn a_review_of_a_match_charges_the_careless_player() {
    let sandbox = Sandbox::new();
    sandbox.run("match --game splendor --a sims=64,name=Careful --b skill=novice,name=Careless --pairs 3 --out file").succeeded();
    let games = sandbox.run("analyze file --sims 200 --json").succeeded().objects();
    let lost = |name: &str| -> f64 {
        let players = games.iter().flat_map(|game| game["players"].as_array().unwrap());
        players.filter(|player| player["name"] == name).map(|it| it["loss"].as_f64().unwrap()).sum()
    };
    assert!(games.len() == 6 && lost("Careless") > 2.0 * lost("Careful"));
    let turned = games.iter().find(|game| game["turning_point"].is_u64()).unwrap();
    let turn = &turned["moves"][turned["turning_point"].as_u64().unwrap() as usize - 1];
    assert!(turn["win_chance"].as_f64() < Some(0.5) && turn["best"] != turn["move"]);
}

#[test]
fn a_saved_game_of_version_1_is_read() {
    let sample = project("tests/samples/v1/table.json");
    let run = Sandbox::new().run(&format!("analyze '{}' --sims 8 --json", sample.display()));
    assert_eq!(run.succeeded().last_object()["moves"][0]["move"], "take:WUG");
}
