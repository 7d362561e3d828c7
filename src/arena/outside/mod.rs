//! Another program as a player.

mod dialects;
mod process;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use dialects::{Conversation, Dialect};
use process::Process;

use super::contestant::Contestant;
use super::spec::parse_seconds;
use crate::engine::clock::Clock;
use crate::engine::options::{GameName, Options};
use crate::games::Game;

/// The settings that reach an outside engine when they are given for both players.
pub const SHARED_KEYS: [&str; 7] =
    ["level", "depth", "nodes", "movetime", "sims", "clock", "timeout"];
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Config {
    pub program: PathBuf,
    arguments: Vec<String>,
    folder: Option<PathBuf>,
    dialect: Dialect,
    /// Only the game and the limits are used.
    options: Options,
    /// Commands to send once, after the greeting.
    init: Vec<String>,
    /// How long any answer may take, beyond the time that it was given.
    timeout: Duration,
}

impl Config {
    pub fn new(items: &[(String, String)], has_clock: bool, game: GameName) -> Result<Self> {
        let (mut words, mut folder, mut dialect) = (Vec::new(), None, None);
        let (mut options, mut init, mut timeout) =
            (Options { game, ..Options::default() }, Vec::new(), DEFAULT_TIMEOUT);
        for (key, value) in items {
            match key.as_str() {
                // The words are split as a shell would, but no shell ever sees them.
                "cmd" => words = shlex::split(value).context("cmd has an unclosed quote")?,
                "dir" => folder = Some(PathBuf::from(value)),
                "protocol" => dialect = Some(value.parse()?),
                "init" => init.push(value.clone()),
                "timeout" => {
                    timeout = parse_seconds(value).context("timeout is a number of seconds")?
                }
                "level" | "depth" | "nodes" | "movetime" | "sims" => options.set(key, value)?,
                _ => bail!(
                    "an outside engine has no setting '{key}'; put its own options in cmd or init"
                ),
            }
        }
        let dialect: Dialect =
            dialect.context("an outside engine needs protocol=nboard, gtp or ugi")?;
        dialect.check_limits(&options, has_clock)?;
        ensure!(!words.is_empty(), "cmd is empty");
        if let Some(folder) = &folder {
            ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        }
        let program = locate(&words.remove(0), folder.as_deref())?;
        Ok(Self { program, arguments: words, folder, dialect, options, init, timeout })
    }

    /// The program, and whatever its arguments and options may name.
    pub fn files(&self) -> Vec<PathBuf> {
        let folder = self.folder.clone().unwrap_or_default();
        let named =
            self.arguments.iter().flat_map(|word| word.split('=')).map(|word| folder.join(word));
        named.chain(self.options.files().cloned()).chain([self.program.clone()]).collect()
    }
}

/// A path is tried from the engine's folder and then from ours. A bare name is sought on `PATH`.
fn locate(name: &str, folder: Option<&Path>) -> Result<PathBuf> {
    let on_path = std::env::var_os("PATH").unwrap_or_default();
    let mut places: Vec<PathBuf> = folder.map(Path::to_owned).into_iter().collect();
    if Path::new(name).components().count() > 1 {
        places.push(".".into());
    } else {
        places.extend(std::env::split_paths(&on_path));
    }
    let names = [name.to_owned(), format!("{name}{}", std::env::consts::EXE_SUFFIX)];
    let found = places
        .iter()
        .flat_map(|place| names.iter().map(|name| place.join(name)))
        .find(|path| path.is_file());
    Ok(std::path::absolute(found.with_context(|| format!("the program '{name}' does not exist"))?)?)
}

pub struct Outside {
    config: Config,
    /// `None` before the first game and after a failure. The next game starts the program anew.
    conversation: Option<Conversation>,
    cpu_at_start: Duration,
    /// As last read.
    cpu_time: Duration,
    /// Stands in for the CPU time where the system does not tell that.
    waited: Duration,
}

impl Outside {
    pub fn new(config: Config) -> Self {
        let zero = Duration::ZERO;
        Self { config, conversation: None, cpu_at_start: zero, cpu_time: zero, waited: zero }
    }

    fn restart(&self) -> Result<Conversation> {
        let Config { program, arguments, folder, .. } = &self.config;
        Conversation::open(
            Process::start(program, arguments, folder.as_deref())?,
            self.config.clone(),
        )
    }
}

impl<G: Game> Contestant<G> for Outside {
    fn new_game(&mut self, opening: &G, _: u64) -> Result<()> {
        let prepare =
            |mut conversation: Conversation| conversation.new_game(opening).map(|()| conversation);
        // An engine that has died since its last move gets a fresh start.
        let prepared = self.conversation.take().and_then(|running| prepare(running).ok());
        let prepared = prepared.map_or_else(|| self.restart().and_then(prepare), Ok);
        let conversation = prepared.with_context(|| self.config.program.display().to_string())?;
        self.cpu_at_start = conversation.process.cpu_time().unwrap_or_default();
        (self.conversation, self.cpu_time, self.waited) =
            (Some(conversation), Duration::ZERO, Duration::ZERO);
        Ok(())
    }

    fn choose(&mut self, game: &G, clocks: [Option<Clock>; 2]) -> Result<G::Move> {
        let (mut conversation, asked) =
            (self.conversation.take().context("it is not running")?, Instant::now());
        let given = clocks[game.seat()].map(|clock| clock.left);
        let patience = self.config.timeout + self.config.options.movetime.unwrap_or_default();
        let chosen = conversation.ask(game, clocks, asked + given.unwrap_or(patience));
        self.waited += asked.elapsed();
        let used =
            conversation.process.cpu_time().map(|total| total.saturating_sub(self.cpu_at_start));
        self.cpu_time = used.unwrap_or(self.waited);
        self.conversation = chosen.is_ok().then_some(conversation);
        chosen
    }

    fn cpu_time(&self) -> Duration {
        self.cpu_time
    }
}
