//! Tells DER structures apart by their shape, since a DER file has no label.

use der::asn1::AnyRef;
use der::{Decode, Reader, SliceReader, Tag, Tagged};
use subtle::{Choice, ConstantTimeEq};

use super::foreign::Foreign;
use super::scan::Role;

pub(super) enum Shape {
    Standard(Role),
    Foreign(Foreign),
}

/// The shape of the structure that starts `bytes`, and its length.
pub(super) fn shape(bytes: &[u8]) -> Option<(Shape, usize)> {
    use Tag::{BitString, Integer, ObjectIdentifier, OctetString, Sequence};
    let key = |what| Shape::Foreign(Foreign::key(what));
    let other = |what| Shape::Foreign(Foreign::other(what));

    let (outer, rest) = AnyRef::from_der_partial(bytes).ok()?;
    let (tags, values) = fields(outer)?;
    let inner = |index: usize| fields(values[index]).map(|(tags, _)| tags);
    let names_algorithm = |index| inner(index).is_some_and(|t| t.starts_with(&[ObjectIdentifier]));
    let shape = match tags[..] {
        [Integer, Sequence, OctetString, ..] if names_algorithm(1) => {
            Shape::Standard(Role::Private)
        }
        [Sequence, OctetString] if names_algorithm(0) => Shape::Standard(Role::Encrypted),
        [Sequence, BitString] if names_algorithm(0) => Shape::Standard(Role::Public),
        [Sequence, Sequence, BitString] if names_algorithm(1) => match inner(0)?[..] {
            [Tag::ContextSpecific { .. }, ..] | [Integer, Sequence, Sequence, Sequence, ..] => {
                Shape::Standard(Role::Certificate)
            }
            [Integer, Sequence, Sequence] | [Integer, _, _, Tag::ContextSpecific { .. }] => {
                other("a certificate signing request")
            }
            _ => other("a certificate revocation list"),
        },
        [ObjectIdentifier, Tag::ContextSpecific { .. }] => other("a CMS message"),
        [Integer, Sequence, ..] if names_algorithm(1) => key("a PKCS#12 key store"),
        [Integer, OctetString, ..] if values[0].value() == [1] => key("an EC private key"),
        // The integers of P-521 have at most 66 bytes; an RSA modulus has more.
        [Integer, Integer] if values[0].value().len() > 66 => key("an RSA public key"),
        [Integer, Integer] if values[1].value().len() >= 20 => other("an ECDSA signature"),
        _ if tags == [Integer; 6] => key("a DSA private key"),
        _ if tags.starts_with(&[Integer; 9]) => key("an RSA private key"),
        _ => return None,
    };
    Some((shape, bytes.len() - rest.len()))
}

fn fields(sequence: AnyRef<'_>) -> Option<(Vec<Tag>, Vec<AnyRef<'_>>)> {
    if sequence.tag() != Tag::Sequence {
        return None;
    }
    let mut reader = SliceReader::new(sequence.value()).ok()?;
    let mut values = Vec::new();
    while !reader.is_finished() {
        values.push(AnyRef::decode(&mut reader).ok()?);
    }
    Some((values.iter().map(Tagged::tag).collect(), values))
}

/// Whether `bytes` start as one of our DER keys or certificates does, whatever follows. They may
/// instead be a raw private key, so this takes constant time.
pub(super) fn starts_like_key(bytes: &[u8]) -> bool {
    /// The OIDs of HSS, of PKIX's and NIST's signature algorithms, and of PKCS#5, all but the
    /// first without their last arc.
    const ARCS: [&[u8]; 4] = [
        b"\x06\x0b\x2a\x86\x48\x86\xf7\x0d\x01\x09\x10\x03\x11",
        b"\x06\x08\x2b\x06\x01\x05\x05\x07\x06",
        b"\x06\x09\x60\x86\x48\x01\x65\x03\x04\x03",
        b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x05",
    ];
    let head = &bytes[..bytes.len().min(56)];
    let mut found = Choice::from(0);
    for arc in ARCS {
        for window in head.windows(arc.len()) {
            found |= window.ct_eq(arc);
        }
    }
    found.into()
}
