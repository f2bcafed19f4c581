use std::hint::black_box;
use std::num::NonZero;
use std::thread;
use std::time::{Duration, Instant};

use clap::Args;
use hashwood::{Algorithm, Options, Signature, SigningKey, VerifyingKey, hazmat};
use serde_json::json;

use crate::args::{self, Global};
use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::progress::Progress;

const EXAMPLES: &str = "\
Examples:
  hashwood bench
  hashwood bench --alg SLH-DSA-SHAKE-128f --threads 2 --json
  HASHWOOD_ENGINE=portable hashwood bench";

/// No new round starts that would end after this.
const BUDGET: Duration = Duration::from_millis(2500);
const MAX_ROUNDS: usize = 128;
/// Each signature is verified this often at the end, beside once when it is new.
const VERIFY_PASSES: usize = 4;

/// Time key generation, signing and verification on this machine
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Bench {
    /// The algorithm; `hashwood algs` lists them
    #[arg(long, value_name = "NAME", default_value_t)]
    alg: Algorithm,
}

impl Bench {
    pub fn run(&self, global: &Global, console: &mut Console) -> Result<()> {
        let engine = args::engine(console)?;
        let threads = match global.threads.unwrap_or(1) {
            0 => thread::available_parallelism().map_or(1, NonZero::get),
            count => usize::from(count),
        };
        let options = Options::new().engine(engine).threads(threads);
        let times = measure(self.alg, &options, &Progress::start("timing", console))
            .map_err(Failure::new)?;

        console.say_row("Algorithm", self.alg);
        console.say_row("Engine", engine);
        console.say_row("Threads", threads);
        console.say_row("Signatures", times.signed.len());
        console.record(json!({
            "algorithm": self.alg.to_string(),
            "engine": engine.to_string(),
            "threads": threads,
            "signatures": times.signed.len(),
        }));
        for (label, name, time) in [
            ("Keygen", "keygen_us", times.keygen.0),
            ("Sign", "sign_us", times.sign.0),
            ("Checked sign", "checked_sign_us", times.checked_sign.0),
            ("Verify", "verify_us", times.verify()),
        ] {
            let micros = (time.as_secs_f64() * 1e7).round() / 10.0;
            console.say_row(label, format_args!("{micros:.1} µs"));
            console.record(json!({ name: micros }));
        }
        Ok(())
    }
}

/// The shortest of several times for the same work: noise only ever adds to one.
struct Fastest(Duration);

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

struct Signed {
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
struct Times {
    keygen: Fastest,
    sign: Fastest,
    checked_sign: Fastest,
    signed: Vec<Signed>,
}

impl Times {
    /// The work of verifying depends on the signature, so this is a mean over all of them.
    fn verify(&self) -> Duration {
        let total: Duration = self.signed.iter().map(|signed| signed.verify.0).sum();
        total.div_f64(self.signed.len() as f64)
    }

    /// Signs with a key and a message that nothing has seen before, so nothing can be cached.
    fn sample(&mut self, alg: Algorithm, checked: bool, options: &Options) -> hashwood::Result<()> {
        let key = self
            .keygen
            .time(|| SigningKey::generate_with(alg, options))?;
        let message = key.verifying_key().fingerprint();
        let signature = if checked {
            self.checked_sign.time(|| key.sign_with(&message, options))
        } else {
            self.sign
                .time(|| hazmat::sign_unchecked(&key, &message, options))
        }?;
        let mut signed = Signed {
            key: key.verifying_key(),
            message,
            signature,
            verify: Fastest::default(),
        };
        signed.time_verify(options)?;
        self.signed.push(signed);
        Ok(())
    }
}

/// The operations take turns, so that a busy spell of the machine can't spoil all runs of one.
fn measure(alg: Algorithm, options: &Options, progress: &Progress) -> hashwood::Result<Times> {
    let mut times = Times::default();
    let start = Instant::now();
    for round in 1..=MAX_ROUNDS {
        times.sample(alg, false, options)?;
        times.sample(alg, true, options)?;
        let spent = start.elapsed();
        progress.set(spent.as_millis() as u64, BUDGET.as_millis() as u64);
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
