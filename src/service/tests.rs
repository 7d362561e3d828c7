//! The board's requests, on a storage in memory and without threads, as a web worker would run them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use base64::Engine as _;
use serde_json::{Value, json};

use super::storage::{FileInfo, Folder, MayReplace, Storage};
use super::{Event, Job, Message, Service, Sink};
use crate::engine::Engine;
use crate::engine::options::Options;
use crate::games::othello::Position;
use crate::games::othello::testing::{FIFTEEN, WHITE_PASSES, WIPE_OUT};
use crate::search::StopFlag;
use crate::sync::lock;

type Files = BTreeMap<(Folder, String), Vec<u8>>;

#[derive(Clone, Default)]
struct Memory(Arc<Mutex<Files>>);

impl Storage for Memory {
    fn location(&self) -> String {
        "memory".into()
    }

    fn list(&self, folder: Folder) -> Result<Vec<FileInfo>> {
        let files = lock(&self.0);
        let inside = files.iter().filter(|((its, _), _)| *its == folder);
        let info = |((_, name), content): (&(Folder, String), &Vec<u8>)| FileInfo {
            name: name.clone(),
            modified: 0,
            bytes: content.len() as u64,
        };
        Ok(inside.map(info).collect())
    }

    fn read(&self, folder: Folder, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(lock(&self.0).get(&(folder, name.into())).cloned())
    }

    fn write(&self, folder: Folder, name: &str, content: &[u8], may: MayReplace) -> Result<bool> {
        let is_allowed = may(self.read(folder, name)?.as_deref());
        if is_allowed {
            lock(&self.0).insert((folder, name.into()), content.into());
        }
        Ok(is_allowed)
    }

    fn rename(&self, from: (Folder, &str), to: (Folder, &str)) -> Result<bool> {
        let content = self.read(from.0, from.1)?.context("it is not there")?;
        let is_moved = self.write(to.0, to.1, &content, &|present| present.is_none())?;
        if is_moved {
            self.remove(from.0, from.1)?;
        }
        Ok(is_moved)
    }

    fn remove(&self, folder: Folder, name: &str) -> Result<()> {
        lock(&self.0).remove(&(folder, name.into()));
        Ok(())
    }
}

struct NoProgress;

impl Sink<Position> for NoProgress {
    fn send(&mut self, _: Event) {}
}

struct Board {
    service: Service,
    engine: Engine,
    files: Memory,
}

impl Board {
    fn on(files: Memory) -> Self {
        let options: Options = "hash=1,level=4".parse().unwrap();
        let service = Service::new(options.clone(), Some(Box::new(files.clone())));
        Self { service, engine: Engine::new(options).unwrap(), files }
    }

    fn new() -> Self {
        Self::on(Memory::default())
    }

    fn last_event(&mut self, name: &str, mut fields: Value) -> Value {
        fields["id"] = json!(1);
        fields["do"] = json!(name);
        let event = match Message::read(fields.to_string().as_bytes()) {
            Message::Request(_, request) => {
                let stop = &StopFlag::default();
                let job = Job { engine: Some(&mut self.engine), stop, sink: &mut NoProgress };
                self.service.handle(request, job)
            }
            Message::Invalid(_, cause) => Event::error(&cause),
            Message::Cancel(_) => unreachable!(),
        };
        serde_json::from_str(&event.line(None)).unwrap()
    }

    #[track_caller]
    fn ask(&mut self, name: &str, fields: Value) -> Value {
        let event = self.last_event(name, fields);
        assert_eq!(event["event"], "result", "{event}");
        event
    }

    #[track_caller]
    fn refuse(&mut self, name: &str, fields: Value, cause: &str) {
        let event = self.last_event(name, fields);
        assert!(event["message"].as_str().is_some_and(|text| text.contains(cause)), "{event}");
    }

    fn paste(&mut self, text: &str) -> Value {
        self.ask("paste", json!({ "text": text }))["studies"][0]["study"].take()
    }

    fn save(&mut self, study: &Value, file: &Value) -> Value {
        self.ask("save_study", json!({ "study": study, "file": file, "name": "a" }))
    }

    fn export(&mut self, study: &Value, line: &str, format: &str) -> (String, String) {
        let result = self.ask("export", json!({ "study": study, "line": line, "format": format }));
        let text = |field: &str| result[field].as_str().unwrap().to_owned();
        (text("text"), text("note"))
    }

    fn open_files(&mut self, files: &[(&str, &str)]) -> Value {
        let sent = |(name, text): &(&str, &str)| json!({ "name": name, "base64": base64::prelude::BASE64_STANDARD.encode(text) });
        self.ask("open_files", json!({ "files": files.iter().map(sent).collect::<Value>() }))
    }

