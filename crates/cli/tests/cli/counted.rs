//! Making stateful keys and signing with them.

use serde_json::json;

use crate::sandbox::{FAST, LMS, Sandbox};

/// The leaf as an LMS or XMSS signature itself gives it.
fn leaf_in(signature: &[u8]) -> u32 {
    u32::from_be_bytes(*signature.first_chunk().unwrap())
}

#[test]
fn keygen_writes_four_files_and_signing_leaves_the_key_alone() {
    let s = Sandbox::with_key_of(LMS);
    let names: Vec<_> = s.contents().into_keys().collect();
    assert_eq!(names, ["k", "k.cache", "k.pub", "k.state", "m"]);
    assert_eq!((s.mode("k"), s.remaining("k")), (0o600, Some(32)));
    let before = (s.read("k"), s.ok("ls -i k").stdout);
    assert_eq!((s.sign_leaf("k"), s.remaining("k")), (0, Some(31)));
    assert_eq!((s.read("k"), s.ok("ls -i k").stdout), before);
    s.exits(1, "hashwood verify --pub k.pub --sig m.sig k.pub");
    for kind in ["state", "cache"] {
        assert_eq!(
            s.ok(&format!("hashwood inspect --json k.{kind}")).json()["kind"],
            kind
        );
    }
    assert_eq!(
        s.ok("hashwood inspect --json m.sig").json()["candidates"],
        json!([LMS])
    );
}

#[test]
fn a_key_gives_exactly_its_leaves_and_then_never_again() {
    let s = Sandbox::with_key_of(LMS);
    for leaf in 0..32 {
        let run = s.ok("hashwood sign --json --key k m; hashwood verify -q --pub k.pub m");
        assert_eq!(leaf_in(&s.read("m.sig")), leaf);
        assert_eq!(run.json()["files"][0]["leaf"], leaf);
        assert_eq!(run.json()["remaining"], 31 - leaf);
        assert_eq!(run.stderr.contains("warning"), 31 - leaf <= 3, "{leaf}");
    }
    for _ in 0..2 {
        for line in [
            "sign --key k m",
            "sign --key k - < m",
            "key split k --count 1 --out new",
        ] {
            s.refuses_with(3, &format!("hashwood {line}"), "spent");
        }
        s.refuses("hashwood key skip k --to 0", "only goes forward");
        assert!(
            s.ok("hashwood inspect k")
                .text()
                .contains("the key is spent")
        );
    }
    let report = s.exits(3, "hashwood sign --json --key k m").json();
    assert_eq!(
        (&report["remaining"], &report["files"][0]["exit_code"]),
        (&json!(0), &json!(3))
    );
    s.ok("rm k.state");
    s.exits(3, "hashwood sign --key k m");
    s.exits(2, "hashwood key skip k --lost --to 31");
}

#[test]
fn a_fresh_process_signs_at_every_index_across_borders() {
    for algorithm in ["HSS-SHA256-H5-W2,H5-W2,H5-W4", "XMSSMT-SHA2_20/4_256"] {
        let s = Sandbox::with_key_of(algorithm);
        s.ok("mkdir out");
        for leaves in [0..66, 1021..1027, 32765..32768] {
            s.ok(&format!("hashwood key skip k --to {}", leaves.start));
            for leaf in leaves {
                assert_eq!(s.sign_leaf("k"), leaf, "{algorithm}");
                s.ok(&format!("mv m.sig out/{leaf}.sig; cp m out/{leaf}"));
                if leaf % 16 == 8 {
                    s.ok("rm k.cache");
                }
            }
        }
        // A parent that signed its child anew, and differently, would show as a reuse.
        let report = s.ok("hashwood key audit --json --pub k.pub out").json();
        assert_eq!(report["leaves_used"].as_array().unwrap().len(), 75);
    }
}

