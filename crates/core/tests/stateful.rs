//! LMS, HSS, XMSS and XMSS^MT on the portable engine, by treehash and by BDS, against the naive
//! reference.

mod common;

use std::cell::Cell;

use common::{at, with_scratch};
use hashwood_core::engine::{Binding, Feed, Kind};
use hashwood_core::hash::{Portable, Sha256, Sha512, Shake128, Shake256};
use hashwood_core::lms::{self, Levels};
use hashwood_core::scalar::Suite;
use hashwood_core::xmss::{self, XmssSuite};
use hashwood_core::{
    Address, Bds, Error, Result, Scalar, Scratch, ScratchSize, Source, StatefulKey, Treehash,
};
use hashwood_reference as naive;
use hashwood_testkit::Rng;

/// A key, and what signing with it takes.
struct Signer<K> {
    key: K,
    len: usize,
    size: ScratchSize,
    batch: usize,
}

impl<K: StatefulKey> Signer<K> {
    fn by(&self, sign: impl FnOnce(&mut &mut [u8], Scratch) -> Result) -> Result<Vec<u8>> {
        let mut signature = vec![0; self.len];
        let mut sink = &mut signature[..];
        with_scratch(self.size, self.batch, |scratch| sign(&mut sink, scratch))?;
        assert!(sink.is_empty());
        Ok(signature)
    }

    fn treehash(&self, index: u64) -> Result<Vec<u8>> {
        self.by(|sink, scratch| {
            self.key
                .sign(&Treehash, at(index), &mut &b"m"[..], sink, scratch)
        })
    }

    fn bds(&self, bds: &mut Bds, index: u64) -> Result<Vec<u8>> {
        self.by(|sink, scratch| bds.sign(&self.key, at(index), &mut &b"m"[..], sink, scratch))
    }

    fn memory(&self, k: u32) -> Vec<u8> {
        vec![0xdd; Bds::memory_len(&self.key.shape(), k)]
    }

    /// BDS agrees with `expected` at each of `indices`.
    fn traverse(
        &self,
        k: u32,
        indices: impl IntoIterator<Item = u64>,
        mut expected: impl FnMut(u64) -> Vec<u8>,
    ) {
        let (shape, mut memory) = (self.key.shape(), self.memory(k));
        let mut bds = Bds::new(shape, k, &mut memory).unwrap();
        for index in indices {
            assert!(
                self.bds(&mut bds, index) == Ok(expected(index)),
                "{shape:?}, K = {k}, index {index}"
            );
        }
    }
}

fn levels(name: &str) -> (Levels, Vec<naive::lms::Params>) {
    let naive = naive::lms::named(name).unwrap();
    let ours = |level: &naive::lms::Params| {
        lms::Params::from_types(level.lms_type(), level.ots_type()).unwrap()
    };
    let ours: Vec<_> = naive.iter().map(ours).collect();
    (
        if name.starts_with("LMS") {
            Levels::bare(ours[0])
        } else {
            Levels::hss(&ours).unwrap()
        },
        naive,
    )
}

fn lms_key(engines: &impl lms::Engines, levels: &Levels, batch: usize) -> Vec<u8> {
    let mut key = Rng::new(1).bytes(levels.private_key_len());
    with_scratch(levels.sign_scratch(batch), batch, |scratch| {
        lms::keygen(engines, &Treehash, levels, &mut key, scratch)
    })
    .unwrap();
    key
}

fn lms_signer<'a, F: lms::Engines>(
    engines: &'a F,
    levels: &'a Levels,
    key: &'a [u8],
    batch: usize,
) -> Signer<lms::PrivateKey<'a, F>> {
    let key = lms::PrivateKey::new(engines, levels, key).unwrap();
    Signer {
        key,
        len: levels.signature_len(),
        size: levels.sign_scratch(batch),
        batch,
    }
}

fn naive_hss(levels: &[naive::lms::Params], key: &[u8]) -> naive::lms::Hss {
    naive::lms::Hss::new(levels, &key[..levels[0].n], &key[levels[0].n..][..16])
}

fn verify_lms(
    key: lms::PublicKey,
    engines: &impl lms::Engines,
    signature: &mut dyn Source,
    batch: usize,
) -> Result {
    with_scratch(lms::Params::verify_scratch(batch), batch, |scratch| {
        key.verify(engines, &mut &b"m"[..], signature, scratch)
    })
}

