//! The reader thread, and the queue that it fills. It never stops reading, whatever the rest does.

use std::collections::VecDeque;
use std::io::{BufRead, Read};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, Sender, bounded};

use super::detection::Protocol;
use super::dialect::Urgency;
use crate::sync::lock;

pub const MAX_LINE_BYTES: usize = 1 << 20;
pub const MAX_QUEUE_BYTES: usize = 16 << 20;
/// What a waiting command is charged beyond its text.
const ENTRY_BYTES: usize = 128;

pub struct Input {
    pub lines: Box<dyn BufRead + Send>,
    /// A person is typing, so `quit` does not wait for a search.
    pub is_terminal: bool,
}

/// A command whose turn has come.
pub struct Received {
    /// Its place in the input.
    pub sequence: u64,
    /// The dialect that held at that place.
    pub protocol: Protocol,
    pub command: Command,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Command {
    Line(String),
    ReadyCheck,
    /// A stop that found no search. There may be pondering to end.
    Stop,
    TooLong,
    /// A line that arrived while the queue was full.
    Overflow,
    End,
}

struct QueuedLine {
    sequence: u64,
    protocol: Protocol,
    /// How many ready checks had arrived before it.
    ready_checks: u64,
    /// How many lines just before it were refused for want of room.
    overflow: u64,
    command: Command,
}

impl QueuedLine {
    fn bytes(&self) -> usize {
        ENTRY_BYTES + if let Command::Line(line) = &self.command { line.len() } else { 0 }
    }
}

/// Stops, ready checks and refusals are counted rather than queued, so no flood of them takes
/// memory.
struct Queue {
    entries: VecDeque<QueuedLine>,
    bytes: usize,
    protocol: Protocol,
    /// How many lines have arrived.
    sequence: u64,
    /// Searches asked for before this line must stop.
    stop_before: u64,
    stop_pending: bool,
    /// Whether the last entry is a ping that came when the queue was full.
    ends_in_late_ping: bool,
    ready_checks: u64,
    ready_answers: u64,
    /// Refused lines that follow the last entry.
    overflow: u64,
    /// `quit` or the end of the input has arrived.
    closed: bool,
}

impl Queue {
    fn new(protocol: Protocol) -> Self {
        Self {
            entries: VecDeque::new(),
            bytes: 0,
            protocol,
            sequence: 0,
            stop_before: 0,
            stop_pending: false,
            ends_in_late_ping: false,
            ready_checks: 0,
            ready_answers: 0,
            overflow: 0,
            closed: false,
        }
    }

    /// `None` stands for a line that is too long.
    fn receive(&mut self, line: Option<String>, at_terminal: bool) {
        self.sequence += 1;
        let urgency = line.as_ref().map_or(Urgency::InTurn, |line| self.protocol.classify(line));
        if matches!(urgency, Urgency::Stop | Urgency::Ping)
            || (urgency == Urgency::Quit && at_terminal)
        {
            self.stop_before = self.sequence;
            self.stop_pending = true;
        }
        let command = line.map_or(Command::TooLong, Command::Line);
        let full = self.bytes >= MAX_QUEUE_BYTES;
        match urgency {
            _ if self.closed => {}
            Urgency::Nothing | Urgency::Stop => {}
            Urgency::ReadyCheck => self.ready_checks += 1,
            Urgency::InTurn if full => self.overflow += 1,
            Urgency::InTurn => self.push(command),
            Urgency::Ping => {
                // Only the newest ping matters to a client, so a full queue keeps just that one.
                if full
                    && self.ends_in_late_ping
                    && let Some(earlier) = self.entries.pop_back()
                {
                    self.bytes -= earlier.bytes();
                    self.overflow += earlier.overflow;
                }
                self.push(command);
                self.ends_in_late_ping = full;
            }
            Urgency::Quit => {
                self.push(command);
                self.closed = true;
            }
        }
    }

    fn push(&mut self, command: Command) {
        let Self { sequence, protocol, ready_checks, .. } = *self;
        let overflow = std::mem::take(&mut self.overflow);
        let entry = QueuedLine { sequence, protocol, ready_checks, overflow, command };
        self.bytes += entry.bytes();
        self.entries.push_back(entry);
        self.ends_in_late_ping = false;
    }

