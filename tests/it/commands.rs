//! The subcommands that work through files.

use std::fs;

use serde_json::json;

use crate::harness::{FIFTEEN, SMALL_WEIGHTS, Sandbox, WHITE_PASSES, eventually};

#[test]
fn the_version_names_the_path_and_the_weights() {
    let run = Sandbox::new().run(&format!("--version --cpu portable --weights '{SMALL_WEIGHTS}'"));
    let checksum = u32::from_le_bytes(fs::read(SMALL_WEIGHTS).unwrap()[24..28].try_into().unwrap());
    assert!(
        run.succeeded().stdout.ends_with(&format!(" (cpu portable, weights {checksum:08x})\n"))
    );
}

#[test]
fn completions_know_the_commands_and_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Sandbox::new().run(&format!("completions {shell}")).succeeded().stdout;
        assert!(script.contains("selfplay") && script.contains("probcut"), "{shell}");
    }
}

#[test]
fn perft_ends_with_the_count() {
    assert!(Sandbox::new().run("perft 11").succeeded().stdout.ends_with(" 212258800\n"));
}

#[test]
fn bench_counts_the_same_nodes_on_every_path() {
    let nodes = |cpu| {
        let stdout = Sandbox::new().run(&format!("bench --depth 9 --cpu {cpu}")).succeeded().stdout;
        let [nodes, "nodes", _, "nps"] =
            stdout.lines().last().unwrap().split(' ').collect::<Vec<_>>()[..]
        else {
            panic!("{stdout}")
        };
        nodes.parse::<u64>().unwrap()
    };
    assert_eq!(nodes("auto"), nodes("portable"));
}

#[test]
fn solve_is_exact_unless_limited_and_survives_a_bad_line() {
    let (sandbox, input) = (
        Sandbox::new(),
        format!("{FIFTEEN}\n{}\n{WHITE_PASSES}\nd3c3b3d2e1d6d7e3f4\n", &FIFTEEN[1..]),
    );
    let found = |flags: &str| {
        let run = sandbox
            .pipe(&format!("solve - --json {flags}"), &input)
            .failed_with("stdin: line 2 (game 2): the board has 63");
        run.objects()
            .iter()
            .map(|o| json!([o["move"], o["score"], o["exact"], o["result"]]))
            .collect::<Vec<_>>()
    };
    let exact = [
        json!(["g7", 32, true, "win"]),
        json!(["pass", -60, true, "loss"]),
        json!(["none", -64, true, "loss"]),
    ];
    assert_eq!(found(""), exact);
    assert_eq!(found("--depth 2 --endgame 17"), exact);
    assert!(
        found("--depth 2")[0][2] == false
            && found("--wld")[0][2] == false
            && found("--wld")[0][3] == "win"
    );
}

#[test]
fn solve_checks_the_answers_of_its_file() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.pipe("solve - --json", &format!("{FIFTEEN}; G7:+32;")).succeeded().last_object()["correct"],
        true
    );
    sandbox
        .pipe("solve -", &format!("{FIFTEEN}; B2:+34;"))
        .failed_with("found g7 +32 exact, but the file gives +34");
}

#[test]
fn solve_counts_best_moves_only_where_its_file_gives_moves() {
    let summary = |answers: [&str; 2]| {
        let file = answers.map(|answer| format!("{FIFTEEN}; {answer};\n")).concat();
        Sandbox::new().pipe("solve - --hash 1", &file).succeeded().stderr
    };
    assert!(summary(["+32", "+32"]).ends_with("error 0.00 discs\n"));
    assert!(summary(["+32", "G7:+32"]).ends_with("error 0.00 discs, a best move in 1 of 1\n"));
}