fn hss_agrees(engines: &impl lms::Engines, name: &str, index: u64, batch: usize) {
    let (levels, naive) = levels(name);
    let key = lms_key(engines, &levels, batch);
    let (signer, mut naive) = (
        lms_signer(engines, &levels, &key, batch),
        naive_hss(&naive, &key),
    );
    let skip = if levels.is_bare() { 4 } else { 0 };
    let mut public = vec![0; levels.public_key_len()];
    signer.key.write_public(&mut &mut public[..]).unwrap();
    assert_eq!(public, naive.public_key()[skip..], "{name}");
    let signature = signer.treehash(index).unwrap();
    assert!(signature == naive.sign(index, b"m")[skip..], "{name}");
    let public = if levels.is_bare() {
        lms::PublicKey::lms(&public)
    } else {
        lms::PublicKey::hss(&public)
    };
    assert_eq!(
        verify_lms(public.unwrap(), engines, &mut &signature[..], batch),
        Ok(()),
        "{name}"
    );
    assert_eq!(
        signer.treehash(levels.shape().signatures()),
        Err(Error::Spent)
    );
}

#[test]
fn lms_and_hss_agree_with_the_reference() {
    let (sha, shake) = (&Sha256(Portable), &Shake256(Portable));
    hss_agrees(sha, "LMS-SHA256-H5-W8", 31, 1);
    hss_agrees(sha, "HSS-SHA256-H5-W1", 0, 128);
    hss_agrees(sha, "HSS-SHA256-192-H5-W4,H10-W1,H5-W2", 0xabcde, 4);
    hss_agrees(shake, "LMS-SHAKE256-192-H5-W4", 17, 2);
    hss_agrees(shake, "HSS-SHAKE256-H5-W2,H5-W1", 32, 1);
    hss_agrees(
        sha,
        &format!("HSS-SHA256-H5-W2{}", ",H5-W1".repeat(7)),
        (1 << 40) - 1,
        16,
    );
}

fn xmss_key<S: Suite>(engine: &Scalar<S>, params: xmss::Params, seeds: &[u8]) -> Vec<u8> {
    let mut key = [seeds, &seeds[..params.n()]].concat();
    with_scratch(params.sign_scratch(1), 1, |scratch| {
        xmss::keygen(engine, &Treehash, params, &mut key, scratch)
    })
    .unwrap();
    key
}

fn xmss_signer<'a, S: Suite>(
    engine: &'a Scalar<S>,
    params: xmss::Params,
    key: &'a [u8],
) -> Signer<xmss::PrivateKey<'a, Scalar<S>>> {
    let key = xmss::PrivateKey::new(engine, params, key).unwrap();
    Signer {
        key,
        len: params.signature_len(),
        size: params.sign_scratch(1),
        batch: 1,
    }
}

fn tiny(oid: u32, h: u8, d: u8) -> (xmss::Params, naive::xmss::Params) {
    let (_, _, naive) = naive::xmss::sets()
        .into_iter()
        .find(|set| set.1 == oid && set.2.d == 1)
        .unwrap();
    (
        xmss::Params::xmss(oid).unwrap().resized(h, d).unwrap(),
        naive::xmss::Params {
            h: h.into(),
            d: d.into(),
            ..naive
        },
    )
}

fn xmss_agrees(hash: impl hashwood_core::hash::Function, oid: u32) {
    let (params, naive) = tiny(oid, 4, 2);
    let seeds = Rng::new(2).bytes(3 * params.n());
    let engine = Scalar(XmssSuite::new(hash, params, &seeds[2 * params.n()..]).unwrap());
    let key = xmss_key(&engine, params, &seeds);
    let signer = xmss_signer(&engine, params, &key);
    let signature = signer.treehash(9).unwrap();
    assert!(
        signature == naive::xmss::Key::new(naive, &seeds).sign(9, b"m"),
        "{params:?}"
    );
    let verify = |mut signature: &[u8]| {
        let public = signer.key.public();
        with_scratch(params.verify_scratch(1), 1, |scratch| {
            public.verify(&engine, &mut &b"m"[..], &mut signature, scratch)
        })
    };
    assert_eq!(verify(&signature), Ok(()));
    assert_eq!(
        verify(&[&[9 + 16], &signature[1..]].concat()),
        Err(Error::InvalidSignature)
    );
    assert_eq!(
        verify(&[&signature[..], &[0]].concat()),
        Err(Error::InvalidSignature)
    );
    assert_eq!(signer.treehash(16), Err(Error::Spent));
}

#[test]
fn xmss_agrees_with_the_reference_for_every_hash() {
    for oid in [1, 13] {
        xmss_agrees(Sha256(Portable), oid);
    }
    for oid in [10, 16, 19] {
        xmss_agrees(Shake256(Portable), oid);
    }
    xmss_agrees(Sha512(Portable), 4);
    xmss_agrees(Shake128(Portable), 7);
}

