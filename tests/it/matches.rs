//! `match` and `report`.

use serde_json::json;

use crate::harness::{BINARY, SMALL_WEIGHTS, Sandbox};

const MATCH: &str = "match --a depth=3 --b random --hash 1 --seed 7 --pairs 300";

#[test]
fn kills_jobs_and_shards_do_not_change_the_pairs() {
    let sandbox = Sandbox::new();
    let summary =
        sandbox.run(&format!("{MATCH} --out whole --jobs 1 --json")).succeeded().last_object();
    let whole = sandbox.pairs(&["whole"]);
    assert!(whole.len() == 300 && summary["score"].as_f64() > Some(0.9));
    assert_eq!(sandbox.run("report whole --json").succeeded().last_object(), summary);

    for bytes in [1, 90_000, 310_000, 770_000] {
        sandbox.kill_at(&format!("{MATCH} --out killed --jobs 2"), "killed", bytes);
    }
    sandbox.run(&format!("{MATCH} --out killed --jobs 2")).succeeded();
    assert!(sandbox.pairs(&["killed"]) == whole);

    (1..=3).for_each(|shard| {
        drop(sandbox.run(&format!("{MATCH} --out {shard} --shard {shard}/3")).succeeded())
    });
    assert!(sandbox.pairs(&["1", "2", "3"]) == whole);
    let merged = sandbox.run("report 3 1 2 --json").succeeded().last_object();
    assert!(
        ["pairs", "pentanomial", "interval"].iter().all(|&field| merged[field] == summary[field])
    );
}

#[test]
fn a_line_torn_anywhere_costs_that_pair_only() {
    let (sandbox, command) =
        (Sandbox::new(), "match --a depth=1 --b random --hash 1 --pairs 2 --out file");
    sandbox.run(command).succeeded();
    let (text, expected) = (sandbox.read("file"), sandbox.pairs(&["file"]));
    for length in (text.find('\n').unwrap()..text.len()).step_by(97) {
        sandbox.write("file", &text[..length]);
        assert!(
            sandbox.run("report file --json").succeeded().last_object()["pairs"].as_u64()
                >= Some(1)
        );
        sandbox.run(command).succeeded();
        assert_eq!(sandbox.pairs(&["file"]), expected);
    }
}

#[test]
fn other_files_and_settings_are_refused_and_left_alone() {
    let (sandbox, command) = (Sandbox::new(), "match --b random --hash 1 --pairs 4");
    sandbox.run(&format!("{command} --a depth=1 --out first")).succeeded();
    sandbox.run(&format!("{command} --a depth=2 --out second")).succeeded();
    sandbox
        .run(&format!("{command} --a depth=1 --out first --seed 1"))
        .failed_with("the settings differ: seed");
    sandbox.run("report first second").failed_with("second: line 1: the settings differ: a is");
    sandbox.run("report first first").failed_with("pair 1 is a duplicate");
    sandbox.write("notes", "my notes");
    sandbox
        .run(&format!("{command} --a depth=1 --out notes"))
        .failed_with("notes: line 1: this is not a pair");
    assert_eq!(sandbox.read("notes"), "my notes");
}

#[test]
fn the_difference_of_two_matches_has_an_interval() {
    let sandbox = Sandbox::new();
    for (a, seed, file) in
        [("depth=4", 0, "strong"), ("random", 0, "weak"), ("random", 1, "elsewhere")]
    {
        sandbox
            .run(&format!(
                "match --a {a} --b depth=1 --hash 1 --pairs 30 --seed {seed} --out {file}"
            ))
            .succeeded();
    }
    for (other, paired) in [("weak", true), ("elsewhere", false)] {
        let objects = sandbox
            .run(&format!("report --diff strong {other} --json --confidence 90"))
            .succeeded()
            .objects();
        let [first, second, difference] = &objects[..] else { panic!("{objects:?}") };
        assert_eq!(
            difference["difference"],
            first["score"].as_f64().unwrap() - second["score"].as_f64().unwrap()
        );
        assert!(
            difference["paired"] == paired && difference["interval"][0].as_f64() > Some(0.5),
            "{difference}"
        );
    }
}

