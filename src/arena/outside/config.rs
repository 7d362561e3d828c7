//! How an outside engine is started, and what it is to be told.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::arena::seconds::parse_seconds;
use crate::engine::options::{GameName, OPTIONS, Options, Shape};
use crate::platform;
use crate::search::parameters::PARAMETERS;
use crate::search::time::Clock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Nboard,
    Gtp,
    Ugi,
}

impl std::str::FromStr for Dialect {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "nboard" => Ok(Self::Nboard),
            "gtp" => Ok(Self::Gtp),
            "ugi" => Ok(Self::Ugi),
            _ => bail!("'{text}' is not nboard, gtp or ugi"),
        }
    }
}

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// A UGI option.
#[derive(Clone)]
pub struct Setting {
    pub name: &'static str,
    pub value: String,
    /// If the engine lacks a required option, the match is refused.
    pub is_required: bool,
}

#[derive(Clone)]
pub struct Config {
    pub program: PathBuf,
    pub(super) arguments: Vec<String>,
    pub(super) folder: Option<PathBuf>,
    pub dialect: Dialect,
    /// Only the game and the limits are read from these.
    pub options: Options,
    pub(super) clock: Option<Clock>,
    pub(super) settings: Vec<Setting>,
    /// Commands to send once, after the greeting.
    pub(super) init: Vec<String>,
    /// How long a reply may take when no clock or `movetime` limits it.
    pub(super) timeout: Duration,
}

impl Config {
    /// The first `shared` items were given for both players, so they must mean the same to both.
    pub fn new(
        items: &[(String, String)],
        shared: usize,
        clock: Option<Clock>,
        game: GameName,
    ) -> Result<Self> {
        let mut words = Vec::new();
        let mut folder = None;
        let mut dialect = None;
        let mut options = Options { game, ..Options::default() };
        let mut required = Vec::new();
        let mut init = Vec::new();
        let mut timeout = DEFAULT_TIMEOUT;
        for (key, value) in items {
            match key.as_str() {
                "cmd" => words = split_command(value).context("cmd has an unclosed quote")?,
                "dir" => folder = Some(PathBuf::from(value)),
                "protocol" => dialect = Some(value.parse()?),
                "init" => init.push(value.clone()),
                "timeout" => {
                    timeout = parse_seconds(value).context("timeout is a number of seconds")?
                }
                "level" | "depth" | "nodes" | "movetime" | "sims" => options.set(key, value)?,
                _ => {
                    options
                        .set(key, value)
                        .context("an outside engine's own options go in cmd or init")?;
                    required.push(key.as_str());
                }
            }
        }
        ensure!(options.game == game, "the game is that of the whole match");
        let dialect: Dialect =
            dialect.context("an outside engine needs protocol=nboard, gtp or ugi")?;
        dialect.check_limits(&options, clock.is_some())?;
        if dialect != Dialect::Ugi
            && let Some(name) = required.first()
        {
            bail!(
                "only UGI can pass on '{name}'; give it to the other player alone, or put it in cmd"
            );
        }
        let last_depth = items.iter().rposition(|(key, _)| key == "level" || key == "depth");
        match last_depth.filter(|&at| at < shared).map(|at| items[at].0.as_str()) {
            Some("level") => required.push("endgame"),
            Some(_) if dialect == Dialect::Nboard => {
                bail!("NBoard's depth is a level, which also solves the endgame; give both a level")
            }
            _ => {}
        }
        ensure!(!words.is_empty(), "cmd is empty");
        if let Some(folder) = &folder {
            ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        }
        let (program, arguments) = program_and_arguments(&words, folder.as_deref())?;
        let settings = settings(&options, &required);
        Ok(Self { program, arguments, folder, dialect, options, clock, settings, init, timeout })
    }

    /// The program, and whatever its arguments and options may name.
    pub fn files(&self) -> Vec<PathBuf> {
        let folder = self.folder.clone().unwrap_or_default();
        let named =
            self.arguments.iter().flat_map(|word| word.split('=')).map(|word| folder.join(word));
        named.chain(self.options.files().cloned()).chain([self.program.clone()]).collect()
    }
}

/// The `required` options, and those that `go` cannot carry, for an engine that has them.
fn settings(options: &Options, required: &[&str]) -> Vec<Setting> {
    let mut settings = Vec::new();
    for option in OPTIONS {
        let is_required = required.contains(&option.name);
        let mut value = (option.get)(options);
        let is_wanted = ["game", "endgame"].contains(&option.name)
            && value != (option.get)(&Options::default());
        match (option.shape)() {
            Shape::Switch => value = (value == "on").to_string(),
            // The engine may work in another folder.
            Shape::File
                if let Ok(path) = std::path::absolute(&value)
                    && path.exists() =>
            {
                value = path.display().to_string()
            }
            _ => {}
        }
        if is_required || is_wanted {
            settings.push(Setting { name: option.name, value, is_required });
        }
    }
    for parameter in PARAMETERS.iter().filter(|parameter| required.contains(&parameter.name)) {
        let value = (parameter.get)(&options.parameters).to_string();
        settings.push(Setting { name: parameter.name, value, is_required: true });
    }
    settings
}

/// Splits as a shell would, though no shell runs. A backslash escapes only a space or a quote, so
/// that Windows' paths keep theirs.
fn split_command(text: &str) -> Option<Vec<String>> {
    let mut hidden = String::new();
    for (at, character) in text.char_indices() {
        let is_literal = character == '\\' && !text[at + 1..].starts_with([' ', '"', '\'']);
        // A zero hides the backslash from the splitter. No real argument can hold one.
        hidden.push(if is_literal { '\0' } else { character });
    }
    Some(shlex::split(&hidden)?.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// A path with spaces may come without quotes, since Windows' shells often drop them. So the program
/// is the fewest of the first words that name a file.
fn program_and_arguments(
    words: &[String],
    folder: Option<&Path>,
) -> Result<(PathBuf, Vec<String>)> {
    for count in 1..=words.len() {
        let (name, arguments) = words.split_at(count);
        if let Some(program) = locate(&name.join(" "), folder) {
            return Ok((std::path::absolute(program)?, arguments.to_vec()));
        }
    }
    bail!("the program '{}' does not exist", words[0])
}

/// A path is tried from the engine's folder and then from ours. A bare name is also sought on `PATH`.
fn locate(name: &str, folder: Option<&Path>) -> Option<PathBuf> {
    let mut places: Vec<PathBuf> = folder.map(Path::to_owned).into_iter().collect();
    if Path::new(name).components().count() > 1 {
        places.push(".".into());
    } else {
        places.extend(platform::program_folders());
    }
    let names = [format!("{name}{}", std::env::consts::EXE_SUFFIX), name.to_owned()];
    places
        .iter()
        .flat_map(|place| names.iter().map(|name| place.join(name)))
        .find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_keeps_the_backslashes_of_its_paths() {
        let words = split_command(r#"C:\engines\edax.exe "\\host\my files\a" b\ c 'd\e'"#).unwrap();
        assert_eq!(words, [r"C:\engines\edax.exe", r"\\host\my files\a", "b c", r"d\e"]);
    }
}
