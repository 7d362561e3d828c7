//! The checked container that holds weights, books and self-play data.
//!
//! | Bytes | Content |
//! |---|---|
//! | 8 | `RELUCA\r\n` |
//! | 4 | the kind's tag |
//! | 4 | the kind's format version |
//! | 8 | the payload's length |
//! | 4 | the payload's CRC-32 |
//!
//! The payload follows. Numbers are little-endian.

use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

const MAGIC: &[u8; 8] = b"RELUCA\r\n";
const HEADER_BYTES: usize = 28;
/// Far above any real file. It keeps a device or a stray archive from filling memory.
pub const MAX_BYTES: u64 = 1 << 30;

/// A kind of file, at the version that this build writes. It reads the earlier ones too.
pub struct Format {
    pub name: &'static str,
    pub tag: [u8; 4],
    pub version: u32,
}

impl Format {
    /// The whole file.
    pub fn seal(&self, payload: &[u8]) -> Vec<u8> {
        let length = (payload.len() as u64).to_le_bytes();
        let checksum = crc32fast::hash(payload).to_le_bytes();
        [MAGIC.as_slice(), &self.tag, &self.version.to_le_bytes(), &length, &checksum, payload]
            .concat()
    }

    /// Checks a whole file and gives its payload.
    pub fn open<'a>(&self, file: &'a [u8]) -> Result<Payload<'a>> {
        ensure!(!file.is_empty(), "the file is empty");
        ensure!(file.starts_with(MAGIC), "this is not a Reluca {} file", self.name);
        let mut payload = Payload { rest: &file[MAGIC.len()..], version: 0, checksum: 0 };
        let tag = payload.array()?;
        ensure!(tag == self.tag, "this Reluca file is not a {} file", self.name);
        payload.version = u32::from_le_bytes(payload.array()?);
        ensure!(
            (1..=self.version).contains(&payload.version),
            "format version {} is unknown; this build reads up to version {}",
            payload.version,
            self.version
        );
        let length = u64::from_le_bytes(payload.array()?);
        payload.checksum = u32::from_le_bytes(payload.array()?);
        let found = (file.len() - HEADER_BYTES) as u64;
        ensure!(found >= length, "the file is cut short: {found} of {length} bytes of data");
        ensure!(
            found == length && crc32fast::hash(payload.rest) == payload.checksum,
            "the checksum does not match: the file is damaged"
        );
        Ok(payload)
    }
}

/// The tag of a file that begins with these bytes, if it is a container.
pub fn tag_of(start: &[u8]) -> Option<[u8; 4]> {
    start.strip_prefix(MAGIC)?.first_chunk().copied()
}

/// The unread part of a checked payload.
pub struct Payload<'a> {
    rest: &'a [u8],
    pub version: u32,
    /// Identifies the content.
    pub checksum: u32,
}

impl<'a> Payload<'a> {
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..count).context("the file is cut short")
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.bytes(N)?.try_into()?)
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.bytes(1)?[0])
    }

    pub fn i16(&mut self) -> Result<i16> {
        Ok(i16::from_le_bytes(self.array()?))
    }

    pub fn u64(&mut self) -> Result<u64> {
        Ok(u64::from_le_bytes(self.array()?))
    }

    /// Text behind its 64-bit length.
    pub fn text(&mut self) -> Result<String> {
        let length = self.u64()?.try_into()?;
        Ok(String::from_utf8_lossy(self.bytes(length)?).into_owned())
    }

    pub fn fill(&mut self, numbers: &mut [i16]) -> Result<()> {
        numbers.iter_mut().try_for_each(|number| self.i16().map(|read| *number = read))
    }

    pub fn len(&self) -> usize {
        self.rest.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }
}

/// Appends numbers as [`Payload::fill`] reads them.
pub fn append(payload: &mut Vec<u8>, numbers: &[i16]) {
    payload.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
}

/// Appends text as [`Payload::text`] reads it.
pub fn append_text(payload: &mut Vec<u8>, text: &str) {
    payload.extend((text.len() as u64).to_le_bytes());
    payload.extend(text.as_bytes());
}

/// Reads a container file and decodes it. Errors name the file.
pub fn load<T>(path: &Path, decode: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    load_owned(path, |file| decode(&file))
}

/// The same for a decoder that keeps the bytes.
pub fn load_owned<T>(path: &Path, decode: impl FnOnce(Vec<u8>) -> Result<T>) -> Result<T> {
    let read = || {
        let mut source = fs::File::open(path)?;
        let mut file = Vec::new();
        (&mut source).take(MAGIC.len() as u64).read_to_end(&mut file)?;
        if file == MAGIC {
            file.try_reserve_exact(source.metadata()?.len().min(MAX_BYTES) as usize)?;
            source.take(MAX_BYTES).read_to_end(&mut file)?;
        }
        decode(file)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: Format = Format { name: "sample", tag: *b"SMPL", version: 1 };

    fn refusal(file: &[u8]) -> String {
        SAMPLE.open(file).err().expect("the file is refused").to_string()
    }

    #[test]
    fn every_cut_and_every_altered_byte_is_refused() {
        let file = SAMPLE.seal(b"payload");
        assert_eq!(SAMPLE.open(&file).unwrap().bytes(7).unwrap(), b"payload");
        for index in 0..file.len() {
            let mut altered = file.clone();
            altered[index] ^= 1;
            assert!(SAMPLE.open(&altered).is_err() && SAMPLE.open(&file[..index]).is_err());
        }
    }

    #[test]
    fn refusals_name_their_cause() {
        assert!(refusal(b"").contains("empty"));
        assert!(refusal(b"PK\x03\x04 an archive").contains("not a Reluca sample file"));
        assert!(refusal(&Format { version: 2, ..SAMPLE }.seal(b"")).contains("version 2"));
        assert!(refusal(&Format { tag: *b"ELSE", ..SAMPLE }.seal(b"")).contains("not a sample"));
        assert!(refusal(&SAMPLE.seal(b"payload")[..30]).contains("cut short"));
    }
}
