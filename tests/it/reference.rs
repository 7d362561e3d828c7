//! Checks against other people's public problems and games.

use std::fs;

use crate::harness::{Sandbox, shared};

fn data(name: &str) -> String {
    shared(&format!("data/othello/{name}"))
}

#[test]
#[ignore = "needs ../shared"]
fn ffo_1_to_44_are_solved() {
    let text: String = ["1-19", "20-39", "40-59"]
        .map(|n| fs::read_to_string(data(&format!("fforum-{n}.obf"))).unwrap())
        .concat();
    let problems: Vec<&str> =
        text.lines().filter(|line| !line.trim().is_empty()).take(44).collect();
    let solved = Sandbox::new().pipe("solve - --json", &problems.join("\n")).succeeded().objects();
    assert_eq!(solved.len(), 44);
    for (found, problem) in solved.iter().zip(problems) {
        let answer = format!(
            "{}:{:+};",
            found["move"].as_str().unwrap().to_uppercase(),
            found["score"].as_i64().unwrap()
        );
        assert!(
            found["correct"] == true && found["exact"] == true && problem.contains(&answer),
            "{found}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_error_on_hard_positions_is_small_at_depth_10() {
    let solved = Sandbox::new()
        .run(&format!("solve '{}' --depth 10 --json", data("hard-30.obf")))
        .succeeded()
        .objects();
    let errors = solved
        .iter()
        .map(|one| (one["score"].as_f64().unwrap() - one["expected"].as_f64().unwrap()).abs());
    assert!(solved.len() == 289 && errors.sum::<f64>() / 289.0 < 3.0);
}

#[test]
#[ignore = "needs ../shared"]
fn every_file_is_read_whole_and_survives_each_format() {
    let sandbox = Sandbox::new();
    let games = [
        ("TestGames.ggf", 12),
        ("test2.ggf", 2),
        ("test.WTB", 1),
        ("WTH_1977.pgn", 12),
        ("WTH_1985.wtb", 954),
        ("WTH_2024.wtb", 2891),
    ];
    let lists = [
        ("xot-large.txt", 10_784),
        ("fforum-1-19.obf", 19),
        ("fforum-20-39.obf", 20),
        ("fforum-40-59.obf", 20),
    ];
    let more = [
        ("fforum-60-79.obf", 20),
        ("hard-20.obf", 276),
        ("hard-25.obf", 311),
        ("hard-30.obf", 289),
    ];
    for (name, count) in [&games[..], &lists, &more].concat() {
        let convert = |format| {
            sandbox.run(&format!("convert '{}' --to {format}", data(name))).succeeded().stdout
        };
        let transcripts = convert("transcript");
        assert_eq!(transcripts.lines().count(), count, "{name}");
        for format in ["ggf", "sgf", "pgn"] {
            assert!(
                sandbox.pipe("convert - --to transcript", &convert(format)).succeeded().stdout
                    == transcripts,
                "{name} {format}"
            );
        }
    }
    assert!(
        sandbox
            .run(&format!("convert '{}' --to pgn", data("WTH_1985.wtb")))
            .stdout
            .contains("[Black \"Tastet Marc\"]")
    );
    sandbox.run(&format!("convert '{}' --to pgn", data("WTH.JOU"))).failed_with("holds names");
}

#[test]
#[ignore = "needs ../shared"]
fn games_saved_by_clients_are_read() {
    let convert = |name: &str, format| {
        Sandbox::new()
            .run(&format!(
                "convert '{}' --to {format}",
                shared(&format!("clients/saved-by-{name}"))
            ))
            .succeeded()
            .stdout
    };
    for name in ["edax.ggf", "edax.pgn", "edax.sgf"] {
        assert_eq!(convert(name, "transcript"), "d3c3b3b2f5a3a1c1e3\n");
    }
    for (name, start, result) in
        [("quarry.sgf", "d3c5f6", "RE[W+44]"), ("twogtp.sgf", "d3c3b3", "RE[W+26]")]
    {
        let transcript = convert(name, "transcript");
        // A transcript carries no result, so this one is counted from the board.
        assert!(
            transcript.starts_with(start)
                && Sandbox::new().pipe("convert - --to sgf", &transcript).stdout.contains(result)
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_solver_agrees_with_wthors_perfect_play_scores() {
    let sandbox = Sandbox::new();
    for name in ["WTH_1985.wtb", "WTH_2024.wtb"] {
        let file = fs::read(data(name)).unwrap();
        let moves = 60 - usize::from(file[14]);
        let transcripts = sandbox.run(&format!("convert '{}' --to transcript", data(name))).stdout;
        let games = transcripts
            .lines()
            .zip(file[16..].chunks(68))
            .filter(|(line, _)| line.len() > 2 * moves);
        for (line, game) in games.step_by(101).take(10) {
            let board = sandbox.pipe("convert - --to obf", &line[..2 * moves]).stdout;
            let margin = sandbox.pipe("solve - --json --threads 2", &board).last_object()["score"]
                .as_i64()
                .unwrap();
            assert_eq!(
                if board.contains(" X;") { margin } else { -margin },
                2 * i64::from(game[7]) - 64,
                "{line}"
            );
        }
    }
}
