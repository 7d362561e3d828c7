//! How a client tells the engine its time.

pub use crate::search::time::{Clock, Overtime};

/// Our extension of NBoard and GTP, whose own clocks have neither fractions nor increments.
pub const TIME_COMMAND: &str = "reluca-time";
