//! What each operating system does in its own way: paths, line ends, pipes and signals.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::MAIN_SEPARATOR;

use crate::harness::{BINARY, Sandbox, eventually};

#[test]
fn an_outside_engine_is_found_beside_us_and_in_a_folder_with_spaces() {
    let sandbox = Sandbox::new();
    let nested = format!("my engines{MAIN_SEPARATOR}old rival{EXE_SUFFIX}");
    fs::create_dir(sandbox.path("my engines")).unwrap();
    for name in [&format!("rival{EXE_SUFFIX}"), &nested] {
        fs::copy(BINARY, sandbox.path(name)).unwrap();
    }

    for program in [
        "rival".to_owned(),
        format!("rival{EXE_SUFFIX}"),
        format!("\"{nested}\""),
        nested.clone(),
        sandbox.path(&nested).display().to_string(),
    ] {
        let player = format!("cmd={program} --hash 1,protocol=ugi,depth=1");
        let arguments = format!("match --a random --b '{player}' --pairs 1 --json");
        // On Linux a copy cannot start while another test's child still holds it open for writing.
        let mut run = sandbox.run(&arguments);
        eventually("the copy is closed", || {
            let is_busy = run.stderr.contains("Text file busy");
            if is_busy {
                run = sandbox.run(&arguments);
            }
            !is_busy
        });
        assert_eq!(run.succeeded().last_object()["pairs"], 1, "{program}");
    }
}

#[test]
fn crlf_on_stdin_gives_the_same_answers() {
    let sandbox = Sandbox::new();
    for (arguments, input) in [
        ("--depth 2", "boardsize 8\nplay black f5\ngenmove white\n"),
        ("", "nboard 2\nset depth 2\nmove F5\nping 1\n"),
        ("", "ugi\nposition startpos moves f5 d6\nquery p1turn\n"),
        ("convert - --to obf", "f5d6\nf5f6\n"),
        ("play --level 1 --seed 1", "f5\nundo\nquit\n"),
    ] {
        let plain = sandbox.pipe(arguments, input).succeeded().stdout;
        let windows = sandbox.pipe(arguments, &input.replace('\n', "\r\n")).succeeded().stdout;
        assert!(!plain.is_empty());
        assert_eq!(windows, plain, "{input}");
    }
}

#[test]
fn a_silent_engine_ends_when_its_reader_has_gone() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.command("--protocol gtp --depth 60").spawn().unwrap();
    let mut stdin = engine.stdin.take().unwrap();
    stdin.write_all(b"name\ngenmove black\n").unwrap();
    drop(stdin);
    let mut stdout = BufReader::new(engine.stdout.take().unwrap());
    stdout.read_line(&mut String::new()).unwrap();

    drop(stdout);
    eventually("the engine ends", || engine.try_wait().unwrap().is_some());
    engine.wait().unwrap();
}

#[cfg(unix)]
#[test]
fn a_match_under_nohup_outlives_the_logout() {
    use std::process::{Command, Stdio};

    use rustix::process::{Pid, Signal, kill_process};

    let sandbox = Sandbox::new();
    let mut run = Command::new("nohup")
        .arg(BINARY)
        .args("match --a depth=1 --b random --pairs 1000000 --jobs 1 --out pairs".split(' '))
        .current_dir(sandbox.path("."))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let length = || fs::metadata(sandbox.path("pairs")).map_or(0, |file| file.len());
    eventually("the match begins", || length() > 0);

    kill_process(Pid::from_child(&run), Signal::HUP).unwrap();
    let at_logout = length();
    eventually("the match goes on or ends", || {
        length() > at_logout + 100_000 || run.try_wait().unwrap().is_some()
    });
    assert!(run.try_wait().unwrap().is_none());
    run.kill().and_then(|()| run.wait()).unwrap();
}
