//! A flag whose value is one of a few names.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// Parses one of these names, each with its value and its help.
pub fn choice<T: Copy + Send + Sync>(
    choices: &'static [(&'static str, T, &'static str)],
) -> impl TypedValueParser<Value = T> {
    let named = |&(name, _, help): &(&'static str, T, &'static str)| {
        let value = PossibleValue::new(name);
        if help.is_empty() { value } else { value.help(help) }
    };
    PossibleValuesParser::new(choices.iter().map(named)).try_map(|text| {
        let found = choices.iter().find(|(name, ..)| name.eq_ignore_ascii_case(&text));
        found.map(|&(_, value, _)| value).ok_or("no such value")
    })
}