    fn take(&mut self) -> Option<Received> {
        let (protocol, ready_checks, overflow) = match self.entries.front_mut() {
            Some(next) => (next.protocol, next.ready_checks, &mut next.overflow),
            None => (self.protocol, self.ready_checks, &mut self.overflow),
        };
        let command = if *overflow > 0 {
            *overflow -= 1;
            Command::Overflow
        } else if self.ready_answers < ready_checks {
            self.ready_answers += 1;
            Command::ReadyCheck
        } else if let Some(entry) = self.entries.pop_front() {
            self.bytes -= entry.bytes();
            return Some(Received { sequence: entry.sequence, protocol, command: entry.command });
        } else if self.closed {
            Command::End
        } else if self.stop_pending {
            self.stop_pending = false;
            Command::Stop
        } else {
            return None;
        };
        Some(Received { sequence: self.sequence, protocol, command })
    }
}

/// The engine loop's end of the reader.
pub struct Inbox {
    queue: Arc<Mutex<Queue>>,
    /// Gets a message when the queue has changed.
    pub changes: Receiver<()>,
    /// A channel without a sender is always ready, so this one outlasts the reader's.
    _sender: Sender<()>,
}

impl Inbox {
    pub fn open(mut input: Input, protocol: Protocol) -> Result<Self> {
        let (notify, changes) = bounded(1);
        let queue = Arc::new(Mutex::new(Queue::new(protocol)));
        let inbox = Self { queue: queue.clone(), changes, _sender: notify.clone() };
        let read = move || {
            while let Some(line) = read_line(&mut input.lines) {
                lock(&queue).receive(line, input.is_terminal);
                let _ = notify.try_send(());
            }
            lock(&queue).closed = true;
            let _ = notify.try_send(());
        };
        thread::Builder::new()
            .name("reader".into())
            .spawn(read)
            .context("cannot start the reader thread")?;
        Ok(inbox)
    }

    pub fn take(&self) -> Option<Received> {
        lock(&self.queue).take()
    }

    pub fn has_command(&self) -> bool {
        !lock(&self.queue).entries.is_empty()
    }

    /// Takes a ready check out of turn, if one is waiting.
    pub fn take_ready_check(&self) -> bool {
        let mut queue = lock(&self.queue);
        let waiting = queue.ready_answers < queue.ready_checks;
        queue.ready_answers += u64::from(waiting);
        waiting
    }

    /// Whether a search that the command at `sequence` asked for must stop.
    pub fn should_stop(&self, sequence: u64, ends_by_itself: bool) -> bool {
        let queue = lock(&self.queue);
        sequence < queue.stop_before || (queue.closed && !ends_by_itself)
    }
}

/// `None` at the end of the input, and `Some(None)` for a line that is too long.
pub fn read_line(input: &mut impl BufRead) -> Option<Option<String>> {
    let mut bytes = Vec::new();
    // Room for a line of the full length and its CRLF.
    input.take(MAX_LINE_BYTES as u64 + 2).read_until(b'\n', &mut bytes).ok().filter(|&n| n > 0)?;
    let ended = bytes.pop_if(|last| *last == b'\n').is_some();
    bytes.pop_if(|last| ended && *last == b'\r');
    if bytes.len() > MAX_LINE_BYTES {
        if !ended {
            input.skip_until(b'\n').ok()?;
        }
        return Some(None);
    }
    Some(Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drain(queue: &mut Queue) -> Vec<Command> {
        std::iter::from_fn(|| {
            queue.take().map(|taken| taken.command).filter(|c| *c != Command::End)
        })
        .collect()
    }

    #[test]
    fn a_flood_is_refused_in_bounded_memory_and_the_last_ping_survives() {
        let mut queue = Queue::new(Protocol::Nboard);
        let fitting = MAX_QUEUE_BYTES.div_ceil(ENTRY_BYTES + "go".len());
        (0..fitting).for_each(|_| queue.receive(Some("go".into()), false));
        for number in 0..1000 {
            queue.receive(Some("go".into()), false);
            queue.receive(Some(format!("ping {number}")), false);
        }
        assert_eq!((queue.entries.len(), queue.stop_before), (fitting + 1, queue.sequence));
        queue.receive(Some("quit".into()), false);

        let commands = drain(&mut queue);
        assert!(commands[fitting..][..1000].iter().all(|command| *command == Command::Overflow));
        assert_eq!(
            commands[fitting + 1000..],
            ["ping 999", "quit"].map(|l| Command::Line(l.into()))
        );
    }

    #[test]
    fn only_a_typed_quit_stops_a_bounded_search() {
        for at_terminal in [false, true] {
            let mut queue = Queue::new(Protocol::Auto);
            ["go depth 40", "quit"]
                .iter()
                .for_each(|&l| queue.receive(Some(l.into()), at_terminal));
            assert_eq!(queue.stop_before > 1, at_terminal);
        }
    }

    #[test]
    fn the_line_limit_is_exact() {
        let lines = [MAX_LINE_BYTES, MAX_LINE_BYTES + 1, 3 * MAX_LINE_BYTES, 2];
        let text: String = lines.iter().map(|&length| "a".repeat(length) + "\r\n").collect();
        let mut input = text.as_bytes();
        let lengths: Vec<_> =
            std::iter::from_fn(|| read_line(&mut input)).map(|l| l.map(|l| l.len())).collect();
        assert_eq!(lengths, [Some(MAX_LINE_BYTES), None, None, Some(2)]);
    }
}