#[test]
fn compare_shows_what_the_table_saves() {
    let rows = Sandbox::new()
        .run("compare --a tt=on --b tt=off --depth 6 --probcut off --json")
        .succeeded()
        .objects();
    let (total, depths) = rows.split_last().unwrap();
    assert!(total["nodes_a"].as_u64() < total["nodes_b"].as_u64());
    assert!(total["table_hits_a"].as_u64() > Some(0) && total["table_hits_b"] == 0);
    assert!(depths.len() == 6 && depths.iter().all(|row| row["same_value"] == 1.0));
    assert_eq!(
        total["nodes_b"],
        depths.iter().map(|row| row["nodes_b"].as_u64().unwrap()).sum::<u64>()
    );
}

#[test]
fn analyze_scores_each_move_alike_with_any_number_of_jobs() {
    let (sandbox, command) =
        (Sandbox::new(), format!("analyze {WHITE_PASSES} --depth 6 --json --jobs"));
    let review = sandbox.run(&format!("{command} 1")).succeeded().last_object();
    assert_eq!(review, sandbox.run(&format!("{command} 3")).succeeded().last_object());
    let moves = review["moves"].as_array().unwrap();
    assert_eq!(
        moves.iter().map(|one| one["move"].as_str().unwrap()).collect::<String>(),
        WHITE_PASSES
    );
    assert!(moves.iter().all(|one| one["loss"].as_f64() >= Some(0.0)
        && (one["loss"] == 0.0) == (one["move"] == one["best"])));
    assert!(review["white"]["loss"].as_f64() > review["black"]["loss"].as_f64());
}

#[test]
fn analyze_picks_games_by_number_and_by_player() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "club.pgn",
        ["Ada", "Bo", "Adam"].map(|name| format!("[White \"{name}\"]\n1. f5 d6 *\n")).concat(),
    );
    for (flags, expected) in
        [("--games 2-3", [2, 3]), ("--games 1,3", [1, 3]), ("--player ADA", [1, 3])]
    {
        let reviews = sandbox
            .run(&format!("analyze club.pgn --depth 1 --json {flags}"))
            .succeeded()
            .objects();
        assert_eq!(
            reviews.iter().map(|review| review["game"].clone()).collect::<Vec<_>>(),
            expected
        );
    }
    sandbox.run("analyze club.pgn --player Cy").failed_with("no game in club.pgn fits");
    sandbox.run("analyze club.pgn --html club.pgn").failed_with("would be lost");
    sandbox.run("analyze club.pgn --depth 1 --games 1,5").failed_with("there is no game 5");
    sandbox.run("analyze f5.pgn").failed_with("cannot read f5.pgn");
}

#[test]
fn convert_skips_other_games_by_name() {
    let run = Sandbox::new()
        .pipe("convert - --to transcript", "(;GM[1]SZ[19];B[pd])\nF5 D6\n")
        .succeeded();
    assert!(
        run.stdout == "f5d6\n"
            && run.stderr.contains("skipped: stdin: line 1 (game 1): the game GM[1]")
    );
}

#[test]
fn selfplay_is_the_same_however_it_is_divided() {
    let sandbox = Sandbox::new();
    let play = |flags: &str| {
        sandbox.run(&format!("selfplay --depth 1 --endgame 4 --hash 1 --seed 5 {flags}"))
    };
    play("--games 2100 --out whole --jobs 1").succeeded();
    play("--games 500 --out parts").succeeded();
    play("--games 2100 --out parts --jobs 4 --shard 1/2").succeeded();
    play("--games 2100 --out parts --shard 2/2").succeeded();
    for file in ["5-000000.games", "5-000001.games", "5-000002.games"] {
        let [whole, parts] =
            ["whole", "parts"].map(|folder| fs::read(sandbox.path(folder).join(file)).unwrap());
        assert!(whole == parts, "{file}");
    }
    play("--games 10 --out whole --probcut off").failed_with("played with other settings");
}

