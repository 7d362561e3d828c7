//! The option table as command-line flags.
//!
//! Every command accepts every flag, before or after its name. Its help shows those that apply to
//! it, and the others give a warning.

use anyhow::Result;
use clap::{Arg, ArgMatches};

use super::{bench, book, selfplay, train, tune};
use crate::arena::comparison;
use crate::engine::options::{Algorithm, Definition, OPTIONS, Options, Shape};
use crate::review;
use crate::search::parameters::{PARAMETERS, Parameter, Scope};

/// The name of `reluca` without a subcommand.
const ENGINE: &str = "engine";

/// A command's own defaults as a SPEC, and the limits that it takes when none is given.
fn defaults(command: &str) -> (String, String) {
    let none = String::new;
    match command {
        "play" => ("book=on".into(), "skill=casual".into()),
        "board" => ("book=on".into(), none()),
        "experiment" => ("game=splendor".into(), none()),
        "analyze" => {
            (none(), format!("depth={},endgame={}", review::DEFAULT_DEPTH, review::DEFAULT_ENDGAME))
        }
        "book" | "explore" => (none(), format!("level={}", book::DEFAULT_LEVEL)),
        "compare" => (none(), format!("depth={}", comparison::DEFAULT_DEPTH)),
        "bench" => (none(), format!("depth={},sims={}", bench::DEPTH, bench::SIMULATIONS)),
        "selfplay" => (
            format!("endgame={}", selfplay::DEFAULT_ENDGAME),
            format!("depth={},sims={}", selfplay::DEFAULT_DEPTH, selfplay::DEFAULT_SIMULATIONS),
        ),
        "train-probcut" => (
            format!("endgame={}", train::DEFAULT_ENDGAME),
            format!("depth={}", train::DEFAULT_DEPTH),
        ),
        "tune" => {
            (none(), format!("nodes={},sims={}", tune::DEFAULT_NODES, tune::DEFAULT_SIMULATIONS))
        }
        "train-pipeline" => (none(), format!("sims={}", selfplay::DEFAULT_SIMULATIONS)),
        _ => (none(), none()),
    }
}

/// The command under whose name the option table lists this one.
fn listed_as(command: &str) -> &str {
    if ["tournament", "tune"].contains(&command) { "match" } else { command }
}

fn subcommand_name(parent: &str, name: &str) -> String {
    if parent == ENGINE { name.to_owned() } else { format!("{parent}-{name}") }
}

/// Adds the flags to `reluca` and to all its subcommands.
pub fn add_to(root: clap::Command) -> clap::Command {
    add_below(root, ENGINE)
}

fn add_below(command: clap::Command, name: &str) -> clap::Command {
    let (own, limits) = defaults(name);
    let usual: Options = own.parse().unwrap_or_default();
    let unlimited = usual.with_spec(&limits).unwrap_or_default();
    let flags = OPTIONS.iter().map(|option| {
        let mut default = (option.get)(&unlimited);
        if default != (option.get)(&usual) {
            default += ", if no limit is given";
        }
        let applies = option.commands().any(|its| its.split(':').next() == Some(listed_as(name)));
        flag(option).help(format!("{} [{default}]", option.help)).hide(!applies)
    });
    let hidden = PARAMETERS.iter().map(|Parameter { name, .. }| {
        Arg::new(name).long(name).value_name("N").allow_negative_numbers(true).hide(true)
    });
    command.args(flags).args(hidden).mut_subcommands(|inner| {
        let name = subcommand_name(name, inner.get_name());
        add_below(inner, &name)
    })
}

fn flag(option: &Definition) -> Arg {
    let flag = Arg::new(option.name).long(option.name).help_heading("Engine options");
    match (option.shape)() {
        Shape::Whole { .. } | Shape::Optional => flag.value_name("N").allow_negative_numbers(true),
        Shape::Decimal => flag.value_name("X").allow_negative_numbers(true),
        Shape::Switch => flag.value_name("on|off"),
        Shape::Choice(names) => flag.value_name(names.join("|")),
        Shape::File => flag.value_name("FILE"),
    }
}

/// The flags of one command line.
pub struct Flags {
    command: String,
    /// In the table's order.
    given: Vec<(&'static str, String)>,
}

impl Flags {
    pub fn of(root: &ArgMatches) -> Self {
        let mut command = ENGINE.to_owned();
        let mut levels = vec![root];
        while let Some((name, inner)) = levels[levels.len() - 1].subcommand() {
            command = subcommand_name(&command, name);
            levels.push(inner);
        }
        let given = |name: &'static str| {
            let value = levels.iter().rev().find_map(|level| level.get_one::<String>(name));
            Some((name, value?.clone()))
        };
        let options = OPTIONS.iter().map(|option| option.name);
        let names = options.chain(PARAMETERS.iter().map(|parameter| parameter.name));
        Self { command, given: names.filter_map(given).collect() }
    }

    pub fn items(&self) -> impl Iterator<Item = (String, String)> {
        self.given.iter().map(|(name, value)| ((*name).to_owned(), value.clone()))
    }

    pub fn has(&self, flag: &str) -> bool {
        self.given.iter().any(|&(name, _)| name == flag)
    }

    pub fn options(&self) -> Result<Options> {
        let mut options: Options = defaults(&self.command).0.parse()?;
        options.default_user_book = super::default_user_book();
        for (name, value) in self.items() {
            options.set(&name, &value)?;
        }
        Ok(options)
    }

    /// Warns of the flags that mean nothing to the command, when it runs these searches.
    pub fn warn_of_idle(&self, searches: &[Algorithm]) {
        let command = listed_as(&self.command);
        let with = |search: &Algorithm| format!("{command}:{search:?}").to_lowercase();
        let mut names: Vec<String> = searches.iter().map(with).collect();
        names.push(command.into());
        let applies =
            |option: &Definition| option.commands().any(|its| names.contains(&its.into()));
        for &(flag, _) in &self.given {
            let like = Parameter::named(flag).map_or(flag, option_like);
            if !OPTIONS.iter().any(|option| option.name == like && applies(option)) {
                warn_of(flag);
            }
        }
    }
}

/// An option that applies to the same commands.
fn option_like(parameter: &Parameter) -> &'static str {
    match parameter.scope {
        Scope::Pvs => "aspiration",
        Scope::Clock => "book",
        Scope::Threads => "threads",
        Scope::Puct => "cpuct",
    }
}

pub fn warn_of(idle_flag: &str) {
    super::tell(&format!("warning: --{idle_flag} does not apply here, and is ignored"));
}

pub use super::choice::choice;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_name_real_commands_whose_defaults_parse() {
        let mut names = vec![ENGINE.to_owned()];
        for command in crate::cli::definition().get_subcommands() {
            let name = command.get_name();
            names.push(name.to_owned());
            names.extend(command.get_subcommands().map(|c| subcommand_name(name, c.get_name())));
        }
        for command in OPTIONS.iter().flat_map(Definition::commands) {
            let name = command.trim_end_matches(":pvs").trim_end_matches(":puct");
            let is_left_out = name == "board" && !cfg!(feature = "board");
            assert!(is_left_out || names.iter().any(|known| known == name), "{command}");
        }
        for (own, limits) in names.iter().map(|name| defaults(name)) {
            own.parse::<Options>().unwrap().with_spec(&limits).unwrap();
        }
    }
}
