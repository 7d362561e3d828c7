//! The binary in a real terminal.

use std::process::Command;

use crate::harness::{BINARY, Sandbox, eventually};

/// A private tmux server with one window.
struct Terminal(Sandbox);

impl Terminal {
    fn open(arguments: &str) -> Self {
        let terminal = Self(Sandbox::new());
        let command =
            format!("env -u NO_COLOR '{BINARY}' {arguments}; echo exit code $?; sleep 60");
        terminal.tmux(&["new-session", "-d", "-x", "100", "-y", "40", &command]);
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

    /// The screen with its colours, once the text on it passes `test`.
    fn screen_when(&self, test: impl Fn(&str) -> bool) -> String {
        eventually("the screen changes", || test(self.tmux(&["capture-pane", "-p"]).trim_end()));
        self.tmux(&["capture-pane", "-p", "-e"])
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_whole_game_is_played_by_following_the_hints() {
    let terminal = Terminal::open("play --skill beginner --color white --seed 3");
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
    let engine = Terminal::open("");
    engine.enter("go depth 60");
    engine.screen_when(|screen| screen.contains("info depth 5"));
    engine.enter("quit");
    assert!(engine.screen_when(|screen| screen.contains("exit code 0")).contains("bestmove"));

    let solver = Terminal::open("solve -");
    solver.enter("f5d6");
    solver.screen_when(|screen| screen.contains("#1: depth"));
}
