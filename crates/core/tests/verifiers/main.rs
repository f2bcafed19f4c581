//! Each verifier on a signature of the naive reference, and on every change to it.

#[path = "../common/mod.rs"]
mod common;
mod forgeries;
mod inputs;

use common::{at, with_scratch};
use hashwood_core::abreast::Abreast;
use hashwood_core::engine::Engine;
use hashwood_core::hash::{ChaCha, Portable, Sha256, Sliced};
use hashwood_core::lms::Engines;
use hashwood_core::prune_horst::{self, HarakaEngine};
use hashwood_core::slh::{self, Family, Sha2Suite};
use hashwood_core::sphincs256::{self, Sphincs256Suite};
use hashwood_core::xmss::{self, XmssSuite};
use hashwood_core::{Error, Result, Scalar, ScratchSize, StatefulKey, Treehash, lms};
use hashwood_reference as naive;
use hashwood_testkit::Rng;

const REFUSED: Result = Err(Error::InvalidSignature);

/// `verify` takes `signature` over "m", and not once a bit of the first 16 bytes, or one in every
/// `step`th byte, or its length is changed.
fn takes_only(signature: &[u8], step: usize, verify: impl Fn(&[u8], &[u8]) -> Result) {
    assert_eq!(verify(b"m", signature), Ok(()));
    assert_eq!(verify(b"n", signature), REFUSED);
    let bits = (16..signature.len())
        .step_by(step)
        .map(|byte| 8 * byte + byte % 8);
    for bit in (0..128).chain(bits) {
        let mut changed = signature.to_vec();
        changed[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(verify(b"m", &changed), REFUSED, "bit {bit}");
    }
    for len in [0, 3, 9, 40, signature.len() / 2, signature.len() - 1] {
        assert_eq!(verify(b"m", &signature[..len]), REFUSED, "{len} bytes");
    }
    assert_eq!(verify(b"m", &[signature, &[0]].concat()), REFUSED);
}

/// The verdict on `signed` in a batch, between two `genuine` signatures that must not suffer.
fn abreast<E: Engine + ?Sized>(
    (key, engine, size): (&impl Abreast, &E, ScratchSize),
    genuine: &[u8],
    signed: (&[u8], &[u8]),
) -> Result {
    let open = |(mut message, signature): (&[u8], _)| {
        with_scratch(size, 4, |it| key.open(engine, &mut message, signature, it))
    };
    let mut opened = [
        open((b"m", genuine))?,
        open(signed)?,
        open((b"m", genuine))?,
    ];
    let trees = key.trees()?;
    let verdicts: Vec<_> = with_scratch(trees.scratch(3), 4, |scratch| {
        trees
            .verify(engine, &mut opened, scratch)
            .unwrap()
            .collect()
    });
    assert_eq!((verdicts[0], verdicts[2]), (Ok(()), Ok(())));
    verdicts[1]
}

#[test]
fn slh_dsa() {
    let (family, seed) = (naive::slh::Family::Sha2, Rng::new(1).bytes(48));
    let naive = naive::slh::Params {
        family,
        n: 16,
        h: 6,
        d: 2,
        k: 5,
        a: 3,
        lg_w: 2,
    };
    let (secret, public) = naive.keygen_internal(&seed[..16], &seed[16..32], &seed[32..]);
    let genuine = naive.sign_internal(b"\0\0m", &secret, None);
    let params = slh::Params::new(Family::Sha2, 16, 6, 2, 3, 5, 2).unwrap();
    let key = slh::PublicKey::new(&params, &public).unwrap();
    let engine = |seed| Scalar(Sha2Suite::category_1(Portable, seed).unwrap());
    let (own, other) = (engine(key.seed()), engine(&[0; 16]));
    for batch in [1, 4] {
        takes_only(&genuine, 13, |message, mut signature| {
            with_scratch(params.verify_scratch(batch), batch, |scratch| {
                key.verify(
                    &own,
                    &mut slh::Pure::new(b"", message)?,
                    &mut signature,
                    scratch,
                )
            })
        });
    }

    let (genuine, size) = (
        naive.sign_internal(b"m", &secret, None),
        params.verify_scratch(4),
    );
    takes_only(&genuine, 13, |m, s| {
        abreast((&key, &own, size), &genuine, (m, s))
    });
    let foreign = abreast((&key, &other, size), &genuine, (b"m", &genuine));
    assert_eq!(foreign, Err(Error::Engine));

    // The check that a signer makes of its own work.
    let signer = slh::PrivateKey::new(&params, &secret).unwrap();
    takes_only(&genuine, 13, |mut message, signature| {
        let digest = signer.digest(&own, &mut message, slh::Randomness::Deterministic)?;
        with_scratch(size, 4, |it| {
            key.verify_digest(&own, &digest, signature, it)
        })
    });
}

#[test]
fn lms_and_hss() {
    let (engines, seed) = (Sha256(Portable), Rng::new(2).bytes(40));
    for (name, skip) in [
        ("LMS-SHA256-192-H5-W2", 4),
        ("HSS-SHA256-192-H5-W1", 0),
        ("HSS-SHA256-192-H5-W1,H5-W2", 0),
    ] {
        let levels = naive::lms::named(name).unwrap();
        let mut naive = naive::lms::Hss::new(&levels, &seed[..24], &seed[24..]);
        let (public, genuine) = (naive.public_key(), naive.sign(21, b"m"));
        let (public, genuine) = (&public[skip..], &genuine[skip..]);
        let longer = [public, &[0]].concat();
        let parse = [lms::PublicKey::hss, lms::PublicKey::lms][skip / 4];
        let key = parse(public).unwrap();
        assert_eq!(key.levels() as usize, levels.len());
        assert!(parse(&longer).is_err() && parse(&public[1..]).is_err());
        // Every typecode has four bytes.
        takes_only(genuine, 4, |mut message, mut signature| {
            with_scratch(lms::Params::verify_scratch(4), 4, |scratch| {
                key.verify(&engines, &mut message, &mut signature, scratch)
            })
        });

        // The check that a signer makes of its own work.
        let tree = |it: &naive::lms::Params| lms::Params::from_types(it.lms_type(), it.ots_type());
        let trees: Vec<_> = levels.iter().map(|it| tree(it).unwrap()).collect();
        let shape = [
            lms::Levels::hss(&trees).unwrap(),
            lms::Levels::bare(trees[0]),
        ][skip / 4];
        let secret = [&seed, &public[public.len() - 24..]].concat();
        let signer = lms::PrivateKey::new(&engines, &shape, &secret).unwrap();
        takes_only(genuine, 997, |mut message, signature| {
            let digest = signer.digest(&at(21), 0..1, &mut message)?;
            with_scratch(lms::Params::verify_scratch(4), 4, |scratch| {
                signer.verify_digest(&digest, signature, scratch)
            })
        });

        let in_batch = |id, message: &[u8], signature: &[u8]| {
            engines.with(key.params(), id, |engine| {
                let size = lms::Params::verify_scratch(4);
                abreast((&key, engine, size), genuine, (message, signature))
            })
        };
        if levels.len() > 1 {
            assert_eq!(key.trees().err(), Some(Error::Parameters));
            continue;
        }
        takes_only(genuine, 4, |m, s| in_batch(key.id(), m, s));
        assert_eq!(in_batch(&[0; 16], b"m", genuine), Err(Error::Engine));
        for levels in [0u32, 9] {
            let bytes = [&levels.to_be_bytes(), &public[4 - skip..]].concat();
            assert_eq!(lms::PublicKey::hss(&bytes).err(), Some(Error::Parameters));
        }
    }
}

#[test]
fn xmss_mt() {
    let naive = naive::xmss::Params::named("XMSS-SHA2_10_192").unwrap();
    let naive = naive::xmss::Params {
        h: 4,
        d: 2,
        ..naive
    };
    let params = xmss::Params::xmss(13).unwrap().resized(4, 2).unwrap();
    let seeds = Rng::new(3).bytes(72);
    let genuine = naive::xmss::Key::new(naive, &seeds).sign(9, b"m");
    let engine = |seed| Scalar(XmssSuite::new(Sha256(Portable), params, seed).unwrap());
    let (own, other) = (engine(&seeds[48..]), engine(&[0; 24]));
    let mut secret = [&seeds[..], &[0; 24]].concat();
    with_scratch(params.sign_scratch(4), 4, |scratch| {
        xmss::keygen(&own, &Treehash, params, &mut secret, scratch).unwrap()
    });
    let signer = xmss::PrivateKey::new(&own, params, &secret).unwrap();
    let key = signer.public();
    let size = params.verify_scratch(4);
    let verify = |engine, mut message: &[u8], mut signature: &[u8]| {
        with_scratch(size, 4, |it| {
            key.verify(engine, &mut message, &mut signature, it)
        })
    };
    takes_only(&genuine, 47, |m, s| verify(&own, m, s));
    takes_only(&genuine, 197, |m, s| {
        abreast((&key, &own, size), &genuine, (m, s))
    });
    // The check that a signer makes of its own work.
    takes_only(&genuine, 197, |mut message, signature| {
        let digest = signer.digest(&at(9), 0..1, &mut message)?;
        with_scratch(size, 4, |it| signer.verify_digest(&digest, signature, it))
    });
    assert_eq!(verify(&other, b"m", &genuine), Err(Error::Engine));
    let foreign = abreast((&key, &other, size), &genuine, (b"m", &genuine));
    assert_eq!(foreign, Err(Error::Engine));
}

#[test]
fn prune_horst() {
    let (engine, secret) = (
        HarakaEngine::new(Sliced::ZERO, Sha256(Portable)),
        Rng::new(4).bytes(64),
    );
    let plain = prune_horst::Params::new(8, 20, 2, 1).unwrap();
    for params in [plain, plain.octopus()] {
        let naive = naive::prune_horst::Params {
            log_t: 8,
            k: 20,
            log_c: params.log_c(),
            octopus: params.is_octopus(),
        };
        let (genuine, mut public) = (
            naive::prune_horst::Key::new(naive, &secret).sign(b"m"),
            vec![0; params.public_key_len()],
        );
        with_scratch(params.sign_scratch(4), 4, |scratch| {
            prune_horst::keygen(&engine, &Treehash, params, &secret, &mut public, scratch).unwrap()
        });
        let key = prune_horst::PublicKey::new(params, &public).unwrap();
        let other = Scalar(Sphincs256Suite::new(ChaCha(Portable), &[0; 1024]));
        let foreign = with_scratch(params.verify_scratch(4), 4, |scratch| {
            key.verify(&other, &mut &b"m"[..], &mut &genuine[..], scratch)
        });
        assert_eq!(foreign, Err(Error::Engine));
        takes_only(&genuine, 31, |mut message, mut signature| {
            with_scratch(params.verify_scratch(4), 4, |scratch| {
                key.verify(&engine, &mut message, &mut signature, scratch)
            })
        });
    }
}

/// With so many draws from so few, indices repeat, and others share their low bits.
#[test]
fn prune_horst_draws_each_index_once() {
    let engine = HarakaEngine::new(Sliced::ZERO, Sha256(Portable));
    let params = prune_horst::Params::new(12, 1000, 0, 1).unwrap();
    let naive = naive::prune_horst::Params {
        log_t: 12,
        k: 1000,
        log_c: 0,
        octopus: false,
    };
    let key = prune_horst::PublicKey::new(params, &[0; 32]).unwrap();
    let digest = prune_horst::Digest::of(&engine, &mut &b"m"[..]).unwrap();
    let mut drawn = [[0; 4]; 1000];
    key.subset(&engine, &digest, &[1; 32], &mut drawn).unwrap();
    assert_eq!(drawn.map(u32::from_le_bytes), *naive.subset(&[1; 32], b"m"));
    let short = key.subset(&engine, &digest, &[1; 32], &mut drawn[1..]);
    assert_eq!(short, Err(Error::Length));
}

#[test]
fn sphincs256() {
    let secret = Rng::new(5).bytes(sphincs256::PRIVATE_KEY_LEN);
    let genuine = naive::sphincs256::sign(&secret, b"m");
    let engine = |masks| Scalar(Sphincs256Suite::new(ChaCha(Portable), masks));
    let (own, other) = (
        engine(sphincs256::masks(&secret).unwrap()),
        engine(&[0; 1024]),
    );
    let root = with_scratch(sphincs256::sign_scratch(4), 4, |scratch| {
        sphincs256::keygen(&own, &Treehash, &secret, scratch).unwrap()
    });
    let signer = sphincs256::PrivateKey::new(&secret, &root).unwrap();
    let key = signer.public();
    let verify = |engine, mut message: &[u8], mut signature: &[u8]| {
        with_scratch(sphincs256::verify_scratch(4), 4, |scratch| {
            key.verify(engine, &mut message, &mut signature, scratch)
        })
    };
    takes_only(&genuine, 997, |m, s| verify(&own, m, s));
    // The check that a signer makes of its own work.
    let digest = signer.digest(&own, &mut &b"m"[..]).unwrap();
    let check = |signature: &[u8]| {
        with_scratch(sphincs256::verify_scratch(4), 4, |scratch| {
            key.verify_digest(&own, &digest, signature, scratch)
        })
    };
    assert_eq!([check(&genuine), check(&genuine[..99])], [Ok(()), REFUSED]);
    // The spare bits of the index.
    let mut changed = genuine.clone();
    changed[39] ^= 0x10;
    assert_eq!(verify(&own, b"m", &changed), REFUSED);
    assert_eq!(verify(&other, b"m", &genuine), Err(Error::Engine));
}
