//! Matches, tournaments and tuning: who plays, from which openings, where the results go and what they mean.

pub mod comparison;
pub mod contestant;
pub mod no_effect;
pub mod openings;
mod outside;
pub mod pages;
pub mod pair;
pub mod ratings;
pub mod referee;
pub mod run_file;
pub mod runner;
mod seconds;
pub mod spec;
pub mod sprt;
pub mod stats;
pub mod summary;
pub mod tournament;
pub mod trace;
pub mod tune;
