//! The engine loop: commands from stdin become requests to the worker, and its events become text.

use std::time::Duration;

use anyhow::{Context, Error, Result, bail, ensure};
use crossbeam_channel::select;
use serde_json::json;

use super::detection::{ONLY_UGI, Protocol};
use super::dialect::{Dialect, Work};
use super::gtp::Gtp;
use super::inbox::{Command, Inbox, Input, MAX_LINE_BYTES, MAX_QUEUE_BYTES, Received};
use super::output::Output;
use super::session::Session;
use super::task::Task;
use crate::engine::options::{GameName, Options, with_game};
use crate::engine::worker::{Event, Finished, Request, Worker};
use crate::engine::{Engine, GameToLearn};
use crate::games::Playable;
use crate::log::{Level, Log, SearchLog};

/// How often a silent engine checks that someone still reads its output.
const WATCH_INTERVAL: Duration = Duration::from_millis(250);

/// Serves commands until `quit`, the end of the input, or the loss of the output's reader.
pub fn run_engine_loop(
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
    let mut client = Connection { inbox, output, log, search_log: None, line: String::new() };
    while let Some(mut engine_loop) = next {
        next = engine_loop.run(&mut client)?;
    }
    client.output.flush(log)
}

/// The loop of the game that the options name.
fn open(options: Options) -> Result<Box<dyn AnyGameLoop>> {
    match options.game {
        GameName::Othello => EngineLoop::open(options, Protocol::for_othello),
        other => with_game!(other, G => EngineLoop::<G>::open(options, Protocol::for_any_game)),
    }
}

/// The loop of one game, whichever that is.
trait AnyGameLoop {
    /// Gives the loop of another game when that is asked for, or `None` at the end.
    fn run(&mut self, client: &mut Connection) -> Result<Option<Box<dyn AnyGameLoop>>>;
}

/// The connection to the client, which outlasts a change of game.
struct Connection<'a> {
    inbox: Inbox,
    output: Output,
    log: &'a Log,
    /// The log of the running search, from its first entry on.
    search_log: Option<SearchLog<'a>>,
    /// The latest command.
    line: String,
}

impl<'a> Connection<'a> {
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
    /// A warning from the start, which waits until there is a dialect to say it in.
    warning: Option<Error>,
}

impl<G: Playable> AnyGameLoop for EngineLoop<G> {
    fn run(&mut self, client: &mut Connection) -> Result<Option<Box<dyn AnyGameLoop>>> {
        loop {
            self.show_progress(client);
            client.output.flush(client.log)?;
            if let Some(running) = &self.running {
                // 1. While the worker is busy, only a stop or a ready check is taken.
                let is_search = matches!(running.work, Work::Search { .. });
                if running.must_stop(&client.inbox) {
                    // `readyok` waits now, so that it follows the stopped search's move.
                    self.worker.stop();
                } else if is_search && client.inbox.take_ready_check() {
                    // Clients use `isready` to wait for a setting, so it overtakes only a search.
                    client.output.line("readyok");
                    continue;
                }
            } else if !client.inbox.has_command()
                && let Some(game) = self.to_learn.pop()
            {
                // 2. With nothing else to do, interrupted learning goes on.
                self.start(None, Request::Learn(game), client)?;
            } else if let Some(received) = client.inbox.take() {
                // 3. Otherwise the next command has its turn.
                if received.command == Command::End {
                    return Ok(None);
                }
                if let Some(other_game) = self.handle_command(received, client)? {
                    return Ok(Some(other_game));
                }
                continue;
            }
            // 4. Wait for the worker or the client.
            select! {
                recv(self.worker.events) -> event => {
                    self.handle_event(event.context("the worker has ended")?, client);
                }
                recv(client.inbox.changes) -> _ => {}
                default(WATCH_INTERVAL) => client.output.check_reader()?,
            }
        }
    }
}

