//! `inspect`, `key public`, `key convert` and seeded `keygen`.

use crate::sandbox::{FAST, Sandbox};

#[test]
fn conversions_go_there_and_back() {
    let s = Sandbox::with_key();
    for (key, kind) in [("k", "private key"), ("k.pub", "public key")] {
        for format in ["pem", "der", "raw", "hex"] {
            let file = format!("{key}.{format}");
            s.ok(&format!(
                "hashwood key convert {key} --format {format} --out {file}"
            ));
            let back = s.ok(&format!("hashwood key convert {file} --alg {FAST} --out -"));
            assert_eq!(back.stdout, s.read(key));
            let report = s
                .ok(&format!("hashwood inspect {file} --alg {FAST} --json"))
                .json();
            let found = ["kind", "format", "algorithm"].map(|name| &report[name]);
            assert_eq!(found, [kind, format, FAST]);
        }
    }
    assert_eq!(s.text("k.hex").trim(), hex::encode(s.read("k.raw")));
    assert_eq!(s.read("k.raw")[32..], s.read("k.pub.raw"));
}

#[test]
fn key_public_gives_what_keygen_wrote_and_can_be_run_again() {
    let s = Sandbox::with_key();
    let public = s.text("k.pub");
    s.ok("hashwood key public k --out k.pub; rm k.pub; hashwood key public k --out k.pub");
    assert_eq!(s.text("k.pub"), public);
    assert_eq!(s.ok("hashwood key public k --json").json()["key"], public);
}

#[test]
fn secrets_are_not_printed_unasked() {
    let s = Sandbox::with_key();
    s.refuses("hashwood key convert k", "is a private key");
    let hex = s.ok("hashwood key convert k --format hex --out -");
    let pem = s.text("k");
    for line in [
        "inspect k",
        "inspect k --json",
        "key convert k --out copy --json",
    ] {
        let run = s.ok(&format!("hashwood {line}"));
        for secret in [
            &hex.text()[..16],
            &hex.text()[32..48],
            pem.lines().nth(1).unwrap(),
        ] {
            assert!(!run.text().contains(secret) && !run.stderr.contains(secret));
        }
    }
}

#[test]
fn one_fingerprint_names_both_halves() {
    let s = Sandbox::with_signature();
    let fingerprint = |line| s.ok(&format!("hashwood --json {line}")).json()["fingerprint"].take();
    let expected = fingerprint("inspect k.pub");
    assert_eq!(expected.as_str().unwrap().len(), 64);
    for line in ["inspect k", "sign --key k m", "verify --pub k.pub m"] {
        assert_eq!(fingerprint(line), expected);
    }
    assert_ne!(fingerprint("keygen --out other"), expected);
}

#[test]
fn inspect_knows_a_signature_by_its_length() {
    let report = Sandbox::with_signature()
        .ok("hashwood inspect m.sig --json")
        .json();
    assert_eq!(report["kind"], "signature");
    assert_eq!(
        report["candidates"],
        serde_json::json!([FAST, "SLH-DSA-SHAKE-128f"])
    );
}

#[test]
fn a_seed_of_another_length_is_refused() {
    let s = Sandbox::empty();
    for len in [0, 47, 49, 96] {
        s.write("seed", vec![7; len]);
        let reason = format!("seed: has {len} bytes");
        s.refuses("hashwood keygen --seed-file seed --out k", &reason);
    }
}