#[test]
fn a_sequential_test_stops_at_the_same_pair_with_any_number_of_jobs() {
    let sandbox = Sandbox::new();
    let run = |flags| {
        let command = format!(
            "match --a depth=3 --b depth=1 --hash 1 --pairs 999 --sprt 0,50 --json {flags}"
        );
        let summary = sandbox.run(&command).succeeded().last_object();
        json!([summary["sprt"]["verdict"], summary["pairs"]])
    };
    let first = run("--jobs 1 --out file");
    assert!(first[0] == "passed" && first[1].as_u64() < Some(100), "{first}");
    assert_eq!([run("--jobs 4"), run("--out file")], [first.clone(), first]);
}

#[test]
fn openings_from_a_file_are_used_once_and_games_export() {
    let (sandbox, command) =
        (Sandbox::new(), "match --a depth=2 --b depth=2 --openings list --json");
    sandbox.write("list", format!("f5d6\nF5 D6\n{}\n", crate::harness::FIFTEEN));
    sandbox.run(&format!("{command} --pairs 3")).failed_with("only 2 distinct openings");
    let summary =
        sandbox.run(&format!("{command} --pairs 2 --ggf out.ggf")).succeeded().last_object();
    assert!(summary["pentanomial"] == json!([0, 0, 2, 0, 0]) && summary["elo_error"].is_null());
    assert_eq!(
        sandbox.run("convert out.ggf --to transcript").succeeded().stdout.lines().count(),
        4
    );
}

#[test]
fn an_export_never_costs_a_file() {
    let (sandbox, command) = (Sandbox::new(), "match --b random --hash 1 --pairs 2");
    sandbox.run(&format!("{command} --a depth=1 --out m --ggf ./m")).failed_with("would be lost");
    sandbox.run(&format!("{command} --a depth=1 --out m --ggf games")).succeeded();
    let before = [sandbox.read("m"), sandbox.read("games")];
    sandbox
        .run(&format!("{command} --a depth=2 --out m --ggf games"))
        .failed_with("settings differ");
    sandbox.run("report --ggf m games").failed_with("would be lost");
    assert_eq!([sandbox.read("m"), sandbox.read("games")], before);
}

#[test]
fn our_own_binary_plays_the_same_games_in_each_dialect() {
    let sandbox = Sandbox::new();
    let games = |b: &str| {
        let run =
            sandbox.run(&format!("match --a depth=2 --b \"{b}\" --pairs 6 --json")).succeeded();
        run.objects()[..6]
            .iter()
            .map(|pair| [0, 1].map(|game| pair["games"][game]["moves"].clone()))
            .collect::<Vec<_>>()
    };
    let expected = games("level=3");
    for (protocol, limit) in [("nboard", ",depth=3"), ("gtp", ""), ("ugi", ",level=3")] {
        assert_eq!(
            games(&format!("cmd='{BINARY}' --level 3,protocol={protocol}{limit}")),
            expected,
            "{protocol}"
        );
        let timed = format!(
            "match --a depth=1 --b \"cmd='{BINARY}' --depth 3,protocol={protocol},clock=90+1\" --pairs 1 --json"
        );
        assert_eq!(sandbox.run(&timed).succeeded().last_object()["forfeits"], json!([0, 0]));
    }
}

#[test]
fn shared_flags_reach_an_outside_engine_or_the_match_is_refused() {
    let sandbox = Sandbox::new();
    let run = |protocol: &str, flags: &str| {
        sandbox.run(&format!(
            "match --a '' --b \"cmd='{BINARY}',protocol={protocol}\" --pairs 4 --json {flags}"
        ))
    };
    let weights = format!("--level 3 --weights '{SMALL_WEIGHTS}'");
    for (protocol, flags) in [
        ("ugi", "--nodes 3000 --probcut off --hash 1"),
        ("ugi", &weights),
        ("ugi", "--depth 2 --endgame 12"),
        ("nboard", "--level 3"),
    ] {
        for pair in &run(protocol, flags).succeeded().objects()[..4] {
            assert_eq!(pair["games"][0]["moves"], pair["games"][1]["moves"], "{protocol} {flags}");
        }
    }
    run("gtp", "--clock 1 --probcut off").failed_with("only UGI can pass on 'probcut'");
    run("nboard", "--depth 4").failed_with("NBoard's depth is a level");
}

