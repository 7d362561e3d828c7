//! Turns the bytes of a text file into text. `chardetng` tells the encoding, and `encoding_rs`
//! decodes it.

use std::io::{self, BufRead, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding};

/// The encoding is told from so many bytes, beginning with the first that is not ASCII.
const SAMPLE_BYTES: u64 = 1 << 14;
/// The most bytes that are decoded at once.
const BLOCK_BYTES: usize = 1 << 16;
/// Stands for bytes that mean nothing in the file's encoding. Unicode keeps it out of real text.
const MALFORMED: char = '\u{ffff}';

pub struct Decoder {
    input: Box<dyn BufRead + Send>,
    /// There is none as long as the text has been ASCII, which all the encodings share.
    decoder: Option<encoding_rs::Decoder>,
    /// The last byte of that ASCII text, which may be a part of the first word that is not.
    last_byte: u8,
}

impl Decoder {
    /// `start` is what has already been taken from `input`: three bytes, if there are that many.
    pub fn new(start: &[u8], input: impl BufRead + Send + 'static) -> Self {
        Self {
            input: Box::new(io::Cursor::new(start.to_vec()).chain(input)),
            decoder: Encoding::for_bom(start).map(|(encoding, _)| encoding.new_decoder()),
            last_byte: b' ',
        }
    }

    /// Adds the next block to `text`, and tells whether more may follow. With `is_live`, the
    /// encoding is told from one line, since the next may come only after this one is answered.
    pub fn read_into(&mut self, text: &mut String, is_live: bool) -> io::Result<bool> {
        let bytes = self.input.fill_buf()?;
        let bytes = &bytes[..bytes.len().min(BLOCK_BYTES)];
        let has_more = !bytes.is_empty();
        let mut length = bytes.len();
        if let Some(decoder) = &mut self.decoder {
            decode(decoder, bytes, text, !has_more);
        } else if bytes.first().is_some_and(|first| !first.is_ascii()) {
            return self.read_sample(text, is_live).map(|()| true);
        } else if has_more {
            length = Encoding::ascii_valid_up_to(bytes);
            self.last_byte = bytes[length - 1];
            text.push_str(&String::from_utf8_lossy(&bytes[..length]));
        }
        self.input.consume(length);
        Ok(has_more)
    }

    fn read_sample(&mut self, text: &mut String, is_live: bool) -> io::Result<()> {
        let mut sample = vec![self.last_byte];
        let mut input = (&mut self.input).take(SAMPLE_BYTES);
        if is_live {
            input.read_until(b'\n', &mut sample)?;
        } else {
            input.read_to_end(&mut sample)?;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&sample, input.limit() > 0);
        let encoding = detector.guess(Some(likely_country(&sample)), Utf8Detection::Allow);
        let decoder = self.decoder.insert(encoding.new_decoder_without_bom_handling());
        decode(decoder, &sample[1..], text, false);
        Ok(())
    }

    /// The file's encoding, if `text` was not saved in it. That happens where files are joined.
    pub fn mismatch(&self, text: &str) -> Option<&'static str> {
        let encoding = self.decoder.as_ref()?.encoding();
        let was_utf8 =
            || encoding.is_single_byte() && str::from_utf8(&encoding.encode(text).0).is_ok();
        let is_garbled = !text.is_ascii() && (text.contains(MALFORMED) || was_utf8());
        is_garbled.then(|| encoding.name())
    }
}

/// Two short names are too little for the detector, unless it is told the country, as a domain.
/// Most Japanese characters begin with a byte that Western text has only for quotes and dashes, so
/// two of them in a row speak for Japan.
fn likely_country(sample: &[u8]) -> &'static [u8] {
    let begins_japanese = |byte: u8| (0x81..=0x9f).contains(&byte);
    let has_two =
        sample.windows(3).any(|bytes| begins_japanese(bytes[0]) && begins_japanese(bytes[2]));
    if has_two { b"jp" } else { b"fr" }
}

fn decode(decoder: &mut encoding_rs::Decoder, mut bytes: &[u8], text: &mut String, is_last: bool) {
    loop {
        text.reserve(bytes.len() + 16);
        let (result, read) = decoder.decode_to_string_without_replacement(bytes, text, is_last);
        bytes = &bytes[read..];
        match result {
            DecoderResult::InputEmpty => return,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(..) => text.push(MALFORMED),
        }
    }
}
