//! PRUNE-HORST and SPHINCS-256 as a small device runs them: any batch, little scratch, and a
//! tagged stream.

mod common;

use common::{at, with_scratch};
use hashwood_core::hash::{ChaCha, Portable, Sha256, Sliced};
use hashwood_core::prune_horst::{self, HarakaEngine, Params};
use hashwood_core::sphincs256::{self, Sphincs256Suite};
use hashwood_core::{
    Absorb, Address, Error, Message, Result, Scalar, Scatter, ScratchSize, Sink, Tagged, Treehash,
    slh,
};
use hashwood_testkit::Rng;

#[derive(Default)]
struct Wire(Vec<u8>);

impl Sink for Wire {
    fn put(&mut self, bytes: &[u8]) -> Result {
        self.0.extend(bytes);
        Ok(())
    }
}

struct Key {
    params: Params,
    secret: Vec<u8>,
    public: Vec<u8>,
    engine: HarakaEngine<Sliced, Portable>,
}

impl Key {
    fn new(params: Params, rng: &mut Rng) -> Self {
        let engine = HarakaEngine::new(Sliced::ZERO, Sha256(Portable));
        let (secret, mut public) = (rng.bytes(64), vec![0; params.public_key_len()]);
        with_scratch(params.sign_scratch(16), 16, |scratch| {
            prune_horst::keygen(&engine, &Treehash, params, &secret, &mut public, scratch).unwrap()
        });
        Self {
            params,
            secret,
            public,
            engine,
        }
    }

    fn view(&self) -> prune_horst::PrivateKey<'_> {
        prune_horst::PrivateKey::new(self.params, &self.secret, &self.public).unwrap()
    }

    fn sign(&self, index: u64, batch: usize, sink: &mut dyn Scatter) -> Result<usize> {
        let (key, reservation) = (self.view(), at(index));
        with_scratch(self.params.sign_scratch(batch), batch, |scratch| {
            key.sign(
                &self.engine,
                &Treehash,
                reservation,
                &mut &b"m"[..],
                sink,
                scratch,
            )
        })
    }

    fn stream(&self, batch: usize) -> Vec<u8> {
        let mut wire = Tagged(Wire::default());
        self.sign(0, batch, &mut wire).unwrap();
        wire.0.0
    }

    fn receive(&self, stream: &[u8], piece: usize) -> Result<Vec<u8>> {
        let mut signature = vec![0; self.params.signature_len()];
        let mut receiver = self.params.reorder(&mut signature)?;
        stream
            .chunks(piece)
            .try_for_each(|piece| receiver.put(piece))?;
        let len = receiver.finish()?;
        Ok(signature[..len].to_vec())
    }
}

#[test]
fn prune_horst_signs_in_under_64_kb_of_scratch_and_at_batch_1_in_under_2() {
    let bytes = |size: ScratchSize| size.bytes + size.addresses * size_of::<Address>();
    for plain in [Params::S, Params::M, Params::L] {
        for params in [plain, plain.octopus()] {
            assert!(bytes(params.sign_scratch(128)) < 64_000, "{params:?}");
            assert!(bytes(params.sign_scratch(1)) < 2_000, "{params:?}");
        }
    }
    // These are given exactly that much.
    let key = Key::new(Params::S, &mut Rng::new(5));
    let [wide, narrow] = [128, 1].map(|batch| key.receive(&key.stream(batch), 4096).unwrap());
    assert!(wide == narrow && wide.len() == 20_768);
}

#[test]
fn prune_horst_gives_the_same_bytes_at_any_batch_and_through_tags() {
    let mut rng = Rng::new(1);
    for case in 0..40 {
        let log_t = 1 + rng.below(8) as u32;
        let (k, log_c) = (1 + rng.below((1 << log_t) - 1), rng.below(log_t.into()));
        let plain = Params::new(log_t, k as u32, log_c as u32, 1).unwrap();
        let params = [plain, plain.octopus()][case % 2];
        let key = Key::new(params, &mut rng);
        let naive = hashwood_reference::prune_horst::Params {
            log_t,
            k: k as usize,
            log_c: params.log_c(),
            octopus: params.is_octopus(),
        };
        let expected = hashwood_reference::prune_horst::Key::new(naive, &key.secret).sign(b"m");
        assert!(params.is_signature_len(expected.len()));
        for batch in [1, 4, 128] {
            let mut signature = vec![0; params.signature_len()];
            let len = key.sign(0, batch, &mut &mut signature[..]).unwrap();
            assert_eq!(signature[..len], expected, "{params:?}, batch {batch}");
            assert_eq!(
                key.receive(&key.stream(batch), batch + 6).unwrap(),
                expected
            );
            with_scratch(params.verify_scratch(batch), batch, |scratch| {
                let made = key
                    .view()
                    .made(&key.engine, &mut &b"m"[..], &expected, scratch);
                assert_eq!(made, Ok(true));
            });
        }
    }
}

#[test]
fn a_garbled_stream_is_refused() {
    let plain = Params::new(6, 5, 1, 1).unwrap();
    for params in [plain, plain.octopus()] {
        let key = Key::new(params, &mut Rng::new(2));
        let good = key.stream(1);
        assert!(key.receive(&good, 1).is_ok());
        let tagged = |tag: &[u8]| [&good[..32], tag, &good[34..]].concat();
        for (name, bad) in [
            ("empty", vec![]),
            ("cut", good[..good.len() - 1].to_vec()),
            ("longer", [&good[..], &[0]].concat()),
            ("a node twice", [&good[..], &good[32..66]].concat()),
            ("the first node lost", [&good[..32], &good[66..]].concat()),
            ("a tag repeated", tagged(&good[66..68])),
            ("a tag out of range", tagged(&[0xff, 0xff])),
        ] {
            assert_eq!(key.receive(&bad, 7), Err(Error::InvalidSignature), "{name}");
        }
        assert!(
            params
                .reorder(&mut vec![0; params.signature_len() - 1])
                .is_err()
        );
    }
}

