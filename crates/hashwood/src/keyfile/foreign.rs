//! Names the files that people mistake for our keys and signatures.

use super::Kind;
use super::text::split_once;

pub(super) struct Foreign {
    /// A noun phrase with its article.
    pub what: String,
    /// Whether it is a key or a certificate.
    pub is_key: bool,
}

impl Foreign {
    fn new(what: impl Into<String>, is_key: bool) -> Self {
        let what = what.into();
        Self { what, is_key }
    }

    pub fn key(what: &str) -> Self {
        Self::new(what, true)
    }

    pub fn other(what: &str) -> Self {
        Self::new(what, false)
    }
}

/// Describes a standard container whose algorithm we do not have.
pub(super) fn from_oid(oid: &str, kind: Kind) -> String {
    let algorithm = match oid {
        "1.2.840.113549.1.1.1" | "1.2.840.113549.1.1.10" => "an RSA",
        "1.2.840.10045.2.1" => "an EC",
        "1.2.840.10040.4.1" => "a DSA",
        "1.3.101.110" => "an X25519",
        "1.3.101.111" => "an X448",
        "1.3.101.112" => "an Ed25519",
        "1.3.101.113" => "an Ed448",
        "2.16.840.1.101.3.4.3.17" | "2.16.840.1.101.3.4.3.18" | "2.16.840.1.101.3.4.3.19" => {
            "an ML-DSA"
        }
        "2.16.840.1.101.3.4.4.1" | "2.16.840.1.101.3.4.4.2" | "2.16.840.1.101.3.4.4.3" => {
            "an ML-KEM"
        }
        _ => return format!("a {kind} of an unknown algorithm (OID {oid})"),
    };
    format!("{algorithm} {kind}")
}

pub(super) fn from_label(label: &str) -> Foreign {
    match label {
        "RSA PRIVATE KEY" => Foreign::key("an RSA private key"),
        "RSA PUBLIC KEY" => Foreign::key("an RSA public key"),
        "EC PRIVATE KEY" => Foreign::key("an EC private key"),
        "DSA PRIVATE KEY" => Foreign::key("a DSA private key"),
        "OPENSSH PRIVATE KEY" => Foreign::key("an OpenSSH private key"),
        "PGP PRIVATE KEY BLOCK" => Foreign::key("an OpenPGP private key"),
        "PGP PUBLIC KEY BLOCK" => Foreign::key("an OpenPGP public key"),
        "SSH SIGNATURE" => Foreign::other("an OpenSSH signature"),
        "PGP SIGNATURE" => Foreign::other("an OpenPGP signature"),
        "PGP MESSAGE" | "PGP SIGNED MESSAGE" => Foreign::other("an OpenPGP message"),
        "CERTIFICATE REQUEST" | "NEW CERTIFICATE REQUEST" => {
            Foreign::other("a certificate signing request")
        }
        "X509 CRL" => Foreign::other("a certificate revocation list"),
        "CMS" | "PKCS7" => Foreign::other("a CMS message"),
        _ => Foreign::new(
            format!("a PEM block labelled {label}"),
            ["KEY", "PRIVATE", "CERTIFICATE"]
                .iter()
                .any(|word| label.contains(word)),
        ),
    }
}

/// Recognizes normalized text that has no PEM block.
pub(super) fn from_text(text: &[u8]) -> Option<Foreign> {
    /// Each is long enough never to turn up in a raw key or signature.
    const MARKS: [(&str, &str); 12] = [
        ("ssh-ed25519 AAAA", "an OpenSSH public key"),
        ("ssh-rsa AAAA", "an OpenSSH public key"),
        ("ssh-dss AAAA", "an OpenSSH public key"),
        (" AAAAE2VjZHNh", "an OpenSSH public key"),
        ("@openssh.com AAAA", "an OpenSSH public key"),
        ("---- BEGIN SSH2 ", "an SSH key"),
        ("PuTTY-User-Key-File", "a PuTTY private key"),
        ("AGE-SECRET-KEY-", "an age private key"),
        ("\"kty\":\"", "a JSON Web Key"),
        ("\"kty\": \"", "a JSON Web Key"),
        ("Private-Key:", "OpenSSL's description of a private key"),
        ("Public-Key:", "OpenSSL's description of a public key"),
    ];
    let text = text.trim_ascii();
    minisign(text).or_else(|| {
        let found = MARKS.iter().find(|row| split_once(text, row.0).is_some());
        found.map(|row| Foreign::key(row.1))
    })
}

