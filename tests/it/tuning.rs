//! `tune`.

use crate::harness::{FIFTEEN, Sandbox};

#[test]
fn a_bad_value_is_tuned_back_until_it_wins() {
    let sandbox = Sandbox::new();
    let limits = "--nodes 500 --hash 1";
    let tuned = sandbox.run(&format!("tune probcut-margin=400 {limits} --pairs 500 --out run"));
    let stdout = tuned.succeeded().stdout;
    let spec = stdout.lines().last().unwrap();
    let duel =
        format!("match --a {spec} --b probcut-margin=400 {limits} --pairs 400 --seed 9 --json");
    let summary = sandbox.run(&duel).succeeded().last_object();
    assert!(summary["interval"][0].as_f64() > Some(0.5), "{spec}: {summary}");
}

#[test]
fn kills_and_jobs_change_no_step_and_other_settings_are_refused() {
    let sandbox = Sandbox::new();
    let command = "tune probcut-lean ranker-alone=5 --nodes 200 --hash 1 --pairs 150";
    let whole = sandbox.run(&format!("{command} --out whole --jobs 1 --json")).succeeded();
    assert!(whole.last_object()["values"]["ranker-alone"].is_i64());
    for bytes in [1, 20_000] {
        sandbox.kill_at(&format!("{command} --out killed --jobs 3"), "killed", bytes);
    }
    sandbox.run(&format!("{command} --out killed --html page")).succeeded();
    assert_eq!(sandbox.read("killed"), sandbox.read("whole"));
    assert_eq!(sandbox.read("page").matches("<svg").count(), 2);
    sandbox.run(&format!("{command} --out whole --seed 1")).failed_with("differ: seed");
}

#[test]
fn positions_are_solved_in_fewer_nodes_with_the_same_scores() {
    let sandbox = Sandbox::new();
    sandbox.write("positions", FIFTEEN);
    let command = "tune solver-reply=0 solver-parity --positions positions --hash 1 --json";
    sandbox.run(&format!("{command} --out run --trials 3")).succeeded();
    let tuned = sandbox.run(&format!("{command} --out run")).succeeded().last_object();
    assert!(tuned["nodes"].as_u64() < tuned["start_nodes"].as_u64() && tuned["settled"] == true);
    let spec = tuned["spec"].as_str().unwrap();
    let check = format!("compare positions --a {spec} --b '' --depth 60 --hash 1 --json");
    let compared = sandbox.run(&check).succeeded().last_object();
    assert!(compared["nodes_a"] == tuned["nodes"] && compared["same_value"] == 1.0);
}

#[test]
fn fewer_nodes_with_another_score_do_not_count() {
    let sandbox = Sandbox::new();
    sandbox.write("positions", "f5d6c3d3c4\nf5f6e6f4\nf5f4e3\n");
    let command = "tune probcut-margin --positions positions --depth 10 --out run --json";
    let steps = sandbox.run(command).succeeded().objects();
    let tuned = steps.last().unwrap();
    let best = steps.iter().find(|step| step["nodes"] == tuned["nodes"]).unwrap();
    assert!(tuned["rejected"].as_u64() > Some(0) && best["answers"] == steps[0]["answers"]);
}

#[test]
fn what_cannot_be_tuned_is_refused_before_a_file_is_made() {
    let sandbox = Sandbox::new();
    for (words, cause) in [
        ("margin", "there is no parameter 'margin'"),
        ("probcut-margin=5", "from 10 to 400"),
        ("probcut-lean probcut-lean", "named twice"),
        ("time-solve", "needs games with a clock"),
        ("probcut-lean --probcut off", "needs probcut=on"),
        ("probcut-lean --time-solve 50", "time-solve makes no difference"),
        ("first-play", "needs search=puct"),
        ("probcut-lean --game splendor", "needs Othello"),
    ] {
        sandbox.run(&format!("tune {words} --out run")).failed_with(cause);
        assert!(!sandbox.path("run").exists());
    }
    let splendor = "tune cpuct first-play --game splendor --sims 4 --pairs 20 --out run --json";
    assert!(sandbox.run(splendor).succeeded().last_object()["values"]["cpuct"].is_f64());
}
