//! The network's part of a weights file.
//!
//! The heads and the corrections come first. The rows follow in groups of eight: a byte with a bit for
//! each row that is not all zero, and then those rows. Version 1 has half the width, no spread, no
//! corrections and no tables for replies or for the squares of moves. What it lacks is read as zeros.

use std::ops::Range;

use anyhow::Result;
use bytemuck::{cast_slice, cast_slice_mut};

use super::{FIRST_DISC_TABLE, FIRST_ROWS, Network, ROWS, Row, WIDTH};
use crate::container::{self, Payload};

/// The entries of a row in version 1 of the format.
const VERSION_1_WIDTH: usize = 32;

impl Network {
    pub fn encode(&self, payload: &mut Vec<u8>) {
        container::append(payload, cast_slice(&self.heads));
        container::append(payload, cast_slice(&self.corrections));
        for group in self.rows[0][..ROWS].chunks(8) {
            let flags = payload.len();
            payload.push(0);
            for (bit, row) in group.iter().enumerate().filter(|(_, row)| **row != Row::BLANK) {
                payload[flags] |= 1 << bit;
                payload.extend(row.entries().map(i8::cast_unsigned));
            }
        }
    }

    pub fn decode(payload: &mut Payload) -> Result<Self> {
        let mut network = Self::blank()?;
        if payload.version == 1 {
            for head in &mut network.heads {
                payload.fill(cast_slice_mut(&mut head.input_to_hidden[..VERSION_1_WIDTH / 2]))?;
                payload.fill(&mut head.hidden_bias)?;
                payload.fill(&mut head.value.from_hidden)?;
                payload.fill(&mut head.value.from_input[..VERSION_1_WIDTH])?;
            }
            network.decode_rows::<VERSION_1_WIDTH>(payload, 0..FIRST_ROWS[2])?;
            network.decode_rows::<VERSION_1_WIDTH>(payload, FIRST_ROWS[FIRST_DISC_TABLE]..ROWS)?;
        } else {
            payload.fill(cast_slice_mut(&mut network.heads))?;
            payload.fill(cast_slice_mut(&mut network.corrections))?;
            network.decode_rows::<WIDTH>(payload, 0..ROWS)?;
        }
        Ok(network)
    }

    fn decode_rows<const N: usize>(
        &mut self,
        payload: &mut Payload,
        rows: Range<usize>,
    ) -> Result<()> {
        for first in rows.step_by(8) {
            let present = payload.byte()?;
            for bit in (0..8).filter(|bit| present >> bit & 1 != 0) {
                let mut entries = [0; WIDTH];
                entries[..N].copy_from_slice(cast_slice(payload.bytes(N)?));
                self.set_row(first + bit, entries);
            }
        }
        Ok(())
    }
}
