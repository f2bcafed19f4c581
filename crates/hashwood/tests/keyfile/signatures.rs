//! Signature files.

use hashwood::keyfile::{self, looks_like_key};
use hashwood_testkit::Rng;

use crate::samples::*;

#[test]
fn a_signature_loads_raw_or_as_text() {
    let raw = key(1).sign(b"message").unwrap().as_bytes().to_vec();
    let url_safe = base64(&raw).replace('+', "-").replace('/', "_");
    let mut files = vec![("raw", raw.clone())];
    for text in [
        wrap(&hex::encode(&raw), 60),
        format!("0x{}\n", hex::encode_upper(&raw)),
        wrap(&base64(&raw), 76),
        url_safe.replace('=', ""),
    ] {
        files.extend(as_saved(&text));
    }
    for (how, file) in files {
        let signature = keyfile::signature(&file, ALGORITHM).unwrap();
        assert!(signature.as_bytes() == raw, "{how}");
    }
    for file in [hex::encode(&raw).into(), base64(&raw).into(), raw] {
        assert!(!looks_like_key(&file));
        assert_says(parse(&file), "is a signature");
        assert_says(parse_as(ALGORITHM, &file), "is a signature");
    }
}

#[test]
fn a_signature_of_any_other_length_stays_invalid() {
    let key = key(1);
    let raw = key.sign(b"message").unwrap().as_bytes().to_vec();
    let verify = |file: &[u8]| {
        let signature = keyfile::signature(file, ALGORITHM).unwrap();
        key.verifying_key().verify(b"message", &signature)
    };
    verify(&raw).unwrap();

    let public = pem("PUBLIC KEY", &spki(&key));
    let tails: [&[u8]; 6] = [b"\n", b"\r\n", b" ", b"\0", &raw, public.as_bytes()];
    let mut files = tails.map(|tail| [&raw[..], tail].concat()).to_vec();
    files.push([&b"\xef\xbb\xbf"[..], &raw].concat());
    files.extend([0, 1, 32, 64, raw.len() - 1].map(|len| raw[..len].to_vec()));
    for text in [hex::encode(&raw), base64(&raw)] {
        files.extend(["0", "00", "AAAA", "!"].map(|tail| format!("{text}{tail}").into_bytes()));
    }
    for file in files {
        assert!(verify(&file).unwrap_err().is_invalid_signature());
    }
}

#[test]
fn a_raw_signature_is_taken_whatever_it_starts_with() {
    let starts: [&[u8]; 4] = [
        b"\xff\xfe",
        b"\x7fELF",
        b"-----BEGIN PUBLIC KEY-----",
        b"\x30\x06\x02\x01\x01\x04\x01\x00",
    ];
    for start in starts {
        let mut raw = Rng::new(1).bytes(ALGORITHM.signature_len());
        raw[..start.len()].copy_from_slice(start);
        assert!(keyfile::signature(&raw, ALGORITHM).unwrap().as_bytes() == raw);
    }
}

#[test]
fn a_key_given_as_a_signature_is_named() {
    let key = key(1);
    for (label, der, what) in [
        ("PRIVATE KEY", pkcs8(&key), "a private key"),
        ("PUBLIC KEY", spki(&key), "a public key"),
        (
            "CERTIFICATE",
            certificate(&spki(&key), "a", "a"),
            "a certificate",
        ),
    ] {
        for file in [pem(label, &der).into(), base64(&der).into(), der] {
            let words = format!("this is {what}, not an SLH-DSA-SHA2-128f signature");
            assert_says(keyfile::signature(&file, ALGORITHM), &words);
        }
    }
}
