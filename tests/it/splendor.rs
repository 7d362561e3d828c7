//! Splendor and PUCT through the binary: UGI, matches, self-play, training and experiments.

use std::fs;

use serde_json::Value;

use crate::harness::{BINARY, Engine, SMALL_WEIGHTS, Sandbox, project};

fn response(engine: &mut Engine, question: &str) -> String {
    engine.ugi(&format!("query {question}"))[0].strip_prefix("response ").unwrap().to_owned()
}

fn best_move(engine: &mut Engine, position: &str) -> String {
    let lines = engine.ugi(&format!("position {position}\ngo sims 30"));
    lines.last().unwrap().strip_prefix("bestmove ").unwrap_or_else(|| panic!("{lines:?}")).into()
}

#[test]
fn a_followed_table_plays_the_same_game_as_the_dealt_one() {
    let sandbox = Sandbox::new();
    let [mut dealt, mut followed] = [(); 2].map(|()| sandbox.start("--game splendor --seed 5"));
    let mut words = ["startpos moves".into(), format!("fen {} moves", response(&mut dealt, "fen"))];
    let market = |fen: &str| -> Vec<String> {
        fen.split([':', ' ']).nth(1).unwrap().split(',').map(String::from).collect()
    };
    // The second player's blind card is never named to the follower, which plays the first.
    let mut script = ["take:WUG", "reserve:L3"].into_iter();
    while response(&mut dealt, "gameover") == "false" {
        let chosen = match (script.next(), response(&mut dealt, "p1turn").as_str()) {
            (Some(scripted), _) => scripted.to_owned(),
            (None, "true") => {
                let chosen = best_move(&mut dealt, &words[0]);
                assert_eq!(best_move(&mut followed, &words[1]), chosen);
                chosen
            }
            _ => response(&mut dealt, "moves").split(' ').next().unwrap().to_owned(),
        };
        words.iter_mut().for_each(|words| *words += &format!(" {chosen}"));
        assert!(dealt.ugi(&format!("position {}", words[0])).is_empty());
        followed.ugi(&format!("position {}", words[1]));
        let (real, known) = (response(&mut dealt, "fen"), response(&mut followed, "fen"));
        if let Some(slot) = market(&known).iter().position(|card| card == "?") {
            words[1] += &format!(" reveal:{}", market(&real)[slot]);
        }
    }
    assert_eq!(best_move(&mut followed, &words[1]), "none");
    assert_eq!(response(&mut followed, "result"), "p1win");
}

#[test]
fn the_log_has_the_numbers_of_the_info_lines() {
    for flags in ["--game splendor", "--search puct"] {
        let sandbox = Sandbox::new();
        let run = sandbox.pipe(flags, "go sims 64\ngo sims 64\n").succeeded();
        let (log, lines) = (sandbox.log(), run.stdout.lines().collect::<Vec<_>>());
        assert!(log.len() == 16 && lines.len() == 16);
        for (entry, line) in log.iter().zip(lines).filter(|(_, line)| line.starts_with("info")) {
            let words: Vec<&str> = line.split(' ').collect();
            for key in ["depth", "nodes", "total", "value", "visits", "inherited", "meandepth"] {
                let shown = words[words.iter().position(|word| *word == key).unwrap() + 1];
                assert_eq!(entry[key].as_f64(), shown.parse().ok(), "{key}");
            }
        }
        let last = &log[15];
        assert!(last["component"] == "PuctSearchEngine" && last["nodes"] == 64, "{last}");
        assert!(last["visits"] == 128 && last["inherited"] == 64, "{last}");
    }
}

#[test]
fn the_late_budget_begins_at_its_points_and_an_endless_search_stops() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start("--game splendor --sims 8 --late-sims 16");
    let start = response(&mut engine, "fen").split(" tokens").next().unwrap().to_owned();
    let free: Vec<&str> =
        ["C73", "C77", "C81", "C85", "C89"].into_iter().filter(|c| !start.contains(c)).collect();
    for (cards, total) in [(2, " total 8 "), (3, " total 16 ")] {
        let lines = engine
            .ugi(&format!("position fen {start} bought:{}/- turn:21\ngo", free[..cards].join(",")));
        assert!(lines[lines.len() - 2].contains(total), "{lines:?}");
    }
    engine.ask("position startpos\ngo infinite", "info depth");
    assert_eq!(engine.ask("isready", "readyok").last().unwrap(), "readyok");
    engine.ask("stop", "bestmove ");
}

