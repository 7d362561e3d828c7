//! The text protocols on stdin and stdout. `protocol/` at the top of the project has their manual.

mod detection;
mod dialect;
mod engine_loop;
mod gtp;
mod inbox;
mod info;
mod nboard;
mod output;
pub mod serve;
mod session;
mod task;
#[cfg(test)]
mod tests;
mod ugi;

pub use detection::Protocol;
pub use engine_loop::run_engine_loop;
pub use inbox::Input;
pub use output::Output;
