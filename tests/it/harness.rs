//! Runs the binary in a folder of its own.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// A build for another CPU names a script instead, which starts the binary in an emulator.
pub const BINARY: &str = match option_env!("RELUCA_EMULATED_BINARY") {
    Some(script) => script,
    None => env!("CARGO_BIN_EXE_reluca"),
};
pub const SMALL_WEIGHTS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/v1/small.weights");
pub const WHITE_PASSES: &str =
    "f5d6c3d3c4f4f6f3e3b4c5c6e6e2e7d2f1d7a3a4b3g6a5a2a1f2g5f7b2c2b5e1b1g1c1h4g3b6d1h2h1g2h3";
pub const FIFTEEN: &str = "--OX-OO---OOOO-X-OOOO-OX-OOOOOXXXOOXXOXX-OOOOOOXXOXX-O-XO--XXXXX X";
/// Tells a hang from a slow machine. No test measures speed.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn shared(path: &str) -> String {
    project("../shared").join(path).display().to_string()
}

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "it never happened that {what}");
        thread::sleep(Duration::from_millis(2));
    }
}

pub struct Sandbox(TempDir);

pub struct Finished {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn objects(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn last_object(&self) -> Value {
        self.objects().pop().unwrap()
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert!(self.success, "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn failed_with(self, cause: &str) -> Self {
        assert!(
            !self.success && self.stderr.contains(cause),
            "wanted '{cause}' in: {}",
            self.stderr
        );
        self
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The pairs of match files in order, without their times.
    pub fn pairs(&self, files: &[&str]) -> Vec<Value> {
        let text: String = files.iter().map(|file| self.read(file)).collect();
        let mut pairs: Vec<Value> =
            text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        for game in pairs.iter_mut().flat_map(|pair| pair["games"].as_array_mut().unwrap()) {
            game["cpu_seconds"].take();
            let turns = game["turns"].as_array_mut().into_iter().flatten();
            turns.for_each(|turn| drop(turn["seconds"].take()));
        }
        pairs.sort_by_key(|pair| pair["pair"].as_u64());
        pairs
    }

    /// Starts the command, and kills it once `file` has so many bytes.
    pub fn kill_at(&self, arguments: &str, file: &str, bytes: u64) {
        let mut child = self.command(arguments).spawn().unwrap();
        let is_long = || fs::metadata(self.path(file)).is_ok_and(|file| file.len() >= bytes);
        eventually("the file grows", || is_long() || child.try_wait().unwrap().is_some());
        child.kill().unwrap();
        let stderr = child.wait_with_output().unwrap().stderr;
        assert!(is_long(), "it ended early: {}", String::from_utf8_lossy(&stderr));
    }

    /// `arguments` are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .env_remove("RELUCA_LOG_DIR");
        command.env("HOME", self.path("home"));
        command.env("XDG_DATA_HOME", self.path("data")).env("APPDATA", self.path("data"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &str, input: &str) -> Finished {
        let mut child = self.command(arguments).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
        thread::spawn(move || stdin.write_all(input.as_bytes()));
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Finished { success: output.status.success(), stdout, stderr }
    }

    pub fn start(&self, arguments: &str) -> Engine {
        let mut child = self.command(arguments).stderr(Stdio::null()).spawn().unwrap();
        let (stdout, (heard, lines)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || stdout.lines().try_for_each(|line| heard.send(line.unwrap())));
        Engine { stdin: child.stdin.take().unwrap(), child, lines }
    }

    /// The entries of every file in `logs`.
    pub fn log(&self) -> Vec<Value> {
        let mut files: Vec<PathBuf> =
            fs::read_dir(self.path("logs")).unwrap().map(|f| f.unwrap().path()).collect();
        files.sort();
        let text: String = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub struct Engine {
    child: Child,
    stdin: ChildStdin,
    lines: Receiver<String>,
}

impl Engine {
    pub fn send(&mut self, text: &str) {
        self.stdin.write_all(format!("{text}\n").as_bytes()).unwrap();
    }

    /// The lines up to and with the first that passes `is_last`.
    pub fn read_to(&mut self, is_last: impl Fn(&str) -> bool) -> Vec<String> {
        let mut lines = Vec::new();
        while !lines.last().is_some_and(|line: &String| is_last(line)) {
            lines.push(
                self.lines
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|error| panic!("{error} after {lines:?}")),
            );
        }
        lines
    }

    pub fn ask(&mut self, text: &str, last_begins: &str) -> Vec<String> {
        self.send(text);
        self.read_to(|line| line.starts_with(last_begins))
    }

    /// A command's whole reply, without the closing blank line.
    pub fn gtp(&mut self, command: &str) -> Vec<String> {
        self.send(command);
        let mut lines = self.read_to(str::is_empty);
        lines.pop();
        lines
    }

    pub fn ugi(&mut self, command: &str) -> Vec<String> {
        // `isready` would not wait for a search or a setting, but a refused command does.
        let mut lines = self.ask(
            &format!("{command}\nend-of-reply"),
            "info string error: unknown command 'end-of-reply'",
        );
        lines.pop();
        lines
    }

    pub fn nboard(&mut self, command: &str) -> Vec<String> {
        // A ping would stop a search, but a refused command waits for it.
        let mut lines =
            self.ask(&format!("{command}\nset depth end-of-reply"), "status error: 'end-of-reply'");
        lines.pop();
        // Signs of work, each with its `nodestats`, depend on the machine's speed.
        while let Some(at) = lines.iter().position(|line| line.starts_with("status Working")) {
            lines.drain(at..at + 2);
        }
        lines
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
