//! The option table as command-line flags.

use clap::{Arg, ArgMatches};

use crate::engine::options::{Kind, OPTIONS};

/// They are global, so that they may stand before or after a subcommand.
pub fn option_flags() -> impl Iterator<Item = Arg> {
    OPTIONS.iter().map(|option| {
        let value_name = match option.kind {
            Kind::Number { .. } | Kind::Optional { .. } => "N".to_owned(),
            Kind::Decimal { .. } => "X".to_owned(),
            Kind::Switch(_) => "on|off".to_owned(),
            Kind::Choice { names, .. } => names.join("|"),
            Kind::File(_) => "FILE".to_owned(),
        };
        let flag = Arg::new(option.name).long(option.name).value_name(value_name).global(true);
        let flag = match option.kind {
            Kind::Number { .. } | Kind::Optional { .. } | Kind::Decimal { .. } => {
                flag.allow_negative_numbers(true)
            }
            _ => flag,
        };
        flag.help(format!("{} [{}]", option.help, option.default)).help_heading("Engine options")
    })
}

/// The flags that were given, as names and values, in the table's order.
pub fn given(matches: &ArgMatches) -> Vec<(String, String)> {
    let given = |name: &str| Some((name.to_owned(), matches.get_one::<String>(name)?.clone()));
    OPTIONS.iter().filter_map(|option| given(option.name)).collect()
}
