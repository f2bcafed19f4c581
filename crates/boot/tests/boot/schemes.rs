//! Each scheme takes its own images, refuses a forged one, and leaves the others' alone.

use hashwood_boot::schemes::{self, Lms, PruneHorst, SlhSha2, SlhSha2_128s, Xmss};
use hashwood_boot::{Algorithm, Error, Hash, Result, Scheme, Sha2, Verifier};
use hashwood_core::hash::{Portable, Sha256, Shake256};
use hashwood_core::prune_horst;
use hashwood_core::slh::{Family, Params};
use hashwood_reference as naive;
use sha2::Digest;

use crate::image::{Fuses, Parts, area};

struct Signed {
    image: Vec<u8>,
    fuses: Fuses,
}

impl Signed {
    fn new(algorithm: Algorithm, key: &[u8], sign: impl FnOnce(&[u8]) -> Vec<u8>) -> Self {
        let (signed, record) = (
            Parts::default().signed_part(),
            [&algorithm.prefix(), key].concat(),
        );
        let digest = match algorithm.hash() {
            Hash::Sha256 => (0x10, sha2::Sha256::digest(&signed).to_vec()),
            _ => (0x12, sha2::Sha512::digest(&signed).to_vec()),
        };
        let (keys, signature) = (vec![sha2::Sha256::digest(&record).into()], sign(&digest.1));
        let tlvs = area(0x6907, &[digest, (0x48a0, record), (0x48a1, signature)]);
        Self {
            image: [signed, tlvs].concat(),
            fuses: Fuses {
                keys,
                ..Fuses::default()
            },
        }
    }

    fn verdict(&self, scheme: impl Scheme) -> Result {
        let verifier = Verifier::new(Sha2(Portable), scheme);
        verifier
            .verify_once(&mut &self.image[..], &self.fuses)
            .map(drop)
    }

    /// The verdicts on it, and on a copy whose signature has another last bit.
    fn verdicts<S: Scheme>(&mut self, scheme: impl Fn() -> S) -> [Result; 2] {
        [(); 2].map(|()| {
            let verdict = self.verdict(scheme());
            *self.image.last_mut().unwrap() ^= 1;
            verdict
        })
    }

    fn is_checked(&mut self) -> bool {
        self.verdicts(|| schemes::all(Portable)) == CHECKED
    }
}

const CHECKED: [Result; 2] = [Ok(()), Err(Error::Signature)];
const UNSUPPORTED: Result = Err(Error::Unsupported);

fn slh(params: Params, family: naive::slh::Family) -> Signed {
    let (n, seed) = (params.n(), [5; 32]);
    let (h, d, k, a, lg_w) = (
        params.h(),
        params.d(),
        params.k(),
        params.a(),
        params.lg_w(),
    );
    let naive = naive::slh::Params {
        family,
        n,
        h,
        d,
        k,
        a,
        lg_w,
    };
    let (secret, public) = naive.keygen_internal(&seed[..n], &seed[..n], &seed[..n]);
    let front = &[0, 0][..if params.is_sphincs_plus() { 0 } else { 2 }];
    Signed::new(Algorithm::Slh(params), &public, |digest| {
        naive.sign_internal(&[front, digest].concat(), &secret, None)
    })
}

#[test]
fn lms_and_hss() {
    for name in ["HSS-SHA256-H5-W1,H5-W2", "HSS-SHAKE256-192-H5-W1"] {
        let levels = naive::lms::named(name).unwrap();
        let mut key = naive::lms::Hss::new(&levels, &[1; 32][..levels[0].n], &[2; 16]);
        let mut signed = Signed::new(Algorithm::Hss, &key.public_key(), |it| key.sign(7, it));
        assert!(signed.is_checked(), "{name}");
        assert_eq!(signed.verdict(Lms(Sha256(Portable))), UNSUPPORTED);
    }
}

