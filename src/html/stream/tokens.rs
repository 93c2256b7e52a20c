//! The one place that touches lol_html.
//!
//! Its public handlers follow its own stack of elements, so they miss stray end tags and misplace others. Its
//! `TransformController` reports every tag, lets us skip the attributes of most, and is about three times as fast.
//! That trait is exported only under the feature `_integration_test`, which is why lol_html's version is pinned.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use lol_html::errors::RewritingError;
use lol_html::html_content::DocumentEnd;
use lol_html::{
    AsciiCompatibleEncoding, LocalName, Namespace, SharedMemoryLimiter, StartTagHandlingResult,
    TokenCaptureFlags as Flags, TransformController, TransformStream, TransformStreamSettings,
};

#[derive(Clone, Copy)]
pub enum TagName<'i> {
    /// Up to thirteen letters, at five bits each.
    Packed(u64),
    Bytes(&'i [u8]),
}

impl TagName<'_> {
    pub fn to_bytes(self) -> Vec<u8> {
        match self {
            Self::Bytes(bytes) => bytes.to_vec(),
            Self::Packed(packed) => {
                let codes = (0..13).rev().map(|place| (packed >> (5 * place) & 31) as u8).skip_while(|code| *code == 0);
                codes.map(|code| if code < 6 { b'1' + code } else { b'a' + code - 6 }).collect()
            }
        }
    }
}

pub enum Token {
    Start { self_closing: bool },
    End,
    Comment,
    Doctype,
}

pub trait Handler {
    /// A tag's name has been read, though the tag may turn out to be cut off. Answering `true` asks for its token,
    /// and for those of the comments before the next tag. What lies between two tokens that follow each other is text.
    fn name(&mut self, name: TagName<'_>, is_end: bool) -> bool;

    /// Answering `false` ends the run.
    fn token(&mut self, token: Token, span: Range<usize>) -> bool;
}

/// Tokenizes `bytes` from `start`, in pieces of `chunk` bytes, and says whether it came to their end. That end is not
/// treated as the end of the page unless `is_whole`.
pub fn run(bytes: &[u8], start: usize, chunk: usize, is_whole: bool, handler: &mut impl Handler) -> bool {
    let mut stream = TransformStream::new(TransformStreamSettings {
        transform_controller: Controller { handler, start },
        output_sink: |_: &[u8]| {},
        preallocated_parsing_buffer_size: 0,
        memory_limiter: SharedMemoryLimiter::new(usize::MAX),
        encoding: AsciiCompatibleEncoding::utf_8(),
        next_encoding: Default::default(),
        strict: false,
        graceful_bail_out_on_memory_limit_exceeded: false,
        graceful_bail_out_on_content_handler_error: false,
    });
    bytes[start..].chunks(chunk).all(|piece| stream.write(piece).is_ok()) && (!is_whole || stream.end().is_ok())
}

struct Controller<'h, H> {
    handler: &'h mut H,
    start: usize,
}

const BETWEEN_TAGS: Flags = Flags::COMMENTS.union(Flags::DOCTYPES);

impl<H: Handler> Controller<'_, H> {
    /// With no flag set, lol_html uses a scanner that finds only the names of tags.
    #[inline]
    fn flags(&mut self, name: &LocalName<'_>, is_end: bool) -> Flags {
        let name = match name {
            LocalName::Bytes(bytes) => TagName::Bytes(bytes),
            LocalName::Hash(packed) => {
                let mut bits = Bits(0);
                packed.hash(&mut bits);
                TagName::Packed(bits.0)
            }
        };
        match (self.handler.name(name, is_end), is_end) {
            (false, _) => Flags::empty(),
            (true, false) => BETWEEN_TAGS | Flags::NEXT_START_TAG,
            (true, true) => BETWEEN_TAGS | Flags::NEXT_END_TAG,
        }
    }
}

impl<H: Handler> TransformController for Controller<'_, H> {
    fn initial_capture_flags(&self) -> Flags {
        BETWEEN_TAGS
    }

    #[inline]
    fn handle_start_tag(&mut self, name: LocalName<'_>, _: Namespace) -> StartTagHandlingResult<Self> {
        Ok(self.flags(&name, false))
    }

    #[inline]
    fn handle_end_tag(&mut self, name: LocalName<'_>) -> Flags {
        self.flags(&name, true)
    }

    #[inline]
    fn handle_token(&mut self, token: &mut lol_html::Token<'_>) -> Result<(), RewritingError> {
        let (token, location) = match token {
            lol_html::Token::StartTag(tag) => {
                (Token::Start { self_closing: tag.self_closing() }, tag.source_location())
            }
            lol_html::Token::EndTag(tag) => (Token::End, tag.source_location()),
            lol_html::Token::Comment(comment) => (Token::Comment, comment.source_location()),
            lol_html::Token::Doctype(doctype) => (Token::Doctype, doctype.source_location()),
            lol_html::Token::TextChunk(_) => return Ok(()),
        };
        let span = location.bytes();
        if self.handler.token(token, self.start + span.start..self.start + span.end) {
            Ok(())
        } else {
            Err(RewritingError::ContentHandlerError("stopped".into()))
        }
    }

    fn handle_end(&mut self, _: &mut DocumentEnd<'_>) -> Result<(), RewritingError> {
        Ok(())
    }

    fn should_emit_content(&self) -> bool {
        true
    }
}

/// lol_html shows a packed name only to a hasher.
struct Bits(u64);

impl Hasher for Bits {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, _: &[u8]) {}

    fn write_u64(&mut self, bits: u64) {
        self.0 = bits;
    }
}