#[test]
fn the_exact_time_of_a_move_reaches_our_engine_in_every_dialect() {
    let sandbox = Sandbox::new();
    for (flags, go) in [("--protocol gtp", "reg_genmove b"), ("--protocol nboard", "go")] {
        for (time, depth) in [("clock 0 0", 1), ("move 0", 1), ("clock 60000 100", 3)] {
            sandbox
                .pipe(&format!("{flags} --depth 3"), &format!("reluca-time {time}\n{go}\n"))
                .succeeded();
            assert_eq!(sandbox.log().pop().unwrap()["depth"], depth, "{flags} {time}");
        }
    }
}

#[cfg(target_os = "linux")]
mod faults {
    use std::fs;

    use super::*;
    use crate::harness::eventually;

    /// A GTP engine that leaves a child behind, and meets `genmove` with `reaction`.
    fn faulty(sandbox: &Sandbox, reaction: &str) -> String {
        let script = format!(
            "sleep 600 > /dev/null & echo $$ $! >> pids
            while read command rest; do case $command in genmove) {reaction};; *) printf '=\\n\\n';; esac; done"
        );
        sandbox.write("engine.sh", script);
        "match --a depth=1 --pairs 1 --json --b 'cmd=sh engine.sh,protocol=gtp'".into()
    }

    fn assert_none_left(sandbox: &Sandbox) {
        let runs = |pid: &str| {
            fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z"))
        };
        eventually("all processes end", || !sandbox.read("pids").split_whitespace().any(runs));
    }

    #[test]
    fn a_faulty_opponent_forfeits_by_name_and_leaves_no_process() {
        for (reaction, flags, cause) in [
            ("exit", "", "it has exited"),
            ("sleep 600", "--timeout 2", "did not answer in time"),
            ("yes thinking", "--movetime 1000", "overran its movetime"),
            (r"printf '= d4\n\n'", "", "an illegal move: d4"),
            (r"printf '= pass\n\n'", "", "an illegal move: pass"),
            (r"printf '? no\n\n'", "", "it refused 'genmove"),
        ] {
            let sandbox = Sandbox::new();
            let run = sandbox.run(&format!("{} {flags}", faulty(&sandbox, reaction))).succeeded();
            assert!(
                run.stderr.contains("B forfeits") && run.stdout.contains(cause),
                "{}",
                run.stderr
            );
            assert_eq!(
                [&run.last_object()["forfeits"], &run.last_object()["score"]],
                [&json!([0, 2]), &json!(1.0)]
            );
            assert_eq!(sandbox.read("pids").lines().count(), 2, "it is started anew: {cause}");
            assert_none_left(&sandbox);
        }
    }

    #[test]
    fn another_gtp_engine_gets_a_standard_clock_or_the_match_is_refused() {
        let sandbox = Sandbox::new();
        let command = faulty(&sandbox, "exit");
        sandbox.write(
            "engine.sh",
            sandbox.read("engine.sh").replace("do case", "do echo $command $rest >> heard; case"),
        );
        for clock in ["1", "10+0.1", "60+2", "10.5"] {
            sandbox
                .run(&format!("{command} --clock {clock}"))
                .failed_with("GTP can tell this engine only");
        }
        for (flag, told) in [
            ("--clock 60", ["time_settings 60 0 0", "time_left black 60 0"]),
            ("--movetime 2000", ["time_settings 0 2 1", "time_left black 2 1"]),
        ] {
            sandbox.run(&format!("{command} {flag}")).succeeded();
            assert!(told.iter().all(|line| sandbox.read("heard").contains(line)), "{flag}");
        }
    }

    #[test]
    fn what_another_engine_cannot_be_told_is_refused_and_its_tabs_are_read() {
        let sandbox = Sandbox::new();
        sandbox.write("list", "f5d6c3d3c4");
        sandbox.write(
            "engine.sh",
            r"while read command rest; do case $command in ugi) echo ugiok;; isready) echo readyok;;
            ping) echo pong $rest;; go) printf 'bestmove\tf4\tponder f6\n';; esac; done",
        );
        let run = |flags: &str| {
            sandbox.run(&format!(
                "match --a depth=1 --pairs 1 --json --openings list --b 'cmd=sh engine.sh,{flags}"
            ))
        };
        run("protocol=nboard' --clock 60").failed_with("does not bind this engine to a clock");
        run("protocol=ugi' --probcut off").failed_with("it has no option 'probcut'");
        run("protocol=ugi' --level 3").failed_with("it has no option 'endgame'");
        let pair = run("protocol=ugi'").succeeded().objects().remove(0);
        assert!(pair["games"][0]["moves"].as_str().unwrap().starts_with("f5d6c3d3c4f4"), "{pair}");
    }

    #[test]
    fn a_signal_ends_the_opponents_too() {
        let sandbox = Sandbox::new();
        let mut child =
            sandbox.command(&faulty(&sandbox, "touch asked; sleep 600")).spawn().unwrap();
        eventually("the engine is asked", || sandbox.path("asked").exists());
        rustix::process::kill_process(
            rustix::process::Pid::from_child(&child),
            rustix::process::Signal::TERM,
        )
        .unwrap();
        assert!(!child.wait().unwrap().success());
        assert_none_left(&sandbox);
    }

    #[test]
    fn an_opponent_that_cannot_start_or_a_full_disk_aborts_the_match() {
        let (sandbox, command) = (Sandbox::new(), "match --a depth=1 --pairs 1");
        sandbox
            .run(&format!("{command} --b cmd=no-such-engine,protocol=ugi"))
            .failed_with("does not exist");
        sandbox.run(&format!("{command} --b cmd=true,protocol=ugi")).failed_with("it has exited");
        sandbox
            .run(&format!("{command} --b cmd=true,protocol=gtp --depth 3"))
            .failed_with("GTP can pass on only");
        sandbox.run(&format!("{command} --b random --out /dev/full")).failed_with("No space left");
    }
}

