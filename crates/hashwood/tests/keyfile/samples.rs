//! Builds files for the tests, without the code under test.

use base64ct::{Base64, Encoding};
use der::Encode;
use der::asn1::ObjectIdentifier;
use hashwood::keyfile::{Error, Hints, KeyFile};
use hashwood::{Algorithm, CountedKey, Options, SigningKey};
use hashwood_testkit::Rng;

pub const ALGORITHM: Algorithm = Algorithm::SLH_DSA_SHA2_128F;

pub fn key(seed: u64) -> SigningKey {
    SigningKey::from_seed(ALGORITHM, &Rng::new(seed).bytes(ALGORITHM.seed_len())).unwrap()
}

pub fn counted(name: &str) -> CountedKey {
    let algorithm: Algorithm = name.parse().unwrap();
    let seed = Vec::from_iter(0..algorithm.seed_len() as u8);
    CountedKey::from_seed_with(algorithm, &seed, &Options::new()).unwrap()
}

pub fn unarmoured(pem: &[u8]) -> Vec<u8> {
    let lines = pem.split(|&c| c == b'\n').filter(|l| !l.starts_with(b"-"));
    let mut body: Vec<u8> = lines.flatten().copied().collect();
    Base64::decode_in_place(&mut body).unwrap().to_vec()
}

pub fn parse(file: impl AsRef<[u8]>) -> Result<KeyFile, Error> {
    KeyFile::parse(file.as_ref(), &Hints::new())
}

pub fn parse_as(algorithm: Algorithm, file: impl AsRef<[u8]>) -> Result<KeyFile, Error> {
    KeyFile::parse(file.as_ref(), &Hints::new().algorithm(algorithm))
}

#[track_caller]
pub fn assert_says<T>(result: Result<T, Error>, words: &str) {
    let Err(error) = result else {
        panic!("accepted, instead of saying {words:?}");
    };
    assert!(
        error.to_string().contains(words),
        "\"{error}\" does not say {words:?}"
    );
}

pub fn tlv(tag: u8, value: &[u8]) -> Vec<u8> {
    let [high, low] = u16::try_from(value.len()).unwrap().to_be_bytes();
    match value.len() {
        0..128 => [&[tag, low], value].concat(),
        128..256 => [&[tag, 0x81, low], value].concat(),
        _ => [&[tag, 0x82, high, low], value].concat(),
    }
}

pub fn sequence(fields: &[&[u8]]) -> Vec<u8> {
    tlv(0x30, &fields.concat())
}

pub fn integer(value: u128) -> Vec<u8> {
    value.to_der().unwrap()
}

pub fn octets(bytes: &[u8]) -> Vec<u8> {
    tlv(4, bytes)
}

pub fn bits(bytes: &[u8]) -> Vec<u8> {
    tlv(3, &[&[0], bytes].concat())
}

pub fn oid(dotted: &str) -> Vec<u8> {
    ObjectIdentifier::new(dotted).unwrap().to_der().unwrap()
}

pub fn identifier(key: &SigningKey) -> Vec<u8> {
    sequence(&[&oid(key.algorithm().oid().unwrap())])
}

pub fn pkcs8(key: &SigningKey) -> Vec<u8> {
    sequence(&[&integer(0), &identifier(key), &octets(&key.to_bytes())])
}

pub fn spki(key: &SigningKey) -> Vec<u8> {
    sequence(&[&identifier(key), &bits(&key.verifying_key().to_bytes())])
}

/// A certificate whose signature is filler, which reading it does not check.
pub fn certificate(spki: &[u8], subject: &str, issuer: &str) -> Vec<u8> {
    let name = |text: &str| {
        let common_name = sequence(&[&oid("2.5.4.3"), &tlv(12, text.as_bytes())]);
        sequence(&[&tlv(0x31, &common_name)])
    };
    let algorithm = sequence(&[&oid(ALGORITHM.oid().unwrap())]);
    let validity = sequence(&[&tlv(23, b"250102030405Z"), &tlv(24, b"20550607080910Z")]);
    let tbs = sequence(&[
        &tlv(0xa0, &integer(2)),
        &integer(7),
        &algorithm,
        &name(issuer),
        &validity,
        &name(subject),
        spki,
    ]);
    sequence(&[&tbs, &algorithm, &bits(&[0x55; 40])])
}

pub fn base64(bytes: &[u8]) -> String {
    Base64::encode(bytes, &mut vec![0; 2 * bytes.len() + 4])
        .unwrap()
        .to_owned()
}

pub fn wrap(text: &str, width: usize) -> String {
    let lines = text.as_bytes().chunks(width);
    lines
        .map(|line| format!("{}\n", str::from_utf8(line).unwrap()))
        .collect()
}

pub fn pem(label: &str, der: &[u8]) -> String {
    let body = wrap(&base64(der), 64);
    format!("-----BEGIN {label}-----\n{body}-----END {label}-----\n")
}

/// `text` as various editors, shells and configuration files leave it.
pub fn as_saved(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    };
    let indent = |by: &str| -> String { text.lines().map(|l| format!("{by}{l} \n")).collect() };
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let json = format!("\"{}\"", crlf.escape_debug()).replace('/', "\\/");
    vec![
        ("unchanged", text.into()),
        ("no last line end", text.trim_end().into()),
        ("CRLF", crlf.clone().into()),
        ("CR", text.replace('\n', "\r").into()),
        ("blank lines", text.replace('\n', "\n\n").into()),
        ("BOM", marked.clone().into()),
        ("UTF-16LE with BOM", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE with BOM", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16LE", utf16(&crlf, u16::to_le_bytes)),
        ("UTF-16BE", utf16(text, u16::to_be_bytes)),
        ("spaces", indent("    ").into()),
        ("tabs", indent("\t").into()),
        ("no-break spaces", indent("\u{a0}\u{a0}").into()),
        ("no-break spaces within", text.replace(' ', "\u{a0}").into()),
        ("one line", text.replace('\n', "").into()),
        ("one line with spaces", text.replace('\n', " ").into()),
        ("literal \\n", text.replace('\n', "\\n").into()),
        ("escaped twice", text.replace('\n', "\\\\n").into()),
        ("JSON string", json.into()),
        ("C string", format!("{text}\0").into()),
    ]
}
