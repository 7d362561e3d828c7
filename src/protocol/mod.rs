//! The engine loop: commands from stdin become requests to the worker, and its events become text.

mod dialect;
mod gtp;
mod inbox;
mod info;
mod nboard;
mod output;
mod task;
#[cfg(test)]
mod tests;
mod ugi;

use std::io::BufRead;
use std::time::Duration;

use anyhow::{Context, Error, Result, bail, ensure};
use crossbeam_channel::select;
use serde_json::json;

pub use dialect::Protocol;
use dialect::{Dialect, ONLY_UGI, Session};
use inbox::{Command, Inbox, MAX_LINE_BYTES, MAX_QUEUE_BYTES};
pub use output::Output;
use task::{Task, Work};

use crate::engine::options::{GameName, Options, with_game};
use crate::engine::worker::{Event, Finished, Request, Worker};
use crate::engine::{Engine, GameToLearn};
use crate::games::Playable;
use crate::log::{Level, Log, SearchLog};

/// How often a silent engine checks that someone still reads its output.
const WATCH_INTERVAL: Duration = Duration::from_millis(250);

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
    let mut next = Some(open(options)?);
    let inbox = Inbox::open(input, protocol)?;
    let mut link = Link { inbox, output, log, search_log: None, line: String::new() };
    while let Some(mut engine_loop) = next {
        next = engine_loop.run(&mut link)?;
    }
    link.output.flush(log)
}

/// The loop of the game that the options name.
fn open(options: Options) -> Result<Box<dyn Serve>> {
    match options.game {
        GameName::Othello => EngineLoop::open(options, Protocol::for_othello),
        other => with_game!(other, G => EngineLoop::<G>::open(options, Protocol::for_any_game)),
    }
}

trait Serve {
    /// Gives the loop of another game when that is asked for, or `None` at the end.
    fn run(&mut self, link: &mut Link) -> Result<Option<Box<dyn Serve>>>;
}

/// The connection to the client, which outlasts a change of game.
struct Link<'a> {
    inbox: Inbox,
    output: Output,
    log: &'a Log,
    /// That of the running search, from its first entry on.
    search_log: Option<SearchLog<'a>>,
    /// The latest command.
    line: String,
}

impl<'a> Link<'a> {
    fn log_event<G: Playable>(&mut self, event: &Event<G>) {
        match event {
            Event::Iteration(iteration) => {
                let mut search_log = self.take_search_log();
                search_log.iteration(iteration);
                // Whoever reads an `info` line finds its entry in the log already.
                search_log.flush();
                self.search_log = Some(search_log);
            }
            Event::Finished(Ok(Finished::Answered { position, outcome }))
            | Event::Analysed { position, outcome, .. } => {
                self.take_search_log().completed(position, outcome);
            }
            Event::Pondered { position, outcome } => {
                self.take_search_log().pondered(position, outcome);
            }
            Event::Finished(Ok(Finished::Learned(game))) if game.is_done() => {
                self.take_search_log().learned(game.nodes);
            }
            Event::Finished(_) => {}
            Event::Warning(cause) => {
                let fields = json!({ "cause": format!("{cause:#}") });
                self.log.write(Level::Warn, "Book", "Book left out", fields);
            }
        }
    }

    fn take_search_log(&mut self) -> SearchLog<'a> {
        self.search_log.take().unwrap_or_else(|| SearchLog::begin(self.log))
    }
}

type Dialects<G> = fn(Protocol) -> Option<Box<dyn Dialect<G>>>;

struct EngineLoop<G: Playable> {
    worker: Worker<G>,
    dialects: Dialects<G>,
    /// `None` until a command has decided it.
    dialect: Option<Box<dyn Dialect<G>>>,
    session: Session<G>,
    running: Option<Task>,
    /// Learning that a command has interrupted. It goes on while none is waiting.
    to_learn: Vec<GameToLearn>,
    /// From the start, before there was a dialect to say it in.
    warning: Option<Error>,
}