#[test]
fn an_lms_key_under_another_name_is_not_taken_for_one() {
    let levels = naive::lms::named("HSS-SHA256-H5-W1").unwrap();
    let mut key = naive::lms::Hss::new(&levels, &[1; 32], &[2; 16]);
    let public = key.public_key();
    let mut named = |algorithm, skip: usize| {
        Signed::new(algorithm, &public[skip..], |it| {
            key.sign(7, it).split_off(skip)
        })
    };
    let names = [Algorithm::Lms, Algorithm::Hss];
    let as_lms = names.map(|name| named(name, 4).verdict(Lms(Sha256(Portable))));
    let as_hss = names.map(|name| named(name, 0).verdict(schemes::Hss(Sha256(Portable))));
    assert_eq!(
        [as_lms, as_hss],
        [[Ok(()), UNSUPPORTED], [UNSUPPORTED, Ok(())]]
    );
}

#[test]
fn xmss() {
    for (name, algorithm) in [
        ("XMSS-SHA2_10_192", Algorithm::Xmss),
        ("XMSSMT-SHA2_20/4_192", Algorithm::XmssMt),
    ] {
        let mut key = naive::xmss::Key::new(naive::xmss::Params::named(name).unwrap(), &[3; 72]);
        let mut signed = Signed::new(algorithm, &key.public_key(), |it| key.sign(7, it));
        assert!(signed.is_checked(), "{name}");
        assert_eq!(signed.verdict(Xmss(Shake256(Portable))), UNSUPPORTED);
    }
}

#[test]
fn every_family_of_slh_dsa_and_sphincs_plus() {
    use naive::slh::{Family as Naive, Hash};
    let tiny = |family, n| Params::new(family, n, 2, 1, 3, 8, 2).unwrap();
    let plus = |family, n, hash, robust| {
        let params = tiny(Family::Sha2, n).sphincs_plus(family).unwrap();
        (params, Naive::SphincsPlus { hash, robust })
    };
    for (params, family) in [
        (tiny(Family::Sha2, 16), Naive::Sha2),
        (tiny(Family::Sha2, 24), Naive::Sha2),
        (tiny(Family::Shake, 32), Naive::Shake),
        (tiny(Family::Ascon, 16), Naive::Ascon),
        plus(Family::Sha2Robust, 16, Hash::Sha2, true),
        plus(Family::Sha2Robust, 32, Hash::Sha2, true),
        plus(Family::ShakeRobust, 16, Hash::Shake, true),
        plus(Family::Haraka, 16, Hash::Haraka, false),
    ] {
        let mut signed = slh(params, family);
        assert!(signed.is_checked(), "{params:?}");
        assert_eq!(signed.verdict(SlhSha2_128s(Portable)), UNSUPPORTED);
    }
}

#[test]
fn slh_dsa_sha2_128s_alone() {
    let mut signed = slh(Params::SHA2_128S, naive::slh::Family::Sha2);
    assert_eq!(signed.verdicts(|| SlhSha2_128s(Portable)), CHECKED);
}

#[test]
fn a_pair_has_the_longer_key_and_the_hashes_of_both() {
    let params = Params::new(Family::Sha2, 24, 2, 1, 3, 8, 2).unwrap();
    let mut signed = slh(params, naive::slh::Family::Sha2);
    let lms = Lms(Sha256(Portable));
    assert_eq!(signed.verdicts(|| (lms, SlhSha2(Portable))), CHECKED);
    assert_eq!(signed.verdicts(|| (SlhSha2(Portable), lms)), CHECKED);

    type Short = Lms<Sha256<Portable>>;
    type Long = PruneHorst<Portable>;
    assert_eq!(
        [<(Short, Long)>::KEY_LEN, <(Long, Short)>::KEY_LEN],
        [4096; 2]
    );
}

#[test]
fn prune_horst_up_to_k_of_64() {
    for (k, expected) in [(64, CHECKED), (65, [UNSUPPORTED; 2])] {
        let params = prune_horst::Params::new(8, k, 3, 1).unwrap();
        let naive = naive::prune_horst::Params {
            log_t: 8,
            k: k as usize,
            log_c: 3,
            octopus: false,
        };
        let key = naive::prune_horst::Key::new(naive, &[4; 64]);
        let mut signed = Signed::new(Algorithm::PruneHorst(params), &key.public_key(), |it| {
            key.sign(it)
        });
        assert_eq!(signed.verdicts(|| PruneHorst(Portable)), expected);
    }
}