#[test]
fn what_does_not_fit_the_game_is_refused() {
    let (sandbox, othello) = (Sandbox::new(), project("src/games/othello/network.safetensors"));
    for (command, cause) in [
        (
            format!("--game splendor --weights '{}'", othello.display()),
            "for othello, not for splendor",
        ),
        (format!("--game splendor --weights '{SMALL_WEIGHTS}'"), "is for Othello's PVS"),
        (format!("--weights '{}'", othello.display()), "not a Reluca pattern weights file"),
        ("--game splendor --search pvs".into(), "only puct"),
        ("--game splendor --protocol gtp".into(), "played over UGI"),
        ("solve - --game splendor".into(), "--game does not apply"),
        ("analyze - --search puct".into(), "--search does not apply"),
        ("play --search puct".into(), "--search does not apply"),
        ("perft 2 --game splendor".into(), "--game does not apply"),
        ("match --a teacher --b random --pairs 1".into(), "only Splendor"),
        ("match --a game=splendor --b random --pairs 1".into(), "give it for both players"),
        ("match --game splendor --a random --b random --pairs 1 --ggf g".into(), "only Othello"),
        ("experiment bundle --game othello".into(), "does not apply"),
        ("selfplay --teacher --sims 5 --games 1 --out g".into(), "the teacher is fixed"),
        ("selfplay --search puct --depth 2 --games 1 --out g".into(), "--depth does not apply"),
    ] {
        sandbox.pipe(&command, "f5\n").failed_with(cause);
    }
    assert!(
        sandbox
            .pipe("--game splendor", "genmove b\nquit\n")
            .succeeded()
            .stdout
            .starts_with("? NBoard and GTP")
    );
}

fn games(run: &[Value]) -> Vec<&str> {
    let games = run.iter().filter_map(|pair| pair["games"].as_array()).flatten();
    games.map(|game| game["moves"].as_str().unwrap()).collect()
}

#[test]
fn a_pair_shares_its_deal_and_its_games_replay_over_ugi() {
    let sandbox = Sandbox::new();
    let play = |more: &str| {
        let command = "match --game splendor --b greedy --sims 16 --pairs 6 --seed 3 --json";
        sandbox.run(&format!("{command} {more}")).succeeded().objects()
    };
    let run = play("--a seed=9 --jobs 1");
    let outside = format!("--a 'cmd={BINARY} --seed 9 --log-level off,protocol=ugi'");
    assert!(
        games(&run) == games(&play("--a seed=9 --jobs 3")) && games(&run) == games(&play(&outside))
    );
    assert!(run[6]["score"].as_f64() > Some(0.9) && run[6]["endless"] == 0);

    let mut engine = sandbox.start("--game splendor");
    for pair in &run[..6] {
        for (game, a_wins) in pair["games"].as_array().unwrap().iter().zip(["p1win", "p2win"]) {
            let moves = game["moves"].as_str().unwrap();
            assert!(moves.starts_with(&format!("{} moves", pair["opening"].as_str().unwrap())));
            assert!(engine.ugi(&format!("position {moves}")).is_empty());
            assert_eq!(
                response(&mut engine, "result") == a_wins,
                game["margin"].as_i64() > Some(0)
            );
        }
    }
}

#[test]
fn self_play_resumes_and_does_not_depend_on_jobs_or_shards() {
    let sandbox = Sandbox::new();
    let play =
        |more: &str| sandbox.run(&format!("selfplay --game splendor --sims 5 --seed 2 {more}"));
    play("--games 130 --out whole --jobs 1").succeeded();
    for part in ["--games 20", "--games 130 --shard 2/2", "--games 130 --shard 1/2"] {
        play(&format!("{part} --out parts --jobs 2")).succeeded();
    }
    for file in ["2-000000.visits", "2-000001.visits"] {
        let [whole, parts] =
            ["whole", "parts"].map(|folder| fs::read(sandbox.path(folder).join(file)).unwrap());
        assert!(whole == parts);
    }
    play("--games 130 --out whole --cpuct 2").failed_with("other settings");
}

#[test]
fn experiments_repeat_from_their_seed() {
    let sandbox = Sandbox::new();
    let run = |more: &str| {
        sandbox.run(&format!("experiment search-gain --pairs 4 --json {more}")).succeeded()
    };
    for game in ["splendor", "othello"] {
        let findings = run(&format!("--game {game} --seed 1 --jobs 1")).objects();
        assert!(
            findings.len() == 4
                && findings[0]["published"] == "0.658"
                && findings[0]["game"] == game
        );
        assert_eq!(run(&format!("--game {game} --seed 1 --jobs 3")).objects(), findings);
    }
    let errors = sandbox.run("experiment distinct-error --json").succeeded().last_object();
    // Drawing 8 of 16 without replacement leaves 8/15 of the variance.
    assert!((errors["value"].as_f64().unwrap() - (1.0 - (8.0_f64 / 15.0).sqrt())).abs() < 0.03);
}

#[cfg(feature = "train")]
#[test]
fn the_pipeline_resumes_to_the_same_networks() {
    for game in ["splendor", "othello"] {
        let sandbox = Sandbox::new();
        let run = |more: &str| {
            let sizes = "--teacher-games 12 --games 6 --sims 10 --widths 32,32 --teacher-share 25 --pairs 2";
            sandbox.run(&format!("train pipeline --game {game} {sizes} {more}")).succeeded().stdout
        };
        assert!(run("--out whole --generations 2").contains("Score"));
        run("--out parts --generations 1");
        fs::remove_file(sandbox.path("parts/network-001.safetensors")).unwrap();
        run("--out parts --generations 2");
        let read = |name: &str| fs::read(sandbox.path(&format!("{name}.safetensors"))).unwrap();
        assert!(read("whole/network-002") == read("parts/network-002"));
        assert!(read("whole/network-002") != read("whole/network-001"));
    }
}