#[test]
fn bds_agrees_with_the_reference_at_every_index() {
    let engines = &Sha256(Portable);
    for (name, ks) in [
        ("LMS-SHA256-192-H5-W1", &[0, 3, 4, 99][..]),
        ("HSS-SHA256-192-H5-W2,H5-W1", &[2]),
    ] {
        let (levels, naive) = levels(name);
        let (key, skip) = (
            lms_key(engines, &levels, 1),
            if levels.is_bare() { 4 } else { 0 },
        );
        let (signer, mut naive) = (
            lms_signer(engines, &levels, &key, 1),
            naive_hss(&naive, &key),
        );
        for &k in ks {
            signer.traverse(k, 0..levels.shape().signatures(), |index| {
                naive.sign(index, b"m")[skip..].to_vec()
            });
        }
    }
    let ((params, naive), seeds) = (tiny(1, 6, 3), Rng::new(3).bytes(96));
    let engine = Scalar(XmssSuite::new(Sha256(Portable), params, &seeds[64..]).unwrap());
    let (key, mut naive) = (
        xmss_key(&engine, params, &seeds),
        naive::xmss::Key::new(naive, &seeds),
    );
    xmss_signer(&engine, params, &key).traverse(2, 0..64, |index| naive.sign(index, b"m"));
}

/// Stands in for XMSS's hashes at a thousandth of their cost, and counts leaves. Every node still
/// depends on its address and on both its children, which is all that a traversal can get wrong.
struct Toy<'a> {
    binding: Binding<'a>,
    leaves: Cell<u32>,
    verifying: Cell<bool>,
}

fn mix(at: &Address, salt: u32, input: &[u8], out: &mut [u8]) -> Result {
    let words = input
        .chunks(8)
        .map(|word| word.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)));
    let fields = [
        at.tree,
        at.layer.into(),
        at.key_pair.into(),
        at.index.into(),
        salt.into(),
    ];
    let hash = fields
        .into_iter()
        .chain(words)
        .fold(1, |hash, word| Rng::new(hash ^ word).next_u64());
    out.fill(0);
    out[..8].copy_from_slice(&hash.to_le_bytes());
    Ok(())
}

impl Suite for Toy<'_> {
    fn n(&self) -> usize {
        24
    }

    fn binding(&self) -> Binding<'_> {
        self.binding
    }

    fn hash(&self, _: Feed, out: &mut [u8]) -> Result {
        out.fill(0);
        Ok(())
    }

    fn compress(&self, _: Kind, at: &Address, feed: Feed, out: &mut [u8]) -> Result {
        // Only a verifier needs this, to get past the one-time signature.
        if self.verifying.get() {
            feed(&mut |_| Ok(()))?;
        }
        self.leaves.set(self.leaves.get() + 1);
        mix(at, 0, self.binding.seed, out)
    }

    fn prf(&self, _: Kind, _: &Address, _: &[u8], out: &mut [u8]) -> Result {
        out.fill(0);
        Ok(())
    }

    fn f(&self, _: Kind, _: &Address, _: u8, node: &mut [u8]) -> Result {
        node[0] += 1;
        Ok(())
    }

    fn h(&self, _: Kind, at: &Address, height: u32, pair: &[u8], out: &mut [u8]) -> Result {
        mix(at, height, pair, out)
    }
}

type ToySigner<'a> = Signer<xmss::PrivateKey<'a, Scalar<Toy<'a>>>>;

fn with_toy(h: u8, d: u8, seed: u8, test: impl FnOnce(&ToySigner, &Toy)) {
    let (params, seeds) = (tiny(13, h, d).0, [seed; 72]);
    let real = XmssSuite::new(Sha256(Portable), params, &seeds[48..]).unwrap();
    let engine = Scalar(Toy {
        binding: real.binding(),
        leaves: Cell::new(0),
        verifying: Cell::new(false),
    });
    test(
        &xmss_signer(&engine, params, &xmss_key(&engine, params, &seeds)),
        &engine.0,
    );
}

#[test]
fn bds_spreads_its_work_evenly() {
    for (h, d, k) in [
        (10, 1, 2),
        (11, 1, 3),
        (12, 1, 2),
        (10, 1, 6),
        (12, 2, 2),
        (12, 3, 2),
        (12, 2, 6),
    ] {
        with_toy(h, d, 0, |signer, toy| {
            let (shape, mut memory) = (signer.key.shape(), signer.memory(k));
            let mut bds = Bds::new(shape, k, &mut memory).unwrap();
            signer.bds(&mut bds, 0).unwrap();
            let most = (1..shape.signatures()).map(|index| {
                toy.leaves.set(0);
                toy.verifying.set(false);
                let signature = signer.bds(&mut bds, index).unwrap();
                let work = toy.leaves.get();
                toy.verifying.set(true);
                with_scratch(signer.size, 1, |scratch| {
                    let digest = signer.key.digest(&at(index), 0..1, &mut &b""[..])?;
                    signer.key.verify_digest(&digest, &signature, scratch)
                })
                .unwrap();
                work
            });
            let bound = (shape.height(0) - k) / 2 + if d == 1 { 1 } else { 3 };
            assert!(
                (bound - 1..=bound).contains(&most.max().unwrap()),
                "h = {h}, d = {d}, K = {k}"
            );
            assert_eq!(signer.bds(&mut bds, shape.signatures()), Err(Error::Spent));
        });
    }
}

