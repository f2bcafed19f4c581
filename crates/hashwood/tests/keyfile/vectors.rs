//! The keys and certificates of RFC 9909 and of the IETF hackathon's implementations.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use der::{Decode, Encode};
use hashwood::keyfile::{self, Format, Kind};
use hashwood::{Algorithm, Signature, SigningKey, VerifyingKey};
use hashwood_testkit::vectors;
use x509_cert::certificate::{CertificateInner, Raw};

use crate::samples::*;
use crate::wrong_kind::assert_named;

fn read(path: impl AsRef<Path>) -> Vec<u8> {
    fs::read(path).unwrap()
}

fn unarmour(path: impl AsRef<Path>) -> Vec<u8> {
    unarmoured(&read(path))
}

/// Checks that `issuer` signed the certificate, and not a changed one.
fn assert_signed(certificate: &[u8], issuer: &VerifyingKey) {
    let certificate = CertificateInner::<Raw>::from_der(certificate).unwrap();
    let mut tbs = certificate.tbs_certificate().to_der().unwrap();
    let signature = Signature::from_bytes(certificate.signature().raw_bytes());
    // One vendor names the pure algorithm in the key and the pre-hash one in the signature.
    let algorithm = Algorithm::from_oid(&certificate.signature_algorithm().oid.to_string());
    let key = match issuer.algorithm().is_counted() {
        true => issuer.clone(),
        false => VerifyingKey::from_bytes(algorithm.unwrap(), &issuer.to_bytes()).unwrap(),
    };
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
fn stateful_certificates_load_and_are_self_signed() {
    let Some(folder) = vectors("x509") else {
        return;
    };
    for (name, algorithm, is_current) in [
        ("rfc9802/hss_cert.pem", "HSS-SHA256-H5-W8", true),
        ("rfc9802/xmss_cert.pem", "XMSS-SHA2_10_256", true),
        ("rfc9802/xmssmt_cert.pem", "XMSSMT-SHA2_20/2_256", true),
        ("botan/xmss_isara_root.pem", "XMSS-SHA2_10_256", false),
        (
            "botan/xmss_bouncycastle_sha256_10_root.pem",
            "XMSS-SHA2_10_256",
            false,
        ),
    ] {
        let key = VerifyingKey::from_pem(read(folder.join(name))).unwrap();
        assert_eq!(key.algorithm().to_string(), algorithm);
        let der = unarmour(folder.join(name));
        assert_eq!(VerifyingKey::from_pem(&der).unwrap(), key);
        assert_signed(&der, &key);

        let certificate = CertificateInner::<Raw>::from_der(&der).unwrap();
        let theirs = certificate.tbs_certificate().subject_public_key_info();
        let ours = keyfile::encode_public(&key, Format::Der).unwrap();
        assert_eq!(ours == theirs.to_der().unwrap(), is_current, "{name}");
    }
}

#[test]
fn a_wrapped_hss_key_is_read_and_written_bare() {
    let Some(folder) = vectors("x509/rfc9708") else {
        return;
    };
    let old = read(folder.join("hss-public-key.der"));
    let key = VerifyingKey::from_pem(&old).unwrap();
    let raw = &old[old.len() - 60..];
    assert_eq!(key.to_bytes(), raw);
    let identifier = sequence(&[&oid("1.2.840.113549.1.9.16.3.17")]);
    let new = keyfile::encode_public(&key, Format::Der).unwrap();
    assert_eq!(new, sequence(&[&identifier, &bits(raw)]));
}

#[test]
fn messages_are_named() {
    if vectors("x509").is_none() {
        return;
    }
    let messages = hackathon("_signed_attrs.der").unwrap();
    assert_eq!(messages.len(), 20);
    for path in messages {
        assert_named(&read(path), "a CMS message", false);
    }
}
