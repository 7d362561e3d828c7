//! Replays what real clients sent.

use std::fs;

use crate::harness::{Sandbox, shared};

fn recording(name: &str) -> String {
    fs::read_to_string(shared(&format!("clients/{name}.txt"))).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn each_recorded_nboard_request_gets_a_fitting_answer() {
    for name in ["nboard-gui-session", "nboard-gui-german-locale", "nboard-gui-pasted-ggf"] {
        let (sandbox, mut in_anti_game) = (Sandbox::new(), false);
        let mut engine = sandbox.start("");
        for command in recording(name).lines() {
            let lines = engine.nboard(command);
            let (word, last) =
                (command.split(' ').next().unwrap(), lines.last().map_or("", String::as_str));
            let count = |start| lines.iter().filter(|line| line.starts_with(start)).count();
            if command.starts_with("set game") {
                in_anti_game = command.contains("TY[8a]");
            }
            let fits = match word {
                "ping" => lines == [command.replace("ping", "pong")],
                "set" if in_anti_game => last == "status error: anti-Othello is not supported",
                _ if in_anti_game => last.contains("send a whole new position"),
                "nboard" => lines[0] == "set myname Reluca",
                "go" => last.starts_with("=== ") && count("nodestats") == 1,
                "hint" => last == "status" && count("search ") > 0 || last == "status game over",
                "analyze" => last == "status" && count("analysis ") > 1,
                "learn" => last == "learned",
                _ => lines.is_empty(),
            };
            assert!(fits, "{name}: {command}: {lines:?}");
        }
    }
}

/// A recording's later moves suit only the moves that its engine chose, so it is replayed up to the
/// first.
#[test]
#[ignore = "needs ../shared"]
fn recorded_gtp_greetings_are_accepted() {
    for name in [
        "quarry-black-5min",
        "quarry-10s-per-move",
        "quarry-canadian-overtime",
        "gogui-twogtp-black",
    ] {
        let sandbox = Sandbox::new();
        let mut engine = sandbox.start("--depth 2");
        for command in recording(name).lines().take_while(|command| !command.starts_with("play")) {
            assert!(engine.gtp(command)[0].starts_with("= "), "{name}: {command}");
        }
    }
    assert!(
        Sandbox::new()
            .pipe("", &recording("quarry-boardsize-10"))
            .stdout
            .ends_with("? unacceptable size\n\n")
    );
}

#[test]
#[ignore = "needs ../shared"]
fn gogui_can_use_the_engine_as_its_rules() {
    // The recording mixes what GoGui sent to its rules and to its player. Only the player gets
    // `genmove`, and both get each `play`.
    let (sandbox, text) = (Sandbox::new(), recording("gogui-rules-first-40-moves"));
    let (mut engine, mut last_play) = (sandbox.start(""), "");
    for command in text.lines().filter(|command| !command.starts_with("genmove")) {
        let changes_board = command.starts_with("play") || command == "clear_board";
        if !changes_board || command != std::mem::replace(&mut last_play, command) {
            assert!(engine.gtp(command)[0].starts_with("= "), "{command}");
        }
    }
}
