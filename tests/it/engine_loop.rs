//! The promises of the engine loop: order, stopping, passes, clocks, the log and the book.

use std::fs;
use std::io::{Read, Write};

use crate::harness::{FIFTEEN, SMALL_WEIGHTS, Sandbox, WHITE_PASSES, eventually};

const START: &str = "---------------------------O*------*O--------------------------- *";

fn moves_of(transcript: &str) -> impl Iterator<Item = &str> {
    (0..transcript.len()).step_by(2).map(|at| &transcript[at..at + 2])
}

/// For a transcript without passes.
fn ggf(clock: &str, transcript: &str) -> String {
    let moves = moves_of(transcript)
        .zip(["B", "W"].iter().cycle())
        .map(|(name, side)| format!("{side}[{name}]"));
    format!("set game (;GM[Othello]TI[{clock}]BO[8 {START}]{};)", moves.collect::<String>())
}

/// The `info` lines without their times.
fn counts(lines: &[String]) -> Vec<&str> {
    lines.iter().filter_map(|line| Some(line.split_once(" time ")?.0)).collect()
}

#[test]
fn a_piped_search_finishes_and_the_log_holds_its_numbers() {
    let sandbox = Sandbox::new();
    let run = sandbox.pipe("", "position startpos moves f5 d6\ngo depth 12\nquit\n").succeeded();
    let (lines, log): (Vec<&str>, _) = (run.stdout.lines().collect(), sandbox.log());
    assert_eq!((lines.len(), log.len(), run.stderr.as_str()), (13, 13, ""));
    for ((line, entry), depth) in lines[..12].iter().zip(&log).zip(1..) {
        let expected = format!(
            "info depth {depth} nodes {} total {} value {} ",
            entry["nodes"], entry["total"], entry["value"]
        );
        assert!(line.starts_with(&expected), "{line} against {entry}");
        assert_eq!(
            (&entry["msg"], &entry["component"]),
            (&"Iterative deepening completed".into(), &"PvsSearchEngine".into())
        );
        assert!(
            entry["search"] == log[12]["search"]
                && entry["ms"].is_u64()
                && entry["level"] == "INFO"
        );
    }
    assert_eq!(lines[12], format!("bestmove {}", log[12]["move"].as_str().unwrap()));
    assert!(log[12]["msg"] == "Search completed" && log[12]["nodes"] == log[11]["total"]);

    let digest = sandbox.run("report logs --json").succeeded().objects();
    assert!(digest[5]["nodes"] == log[5]["nodes"] && digest[12]["nodes"] == log[12]["nodes"]);
    let growth = log[5]["nodes"].as_f64().unwrap() / log[4]["nodes"].as_f64().unwrap();
    assert!((digest[5]["branching"].as_f64().unwrap() - growth).abs() < 1e-9);
}

#[test]
fn the_end_of_input_stops_only_an_unbounded_search() {
    let input = format!("go infinite\nposition fen {FIFTEEN}\ngo depth 15");
    let run = Sandbox::new().pipe("", &input).succeeded();
    assert_eq!(run.stdout.matches("bestmove").count(), 2);
    assert!(
        run.stdout.contains("value 3200 confidence 100") && run.stdout.ends_with("bestmove g7\n")
    );
}

#[test]
fn isready_is_answered_during_a_search_and_stop_spares_later_ones() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("");
    engine.ask("go infinite", "info depth 3");
    assert!(!engine.ask("isready", "readyok").iter().any(|line| line.starts_with("bestmove")));
    engine.ask("stop\ngo depth 7", "bestmove");
    assert_eq!(counts(&engine.read_to(|line| line.starts_with("bestmove"))).len(), 7);
}

