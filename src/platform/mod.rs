//! All that differs from one operating system to another.

pub use std::time::Instant;

pub use cpu_time::ThreadTime;
