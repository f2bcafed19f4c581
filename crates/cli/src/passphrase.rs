//! Passphrases, from a file or a hidden prompt.

use std::io::{self, IsTerminal};
use std::path::Path;

use zeroize::Zeroizing;

use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::{files, text};

pub type Passphrase = Zeroizing<Vec<u8>>;

/// OpenSSL reads no more than this from a passphrase file.
const OPENSSL_MAX_LEN: usize = 1023;

/// The ways to read the first line of `file`, the likeliest first.
pub fn readings(file: &Path) -> Result<Vec<Passphrase>> {
    let bytes = files::read_small(file, "passphrase")?;
    let typed = as_typed(&bytes);
    let trimmed = typed.as_ref().map(|line| line.trim_ascii().to_vec().into());
    let mut readings = Vec::new();
    // Each try costs a key derivation.
    for reading in [typed, Some(as_openssl(&bytes)), trimmed]
        .into_iter()
        .flatten()
    {
        if !readings.contains(&reading) {
            readings.push(reading);
        }
    }
    Ok(readings)
}

/// A passphrase to encrypt with: from `file`, or else typed twice. `flag` gives that file.
pub fn new(file: Option<&Path>, flag: &str, console: &mut Console) -> Result<Passphrase> {
    let Some(file) = file else {
        let passphrase = ask("New passphrase: ", flag)?;
        if passphrase.is_empty() {
            return Err(Failure::new("an empty passphrase protects nothing").next("type one"));
        }
        if ask("The same again: ", flag)? != passphrase {
            return Err(Failure::new("the two passphrases differ").next("nothing was written"));
        }
        return Ok(passphrase);
    };
    let bytes = files::read_small(file, "passphrase")?;
    // In a file of random bytes, a line end may come after the first few.
    let is_text = |line: &Passphrase| {
        str::from_utf8(line).is_ok_and(|line| line.chars().all(|c| c == '\t' || !c.is_control()))
    };
    let passphrase = as_typed(&bytes).filter(is_text).ok_or_else(|| {
        Failure::file(file, "the first line is not text in UTF-8 or UTF-16")
            .next("save the passphrase as UTF-8, and random bytes as base64")
    })?;
    if passphrase.trim_ascii().is_empty() {
        return Err(Failure::file(file, "the first line is empty").next("put the passphrase there"));
    }
    if passphrase.trim_ascii().len() != passphrase.len() {
        console.warn(format_args!(
            "{}: the space around the first line is part of the passphrase",
            text::name(file)
        ));
    }
    if passphrase != as_openssl(&bytes) {
        console.warn(format_args!(
            "{}: OpenSSL reads another passphrase from this file, because of a byte-order mark, \
             a CR or its length; give OpenSSL the bare text",
            text::name(file)
        ));
    }
    Ok(passphrase)
}

/// Whether someone is there to answer. A script's job can have a terminal and no one at it.
pub fn can_ask() -> bool {
    io::stdin().is_terminal() || io::stderr().is_terminal()
}

/// Asks at the terminal without showing the answer. `flag` is the way round that.
pub fn ask(prompt: &str, flag: &str) -> Result<Passphrase> {
    let failure = |cause| Failure::new(cause).next(format_args!("put it in a file for {flag}"));
    if !can_ask() {
        return Err(failure(
            "there is no terminal to ask for a passphrase".to_owned(),
        ));
    }
    rpassword::prompt_password(text::printable(prompt))
        .map(|typed| typed.into_bytes().into())
        .map_err(|error| failure(format!("no passphrase came from the terminal: {error}")))
}

/// The first line as a person would type it: UTF-8, without a byte-order mark or a line end.
fn as_typed(bytes: &[u8]) -> Option<Passphrase> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => Some(before(rest, b"\r\n").to_vec().into()),
    }
}

/// What OpenSSL takes on Unix: the bytes before the first LF or NUL, with any BOM and CR.
fn as_openssl(bytes: &[u8]) -> Passphrase {
    let line = before(bytes, b"\n\0");
    line[..line.len().min(OPENSSL_MAX_LEN)].to_vec().into()
}

fn before<'a>(bytes: &'a [u8], ends: &[u8]) -> &'a [u8] {
    bytes.split(|b| ends.contains(b)).next().unwrap_or(bytes)
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<Passphrase> {
    // Room for the worst case, so that growing leaves no copy behind.
    let mut line = Zeroizing::new(Vec::with_capacity(2 * bytes.len()));
    for c in char::decode_utf16(bytes.as_chunks().0.iter().map(|&pair| unit(pair))) {
        match c.ok()? {
            '\r' | '\n' => break,
            c => line.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    Some(line)
}