impl<G: Playable> EngineLoop<G> {
    fn open(options: Options, dialects: Dialects<G>) -> Result<Box<dyn AnyGameLoop>> {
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

    /// Gives the loop of another game if the command asks for one.
    fn handle_command(
        &mut self,
        received: Received,
        client: &mut Connection,
    ) -> Result<Option<Box<dyn AnyGameLoop>>> {
        if self.dialect.is_none() {
            self.dialect = (self.dialects)(received.protocol);
        }
        match self.interpret(received.command, client) {
            Ok(Some(Request::Configure(options))) if options.game != self.session.options.game => {
                match open(*options) {
                    Ok(other_game) => return Ok(Some(other_game)),
                    Err(cause) => self.reject(&cause, client),
                }
            }
            Ok(Some(request)) => self.start(Some(received.sequence), request, client)?,
            Ok(None) => {}
            Err(cause) => self.reject(&cause, client),
        }
        if self.dialect.is_some()
            && let Some(warning) = self.warning.take()
        {
            self.handle_event(Event::Warning(warning), client);
        }
        Ok(None)
    }

    /// Answers a command at once, or gives the request that the worker must answer.
    fn interpret(
        &mut self,
        command: Command,
        client: &mut Connection,
    ) -> Result<Option<Request<G>>> {
        match command {
            Command::End => {}
            Command::ReadyCheck => client.output.line("readyok"),
            Command::Stop => self.worker.stop(),
            Command::TooLong => {
                self.lose_line(client);
                bail!("the line is longer than {MAX_LINE_BYTES} bytes");
            }
            Command::Overflow => {
                self.lose_line(client);
                bail!("over {MAX_QUEUE_BYTES} bytes of commands are waiting");
            }
            Command::Line(line) => {
                client.log.write(Level::Debug, "Protocol", "Received", json!({ "line": line }));
                client.line = line;
                let dialect = self.dialect.as_mut().context("unknown command")?;
                return dialect.command(&client.line, &mut self.session, &mut client.output);
            }
        }
        Ok(None)
    }

    fn start(
        &mut self,
        sequence: Option<u64>,
        request: Request<G>,
        client: &Connection,
    ) -> Result<()> {
        let task = self.running.insert(Task::new(&request, sequence));
        self.worker.send(request, task.must_stop(&client.inbox))
    }

    fn show_progress(&mut self, client: &mut Connection) {
        if let Some((task, dialect)) = self.running.as_mut().zip(self.dialect.as_mut())
            && let Some(elapsed) = task.progress()
        {
            dialect.progress(task.work, self.worker.nodes(), elapsed, &mut client.output);
        }
    }

    fn handle_event(&mut self, event: Event<G>, client: &mut Connection) {
        client.log_event(&event);
        if let Event::Finished(finished) = &event {
            self.running = None;
            match finished {
                Ok(Finished::Configured(options)) => self.session.configure(options),
                Ok(Finished::Learned(rest)) if !rest.is_done() => self.to_learn.push(rest.clone()),
                Ok(_) => {}
                Err(cause) => return self.reject(cause, client),
            }
        }
        if let Some(dialect) = &mut self.dialect {
            dialect.event(&event, &mut self.session, &mut client.output);
        }
    }

    /// A line that could not be read may have been a move, so the position is no longer trusted.
    fn lose_line(&mut self, client: &mut Connection) {
        client.line.clear();
        self.session.distrust();
        if let Some(dialect) = &mut self.dialect {
            dialect.forget_command();
        }
    }

    fn reject(&mut self, cause: &Error, client: &mut Connection) {
        let fields =
            json!({ "line": format!("{:.200}", client.line), "cause": format!("{cause:#}") });
        client.log.write(Level::Warn, "Protocol", "Command rejected", fields);
        match &mut self.dialect {
            Some(dialect) => dialect.reject(cause, &mut client.output),
            None => Gtp::default().reject(cause, &mut client.output),
        }
    }
}
