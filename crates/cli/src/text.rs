//! Turns names and other outside text into something that is safe to print.

use std::ffi::OsStr;
use std::fmt::Write;

/// A file's name, with `\xNN` for each byte that is not UTF-8.
pub fn name(path: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in path.as_ref().as_encoded_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// `text` on one line, with an escape for whatever could move the cursor or reorder the line.
pub fn printable(text: &str) -> String {
    let mut line = String::new();
    for c in text.chars() {
        let separates_or_reorders = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || separates_or_reorders {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}
