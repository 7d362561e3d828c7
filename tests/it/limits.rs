//! Input past a limit, or that no real file holds, is refused by name.

use crate::harness::{Sandbox, project};

#[cfg(target_os = "linux")]
#[test]
fn a_hash_past_the_address_limit_is_an_error_for_either_search() {
    for game in ["othello", "splendor"] {
        let script =
            format!("ulimit -v 1000000; exec \"$0\" --game {game} --hash 1200 < /dev/null");
        let mut shell = std::process::Command::new("sh");
        let run = shell.args(["-c", &script, crate::harness::BINARY]).output().unwrap();
        assert_eq!(run.status.code(), Some(1));
        assert!(String::from_utf8(run.stderr).unwrap().contains("cannot have a hash of 1200 MiB"));
    }
}

#[test]
fn a_line_and_the_text_between_games_have_limits() {
    let sandbox = Sandbox::new();
    sandbox.write("line", format!("f5{}\n", ",".repeat(9 << 20)));
    sandbox.run("convert line --to obf").failed_with("longer than the limit");
    sandbox.write("text", "Some words\n".repeat(20_000));
    sandbox.run("convert text --to obf").failed_with("there is no game in 10000 lines");
}

#[test]
fn report_refuses_impossible_numbers() {
    let text = std::fs::read_to_string(project("tests/samples/v1/match.jsonl")).unwrap();
    let pair: serde_json::Value = serde_json::from_str(text.lines().next().unwrap()).unwrap();
    for (field, value) in [
        ("margin", serde_json::json!(65)),
        ("margin", i32::MIN.into()),
        ("cpu_seconds/0", (-1).into()),
        ("cpu_seconds/1", 1e308.into()),
    ] {
        let mut pair = pair.clone();
        *pair.pointer_mut(&format!("/games/0/{field}")).unwrap() = value;
        Sandbox::new().pipe("report -", &format!("{pair}\n")).failed_with("is impossible");
    }
    let entry = r#"{"ts":"2026-02-05T00:00:00Z","msg":"Search completed","nodes":5,"ms":-7}"#;
    let run = Sandbox::new().pipe("report - --json", entry);
    assert!(run.stderr.contains("not a log entry") && run.last_object()["searches"] == 0);
}

#[test]
fn no_name_reorders_or_breaks_a_line_of_output() {
    let name = "a\u{202e}b\u{2028}c\u{9b}d\u{2066}e";
    let game = format!("[Black \"{name}\"]\n1. f5 d6 *\n");
    let sandbox = Sandbox::new();
    for command in [
        "analyze - --depth 1",
        "analyze - --depth 1 --json --html page",
        "convert - --to pgn",
        "convert - --to ggf",
        "convert - --to sgf",
    ] {
        let run = sandbox.pipe(command, &game).succeeded();
        assert!(run.stdout.is_ascii(), "{command}: {}", run.stdout);
        assert!(!command.contains("json") || run.last_object()["black"]["name"] == name);
    }
    assert!(!sandbox.read("page").contains('\u{202e}'));
    sandbox.pipe("--protocol ugi", &format!("{name}\n")).succeeded();
    assert_eq!(sandbox.log()[0]["line"], name);
}
