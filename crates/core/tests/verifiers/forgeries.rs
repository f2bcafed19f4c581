//! Signatures whose hashes all lead to the key's root, and which one check alone refuses.

use hashwood_core::Source;
use naive::xmss::Adrs;

use super::*;

#[test]
fn an_lms_leaf_past_the_last() {
    let params = naive::lms::named("LMS-SHA256-192-H5-W2").unwrap()[0];
    let [id, seed, c, path] = [16, 24, 24, 5 * 24].map(|len| Rng::new(6).bytes(len));
    let [lms_type, ots_type] = [params.lms_type(), params.ots_type()].map(u32::to_be_bytes);
    for (q, verdict) in [(31u32, Ok(())), (32, REFUSED)] {
        let root = params.climb(&id, 32 + q, &params.leaf(&id, q, &seed), &path);
        let public = [&lms_type[..], &ots_type, &id, &root].concat();
        let ots = params.ots_sign(&id, q, &seed, &c, b"m");
        let signature = [&q.to_be_bytes()[..], &ots, &lms_type, &path].concat();

        let (key, engines) = (lms::PublicKey::lms(&public).unwrap(), Sha256(Portable));
        let size = lms::Params::verify_scratch(4);
        let alone = with_scratch(size, 4, |scratch| {
            key.verify(&engines, &mut &b"m"[..], &mut &signature[..], scratch)
        });
        let in_batch = engines.with(key.params(), key.id(), |engine| {
            abreast((&key, engine, size), &signature, (b"m", &signature))
        });
        assert_eq!([alone, in_batch], [verdict; 2], "leaf {q}");
    }
}

#[test]
fn an_xmss_index_past_the_last() {
    let naive = naive::xmss::Params::named("XMSS-SHA2_10_192").unwrap();
    let [sk_seed, seed, r, path] = [24, 24, 24, 10 * 24].map(|len| Rng::new(7).bytes(len));
    let params = xmss::Params::xmss(naive.oid()).unwrap();
    let engine = Scalar(XmssSuite::new(Sha256(Portable), params, &seed).unwrap());
    for (index, verdict) in [(1023u32, Ok(())), (1024, REFUSED)] {
        let (tree, i) = naive.position(index.into(), 0);
        let adrs = Adrs::of_tree(0, tree);
        let leaf = naive.leaf(i, &sk_seed, &seed, adrs);
        let root = naive.climb(i, &leaf, &path, &seed, adrs);
        let public = [&naive.oid().to_be_bytes()[..], &root, &seed].concat();
        let digest = naive.h_msg(&r, &root, index.into(), b"m");
        let ots = naive.wots_sign(&digest, &sk_seed, &seed, adrs.ots(i));
        let signature = [&index.to_be_bytes()[..], &r, &ots, &path].concat();

        let key = xmss::PublicKey::new(params, &public).unwrap();
        let size = params.verify_scratch(4);
        let alone = with_scratch(size, 4, |scratch| {
            key.verify(&engine, &mut &b"m"[..], &mut &signature[..], scratch)
        });
        let in_batch = abreast((&key, &engine, size), &signature, (b"m", &signature));
        assert_eq!([alone, in_batch], [verdict; 2], "index {index}");
    }
}

/// Flash that shows one signature to a look ahead, and gives another.
struct TwoFaced<'a> {
    shown: &'a [u8],
    given: &'a [u8],
}

impl Source for TwoFaced<'_> {
    fn take(&mut self, bytes: &mut [u8]) -> Result {
        self.shown.take(bytes)?;
        self.given.take(bytes)
    }

    fn peek(&mut self, ahead: usize, bytes: &mut [u8]) -> Result {
        self.shown.peek(ahead, bytes)
    }

    fn finish(&mut self) -> Result {
        self.given.finish()
    }
}

#[test]
fn a_lower_key_that_is_swapped_once_its_signature_has_been_checked() {
    let levels = naive::lms::named("HSS-SHA256-192-H5-W1,H5-W1").unwrap();
    let [mut owner, mut forger] = [1, 2].map(|i| naive::lms::Hss::new(&levels, &[i; 24], &[i; 16]));
    let (public, genuine) = (owner.public_key(), owner.sign(0, b"m"));
    let key = lms::PublicKey::hss(&public).unwrap();
    let top = 4 + key.params().signature_len();
    let forged = [&genuine[..top], &forger.sign(0, b"m")[top..]].concat();
    for (given, verdict) in [(&genuine, Ok(())), (&forged, REFUSED)] {
        let shown = &genuine;
        let found = with_scratch(lms::Params::verify_scratch(4), 4, |scratch| {
            let source = &mut TwoFaced { shown, given };
            key.verify(&Sha256(Portable), &mut &b"m"[..], source, scratch)
        });
        assert_eq!(found, verdict);
    }
}
