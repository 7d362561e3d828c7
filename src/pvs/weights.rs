//! The weights file: an evaluation, and the ProbCut errors that were measured for it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};

use super::eval::Network;
use super::probcut::ErrorModel;
use crate::container::{self, Format};
use crate::platform::embedded_file;
use crate::sync::made_once;

pub struct Weights {
    pub network: Network,
    pub errors: ErrorModel,
    checksum: u32,
}

impl Weights {
    pub const FORMAT: Format = Format { name: "pattern weights", tag: *b"EVAL", version: 2 };

    pub fn embedded() -> Result<Arc<Self>> {
        static DECODED: OnceLock<Arc<Weights>> = OnceLock::new();
        made_once(&DECODED, || Self::decode(&embedded_file!("othello.weights")))
            .context("cannot read the embedded weights")
    }

    pub fn load(path: &Path) -> Result<Arc<Self>> {
        container::load(path, Self::decode).map(Arc::new)
    }

    /// The whole file.
    pub fn encode(network: &Network, errors: &ErrorModel) -> Vec<u8> {
        let mut payload = Vec::new();
        errors.encode(&mut payload);
        network.encode(&mut payload);
        Self::FORMAT.seal(&payload)
    }

    /// Names the content.
    pub fn id(&self) -> String {
        format!("{:08x}", self.checksum)
    }

    pub fn decode(file: &[u8]) -> Result<Self> {
        let mut payload = Self::FORMAT.open(file)?;
        let errors = ErrorModel::decode(&mut payload)?;
        let network = Network::decode(&mut payload)?;
        ensure!(payload.is_empty(), "there is data after the last row");
        Ok(Self { network, errors, checksum: payload.checksum })
    }
}
