//! The wall clock, and the CPU time of a thread.

#[cfg(not(target_family = "wasm"))]
pub use cpu_time::ThreadTime;
/// The standard library's type, except in a browser, where it reads `performance.now()`.
pub use web_time::Instant;

/// A browser does not tell CPU time. A search never waits there, so the wall clock is close to it.
#[cfg(target_family = "wasm")]
pub type ThreadTime = Instant;