#[test]
fn a_ping_cuts_in_and_nothing_stale_follows_its_pong() {
    for (threads, rounds) in [(1, 1000), (4, 200)] {
        let sandbox = Sandbox::new();
        let mut engine = sandbox.start(&format!("--log-level off --threads {threads}"));
        for round in 0..rounds {
            let lines = engine.ask(&format!("set depth 60\nhint 4\nping {round}"), "pong");
            assert!(lines.iter().filter(|line| line.starts_with("search")).count() >= 4);
            assert_eq!(lines.last().unwrap(), &format!("pong {round}"));
            assert_eq!(engine.ask("ping 0", "pong"), ["pong 0"]);
        }
    }
}

#[test]
fn gogui_can_interrupt() {
    let sandbox = Sandbox::new();
    let reply = sandbox.start("--depth 60").gtp("genmove b\n# interrupt");
    assert!(["= D3", "= C4", "= F5", "= E6"].contains(&reply[0].as_str()), "{reply:?}");
}

#[test]
fn a_flood_is_refused_and_its_stop_is_not_lost() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("--log-level off");
    let line = format!("position startpos{}\n", " ".repeat(1000) + "moves");
    let lines =
        engine.ask(&format!("go infinite\n{}stop", line.repeat(20_000)), "info string error");
    assert!(
        lines[lines.len() - 2].starts_with("bestmove")
            && lines[lines.len() - 1].contains("are waiting")
    );
}

#[test]
fn the_engine_exits_quietly_when_nobody_reads() {
    let sandbox = Sandbox::new();
    for command in ["go infinite\n", "isready\n"] {
        let mut child = sandbox.command("").spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(command.as_bytes()).unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 8]).unwrap();
        eventually("it exits", || child.try_wait().unwrap().is_some());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty());
    }
}

#[test]
fn a_new_game_searches_as_a_fresh_process_does() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("");
    let fresh = engine.ugi("go depth 11");
    engine.ugi("position startpos moves f5\ngo depth 13\nuginewgame");
    assert_eq!(counts(&engine.ugi("go depth 11")), counts(&fresh));

    let run =
        sandbox.pipe("--depth 11", "play b f5\ngenmove w\nclear_board\ngenmove b\n").succeeded();
    let info: Vec<String> = run.stderr.lines().map(String::from).collect();
    assert_eq!(counts(&info[11..]), counts(&fresh));
    assert!(!run.stdout.contains("info"));
}

#[test]
fn a_forced_pass_is_neither_lost_nor_invented() {
    let sandbox = Sandbox::new();
    let mut nboard = sandbox.start("--level 10");
    for pass in ["move PA//3.1", "move pass", "PASS"] {
        assert!(
            nboard
                .nboard(&format!("{}\ngo", ggf("0", WHITE_PASSES)))
                .pop()
                .unwrap()
                .starts_with("=== PA/-60.00/")
        );
        assert!(nboard.nboard(&format!("{pass}\ngo")).pop().unwrap().contains("/60.00/"));
        assert_eq!(nboard.nboard("move PA"), ["status error: pass is illegal: Black has a move"]);
    }

    let mut gtp = sandbox.start("--level 10");
    for (name, side) in moves_of(WHITE_PASSES).zip(["b", "w"].iter().cycle()) {
        assert_eq!(gtp.gtp(&format!("play {side} {name}")), ["= "]);
    }
    let implied = gtp.gtp("genmove black");
    gtp.gtp("undo");
    assert_eq!(gtp.gtp("genmove white"), ["= pass"]);
    assert_eq!(gtp.gtp("genmove black"), implied);
}

#[test]
fn a_clock_ends_a_search_that_nothing_else_would() {
    let sandbox = Sandbox::new();
    let mut gtp = sandbox.start("--depth 60");
    for clock in ["time_settings 1 0 0", "time_left b 0 0"] {
        gtp.gtp("clear_board");
        gtp.gtp(clock);
        for side in ["b", "w"].iter().cycle().take(128) {
            assert!(gtp.gtp(&format!("genmove {side}"))[0].starts_with("= "));
        }
        assert!(gtp.gtp("final_score")[0].starts_with("= "));
    }
    let nboard = sandbox.start("").nboard(&format!("{}\nset depth 60\ngo", ggf("0:01", "f5")));
    assert!(nboard.last().unwrap().starts_with("=== "));
    assert!(
        sandbox
            .start("")
            .ugi("go depth 60 p1time -5 p2time 9")
            .last()
            .unwrap()
            .starts_with("bestmove")
    );
}

