use std::cell::RefCell;
use std::io::{self, Cursor, Write};
use std::rc::Rc;

use proptest::prelude::*;

use super::inbox::MAX_LINE_BYTES;
use super::*;
use crate::engine::options::Options;
use crate::games::othello::testing::property_config;
use crate::log::{Config, Level, Log};

#[derive(Clone, Default)]
struct Captured(Rc<RefCell<Vec<u8>>>);

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Both output streams of a whole session.
fn session(protocol: Protocol, input: Vec<u8>) -> String {
    let folder = tempfile::tempdir().unwrap();
    let user_book = Some(folder.path().join("user.book"));
    let options = Options { hash: 1, nodes: Some(200), user_book, ..Options::default() };
    let input = Input { lines: Box::new(Cursor::new(input)), is_terminal: false };
    let captured = Captured::default();
    let log =
        Log::new(Config { folder: folder.path().into(), level: Level::Warn, days: 1, echo: false });
    run_engine_loop(
        protocol,
        options,
        input,
        Output::new(captured.clone(), captured.clone()),
        &log,
    )
    .unwrap();
    String::from_utf8(captured.0.take()).unwrap()
}

const OPENINGS: [&str; 32] = [
    "",
    "nboard",
    "set game (;GM[Othello]TI[1e308:9/-1]BO[8 ---------------------------O*------*O--------------------------- *]B[",
    "set game",
    "set depth",
    "set contempt",
    "move",
    "hint",
    "go",
    "analyze",
    "learn",
    "ping",
    "position startpos moves",
    "position fen",
    "setoption name multipv value",
    "setoption name weights value",
    "setoption name cpu value",
    "go depth",
    "go p1time",
    "go infinite",
    "stop",
    "query",
    "uginewgame",
    "play",
    "7 genmove",
    "undo",
    "time_settings",
    "time_left b",
    "boardsize",
    "loadsgf",
    "showboard",
    "# interrupt",
];

fn word() -> impl Strategy<Value = Vec<u8>> {
    let known = "(f5|d6|c3|pa|b|w|0|1|8|-1|1e9|nan|99999999999999999999|4294967295|moves|result|F5//1e308\\];\\))";
    prop_oneof![3 => known.prop_map(String::into_bytes), 1 => prop::collection::vec(any::<u8>(), 0..12)]
}

fn line() -> impl Strategy<Value = Vec<u8>> {
    (prop::sample::select(&OPENINGS[..]), prop::collection::vec(word(), 0..4)).prop_map(
        |(opening, words)| [vec![opening.as_bytes().to_vec()], words].concat().join(&b' '),
    )
}

proptest! {
    #![proptest_config(property_config(150))]

    #[test]
    fn any_input_leaves_every_dialect_answering_in_ascii(lines in prop::collection::vec(line(), 0..40)) {
        for (protocol, last, answer) in [
            (Protocol::Nboard, "ping 77", "pong 77\n"),
            (Protocol::Gtp, "77 name", "=77 Reluca\n\n"),
            (Protocol::Ugi, "uginewgame\nquery p1turn", "response true\n"),
            (Protocol::Auto, "", ""),
        ] {
            let output = session(protocol, [lines.join(&b'\n'), last.into()].join(&b'\n'));
            prop_assert!(output.ends_with(answer), "{output}");
            prop_assert!(output.bytes().all(|byte| matches!(byte, b'\n' | b' '..=b'~')), "{output}");
        }
    }
}

#[test]
fn the_first_known_command_picks_the_dialect() {
    for (input, expected) in [
        ("\u{feff}PING 1\r\n", "pong 1\n"),
        ("isready", "readyok\n"),
        ("3 name", "=3 Reluca\n\n"),
        ("\n# note\nhello\nquery gameover", "? unknown command\n\nresponse false\n"),
        ("name\nisready\nquit\nname", "= Reluca\n\n? unknown command\n\n= \n\n"),
    ] {
        assert_eq!(session(Protocol::Auto, input.into()), expected);
    }
}

#[test]
fn isready_waits_for_a_setting() {
    let output = session(Protocol::Auto, "setoption name weights value missing\nisready".into());
    assert!(output.starts_with("info string error") && output.ends_with("readyok\n"), "{output}");
}

#[test]
fn a_garbled_bare_move_is_not_ignored() {
    let output = session(Protocol::Auto, "nboard 1\nF5\nD9\ngo".into());
    assert!(output.contains("'D9' is not a move") && !output.contains("==="), "{output}");
}

#[test]
fn an_overlong_line_is_refused_and_the_position_distrusted() {
    let input = format!(
        "isready\nposition startpos {}\ngo\nuginewgame\nquery p1turn",
        " f5".repeat(MAX_LINE_BYTES)
    );
    let output = session(Protocol::Auto, input.into());
    let lines: Vec<&str> = output.lines().collect();
    assert!(
        lines[1].contains("longer than") && lines[2].contains("send a whole new position"),
        "{output}"
    );
    assert_eq!(lines[3..], ["response true"]);
}
