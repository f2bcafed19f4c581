//! `cargo xtask lint`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::parts::Part;
use crate::shell::{Run, cargo, cargo_in_peers, command, root};
use crate::tools::SHELLCHECK;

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
        name: "shell",
        about: "shellcheck on every script",
        run: shell,
    },
    Part {
        name: "doc",
        about: "no warning from rustdoc",
        run: doc,
    },
];

fn fmt() -> Result<()> {
    cargo("fmt --all --check").run()?;
    cargo_in_peers("fmt --check").run()
}

fn clippy() -> Result<()> {
    let words = "clippy --workspace --all-targets -- -D warnings";
    cargo(words).run()?;
    cargo_in_peers(words).run()
}

fn shell() -> Result<()> {
    let mut scripts = vec![root().join(".ci/run")];
    find_scripts(root(), &mut scripts)?;
    command(SHELLCHECK.get()?).args(scripts).run()
}

fn find_scripts(folder: &Path, scripts: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".sh") {
            scripts.push(entry.path());
        } else if entry.file_type()?.is_dir() && name != "target" && !name.starts_with('.') {
            find_scripts(&entry.path(), scripts)?;
        }
    }
    Ok(())
}

fn doc() -> Result<()> {
    // Libraries only: the `hashwood` program would overwrite the pages of the `hashwood` library.
    cargo("doc --workspace --lib --no-deps")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()
}
