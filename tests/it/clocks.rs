//! Whole games on a clock, on simulated machines.

use crate::harness::Sandbox;

/// The seconds that player A used in each game of a match.
fn seconds_used(sandbox: &Sandbox, spec: &str, file: &str) -> Vec<f64> {
    let command = format!("match --a {spec} --b level=8 --hash 16 --pairs 2 --jobs 1 --out {file}");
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

#[test]
fn a_game_uses_most_of_its_clock_on_a_slow_machine_and_on_a_fast_one() {
    let sandbox = Sandbox::new();
    for speed in [4, 40, 400] {
        let spec = format!("clock=20,simulated-speed={speed}");
        let used = seconds_used(&sandbox, &spec, &format!("{speed}.jsonl"));
        let share = used.iter().sum::<f64>() / (20.0 * used.len() as f64);
        assert!((0.8..=0.98).contains(&share), "{speed}: {used:?}");
    }
}

#[test]
fn a_game_on_a_simulated_clock_is_repeatable() {
    let sandbox = Sandbox::new();
    let play = |file| seconds_used(&sandbox, "clock=5+0.1,simulated-speed=10", file);
    assert_eq!(play("first.jsonl"), play("second.jsonl"));
}
