//! Takes the times, within a budget.

use std::hint::black_box;
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use hashwood::{Algorithm, CountedKey, Options, Signature, SigningKey, VerifyingKey, hazmat};
use hashwood_params::Operation;

use crate::algorithm;
use crate::failure::{Failure, Result};
use crate::progress::Progress;

/// No new round starts that would end after this.
const BUDGET: Duration = Duration::from_millis(2500);
/// A key is refused once its trees look like taking longer than this.
const MAX_TREE_TIME: Duration = Duration::from_secs(60);
/// How long trees are watched before their pace is believed.
const MIN_SAMPLE: Duration = Duration::from_secs(1);
/// The signatures that are timed with each counted key. Every tree has more leaves.
const LEAVES_PER_KEY: u64 = 8;
const MAX_ROUNDS: usize = 128;
/// Each signature is verified this often at the end, beside once when it is new.
const VERIFY_PASSES: usize = 4;

/// The shortest of several times for the same work: noise only ever adds to one.
pub struct Fastest(pub Duration);

impl Default for Fastest {
    fn default() -> Self {
        Self(Duration::MAX)
    }
}

impl Fastest {
    fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = black_box(work());
        self.0 = self.0.min(start.elapsed());
        result
    }
}

pub struct Signed {
    key: VerifyingKey,
    message: [u8; 32],
    signature: Signature,
    verify: Fastest,
}

impl Signed {
    fn time_verify(&mut self, options: &Options) -> hashwood::Result<()> {
        self.verify.time(|| {
            self.key
                .verify_with(&self.message, &self.signature, options)
        })
    }
}

#[derive(Default)]
pub struct Times {
    pub keygen: Fastest,
    pub sign: Fastest,
    pub checked_sign: Fastest,
    /// By a few-time signer that stays loaded.
    pub cached_sign: Option<Fastest>,
    pub signed: Vec<Signed>,
}

impl Times {
    /// The work of verifying depends on the signature, so this is a mean over all of them.
    pub fn verify(&self) -> Duration {
        let total: Duration = self.signed.iter().map(|signed| signed.verify.0).sum();
        total.div_f64(self.signed.len() as f64)
    }

    /// Signs with a key and a message that nothing has seen before, so nothing can be cached.
    fn sample(
        &mut self,
        alg: Algorithm,
        checked: bool,
        options: &Options,
        watch: &Watch,
    ) -> hashwood::Result<()> {
        let watched = watch.pace_if_long(alg, options);
        let key = self
            .keygen
            .time(|| SigningKey::generate_with(alg, &watched))?;
        let options = &watch.pace_if_long(alg, options);
        let message = key.verifying_key().fingerprint();
        let signature = if checked {
            self.checked_sign.time(|| key.sign_with(&message, options))
        } else {
            self.sign
                .time(|| hazmat::sign_unchecked(&key, &message, options))
        }?;
        self.keep(key.verifying_key(), message, signature, options)
    }

    /// Signs with a new key whose trees are in memory, as they are in a warm cache.
    fn sample_counted(
        &mut self,
        alg: Algorithm,
        options: &Options,
        watch: &Watch,
    ) -> hashwood::Result<()> {
        let key = self.counted_key(alg, &watch.pace(options))?;
        let public = key.verifying_key();
        let mut message = public.fingerprint();
        let mut signer = hazmat::CountedAt::new(key, None);
        // This one builds the lower trees.
        signer.sign(0, &message, &watch.pace(options), false)?;
        for leaf in 1..=LEAVES_PER_KEY {
            message[0] = message[0].wrapping_add(1);
            let checked = leaf % 2 == 0;
            let fastest = if checked {
                &mut self.checked_sign
            } else {
                &mut self.sign
            };
            let signature = fastest.time(|| signer.sign(leaf, &message, options, checked))?;
            self.keep(public.clone(), message, signature, options)?;
        }
        Ok(())
    }

    /// Signs as `sign` does, computing the whole tree, and then as a signer that has kept it.
    fn sample_few_time(
        &mut self,
        alg: Algorithm,
        options: &Options,
        watch: &Watch,
    ) -> hashwood::Result<()> {
        let key = self.counted_key(alg, &watch.pace(options))?;
        let public = key.verifying_key();
        let fresh = || hazmat::CountedAt::cold(key.clone());
        let mut loaded = hazmat::CountedAt::new(key.clone(), None);
        loaded.prepare(0, options)?;
        let mut message = public.fingerprint();
        let mut made = Vec::new();
        let keeps = alg.has_cache() || algorithm::is_prune_horst(alg);
        let cached = keeps.then(|| (self.cached_sign.get_or_insert_default(), loaded, false));
        let cold = [
            (&mut self.sign, fresh(), false),
            (&mut self.checked_sign, fresh(), true),
        ];
        for (fastest, mut signer, checked) in cold.into_iter().chain(cached) {
            let options = &watch.pace_if_long(alg, options);
            message[0] = message[0].wrapping_add(1);
            // The number changes nothing in a signature, and every budget has this one.
            made.push((
                message,
                fastest.time(|| signer.sign(0, &message, options, checked))?,
            ));
        }
        made.into_iter().try_for_each(|(message, signature)| {
            self.keep(public.clone(), message, signature, options)
        })
    }

