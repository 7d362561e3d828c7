//! Python's keywords as the engine's options.

use std::collections::HashMap;

use crate::engine::options::{GameName, OPTIONS, Shape};
use crate::{Error, Options};

/// Options by name. Python's `None` stands for the option's own word for nothing.
pub type Given = HashMap<String, Option<String>>;

const LIMITS: [&str; 5] = ["level", "depth", "nodes", "sims", "movetime"];

/// The names and the values in the order of the options' table, in which flags are applied too.
pub fn items(given: Given) -> Vec<(String, String)> {
    let place = |name: &str| OPTIONS.iter().position(|option| option.name == name);
    let mut items = Vec::new();
    for (name, value) in given {
        let is_file = place(&name).is_some_and(|at| matches!((OPTIONS[at].shape)(), Shape::File));
        let nothing = if is_file { "" } else { "none" };
        items.push((name, value.unwrap_or_else(|| nothing.into())));
    }
    items.sort_by_key(|(name, _)| (place(name).unwrap_or(usize::MAX), name.clone()));
    items
}

pub fn apply(mut options: Options, items: &[(String, String)]) -> Result<Options, Error> {
    for (name, value) in items {
        options.set(name, value)?;
    }
    Ok(options)
}

/// The options of one call. Its limits, if it has any, replace those of the engine.
pub fn for_call(options: &Options, given: Given) -> Result<Options, Error> {
    let mut options = options.clone();
    if LIMITS.iter().any(|&limit| given.contains_key(limit)) {
        options = Options { depth: None, nodes: None, sims: None, movetime: None, ..options };
    }
    apply(options, &items(given))
}

/// Reads the name of a game.
pub fn game_named(name: &str) -> Result<GameName, Error> {
    let mut options = Options::default();
    options.set("game", name)?;
    Ok(options.game)
}
