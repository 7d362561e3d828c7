//! The games that a fit reads, and the file that it writes.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cli::output::{Force, Outputs};
use crate::files::Draft;
use crate::pvs::Weights;

#[derive(clap::Args)]
pub struct Files {
    /// Self-play files, or folders of them
    #[arg(required = true, value_name = "GAMES")]
    pub data: Vec<PathBuf>,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    #[command(flatten)]
    force: Force,
}

impl Files {
    pub fn outputs(&self) -> Outputs {
        Outputs::new(self.force).reading(&self.data)
    }
}

/// Completes the draft with weights, and says which they are.
pub fn save(file: &[u8], draft: Draft, path: &Path) -> Result<()> {
    draft.commit(file)?;
    note!("weights {} in {}", Weights::decode(file)?.id(), path.display())
}