    fn counted_key(&mut self, alg: Algorithm, options: &Options) -> hashwood::Result<CountedKey> {
        self.keygen.time(|| CountedKey::generate_with(alg, options))
    }

    fn keep(
        &mut self,
        key: VerifyingKey,
        message: [u8; 32],
        signature: Signature,
        options: &Options,
    ) -> hashwood::Result<()> {
        let mut signed = Signed {
            key,
            message,
            signature,
            verify: Fastest::default(),
        };
        signed.time_verify(options)?;
        self.signed.push(signed);
        Ok(())
    }
}

enum Event {
    Progress(Duration, Duration),
    TooSlow(Duration),
    Done(hashwood::Result<Times>),
}

/// The measuring thread's line to the one that may give up on it.
struct Watch(Sender<Event>);

impl Watch {
    fn send(&self, event: Event) {
        // No one listens once the measurement is given up.
        let _ = self.0.send(event);
    }

    /// The same only where a signature may take minutes, since reporting has a cost of its own.
    fn pace_if_long(&self, alg: Algorithm, options: &Options) -> Options {
        match hazmat::scheme(alg).map(|scheme| scheme.hashes(Operation::Sign)) {
            Some(1e8..) => self.pace(options),
            _ => options.clone(),
        }
    }

    /// `options`, which report how long the trees that start now will take.
    fn pace(&self, options: &Options) -> Options {
        let (watch, phase) = (Self(self.0.clone()), Mutex::new((0, Instant::now())));
        options.clone().progress(move |done, total| {
            // One operation may count several pieces of work, each from zero.
            let mut phase = phase.lock().unwrap_or_else(PoisonError::into_inner);
            if phase.0 != total {
                *phase = (total, Instant::now());
            }
            let spent = phase.1.elapsed();
            if spent >= MIN_SAMPLE && done > 0 {
                let whole = spent.mul_f64(total as f64 / done as f64);
                watch.send(match whole > MAX_TREE_TIME {
                    true => Event::TooSlow(whole),
                    false => Event::Progress(spent, whole),
                });
            }
        })
    }
}

/// Tree work can't be cancelled, so it runs on a thread that the program's exit ends.
pub fn measure_within_limit(
    alg: Algorithm,
    options: Options,
    progress: &Progress,
) -> Result<Times> {
    let (sender, events) = mpsc::channel();
    let watch = Watch(sender);
    let work = move || watch.send(Event::Done(measure(alg, &options, &watch)));
    (thread::Builder::new().spawn(work))
        .map_err(|error| Failure::new(format_args!("can't start a thread: {error}")))?;
    for event in events {
        match event {
            Event::Progress(spent, whole) => {
                progress.set(spent.as_millis() as u64, whole.as_millis() as u64)
            }
            Event::Done(times) => return times.map_err(Failure::new),
            Event::TooSlow(whole) => {
                let (whole, limit) = (whole.as_secs(), MAX_TREE_TIME.as_secs());
                let cause = format_args!(
                    "the trees of {alg} would take about {whole} s, and the limit is {limit}"
                );
                return Err(Failure::new(cause).next(match algorithm::is_prune_horst(alg) {
                    _ if alg.takes_context() => "add --threads 0, or see `hashwood params eval` for an estimate",
                    true => "add --threads 0, or time a smaller T: keygen and signing grow in step with it",
                    false => "add --threads 0, or time a lower tree: keygen doubles with each level, and the rest hardly changes",
                }));
            }
        }
    }
    Err(Failure::new("the measurement ended without a result"))
}

/// The operations take turns, so that a busy spell of the machine can't spoil all runs of one.
fn measure(alg: Algorithm, options: &Options, watch: &Watch) -> hashwood::Result<Times> {
    let mut times = Times::default();
    let start = Instant::now();
    for round in 1..=MAX_ROUNDS {
        if algorithm::is_few_time(alg) {
            times.sample_few_time(alg, options, watch)?;
        } else if alg.is_counted() {
            times.sample_counted(alg, options, watch)?;
        } else {
            times.sample(alg, false, options, watch)?;
            times.sample(alg, true, options, watch)?;
        }
        let spent = start.elapsed();
        watch.send(Event::Progress(spent, BUDGET));
        if spent + spent.div_f64(round as f64) > BUDGET {
            break;
        }
    }
    for _ in 0..VERIFY_PASSES {
        for signed in &mut times.signed {
            signed.time_verify(options)?;
        }
    }
    Ok(times)
}
