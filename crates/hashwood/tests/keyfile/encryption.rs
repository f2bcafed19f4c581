//! Passphrases, and the limits on what an encrypted key may demand.

use aes::Aes128;
use cbc::cipher::block_padding::Pkcs7;
use cbc::cipher::{BlockModeEncrypt, KeyIvInit};
use hashwood::SigningKey;
use hashwood::keyfile::{self, Error, Format, Hints, KeyFile};

use crate::samples::*;

const SALT: &[u8] = b"saltsalt";
const AES_128: &str = "2.16.840.1.101.3.4.1.2";
const TRIPLE_DES: &str = "1.2.840.113549.3.7";

fn pbkdf2(salt: &[u8], rounds: u128, more: &[u8]) -> Vec<u8> {
    let params = sequence(&[&octets(salt), &integer(rounds), more]);
    sequence(&[&oid("1.2.840.113549.1.5.12"), &params])
}

pub fn scrypt(n: u128, r: u128, p: u128) -> Vec<u8> {
    let params = sequence(&[&octets(SALT), &integer(n), &integer(r), &integer(p)]);
    sequence(&[&oid("1.3.6.1.4.1.11591.4.11"), &params])
}

fn envelope(kdf: &[u8], cipher: &str, iv: &[u8], data: &[u8]) -> Vec<u8> {
    let params = sequence(&[kdf, &sequence(&[&oid(cipher), &octets(iv)])]);
    let scheme = sequence(&[&oid("1.2.840.113549.1.5.13"), &params]);
    sequence(&[&scheme, &octets(data)])
}

pub fn demanding(kdf: &[u8]) -> Vec<u8> {
    envelope(kdf, AES_128, &[0; 16], &[0; 96])
}

/// `der` under the passphrase "right" and one round of PBKDF2, so that tries are quick.
pub fn weakly_encrypted(der: &[u8]) -> Vec<u8> {
    let key = pbkdf2::pbkdf2_hmac_array::<sha1::Sha1, 16>(b"right", SALT, 1);
    let mut buffer = [der, &[0; 16]].concat();
    let data = cbc::Encryptor::<Aes128>::new(&key.into(), &[7; 16].into())
        .encrypt_padded::<Pkcs7>(&mut buffer, der.len())
        .unwrap();
    envelope(&pbkdf2(SALT, 1, &[]), AES_128, &[7; 16], data)
}

fn open(file: &[u8], passphrase: &str) -> Result<KeyFile, Error> {
    KeyFile::parse(file, &Hints::new().passphrase(passphrase.as_bytes()))
}

#[test]
fn keys_are_encrypted_with_600_000_rounds_and_a_fresh_salt() {
    let key = key(1);
    let der = keyfile::encode_private(&key, Format::Der, Some("pässword".as_bytes())).unwrap();
    let holds = |part: &[u8]| der.windows(part.len()).any(|window| window == part);
    assert!(holds(&integer(600_000)));
    assert!(!holds(&key.to_bytes()[..16]));
    assert!(keyfile::looks_like_key(&der));
    assert!(matches!(parse(&*der), Err(Error::PassphraseNeeded)));

    let text = key.to_encrypted_pem("pässword").unwrap();
    assert!(text.starts_with("-----BEGIN ENCRYPTED PRIVATE KEY-----\n"));
    // The first line of base64 ends within the salt.
    let first_line = text.lines().nth(1).unwrap();
    assert_eq!(first_line[..40], base64(&der)[..40]);
    assert_ne!(first_line, &base64(&der)[..64]);
    let opened = SigningKey::from_encrypted_pem(&text, "pässword").unwrap();
    assert_eq!(opened, key);
}

#[test]
fn every_wrong_passphrase_is_reported_as_that() {
    let der = weakly_encrypted(&pkcs8(&key(1)));
    let file = open(&der, "right").unwrap();
    assert!(file.is_encrypted());
    assert_eq!(file.signing_key().unwrap(), key(1));
    // About a dozen of these give valid padding.
    for wrong in (0..3000).map(|i| i.to_string()).chain([String::new()]) {
        let result = open(&der, &wrong);
        assert!(matches!(result, Err(Error::WrongPassphrase)), "{wrong}");
    }
}

#[test]
fn the_right_passphrase_for_another_algorithm_is_not_called_wrong() {
    let algorithm = sequence(&[&oid("1.3.101.112")]);
    let ed25519 = sequence(&[&integer(0), &algorithm, &octets(&octets(&[1; 32]))]);
    let result = open(&weakly_encrypted(&ed25519), "right");
    assert_says(result, "an Ed25519 private key");
}

#[test]
fn costly_keys_are_refused_before_a_passphrase_is_asked_for() {
    for kdf in [
        pbkdf2(SALT, 10_000_000, &[]),
        pbkdf2(&[1; 1024], 1, &[]),
        scrypt(1 << 18, 8, 4),
        scrypt(2, 64, 64),
    ] {
        let result = parse(demanding(&kdf));
        assert!(matches!(result, Err(Error::PassphraseNeeded)));
    }
    for kdf in [
        pbkdf2(SALT, 10_000_001, &[]),
        pbkdf2(SALT, (1 << 32) + 1, &[]),
        pbkdf2(SALT, (1 << 64) + 1, &[]),
        pbkdf2(&[1; 1025], 1, &[]),
        scrypt(1 << 19, 8, 1),
        scrypt(1 << 18, 8, 5),
        scrypt(2, 64, 65),
        scrypt(1 << 63, 2, 1),
        scrypt(2, 1 << 32, 1 << 32),
        scrypt(1 << 100, 1, 1),
    ] {
        let der = demanding(&kdf);
        assert!(matches!(parse(&der), Err(Error::TooCostly { .. })));
        assert!(matches!(open(&der, "x"), Err(Error::TooCostly { .. })));
    }
}

#[test]
fn impossible_parameters_are_refused_before_a_passphrase_is_asked_for() {
    let kdf = pbkdf2(SALT, 1, &[]);
    for der in [
        demanding(&pbkdf2(SALT, 0, &[])),
        demanding(&pbkdf2(SALT, 1, &integer(32))),
        demanding(&scrypt(0, 8, 1)),
        demanding(&scrypt(1, 8, 1)),
        demanding(&scrypt(1000, 8, 1)),
        demanding(&scrypt(16, 0, 1)),
        demanding(&scrypt(16, 8, 0)),
        envelope(&kdf, TRIPLE_DES, &[0; 7], &[0; 96]),
        envelope(&kdf, AES_128, &[0; 17], &[0; 96]),
        envelope(&kdf, AES_128, &[0; 16], &[0; 95]),
        envelope(&kdf, AES_128, &[0; 16], &[]),
    ] {
        assert_says(parse(der), "encrypted key is damaged");
    }
    let unknown = envelope(&kdf, "1.2.3.4", &[0; 16], &[0; 96]);
    assert_says(parse(unknown), "cipher (OID 1.2.3.4)");
}

#[test]
fn a_passphrase_is_never_dropped_silently_when_writing() {
    let encode = |format, passphrase: &[u8]| {
        keyfile::encode_private(&key(1), format, Some(passphrase)).unwrap_err()
    };
    for format in [Format::Raw, Format::Hex] {
        assert!(matches!(encode(format, b"x"), Error::CannotEncrypt { .. }));
    }
    assert!(matches!(encode(Format::Pem, b""), Error::EmptyPassphrase));
}