    fn games_found(&mut self, search: &str) -> Value {
        self.ask("list_games", json!({ "search": search, "through": null, "skip": 0 }))["total"]
            .take()
    }

    fn text_of(&self, name: &str) -> String {
        String::from_utf8(self.files.read(Folder::Studies, name).unwrap().unwrap()).unwrap()
    }

    fn put_file(&self, name: &str, text: &str) {
        self.files.write(Folder::Studies, name, text.as_bytes(), &|_| true).unwrap();
    }
}

const ANNOTATED: &str = "[Black \"North\"]\n[White \"South\"]\n[Round \"3\"]\n[Result \"0-1\"]\n\
    [Termination \"time forfeit\"]\n{Intro} 1. f5 d6! {Best} (1... f4?! {Parallel} 2. e3) 2. c3 0-1";

/// The study with one more move after `line`, which must have none yet.
fn extended(study: &Value, line: &str, next: &str) -> Value {
    let mut study = study.clone();
    study["nodes"][format!("{line}{next}")] = study["nodes"][line].clone();
    study["nodes"][line]["moves"] = json!([next]);
    study
}

#[test]
fn a_study_is_whole_after_saving_whatever_became_of_its_game() {
    let mut board = Board::new();
    let mut study = board.paste(ANNOTATED);
    let mut review = board.ask("review", json!({ "position": "f5d6c3" }));
    review["line"] = json!("f5d6c3");
    let review: super::studies::study::StoredReview = serde_json::from_value(review).unwrap();
    study["reviews"] = json!([review]);
    let mut promoted = study.clone();
    promoted["nodes"]["f5"]["moves"] = json!(["f4", "d6"]);

    for (study, is_game) in
        [(study.clone(), true), (extended(&study, "f5d6c3", "d3"), true), (promoted, false)]
    {
        let name = board.save(&study, &Value::Null)["file"]["name"].take();
        let opened = Board::on(board.files.clone()).ask("open_study", json!({ "name": name }));
        assert_eq!((&opened["study"], &opened["warning"]), (&study, &Value::Null));

        // Another program sees the names and the result only over the moves of the game.
        let text = board.text_of(name.as_str().unwrap());
        let mut entries = crate::records::Reader::from_bytes("", text).unwrap();
        let record = entries.next().unwrap().into_record().unwrap();
        assert!(entries.next().is_none());
        assert_eq!(record.transcript() == "f5d6c3", is_game);
        assert_eq!((record.players[0] == "North", record.winner().is_some()), (is_game, is_game));
    }
}

#[test]
fn a_study_of_the_first_version_opens_whole() {
    let mut board = Board::new();
    board.put_file("old", include_str!("../../tests/samples/v1/study.pgn"));
    let opened = board.ask("open_study", json!({ "name": "old" }));
    let study = &opened["study"];
    assert_eq!(opened["warning"], Value::Null);
    assert_eq!(study["play"]["skill"], "club");
    assert_eq!(study["reviews"][0]["line"], study["played"]);
    assert_eq!(study["nodes"]["f5"]["comment"], "The usual start");
}

#[test]
fn a_save_never_replaces_what_it_has_not_seen_and_can_be_repeated() {
    let mut board = Board::new();
    let study = board.paste("f5");
    let file = board.save(&study, &Value::Null)["file"].take();
    assert_eq!(board.save(&study, &Value::Null)["file"], file);

    let first = board.save(&extended(&study, "f5", "d6"), &file);
    assert_eq!(board.save(&extended(&study, "f5", "d6"), &file), first);
    let second = board.save(&extended(&study, "f5", "f6"), &file);
    assert_eq!(
        (&first["file"]["name"], &second["file"]["name"]),
        (&json!("a"), &json!("a (copy)"))
    );
    assert!(first["warning"].is_null() && second["warning"].is_string());
    assert!(board.text_of("a").contains("d6") && board.text_of("a (copy)").contains("f6"));
    assert_eq!(board.ask("ping", json!({ "file": file }))["study"], "changed");
}

#[test]
fn a_file_that_was_changed_outside_is_reported() {
    let mut board = Board::new();
    let mut study = board.paste(ANNOTATED);
    study["created"] = json!("2026-01-31");
    board.save(&study, &Value::Null);
    let text = board.text_of("a");
    let mut open = |text: &str| {
        board.put_file("b", text);
        board.last_event("open_study", json!({ "name": "b" }))
    };
    assert!(open(&text.replace('\n', "\r\n"))["warning"].is_null());
    let edited = open(&text.replace("Best", "Fine"));
    assert!(edited["warning"].is_string() && edited["file"].is_object());
    for damaged in [&text[..text.len() - 9], &text.replace("RelucaStudy \"1", "RelucaStudy \"2")] {
        let opened = open(damaged);
        assert!(opened["warning"].is_string() && opened["file"].is_null(), "{opened}");
    }
    for unreadable in ["", "f5z9", "f5d6\nf5f6\n"] {
        assert_eq!(open(unreadable)["event"], "error");
    }
}

