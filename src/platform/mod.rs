//! All that differs from one operating system to another.
//!
//! The systems are Unix, Windows and a web browser. A browser has no threads, files or child
//! processes, so the parts that only the commands use are not built for it.

#[cfg(feature = "tools")]
mod children;
mod clock;
#[cfg(feature = "cli")]
mod console;
mod embedded;
mod entropy;
#[cfg(feature = "tools")]
mod folders;
#[cfg(feature = "cli")]
mod interrupts;
mod locks;
mod memory;
mod pages;
mod renaming;

#[cfg(feature = "tools")]
pub use self::{
    children::ChildGroup,
    folders::{data_folder, program_folders},
};
#[cfg(feature = "cli")]
pub use self::{
    console::{enable_colours, stdout_is_closed},
    interrupts::{handle_interrupts, on_interrupt},
};
pub use clock::{Instant, ThreadTime};
#[cfg(all(target_family = "wasm", feature = "web"))]
pub use embedded::custom_section;
pub(crate) use embedded::embedded_file;
pub use entropy::fresh_seed;
pub use locks::{lock_file, means_no_locks, try_lock_file};
pub use memory::free_memory;
pub use pages::Pages;
pub use renaming::rename;