#[test]
fn a_clock_never_limits_a_hint_and_a_spent_one_is_none() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("");
    for (clock, request) in [("0.001", "hint 1"), ("0:00", "go")] {
        assert_eq!(
            counts(&engine.nboard(&format!("{}\nset depth 12\n{request}", ggf(clock, "f5")))).len(),
            12
        );
    }
}

#[test]
fn pondering_is_silent_logged_and_yields_to_the_next_command() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("--ponder on");
    engine.ugi("go movetime 5");
    assert_eq!(engine.ugi("position startpos moves f5 d6\ngo depth 1").len(), 2);
    assert!(sandbox.log().iter().any(|entry| entry["msg"] == "Pondering completed"));
}

#[test]
fn splendor_ponders_on_the_opponents_turn() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("--game splendor --seed 5 --ponder on --threads 2");
    let answer = engine.ugi("go sims 600").pop().unwrap();
    assert!(answer.starts_with("bestmove take:"), "{answer}");
    engine.ugi("go sims 1");
    assert!(sandbox.log().iter().any(|entry| entry["msg"] == "Pondering completed"));
}

#[test]
fn damaged_files_are_refused_at_the_start() {
    let (sandbox, weights) = (Sandbox::new(), fs::read(SMALL_WEIGHTS).unwrap());
    let mut altered = weights.clone();
    altered[5000] ^= 1;
    for (content, cause) in
        [(&[][..], "empty"), (&weights[..9000], "cut short"), (&altered, "damaged")]
    {
        sandbox.write("bad", content);
        assert!(sandbox.pipe("--weights bad", "isready").failed_with(cause).stdout.is_empty());
    }
    sandbox.run("--weights missing").failed_with("cannot read missing");
    sandbox.run(&format!("--book-file '{SMALL_WEIGHTS}'")).failed_with("not a book file");
    sandbox.run("--hash 2000000000").failed_with("cannot have a hash of 2000000000 MiB");
}

#[test]
fn a_failing_log_costs_one_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("logs", "a file");
    let run = sandbox.pipe("", "go depth 2\ngo depth 2\n").succeeded();
    assert_eq!(
        (run.stdout.matches("bestmove").count(), run.stderr.matches("[WARN]").count()),
        (2, 1)
    );
    assert_eq!(run.stderr.matches("Search completed").count(), 2);
}

#[test]
fn rejections_are_warnings_and_traffic_is_debug() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.pipe("--log-level debug", "ping 1\nwipe\n").stdout, "pong 1\n");
    let entries: Vec<String> =
        sandbox.log().iter().map(|entry| format!("{} {}", entry["level"], entry["line"])).collect();
    assert_eq!(
        entries,
        [r#""DEBUG" "ping 1""#, r#""DEBUG" "pong 1""#, r#""DEBUG" "wipe""#, r#""WARN" "wipe""#]
    );
}

#[test]
fn the_seed_picks_among_equal_book_moves() {
    let sandbox = Sandbox::new();
    let first_move =
        |seed| sandbox.pipe(&format!("--book on --hash 1 --seed {seed}"), "genmove b").stdout;
    assert_eq!(first_move(1), first_move(1));
    assert!((2..10).any(|seed| first_move(seed) != first_move(1)));
}

#[test]
fn loadsgf_goes_to_the_named_move() {
    let sandbox = Sandbox::new();
    sandbox.write("My Game.sgf", "(;GM[2]SZ[8];B[fe];W[df];B[cc])");
    let mut engine = sandbox.start("");
    assert_eq!(engine.gtp("loadsgf My Game.sgf 3"), ["= "]);
    assert_eq!(engine.gtp("gogui-rules_legal_moves"), ["= C3 C4 C5 C6 C7"]);
}
