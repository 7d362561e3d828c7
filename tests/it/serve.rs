//! `reluca serve`.

use std::io::Write;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{
    BINARY, Engine, FIFTEEN, SMALL_WEIGHTS, Sandbox, WHITE_PASSES, eventually, project,
};
use crate::transcripts::check_page;

fn is_last_event(line: &str) -> bool {
    !line.contains(r#""event":"progress""#)
}

fn next_last_event(service: &mut Engine) -> Value {
    serde_json::from_str(service.read_to(is_last_event).last().unwrap()).unwrap()
}

fn ask(service: &mut Engine, request: Value) -> Value {
    service.send(&request.to_string());
    next_last_event(service)
}

fn without(mut object: Value, fields: &[&str]) -> Value {
    object.as_object_mut().unwrap().retain(|field, _| !fields.contains(&field.as_str()));
    object
}

#[test]
fn the_transcripts_are_those_of_the_page() {
    let converse = |service: &mut Engine, request: &str| {
        service.send(request);
        let shorten = |line: String| {
            let mut event = without(serde_json::from_str(&line).unwrap(), &["causes", "rates"]);
            if let Some(seconds) = event.get_mut("seconds") {
                *seconds = json!(0.001);
            }
            event.to_string()
        };
        service.read_to(is_last_event).into_iter().map(shorten).collect()
    };
    let othello = format!("serve --weights '{SMALL_WEIGHTS}'");
    let splendor = "serve --game splendor --weights teacher-trained --refill iid --cpuct 0.8";
    let topics = [("session", othello.as_str()), ("splendor", splendor), ("errors", &othello)];
    check_page("serve", &topics, converse);
}

#[test]
fn each_result_is_that_of_its_command() {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", format!("{WHITE_PASSES}\nf5f6e6f4\nc4e3f6\n"));
    let mut service = sandbox.start("serve games.txt --jobs 1 --nodes 5");
    let review = format!("analyze {WHITE_PASSES} --level 3");
    let solve = format!("solve '{FIFTEEN}' --level 8 --wld");
    for (request, command) in [
        (json!({ "position": "f5d6c3", "depth": 9 }), "solve f5d6c3 --depth 9"),
        (
            json!({ "position": "f5d6", "level": 6, "multipv": 3 }),
            "solve f5d6 --level 6 --multipv 3",
        ),
        (json!({ "position": FIFTEEN, "level": 8, "wld": true }), &solve),
        (json!({ "position": "f5d6c3", "depth": 9 }), "solve f5d6c3 --depth 9"),
        (json!({ "do": "review", "position": WHITE_PASSES, "level": 3 }), &review),
        (
            json!({ "do": "explore", "position": "f5", "level": 4 }),
            "explore games.txt --moves f5 --level 4",
        ),
        (json!({ "do": "book", "position": "f5d6", "level": 12 }), "book show f5d6"),
    ] {
        let mut request = request;
        request["id"] = json!("same");
        let result = ask(&mut service, request);
        assert_eq!(result["event"], "result");
        let result = without(result, &["id", "event", "seconds"]);
        let printed = sandbox.run(&format!("{command} --json")).succeeded().last_object();
        assert_eq!(result, without(printed, &["number", "event", "seconds"]), "{command}");
    }
}

#[test]
fn a_quick_request_passes_an_endless_one_which_a_cancel_ends() {
    let sandbox = Sandbox::new();
    let mut service = sandbox.start("serve --jobs 2 --hash 4");
    service.ask(r#"{"id":"slow","position":"","progress":true}"#, r#"{"id":"slow""#);
    assert_eq!(ask(&mut service, json!({ "id": 2, "position": "f5", "depth": 1 }))["id"], 2);

    let again = ask(&mut service, json!({ "id": "slow", "position": "f5", "depth": 1 }));
    assert!(again["message"].as_str().unwrap().contains("in use"));
    let cancelled = ask(&mut service, json!({ "id": "slow", "do": "cancel" }));
    assert_eq!((&cancelled["event"], &cancelled["cancelled"]), (&json!("result"), &json!(true)));
    assert!(["f5", "e6", "d3", "c4"].contains(&cancelled["move"].as_str().unwrap()));
}

#[test]
fn a_request_that_waits_can_be_cancelled_in_either_game() {
    for (flags, position) in [("", "f5d6"), ("--game splendor", "seed 7 moves take:WUG")] {
        let sandbox = Sandbox::new();
        let mut service = sandbox.start(&format!("serve --jobs 1 --hash 4 {flags}"));
        let endless =
            |id, kind| json!({ "id": id, "do": kind, "position": position, "movetime": 999_000 });
        for (id, kind) in [(1, "review"), (2, "search"), (3, "review")] {
            service.send(&endless(id, kind).to_string());
        }
        for id in [3, 2, 1] {
            let last = ask(&mut service, json!({ "id": id, "do": "cancel" }));
            assert_eq!((&last["id"], &last["cancelled"]), (&json!(id), &json!(true)), "{last}");
        }
    }
}

#[test]
fn at_the_end_of_input_every_line_has_one_last_event_and_every_search_is_logged() {
    let sandbox = Sandbox::new();
    let searches =
        (0..50).map(|id| format!("{}\r\n", json!({ "id": id, "position": "f5", "depth": 5 })));
    let odd_lines = format!(
        "\u{feff}{{\"id\":99,\"do\":\"cancel\"}}\n\n{}\n{{\"id\":1{}}}\n",
        "x".repeat(2 << 20),
        "0".repeat(30)
    );
    let input = odd_lines + &searches.collect::<String>();
    let events = sandbox.pipe("serve --jobs 2 --hash 1", input.trim_end()).succeeded().objects();
    let mut ids: Vec<Option<u64>> = events.iter().map(|event| event["id"].as_u64()).collect();
    ids.sort();
    assert_eq!(ids, [None, None].into_iter().chain((0..50).map(Some)).collect::<Vec<_>>());
    let log = sandbox.log();
    assert_eq!(log.iter().filter(|entry| entry["msg"] == "Search completed").count(), 50);
    assert_eq!(log.len(), 50 * 6);
}

#[test]
fn it_ends_when_its_reader_leaves() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command("serve --hash 1").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    writeln!(stdin, r#"{{"id":1,"position":"","progress":true}}"#).unwrap();
    drop(child.stdout.take());
    eventually("the service ends", || child.try_wait().unwrap().is_some());
    assert!(child.wait().unwrap().success());
}

#[test]
#[ignore = "needs python3"]
fn the_python_client_gets_results_errors_and_cancels() {
    let script = r#"
import sys
from serve_client import Reluca
with Reluca("--jobs", "2", "--hash", "4", program=sys.argv[1]) as reluca:
    endless = reluca.ask(position="")
    print(reluca.ask(position=sys.argv[2]).result()["score"])
    print(reluca.ask(position="f5f5").exception())
    reluca.cancel(endless)
    print(endless.result()["cancelled"])
"#;
    let sandbox = Sandbox::new();
    let mut python = Command::new("python3");
    python.args(["-B", "-c", script, BINARY, FIFTEEN]).current_dir(sandbox.path(""));
    let output = python.env("PYTHONPATH", project("scripts")).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let lines: Vec<&str> = printed.lines().collect();
    assert!(matches!(lines[..], ["32", error, "True"] if error.contains("move 2")), "{printed}");
}
