//! `cargo xtask test`.

use anyhow::{Context, Result};

use crate::cross::{AARCH64, I686};
use crate::firmware::{M3, M4, RV32};
use crate::packages::{JAVA, bcprov, imgtool, pyhsslms};
use crate::parts::{Part, Task};
use crate::shell::{Run, cargo, command, root};
use crate::tools::{ERLANG, OPENSSL, postgres};

pub const TASK: Task = Task {
    name: "test",
    parts: PARTS,
    // The first two don't wait for the folder that `host` is building in. The shortest are last,
    // so that both lanes end together.
    apart: &[
        "quickstart",
        "aarch64",
        "fido",
        "32-bit",
        "compact",
        "device",
        "rtl",
        "secrets",
        "no-std",
        "python",
    ],
};

pub const PARTS: &[Part] = &[
    Part {
        name: "host",
        about: "the workspace's tests, with their live peers",
        run: host,
    },
    Part {
        name: "aarch64",
        about: "clippy and tests of the kernels, under QEMU",
        run: aarch64,
    },
    Part {
        name: "32-bit",
        about: "tests of core on i686",
        run: i686,
    },
    Part {
        name: "no-std",
        about: "the crates for firmware compile for each microcontroller, without std or alloc",
        run: no_std,
    },
    Part {
        name: "compact",
        about: "tests of core as built for size, and the compact kernels in QEMU",
        run: compact,
    },
    Part {
        name: "device",
        about: "known answers from the firmware on each microcontroller, under QEMU",
        run: crate::device::test,
    },
    Part {
        name: "boot",
        about: "the boot chain on RV32 and the M4, and all that must stop it, under QEMU",
        run: crate::boot::test,
    },
    Part {
        name: "ibex",
        about: "the boot chain on Ibex with the hash core, and forgeries, under Verilator",
        run: crate::boot::test_on_ibex,
    },
    Part {
        name: "skip",
        about: "no skipped instruction gets a bad image past the ROM: a cut of `measure skip`",
        run: crate::boot::skip::test,
    },
    Part {
        name: "rtl",
        about: "the hardware core and its driver against the reference, under Verilator",
        run: crate::rtl::bench::test,
    },
    Part {
        name: "fido",
        about: "python-fido2, libfido2 and Chromium on the security key, on the host and the M4",
        run: crate::fido::test,
    },
    Part {
        name: "python",
        about: "the Python package's wheel in a fresh environment, with pytest and stubtest",
        run: crate::python::test,
    },
    Part {
        name: "quickstart",
        about: "examples/quickstart.sh",
        run: quickstart,
    },
    Part {
        name: "secrets",
        about: "valgrind finds no branch or address that depends on a secret, and finds planted ones",
        run: crate::secrets::test,
    },
    Part {
        name: "c",
        about: "examples/c with the whole C library, on the host and the M4",
        run: crate::capi::test,
    },
    Part {
        name: "c-rom",
        about: "each verify-only C library on the M4, with its symbols and its flash",
        run: crate::capi::test_roms,
    },
];

fn host() -> Result<()> {
    let mut test = cargo("test --workspace --no-fail-fast");
    let peers = [
        ("HASHWOOD_OPENSSL", OPENSSL.get()),
        ("HASHWOOD_PYHSSLMS", pyhsslms()),
        ("HASHWOOD_IMGTOOL", imgtool()),
        ("HASHWOOD_JAVA", JAVA.get()),
        ("HASHWOOD_BCPROV", bcprov()),
        ("HASHWOOD_POSTGRES", postgres()),
        ("HASHWOOD_ERLANG", ERLANG.get()),
    ];
    // The other tests are worth running without a peer.
    let mut outcome = Ok(());
    for (variable, peer) in peers {
        match peer {
            Ok(path) => {
                test.env(variable, path);
            }
            Err(error) => {
                test.env_remove(variable);
                eprintln!("warning: {error:#}");
                outcome = outcome.and(Err(error));
            }
        }
    }
    test.run()?;
    outcome.context("the tests against a peer (the others passed)")
}

/// No other crate has code of its own for AArch64, and nor have this one's tests.
fn aarch64() -> Result<()> {
    AARCH64
        .cargo("clippy --package hashwood-kernels -- -D warnings")?
        .run()?;
    AARCH64
        .cargo("test --package hashwood-kernels --tests --no-fail-fast")?
        .run()
}

fn i686() -> Result<()> {
    I686.cargo("test --package hashwood-core --tests --no-fail-fast")?
        .run()
}

/// Only checks: the parts that run firmware generate the code.
fn no_std() -> Result<()> {
    for board in [M3, M4, RV32] {
        board
            .target
            .cargo(
                "check --package hashwood-core --package hashwood-accel --package hashwood-armv7m --package hashwood-boot --package hashwood-ctap --package hashwood-flash --package hashwood-device",
            )?
            .run()?;
    }
    Ok(())
}

fn compact() -> Result<()> {
    // With the whole workspace's features, this reuses what `host` has built.
    cargo("test --workspace --test slh --test stateful --no-fail-fast")
        .args([
            "--config",
            "profile.dev.package.hashwood-core.opt-level='z'",
        ])
        .run()?;
    // This checks each run's verdict, and only reports its figures.
    crate::measure::firmware(&["lms_verify", "sphincs256_verify"])
}

fn quickstart() -> Result<()> {
    command(root().join("examples/quickstart.sh")).run()
}
