//! Files cross between the program and a live OpenSSL.

use hashwood::Algorithm;
use hashwood_testkit::{Rng, peer};

use crate::sandbox::{FAST, Sandbox, utf16};

const OPENSSL: &str = "\"$HASHWOOD_OPENSSL\"";

fn sandbox() -> Option<Sandbox> {
    peer("HASHWOOD_OPENSSL")?;
    let s = Sandbox::with_key();
    // Longer than a 16-bit length can say.
    s.write("m", Rng::new(1).bytes(70_000));
    Some(s)
}

/// OpenSSL's deterministic signature.
fn theirs(s: &Sandbox, arguments: &str) -> Vec<u8> {
    let sign = "pkeyutl -sign -rawin -pkeyopt deterministic:1";
    s.ok(&format!("{OPENSSL} {sign} {arguments}")).stdout
}

fn ours(s: &Sandbox, arguments: &str) -> Vec<u8> {
    s.ok(&format!(
        "hashwood sign --deterministic --out - {arguments}"
    ))
    .stdout
}

#[test]
fn keys_and_signatures_cross_on_all_twelve_sets() {
    let Some(s) = sandbox() else { return };
    let sets: Vec<_> = Algorithm::all()
        .filter(|a| !a.is_counted())
        .filter(|a| a.pre_hash().is_none())
        .collect();
    for set in &sets[..12] {
        s.ok(&format!(
            "hashwood keygen --alg {set} --force --out k; hashwood sign --key k m"
        ));
        assert_eq!(
            s.ok(&format!("{OPENSSL} pkey -in k -pubout")).stdout,
            s.read("k.pub")
        );
        s.ok(&format!(
            "{OPENSSL} pkeyutl -verify -rawin -pubin -inkey k.pub -in m -sigfile m.sig"
        ));

        s.ok(&format!(
            "{OPENSSL} genpkey -algorithm {set} -out o -outpubkey o.pub"
        ));
        s.write("m.sig", theirs(&s, "-inkey o -in m"));
        s.ok("hashwood verify --pub o.pub m");
        assert!(ours(&s, "--key o m") == s.read("m.sig"), "{set}");
    }
}

#[test]
fn contexts_and_long_messages_agree() {
    let Some(s) = sandbox() else { return };
    s.write("m", Rng::new(1).bytes(3 << 20));
    for context in ["a".to_owned(), "größe".to_owned(), "c".repeat(255)] {
        let expected = theirs(
            &s,
            &format!("-inkey k -in m -pkeyopt context-string:{context}"),
        );
        assert!(ours(&s, &format!("--key k --context {context} m")) == expected);
    }
    assert!(ours(&s, "--key k --context '' m") == theirs(&s, "-inkey k -in m"));
}

#[test]
fn every_prehash_agrees() {
    let Some(s) = sandbox() else { return };
    // In the order of their OIDs, 2.16.840.1.101.3.4.2.1 to .12.
    let hashes = "sha256 sha384 sha512 sha224 sha512-224 sha512-256 \
                  sha3-224 sha3-256 sha3-384 sha3-512 shake128 shake256";
    for (hash, arc) in hashes.split(' ').zip(1u8..) {
        let length = match hash {
            "shake128" => "-xoflen 32",
            "shake256" => "-xoflen 64",
            _ => "",
        };
        let digest = s
            .ok(&format!("{OPENSSL} dgst -{hash} {length} -binary m"))
            .stdout;
        // FIPS 205, algorithm 23: M' = 1 ‖ |ctx| ‖ ctx ‖ OID ‖ PH(M).
        let oid = [6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, arc];
        s.write("encoded", [&b"\x01\x02v2"[..], &oid, &digest].concat());
        s.write(
            "m.sig",
            theirs(&s, "-inkey k -in encoded -pkeyopt message-encoding:0"),
        );
        let mode = format!("--prehash {hash} --context v2");
        assert!(
            ours(&s, &format!("--key k {mode} m")) == s.read("m.sig"),
            "{hash}"
        );
        s.ok(&format!("hashwood verify --pub k.pub {mode} m"));
    }
}

#[test]
fn encrypted_keys_cross() {
    let Some(s) = sandbox() else { return };
    s.write("p", "pä ss\n");
    let run = s.ok("hashwood key passwd k --new-passphrase-file p --out ours");
    assert_eq!(run.stderr, "");
    assert_eq!(
        s.ok(&format!("{OPENSSL} pkey -in ours -passin file:p"))
            .stdout,
        s.read("k")
    );
    for how in [
        "pkey -aes256",
        "pkcs8 -topk8 -scrypt",
        "pkcs8 -topk8 -outform DER",
    ] {
        s.ok(&format!(
            "{OPENSSL} {how} -in k -passout file:p -out theirs"
        ));
        let opened = s.ok("hashwood key passwd theirs --passphrase-file p --remove --out - | hashwood key convert - --out -");
        assert_eq!(opened.stdout, s.read("k"), "{how}");
    }
}

#[test]
fn a_passphrase_file_that_openssl_reads_otherwise_still_opens_its_key() {
    let Some(s) = sandbox() else { return };
    for saved in [
        b"secret\r\n".to_vec(),
        "\u{feff}secret\n".into(),
        utf16("secret\r\n", u16::to_le_bytes),
        b"\x9c\r\xff\n".to_vec(),
        vec![b'x'; 2000],
    ] {
        s.write("p", saved);
        s.ok(&format!(
            "{OPENSSL} pkey -aes256 -in k -passout file:p -out theirs"
        ));
        let public = s.ok("hashwood key public theirs --passphrase-file p");
        assert_eq!(public.stdout, s.read("k.pub"));
    }
    s.write("p", "secret\r\n");
    s.ok("hashwood key passwd k --new-passphrase-file p")
        .says("OpenSSL reads another");
    s.ok(&format!("{OPENSSL} pkey -in k -passin pass:secret -noout"));
}

#[test]
fn its_dumps_and_certificates_serve_as_keys() {
    let Some(s) = sandbox() else { return };
    s.ok(&format!(
        "{OPENSSL} pkey -in k -text -out dump; hashwood sign --key dump m"
    ));
    let request = "req -config /dev/null -x509 -subj /CN=Releases";
    s.ok(&format!("{OPENSSL} {request} -key k -out crt"));
    s.ok("hashwood verify --pub crt m")
        .says("dates are not checked");
    let report = s.ok("hashwood inspect crt --json").json();
    let found = ["kind", "algorithm", "subject"].map(|name| &report[name]);
    assert_eq!(found, ["certificate", FAST, "CN=Releases"]);
    s.refuses("hashwood sign --key crt m", "this is a certificate");

    s.ok(&format!(
        "{OPENSSL} genpkey -algorithm ed25519 -outform DER -out ed"
    ));
    s.refuses("hashwood sign --key ed m", "Ed25519");
    s.refuses("hashwood sign --key k --out ed m", "never replaced");
}