impl<G: Playable> Serve for EngineLoop<G> {
    fn run(&mut self, link: &mut Link) -> Result<Option<Box<dyn Serve>>> {
        loop {
            self.show_progress(link);
            link.output.flush(link.log)?;
            if let Some(running) = &self.running {
                if running.must_stop(&link.inbox) {
                    // `readyok` waits now, so that it follows the stopped search's move.
                    self.worker.stop();
                } else if matches!(running.work, Work::Search { .. })
                    && link.inbox.take_ready_check()
                {
                    // Clients use `isready` to wait for a setting, so it overtakes only a search.
                    link.output.line("readyok");
                    continue;
                }
            } else if let Some(to_learn) = self.to_learn.pop_if(|_| !link.inbox.has_command()) {
                self.start(None, Request::Learn(to_learn), link)?;
            } else if let Some((sequence, protocol, command)) = link.inbox.take() {
                if command == Command::End {
                    return Ok(None);
                }
                if self.dialect.is_none() {
                    self.dialect = (self.dialects)(protocol);
                }
                match self.obey(command, link) {
                    Ok(Some(Request::Configure(options)))
                        if options.game != self.session.options.game =>
                    {
                        match open(*options) {
                            Ok(next) => return Ok(Some(next)),
                            Err(cause) => self.reject(&cause, link),
                        }
                    }
                    Ok(Some(request)) => self.start(Some(sequence), request, link)?,
                    Ok(None) => {}
                    Err(cause) => self.reject(&cause, link),
                }
                if let Some(warning) = self.warning.take_if(|_| self.dialect.is_some()) {
                    self.hear(Event::Warning(warning), link);
                }
                continue;
            }
            select! {
                recv(self.worker.events) -> event => self.hear(event.context("the worker has ended")?, link),
                recv(link.inbox.bell) -> _ => {}
                default(WATCH_INTERVAL) => link.output.check_reader()?,
            }
        }
    }
}

impl<G: Playable> EngineLoop<G> {
    fn open(options: Options, dialects: Dialects<G>) -> Result<Box<dyn Serve>> {
        let mut engine = Engine::new(options.clone())?;
        Ok(Box::new(Self {
            warning: engine.take_warning(),
            worker: Worker::start(engine)?,
            dialects,
            dialect: None,
            session: Session::new(options),
            running: None,
            to_learn: Vec::new(),
        }))
    }

    fn obey(&mut self, command: Command, link: &mut Link) -> Result<Option<Request<G>>> {
        match command {
            Command::End => {}
            Command::ReadyCheck => link.output.line("readyok"),
            Command::Stop => self.worker.stop(),
            Command::TooLong => {
                self.lose_line(link);
                bail!("the line is longer than {MAX_LINE_BYTES} bytes");
            }
            Command::Overflow => {
                self.lose_line(link);
                bail!("over {MAX_QUEUE_BYTES} bytes of commands are waiting");
            }
            Command::Line(line) => {
                link.log.write(Level::Debug, "Protocol", "Received", json!({ "line": line }));
                link.line = line;
                let dialect = self.dialect.as_mut().context("unknown command")?;
                return dialect.command(&link.line, &mut self.session, &mut link.output);
            }
        }
        Ok(None)
    }

    fn start(&mut self, sequence: Option<u64>, request: Request<G>, link: &Link) -> Result<()> {
        let task = self.running.insert(Task::new(&request, sequence));
        self.worker.send(request, task.must_stop(&link.inbox))
    }

    fn show_progress(&mut self, link: &mut Link) {
        if let Some((task, dialect)) = self.running.as_mut().zip(self.dialect.as_mut())
            && let Some(elapsed) = task.progress()
        {
            dialect.progress(task.work, self.worker.nodes(), elapsed, &mut link.output);
        }
    }

    fn hear(&mut self, event: Event<G>, link: &mut Link) {
        link.log_event(&event);
        if let Event::Finished(finished) = &event {
            self.running = None;
            match finished {
                Ok(Finished::Configured(options)) => self.session.configure(options),
                Ok(Finished::Learned(rest)) if !rest.is_done() => self.to_learn.push(rest.clone()),
                Ok(_) => {}
                Err(cause) => return self.reject(cause, link),
            }
        }
        if let Some(dialect) = &mut self.dialect {
            dialect.event(&event, &mut self.session, &mut link.output);
        }
    }

    /// A line that could not be read may have been a move, so the position is no longer trusted.
    fn lose_line(&mut self, link: &mut Link) {
        link.line.clear();
        self.session.distrust();
        if let Some(dialect) = &mut self.dialect {
            dialect.forget_command();
        }
    }

    fn reject(&mut self, cause: &Error, link: &mut Link) {
        let fields =
            json!({ "line": format!("{:.200}", link.line), "cause": format!("{cause:#}") });
        link.log.write(Level::Warn, "Protocol", "Command rejected", fields);
        match &mut self.dialect {
            Some(dialect) => dialect.reject(cause, &mut link.output),
            None => gtp::Gtp::default().reject(cause, &mut link.output),
        }
    }
}
