//! The limits that a request may set for its searches.

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use crate::engine::options::Options;

/// Each is checked by the option of the same name, whose error names it and gives its range.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RequestLimits {
    #[cfg_attr(test, ts(as = "Option<u32>", optional))]
    level: Option<Value>,
    #[cfg_attr(test, ts(as = "Option<u32>", optional))]
    depth: Option<Value>,
    #[cfg_attr(test, ts(as = "Option<u32>", optional))]
    endgame: Option<Value>,
    #[cfg_attr(test, ts(as = "Option<u32>", optional))]
    nodes: Option<Value>,
    #[cfg_attr(test, ts(as = "Option<u32>", optional))]
    sims: Option<Value>,
    #[cfg_attr(test, ts(as = "Option<u32>", optional))]
    movetime: Option<Value>,
}

impl RequestLimits {
    /// The service's options with these limits. A request that has any limit replaces all of the
    /// service's, so that its answer does not depend on how the service was started.
    pub fn applied_to(&self, options: &Options) -> Result<Options> {
        // `level` goes first, since `depth` and `endgame` override what it sets.
        let named = [
            ("level", &self.level),
            ("depth", &self.depth),
            ("endgame", &self.endgame),
            ("nodes", &self.nodes),
            ("sims", &self.sims),
            ("movetime", &self.movetime),
        ];
        let mut options = options.clone();
        if named.iter().any(|&(name, value)| name != "endgame" && value.is_some()) {
            options.set_level(None);
            options.nodes = None;
            options.sims = None;
            options.late_sims = None;
            options.movetime = None;
        }
        for (name, value) in named {
            if let Some(value) = value {
                options.set(name, &value.to_string())?;
            }
        }
        Ok(options)
    }
}
