//! `tournament`.

use serde_json::Value;

use crate::harness::Sandbox;

const THREE: &str = "tournament depth=1 random,name=Luck depth=5 --hash 1 --pairs 40";

#[test]
fn ratings_come_in_the_order_given_and_no_kill_or_shard_changes_a_pair() {
    let sandbox = Sandbox::new();
    let summary = sandbox.run(&format!("{THREE} --out whole --json")).succeeded().last_object();
    let [middle, weak, strong] = &summary["ratings"].as_array().unwrap()[..] else { panic!() };
    let number = |value: &Value| value.as_f64().unwrap();
    assert!(middle["player"] == "depth=1" && weak["player"] == "Luck" && summary["pairs"] == 120);
    assert!(number(&weak["interval"][1]) < number(&middle["elo"]));
    assert!(number(&middle["elo"]) < number(&strong["interval"][0]));
    assert_eq!(sandbox.run("report whole --json").succeeded().last_object(), summary);

    let whole = sandbox.pairs(&["whole"]);
    for bytes in [1, 200_000] {
        sandbox.kill_at(&format!("{THREE} --out killed --jobs 3"), "killed", bytes);
    }
    sandbox.run(&format!("{THREE} --out killed")).succeeded();
    assert!(sandbox.pairs(&["killed"]) == whole);

    for shard in 1..=3 {
        let part = sandbox.run(&format!("{THREE} --out {shard} --shard {shard}/3")).succeeded();
        assert!(part.stdout.contains("no ratings until games link all players"));
    }
    assert!(sandbox.pairs(&["1", "2", "3"]) == whole);
    let merged = sandbox.run("report 3 1 2 --json").succeeded().last_object();
    assert_eq!(merged["ratings"][0]["interval"], middle["interval"]);
}

#[test]
fn a_gauntlet_has_only_the_first_players_pairs_and_is_no_other_run() {
    let sandbox = Sandbox::new();
    let players =
        "tournament depth=2 depth=1 random random,name=Luck --hash 1 --pairs 2 --out file";
    let summary = sandbox.run(&format!("{players} --gauntlet --json")).succeeded().last_object();
    assert!(summary["pairs"] == 6 && summary["ratings"][3]["elo"].is_f64());
    assert!(sandbox.pairs(&["file"]).iter().all(|pair| pair["settings"]["a"] == "hash=1,depth=2"));
    sandbox.run(players).failed_with("the settings differ: tournament");
    sandbox
        .run("match --a depth=2 --b depth=1 --hash 1 --pairs 2 --out file")
        .failed_with("differ");
    sandbox.run("report file --sprt").failed_with("this is a tournament");
    sandbox.run("tournament depth=1 --pairs 1").failed_with("2 to 64 players");
    sandbox.run("tournament depth=1 deep=1 --pairs 1").failed_with("player 2: there is no option");
}

#[test]
fn two_players_of_one_name_are_refused() {
    let sandbox = Sandbox::new();
    for players in ["depth=1 random depth=1", "depth=1,name=A random depth=2,name=A"] {
        let run = sandbox.run(&format!("tournament {players} --pairs 1 --hash 1 --out file"));
        run.failed_with("players 1 and 3 are both called");
        assert!(!sandbox.path("file").exists());
    }
}

#[test]
fn equal_players_are_rated_zero_without_a_minus() {
    let command = "tournament name=A name=B name=C --depth 1 --hash 1 --pairs 3 --html page";
    let sandbox = Sandbox::new();
    let text = sandbox.run(command).succeeded().stdout;
    assert_eq!(text.matches(" +0 ").count(), 3, "{text}");
    assert!(!sandbox.read("page").contains(">-0"));
}

#[test]
fn mirrors_and_transpositions_are_one_opening() {
    let sandbox = Sandbox::new();
    sandbox.write("openings", "f5d6c3d3c4\nf5d6c4d3c3\nc4e3f6e6f5\nf5f6\ne6f6\n");
    let command = "match --a depth=2 --b depth=1 --hash 1 --openings openings --pairs";
    sandbox.run(&format!("{command} 3")).failed_with("only 2 distinct openings");
    let run = sandbox.run(&format!("{command} 2")).succeeded();
    assert!(run.stderr.contains("left out 3"), "{}", run.stderr);
}

#[test]
fn a_name_stays_text_in_every_page() {
    let sandbox = Sandbox::new();
    let player = "'random,name=</text></svg><script>alert(\"&\")</script>'";
    for command in [
        format!("tournament {player} random --pairs 3"),
        format!("match --a {player} --b random --pairs 3 --sprt"),
    ] {
        sandbox.run(&format!("{command} --html page.html")).succeeded();
        let page = sandbox.read("page.html");
        assert!(page.contains("<svg") && page.contains("&lt;script&gt;alert(&quot;&amp;"));
        assert!(!page.contains("<script") && !page.contains("http"));
    }
}

#[test]
fn each_skill_beats_the_one_below_and_varies_its_games() {
    let sandbox = Sandbox::new();
    let skills = ["beginner", "novice", "casual", "club", "expert", "full"];
    for pair in skills.windows(2) {
        let command = format!(
            "match --a skill={} --b skill={} --level 7 --hash 1 --pairs 60 --json",
            pair[1], pair[0]
        );
        assert!(
            sandbox.run(&command).succeeded().last_object()["interval"][0].as_f64() > Some(0.5),
            "{pair:?}"
        );
    }
    let game = "genmove b\ngenmove w\n".repeat(12);
    for skill in skills {
        let play = |seed| {
            sandbox
                .pipe(&format!("--skill {skill} --level 7 --book on --seed {seed}"), &game)
                .stdout
        };
        assert!((1..4).any(|seed| play(seed) != play(0)), "{skill}");
    }
}

#[test]
fn a_skill_weakens_moves_and_no_hint() {
    let hints = |flags: &str| Sandbox::new().pipe(flags, "set depth 6\nmove f5\nhint 1\n").stdout;
    let last =
        |text: String| text.lines().rfind(|line| line.starts_with("search")).map(String::from);
    assert!(last(hints("--skill beginner")).is_some_and(|hint| Some(hint) == last(hints(""))));
}