#[test]
fn studies_are_found_renamed_deleted_and_restored() {
    let mut board = Board::new();
    board.put_file("one", ANNOTATED);
    board.put_file("two", WHITE_PASSES);
    let found = |board: &mut Board, search: &str, deleted: bool| {
        let list =
            board.ask("list_studies", json!({ "search": search, "deleted": deleted, "skip": 0 }));
        list["studies"]
            .as_array()
            .unwrap()
            .iter()
            .map(|study| study["name"].clone())
            .collect::<Value>()
    };
    assert_eq!(found(&mut board, "north PARALLEL", false), json!(["one"]));
    assert_eq!(found(&mut board, "tiger", false), json!(["two"]));
    board.refuse("rename_study", json!({ "name": "one", "to": "two" }), "already");
    board.refuse("rename_study", json!({ "name": "one", "to": "../one" }), "cannot have");
    board.ask("delete_study", json!({ "name": "one" }));
    assert_eq!(found(&mut board, "", true), json!(["one"]));
    board.ask("rename_study", json!({ "name": "two", "to": "one" }));
    assert_eq!(board.ask("restore_study", json!({ "name": "one" }))["name"], "one 2");
    assert_eq!(board.text_of("one 2"), ANNOTATED);
}

#[test]
fn an_export_says_what_it_has_and_a_variation_has_no_players() {
    let mut board = Board::new();
    let study = board.paste(ANNOTATED);
    for format in ["pgn", "sgf"] {
        let (text, note) = board.export(&study, "f5f4e3", format);
        assert_eq!(
            (&board.paste(&text)["nodes"], note.as_str()),
            (&study["nodes"], "the whole study")
        );
    }
    let (game, note) = board.export(&study, "f5d6c3", "ggf");
    assert!(game.contains("PB[North]") && note.ends_with("the game"));
    let (variation, note) = board.export(&study, "f5f4e3", "ggf");
    assert!(!variation.contains("PB[North]") && note.ends_with("the variation from 2. f4"));
}

#[test]
fn a_backup_merges_without_doubling_and_a_damaged_one_changes_nothing() {
    let mut home = Board::new();
    let mut study = home.paste(ANNOTATED);
    home.save(&study, &Value::Null);
    let mut phone = Board::new();
    study["nodes"]["f5"]["comment"] = json!("From the phone");
    phone.save(&extended(&study, "f5f4e3", "f6"), &Value::Null);
    phone.put_file("other", "f5f6");
    phone.ask("add_mistakes", json!({ "positions": ["f5d6"], "origin": "a" }));
    let backup = phone.ask("backup", json!({}))["text"].as_str().unwrap().to_owned();

    let before = lock(&home.files.0).clone();
    for damaged in [&backup[..backup.len() - 20], &backup.replace("f6", "a1")] {
        let problems = home.open_files(&[("b.json", damaged)])["problems"].to_string();
        assert!(problems.contains("damaged") && *lock(&home.files.0) == before, "{problems}");
    }
    for changes in ["1 study added, and 1 brought", "0 studies added, and 0 brought"] {
        let notes = home.open_files(&[("b.json", &backup)])["notes"].to_string();
        assert!(notes.contains(changes), "{notes}");
    }
    assert!(home.text_of("a").contains("From the phone") && home.text_of("a").contains("f6"));
    assert_eq!(home.ask("today", json!({ "day": 1 }))["counts"]["mistakes"], 1);
}

#[test]
fn a_backup_of_the_first_version_opens_whole() {
    let mut board = Board::new();
    let sample = include_str!("../../tests/samples/v1/backup.json");
    assert_eq!(board.open_files(&[("b.json", sample)])["problems"], json!([]));
    assert_eq!(board.ask("backup", json!({}))["text"], sample.trim_end());
}

#[test]
fn a_link_that_is_cut_short_or_mistyped_is_refused() {
    let link = |count, moves| json!({ "count": count, "black": "Ann", "white": "", "start": "", "moves": moves });
    let mut board = Board::new();
    assert_eq!(board.ask("open_link", link("3", "f5d6c3"))["study"]["played"], "f5d6c3");
    board.refuse("open_link", link("3", "f5d6"), "should have 3");
    board.refuse("open_link", link("", "f5d6c"), "move 3");
    board.refuse("open_link", link("3", ""), "no moves");
}

