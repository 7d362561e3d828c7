//! The engine loop: commands from stdin become requests to the worker, and its events become text.

mod dialect;
mod gtp;
mod inbox;
mod info;
mod nboard;
mod output;
#[cfg(test)]
mod tests;
mod ugi;

use std::io::BufRead;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, ensure};
use crossbeam_channel::select;
use serde_json::json;

pub use dialect::Protocol;
use dialect::{Dialect, Session};
use inbox::{Command, Inbox, MAX_LINE_BYTES, MAX_QUEUE_BYTES};
use info::Journal;
pub use output::Output;

use crate::engine::options::{GameName, Options};
use crate::engine::worker::{Engine, Event, Finished, Request, Worker};
use crate::log::{Level, Log};

/// How often a silent engine checks that someone still reads its output.
const WATCH_INTERVAL: Duration = Duration::from_millis(250);

const ONLY_UGI: &str = "NBoard and GTP are for Othello; Splendor is played over UGI";

pub struct Input {
    pub lines: Box<dyn BufRead + Send>,
    /// A person is typing, so `quit` does not wait for a search.
    pub is_terminal: bool,
}

/// Serves commands until `quit`, the end of the input, or the loss of the output's reader.
pub fn serve(
    protocol: Protocol,
    options: Options,
    input: Input,
    output: Output,
    log: &Log,
) -> Result<()> {
    ensure!(
        options.game == GameName::Othello || matches!(protocol, Protocol::Auto | Protocol::Ugi),
        ONLY_UGI
    );
    let mut player = Engine::new(options.clone())?;
    let warning = player.take_warning();
    let mut engine = EngineLoop {
        inbox: Inbox::open(input, protocol)?,
        worker: Worker::start(player)?,
        dialect: None,
        session: Session::new(options),
        output,
        journal: Journal::new(log),
        log,
        running: None,
        warning,
        line: String::new(),
    };
    engine.run()
}

/// The request that the worker is busy with.
struct Running {
    /// The place of its command in the input.
    sequence: u64,
    ends_by_itself: bool,
    /// Clients use `isready` to wait for a setting, so it overtakes only a search.
    is_search: bool,
}

struct EngineLoop<'a> {
    inbox: Inbox,
    worker: Worker,
    /// `None` until a command has decided it.
    dialect: Option<Box<dyn Dialect>>,
    session: Session,
    output: Output,
    journal: Journal<'a>,
    log: &'a Log,
    running: Option<Running>,
    /// From the start, before there was a dialect to say it in.
    warning: Option<Error>,
    /// The latest command.
    line: String,
}

impl EngineLoop<'_> {
    fn run(&mut self) -> Result<()> {
        loop {
            self.output.flush(self.log)?;
            if let Some(running) = &self.running {
                if self.inbox.should_stop(running.sequence, running.ends_by_itself) {
                    // `readyok` waits now, so that it follows the stopped search's move.
                    self.worker.stop();
                } else if running.is_search && self.inbox.take_ready_check() {
                    self.output.line("readyok");
                    continue;
                }
            } else if let Some((sequence, protocol, command)) = self.inbox.take() {
                if self.dialect.is_none() {
                    self.dialect = protocol.dialect();
                }
                if !self.obey(sequence, command)? {
                    return self.output.flush(self.log);
                }
                continue;
            }
            select! {
                recv(self.worker.events) -> event => self.hear(event.context("the worker has ended")?),
                recv(self.inbox.bell) -> _ => {}
                default(WATCH_INTERVAL) => self.output.check_reader()?,
            }
        }
    }

    /// False when the engine should exit.
    fn obey(&mut self, sequence: u64, command: Command) -> Result<bool> {
        match command {
            Command::End => return Ok(false),
            Command::ReadyCheck => self.output.line("readyok"),
            Command::Stop => self.worker.stop(),
            Command::TooLong => {
                self.refuse_unread(anyhow!("the line is longer than {MAX_LINE_BYTES} bytes"))
            }
            Command::Overflow => {
                self.refuse_unread(anyhow!("over {MAX_QUEUE_BYTES} bytes of commands are waiting"))
            }
            Command::Line(line) => {
                self.log.write(Level::Debug, "Protocol", "Received", json!({ "line": line }));
                self.line = line;
                let outcome = match &mut self.dialect {
                    Some(dialect) if !dialect.plays(self.session.options.game) => {
                        dialect.forget_command();
                        Err(anyhow!(ONLY_UGI))
                    }
                    Some(dialect) => {
                        dialect.command(&self.line, &mut self.session, &mut self.output)
                    }
                    None => Err(anyhow!("unknown command")),
                };
                match outcome {
                    Ok(Some(request)) => self.start(sequence, request)?,
                    Ok(None) => {}
                    Err(cause) => self.reject(&cause),
                }
            }
        }
        if let Some(warning) = self.warning.take_if(|_| self.dialect.is_some()) {
            self.hear(Event::Warning(warning));
        }
        Ok(true)
    }

    fn start(&mut self, sequence: u64, request: Request) -> Result<()> {
        let ends_by_itself = request.search_limits().is_none_or(|limits| limits.is_bounded());
        let is_search = request.search_limits().is_some();
        self.running = Some(Running { sequence, ends_by_itself, is_search });
        self.worker.send(request, self.inbox.should_stop(sequence, ends_by_itself))
    }

    fn hear(&mut self, event: Event) {
        self.journal.record(&event);
        if let Event::Finished(finished) = &event {
            self.running = None;
            match finished {
                Ok(Finished::Configured(options)) => self.session.configure(options),
                Ok(_) => {}
                Err(cause) => return self.reject(cause),
            }
        }
        if let Some(dialect) = &mut self.dialect {
            dialect.event(&event, &mut self.session, &mut self.output);
        }
    }

    /// The line may have been a move, so the position is no longer to be trusted.
    fn refuse_unread(&mut self, cause: Error) {
        self.line.clear();
        self.session.distrust();
        if let Some(dialect) = &mut self.dialect {
            dialect.forget_command();
        }
        self.reject(&cause);
    }

    fn reject(&mut self, cause: &Error) {
        let fields =
            json!({ "line": format!("{:.200}", self.line), "cause": format!("{cause:#}") });
        self.log.write(Level::Warn, "Protocol", "Command rejected", fields);
        match &mut self.dialect {
            Some(dialect) => dialect.reject(cause, &mut self.output),
            None => gtp::Gtp::default().reject(cause, &mut self.output),
        }
    }
}
