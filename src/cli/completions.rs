//! `reluca completions`.

use std::io::{self, Write};

use anyhow::Result;
use clap_complete::Shell;

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:
  reluca completions bash > ~/.local/share/bash-completion/completions/reluca")]
pub struct Args {
    #[arg(value_enum)]
    shell: Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> Result<()> {
    // The generator panics when a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "reluca", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
