//! The armour of RFC 7468: read wherever it stands in the text, and written in its strict form.

use base64ct::{Base64, Encoding};
use zeroize::Zeroizing;

use super::text::split_once;
use super::{Error, Secret};

const BEGIN: &str = "-----BEGIN ";
const END: &str = "-----END ";
const DASHES: &str = "-----";

pub(super) struct Block<'a> {
    /// Empty if the label is unreadable.
    pub label: &'a str,
    /// `None` unless the block has both its boundary lines.
    pub body: Option<&'a [u8]>,
}

/// Every block of normalized `text`, whole or not.
pub(super) fn blocks(text: &[u8]) -> Vec<Block<'_>> {
    let split = |text| split_once(text, BEGIN).map_or((text, None), |(a, b)| (a, Some(b)));
    let mut blocks = Vec::new();
    let (before, mut rest) = split(text);
    blocks.extend(headless(before));
    while let Some(text) = rest {
        let (section, next) = split(text);
        rest = next;
        let (label, section) = read_label(section);
        let Some((body, end)) = split_once(section, END) else {
            blocks.push(Block { label, body: None });
            continue;
        };
        let (end_label, after) = read_label(end);
        let body = (end_label == label).then_some(body);
        blocks.push(Block { label, body });
        blocks.extend(headless(after));
    }
    blocks
}

/// A block that has lost its first line.
fn headless(text: &[u8]) -> Option<Block<'_>> {
    let (label, _) = read_label(split_once(text, END)?.1);
    Some(Block { label, body: None })
}

/// The label that starts `text`, and what follows its dashes. Errors quote labels, so only a short
/// one in capitals counts: that is neither key material nor a terminal escape.
fn read_label(text: &[u8]) -> (&str, &[u8]) {
    let allowed = |c: &u8| c.is_ascii_uppercase() || c.is_ascii_digit() || b" -#._".contains(c);
    split_once(text, DASHES)
        .filter(|(label, _)| label.len() <= 48 && label.iter().all(allowed))
        .and_then(|(label, rest)| Some((str::from_utf8(label).ok()?, rest)))
        .unwrap_or(("", text))
}

pub(super) fn encode(label: &str, der: &[u8]) -> Result<Secret, Error> {
    let begin = format!("{BEGIN}{label}{DASHES}\n");
    let end = format!("{END}{label}{DASHES}\n");
    let lines = der.chunks(48);
    let len = begin.len() + Base64::encoded_len(der) + lines.len() + end.len();
    let mut text = Zeroizing::new(Vec::with_capacity(len));
    let mut digits = Zeroizing::new([0; 64]);
    text.extend_from_slice(begin.as_bytes());
    for line in lines {
        let line = Base64::encode(line, &mut digits[..]).map_err(Error::cannot_encode)?;
        text.extend_from_slice(line.as_bytes());
        text.push(b'\n');
    }
    text.extend_from_slice(end.as_bytes());
    Ok(text)
}
