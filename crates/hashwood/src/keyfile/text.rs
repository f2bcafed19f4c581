//! Text as editors and shells leave it, and the hex and base64 in it.
//!
//! The text may spell a secret, so each branch here goes the same way for every digit.

use base64ct::{Base64Unpadded, Base64UrlUnpadded, Encoding};
use subtle::{Choice, ConstantTimeEq};
use zeroize::Zeroizing;

use super::Secret;

/// Byte order marks and the zero-width space, in UTF-8 and UTF-16.
const INVISIBLE: [&[u8]; 4] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\xe2\x80\x8b"];
/// Web pages and mail programs put these for any space, those in a PEM label too.
const NO_BREAK_SPACES: [&[u8]; 2] = [b"\xc2\xa0", b"\xa0"];

fn one_of(byte: u8, set: &[u8]) -> Choice {
    set.iter()
        .fold(Choice::from(0), |found, c| found | c.ct_eq(&byte))
}

/// Whether `bytes` have as many high bits as random data has, which encoded keys never do.
pub(super) fn is_noise(bytes: &[u8]) -> bool {
    let high: usize = bytes.iter().map(|byte| usize::from(byte >> 7)).sum();
    high > bytes.len() / 8
}

/// Whether `bytes` are anything but printable UTF-8.
pub(super) fn is_binary(bytes: &[u8]) -> bool {
    let unprintable = |c: char| c.is_control() && !c.is_whitespace();
    is_noise(bytes) || str::from_utf8(bytes).map_or(true, |text| text.contains(unprintable))
}

/// The text without invisible marks, and with every line end, even an escaped one, as `\n`.
///
/// Only ASCII matters to a key, so dropping zero bytes reads UTF-16 of either byte order, with or
/// without a mark, and also a file that a shell has appended to in another encoding.
pub(super) fn normalize(bytes: &[u8]) -> Secret {
    let mut text = Zeroizing::new(Vec::with_capacity(bytes.len()));
    let mut escaped = false;
    let mut rest = bytes;
    while let Some((&byte, after)) = rest.split_first() {
        if !byte.is_ascii() {
            let after_one_of =
                |marks: &[&[u8]]| marks.iter().find_map(|mark| rest.strip_prefix(*mark));
            if let Some(after) = after_one_of(&INVISIBLE) {
                rest = after;
                continue;
            }
            if let Some(after) = after_one_of(&NO_BREAK_SPACES) {
                text.push(b' ');
                rest = after;
                continue;
            }
        }
        rest = after;
        if byte == 0 {
            continue;
        }
        let was_escaped = std::mem::replace(&mut escaped, byte.ct_eq(&b'\\').into());
        if byte == b'\r' || (was_escaped && one_of(byte, b"nrt").into()) {
            text.push(b'\n');
        } else if !escaped {
            text.push(byte);
        }
    }
    text
}

/// Decodes hex in either case, with `0x` prefixes and the punctuation of dumps and source code.
pub(super) fn from_hex(text: &[u8]) -> Option<Secret> {
    let mut digits = Zeroizing::new(Vec::with_capacity(text.len()));
    let (mut starts_word, mut follows_leading_zero) = (Choice::from(1), Choice::from(0));
    for &byte in text {
        let separates = one_of(byte, b" \t\n:,\"'[]{}");
        if (follows_leading_zero & one_of(byte, b"xX")).into() {
            digits.pop();
        } else if (!separates).into() {
            digits.push(byte);
        }
        follows_leading_zero = starts_word & byte.ct_eq(&b'0');
        starts_word = separates;
    }
    let mut bytes = Zeroizing::new(vec![0; digits.len() / 2]);
    base16ct::mixed::decode(&digits[..], &mut bytes).ok()?;
    (!bytes.is_empty()).then_some(bytes)
}

/// Decodes standard or URL-safe base64, wrapped or quoted, with or without padding.
pub(super) fn from_base64(text: &[u8]) -> Option<Secret> {
    let mut digits = Zeroizing::new(Vec::with_capacity(text.len()));
    for &byte in text {
        if (!one_of(byte, b" \t\n\"'")).into() {
            digits.push(byte);
        }
    }
    for _ in 0..2 {
        digits.pop_if(|last| *last == b'=');
    }
    let mut bytes = Zeroizing::new(vec![0; digits.len()]);
    let len = Base64Unpadded::decode(&digits[..], &mut bytes)
        .map(<[u8]>::len)
        .or_else(|_| Base64UrlUnpadded::decode(&digits[..], &mut bytes).map(<[u8]>::len))
        .ok()?;
    bytes.truncate(len);
    (len > 0).then_some(bytes)
}

/// Splits `text` round the first `mark`, which should not start with a base64 digit if the text
/// may be secret.
pub(super) fn split_once<'a>(text: &'a [u8], mark: &str) -> Option<(&'a [u8], &'a [u8])> {
    let mark = mark.as_bytes();
    let at = text
        .windows(mark.len())
        .position(|window| window[0] == mark[0] && window == mark)?;
    Some((&text[..at], &text[at + mark.len()..]))
}
