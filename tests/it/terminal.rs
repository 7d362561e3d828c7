//! The binary in a real terminal.

use std::process::Command;

use crate::harness::{BINARY, Sandbox, eventually};
use crate::splendor_play::SETUP;

/// A private tmux server with one window.
struct Terminal(Sandbox);

impl Terminal {
    /// It runs the command `times` times, one after another.
    fn open(arguments: &str, times: usize) -> Self {
        let terminal = Self(Sandbox::new());
        let command = format!("env -u NO_COLOR '{BINARY}' {arguments}; ").repeat(times)
            + "echo exit code $?; sleep 60";
        terminal.tmux(&["new-session", "-d", "-x", "80", "-y", "24", &command]);
        terminal
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-S", "socket"]).args(arguments).current_dir(self.0.path(""));
        String::from_utf8(tmux.output().unwrap().stdout).unwrap()
    }

    fn enter(&self, line: &str) {
        self.tmux(&["send-keys", "-l", &format!("{line}\r")]);
    }

    /// Enters a line, and gives the plain screen once there is a new prompt or the command has ended.
    fn answer(&self, line: &str) -> String {
        let all = || self.tmux(&["capture-pane", "-p", "-S", "-"]).trim_end().to_owned();
        self.tmux(&["clear-history"]);
        let before = all();
        self.enter(line);
        eventually("it answers", || {
            Some(all()).is_some_and(|now| now != before && is_waiting(&now))
        });
        self.tmux(&["capture-pane", "-p"]).trim_end().to_owned()
    }

    /// The screen with its colours, once the text on it passes `test`.
    fn screen_when(&self, test: impl Fn(&str) -> bool) -> String {
        eventually("the screen changes", || test(self.tmux(&["capture-pane", "-p"]).trim_end()));
        self.tmux(&["capture-pane", "-p", "-e"])
    }
}

fn is_waiting(screen: &str) -> bool {
    screen.ends_with('>') || screen.contains("exit code")
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_whole_game_is_played_by_following_the_hints() {
    let terminal = Terminal::open("play --skill beginner --color white --seed 3", 1);
    let waits = |screen: &str| screen.ends_with("White>") || screen.contains("exit code");
    let first = terminal.screen_when(waits);
    assert!(first.contains("\x1b[48;5;28m") && first.matches('*').count() == 3, "{first}");
    while !terminal.screen_when(waits).contains("exit code") {
        terminal.enter("hint");
        let screen = terminal.screen_when(|screen| {
            waits(screen) && screen.lines().nth_back(1).unwrap().starts_with("Best")
        });
        let best = &screen.rsplit_once("for you: ").unwrap().1[..2];
        terminal.enter(best);
        terminal.screen_when(|screen| screen.contains(&format!("White> {best}")));
    }
    let last = terminal.screen_when(|screen| screen.contains("exit code 0"));
    assert!(last.contains("You win") && last.contains("Transcript: "), "{last}");
}

#[test]
#[ignore = "needs tmux"]
fn a_typed_quit_stops_a_search_and_solve_shows_progress() {
    let engine = Terminal::open("", 1);
    engine.enter("go depth 60");
    engine.screen_when(|screen| screen.contains("info depth"));
    engine.enter("quit");
    assert!(engine.screen_when(|screen| screen.contains("exit code 0")).contains("bestmove"));

    let solver = Terminal::open("solve -", 1);
    solver.enter("f5d6");
    solver.screen_when(|screen| screen.contains("#1: depth"));
}

#[test]
#[ignore = "needs tmux"]
fn a_match_shows_its_ratio_within_80_columns_and_sums_up_on_ctrl_c() {
    let terminal = Terminal::open(
        "match --a depth=2 --b depth=2 --hash 1 --pairs 1000000 --sprt=-0.01,0.01",
        1,
    );
    terminal.screen_when(|screen| {
        screen.contains("LLR") && screen.contains("score 0.500") && screen.lines().count() == 1
    });
    terminal.tmux(&["set-option", "remain-on-exit", "on", ";", "send-keys", "C-c"]);
    eventually("it sums up", || {
        terminal.tmux(&["capture-pane", "-p", "-S", "-"]).contains("Games   A won")
    });
}

#[test]
#[ignore = "needs tmux"]
fn a_whole_game_of_splendor_is_won_by_following_the_hints() {
    let terminal = Terminal::open(
        "play --game splendor --skill beginner --sims 200 --seed 3 --seat second",
        1,
    );
    assert!(terminal.screen_when(is_waiting).contains("48;5;160"));
    let mut screen = String::new();
    while !screen.contains("exit code") {
        terminal.answer("hint");
        screen = terminal.answer("1");
        assert!(screen.rsplit("> 1").next().unwrap().contains("Nobles"), "{screen}");
    }
    assert!(screen.contains("You win") && screen.contains("exit code 0"), "{screen}");
}

#[test]
#[ignore = "needs tmux"]
fn a_whole_game_at_a_real_table_is_advised_with_an_undo_and_a_resume() {
    let terminal = Terminal::open("play --game splendor --sims 200 --table game", 2);
    terminal.screen_when(is_waiting);
    let mut screen = SETUP.map(|entry| terminal.answer(entry))[14].clone();
    // The opponent does the first of these that it may.
    let habits = "pass,noble 1,buy 1.1,buy 1.2,buy 1.3,buy 1.4,t wug,t ugr,t grk,t rkw,t kwu,t wur,t ugk,t wgr,t urk,t wgk";
    let returns = ["w", "u", "g", "r", "k"].map(|colour| format!("return {colour}"));
    let few = "wugrk".chars().flat_map(|a| " wugrk".chars().map(move |b| format!("t {a}{b}")));
    let moves: Vec<String> = habits
        .split(',')
        .map(String::from)
        .chain(returns)
        .chain(few)
        .chain(["reserve 3.1".into()])
        .collect();
    for step in 0.. {
        let prompt = screen.lines().last().unwrap().to_owned();
        let saved = || terminal.0.read("game");
        screen = if prompt.starts_with("undo or quit") {
            break;
        } else if step == 20 {
            let before = saved();
            let resumed = terminal.answer("quit");
            assert!(resumed.ends_with(&prompt) && saved() == before, "{resumed}");
            terminal.answer("undo")
        } else if prompt.contains("ard ") {
            // A cost that no card has brings the list of those that are left.
            let listed = |colour| {
                Some((
                    colour,
                    terminal
                        .answer(&format!("{colour} w9"))
                        .rsplit_once(" w9")?
                        .1
                        .replace('\n', "")
                        .split_once("there are ")?
                        .1
                        .to_owned(),
                ))
            };
            let (colour, costs) =
                ["w", "u", "g", "r", "k"].into_iter().cycle().skip(step).find_map(listed).unwrap();
            terminal.answer(&format!("{colour} {}", costs.split([',', '.']).next().unwrap()))
        } else if prompt.starts_with("You") {
            terminal.answer("1")
        } else {
            let before = saved();
            moves.iter().map(|line| terminal.answer(line)).find(|_| saved() != before).unwrap()
        };
    }
    assert!(screen.contains("You win"), "{screen}");
}
