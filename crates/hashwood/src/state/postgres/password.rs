//! Finds the password: `PGPASSWORD`, or else libpq's password file.

use std::path::Path;
use std::{fs, io};

use zeroize::Zeroizing;

use super::settings::{Settings, default_host};

pub fn find(settings: &Settings) -> io::Result<Zeroizing<Vec<u8>>> {
    let from_file = |path| {
        let text = read_private(path, "the password file", 0o077)?;
        io::Result::Ok(look_up(&text, settings))
    };
    let password = match (&settings.password, &settings.password_file) {
        (None, Some(path)) => from_file(path)?,
        (password, _) => password.clone(),
    };
    password.ok_or_else(|| {
        io::Error::other("the server wants a password; set PGPASSWORD, or add a line to ~/.pgpass")
    })
}

/// Reads a secret, unless its mode has one of the `forbidden` bits.
pub fn read_private(path: &Path, what: &str, forbidden: u32) -> io::Result<Zeroizing<Vec<u8>>> {
    let read = || {
        let found = fs::metadata(path)?;
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::mode(&found) & forbidden != 0 {
            return Err(io::Error::other("others can open it; give it mode 0600"));
        }
        if !found.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        fs::read(path).map(Zeroizing::new)
    };
    read().map_err(|e| io::Error::other(format!("cannot use {what} {}: {e}", path.display())))
}

/// The first line `host:port:database:user:password` that matches. `*` matches anything.
fn look_up(text: &[u8], settings: &Settings) -> Option<Zeroizing<Vec<u8>>> {
    let is_default = settings.host == default_host();
    let host = if is_default {
        "localhost"
    } else {
        &settings.host
    };
    let port = settings.port.to_string();
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    text.split(|&byte| byte == b'\n').find_map(|line| {
        let mut line = line.strip_suffix(b"\r").unwrap_or(line);
        for wanted in [host, &port, &settings.database, &settings.user] {
            if let Some(rest) = line.strip_prefix(b"*:") {
                line = rest;
            } else if *take_field(&mut line) != wanted.as_bytes() {
                return None;
            }
        }
        Some(take_field(&mut line)).filter(|password| !password.is_empty())
    })
}

/// Up to the next `:`, with `\` as the escape.
fn take_field(line: &mut &[u8]) -> Zeroizing<Vec<u8>> {
    let mut field = Zeroizing::new(Vec::with_capacity(line.len()));
    while let Some(&byte) = line.split_off_first() {
        match byte {
            b':' => break,
            b'\\' => field.push(*line.split_off_first().unwrap_or(&byte)),
            _ => field.push(byte),
        }
    }
    field
}
