//! The network file: safetensors, with 16-bit weights.
//!
//! The metadata entry `reluca` reads `VERSION GAME CHECKSUM`. The version names the game's
//! features, and the checksum is the CRC-32 of the weights, layer after layer.

use std::fs::File;
use std::io::Read;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use safetensors::{Dtype, SafeTensors};

use super::layer::Layer;
use super::{Layers, Matrix, Network, WIDTH_STEP, shapes};
use crate::games::Playable;

const METADATA_KEY: &str = "reluca";
/// This is far above any real file. It keeps a device or a stray archive from filling memory.
const MAX_BYTES: u64 = 1 << 27;

/// Where a network comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NetworkSource {
    Embedded,
    /// The embedded network that learned from the teacher alone.
    TeacherTrained,
    File(PathBuf),
}

impl NetworkSource {
    pub const TEACHER_TRAINED: &str = "teacher-trained";

    /// Reads the value of the `weights` option.
    pub fn named(path: Option<&Path>) -> Self {
        match path {
            None => Self::Embedded,
            Some(path) if path.as_os_str().eq_ignore_ascii_case(Self::TEACHER_TRAINED) => {
                Self::TeacherTrained
            }
            Some(path) => Self::File(path.to_owned()),
        }
    }

    pub fn matrices<S: Playable>(&self) -> Result<Layers<Matrix>> {
        match self {
            Self::Embedded => decode::<S>(S::NETWORKS[0]),
            Self::TeacherTrained => decode::<S>(S::NETWORKS[1]),
            Self::File(path) => {
                let read = || {
                    let mut file = Vec::new();
                    File::open(path)?.take(MAX_BYTES).read_to_end(&mut file)?;
                    decode::<S>(&file)
                };
                read().with_context(|| format!("cannot read {}", path.display()))
            }
        }
    }

    pub fn load<S: Playable>(&self) -> Result<Arc<Network<S>>> {
        self.matrices::<S>().map(|matrices| Network::new(&matrices))
    }
}

impl<S: Playable> Network<S> {
    /// The matrices must have the game's [`shapes`].
    pub fn new(matrices: &Layers<Matrix>) -> Arc<Self> {
        let Ok(layers) =
            matrices.try_map(|matrix| Ok::<_, std::convert::Infallible>(Layer::new(matrix)));
        Arc::new(Self {
            layers,
            layout: matrices.layout::<S>(),
            checksum: checksum(matrices),
            game: PhantomData,
        })
    }
}

fn names(trunk_layers: usize) -> Layers<String> {
    let trunk = (0..trunk_layers).map(|index| format!("trunk.{index}")).collect();
    Layers { encoder: "encoder".into(), trunk, head: "head".into(), query: "query".into() }
}

fn bytes(matrix: &Matrix) -> Vec<u8> {
    matrix.weights.iter().flat_map(|weight| weight.to_le_bytes()).collect()
}

fn checksum(matrices: &Layers<Matrix>) -> u32 {
    crc32fast::hash(&matrices.iter().flat_map(bytes).collect::<Vec<u8>>())
}

#[cfg(any(test, feature = "train"))]
impl Layers<Matrix> {
    pub fn encode<S: Playable>(&self) -> Result<Vec<u8>> {
        use safetensors::tensor::TensorView;

        let names = names(self.trunk.len());
        let data = self.iter().map(bytes).collect::<Vec<_>>();
        let views = self
            .iter()
            .zip(&data)
            .map(|(matrix, data)| TensorView::new(Dtype::I16, matrix.shape.to_vec(), data));
        let views = views.collect::<Result<Vec<_>, _>>()?;
        let about = format!("{} {} {:08x}", self.layout::<S>().version, S::GAME, checksum(self));
        let metadata = [(METADATA_KEY.to_owned(), about)].into();
        Ok(safetensors::serialize(names.iter().zip(views), Some(metadata))?)
    }
}

fn decode<S: Playable>(file: &[u8]) -> Result<Layers<Matrix>> {
    ensure!(!file.is_empty(), "the file is empty");
    ensure!(
        !file.starts_with(b"RELUCA"),
        "this file is for Othello's PVS; PUCT needs a {} network",
        S::GAME
    );
    let damaged = |cause| anyhow!("this is not a whole safetensors file ({cause})");
    let (_, header) = SafeTensors::read_metadata(file).map_err(damaged)?;
    let about = header.metadata().as_ref().and_then(|entries| entries.get(METADATA_KEY));
    let about = about.context("this safetensors file is not a Reluca network")?;
    let unknown = || {
        let newest = S::LAYOUT.version;
        anyhow!("the format '{about:.40}' is unknown; this build reads up to version {newest}")
    };
    let [version, game, stated] = about.split(' ').collect::<Vec<_>>()[..] else {
        return Err(unknown());
    };
    ensure!(game == S::GAME, "this network is for {game:.20}, not for {}", S::GAME);
    let layout = S::LAYOUTS.iter().find(|layout| layout.version.to_string() == version);
    let &layout = layout.ok_or_else(unknown)?;

    let tensors = SafeTensors::deserialize(file).map_err(damaged)?;
    let matrices = names(tensors.len().saturating_sub(3)).try_map(|name| {
        let tensor = tensors.tensor(name).ok().filter(|tensor| tensor.dtype() == Dtype::I16);
        let tensor = tensor.with_context(|| format!("it has no 16-bit tensor '{name}'"))?;
        let shape = tensor.shape().try_into().with_context(|| format!("'{name}' is no matrix"))?;
        let weights = tensor.data().as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
        anyhow::Ok(Matrix { shape, weights: weights.collect() })
    })?;
    ensure!(
        format!("{:08x}", checksum(&matrices)) == stated,
        "the checksum does not match: the file is damaged"
    );
    let trunk: Vec<usize> = matrices.trunk.iter().map(|matrix| matrix.shape[0]).collect();
    let is_usable =
        |matrix: &Matrix| !matrix.weights.is_empty() && matrix.shape[0].is_multiple_of(WIDTH_STEP);
    let expected = shapes::<S>(layout, matrices.encoder.shape[0], &trunk);
    let has_expected_shapes = matrices.iter().map(|matrix| &matrix.shape).eq(expected.iter());
    ensure!(
        matrices.iter().all(is_usable) && has_expected_shapes,
        "its layers do not fit together"
    );
    Ok(matrices)
}
