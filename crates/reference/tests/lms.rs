//! The reference against a quick part of the published vectors, and against itself where there are none.

use hashwood_reference::lms::{Family, Hss, Params, Tree, hss_verify, lms_verify, named};
use hashwood_testkit::lms_vectors;

#[test]
fn verdicts_match() {
    let Some(keys) = lms_vectors() else { return };
    let mut verdicts = [0; 2];
    for key in keys {
        let Some(public_key) = &key.public_key else {
            continue;
        };
        let verify = if key.algorithm.starts_with("HSS") {
            hss_verify
        } else {
            lms_verify
        };
        for signed in &key.signed {
            let Some(signature) = &signed.signature else {
                continue;
            };
            let verdict = verify(public_key, &signed.message, signature);
            assert_eq!(verdict, signed.valid, "{} {}", key.file, key.algorithm);
            assert!(!verify(public_key, b"another message", signature));
            verdicts[usize::from(verdict)] += 1;
        }
    }
    assert_eq!(verdicts, [240, 132]);
}

#[test]
fn seeded_keys_and_signatures_of_small_trees_match() {
    let Some(keys) = lms_vectors() else { return };
    let mut checked = 0;
    for key in keys {
        let levels = named(&key.algorithm).unwrap();
        let small = levels.iter().all(|level| level.h + level.w <= 14);
        let Some(seed) = key.seed.filter(|_| small) else {
            continue;
        };
        let (seed, id) = seed.split_at(seed.len() - 16);
        let mut hss = Hss::new(&levels, seed, id);
        let prefix = if key.algorithm.starts_with("HSS") {
            0
        } else {
            4
        };
        let name = format!("{} {}", key.file, key.algorithm);
        assert!(
            key.public_key
                .is_none_or(|pk| pk == hss.public_key()[prefix..]),
            "{name}"
        );
        for signed in key.signed {
            assert!(
                signed.is(&hss.sign(signed.index, &signed.message)[prefix..]),
                "{name}"
            );
        }
        checked += 1;
    }
    assert_eq!(checked, 28);
}

#[test]
fn a_tiny_tree_signs_at_every_leaf_and_no_other() {
    let params = Params {
        family: Family::Shake256,
        n: 24,
        h: 3,
        w: 2,
    };
    let tree = Tree::new(params, b"seed", &[7; 16]);
    for q in 0..8 {
        let mut signature = tree.sign(q, b"message");
        assert_eq!(signature.len(), params.signature_len());
        assert!(params.verify(&tree.public_key(), b"message", &signature));
        signature[3] += 8;
        assert!(!params.verify(&tree.public_key(), b"message", &signature));
    }
}
