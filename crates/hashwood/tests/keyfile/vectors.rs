//! The keys and certificates of RFC 9909 and of the IETF hackathon's implementations.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use der::{Decode, Encode};
use hashwood::keyfile::{Format, Kind};
use hashwood::{Algorithm, Signature, SigningKey, VerifyingKey};
use hashwood_testkit::vectors;
use x509_cert::certificate::{CertificateInner, Raw};

use crate::samples::*;
use crate::wrong_kind::assert_named;

fn read(path: impl AsRef<Path>) -> Vec<u8> {
    fs::read(path).unwrap()
}

fn unarmour(path: impl AsRef<Path>) -> Vec<u8> {
    let text = fs::read_to_string(path).unwrap();
    let body: String = text.lines().filter(|l| !l.starts_with('-')).collect();
    let mut der = body.into_bytes();
    <base64ct::Base64 as base64ct::Encoding>::decode_in_place(&mut der)
        .unwrap()
        .to_vec()
}

/// Checks that `issuer` signed the certificate, and not a changed one.
fn assert_signed(certificate: &[u8], issuer: &VerifyingKey) {
    let certificate = CertificateInner::<Raw>::from_der(certificate).unwrap();
    let mut tbs = certificate.tbs_certificate().to_der().unwrap();
    let signature = Signature::from_bytes(certificate.signature().raw_bytes());
    // One vendor names the pure algorithm in the key and the pre-hash one in the signature.
    let algorithm = Algorithm::from_oid(&certificate.signature_algorithm().oid.to_string());
    let key = VerifyingKey::from_bytes(algorithm.unwrap(), &issuer.to_bytes()).unwrap();
    key.verify(&tbs, &signature).unwrap();
    tbs[20] ^= 1;
    let error = key.verify(&tbs, &signature).unwrap_err();
    assert!(error.is_invalid_signature());
}

#[test]
fn rfc_9909_examples_load_and_are_written_back_unchanged() {
    let Some(folder) = vectors("x509/rfc9909") else {
        return;
    };
    let path = |extension| folder.join(format!("id-slh-dsa-sha2-128s.{extension}"));
    let key = SigningKey::from_pem(read(path("priv"))).unwrap();
    assert_eq!(key.algorithm(), Algorithm::SLH_DSA_SHA2_128S);
    key.validate().unwrap();
    let public = key.verifying_key();
    for extension in ["priv", "pub", "pem"] {
        let loaded = VerifyingKey::from_pem(read(path(extension)));
        assert_eq!(loaded.unwrap(), public);
    }
    assert_eq!(key.to_pem().unwrap().as_bytes(), read(path("priv")));
    assert_eq!(public.to_pem().unwrap().as_bytes(), read(path("pub")));
    assert_signed(&unarmour(path("pem")), &public);
}

fn hackathon(suffix: &str) -> Option<Vec<PathBuf>> {
    let vendors = fs::read_dir(vectors("x509/hackathon")?).unwrap();
    let files = vendors.flat_map(|vendor| fs::read_dir(vendor.unwrap().path()).unwrap());
    let paths = files.map(|file| file.unwrap().path());
    Some(Vec::from_iter(
        paths.filter(|path| path.to_str().unwrap().ends_with(suffix)),
    ))
}

#[test]
fn hackathon_keys_match_their_certificates() {
    let Some(certificates) = hackathon("_ta.der") else {
        return;
    };
    let mut algorithms = HashSet::new();
    for path in &certificates {
        println!("{}", path.display());
        let certificate = parse(read(path)).unwrap();
        assert_eq!(certificate.kind(), Kind::Certificate);
        assert_eq!(certificate.format(), Format::Der);
        let public = certificate.verifying_key();
        assert_signed(&read(path), &public);

        let private = path.to_str().unwrap().replace("_ta.der", "_priv.der");
        let key = SigningKey::from_pem(read(&private)).unwrap();
        key.validate().unwrap();
        assert_eq!(key.verifying_key().to_bytes(), public.to_bytes());
        let oid = key.algorithm().oid().unwrap();
        assert!(private.ends_with(&format!("{oid}_priv.der")));
        algorithms.insert(key.algorithm());
    }
    assert_eq!((certificates.len(), algorithms.len()), (47, 24));
}

#[test]
fn a_chain_gives_its_leaf() {
    let Some(folder) = vectors("x509/botan") else {
        return;
    };
    let [root, leaf] = ["slh-dsa-root.pem", "slh-dsa-leaf.pem"].map(|name| folder.join(name));
    let key = |file: &[u8]| VerifyingKey::from_pem(file).unwrap();
    assert_signed(&unarmour(&leaf), &key(&read(&root)));
    let (root, leaf) = (read(root), read(leaf));
    assert_ne!(key(&leaf), key(&root));
    assert_eq!(key(&[&root[..], &leaf].concat()), key(&leaf));
}

#[test]
fn other_schemes_and_messages_are_named() {
    let Some(folder) = vectors("x509") else {
        return;
    };
    for (name, what) in [
        ("rfc9802/hss_cert.pem", "an HSS/LMS certificate"),
        ("rfc9802/xmss_cert.pem", "an XMSS certificate"),
        ("rfc9802/xmssmt_cert.pem", "an XMSS^MT certificate"),
        ("botan/xmss_isara_root.pem", "an XMSS certificate"),
        ("rfc9708/hss-public-key.der", "an HSS/LMS public key"),
    ] {
        assert_named(&read(folder.join(name)), what, true);
    }
    let messages = hackathon("_signed_attrs.der").unwrap();
    assert_eq!(messages.len(), 20);
    for path in messages {
        assert_named(&read(path), "a CMS message", false);
    }
}
