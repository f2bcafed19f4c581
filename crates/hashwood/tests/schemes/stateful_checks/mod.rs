//! The checks that the LMS and the XMSS vectors share.

use hashwood::{Algorithm, CountedKey, Engine, Options, Signature, VerifyingKey, hazmat};
use hashwood_testkit::{KeyVector, Rng};

fn engines() -> impl Iterator<Item = Engine> {
    Engine::all().filter(|engine| engine.is_available())
}

/// A key, a message and a signature, as bytes.
#[derive(Clone)]
pub struct Sample {
    pub algorithm: String,
    pub key: Vec<u8>,
    pub message: Vec<u8>,
    pub signature: Vec<u8>,
}

impl Sample {
    /// The key may be refused when it is read. After that, the only error is a bad signature.
    #[track_caller]
    fn verifies_on(&self, engine: Engine) -> bool {
        let algorithm: Algorithm = self.algorithm.parse().unwrap();
        let Ok(key) = VerifyingKey::from_bytes(algorithm, &self.key) else {
            return false;
        };
        let signature = Signature::from_bytes(self.signature.clone());
        match key.verify_with(&self.message, &signature, &Options::new().engine(engine)) {
            Ok(()) => true,
            Err(error) if error.is_invalid_signature() => false,
            Err(error) => panic!("{algorithm} on {engine}: {error}"),
        }
    }

    fn verifies_in_a_batch(&self) -> bool {
        let signature = Signature::from_bytes(self.signature.clone());
        let batch = [(&self.message[..], &signature)];
        let key = VerifyingKey::from_bytes(self.algorithm.parse().unwrap(), &self.key);
        key.is_ok_and(|key| key.verify_batch(&batch, &Options::new())[0].is_ok())
    }

    /// The verdict, on which every engine and a batch must agree.
    #[track_caller]
    pub fn verifies(&self) -> bool {
        let verdicts: Vec<_> = engines().map(|e| (e, self.verifies_on(e))).collect();
        let agree = verdicts.iter().all(|verdict| verdict.1 == verdicts[0].1);
        assert!(agree, "{}: {verdicts:?}", self.algorithm);
        assert_eq!(
            self.verifies_in_a_batch(),
            verdicts[0].1,
            "{}",
            self.algorithm
        );
        verdicts[0].1
    }

    /// A copy, after `change`.
    pub fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        change(&mut copy);
        copy
    }

    fn part(&mut self, part: usize) -> &mut Vec<u8> {
        [&mut self.key, &mut self.message, &mut self.signature]
            .into_iter()
            .nth(part)
            .unwrap()
    }

    /// Changes a bit of every byte, then every length, then at random. The engines take turns.
    pub fn assert_no_change_verifies(&self) {
        assert!(self.verifies(), "{}", self.algorithm);
        let engines: Vec<_> = engines().collect();
        let mut engines = engines.iter().cycle();
        let mut rng = Rng::new(self.signature.len() as u64);
        for (part, name) in ["key", "message", "signature"].into_iter().enumerate() {
            let original = self.clone().part(part).clone();
            let len = original.len();
            let mut refuses = |how: &str, number: usize, change: &mut dyn FnMut(&mut Vec<u8>)| {
                let mut changed = self.with(|sample| change(sample.part(part)));
                let engine = *engines.next().unwrap();
                assert!(
                    *changed.part(part) == original || !changed.verifies_on(engine),
                    "{} on {engine}: {name} with {how} {number}",
                    self.algorithm
                );
            };
            // The counts, indices and type codes at the start have each of their bits changed.
            for bit in (0..96).chain((12..len).map(|at| 8 * at + at % 8)) {
                refuses("changed bit", bit, &mut |bytes| {
                    bytes[bit / 8] ^= 1 << (bit % 8)
                });
            }
            for len in (0..len + 130).chain([2 * len, len + 65536]) {
                refuses("length", len, &mut |bytes| bytes.resize(len, 0));
            }
            for round in 0..500 {
                refuses("mutation", round, &mut |bytes| mutate(bytes, &mut rng));
            }
        }
    }
}

/// Favours the start, and the numbers that make good counts, type codes and indices.
fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let reach = [16, bytes.len() as u64][rng.below(2) as usize];
    let at = rng.below(reach - 3) as usize & !3;
    let end = bytes.len().min(at + 1 + rng.below(70) as usize);
    match rng.below(5) {
        0 => set_u32(bytes, at, rng.below(60) as u32),
        1 => set_u32(bytes, at, u32::MAX >> rng.below(32)),
        2 => bytes[at..end].copy_from_slice(&rng.bytes(end - at)),
        3 => drop(bytes.drain(at..end)),
        _ => drop(bytes.splice(at..at, rng.bytes(end - at))),
    }
}

pub fn set_u32(bytes: &mut [u8], at: usize, value: u32) {
    bytes[at..at + 4].copy_from_slice(&value.to_be_bytes());
}

/// Checks every whole signature that comes with its public key. Returns how many were accepted,
/// and how many refused.
pub fn check_verdicts(keys: &[KeyVector]) -> (usize, usize) {
    let (mut accepted, mut refused) = (0, 0);
    for key in keys {
        for signed in &key.signed {
            let (Some(public_key), Some(signature)) = (&key.public_key, &signed.signature) else {
                continue;
            };
            let sample = Sample {
                algorithm: key.algorithm.clone(),
                key: public_key.clone(),
                message: signed.message.clone(),
                signature: signature.clone(),
            };
            assert_eq!(
                sample.verifies(),
                signed.valid,
                "{} {}",
                key.file,
                key.algorithm
            );
            *if signed.valid {
                &mut accepted
            } else {
                &mut refused
            } += 1;
        }
    }
    (accepted, refused)
}

/// Makes every key that has a seed, and its signatures. Returns how many of each.
pub fn check_seeded(keys: impl IntoIterator<Item = KeyVector>) -> (usize, usize) {
    let (mut made, mut signatures) = (0, 0);
    let options = Options::new().deterministic(true);
    for key in keys {
        let Some(seed) = &key.seed else { continue };
        let name = format!("{} {}", key.file, key.algorithm);
        let ours = CountedKey::from_seed_with(key.algorithm.parse().unwrap(), seed, &options);
        let ours = ours.unwrap_or_else(|error| panic!("{name}: {error}"));
        let public_key = ours.verifying_key().to_bytes();
        assert!(
            key.public_key.is_none_or(|theirs| theirs == public_key),
            "{name}"
        );
        made += 1;

        let mut signer = hazmat::CountedAt::new(ours, None);
        for signed in key.signed {
            let signature = signer.sign(signed.index, &signed.message, &options, false);
            let signature = signature.unwrap().as_bytes().to_vec();
            assert!(signed.is(&signature), "{name} at {}", signed.index);
            // Some vectors have no public key or only a digest, so this is their only verification.
            let sample = Sample {
                algorithm: key.algorithm.clone(),
                key: public_key.clone(),
                message: signed.message,
                signature,
            };
            assert!(sample.verifies(), "{name} at {}", signed.index);
            signatures += 1;
        }
    }
    (made, signatures)
}
