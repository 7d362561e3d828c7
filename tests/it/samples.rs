//! Files in each released format version, which every later release must still open.

use crate::harness::{Sandbox, project};

fn sample(name: &str) -> String {
    format!("'{}'", project("tests/samples/v1").join(name).display())
}

#[test]
fn version_1_weights_give_their_values() {
    let command = format!("solve - --depth 1 --json --weights {}", sample("small.weights"));
    assert_eq!(
        Sandbox::new().pipe(&command, "f5d6c3d3c4f4").succeeded().last_object()["score"],
        1.67
    );
}

#[test]
fn a_version_1_book_gives_its_moves() {
    let run = Sandbox::new().pipe(
        &format!("--book on --book-file {}", sample("small.book")),
        "set depth 4\nmove f5\nhint 1\n",
    );
    let hint = run.stdout.lines().next().unwrap();
    assert!(hint.starts_with("book D6") && hint.ends_with(" -1.81 0 4"), "{hint}");
}

#[test]
fn version_1_games_can_be_trained_on() {
    let run = Sandbox::new()
        .run(&format!("train eval {} --epochs 1 --out new", sample("small.games")))
        .succeeded();
    assert!(run.stdout.starts_with("5 games: 299 positions"), "{}", run.stdout);
}

#[test]
fn a_version_1_match_and_log_are_reported() {
    let report = |name| {
        Sandbox::new().run(&format!("report {} --json", sample(name))).succeeded().last_object()
    };
    assert_eq!(report("match.jsonl")["pentanomial"], serde_json::json!([0, 0, 0, 0, 3]));
    assert_eq!(report("reluca-2026-12-25.log")["nodes"], 66);
}

#[test]
fn version_1_networks_give_their_values() {
    for (flags, name, line) in [
        ("--game splendor", "splendor.safetensors", " value 16 "),
        ("--search puct", "othello.safetensors", " value 35 "),
    ] {
        let command = format!("{flags} --refill iid --weights {}", sample(name));
        let run = Sandbox::new().pipe(&command, "go sims 1\n").succeeded();
        assert!(run.stdout.contains(line), "{}", run.stdout);
    }
}

#[cfg(feature = "train")]
#[test]
fn version_1_visits_can_be_trained_on() {
    for (game, rows) in [("splendor", "3 games: 165 rows"), ("othello", "3 games: 180 rows")] {
        let data = sample(&format!("{game}.visits"));
        let run = Sandbox::new().run(&format!("train network {data} --game {game} --out new"));
        assert!(run.stdout.starts_with(rows), "{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn version_2_weights_give_their_values_and_its_games_can_be_trained_on() {
    let path = |name| format!("'{}'", project("tests/samples/v2").join(name).display());
    let command =
        format!("solve f5d6c3d3c4f4 --depth 1 --json --weights {}", path("small.weights"));
    assert_eq!(Sandbox::new().run(&command).succeeded().last_object()["score"], 1.64);
    let command = format!("train eval {} --epochs 1 --out new", path("small.games"));
    let run = Sandbox::new().run(&command).succeeded();
    assert!(run.stdout.starts_with("5 games: 169 positions"), "{}", run.stdout);
}

#[test]
fn a_version_2_network_gives_its_value() {
    let network = project("tests/samples/v2/othello.safetensors");
    let command = format!("--search puct --weights '{}'", network.display());
    let run = Sandbox::new().pipe(&command, "go sims 1\n").succeeded();
    assert!(run.stdout.contains(" value 51 "), "{}", run.stdout);
}

#[test]
fn a_version_2_book_match_and_tournament_are_read() {
    let path = |name| format!("'{}'", project("tests/samples/v2").join(name).display());
    let last = |command: String| Sandbox::new().run(&command).succeeded().last_object();
    assert_eq!(last(format!("report {} --json", path("match.jsonl")))["pairs"], 1);
    let standings = last(format!("report {} --json", path("tournament.jsonl")));
    assert!(standings["pairs"] == 3 && standings["ratings"][2]["player"] == "depth=1");
    let shown = last(format!("book show f5 --book-file {} --json", path("small.book")));
    assert!(shown["moves"][0]["depth"] == 4 && shown["moves"][2]["value"].is_f64());
}

#[test]
fn a_version_3_book_gives_each_value_with_its_depth() {
    let book = project("tests/samples/v3/small.book");
    let command = format!("book show f5d6 --book-file '{}' --json", book.display());
    let shown = Sandbox::new().run(&command).succeeded().last_object();
    assert!(shown["moves"][0]["depth"] == 10 && shown["moves"][4]["depth"] == 8, "{shown}");
}

#[test]
fn version_1_tuning_files_give_the_values_that_their_runs_reached() {
    let sandbox = Sandbox::new();
    let report =
        |name| sandbox.run(&format!("report {} --json", sample(name))).succeeded().last_object();
    assert_eq!(report("tuning-pairs.jsonl")["spec"], "probcut-margin=354,probcut-lean=80");
    let by_nodes = report("tuning-trials.jsonl");
    assert!(by_nodes["spec"] == "solver-reply=50" && by_nodes["nodes"] == 93190);

    // A parameter may be gone from a later build.
    let saved = std::fs::read_to_string(project("tests/samples/v1/tuning.jsonl")).unwrap();
    sandbox.write("old", saved.replace("probcut-lean", "gone"));
    assert!(sandbox.run("report old --html page").succeeded().stdout.ends_with("\ngone=80\n"));
    sandbox.write("damaged", saved.replace("-100.0", "300.0"));
    sandbox.run("report damaged").failed_with("line 1: a parameter's range is impossible");

    sandbox.write("run", saved);
    let command = "tune probcut-lean --nodes 100 --hash 1 --pairs 2 --out run";
    sandbox.run(command).failed_with("`reluca report` gives the values");
}
