use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::*;

#[derive(Clone, Default)]
struct Captured(Arc<Mutex<Vec<u8>>>);

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Fixture {
    log: Log,
    now: Arc<Mutex<DateTime<Utc>>>,
    stderr: Captured,
}

impl Fixture {
    fn new(folder: &Path, level: Level, echo: bool) -> Self {
        let now = Arc::new(Mutex::new("2026-02-05T12:00:00Z".parse().unwrap()));
        let clock = now.clone();
        let stderr = Captured::default();
        let config = Config { folder: folder.into(), level, days: 30, echo };
        let clock = Box::new(move || *clock.lock().unwrap());
        Self { log: Log::with_devices(config, clock, Box::new(stderr.clone())), now, stderr }
    }

    fn note(&self) {
        self.log.write(Level::Info, "Test", "Noted", json!({"depth": 6}));
    }

    fn note_at(&self, time: &str) {
        *self.now.lock().unwrap() = time.parse().unwrap();
        self.note();
    }

    fn stderr(&self) -> String {
        String::from_utf8(self.stderr.0.lock().unwrap().clone()).unwrap()
    }
}

fn names(folder: &Path) -> Vec<String> {
    let name = |entry: io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    let mut names: Vec<String> = fs::read_dir(folder).unwrap().map(name).collect();
    names.sort();
    names
}

fn content(folder: &Path) -> String {
    fs::read_to_string(folder.join("reluca-2026-02-05.log")).unwrap()
}

const NOTED: &str = r#"{"ts":"2026-02-05T12:00:00.000Z","level":"INFO","component":"Test","msg":"Noted","depth":6}"#;

#[test]
fn an_entry_is_one_line_of_json_and_may_be_echoed() {
    let folder = tempfile::tempdir().unwrap();
    let fixture = Fixture::new(folder.path(), Level::Info, true);
    assert!(names(folder.path()).is_empty());
    fixture.note();
    assert_eq!(content(folder.path()), format!("{NOTED}\n"));
    assert_eq!(fixture.stderr(), "[2026-02-05T12:00:00.000Z] [INFO] [Test] Noted depth=6\n");
}

#[test]
fn users_text_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let text = "\"}\n{\"a\":\x1b[2J \u{65e5}";
    let fixture = Fixture::new(folder.path(), Level::Info, true);
    fixture.log.write(Level::Warn, "Test", "Rejected", json!({"line": text}));
    assert_eq!(serde_json::from_str::<Value>(&content(folder.path())).unwrap()["line"], text);
    assert!(fixture.stderr().trim_end().bytes().all(|byte| matches!(byte, b' '..=b'~')));
}

#[test]
fn entries_below_the_level_are_dropped() {
    let levels = [Level::Debug, Level::Info, Level::Warn, Level::Error];
    for (threshold, expected) in levels.into_iter().chain([Level::Off]).zip([4, 3, 2, 1, 0]) {
        let folder = tempfile::tempdir().unwrap();
        let fixture = Fixture::new(folder.path(), threshold, true);
        levels.iter().for_each(|&level| fixture.log.write(level, "Test", "Noted", json!({})));
        assert_eq!(fixture.stderr().lines().count(), expected);
        assert_eq!(names(folder.path()).is_empty(), expected == 0);
    }
}

#[test]
fn midnight_starts_a_file_and_deletes_only_expired_logs() {
    let folder = tempfile::tempdir().unwrap();
    let others =
        ["notes.txt", "other-2020-01-01.log", "reluca-2020-01-01.log.gz", "reluca-2020-1-1.log"];
    let logs = ["reluca-2026-01-06.log", "reluca-2026-01-07.log", "reluca-2026-01-08.log"];
    others.iter().chain(&logs).for_each(|name| fs::write(folder.path().join(name), "").unwrap());
    let fixture = Fixture::new(folder.path(), Level::Info, false);

    fixture.note_at("2026-02-05T23:59:59.999Z");
    assert_eq!(
        names(folder.path()),
        [&others[..], &logs[1..], &["reluca-2026-02-05.log"]].concat()
    );
    fixture.note_at("2026-02-06T00:00:00Z");
    let new = ["reluca-2026-02-05.log", "reluca-2026-02-06.log"];
    assert_eq!(names(folder.path()), [&others[..], &logs[2..], &new].concat());
    assert_eq!(content(folder.path()).lines().count(), 1);
}

#[test]
fn a_failed_deletion_only_warns() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("reluca-2020-01-01.log")).unwrap();
    let fixture = Fixture::new(folder.path(), Level::Info, false);
    fixture.note();
    fixture.note();
    assert_eq!(content(folder.path()).lines().count(), 2);
    assert_eq!(fixture.stderr().matches("[WARN] [Log] Cannot delete").count(), 1);
}

#[test]
fn a_failing_folder_warns_once_and_falls_back_until_it_works() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("logs");
    fs::write(&folder, "a file").unwrap();
    let fixture = Fixture::new(&folder, Level::Info, false);
    (0..3).for_each(|_| fixture.note());
    fs::remove_file(&folder).unwrap();
    fixture.note();
    assert_eq!(fixture.stderr().matches("[WARN]").count(), 1);
    assert_eq!(fixture.stderr().matches("Noted depth=6").count(), 3);
    assert_eq!(content(&folder), format!("{NOTED}\n"));
}

#[test]
fn a_removed_folder_is_made_again() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("new folder/\u{65e5}\u{672c}\u{8a9e}");
    let fixture = Fixture::new(&folder, Level::Info, false);
    fixture.note();
    fs::remove_dir_all(parent.path().join("new folder")).unwrap();
    fixture.note();
    assert_eq!((content(&folder), fixture.stderr()), (format!("{NOTED}\n"), String::new()));
}

#[test]
fn half_a_line_does_not_spoil_the_next() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("reluca-2026-02-05.log"), "{\"ts").unwrap();
    Fixture::new(folder.path(), Level::Info, false).note();
    assert_eq!(content(folder.path()), format!("{{\"ts\n{NOTED}\n"));
}

#[test]
fn loggers_that_share_a_folder_tear_no_lines() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            let fixture = Fixture::new(folder.path(), Level::Info, false);
            scope.spawn(move || (0..300).for_each(|_| fixture.note()));
        }
    });
    assert_eq!(content(folder.path()), format!("{NOTED}\n").repeat(2400));
}
