//! The engine's options as command-line flags.
//!
//! A flag may stand before or after the name of a command. One that does not apply is refused.

use anyhow::{Result, bail};
use clap::{Arg, ArgMatches};

use crate::engine::options::{Algorithm, Definition, OPTIONS, Options, Shape};
use crate::platform;
use crate::search::parameters::{PARAMETERS, Parameter, Scope};

/// The options that one command takes. Each string holds names, with spaces between them.
#[derive(Default)]
pub struct CommandOptions {
    with_any_search: Vec<&'static str>,
    with_pvs: Vec<&'static str>,
    with_puct: Vec<&'static str>,
    /// A SPEC of the command's own defaults.
    pub defaults: String,
    /// A SPEC of what it uses when no limit is given. It is only for the help.
    pub unlimited_defaults: String,
}

impl CommandOptions {
    pub fn taking(groups: &[&'static str]) -> Self {
        Self::default().and(groups)
    }

    pub fn and(mut self, groups: &[&'static str]) -> Self {
        self.with_any_search.extend(groups);
        self
    }

    pub fn with_pvs(self, groups: &[&'static str]) -> Self {
        Self { with_pvs: groups.into(), ..self }
    }

    pub fn with_puct(self, groups: &[&'static str]) -> Self {
        Self { with_puct: groups.into(), ..self }
    }

    pub fn by_default(self, spec: impl Into<String>) -> Self {
        Self { defaults: spec.into(), ..self }
    }

    pub fn without_limit(self, spec: impl Into<String>) -> Self {
        Self { unlimited_defaults: spec.into(), ..self }
    }

    /// The names that apply with one search or the other.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let groups = self.with_any_search.iter().chain(&self.with_pvs).chain(&self.with_puct);
        groups.flat_map(|group| group.split(' '))
    }

    fn takes(&self, flag: &str) -> bool {
        self.names().any(|name| name == listed_name(flag))
    }

    /// The search without which the command has no use for `flag`.
    fn search_needed_by(&self, flag: &str) -> Option<Algorithm> {
        let is_in = |groups: &[&str]| {
            groups.iter().flat_map(|group| group.split(' ')).any(|name| name == listed_name(flag))
        };
        if is_in(&self.with_pvs) {
            Some(Algorithm::Pvs)
        } else if is_in(&self.with_puct) {
            Some(Algorithm::Puct)
        } else {
            None
        }
    }
}

/// An option is listed under its own name, and a parameter under that of its scope.
fn listed_name(flag: &str) -> &str {
    match Parameter::named(flag).map(|parameter| parameter.scope) {
        None => flag,
        Some(Scope::Pvs) => "pvs-parameters",
        Some(Scope::Clock) => "clock-parameters",
        Some(Scope::Threads) => "thread-parameters",
        Some(Scope::Puct) => "puct-parameters",
    }
}

/// Gives the options of the command with these words after `reluca`.
pub type OptionsOf = fn(&str) -> CommandOptions;

fn subcommand_path(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent} {name}") }
}

/// Adds the flags to `command`, whose words are `path`, and to all its subcommands. Each one parses
/// every flag, so that [`Flags::of`] can name the cause of a refusal, and its help shows its own.
pub fn add_to(command: clap::Command, path: &str, options_of: OptionsOf) -> clap::Command {
    let taken = options_of(path);

    let usual: Options = taken.defaults.parse().unwrap_or_default();
    let unlimited = usual.with_spec(&taken.unlimited_defaults).unwrap_or_default();
    let options = OPTIONS.iter().map(|option| {
        let mut default = (option.get)(&unlimited);
        if default != (option.get)(&usual) {
            default += ", if no limit is given";
        }
        flag(option).help(format!("{} [{default}]", option.help)).hide(!taken.takes(option.name))
    });
    let parameters = PARAMETERS.iter().map(|Parameter { name, .. }| {
        Arg::new(name).long(name).value_name("N").allow_negative_numbers(true).hide(true)
    });
    command.args(options).args(parameters).mut_subcommands(|inner| {
        let path = subcommand_path(path, inner.get_name());
        add_to(inner, &path, options_of)
    })
}

fn flag(option: &Definition) -> Arg {
    let flag = Arg::new(option.name).long(option.name).help_heading("Engine options");
    match (option.shape)() {
        Shape::WholeNumber { .. } | Shape::Optional => {
            flag.value_name("N").allow_negative_numbers(true)
        }
        Shape::Decimal => flag.value_name("X").allow_negative_numbers(true),
        Shape::Switch => flag.value_name("on|off"),
        Shape::Choice(names) => flag.value_name(names.join("|")),
        Shape::File => flag.value_name("FILE"),
    }
}

/// The options that one command line gives.
pub struct Flags {
    /// The words of the command after `reluca`.
    command: String,
    taken: CommandOptions,
    /// Names and values, in the order of the options' table.
    given: Vec<(&'static str, String)>,
}

impl Flags {
    /// Fails if a flag is not one of the command's.
    pub fn of(root: &ArgMatches, options_of: OptionsOf) -> Result<Self> {
        let mut command = String::new();
        let mut levels = vec![root];
        while let Some((name, inner)) = levels[levels.len() - 1].subcommand() {
            command = subcommand_path(&command, name);
            levels.push(inner);
        }
        let mut flags = Self { taken: options_of(&command), command, given: Vec::new() };
        let options = OPTIONS.iter().map(|option| option.name);
        for name in options.chain(PARAMETERS.iter().map(|parameter| parameter.name)) {
            let value_at = |level: &&ArgMatches| level.try_get_one::<String>(name).ok()?.cloned();
            // The flag that stands last holds.
            if let Some(value) = levels.iter().rev().find_map(value_at) {
                if !flags.taken.takes(name) {
                    return Err(flags.refusal(name));
                }
                flags.given.push((name, value));
            }
        }
        Ok(flags)
    }

    /// The error for a flag that this command does not take.
    pub fn refusal(&self, flag: &str) -> anyhow::Error {
        anyhow::anyhow!("--{flag} does not apply to 'reluca {}'", self.command)
    }

    pub fn items(&self) -> impl Iterator<Item = (String, String)> {
        self.given.iter().map(|(name, value)| ((*name).to_owned(), value.clone()))
    }

    pub fn has(&self, flag: &str) -> bool {
        self.given.iter().any(|&(name, _)| name == flag)
    }

    pub fn options(&self) -> Result<Options> {
        let mut options: Options = self.taken.defaults.parse()?;
        options.default_user_book =
            platform::data_folder().map(|data| data.join("reluca").join("othello.book"));
        for (name, value) in &self.given {
            options.set(name, value)?;
        }
        Ok(options)
    }

    /// Fails if a flag is only for a search that is not among those that the command will run.
    pub fn require_use_in(&self, searches: &[Algorithm]) -> Result<()> {
        for &(flag, _) in &self.given {
            match self.taken.search_needed_by(flag) {
                Some(Algorithm::Pvs) if !searches.contains(&Algorithm::Pvs) => {
                    bail!("--{flag} does not apply here, since it is for Othello with search=pvs")
                }
                Some(Algorithm::Puct) if !searches.contains(&Algorithm::Puct) => {
                    bail!("--{flag} does not apply here, since it is for Splendor or search=puct")
                }
                _ => {}
            }
        }
        Ok(())
    }
}