#[test]
fn a_slip_spends_nothing() {
    let s = Sandbox::with_key_of(LMS);
    s.ok("mkdir folder taken.sig; echo > taken; truncate -s 80M large");
    for (line, reason) in [
        ("missing", "check the name"),
        ("folder", "is a directory"),
        ("taken", "is a directory"),
        ("--out nowhere/x m", "can't write"),
        ("--out k m", "destroy"),
        ("--out k.pub m", "never replaced"),
        ("--out k.state m", "state or cache"),
        ("--out k.cache m", "state or cache"),
        ("--out - m 1< m", "destroy"),
        ("--out - m 1< taken", "can't write"),
        ("--out x /dev/zero", "may never end"),
        ("--out x m taken", "several files"),
        ("--context v2 m", "--context is for SLH-DSA"),
        ("--context '' m", "--context is for SLH-DSA"),
        ("--prehash sha256 m", "--prehash is for SLH-DSA"),
        ("--rapid 0 m", "the least is 1"),
        ("--rapid 2^31 m", "--rapid"),
        ("--rapid 1000 large", "lower --rapid"),
        ("--rapid 1000 --out x - < large", "lower --rapid"),
        ("--alg LMS-SHA256-H5-W8 m", "the key is for"),
        ("--state other m", "ends in .state"),
        (
            "--state postgres:///keys?host=/nonexistent m",
            "in a file, not in a database",
        ),
    ] {
        s.exits(2, &format!("hashwood sign --key k {line}"))
            .says(reason);
    }
    s.exits(
        2,
        "cat large | hashwood sign --key k --rapid 1000 --out x -",
    );
    s.exits(
        2,
        "cat large | TMPDIR=nowhere hashwood sign --key k --rapid 2 --out x -",
    );
    s.exits(2, "cat k | hashwood sign --key - m")
        .says("--state");
    if cfg!(target_os = "linux") {
        s.exits(2, "hashwood sign --key k --out /dev/full m");
    }
    assert_eq!(s.remaining("k"), Some(32));
    s.exits(2, "hashwood sign --key k missing m folder ./m taken");
    assert_eq!((leaf_in(&s.read("m.sig")), s.remaining("k")), (0, Some(31)));
}

