//! Files that are not what was asked for. Those that OpenSSL makes are tested with it.

use hashwood::keyfile::{self, Error, looks_like_key};

use crate::samples::*;

#[test]
fn the_files_of_other_tools_are_named() {
    let armoured = |label| pem(label, b"contents").into_bytes();
    let ssh = [&b"\0\0\0\x0bssh-ed25519\0\0\0\x20"[..], &[7; 32]].concat();
    let minisign = |len: usize| base64(&[&b"Ed"[..], &vec![0x55; len - 2]].concat());
    let commented = |len| format!("untrusted comment: any\r\n{}\r\n", minisign(len)).into_bytes();
    let packet =
        |first: u8, start: &[u8]| [&[first, 51], start, &[0xaa; 51][start.len()..]].concat();
    let pgp_key = |first| [packet(first, &[4, 1, 2, 3, 4, 22]), packet(0xb4, b"Alex")].concat();

    let keys = [
        (armoured("OPENSSH PRIVATE KEY"), "an OpenSSH private key"),
        (
            format!("ssh-ed25519 {} alex@example.org\n", base64(&ssh)).into(),
            "an OpenSSH public key",
        ),
        (armoured("PGP PUBLIC KEY BLOCK"), "an OpenPGP public key"),
        (armoured("PGP PRIVATE KEY BLOCK"), "an OpenPGP private key"),
        (pgp_key(0x98), "an OpenPGP public key"),
        (pgp_key(0xc5), "an OpenPGP private key"),
        (commented(42), "a minisign or signify public key"),
        (minisign(42).into(), "a minisign or signify public key"),
        (commented(158), "a minisign or signify private key"),
        (b"AGE-SECRET-KEY-1QQQ\n".to_vec(), "an age private key"),
        (br#"{"kty": "EC"}"#.to_vec(), "a JSON Web Key"),
        (
            armoured("NEWER PRIVATE KEY"),
            "a PEM block labelled NEWER PRIVATE KEY",
        ),
    ];
    let others = [
        (armoured("PGP SIGNATURE"), "an OpenPGP signature"),
        (packet(0x88, &[4, 0, 22, 10]), "an OpenPGP signature"),
        (armoured("SSH SIGNATURE"), "an OpenSSH signature"),
        (commented(74), "a minisign or signify signature"),
        (b"\x1f\x8b\x08\0data".to_vec(), "a gzip archive"),
    ];
    for (files, is_key) in [(&keys[..], true), (&others[..], false)] {
        for (file, what) in files {
            assert_named(file, what, is_key);
            assert_says(keyfile::signature(file, ALGORITHM), what);
        }
    }
}

#[track_caller]
pub fn assert_named(file: &[u8], what: &str, is_key: bool) {
    for result in [parse(file), parse_as(ALGORITHM, file)] {
        assert!(matches!(result, Err(Error::WrongKind { .. })), "{what}");
        assert_says(result, &format!("this is {what}, not"));
    }
    assert_eq!(looks_like_key(file), is_key, "{what}");
    let as_signature = keyfile::signature(file, ALGORITHM);
    assert!(
        matches!(as_signature, Err(Error::WrongKind { .. })),
        "{what}"
    );
}

#[test]
fn a_key_inside_another_file_is_not_used() {
    let public = pem("PUBLIC KEY", &spki(&key(1)));
    let tar = [&[0; 257][..], b"ustar", &[0; 250]].concat();
    for (head, what) in [
        (&tar[..], "a tar archive"),
        (b"PK\x03\x04", "a zip archive"),
        (b"\x7fELF", "an ELF program"),
        (b"\x30\x82\x10\x00", "DER key or certificate is cut short"),
    ] {
        assert_says(parse([head, public.as_bytes()].concat()), what);
    }
}

#[test]
fn files_with_no_key_say_so() {
    for (file, words) in [
        (&b""[..], "is empty"),
        (b" \r\n", "is empty"),
        (b"\xff\xfe\r\0\n\0", "is empty"),
        (b"Release notes, version 2.\n", "text with no key"),
        (&[0; 100], "100 bytes of binary data"),
        (&[0x9c; 100], "100 bytes of binary data"),
    ] {
        assert_says(parse(file), words);
        assert_says(parse_as(ALGORITHM, file), words);
        assert!(!looks_like_key(file));
    }
}

#[test]
fn a_cut_key_says_so_and_is_still_protected() {
    let key = key(1);
    for (label, der) in [("PRIVATE KEY", pkcs8(&key)), ("PUBLIC KEY", spki(&key))] {
        let text = pem(label, &der);
        let text = text.trim_end().as_bytes();
        let cuts = ("-----BEGIN ".len()..text.len()).map(|len| text[..len].to_vec());
        let lost_lines = (17..der.len()).map(|len| pem(label, &der[..len]).into_bytes());
        let der_cuts = (17..der.len()).map(|len| der[..len].to_vec());
        for file in cuts.chain(lost_lines).chain(der_cuts) {
            assert_says(parse_as(ALGORITHM, &file), "cut short");
            assert!(looks_like_key(&file));
        }
    }
}
