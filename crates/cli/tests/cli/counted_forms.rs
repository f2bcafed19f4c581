//! The forms of stateful keys and signatures, and the commands that must not copy a private key.

use hashwood_testkit::vectors;

use crate::sandbox::{LMS, Sandbox, utf16};

const HSS: &str = "HSS-SHA256-H5-W4";

#[test]
fn bare_lms_and_one_level_hss_share_a_counter() {
    for made_as in [LMS, HSS] {
        let s = Sandbox::with_key_of(made_as);
        s.ok(&format!(
            "hashwood sign --key k --alg {LMS} --out bare.sig m"
        ));
        s.ok(&format!(
            "hashwood sign --key k --alg {HSS} --out hss.sig m"
        ));
        let (bare, hss) = (s.read("bare.sig"), s.read("hss.sig"));
        assert_eq!((bare.len(), &bare[..4]), (2348, &[0; 4][..]));
        assert_eq!(
            (hss.len(), &hss[..8]),
            (2352, &[0, 0, 0, 0, 0, 0, 0, 1][..])
        );
        assert_eq!(s.sign_leaf("k"), 2);
        assert_eq!(
            s.read("m.sig").len(),
            if made_as == LMS { 2348 } else { 2352 }
        );

        s.ok(&format!(
            "hashwood key convert k.pub --alg {LMS} --format raw --out bare"
        ));
        s.ok(&format!(
            "hashwood key convert k.pub --alg {HSS} --format raw --out hss"
        ));
        let unnamed = s.ok("hashwood key convert k.pub --format raw");
        assert_eq!(
            unnamed.says(&format!("--alg {LMS} gives")).stdout,
            s.read("hss")
        );
        assert_eq!(s.read("hss"), [&[0, 0, 0, 1], &s.read("bare")[..]].concat());
        for key in [
            "k.pub",
            &format!("bare --alg {LMS}"),
            &format!("hss --alg {HSS}"),
        ] {
            for sig in ["bare.sig", "hss.sig"] {
                s.ok(&format!("hashwood verify --pub {key} --sig {sig} m"));
            }
            assert_eq!(
                s.ok(&format!("hashwood key convert {key}")).stdout,
                s.read("k.pub")
            );
        }
        // An old signature in the other form is still an old signature.
        for old in ["bare.sig", "hss.sig"] {
            s.ok(&format!(
                "cp {old} m.sig; hashwood sign --key k m m.sig; test ! -e m.sig.sig"
            ));
        }
    }
}

#[test]
fn the_family_of_a_raw_key_is_never_guessed() {
    let s = Sandbox::with_key_of("XMSSMT-SHA2_20/4_256");
    s.ok("hashwood sign --key k m; hashwood key public k --format hex --out hex");
    for line in ["verify --pub hex m", "inspect hex", "key convert hex"] {
        s.refuses(&format!("hashwood {line}"), "name it with --alg");
    }
    s.ok("hashwood verify --pub hex --alg xmssmt-sha2_20/4_256 m");
    // XMSS has the same number for this set.
    s.exits(1, "hashwood verify --pub hex --alg XMSS-SHA2_16_256 m");
    s.refuses(
        "hashwood verify --pub k.pub --alg XMSS-SHA2_16_256 m",
        "the key is for XMSSMT",
    );
    s.refuses("hashwood verify --pub k.pub --context v2 m", "--context");
}

#[test]
fn a_signature_that_does_not_fit_its_codes_is_invalid() {
    // The top byte of the level count, the leaf, and the one-time type, or else the index.
    for (algorithm, changes) in [
        (LMS, &[(3, 32), (0, 255), (7, 4), (7, 1), (4, 1)][..]),
        (
            "HSS-SHA256-H5-W4,H5-W8",
            &[(3, 0), (3, 7), (0, 255), (7, 32), (11, 1)],
        ),
        ("XMSSMT-SHA2_20/4_256", &[(0, 16), (0, 255)]),
    ] {
        let s = Sandbox::with_key_of(algorithm);
        s.ok("hashwood sign --key k m");
        let good = s.read("m.sig");
        let mut bad = vec![
            [&good[..], &[0]].concat(),
            good[..good.len() - 1].to_vec(),
            vec![],
        ];
        bad.extend(
            changes
                .iter()
                .map(|&(at, byte)| [&good[..at], &[byte], &good[at + 1..]].concat()),
        );
        for signature in bad {
            s.write("m.sig", signature);
            s.exits(1, "hashwood verify --pub k.pub m");
        }
    }
}

#[test]
fn an_hss_public_key_does_not_claim_its_lower_levels() {
    let s = Sandbox::with_key_of("HSS-SHA256-H5-W4,H5-W8");
    let report = s.ok("hashwood inspect --json k.pub").json();
    assert_eq!(report["algorithm"], "HSS-SHA256-H5-W4,*");
    assert!(report["signature_budget_log2"].is_null() && report["signature_bytes"].is_null());
    assert_eq!(s.remaining("k"), Some(1024));
    s.ok("hashwood sign --key k m; hashwood verify --pub k.pub --alg HSS-SHA256-H5-W4,H5-W8 m");
    s.exits(
        1,
        "hashwood verify --pub k.pub --alg HSS-SHA256-H5-W4,H5-W4 m",
    );
}

#[test]
fn the_certificates_of_rfc_9802_and_its_drafts_are_keys() {
    let Some(folder) = vectors("x509") else {
        return;
    };
    let s = Sandbox::empty();
    for (name, algorithm) in [
        ("rfc9802/hss_cert.pem", "HSS-SHA256-H5-W8"),
        ("rfc9802/xmssmt_cert.pem", "XMSSMT-SHA2_20/2_256"),
        ("botan/xmss_isara_root.pem", "XMSS-SHA2_10_256"),
    ] {
        s.write("cert", std::fs::read(folder.join(name)).unwrap());
        let report = s
            .ok("hashwood key public cert | hashwood inspect --json -")
            .json();
        assert_eq!(report["algorithm"], algorithm);
    }
}

#[test]
fn a_private_key_is_never_exported_or_copied() {
    let s = Sandbox::with_key_of(LMS);
    for format in ["pem", "der", "raw", "hex"] {
        s.refuses(
            &format!("hashwood key convert k --format {format} --out x"),
            "never copied",
        );
    }
    s.refuses("hashwood key passwd k --remove --out x", "never copied");
    s.refuses(
        &format!("hashwood key passwd k --remove --alg {HSS}"),
        "--alg",
    );
    assert_eq!(s.ok("hashwood key public k").stdout, s.read("k.pub"));
}

#[test]
fn a_passphrase_changes_nothing_about_the_count() {
    let s = Sandbox::with_key_of(LMS);
    let plain = s.text("k");
    assert_eq!(s.sign_leaf("k"), 0);
    s.ok("echo right > p; hashwood key passwd k --new-passphrase-file p");
    s.refuses(
        "hashwood sign --key k --passphrase-file m m",
        "wrong passphrase",
    );
    assert_eq!(s.sign_leaf("k --passphrase-file p"), 1);
    s.ok("hashwood key split k --passphrase-file p --count 2 --out new");
    assert_eq!(
        s.ok("hashwood inspect --json new").json()["encrypted"],
        true
    );
    s.ok("hashwood key passwd k --passphrase-file p --remove");
    assert_eq!(s.text("k"), plain);
    s.write("k", utf16(&plain.replace('\n', "\r\n"), u16::to_le_bytes));
    assert_eq!(s.sign_leaf("k"), 4);
}