#[test]
fn training_from_nothing_beats_nothing_and_survives_a_kill() {
    let sandbox = Sandbox::new();
    sandbox.run("train blank --out blank").succeeded();
    sandbox
        .run(
            "selfplay --weights blank --probcut off --games 1000 --depth 1 --endgame 8 --out games",
        )
        .succeeded();
    let train = "train eval games --weights blank --backup 100 --epochs 4 --out";
    assert!(
        sandbox
            .run(&format!("{train} whole --cpu portable"))
            .succeeded()
            .stdout
            .contains("held-out error")
    );

    let mut killed = sandbox.command(&format!("{train} resumed")).spawn().unwrap();
    eventually("an epoch ends", || {
        sandbox.path("resumed.checkpoint").exists() || sandbox.path("resumed").exists()
    });
    killed.kill().and_then(|()| killed.wait()).unwrap();
    sandbox.run(&format!("{train} resumed")).succeeded();
    assert!(fs::read(sandbox.path("whole")).unwrap() == fs::read(sandbox.path("resumed")).unwrap());

    sandbox.run("train probcut games --weights whole --out fitted --positions 300 --depth 4 --endgame 10").succeeded();
    let result = sandbox
        .run("match --a weights=fitted --b skill=beginner --depth 2 --pairs 30 --json")
        .last_object();
    assert!(result["interval"][0].as_f64() > Some(0.5), "{result}");
}

#[test]
fn a_guide_is_the_same_for_any_jobs_and_needs_endgames() {
    let sandbox = Sandbox::new();
    sandbox.run("selfplay --games 20 --depth 1 --endgame 8 --out games").succeeded();
    let guides = [1, 2].map(|jobs| {
        let run = sandbox.run(&format!("train guide games --walks 250 --jobs {jobs} --out guide"));
        assert!(run.succeeded().stdout.contains("times the fewest nodes"));
        fs::read(sandbox.path("guide")).unwrap()
    });
    assert!(guides[0] == guides[1]);

    sandbox.run("selfplay --games 5 --depth 1 --endgame 8 --start 9 --out short").succeeded();
    sandbox.run("train guide short --out guide").failed_with("no position with 16 to 26 empty");
}

#[test]
fn a_ranker_is_repeatable_and_needs_midgames() {
    let sandbox = Sandbox::new();
    sandbox.run("selfplay --games 20 --depth 1 --endgame 8 --out games").succeeded();
    let rankers = [(); 2].map(|()| {
        let run = sandbox.run("train ranker games --walks 100 --out ranker");
        assert!(run.succeeded().stdout.contains("discs worse"));
        fs::read(sandbox.path("ranker")).unwrap()
    });
    assert!(rankers[0] == rankers[1]);

    sandbox.run("selfplay --games 5 --depth 1 --endgame 8 --start 9 --out short").succeeded();
    sandbox.run("train ranker short --out ranker").failed_with("no position with 12 empty");
}

#[test]
fn play_takes_hints_undo_and_bad_moves_and_ends_with_the_transcript() {
    let run = Sandbox::new().pipe("play --seed 1", "undo\na1\nhint\nf5\nundo\nD3\n").succeeded();
    for part in [
        "no move to take back",
        "a1 is illegal",
        "Best, in discs",
        "Reluca plays",
        "Transcript: d3",
    ] {
        assert!(run.stdout.contains(part), "{part} in {}", run.stdout);
    }
    let run = Sandbox::new().pipe("play --opening d3c3b3d2e1d6d7e3", "f4\n").succeeded();
    assert!(run.stdout.ends_with("You win: Black 13, White 0.\nTranscript: d3c3b3d2e1d6d7e3f4\n"));
}

#[test]
fn a_wrong_answer_fails_however_it_is_written() {
    let solve =
        |answer: &str| Sandbox::new().pipe("solve - --hash 1", &format!("{FIFTEEN}; {answer};"));
    for wrong in ["G7:+4", "+4", "4", "G7=+4", "g7 +4", "G7 : \u{2212}4"] {
        solve(wrong).failed_with("but the file gives");
    }
    for unclear in ["score +4", "best G7 (-4)", "G7+4", "Z9:+4", "+66"] {
        solve(unclear).failed_with("seems to hold a score");
    }
    for right in ["+32", "G7=32", "a note of 2026-02-05", "G7 wins"] {
        solve(right).succeeded();
    }
}