#[test]
fn a_spent_or_damaged_prune_horst_key_reveals_no_subkey() {
    let mut key = Key::new(Params::new(6, 5, 1, 3).unwrap(), &mut Rng::new(3));
    let mut wire = Tagged(Wire::default());
    assert_eq!(key.sign(3, 1, &mut wire), Err(Error::Spent));
    assert!(wire.0.0.is_empty());
    key.public[63] ^= 1;
    assert_eq!(key.sign(2, 1, &mut wire), Err(Error::DamagedKey));
    let entries = wire.0.0[32..].chunks(34);
    assert!(entries.len() > 0 && entries.into_iter().all(|entry| entry[1] >= 5));
}

#[test]
fn impossible_sets_are_refused() {
    for (log_t, k, log_c, limit) in [
        (0, 1, 0, 1),
        (31, 1, 0, 1),
        (4, 0, 0, 1),
        (4, 16, 0, 1),
        (20, 1025, 0, 1),
        (4, 1, 4, 1),
        (20, 1, 17, 1),
        (4, 1, 0, 0),
        (4, 1, 0, (1 << 32) + 1),
    ] {
        assert_eq!(Params::new(log_t, k, log_c, limit), Err(Error::Parameters));
    }
}

/// Counts its readings, and may differ the second time.
struct Twice(u8, bool);

impl Message for Twice {
    fn feed(&mut self, absorb: Absorb) -> Result {
        self.0 += 1;
        absorb(b"ima")?;
        absorb(if self.0 > 1 && self.1 { b"GE" } else { b"ge" })
    }
}

#[test]
fn sphincs256_streams_as_in_the_armed_paper() {
    let secret = Rng::new(4).bytes(sphincs256::PRIVATE_KEY_LEN);
    let masks = sphincs256::masks(&secret).unwrap();
    let engine = Scalar(Sphincs256Suite::new(ChaCha(Portable), masks));
    let size = sphincs256::sign_scratch(1);
    assert!(size.bytes < 1024 && size.addresses <= 2);
    let root = with_scratch(size, 1, |s| {
        sphincs256::keygen(&engine, &Treehash, &secret, s).unwrap()
    });
    let key = sphincs256::PrivateKey::new(&secret, &root).unwrap();
    let sign = |message: &mut Twice| {
        let mut wire = Tagged(Wire::default());
        let result = with_scratch(size, 1, |s| {
            key.sign(&engine, &Treehash, message, &mut wire, s)
        });
        (result, wire.0.0)
    };
    assert_eq!(
        sign(&mut Twice(0, true)),
        (Err(Error::MessageChanged), vec![])
    );

    let mut message = Twice(0, false);
    let (result, stream) = sign(&mut message);
    assert_eq!((result, message.0, stream.len()), (Ok(()), 2, 41_000 + 832));
    let mut signature = vec![0; 41_000];
    let mut receiver = sphincs256::reorder(&mut signature).unwrap();
    stream
        .chunks(61)
        .for_each(|piece| receiver.put(piece).unwrap());
    assert_eq!(receiver.finish(), Ok(41_000));
    assert!(signature == hashwood_reference::sphincs256::sign(&secret, b"image"));
    let verify = |mut signature: &[u8]| {
        with_scratch(sphincs256::verify_scratch(1), 1, |scratch| {
            key.public()
                .verify(&engine, &mut &b"image"[..], &mut signature, scratch)
        })
    };
    assert_eq!(verify(&signature), Ok(()));
    assert_eq!(verify(&signature[..40_999]), Err(Error::InvalidSignature));

    let mut receiver = sphincs256::reorder(&mut signature).unwrap();
    receiver.put(&stream[1..]).ok();
    assert_eq!(receiver.finish(), Err(Error::InvalidSignature));
}

#[test]
fn only_sphincs_plus_takes_a_bare_message() {
    use slh::{Bare, Family, Pure};
    let standard = slh::Params::new(Family::Sha2, 16, 2, 1, 2, 2, 4).unwrap();
    let engine = Scalar(slh::Sha2Suite::category_1(Portable, &[7; 16]).unwrap());
    for params in [standard, standard.sphincs_plus(Family::Sha2).unwrap()] {
        let (mut key, mut out) = ([7; 64], vec![0; params.signature_len()]);
        with_scratch(params.sign_scratch(1), 1, |mut s| {
            slh::keygen_internal(&engine, &Treehash, &params, &mut key, s.lend()).unwrap();
            let key = slh::PrivateKey::new(&params, &key).unwrap();
            let (bare, pure) = (
                &mut Bare(&b"m"[..]),
                &mut Pure::new(b"", &b"m"[..]).unwrap(),
            );
            let mode = slh::Randomness::Deterministic;
            let mut results = [
                key.sign(&engine, &Treehash, pure, mode, &mut &mut out[..], s.lend()),
                key.sign(&engine, &Treehash, bare, mode, &mut &mut out[..], s.lend()),
                key.public().verify(&engine, pure, &mut &out[..], s.lend()),
                key.public().verify(&engine, bare, &mut &out[..], s.lend()),
            ];
            results.rotate_left(params.is_sphincs_plus().into());
            assert_eq!(results, [Ok(()), Err(Error::Parameters)].repeat(2)[..]);
        });
    }
    for (family, n) in [
        (Family::Haraka, 16),
        (Family::Sha2Robust, 16),
        (Family::Ascon, 24),
    ] {
        assert_eq!(
            slh::Params::new(family, n, 2, 1, 2, 2, 4),
            Err(Error::Parameters)
        );
    }
}