#[test]
fn many_files_take_all_their_leaves_or_none() {
    let s = Sandbox::with_key_of("LMS-SHA256-H10-W2");
    s.ok("mkdir d; for n in $(seq 600); do echo $n > d/$n; done");
    let report = s
        .ok("ulimit -n 32; hashwood sign --json --key k d/*")
        .json();
    let leaves = report["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|file| &file["leaf"]);
    assert!(leaves.map(|leaf| leaf.as_u64().unwrap()).eq(0..600));
    s.ok("ulimit -n 32; hashwood verify --pub k.pub d/*");
    let run = s
        .exits(3, "hashwood sign --key k d/*")
        .says("600 signatures are needed");
    assert_eq!(
        (run.stderr.lines().count(), s.remaining("k")),
        (1, Some(424))
    );
}

#[test]
fn pipes_and_large_files_are_signed() {
    for algorithm in [LMS, "XMSSMT-SHA2_20/4_256"] {
        let s = Sandbox::with_key_of(algorithm);
        s.ok("seq 300000 > large");
        for line in [
            "hashwood sign --key k large",
            "cat large | hashwood sign --key k - > large.sig",
            "cat large | hashwood sign --key k --rapid 3 --out large.sig -",
            "cat k | hashwood sign --key - --state k.state large",
        ] {
            s.ok(&format!(
                "rm -f large.sig; {line}; hashwood verify --pub k.pub large"
            ));
        }
        assert_eq!(s.sign_leaf("k"), 4);
    }
}

#[test]
fn rapid_shortens_the_chains_that_a_verifier_walks() {
    use sha2::{Digest, Sha256};
    let s = Sandbox::with_key_of("LMS-SHA256-H5-W8");
    s.ok("hashwood sign --key k --rapid 20,000 m; hashwood verify --pub k.pub m");
    let key = s.ok("hashwood key public k --format raw").stdout;
    let signature = s.read("m.sig");
    // Q of RFC 8554, section 4.5. Its bytes sum to 4,080 ± 418, and the best of 20,000 to 5,750.
    let parts = [
        &key[8..24],
        &signature[..4],
        &[0x81; 2],
        &signature[8..40],
        &s.read("m"),
    ];
    let digits: u32 = Sha256::digest(parts.concat())
        .iter()
        .map(|&d| u32::from(d))
        .sum();
    assert!(digits > 5200, "{digits}");
    assert_eq!(s.remaining("k"), Some(31));
}

#[test]
fn a_stateless_key_refuses_what_is_for_stateful_ones() {
    let s = Sandbox::with_signature();
    for (line, reason) in [
        ("sign --key k --rapid 1 m", "allows forgeries"),
        ("sign --key k --state k.state m", "stateless"),
        ("inspect k --state k.state", "stateless"),
        (
            &format!("keygen --alg {FAST} --state new.state --out new"),
            "stateless",
        ),
        ("key skip k --to 1", "stateless"),
        ("key split k --count 1 --out new", "stateless"),
        ("key audit --pub k.pub m.sig", "stateless"),
    ] {
        s.refuses(&format!("hashwood {line}"), reason);
    }
}

#[test]
fn keygen_replaces_nothing_unasked() {
    let s = Sandbox::with_key_of(LMS);
    s.ok("echo mine > a.state; echo mine > b.cache");
    for (out, reason) in [
        ("k", "already exists"),
        ("a", "a.state: already exists"),
        ("b", "b.cache: already exists"),
        ("k.state --force", "another key's state"),
        ("-", "--state"),
        (
            "c --state postgres://me:secret@/keys?host=/nonexistent",
            "password",
        ),
    ] {
        s.refuses(&format!("hashwood keygen --alg {LMS} --out {out}"), reason);
    }
    s.refuses(
        "hashwood keygen --alg 'HSS-SHA256-H5-W4,*' --out c",
        "error",
    );
    s.refuses(
        &format!("XDG_STATE_HOME=$PWD/m hashwood keygen --alg {LMS} --out c"),
        "XDG_STATE_HOME",
    );
    s.sign_leaf("k");
    s.ok(&format!("hashwood keygen --alg {LMS} --force --out k"));
    assert_eq!(s.sign_leaf("k"), 0);
    // As if it had been killed before the key was written.
    s.ok(&format!("rm k k.pub; hashwood keygen --alg {LMS} --out k"));
    assert_eq!(s.sign_leaf("k"), 0);
}

#[test]
fn an_interrupted_keygen_leaves_nothing() {
    let s = Sandbox::empty();
    let keygen = "hashwood keygen --threads 1 --alg LMS-SHA256-H25-W8 --out k";
    s.exits(143, &format!("{keygen} & sleep 1; kill $!; wait $!"));
    assert!(s.contents().is_empty());
}

#[test]
fn a_seed_warns_and_never_lowers_the_mark() {
    let s = Sandbox::empty();
    s.write("seed", [7; 48]);
    s.write("m", "m");
    let keygen = format!("hashwood keygen --alg {LMS} --seed-file seed --force --out k");
    s.ok(&keygen).says("is for tests");
    assert_eq!((s.sign_leaf("k"), s.sign_leaf("k")), (0, 1));
    s.ok(&format!("rm k k.*; {keygen}"))
        .says("goes on from leaf 2");
    assert_eq!(s.sign_leaf("k"), 2);
}

#[test]
fn algs_and_bench_know_the_stateful_sets() {
    let s = Sandbox::empty();
    for (name, public, signature, budget, source) in [
        ("LMS-SHA256-H10-W8", 56, 1452, 10, "SP 800-208"),
        ("HSS-SHA256-H10-W8,H5-W4", 60, 3860, 15, "SP 800-208"),
        ("XMSS-SHAKE_10_256", 68, 2500, 10, "RFC 8391"),
        ("XMSS-SHAKE256_10_256", 68, 2500, 10, "SP 800-208"),
        ("XMSSMT-SHA2_20/2_256", 68, 4963, 20, "SP 800-208"),
    ] {
        let row = &s.ok(&format!("hashwood algs --json {name}")).json()["algorithms"][0];
        let found = [
            "public_key_bytes",
            "signature_bytes",
            "signature_budget_log2",
        ];
        assert_eq!(found.map(|key| &row[key]), [public, signature, budget]);
        assert_eq!([&row["algorithm"], &row["source"]], [name, source]);
        assert!(row["stateful"] == true && row["private_key_bytes"].is_null());
    }
    assert!(
        s.ok("hashwood algs")
            .text()
            .contains("HSS-SHA256-H10-W8,H5-W4")
    );
    s.refuses("hashwood algs rsa", "unknown algorithm");

    let report = s
        .ok("hashwood bench --json --alg HSS-SHA256-H5-W4,H5-W4")
        .json();
    for name in ["keygen_us", "sign_us", "checked_sign_us", "verify_us"] {
        assert!(
            (1.0..1e9).contains(&report[name].as_f64().unwrap()),
            "{name}"
        );
    }
    s.refuses(
        "hashwood bench --alg LMS-SHAKE256-H25-W8",
        "would take about",
    );
}
