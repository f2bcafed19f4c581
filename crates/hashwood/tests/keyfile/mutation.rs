//! Damaged files never panic, and the errors never quote a key.

use hashwood::keyfile::{self, Hints, KeyFile};
use hashwood_testkit::Rng;

use crate::encryption::{demanding, scrypt, weakly_encrypted};
use crate::samples::*;

fn mutate(rng: &mut Rng, file: &mut Vec<u8>) {
    let mut below = |bound: usize| rng.below(bound as u64) as usize;
    let at = below(file.len());
    let end = (at + 1 + below(24)).min(file.len());
    let telling = b"\x00\x01\x02\x03\x04\x06\x30\x31\x7f\x80\x81\x84\xa0\xff-=\\\n x";
    match below(8) {
        0..=2 => file[at] ^= 1 << below(8),
        3 => file[at] = telling[below(telling.len())],
        4 => file.insert(at, telling[below(telling.len())]),
        5 => file.truncate(at + 1),
        6 => drop(file.drain(at + 1..end)),
        _ => {
            let (copy, to) = (file[at..end].to_vec(), below(file.len()));
            file.splice(to..to, copy);
        }
    }
}

#[test]
fn mutated_files_are_opened_or_refused() {
    let key = key(1);
    let certificate = certificate(&spki(&key), "Zoë", "root");
    let private = pem("PRIVATE KEY", &pkcs8(&key));
    let counted = counted("HSS-SHA256-H5-W2,H5-W4");
    let originals = [
        pkcs8(&key),
        spki(&key),
        weakly_encrypted(&pkcs8(&key)),
        demanding(&scrypt(2, 1, 1)),
        (private.clone() + &pem("CERTIFICATE", &certificate)).into(),
        private.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        private.into(),
        certificate,
        counted.to_pem().unwrap().as_bytes().into(),
        unarmoured(counted.to_pem().unwrap().as_bytes()),
        unarmoured(counted.verifying_key().to_pem().unwrap().as_bytes()),
        base64(&pkcs8(&key)).into(),
        hex::encode(key.to_bytes()).into(),
        key.to_bytes().to_vec(),
        b"\xc6\xc0\x00\x04\0\0\0\0\x01\x99\x00\x01\x00\xcd\xff\0\0\0\0".to_vec(),
    ];
    let secrets = [
        base64(&pkcs8(&key))[28..36].to_owned(),
        hex::encode(&key.to_bytes()[..4]),
    ];
    let hints = Hints::new().algorithm(ALGORITHM).passphrase(b"right");

    let mut rng = Rng::new(2025);
    let (mut opened, mut refused) = (0, 0);
    for original in originals.iter().cycle().take(24_000) {
        let mut file = original.clone();
        for _ in 0..=rng.below(3) {
            mutate(&mut rng, &mut file);
        }
        let _ = keyfile::signature(&file, ALGORITHM);
        match KeyFile::parse(&file, &hints) {
            Ok(_) => {
                opened += 1;
                assert!(keyfile::looks_like_key(&file), "{file:02x?}");
            }
            Err(error) => {
                refused += 1;
                let text = error.to_string();
                assert!(!text.contains(char::is_control), "{text:?}");
                assert!(!secrets.iter().any(|s| text.contains(s)), "{text}");
            }
        }
    }
    assert!(opened > 1000 && refused > 1000, "{opened}, {refused}");
}
