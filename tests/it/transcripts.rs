//! Snapshots of whole conversations, which are also the examples on the pages in `protocol/`.
//!
//! `INSTA_UPDATE=always cargo test transcripts` rewrites the snapshots and the pages.

use std::fs;

use crate::harness::{Engine, SMALL_WEIGHTS, Sandbox, project};

fn without_times(line: &str) -> String {
    let mut words: Vec<String> = line.split(' ').map(String::from).collect();
    match words[0].as_str() {
        "info" if words[1] == "depth" => {
            let at = words.iter().position(|word| word == "time").unwrap();
            words[at + 1] = "[ms]".into();
        }
        "nodestats" => words[2] = "[seconds]".into(),
        "===" => words[1] = format!("{}/[seconds]", words[1].rsplit_once('/').unwrap().0),
        _ => {}
    }
    words.join(" ").replace(env!("CARGO_PKG_VERSION"), "[version]").trim_end().to_owned()
}

type Ask = fn(&mut Engine, &str) -> Vec<String>;

fn check(dialect: &str, flags: &str, ask: Ask) {
    check_page(dialect, &["session", "endings", "errors"].map(|topic| (topic, flags)), ask);
}

/// Each topic has the flags that its engine is started with.
pub fn check_page(dialect: &str, topics: &[(&str, &str)], ask: Ask) {
    let page_path = project(&format!("protocol/{dialect}.md"));
    let page = fs::read_to_string(&page_path).unwrap();
    let mut updated = page.clone();
    for (topic, flags) in topics {
        let name = format!("{dialect}-{topic}");
        let sandbox = Sandbox::new();
        let mut engine = sandbox.start(flags);
        let mut transcript = String::new();
        for command in fs::read_to_string(project(&format!("protocol/transcripts/{name}.txt")))
            .unwrap()
            .lines()
        {
            transcript += &format!("> {command}\n");
            transcript
                .extend(ask(&mut engine, command).iter().map(|line| without_times(line) + "\n"));
        }
        insta::assert_snapshot!(name.as_str(), transcript);

        let opening = format!("<!-- transcripts/{name}.txt -->\n```text\n");
        let start = updated.find(&opening).expect("the page shows each transcript") + opening.len();
        updated.replace_range(start..start + updated[start..].find("```").unwrap(), &transcript);
    }
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(page_path, updated).unwrap();
    } else {
        assert!(page == updated, "protocol/{dialect}.md differs from the snapshots");
    }
}

fn othello(protocol: &str) -> String {
    format!("--protocol {protocol} --weights '{SMALL_WEIGHTS}'")
}

#[test]
fn nboard() {
    check("nboard", &othello("nboard"), Engine::nboard);
}

#[test]
fn gtp() {
    check("gtp", &othello("gtp --level 2"), Engine::gtp);
}

#[test]
fn ugi() {
    check("ugi", &othello("ugi"), Engine::ugi);
}

#[test]
fn splendor() {
    check(
        "splendor",
        "--game splendor --weights teacher-trained --refill iid --cpuct 0.8",
        Engine::ugi,
    );
}
