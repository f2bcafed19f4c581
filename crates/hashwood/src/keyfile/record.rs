//! The envelope of hashwood's own key format: a header, tagged fields and a checksum.
//!
//! The header and the checksum are the same in every version, so that damage is never taken for a
//! newer format. `docs/key-files.md` has the layout.

use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::scan::Role;
use super::{Error, Secret};
use crate::memory::with_clean_stack;

pub(super) const MAGIC: &[u8] = b"hashwood-key";
const VERSION: u8 = 1;
/// The magic, the version, the kind and the length of the whole.
const HEADER_LEN: usize = MAGIC.len() + 1 + 1 + 4;
/// A field's tag and length.
const FIELD_HEADER_LEN: usize = 1 + 4;
const DIGEST_LEN: usize = 32;
const KINDS: [(u8, Role); 3] = [(1, Role::Public), (2, Role::Private), (3, Role::Encrypted)];

/// Fields stand in this order, each at most once.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tag {
    Algorithm = 1,
    Public = 2,
    Secret = 3,
    Leaves = 4,
    Store = 5,
    Encrypted = 6,
    /// Covers all that is before it, so it comes after any tag that is added later.
    Mac = 255,
}

pub(super) fn damaged(fault: &str) -> Error {
    Error::malformed(format!("the key is damaged: {fault}"))
}

pub(super) fn newer(what: impl Into<String>) -> Error {
    Error::Newer { what: what.into() }
}

/// The length of the record that starts `bytes`, if it is all there and has its checksum.
pub(super) fn intact_len(bytes: &[u8]) -> Option<usize> {
    let (_, len) = bytes.get(..HEADER_LEN)?.split_last_chunk()?;
    let len = usize::try_from(u32::from_be_bytes(*len)).ok()?;
    let (body, found) = bytes.get(..len)?.split_last_chunk::<DIGEST_LEN>()?;
    let framed = body.len() >= HEADER_LEN && body.starts_with(MAGIC);
    (framed && bool::from(checksum(body).ct_eq(found))).then_some(len)
}

/// What an intact record holds.
pub(super) fn role(record: &[u8]) -> Result<Role, Error> {
    let (version, kind) = (record[MAGIC.len()], record[MAGIC.len() + 1]);
    if version != VERSION {
        return Err(newer(format!("version {version} of the key format")));
    }
    let known = KINDS.iter().find(|row| row.0 == kind);
    Ok(known.ok_or_else(|| newer(format!("kind {kind} of key")))?.1)
}

/// The fields of an intact record that have not been taken yet.
pub(super) struct Fields<'a> {
    body: &'a [u8],
    rest: Vec<(u8, &'a [u8])>,
}

impl<'a> Fields<'a> {
    pub fn of(record: &'a [u8]) -> Result<Self, Error> {
        let body = &record[..record.len() - DIGEST_LEN];
        let (mut unread, mut rest) = (&body[HEADER_LEN..], Vec::new());
        while let Some((&tag, after)) = unread.split_first() {
            let in_order = rest.last().is_none_or(|&(last, _)| last < tag);
            let (value, after) = (after.split_first_chunk().filter(|_| in_order))
                .and_then(|(len, after)| {
                    after.split_at_checked(u32::from_be_bytes(*len).try_into().ok()?)
                })
                .ok_or_else(|| damaged("its fields are out of order or cut short"))?;
            rest.push((tag, value));
            unread = after;
        }
        Ok(Self { body, rest })
    }

    pub fn optional(&mut self, tag: Tag) -> Option<&'a [u8]> {
        let at = self.rest.iter().position(|field| field.0 == tag as u8)?;
        Some(self.rest.remove(at).1)
    }

    pub fn required(&mut self, tag: Tag) -> Result<&'a [u8], Error> {
        (self.optional(tag)).ok_or_else(|| damaged(&format!("it lacks field {}", tag as u8)))
    }

    /// The secret, once it has authenticated the whole record.
    pub fn secret(&mut self) -> Result<&'a [u8], Error> {
        let (secret, found) = (self.required(Tag::Secret)?, self.required(Tag::Mac)?);
        let covered = &self.body[..self.body.len() - found.len()];
        if mac(secret, covered).ct_ne(found).into() {
            return Err(damaged("it was changed after it was written"));
        }
        Ok(secret)
    }

    /// A field that is not understood may limit what the key signs, so none is passed over.
    pub fn finish(self) -> Result<(), Error> {
        match self.rest.first() {
            Some((tag, _)) => Err(newer(format!("field {tag} in this kind of key"))),
            None => Ok(()),
        }
    }
}

/// The record of `fields`, which are in order. One with a secret gets its MAC.
pub(super) fn encode(role: Role, fields: &[(Tag, &[u8])]) -> Result<Secret, Error> {
    let secret = fields.iter().find(|field| field.0 == Tag::Secret);
    let values = fields.iter().map(|field| field.1.len());
    let values = values.chain(secret.map(|_| DIGEST_LEN));
    let len = HEADER_LEN + values.map(|len| FIELD_HEADER_LEN + len).sum::<usize>() + DIGEST_LEN;
    let kind = KINDS.iter().find(|row| row.1 == role);
    let kind = kind.ok_or_else(|| Error::cannot_encode("it is not a key"))?;

    let mut record = Zeroizing::new(Vec::with_capacity(len));
    record.extend(MAGIC);
    record.extend([VERSION, kind.0]);
    record.extend((u32::try_from(len).map_err(Error::cannot_encode)?).to_be_bytes());
    let start_field = |record: &mut Secret, tag: Tag, len: usize| {
        record.push(tag as u8);
        record.extend((len as u32).to_be_bytes());
    };
    for &(tag, value) in fields {
        start_field(&mut record, tag, value.len());
        record.extend(value);
    }
    if let Some((_, secret)) = secret {
        start_field(&mut record, Tag::Mac, DIGEST_LEN);
        let mac = mac(secret, &record);
        record.extend(mac);
    }
    let checksum = checksum(&record);
    record.extend(checksum);
    Ok(record)
}

fn checksum(bytes: &[u8]) -> [u8; DIGEST_LEN] {
    with_clean_stack(|| Sha256::digest(bytes).into())
}

fn mac(secret: &[u8], bytes: &[u8]) -> [u8; DIGEST_LEN] {
    with_clean_stack(|| {
        let mac = Hmac::<Sha256>::new_from_slice(secret).expect("HMAC takes a key of any length");
        mac.chain_update(bytes).finalize().into_bytes().into()
    })
}
