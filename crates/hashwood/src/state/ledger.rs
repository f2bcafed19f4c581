//! The format of state files and marks: a header, then records.

use std::io;

use super::disk::Locked;
use super::record::{Record, Role};
use super::{Error, Result};

const VERSION: u8 = 1;
const RECORD_LEN: usize = 88;
const MAX_RECORDS: usize = 50_000;
const MAX_LEN: usize = 16 + MAX_RECORDS * RECORD_LEN;

/// What a file or a database holds. No record has been checked yet.
#[derive(Default)]
pub struct Ledger {
    pub records: Vec<Record>,
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    Empty,
    Foreign,
    Length,
}

impl Flaw {
    pub fn why(self) -> &'static str {
        match self {
            Self::Empty => "it is empty, or an outdated hard link",
            Self::Foreign => "its header is wrong",
            Self::Length => "it is cut short, or has extra bytes",
        }
    }
}

fn magic(role: Role) -> &'static [u8; 15] {
    match role {
        Role::Count => b"hashwood state\0",
        Role::Mark => b"hashwood marks\0",
    }
}

impl Ledger {
    /// Keeps every whole record of a flawed file: some may be the counts of other keys.
    pub fn read(file: &Locked, role: Role) -> Result<Self> {
        let Some(bytes) = file.read(MAX_LEN + 1)? else {
            return Ok(Self::default());
        };
        let (body, flaw) = match bytes.strip_prefix(magic(role)) {
            _ if bytes.is_empty() => (&[][..], Some(Flaw::Empty)),
            Some([VERSION, body @ ..]) => {
                let whole = !body.is_empty() && body.len() % RECORD_LEN == 0;
                (body, (!whole).then_some(Flaw::Length))
            }
            Some(&[version, ..]) => {
                return Err(Error::Version {
                    place: file.path().display().to_string(),
                    version: version.into(),
                });
            }
            _ => (&[][..], Some(Flaw::Foreign)),
        };
        let records = body.as_chunks().0.iter().map(decode).collect();
        Ok(Self { records, flaw })
    }

    /// Stages these records, with `new` in the place of any for the same share.
    pub fn stage(&self, file: &mut Locked, role: Role, new: &Record) -> Result<()> {
        let others = self.records.iter();
        let others =
            others.filter(|old| old.fingerprint != new.fingerprint || old.leaves != new.leaves);
        let mut bytes = [&magic(role)[..], &[VERSION]].concat();
        for record in others.chain([new]) {
            bytes.extend(record.fingerprint);
            for number in [record.leaves.start, record.leaves.end, record.next] {
                bytes.extend(number.to_be_bytes());
            }
            bytes.extend(record.tag);
        }
        if bytes.len() > MAX_LEN {
            let full = io::Error::other(format!("it holds {MAX_RECORDS}, which is the limit"));
            return Err(Error::io(file.path(), "add a count to")(full));
        }
        file.stage(&bytes)
    }
}

fn decode(bytes: &[u8; RECORD_LEN]) -> Record {
    let number = |at: usize| u64::from_be_bytes(std::array::from_fn(|i| bytes[at + i]));
    Record {
        fingerprint: std::array::from_fn(|i| bytes[i]),
        leaves: number(32)..number(40),
        next: number(48),
        tag: std::array::from_fn(|i| bytes[56 + i]),
    }
}
