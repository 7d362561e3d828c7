//! No command loses a file, or its own work.

use std::fs::{self, File};
use std::process::Stdio;

use crate::harness::{BINARY, SMALL_WEIGHTS, Sandbox, eventually, project};

const PLAY: &str = "selfplay --depth 1 --endgame 0 --hash 1";

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let files = fs::read_dir(sandbox.path(folder)).unwrap();
    let mut names: Vec<_> =
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn no_output_replaces_an_input_or_a_file_of_another_kind() {
    let sandbox = Sandbox::new();
    for sample in
        ["small.weights", "small.book", "small.games", "match.jsonl", "othello.safetensors"]
    {
        fs::copy(project("tests/samples/v1").join(sample), sandbox.path(sample)).unwrap();
    }
    fs::copy(BINARY, sandbox.path("copy")).unwrap();
    sandbox.write("g.ggf", sandbox.pipe("convert - --to ggf", "f5d6").stdout);
    sandbox.write("g.txt", "My games\nf5d6\n");
    sandbox.write("engine.sh", "read line");
    let mut archive = vec![20, 26, 1, 1, 1];
    archive.resize(16 + 68, 0);
    archive[24] = 56;
    sandbox.write("a.wtb", archive);
    sandbox.write("WTH.JOU", [0; 36]);

    let versus = "match --a depth=1 --pairs 1 --b";
    for (command, victim) in [
        ("train eval small.games --out", "small.games"),
        ("train eval . --out", "small.games"),
        ("train eval small.games --weights small.weights --out", "small.weights"),
        ("train probcut small.games --out", "small.games"),
        ("train guide small.games --out", "small.weights"),
        ("train ranker small.games --out", "small.weights"),
        ("train blank --out", "small.book"),
        ("train blank --out", "othello.safetensors"),
        ("analyze f5d6 --weights small.weights --html", "small.weights"),
        ("analyze a.wtb --html", "WTH.JOU"),
        ("analyze f5d6 --html", "a.wtb"),
        ("analyze f5d6 --html", "match.jsonl"),
        ("analyze f5d6 --html", "g.ggf"),
        ("analyze f5d6 --html", "WTH.JOU"),
        ("analyze f5d6 --html", "engine.sh"),
        ("analyze g.ggf --force --html", "g.ggf"),
        ("train blank --out", "small.weights"),
        ("book export embedded --to edax --out", "engine.sh"),
        ("compare --a depth=1 --b depth=2 --html", "WTH.JOU"),
        ("report match.jsonl --ggf", "g.ggf"),
        ("report match.jsonl --ggf", "g.txt"),
        (&format!("{versus} cmd=./copy,protocol=ugi --ggf"), "copy"),
        (&format!("{versus} 'cmd=./copy engine.sh,protocol=ugi' --ggf"), "engine.sh"),
        (&format!("{versus} book=on,book-file=small.book --ggf"), "small.book"),
    ] {
        let before = fs::read(sandbox.path(victim)).unwrap();
        sandbox.run(&format!("{command} {victim}")).failed_with("would be lost");
        assert!(fs::read(sandbox.path(victim)).unwrap() == before, "{command}");
    }
    let from_stdin = format!("{versus} random --openings - --ggf g.ggf");
    let run =
        sandbox.command(&from_stdin).stdin(File::open(sandbox.path("g.ggf")).unwrap()).output();
    assert!(String::from_utf8(run.unwrap().stderr).unwrap().contains("is also an input"));
}

#[test]
fn an_output_replaces_what_its_command_wrote_or_what_is_forced() {
    let sandbox = Sandbox::new();
    let play = "match --a depth=1 --b random --pairs 2 --ggf games --html page";
    sandbox.write("games", "");
    for command in [play, play, "train blank --out blank", "train blank --out blank"] {
        sandbox.run(command).succeeded();
    }
    sandbox.run("analyze f5d6 --depth 1 --html page").failed_with("add --force");

    let own_game = sandbox.pipe("convert - --to ggf", "f5d6").stdout;
    sandbox.write("games", sandbox.read("games") + &own_game);
    sandbox.run(play).failed_with("games holds something that this command did not write");
    assert!(sandbox.read("games").ends_with(&own_game));
    sandbox.run(&format!("{play} --force")).succeeded();
    assert_eq!(sandbox.read("games").lines().count(), 4);
}

#[test]
fn a_closed_stdout_costs_no_file() {
    let sandbox = Sandbox::new();
    for (command, file) in [
        (format!("{PLAY} --games 20 --out games"), "games/0-000000.games"),
        ("train eval games --epochs 1 --out weights".into(), "weights"),
        ("analyze f5d6 --depth 1 --html page".into(), "page"),
        ("match --a depth=1 --b random --pairs 9 --json --out pairs --ggf ggf".into(), "ggf"),
        ("report pairs --ggf again".into(), "again"),
    ] {
        let closed = Stdio::from(std::io::pipe().unwrap().1);
        assert!(sandbox.command(&command).stdout(closed).status().unwrap().success());
        assert!(sandbox.path(file).exists(), "{command}");
    }
    assert_eq!(sandbox.read("pairs").lines().count(), 9);
    assert!(!sandbox.path("weights.checkpoint").exists());
}

#[cfg(unix)]
#[test]
fn saving_keeps_the_mode_and_clears_what_a_kill_left() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new();
    sandbox.write("page", "old");
    sandbox.write("page.reluca-partial", "half");
    fs::set_permissions(sandbox.path("page"), fs::Permissions::from_mode(0o600)).unwrap();
    sandbox.run("analyze f5d6 --depth 1 --html page --force").succeeded();
    assert_eq!(sandbox.path("page").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(sandbox.read("page").contains("<html") && names(&sandbox, "") == ["page"]);
}

#[test]
fn a_place_that_cannot_be_written_is_found_before_the_work() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{PLAY} --games 20 --out games")).succeeded();
    sandbox.write("file", "");
    for command in [
        "train eval games --epochs 10000",
        "train probcut games --depth 60",
        "train guide games --walks 2000000",
        "book --positions 9 --depth 60",
    ] {
        let run = sandbox.run(&format!("{command} --out file/below")).failed_with("cannot");
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn two_runs_never_write_over_each_other() {
    let sandbox = Sandbox::new();
    let start =
        |flags| sandbox.command(&format!("{PLAY} --games 1000 --out games {flags}")).spawn();
    let runs = ["--probcut on", "--probcut off"].map(|flags| start(flags).unwrap());
    let mut succeeded = runs.map(|run| run.wait_with_output().unwrap().status.success());
    succeeded.sort();
    assert_eq!(
        (succeeded, names(&sandbox, "games")),
        ([false, true], vec!["0-000000.games".into()])
    );

    let train = format!("train eval games --weights '{SMALL_WEIGHTS}' --out new --epochs");
    let mut long = sandbox.command(&format!("{train} 10000")).spawn().unwrap();
    eventually("the fit begins", || sandbox.path("new.checkpoint").exists());
    sandbox.run(&format!("{train} 1")).failed_with("another command is writing it");
    long.kill().and_then(|()| long.wait()).unwrap();
}