/// The comment is free text, so only the length of the base64 line tells the kinds apart.
fn minisign(text: &[u8]) -> Option<Foreign> {
    let commented = text.starts_with(b"untrusted comment:");
    let mut lines = text.split(|&c| c == b'\n').filter(|line| !line.is_empty());
    let line = lines.nth(commented.into())?;
    match line.len() {
        56 if commented || (text.len() == 56 && text.starts_with(b"RW")) => {
            Some(Foreign::key("a minisign or signify public key"))
        }
        100 if commented => Some(Foreign::other("a minisign or signify signature")),
        _ => commented.then(|| Foreign::key("a minisign or signify private key")),
    }
}

pub(super) fn from_binary(bytes: &[u8]) -> Option<Foreign> {
    Some(match bytes {
        // BER with indefinite lengths, as streaming encoders write it.
        [0x30, 0x80, 6, 9, 0x2a, 0x86, ..] => Foreign::other("a CMS message"),
        [0x30, 0x80, 2, 1, 3, ..] => Foreign::key("a PKCS#12 key store"),
        [0xfe, 0xed, 0xfe, 0xed, ..] => Foreign::key("a Java key store"),
        [0x1f, 0x8b, 8, 0 | 8, ..] => Foreign::other("a gzip archive"),
        [b'P', b'K', 3, 4, ..] => Foreign::other("a zip archive"),
        [0x7f, b'E', b'L', b'F', ..] => Foreign::other("an ELF program"),
        _ if bytes.get(257..262) == Some(b"ustar") => Foreign::other("a tar archive"),
        _ => return openpgp(bytes),
    })
}

/// OpenPGP has no magic number, so its packets (RFC 9580 section 4.2) must fill the file exactly.
fn openpgp(bytes: &[u8]) -> Option<Foreign> {
    let (tag, body, mut rest) = openpgp_packet(bytes)?;
    while !rest.is_empty() {
        rest = openpgp_packet(rest)?.2;
    }
    match (tag, body) {
        (2, [4..=6, 0 | 1, 1..=31, 1..=15, ..]) => Some(Foreign::other("an OpenPGP signature")),
        (5, [4..=6, _, _, _, _, 1..=31, ..]) => Some(Foreign::key("an OpenPGP private key")),
        (6, [4..=6, _, _, _, _, 1..=31, ..]) => Some(Foreign::key("an OpenPGP public key")),
        _ => None,
    }
}

/// The tag and body of the first packet, and what follows it.
fn openpgp_packet(bytes: &[u8]) -> Option<(u8, &[u8], &[u8])> {
    let number = |digits: &[u8]| digits.iter().fold(0, |sum, &d| sum << 8 | usize::from(d));
    let (&first, rest) = bytes.split_first()?;
    let (tag, len, rest) = match (first >> 6, rest) {
        (2, _) => {
            let (len, rest) = rest.split_at_checked(*[1, 2, 4].get(usize::from(first & 3))?)?;
            (first >> 2 & 15, number(len), rest)
        }
        (3, [len @ 0..192, rest @ ..]) => (first & 63, usize::from(*len), rest),
        (3, [high @ 192..224, low, rest @ ..]) => {
            (first & 63, number(&[high - 192, *low]) + 192, rest)
        }
        (3, [255, a, b, c, d, rest @ ..]) => (first & 63, number(&[*a, *b, *c, *d]), rest),
        _ => return None,
    };
    let (body, rest) = rest.split_at_checked(len)?;
    Some((tag, body, rest))
}
