//! Reviews of real games, and the forms in which people paste games.

use serde_json::json;

use crate::harness::{FIFTEEN, Sandbox, WHITE_PASSES, shared};

#[test]
#[ignore = "needs ../shared"]
fn reference_games_are_judged_rightly() {
    let archive = shared("data/othello/WTH_2024.wtb");
    let run = Sandbox::new().run(&format!("analyze {archive} --games 1,3,78,90 --json"));
    let reviews = run.succeeded().objects();
    let [first, third, seventy_eighth, ninetieth] = &reviews[..] else { panic!() };
    // A midgame search prefers another move here, just before the exact part.
    assert_eq!(first["moves"][35]["loss"], 0.0);
    let d8 = &third["moves"][38];
    assert_eq!(json!([d8["move"], d8["value"], d8["loss"]]), json!(["d8", 2.0, 0.0]));
    assert_eq!(seventy_eighth["turning_point"], 57);
    assert_eq!(seventy_eighth["black"]["worst"][0], 57);
    let f8 = &ninetieth["moves"][36];
    assert_eq!(json!([f8["change"], f8["proved"]]), json!([["draw", "loss"], true]));
}

#[test]
fn players_are_found_in_several_files_and_summed_up() {
    let sandbox = Sandbox::new();
    let game = |black, white| {
        format!("[Black \"{black}\"]\n[White \"{white}\"]\n[Result \"0-1\"]\nf5 d6\n")
    };
    sandbox.write("a.pgn", game("Lake Zo\u{eb}", "Bo") + &game("Bo", "Cy"));
    sandbox.write("b.pgn", game("Bo", "Lake Zo\u{eb}"));
    let command = "analyze a.pgn b.pgn --depth 1 --json --summary --player";
    let players = sandbox.run(&format!("{command} 'ZOE lake'")).succeeded().objects();
    let [player] = &players[..] else { panic!("{players:?}") };
    assert_eq!(json!([player["games"], player["wins"], player["losses"]]), json!([2, 1, 1]));
    assert!(sandbox.run(&format!("{command} o")).succeeded().stderr.contains("fits 2 names"));
}

#[test]
fn games_are_cut_into_positions_that_solve_takes_as_arguments() {
    let sandbox = Sandbox::new();
    let cut =
        sandbox.pipe("convert - --empties 58 --to transcript", &format!("f5\n{WHITE_PASSES}"));
    assert_eq!(cut.stdout.trim(), &WHITE_PASSES[..4]);
    assert!(cut.stderr.contains("left out 1"));
    let solved = sandbox.run(&format!("solve '{FIFTEEN}' --json")).succeeded().last_object();
    assert_eq!(json!([solved["position"], solved["score"]]), json!([FIFTEEN, 32]));
    let wipe_out = sandbox.run("solve e6f4e3f6g5d6e7f5 --depth 2 --json").succeeded().last_object();
    assert_eq!(json!([wipe_out["score"], wipe_out["exact"]]), json!([64, true]));
    let over = sandbox.run("solve e6f4e3f6g5d6e7f5c5 --multipv 2 --json").succeeded().last_object();
    assert_eq!(over["lines"].as_array().unwrap().len(), 1);
}

#[test]
fn errors_are_capped_with_a_count_of_the_rest() {
    let run = Sandbox::new().pipe("convert - --to pgn", &"f5a1\n".repeat(100));
    assert_eq!(run.failed_with("and 80 more").stderr.lines().count(), 22);
}
