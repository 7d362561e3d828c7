//! Whole games on a clock, on simulated machines.

use crate::harness::Sandbox;

/// The seconds that player A used in each game of a match.
fn seconds_used(sandbox: &Sandbox, spec: &str, pairs: u32, file: &str) -> Vec<f64> {
    let players = format!("--a {spec} --b level=8 --hash 16");
    let command = format!("match {players} --pairs {pairs} --jobs 1 --out {file}");
    let summary = sandbox.run(&format!("{command} --json")).succeeded().last_object();
    assert_eq!(summary["forfeits"][0], 0, "{spec}");
    let text = sandbox.read(file);
    let pairs = text.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let games = pairs.flat_map(|pair| pair["games"].as_array().unwrap().clone());
    let used = games.map(|game| {
        let own = game["turns"].as_array().unwrap().iter().filter(|turn| turn["by"] == "a");
        own.map(|turn| turn["seconds"].as_f64().unwrap()).sum()
    });
    used.collect()
}

/// The share of its clock that player A used in each game, on a machine of this `speed`.
fn shares_used(speed: u32, pairs: u32) -> Vec<f64> {
    let spec = format!("clock=20,simulated-speed={speed}");
    let used = seconds_used(&Sandbox::new(), &spec, pairs, "games.jsonl");
    assert_eq!(used.len(), 2 * pairs as usize);
    used.iter().map(|seconds| seconds / 20.0).collect()
}

#[test]
fn every_game_uses_most_of_its_clock_on_a_slow_machine_and_on_a_fast_one() {
    for (speed, pairs) in [(40, 10), (400, 3)] {
        let shares = shares_used(speed, pairs);
        assert!(shares.iter().all(|share| (0.8..=0.98).contains(share)), "{speed}: {shares:?}");
    }
}

#[test]
fn a_machine_too_slow_for_sure_passes_uses_most_of_its_clock_on_average() {
    let shares = shares_used(4, 20);
    let mean = shares.iter().sum::<f64>() / shares.len() as f64;
    assert!((0.8..=0.98).contains(&mean), "{shares:?}");
}

#[test]
fn a_game_on_a_simulated_clock_is_repeatable() {
    let sandbox = Sandbox::new();
    let play = |file| seconds_used(&sandbox, "clock=5+0.1,simulated-speed=10", 2, file);
    assert_eq!(play("first.jsonl"), play("second.jsonl"));
}
