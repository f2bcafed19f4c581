//! `key audit`.

use serde_json::json;

use crate::sandbox::{LMS, Sandbox};

const AUDIT: &str = "hashwood key audit --pub k.pub";

/// What software can't catch: the key, its state and its mark all go back in time.
fn sign_on_a_clone(s: &Sandbox, file: &str) {
    s.ok(&format!(
        "mkdir clone; cp k k.state clone; XDG_STATE_HOME=$PWD/clone hashwood sign --key clone/k {file}"
    ));
}

#[test]
fn the_leaves_of_a_sound_key_are_listed() {
    let s = Sandbox::with_key_of(LMS);
    s.ok("mkdir -p d/e; echo a > d/a; echo b > d/b; echo c > d/e/c; hashwood sign --key k d/a d/b");
    s.ok("hashwood key skip k --to 7; hashwood sign --key k d/e/c; base64 < d/a.sig > d/copy.sig");
    for files in ["d", "d/*", "d/*.sig d/e d/a.sig"] {
        let report = s.ok(&format!("{AUDIT} --json {files}")).json();
        assert_eq!(report["leaves_used"], json!([0, 1, 7]), "{files}");
        assert_eq!(
            (&report["highest_leaf"], &report["reused"]),
            (&json!(7), &json!([]))
        );
    }
    let run = s.ok(&format!("{AUDIT} d"));
    assert!(run.text().contains("0 to 1, 7") && run.text().contains("4, of which 3 verified"));
    s.exits(2, &format!("{AUDIT} d missing.sig"));
    s.exits(2, &format!("{AUDIT} d k.pub"));
    s.exits(2, &format!("mkdir empty; {AUDIT} empty"))
        .says("no *.sig");
}

#[test]
fn a_leaf_used_twice_is_named_with_its_files() {
    for algorithm in [LMS, "HSS-SHA256-H5-W4,H5-W4", "XMSSMT-SHA2_20/4_256"] {
        let s = Sandbox::with_key_of(algorithm);
        s.ok("echo a > a; echo b > b; hashwood sign --key k m");
        sign_on_a_clone(&s, "a");
        s.ok("hashwood sign --key k b");
        let run = s.exits(4, &format!("{AUDIT} --json *.sig missing.sig"));
        let reuse =
            json!([{ "layer": 0, "leaf": 1, "files": ["a.sig", "b.sig"], "verified": true }]);
        assert_eq!(run.json()["reused"], reuse);
        s.exits(4, &format!("rm a; {AUDIT} -q *.sig"))
            .says("a.sig, b.sig")
            .says("not verified");
    }
}

#[test]
fn another_keys_signature_raises_no_alarm() {
    let s = Sandbox::with_key_of(LMS);
    s.ok(&format!(
        "hashwood keygen --alg {LMS} --out other; echo a > a"
    ));
    s.ok("hashwood sign --key k m; hashwood sign --key other a");
    let run = s
        .exits(1, &format!("{AUDIT} --json *.sig"))
        .says("a.sig: left out");
    assert_eq!(run.json()["reused"], json!([]));
}
