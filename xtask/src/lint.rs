//! `cargo xtask lint`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::firmware::{M3, M4, RV32};
use crate::packages::{JAVA, bcprov, mypy, ruff, unicorn};
use crate::parts::{Part, Task};
use crate::shell::{Run, cargo, cargo_in_peers, command, root, target_dir};
use crate::tools::{ERLANG, SHELLCHECK};

pub const TASK: Task = Task {
    name: "lint",
    parts: PARTS,
    apart: &[
        "firmware", "c", "python", "rtl", "java", "latches", "js", "erlang",
    ],
};

pub const PARTS: &[Part] = &[
    Part {
        name: "fmt",
        about: "rustfmt changes nothing",
        run: fmt,
    },
    Part {
        name: "clippy",
        about: "no warning on any target",
        run: clippy,
    },
    Part {
        name: "platforms",
        about: "no warning from clippy on the library and `hashwood`, for macOS and Windows",
        run: crate::platforms::lint,
    },
    Part {
        name: "package",
        about: "each published crate packs, with its licences and every file that it includes",
        run: crate::install::packed::lint,
    },
    Part {
        name: "firmware",
        about: "no warning from clippy on the firmware, for each microcontroller",
        run: firmware,
    },
    Part {
        name: "shell",
        about: "shellcheck on every script",
        run: shell,
    },
    Part {
        name: "python",
        about: "ruff's checks and format, and mypy",
        run: python,
    },
    Part {
        name: "js",
        about: "eslint and tsc on the demo's page and extension",
        run: crate::fido::lint_js,
    },
    Part {
        name: "java",
        about: "no warning from javac",
        run: java,
    },
    Part {
        name: "erlang",
        about: "no warning from erlc",
        run: erlang,
    },
    Part {
        name: "rtl",
        about: "no warning from Verilator on any configuration of the core, or on the Ibex system",
        run: crate::rtl::lint,
    },
    Part {
        name: "latches",
        about: "Yosys finds no latch, loop or undriven wire in any configuration of the core",
        run: crate::rtl::latches,
    },
    Part {
        name: "doc",
        about: "no warning from rustdoc",
        run: doc,
    },
    Part {
        name: "api",
        about: "each published library is as listed in api/",
        run: crate::api::lint,
    },
    Part {
        name: "layers",
        about: "which crate uses which, and where `unsafe` is",
        run: crate::layers::lint,
    },
    Part {
        name: "c",
        about: "the C library's crate and header, and examples/c",
        run: crate::capi::lint,
    },
];

fn fmt() -> Result<()> {
    cargo("fmt --all --check").run()?;
    cargo("fmt --all --check --manifest-path firmware/Cargo.toml").run()?;
    cargo("fmt --check --manifest-path firmware/classical/Cargo.toml").run()?;
    cargo("fmt --check --manifest-path firmware/tables/Cargo.toml").run()?;
    cargo_in_peers("fmt --check").run()
}

fn clippy() -> Result<()> {
    let words = "clippy --workspace --all-targets -- -D warnings";
    cargo(words).run()?;
    // Nothing is linked, so a peer's C need only list its headers.
    cargo_in_peers(words).env("CFLAGS", "-M").run()
}

fn firmware() -> Result<()> {
    // Only the Cortex-M boards have the timer that `measure` reads, and only RV32 has the counter
    // that `verifiers` and `ibex` read. `key` is for the M4 alone.
    for (board, packages) in [
        (
            M3,
            "--workspace --exclude verifiers --exclude ibex --exclude key",
        ),
        (M4, "--workspace --exclude verifiers --exclude ibex"),
        (RV32, "--workspace --exclude measure --exclude key"),
    ] {
        board
            .cargo(&format!("clippy --locked {packages} -- -D warnings"))?
            .run()?;
    }
    Ok(())
}

fn shell() -> Result<()> {
    command(SHELLCHECK.get()?)
        .arg(".ci/run")
        .args(sources(root(), ".sh")?)
        .run()
}

fn python() -> Result<()> {
    let ruff = ruff()?;
    let sources = [sources(root(), ".py")?, sources(root(), ".pyi")?].concat();
    command(&ruff)
        .args(["check", "--no-cache"])
        .args(&sources)
        .run()?;
    command(&ruff)
        .args(["format", "--check", "--no-cache"])
        .args(&sources)
        .run()?;
    crate::python::check_types()?;
    command(mypy()?)
        .args(["--strict", "--untyped-calls-exclude=unicorn", "--cache-dir"])
        .arg(target_dir().join("mypy"))
        .arg("--python-executable")
        .arg(unicorn()?)
        .arg("xtask/src/boot/skip")
        .run()
}

fn java() -> Result<()> {
    command(JAVA.get()?)
        .args(["--module", "jdk.compiler/com.sun.tools.javac.Main"])
        .args(["-Xlint:all,-path", "-Werror", "-cp"])
        .arg(bcprov()?)
        .arg("-d")
        .arg(target_dir().join("java"))
        .args(sources(root(), ".java")?)
        .run()
}

fn erlang() -> Result<()> {
    command(ERLANG.get()?.with_file_name("erlc"))
        .args(["-Wall", "-Werror", "+warn_missing_spec", "-o"])
        .arg(target_dir())
        .args(sources(root(), ".erl")?)
        .run()
}

/// Our files under `folder` whose names end with `suffix`.
pub fn sources(folder: &Path, suffix: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(suffix) {
            found.push(entry.path());
        } else if entry.file_type()?.is_dir() && name != "target" && !name.starts_with('.') {
            found.extend(sources(&entry.path(), suffix)?);
        }
    }
    Ok(found)
}

pub fn doc() -> Result<()> {
    // Libraries only: the `hashwood` program would overwrite the pages of the `hashwood` library.
    cargo("doc --workspace --lib --no-deps")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()
}
