//! The file of a tiny network, which the guide and the ranker share. It has the outputs' weights in
//! 16 bits, and then the rows in 8.

use anyhow::{Result, ensure};

use crate::container::{self, Format};

pub struct TinyFile<'a, const WIDTH: usize, const OUTPUTS: usize> {
    pub outputs: [[i16; WIDTH]; OUTPUTS],
    pub rows: &'a [[i8; WIDTH]],
}

impl<'a, const WIDTH: usize, const OUTPUTS: usize> TinyFile<'a, WIDTH, OUTPUTS> {
    pub fn encode(&self, format: &Format) -> Vec<u8> {
        let mut payload = Vec::new();
        container::append(&mut payload, self.outputs.as_flattened());
        payload.extend_from_slice(bytemuck::cast_slice(self.rows.as_flattened()));
        format.seal(&payload)
    }

    /// Reads a file that must have `row_count` rows, and also gives its checksum.
    pub fn decode(format: &Format, file: &'a [u8], row_count: usize) -> Result<(Self, u32)> {
        let mut payload = format.open(file)?;
        let mut outputs = [[0; WIDTH]; OUTPUTS];
        payload.fill(outputs.as_flattened_mut())?;
        let entries: &[i8] = bytemuck::cast_slice(payload.bytes(row_count * WIDTH)?);
        ensure!(payload.is_empty(), "there is data after the last row");
        let (rows, _) = entries.as_chunks();
        Ok((Self { outputs, rows }, payload.checksum))
    }
}