#[test]
fn a_drill_tells_another_good_move_from_a_mistake_and_counts_once() {
    let mut board = Board::new();
    board.put_file("mine", "[Repertoire \"Black\"]\n1. f5 d6 2. c3 *");
    let mut answer = |played: &str, earlier: Value| {
        let now = json!({ "day": 5, "milliseconds": 1 });
        let request = json!({ "position": "c4e3", "move": played, "earlier": earlier, "now": now });
        let verdict = board.ask("answer_drill", request);
        format!("{} {}", verdict["outcome"], verdict["text"])
    };
    assert!(answer("f5", json!([])).starts_with("\"other\""));
    let wrong = answer("f2", json!(["other"]));
    assert!(wrong.starts_with("\"wrong\"") && wrong.contains("is f6. This position comes again"));
    assert_eq!(answer("f6", json!(["other", "wrong"])), r#""right" "f6 is your move.""#);
    assert!(answer("f6", json!([])).contains("tomorrow"));
}

#[test]
fn a_damaged_file_of_progress_is_reported_and_left_alone() {
    let mut board = Board::new();
    board.files.write(Folder::Progress, "drills", b"{\"version\":1,", &|_| true).unwrap();
    board.refuse("add_mistakes", json!({ "positions": ["f5"], "origin": "" }), "left as it is");
    assert_eq!(board.files.read(Folder::Progress, "drills").unwrap().unwrap(), b"{\"version\":1,");
}

#[test]
fn a_paste_with_any_fault_is_refused_whole() {
    for text in ["f5d6z9", "f5d6\nf5f5\n", "[Foo \"bar\"]", "hello"] {
        Board::new().refuse("paste", json!({ "text": text }), "cannot be read");
    }
}

#[test]
fn archives_count_once_are_searched_and_are_remembered() {
    let mut board = Board::new();
    let games = format!("{WHITE_PASSES}\nf5f6e6f4\n");
    let more = format!("{games}c4e3f6e6f5\n");
    let files = [
        ("a.txt", games.as_str()),
        ("a.txt", &games),
        ("b.txt", &more),
        ("c.txt", "?"),
        ("d.txt", ""),
    ];
    assert_eq!(board.open_files(&files)["problems"].as_array().unwrap().len(), 2);

    let mut board = Board::on(board.files);
    let found = ["", "tiger", "#2", "3"].map(|search| board.games_found(search));
    assert_eq!(found, [3, 2, 1, 1]);
    assert_eq!(board.ask("openings", json!({ "position": "f5d6" }))["games"], 2);
    let closed = board.ask("close_archive", json!({ "name": "b.txt" }))["name"].take();
    assert_eq!(Board::on(board.files.clone()).games_found(""), 2);
    board.ask("reopen_archive", json!({ "name": closed }));
    assert_eq!(board.games_found(""), 3);
}

#[test]
fn the_referee_moves_for_the_engine_and_names_each_ending() {
    let mut board = Board::new();
    let mut rule = |position: &str, users_time: u32, resigns: bool| {
        let clocks = json!({ "black": users_time, "white": 60_000 });
        let play = json!({ "color": "black", "skill": "club", "from": "", "clocks": clocks });
        board.ask("referee", json!({ "position": position, "play": play, "resigns": resigns }))
    };
    let moved = rule("f5", 900, false);
    assert!(moved["move"].is_string() && moved["ending"].is_null());
    assert_eq!(moved["clocks"]["black"], 900);
    assert_eq!(rule("f5d6", 0, false)["ending"]["text"], "White wins on time");
    assert_eq!(rule("f5", 900, true)["ending"]["text"], "White wins by resignation");
    assert_eq!(rule(WIPE_OUT, 900, false)["ending"]["text"], "Black wins 64\u{2013}0");
}

#[test]
fn an_endgame_takes_only_a_best_move() {
    let mut board = Board::new();
    let right = board.ask("grade", json!({ "position": FIFTEEN, "move": "g7" }));
    assert_eq!(
        (&right["right"], &right["next"]),
        (&json!(true), &json!("Black to move and win by 32."))
    );
    let wrong = board.ask("grade", json!({ "position": FIFTEEN, "move": "b2" }));
    assert_eq!((&wrong["right"], &wrong["best"]["score"]), (&json!(false), &json!(32)));
}

#[test]
fn a_mistake_is_the_named_players_own_in_any_phase() {
    let mut board = Board::new();
    board.put_file("game", &format!("[Black \"Ann Lee\"]\n[White \"Ann Leeds\"]\n{WHITE_PASSES}"));
    let mistakes =
        |player| json!({ "source": { "from": "mistakes", "player": player }, "seen": [] });
    board.refuse("problem", mistakes(""), "no games of yours");
    board.refuse("problem", mistakes("ann"), "2 players fit");
    for (player, color) in [("ann lee", "Black"), ("leeds", "White")] {
        let problem = board.ask("problem", mistakes(player));
        assert!(
            problem["task"].as_str().unwrap().starts_with(&format!("{color} to move and find"))
        );
    }
}
