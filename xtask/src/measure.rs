//! `cargo xtask measure`.

mod memory;

use std::process::Command;

use anyhow::{Context, Result};

pub use self::memory::memory;
use crate::shell::{Run, cargo_in_peers};
use crate::tools::{CLANG, OPENSSL_TO_RACE, libcrypto_dir};

/// Runs the race in `xtask/peers`, where the C peer is tuned to this CPU and hashwood is not.
pub fn speed(options: &[&str]) -> Result<()> {
    let libcrypto = libcrypto_dir(&OPENSSL_TO_RACE.get()?).context("libcrypto has gone")?;
    as_shipped(&mut cargo_in_peers("run --release --"))
        .args(options)
        .env("HASHWOOD_LIBCRYPTO_DIR", libcrypto)
        .env("CC", CLANG.get()?)
        .env("CFLAGS", "-O3 -march=native")
        .run()
}

/// Overrides any `target-cpu` in the user's environment or cargo configuration.
fn as_shipped(cargo: &mut Command) -> &mut Command {
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "")
}
