//! `reluca board`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::batch::Tally;
use super::input::open_argument;
use super::messages::tell;
use crate::board::{self, Disk, Server};
use crate::engine::options::Options;
use crate::service::{Archive, Service};
use crate::{files, platform, records};

/// Study and play on a board in the browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca board
  reluca board archive my-games.ggf --book-file my.book
  reluca board --studies Documents/othello

The first line on stdout is the address to open. Ctrl-C ends it.")]
pub struct Args {
    /// Games in any format, folders of them, or a transcript itself
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Where your work is kept [default: reluca/studies in your data folder]
    #[arg(long, value_name = "FOLDER")]
    studies: Option<PathBuf>,
    /// On 127.0.0.1 [default: the one of last time, or any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    options.require_pvs()?;
    let archives = read_archives(&args.files)?;
    let disk = folders(args.studies)?;
    let listening = board::listen(args.port, &disk.private)?;

    let service = Service::new(options.clone(), Some(Box::new(disk)));
    for archive in archives {
        let name = archive.name.clone();
        if let Err(cause) = service.begin_with(archive) {
            tell(&format!("warning: cannot keep {name}: {cause:#}"));
        }
    }
    let server = Server::new(service)?;

    let url = listening.address.url();
    note!("{url}")?;
    if let Some(warning) = listening.warning {
        tell(&format!("warning: {warning}"));
    }
    if !args.no_open
        && let Err(cause) = open::that_detached(url)
    {
        tell(&format!("warning: cannot start a browser ({cause}); open the address yourself"));
    }
    server.serve(listening.listener, listening.address)
}

/// Each folder of studies has a private folder of its own, for its address and its archives.
fn folders(studies: Option<PathBuf>) -> Result<Disk> {
    let data = platform::data_folder().context("there is no data folder")?.join("reluca");
    let studies = studies.unwrap_or_else(|| data.join("studies"));
    let create = || std::fs::create_dir_all(&studies).and_then(|()| studies.canonicalize());
    let resolved =
        create().with_context(|| format!("cannot keep studies in {}", studies.display()))?;
    let checksum = crc32fast::hash(resolved.as_os_str().as_encoded_bytes());
    let private = data.join("boards").join(format!("{checksum:08x}"));
    Ok(Disk { studies: std::path::absolute(studies)?, private })
}

/// An archive for each argument. A bad game is named on stderr, and is an error only if there is no
/// good one.
fn read_archives(arguments: &[PathBuf]) -> Result<Vec<Archive>> {
    let mut tally = Tally::default();
    let mut archives: Vec<Archive> = Vec::new();
    for argument in arguments {
        let mut name = name_of(argument);
        if archives.iter().any(|other| other.name == name) {
            name = format!("{} {name}", name_of(files::folder_of(argument)));
        }
        let mut archive = Archive::new(&name);
        for file in records::with_folders_opened(std::slice::from_ref(argument))? {
            let entries = open_argument(&file)?;
            entries
                .filter_map(|entry| tally.check(entry.into_record()))
                .for_each(|game| archive.add(game));
        }
        archives.push(archive);
    }
    if !tally.has_good_items() {
        tally.finish()?;
    }
    Ok(archives)
}

/// It is empty for a transcript and for standard input.
fn name_of(argument: &Path) -> String {
    let resolved = argument.canonicalize().unwrap_or_default();
    resolved.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
