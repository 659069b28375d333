//! Decodes a file too large to hold, piece by piece. Its first piece decides the encoding.

use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_8};

const PIECE: usize = 64 << 10;

pub(in crate::source) struct Stream<R> {
    source: R,
    decoder: Decoder,
    /// Whether a lone CR ends a line: the first piece has one, and no LF.
    cr_ends_lines: Option<bool>,
    /// Decoded CRs that wait to learn whether an LF follows.
    held: String,
    ready: io::Cursor<String>,
    lossy: bool,
    ended: bool,
}

impl<R: Read> Stream<R> {
    /// `None` for a binary file.
    pub(in crate::source) fn open(mut source: R) -> io::Result<Option<Self>> {
        let head = next_piece(&mut source)?;
        Ok(super::sniff::encoding(&head, head.len() < PIECE).map(|encoding| {
            let mut stream = Self {
                source,
                decoder: encoding.new_decoder_with_bom_removal(),
                cr_ends_lines: None,
                held: String::new(),
                ready: io::Cursor::default(),
                lossy: false,
                ended: false,
            };
            stream.decode(&head);
            stream
        }))
    }

    /// What to say of the decoding so far.
    pub(super) fn note(&self) -> Option<&'static str> {
        let encoding = self.decoder.encoding();
        if self.lossy { Some("lossy") } else { (encoding != UTF_8).then(|| encoding.name()) }
    }

    fn decode(&mut self, piece: &[u8]) {
        self.ended = piece.len() < PIECE;
        let mut text = std::mem::take(&mut self.held);
        text.reserve(self.decoder.max_utf8_buffer_length(piece.len()).unwrap_or(4 * PIECE));
        self.lossy |= self.decoder.decode_to_string(piece, &mut text, self.ended).2;
        let has_cr = text.contains('\r');
        if *self.cr_ends_lines.get_or_insert_with(|| has_cr && !text.contains('\n')) {
            text = text.replace('\r', "\n");
        } else if has_cr {
            if !self.ended {
                self.held = text.split_off(text.trim_end_matches('\r').len());
            }
            let raw = std::mem::take(&mut text);
            super::push_without_crlf(&mut text, &raw);
        }
        self.ready = io::Cursor::new(text);
    }
}

impl<R: Read> Read for Stream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.ready.read(buffer)?;
            if count > 0 || self.ended || buffer.is_empty() {
                return Ok(count);
            }
            let piece = next_piece(&mut self.source)?;
            self.decode(&piece);
        }
    }
}

fn next_piece(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut piece = Vec::with_capacity(PIECE);
    source.take(PIECE as u64).read_to_end(&mut piece)?;
    Ok(piece)
}
