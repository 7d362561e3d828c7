//! What the first release offered, as recorded from its binary, and how flags are offered now.

use serde_json::Value;

use crate::harness::{Sandbox, project};

fn released() -> Value {
    let text = std::fs::read_to_string(project("tests/samples/v1/interface.json")).unwrap();
    serde_json::from_str(&text).unwrap()
}

fn words(text: &Value) -> impl Iterator<Item = &str> {
    text.as_str().unwrap().split_whitespace()
}

#[test]
fn every_released_flag_is_accepted() {
    let (released, sandbox) = (released(), Sandbox::new());
    for (command, own) in released["flags"].as_object().unwrap() {
        let options = if command.is_empty() { &released["option_flags"] } else { own };
        for flag in words(own).chain(words(options)) {
            // The last flag is unknown, so nothing runs.
            let run = sandbox.run(&format!("{command} --{flag}=1 --no-such-flag"));
            let is_unknown = run.stderr.contains(&format!("unexpected argument '--{flag}"));
            assert!(!run.success && !is_unknown, "{command} --{flag}: {}", run.stderr);
        }
    }
}

#[test]
fn every_released_ugi_option_is_declared_as_it_was() {
    let declared = Sandbox::new().pipe("", "ugi\n").succeeded().stdout;
    for option in released()["ugi"].as_array().unwrap() {
        // An option may have gained choices at the end of its list.
        let option = option.as_str().unwrap();
        let is_same = |line: &str| line == option || line.starts_with(&format!("{option} var "));
        assert!(declared.lines().any(is_same), "{option}");
    }
}

#[test]
fn every_released_json_field_is_written() {
    let sandbox = Sandbox::new();
    for case in released()["json"].as_array().unwrap() {
        let command = case["command"].as_str().unwrap();
        let run = sandbox.pipe(command, case["input"].as_str().unwrap()).succeeded();
        let objects = if command.contains("--json") { run.objects() } else { sandbox.log() };
        for field in words(&case["fields"]) {
            let is_there = objects.iter().any(|object| object.pointer(field).is_some());
            assert!(is_there, "{command}: {field}");
        }
    }
}

#[test]
fn help_shows_a_commands_own_options_with_its_defaults() {
    let help = |command: &str| {
        let text = Sandbox::new().run(&format!("{command} --help")).succeeded().stdout;
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert!(help("play").contains("opening book [on]") && help("").contains("opening book [off]"));
    assert!(help("selfplay").contains("depth says [14]"));
    assert!(help("experiment").contains("The game [splendor]"));
    assert!(help("book").contains("to match [12, if no limit is given]"));
    assert!(!help("convert").contains("--cpuct") && !help("analyze").contains("--multipv"));
}

#[test]
fn a_flag_that_does_not_apply_is_refused() {
    let sandbox = Sandbox::new();
    for (command, cause) in [
        ("convert - --to obf --cpuct 2", "--cpuct does not apply to 'reluca convert'"),
        ("solve - --search puct", "--search does not apply to 'reluca solve'"),
        ("--multipv 3 analyze - --depth 1", "--multipv does not apply to 'reluca analyze'"),
        ("--log-days 3 solve - --depth 1", "--log-days does not apply to 'reluca solve'"),
        ("--hash 1 book show", "--hash does not apply to 'reluca book show'"),
        ("analyze - --depth 1 --first-play 9", "--first-play does not apply here"),
        ("play --game splendor --probcut off", "--probcut does not apply here"),
        ("match --a depth=1 --b random --pairs 1 --reuse off", "reuse"),
    ] {
        assert_eq!(sandbox.pipe(command, "f5d6").failed_with(cause).stdout, "");
    }
    for command in [
        "match --a search=puct,sims=1 --b random --pairs 1 --reuse off",
        "--hash 1 solve - --depth 1 --multipv 3",
    ] {
        assert_eq!(sandbox.pipe(command, "f5d6").succeeded().stderr, "");
    }
}
