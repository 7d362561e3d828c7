//! Nodes by cause, `compare`, and what a match keeps and shows.

use serde_json::{Value, json};

use crate::harness::{BINARY, FIFTEEN, Sandbox, project};

fn total(causes: &Value) -> u64 {
    causes.as_object().unwrap().values().map(|nodes| nodes.as_u64().unwrap()).sum()
}

#[test]
fn causes_add_up_in_solve_the_log_and_its_report() {
    let sandbox = Sandbox::new();
    for limits in ["", "--threads 3", "--nodes 3000", "--threads 2 --nodes 9000"] {
        let solved = sandbox.run(&format!("solve --json {limits} -- '{FIFTEEN}'")).last_object();
        assert_eq!(solved["nodes"], total(&solved["causes"]), "{limits}");
        assert!(solved["rates"]["table"]["rate"].as_f64() > Some(0.0));
    }
    sandbox.pipe("", "go depth 9\ngo nodes 5000\n").succeeded();
    for entry in sandbox.log().iter().filter(|entry| entry["msg"] == "Search completed") {
        assert_eq!(entry["nodes"], total(&entry["causes"]));
    }
    let digest = sandbox.run("report logs --json --html logs.html").succeeded().last_object();
    assert!(digest["searches"] == 2 && digest["nodes"] == total(&digest["causes"]));
    assert!(sandbox.read("logs.html").contains("Nodes by cause"));
}

#[test]
fn our_binary_as_an_outside_engine_has_our_nodes_at_each_depth() {
    let sandbox = Sandbox::new();
    sandbox.write("positions", format!("f5d6c3\n{FIFTEEN}\nf5f6\n"));
    for flags in ["", "--level 9 --aspiration-width 90 --tt off"] {
        let outside = format!("--b \"cmd='{BINARY}',protocol=ugi\"");
        let command = format!("compare positions --a '' {outside} {flags} --json --html page");
        let rows = sandbox.run(&command).succeeded().objects();
        assert!(rows.len() > 10);
        for row in rows {
            assert!(row["nodes_a"] == row["nodes_b"] && row["nodes_a"] == total(&row["causes_a"]));
            assert!(row["same_move"] == 1.0 && row["same_value"] == 1.0, "{row}");
        }
    }
    let gtp = format!("compare --a \"cmd='{BINARY}',protocol=gtp,movetime=1000\" --b ''");
    sandbox.run(&gtp).failed_with("only protocol=ugi");
}

#[test]
fn a_parameter_changes_the_tree_and_is_refused_outside_its_range() {
    let sandbox = Sandbox::new();
    let rows = sandbox.run("compare --a probcut-margin=300 --b '' --depth 9 --json").succeeded();
    assert!(rows.last_object()["ratio"].as_f64() > Some(1.5));
    sandbox.run("compare --a probcut-margin=401 --b ''").failed_with("from 10 to 400");
    let hidden = [sandbox.pipe("", "ugi\n").stdout, sandbox.run("--help").stdout].concat();
    let listed = sandbox.run("tune --list --json").succeeded().objects();
    assert!(listed.len() >= 15);
    assert!(listed.iter().all(|parameter| !hidden.contains(parameter["name"].as_str().unwrap())));
}

#[test]
fn a_match_file_keeps_each_search_and_is_read_as_games() {
    let sandbox = Sandbox::new();
    let outside = format!("--b \"cmd='{BINARY}',protocol=ugi\"");
    sandbox
        .run(&format!("match --a name=A,,B {outside} --depth 3 --pairs 2 --out file"))
        .succeeded();
    let pair = &sandbox.pairs(&["file"])[0];
    let searches = |game: usize| -> Vec<Value> {
        let turns = pair["games"][game]["turns"].as_array().unwrap().iter();
        turns
            .map(|turn| json!([turn["move"], turn["value"], turn["depth"], turn["nodes"]]))
            .collect()
    };
    assert!(searches(0) == searches(1) && searches(0)[0][2] == 3 && searches(0)[0][3].is_u64());

    let transcripts = sandbox.run("convert file --to transcript").succeeded().stdout;
    assert!(transcripts.lines().count() == 4);
    assert_eq!(pair["games"][0]["moves"], transcripts.lines().next().unwrap());
    let games = sandbox.run("analyze file --games 1-2 --depth 1 --json").succeeded().objects();
    assert!(games[0]["black"]["name"] == "A,B" && games[1]["white"]["name"] == "A,B");
    assert_eq!(games[0]["result"], pair["games"][0]["margin"]);

    let released = project("tests/samples/v1/match.jsonl");
    let old = sandbox.run(&format!("convert '{}' --to transcript", released.display()));
    assert_eq!(old.succeeded().stdout.lines().count(), 6);
}

#[cfg(unix)]
#[test]
fn a_long_match_tells_its_state_and_sums_up_when_interrupted() {
    use std::io::{BufRead, BufReader};

    use rustix::process::{Pid, Signal, kill_process};

    let sandbox = Sandbox::new();
    let command = "match --a movetime=1 --b random --hash 1 --pairs 1000000 --jobs 1 --out file";
    let mut child = sandbox.command(command).spawn().unwrap();
    let status = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(status.contains("/1000000 pairs, ") && status.contains("score "), "{status}");
    // It takes the way of Ctrl-C, which is ignored in whatever a script starts in the background.
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert!(!ended.status.success());
    assert!(String::from_utf8(ended.stdout).unwrap().contains("Games   A won"));
}
