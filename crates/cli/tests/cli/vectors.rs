//! Published keys, through the program.

use std::collections::BTreeSet;

use hashwood_testkit::{read_acvp, vectors};

use crate::sandbox::Sandbox;

#[test]
fn a_seed_file_gives_nists_key_on_every_set() {
    let Some(folder) = vectors("slh-dsa") else {
        return;
    };
    let s = Sandbox::empty();
    let mut sets = BTreeSet::new();
    for case in read_acvp(folder.join("acvp-keyGen.json")) {
        let set = case.text("parameterSet");
        if sets.insert(set.to_owned()) {
            s.write(
                "seed",
                ["skSeed", "skPrf", "pkSeed"]
                    .map(|part| case.bytes(part))
                    .concat(),
            );
            s.ok(&format!(
                "hashwood keygen --alg {set} --seed-file seed --force --out k"
            ));
            let raw = |key| {
                s.ok(&format!("hashwood key convert {key} --format raw --out -"))
                    .stdout
            };
            assert_eq!(
                (raw("k"), raw("k.pub")),
                (case.bytes("sk"), case.bytes("pk"))
            );
        }
    }
    assert_eq!(sets.len(), 12);
}

#[test]
fn the_files_of_rfc_9909_sign_and_verify() {
    let Some(folder) = vectors("x509/rfc9909") else {
        return;
    };
    let s = Sandbox::empty();
    for end in ["priv", "pub", "pem"] {
        s.write(
            end,
            std::fs::read(folder.join(format!("id-slh-dsa-sha2-128s.{end}"))).unwrap(),
        );
    }
    s.ok("echo a release > m; hashwood sign --key priv m");
    s.ok("hashwood verify --pub pub m; hashwood verify --pub pem m");
}
