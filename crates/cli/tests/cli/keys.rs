//! `inspect`, `key public`, `key convert` and seeded `keygen`.

use crate::sandbox::{FAST, Sandbox, utf16};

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

#[test]
fn a_bare_private_key_is_not_taken_for_a_public_one() {
    let s = Sandbox::empty();
    let alg = "--alg SLH-DSA-SHA2-256f";
    for (set, format) in [
        ("SLH-DSA-SHA2-128s", "raw"),
        ("SLH-DSA-SHA2-128f", "hex"),
        ("SLH-DSA-SHAKE-128s", "hex"),
        ("SLH-DSA-SHAKE-128f", "raw"),
    ] {
        s.ok(&format!("hashwood keygen --alg {set} --force --out k"));
        s.ok(&format!(
            "hashwood key convert k --format {format} --out - > bare"
        ));
        for command in ["key public", "key convert", "inspect"] {
            let run = s.exits(2, &format!("hashwood {command} bare {alg}"));
            assert_eq!(run.says(&format!("a private key of {set}")).text(), "");
        }
    }
    s.ok(&format!("hashwood keygen {alg} --force --out k"));
    let public = s.ok(&format!(
        "hashwood key public k --format raw | hashwood key public - {alg}"
    ));
    assert_eq!(public.stdout, s.read("k.pub"));
}

#[test]
fn a_bare_key_of_another_algorithm_points_to_alg() {
    let s = Sandbox::with_key();
    for format in ["raw", "hex"] {
        s.ok(&format!(
            "hashwood key convert k --format {format} --out {format}"
        ));
        for command in ["inspect", "key public", "sign m --key"] {
            let line = format!("hashwood {command} {format} --alg SLH-DSA-SHAKE-128f");
            s.refuses(&line, "check --alg first");
        }
    }
}

#[test]
fn convert_warns_that_a_passphrase_file_does_not_encrypt() {
    let s = Sandbox::with_key();
    s.write("p", "secret");
    s.ok("hashwood key convert k --passphrase-file p --out a")
        .says("hashwood key passwd");
    for rest in ["--out b", "--passphrase-file p --decrypt --out c"] {
        assert_eq!(s.ok(&format!("hashwood key convert k {rest}")).stderr, "");
    }
}

#[test]
fn passwd_warns_of_the_text_that_it_drops() {
    let s = Sandbox::with_key();
    let pem = s.text("k");
    for (text, warns) in [
        (format!("Release key\n{pem}"), true),
        (format!("{pem}発行\n"), true),
        (format!("\n  {pem}\r\n"), false),
    ] {
        for saved in [utf16(&text, u16::to_le_bytes), text.into_bytes()] {
            s.write("k", saved);
            assert_eq!(s.ok("hashwood key passwd k --remove --out -").stderr, "");
            let run = s.ok("hashwood key passwd k --remove");
            assert_eq!(run.stderr.contains("text around the PEM block"), warns);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn checking_a_key_keeps_to_one_thread_if_told_to() {
    use std::{fs, process::Stdio, thread, time::Duration};

    let s = Sandbox::empty();
    s.ok("hashwood keygen --out k");
    for line in [
        "inspect k",
        "key public k",
        "key convert k --out -",
        "key passwd k --remove",
    ] {
        let mut command = s.command(env!("CARGO_BIN_EXE_hashwood"));
        command.args(line.split(' ')).args(["--threads", "1"]);
        command
            .env("HASHWOOD_ENGINE", "portable")
            .stdout(Stdio::null());
        let mut child = command.spawn().unwrap();
        let mut most = 0;
        while child.try_wait().unwrap().is_none() {
            let tasks = fs::read_dir(format!("/proc/{}/task", child.id()));
            most = most.max(tasks.map_or(0, Iterator::count));
            thread::sleep(Duration::from_millis(2));
        }
        assert!(
            child.wait().unwrap().success() && most <= 1,
            "{line}: {most} threads"
        );
    }
}
