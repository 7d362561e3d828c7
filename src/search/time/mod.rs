//! Time management. All that decides how long a search takes is in this folder.
//!
//! | File | Question |
//! |---|---|
//! | `clock.rs` | How much time does a player have left? |
//! | `full_clock.rs` | How much did the game begin with? |
//! | `budget.rs` | How much of that may this move take? |
//! | `manager.rs` | Is the next iteration worth starting? |
//! | `cost.rs` | How many nodes will a solve take? |
//! | `speed.rs` | How many nodes a second does this engine search, here and now? |
//! | `timer.rs` | How long has this search run? Tests drive it by nodes instead of the wall clock. |

mod budget;
mod clock;
mod cost;
mod full_clock;
mod manager;
mod speed;
mod timer;

pub use budget::TimeBudget;
pub use clock::{Clock, Overtime, TIME_COMMAND};
pub use cost::{PASS_RANKS, SURE_RANK};
pub use full_clock::FullClock;
pub use manager::{Decision, FinishedIteration, Root, Stage, TimeManager};
pub use speed::Speed;
pub use timer::{Deadline, Timer};
