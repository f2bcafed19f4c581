//! Certificates, and files with several PEM blocks.

use hashwood::keyfile::{Error, Kind};

use crate::samples::*;

fn private(seed: u64) -> String {
    pem("PRIVATE KEY", &pkcs8(&key(seed)))
}

fn public(seed: u64) -> String {
    pem("PUBLIC KEY", &spki(&key(seed)))
}

fn issued(seed: u64, subject: &str, issuer: &str) -> String {
    pem(
        "CERTIFICATE",
        &certificate(&spki(&key(seed)), subject, issuer),
    )
}

#[test]
fn related_blocks_give_one_key_in_either_order() {
    let (leaf, middle) = (issued(1, "leaf", "middle"), issued(2, "middle", "root"));
    let ed25519 = sequence(&[&sequence(&[&oid("1.3.101.112")]), &bits(&[9; 32])]);
    let root = pem("CERTIFICATE", &certificate(&ed25519, "root", "root"));
    let request = pem("CERTIFICATE REQUEST", b"request");
    for (mut blocks, kind, certified) in [
        (vec![private(1), private(1)], Kind::PrivateKey, false),
        (vec![private(1), public(1)], Kind::PrivateKey, false),
        (vec![private(1), request], Kind::PrivateKey, false),
        (
            vec![private(1), middle.clone(), leaf.clone()],
            Kind::PrivateKey,
            true,
        ),
        (vec![public(1), leaf.clone()], Kind::PublicKey, true),
        (vec![leaf.clone(), leaf.clone()], Kind::Certificate, true),
        (vec![middle, leaf, root], Kind::Certificate, true),
    ] {
        for _ in 0..2 {
            let file = parse(blocks.concat()).unwrap();
            assert_eq!(file.kind(), kind);
            assert_eq!(file.verifying_key(), key(1).verifying_key());
            let subject = file.certificate().map(|info| info.subject());
            assert_eq!(subject, certified.then_some("CN=leaf"));
            blocks.reverse();
        }
    }
}

#[test]
fn unrelated_keys_are_refused_in_either_order() {
    for [a, b] in [
        [private(1), private(2)],
        [public(1), public(2)],
        [private(1), public(2)],
        [private(1), issued(2, "a", "a")],
        [public(1), issued(2, "a", "a")],
        [public(1), pem("RSA PRIVATE KEY", b"rsa")],
        [issued(1, "a", "a"), issued(2, "b", "b")],
        [issued(1, "a", "a"), issued(2, "a", "a")],
        [issued(1, "a", "root"), issued(2, "b", "root")],
        [issued(1, "a", "b"), issued(2, "b", "a")],
    ] {
        for text in [format!("{a}{b}"), format!("{b}{a}")] {
            let result = parse(&text);
            assert!(matches!(result, Err(Error::Ambiguous { .. })), "{text}");
        }
    }
}

#[test]
fn a_damaged_block_is_not_passed_over() {
    let (whole, other) = (public(1), public(2));
    for damaged in [&other[..60], &other[30..], &other.replace('M', "!")] {
        for text in [format!("{whole}{damaged}"), format!("{damaged}\n{whole}")] {
            assert_says(parse(text), "the PUBLIC KEY block is");
        }
    }
}

#[test]
fn a_private_key_labelled_public_is_refused() {
    let text = pem("PUBLIC KEY", &pkcs8(&key(1)));
    assert_says(parse(text), "mislabelled: it holds a private key");
}

#[test]
fn a_certificate_tells_its_names_and_dates_in_printable_form() {
    let der = certificate(&spki(&key(1)), "Zoë\x1b\u{9b}\u{202e}", "Root, Inc.");
    let file = parse(der).unwrap();
    let info = file.certificate().unwrap();
    assert_eq!(info.subject(), r"CN=Zoë\1b\c2\9b\e2\80\ae");
    assert_eq!(info.issuer(), r"CN=Root\, Inc.");
    assert_eq!(info.not_before(), "2025-01-02T03:04:05Z");
    assert_eq!(info.not_after(), "2055-06-07T08:09:10Z");
    assert_says(file.signing_key(), "is a certificate, not a private key");
}

#[test]
fn a_key_quoted_inside_a_certificate_is_never_used() {
    let der = certificate(&spki(&key(1)), &public(2), "root");
    assert_eq!(parse(&der).unwrap().verifying_key(), key(1).verifying_key());
    assert!(parse(&der[..der.len() - 1]).is_err());
}