#[test]
#[ignore = "needs gtp-rhino"]
fn gtp_rhino_plays_a_match() {
    let command =
        "match --a level=4 --b 'cmd=/usr/games/gtp-rhino -l 1,protocol=gtp' --pairs 5 --json";
    let summary = Sandbox::new().run(command).succeeded().last_object();
    assert!(
        summary["forfeits"] == json!([0, 0]) && summary["score"].as_f64() > Some(0.5),
        "{summary}"
    );
}

#[test]
fn an_option_that_makes_no_difference_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    for (command, cause) in [
        (
            "match --a time-opening=200 --b default --depth 2 --pairs 1",
            "--a: time-opening makes no difference here; it needs games with a clock",
        ),
        ("match --a depth=2 --b depth=3 --time-opening 200 --pairs 1", "games with a clock"),
        ("match --a depth=2,level=3 --b random --pairs 1", "the later level replaces it"),
        ("tournament depth=1 depth=1,cpuct=2 --pairs 1", "player 2: cpuct makes no difference"),
        ("compare --a default --b split-midgame=9", "--b: split-midgame makes no difference"),
        ("compare --a book=on --b default", "not single positions"),
    ] {
        assert_eq!(sandbox.run(command).failed_with(cause).stdout, "");
    }
    sandbox
        .run("match --a time-opening=200 --b default --depth 2 --clock 60 --pairs 1")
        .succeeded();
}

#[test]
fn the_page_of_a_match_plots_each_players_time_by_move() {
    let sandbox = Sandbox::new();
    sandbox.run("match --a depth=2 --b depth=1 --hash 1 --pairs 2 --html page.html").succeeded();
    let page = sandbox.read("page.html");
    let (_, plot) = page.split_once("Mean seconds for a move").unwrap();
    assert_eq!(plot.matches("<polyline").count(), 2);
}