#[test]
fn bds_starts_at_any_index_and_follows_any_jump() {
    for (h, d, k) in [(6, 1, 2), (7, 1, 3), (8, 2, 2), (6, 2, 2)] {
        with_toy(h, d, 0, |signer, _| {
            let all: Vec<_> = (0..1 << h)
                .map(|index| signer.treehash(index).unwrap())
                .collect();
            let expected = |index: u64| all[index as usize].clone();
            for start in 0..1 << h {
                signer.traverse(k, start..(start + 70).min(1 << h), expected);
            }
            let mut rng = Rng::new(4);
            let jumps = (0..300).scan(0, |index, _| {
                *index = (*index + rng.below(12)) % (1 << h);
                Some(*index)
            });
            signer.traverse(k, jumps, expected);
        });
    }
}

#[test]
fn bds_is_not_fooled_by_another_key_or_too_little_memory() {
    with_toy(8, 2, 1, |first, _| {
        with_toy(8, 2, 2, |second, _| {
            let (shape, mut memory) = (first.key.shape(), first.memory(2));
            assert_eq!(
                Bds::new(shape, 2, &mut memory[1..]).err(),
                Some(Error::Scratch)
            );
            let mut bds = Bds::new(shape, 2, &mut memory).unwrap();
            first.bds(&mut bds, 0).unwrap();
            assert_eq!(second.bds(&mut bds, 1), second.treehash(1));
            with_toy(8, 1, 1, |other, _| {
                assert_eq!(other.bds(&mut bds, 2), Err(Error::Parameters))
            });
        });
    });
}

/// Gives other bytes when they are read than when they were peeked at.
struct TwoFaced<'a>(&'a [u8], &'a [u8]);

impl Source for TwoFaced<'_> {
    fn take(&mut self, bytes: &mut [u8]) -> Result {
        self.1.take(bytes)?;
        self.0.take(bytes)
    }

    fn peek(&mut self, ahead: usize, bytes: &mut [u8]) -> Result {
        self.1.peek(ahead, bytes)
    }

    fn finish(&mut self) -> Result {
        self.0.finish()
    }
}

#[test]
fn hss_uses_only_the_lower_key_that_it_has_checked() {
    let (engines, (levels, _)) = (&Sha256(Portable), levels("HSS-SHA256-H5-W2,H5-W2"));
    let key = lms_key(engines, &levels, 1);
    let signer = lms_signer(engines, &levels, &key, 1);
    // A valid upper signature, followed by another tree's key and signature.
    let (genuine, other) = (signer.treehash(0).unwrap(), signer.treehash(32).unwrap());
    let cut = 4 + levels.top().signature_len();
    let spliced = [&genuine[..cut], &other[cut..]].concat();
    let verify = |source: &mut dyn Source| verify_lms(signer.key.public(), engines, source, 1);
    assert_eq!(verify(&mut TwoFaced(&genuine, &genuine)), Ok(()));
    assert_eq!(
        verify(&mut TwoFaced(&spliced, &genuine)),
        Err(Error::InvalidSignature)
    );
}

#[test]
fn a_damaged_key_or_the_wrong_hash_does_not_sign() {
    let (engines, (levels, _)) = (&Sha256(Portable), levels("LMS-SHA256-H5-W1"));
    let key = lms_key(engines, &levels, 1);
    for at in [0, 32, 79] {
        let mut key = key.clone();
        key[at] ^= 1;
        assert_eq!(
            lms_signer(engines, &levels, &key, 1).treehash(0),
            Err(Error::DamagedKey)
        );
    }
    assert_eq!(
        lms_signer(&Shake256(Portable), &levels, &key, 1).treehash(0),
        Err(Error::Engine)
    );
    assert_eq!(
        lms::PrivateKey::new(engines, &levels, &key[1..]).err(),
        Some(Error::Length)
    );
    let mixed = [levels.top(), lms::Params::from_types(10, 5).unwrap()];
    for levels in [&mixed[..], &[], &[mixed[0]; 9]] {
        assert_eq!(Levels::hss(levels), Err(Error::Parameters));
    }
}
