//! The public keys and signatures of LMS, HSS, XMSS and XMSS^MT.

use hashwood::keyfile::{self, Error, Format, Kind, looks_like_key, signature_algorithms};
use hashwood::{Algorithm, Options, hazmat};

use crate::samples::*;

const HSS: &str = "1.2.840.113549.1.9.16.3.17";
const NAMES: [&str; 6] = [
    "LMS-SHA256-H5-W4",
    "LMS-SHAKE256-192-H5-W8",
    "HSS-SHA256-H5-W2",
    "HSS-SHA256-192-H5-W4,H5-W1,H5-W8",
    "XMSS-SHA2_10_192",
    "XMSSMT-SHA2_20/4_512",
];

fn named(name: &str) -> Algorithm {
    name.parse().unwrap()
}

fn container(id: &str, key: &[u8]) -> Vec<u8> {
    sequence(&[&sequence(&[&oid(id)]), &bits(key)])
}

#[test]
fn public_keys_round_trip_in_every_format() {
    for name in NAMES {
        let key = counted(name).verifying_key();
        for format in [Format::Pem, Format::Der, Format::Raw, Format::Hex] {
            let bytes = keyfile::encode_public(&key, format).unwrap();
            let file = parse_as(named(name), &bytes).unwrap();
            assert_eq!((file.kind(), file.format()), (Kind::PublicKey, format));
            assert_eq!(
                (file.algorithm(), file.verifying_key()),
                (named(name), key.clone())
            );
            assert!(looks_like_key(&bytes), "{name} {format}");
            match format {
                Format::Pem | Format::Der => assert_eq!(parse(bytes).unwrap().verifying_key(), key),
                _ => assert!(matches!(parse(bytes), Err(Error::AlgorithmNeeded))),
            }
        }
    }
}

#[test]
fn a_one_level_key_has_two_forms() {
    let [lms, hss] = ["LMS-SHA256-H5-W4", "HSS-SHA256-H5-W4"].map(named);
    let key = counted("LMS-SHA256-H5-W4");
    let bare = key.verifying_key().to_bytes();
    let counted_form = [&[0, 0, 0, 1], &bare[..]].concat();
    let der = keyfile::encode_public(&key.verifying_key(), Format::Der).unwrap();
    assert_eq!(der, container(HSS, &counted_form));
    for file in [&bare, &counted_form, &der, key.to_pem().unwrap().as_bytes()] {
        let raw = |algorithm| {
            parse_as(algorithm, file)
                .unwrap()
                .verifying_key()
                .to_bytes()
        };
        assert_eq!((&raw(lms), &raw(hss)), (&bare, &counted_form));
        for other in ["LMS-SHA256-H5-W8", "HSS-SHA256-H5-W4,H5-W4"] {
            assert_says(parse_as(named(other), file), &format!(", not {other}"));
        }
        assert!(parse_as(named("XMSS-SHA2_10_256"), file).is_err());
    }
}

#[test]
fn older_containers_are_read() {
    for (name, ids) in [
        ("HSS-SHA256-H5-W2", [HSS, HSS]),
        (
            "XMSS-SHA2_10_192",
            ["1.3.6.1.5.5.7.6.34", "0.4.0.127.0.15.1.1.13.0"],
        ),
        (
            "XMSSMT-SHA2_20/4_512",
            ["1.3.6.1.5.5.7.6.35", "0.4.0.127.0.15.1.1.14.0"],
        ),
    ] {
        let key = counted(name).verifying_key();
        let raw = key.to_bytes();
        assert_eq!(
            keyfile::encode_public(&key, Format::Der).unwrap(),
            container(ids[0], &raw)
        );
        for id in ids {
            for form in [raw.clone(), octets(&raw)] {
                assert_eq!(
                    parse(container(id, &form)).unwrap().algorithm(),
                    named(name)
                );
                assert_eq!(parse(container(id, &form)).unwrap().verifying_key(), key);
            }
            let longer = [&raw[..], &[0]].concat();
            for wrong in [
                &raw[..raw.len() - 1],
                &longer,
                &raw[..4],
                &[],
                &octets(&octets(&raw)),
            ] {
                assert_says(parse(container(id, wrong)), "public key is damaged");
            }
            let private = sequence(&[&integer(0), &sequence(&[&oid(id)]), &octets(&raw)]);
            assert_says(parse(private), "count can't be taken over");
        }
    }
}

#[test]
fn signatures_load_raw_or_as_text_and_name_their_set() {
    for name in NAMES {
        let key = counted(name);
        let public = parse(key.verifying_key().to_pem().unwrap()).unwrap();
        for leaf in [0, 10, 31] {
            let signature = hazmat::sign_at(&key, leaf, b"m", &Options::new()).unwrap();
            let raw = signature.as_bytes();
            let texts = [wrap(&hex::encode(raw), 60), wrap(&base64(raw), 76)];
            let saved = texts
                .iter()
                .flat_map(|text| as_saved(text).into_iter().step_by(6));
            for (how, file) in saved.chain([("raw", raw.to_vec())]) {
                for algorithm in [key.algorithm(), public.algorithm()] {
                    assert_eq!(keyfile::signature(&file, algorithm).unwrap(), signature);
                }
                assert!(
                    signature_algorithms(&file).contains(&named(name)),
                    "{name} {how}"
                );
                assert!(!looks_like_key(&file));
            }
            assert_says(parse(raw), "is a signature");
            let cut = raw[..raw.len() - 1].to_vec();
            for wrong in [
                cut,
                [raw, b"\n"].concat(),
                [raw, b"\0"].concat(),
                raw[..9].to_vec(),
            ] {
                let wrong = keyfile::signature(&wrong, public.algorithm()).unwrap();
                let error = public.verifying_key().verify(b"m", &wrong).unwrap_err();
                assert!(error.is_invalid_signature());
                assert_eq!(signature_algorithms(wrong.as_bytes()), []);
            }
        }
        let der = keyfile::encode_public(&public.verifying_key(), Format::Der).unwrap();
        let certified = certificate(&der, "a", "a");
        for (file, what) in [
            (key.to_pem().unwrap().as_bytes(), "a private key"),
            (&der, "a public key"),
            (&certified, "a certificate"),
        ] {
            assert_says(keyfile::signature(file, public.algorithm()), what);
        }
    }
}
