//! `reluca board`.

use std::path::PathBuf;

use anyhow::Result;

use super::batch::Tally;
use crate::board::{Server, Shelf};
use crate::engine::options::Options;
use crate::records;

/// Study and play on a board in the browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca board
  reluca board archive my-games.ggf --book-file my.book

The first line on stdout is the address to open. Ctrl-C ends it.")]
pub struct Args {
    /// Games in any format, folders of them, or a transcript itself
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// On 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    let mut tally = Tally::default();
    let mut shelf = Shelf::default();
    for file in records::with_folders_opened(&args.files)? {
        shelf.extend(
            super::open_argument(&file)?.filter_map(|entry| tally.check(entry.into_record())),
        );
    }
    // Bad games have been named, and the others are worth a board.
    if !tally.has_good_items() {
        tally.finish()?;
    }
    let server = Server::bind(args.port.unwrap_or(0), options, shelf)?;
    note!("{}", server.address())?;
    if !args.no_open
        && let Err(cause) = open::that_detached(server.address())
    {
        super::tell(&format!(
            "warning: cannot start a browser ({cause}); open the address yourself"
        ));
    }
    server.serve()
}
