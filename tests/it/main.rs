//! Tests that drive the built binary. Those marked `ignore` need other programs or the reference
//! files in `../shared`; `.ci/run` installs the programs and runs them.

mod books;
mod clocks;
mod commands;
mod diagrams;
mod engine_loop;
mod experiments;
mod explore;
mod files;
mod harness;
mod interface;
mod library;
mod limits;
mod matches;
mod nboard;
mod page;
mod pastes;
mod platforms;
mod recordings;
mod reference;
mod review;
mod samples;
mod serve;
mod splendor;
mod splendor_play;
mod studies;
mod terminal;
mod tournaments;
mod transcripts;
mod tuning;
