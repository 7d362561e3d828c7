//! `reluca train network` and `reluca train pipeline`.

mod arguments;
#[cfg(feature = "train")]
mod commands;

pub use arguments::{NetworkArgs, PipelineArgs};
#[cfg(feature = "train")]
pub use commands::{fit_network, run_pipeline};
