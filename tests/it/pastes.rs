//! Games as people paste and save them.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::harness::{Sandbox, project};

/// Each line of `expected.jsonl` has a command, and its whole output or parts of it. A file that is
/// not marked `must_read` may be refused instead.
#[test]
fn each_paste_is_read_or_refused_briefly() {
    let sandbox = Sandbox::new();
    let folder = project("tests/pastes");
    for case in fs::read_to_string(folder.join("expected.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(case).unwrap();
        let command = case["command"].as_str().unwrap();
        let name = command.split(' ').nth(1).unwrap();
        sandbox.write(name, fs::read(folder.join(name)).unwrap());
        let run = sandbox.run(command);
        if case["must_read"] == false && run.stdout.is_empty() {
            assert!(run.stderr.lines().count() <= 3, "{command}: {}", run.stderr);
            run.failed_with(name);
            continue;
        }
        let run = run.succeeded();
        if case["lines"].is_array() {
            assert_eq!(json!(run.stdout.lines().collect::<Vec<_>>()), case["lines"], "{command}");
        }
        for part in case["contains"].as_array().into_iter().flatten() {
            assert!(run.stdout.contains(part.as_str().unwrap()), "{command}: {}", run.stdout);
        }
    }
}

#[test]
fn our_own_json_is_read_back() {
    let sandbox = Sandbox::new();
    let board = "--OX-OO---OOOO-X-OOOO-OX-OOOOOXXXOOXXOXX-OOOOOOXXOXX-O-XO--XXXXX X";
    let games = format!(
        "black,white,result,moves\nAnn,Bo,20-44,f5d6c3\nCy,Di,0-1,f5\n,,,{board}; moves e1\n"
    );
    sandbox.write("games.csv", games);
    let convert = |text: &str, format| {
        sandbox.pipe(&format!("convert - --to {format}"), text).succeeded().stdout
    };
    let output = |command| sandbox.run(command).succeeded().stdout;

    let reviews = output("analyze games.csv --depth 1 --json");
    let without_opening = convert(&reviews, "pgn").replace("[Opening \"Perpendicular\"]\n", "");
    assert_eq!(without_opening, output("convert games.csv --to pgn"));
    let solved = output("solve games.csv --depth 1 --json");
    assert_eq!(convert(&solved, "obf"), output("convert games.csv --to obf"));
    assert!(convert(&solved, "pgn").contains("[Result \"*\"]"));
    let explored = output("explore games.csv --depth 1 --list --json");
    assert_eq!(convert(&explored, "pgn"), output("convert games.csv --games 1-2 --to pgn"));
    let shown = output("book show f5 --json");
    assert_eq!(convert(&shown, "obf"), output("convert f5 --to obf"));
}

#[test]
fn solve_answers_each_line_at_once_and_the_others_read_on() {
    let sandbox = Sandbox::new();
    let mut solver = sandbox.start("solve - --depth 1 --json");
    for (number, line) in (1..).zip(["f5", "\u{ff46}5d6", r#"d3 c3"#]) {
        solver.ask(line, &format!("{{\"number\":{number}"));
    }
    let run = sandbox.pipe("convert - --to transcript", "d3\nc3\n").succeeded();
    assert_eq!(run.stdout, "d3c3\n");
}

#[test]
fn no_command_reads_its_own_output() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", "f5d6\n");
    let appending = || File::options().append(true).open(sandbox.path("a.txt")).unwrap();
    for arguments in [
        "convert a.txt --to transcript",
        "convert - --to transcript",
        "solve a.txt --depth 1",
        "analyze a.txt --depth 1 --to pgn",
        "match --a random --b random --pairs 1 --openings a.txt",
        "report a.txt",
        "",
    ] {
        let mut command = sandbox.command(arguments);
        if !arguments.contains("a.txt") {
            command.stdin(File::open(sandbox.path("a.txt")).unwrap());
        }
        let run = command.stdout(appending()).output().unwrap();
        assert!(
            String::from_utf8_lossy(&run.stderr).contains("is also where this command prints to")
        );
        assert!(!run.status.success() && sandbox.read("a.txt") == "f5d6\n", "{arguments}");
    }
    // In a folder, the output is simply not one of the inputs.
    sandbox.write("b.txt", "f5f6\n");
    let run = sandbox.command("convert . --to transcript").stdout(appending()).output().unwrap();
    assert!(run.status.success() && sandbox.read("a.txt") == "f5d6\nf5f6\n");
}

#[test]
fn games_are_selected_by_event_year_colour_and_opponent() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "club.csv",
        "event,date,black,white,moves\nSpring Open,2023-04-01,Ann,Bo,c4\nSpring Open,1/4/2024,Bo,Ann,d3\n\
         Blitz,2024-06-01,Ann,Cy,e6\nBlitz,,Cy,Bo,f5\n",
    );
    for (flags, expected) in [
        ("--event spring", "c4 d3"),
        ("--year 2024", "d3 e6"),
        ("--player ann --color black", "c4 e6"),
        ("--player ann --opponent bo", "c4 d3"),
        ("--opponent bo --color black", "c4 f5"),
        ("--player ann --opponent bo --color white --year 2020-", "d3"),
    ] {
        let run = sandbox.run(&format!("convert club.csv --to transcript {flags}")).succeeded();
        assert_eq!(run.stdout.trim().replace('\n', " "), expected, "{flags}");
    }
    let undated = sandbox.run("explore club.csv --depth 1 --year 2024").succeeded();
    assert!(undated.stderr.contains("left out 1 without a year"));
    sandbox.run("analyze club.csv --event final").failed_with("no game in club.csv fits --event");
    let players = sandbox.run("analyze club.csv --depth 1 --opponent ann --summary --json");
    assert_eq!(
        players.succeeded().objects().iter().map(|it| it["name"].clone()).collect::<Vec<_>>(),
        ["Bo", "Cy"]
    );
}

#[test]
fn a_result_against_the_board_is_refused_and_a_miscount_is_told() {
    let game = |result| format!("[Result \"{result}\"]\ne6f4e3f6g5d6e7f5c5 {result}\n\n");
    let run = Sandbox::new().pipe("convert - --to ggf", &["0-1", "1-0", "60-4"].map(game).concat());
    let run =
        run.failed_with("line 1 (game 1): the result is given as 0-1, but the board ends 13-0");
    assert_eq!(run.stdout.matches("RE[+64]").count(), 2);
    assert!(run.stderr.contains("note: stdin: line 7 (game 3): the result is given as 60-4"));
}
