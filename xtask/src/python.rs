//! The Python package: its wheel, its tests and its types.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::packages::{mypy, new_environment, site_packages, wheel_tools};
use crate::shell::{Run, command, hashwood, root, target_dir};

const PACKAGE: &str = "crates/python";

/// Builds the wheel, installs it in a fresh environment, and tests it and its stubs there.
pub fn test() -> Result<()> {
    let (tools, mypy) = (wheel_tools()?, mypy()?.with_file_name("python"));
    let (program, scratch) = (hashwood()?, tempfile::tempdir()?);
    let wheel = build_wheel(&tools, &scratch.path().join("wheel"))?;
    let arguments = ["--no-index".as_ref(), wheel.as_os_str()];
    let python = new_environment(&scratch.path().join("venv"), &arguments)?;
    // It must need none of the tools.
    command(&python)
        .args(["-I", "-c", "import hashwood"])
        .run()?;

    // The tools are borrowed from their own environments, which saves installing them each time.
    command(&python)
        .current_dir(root().join(PACKAGE))
        .args(["-B", "-m", "pytest", "--quiet", "-p", "no:cacheprovider"])
        .env("PYTHONPATH", site_packages(&tools.join("python"))?)
        .env("HASHWOOD_PROGRAM", program)
        .run()?;
    command(mypy)
        .current_dir(&scratch)
        .args(["-m", "mypy.stubtest", "hashwood"])
        .env("PYTHONPATH", site_packages(&python)?)
        .run()
}

/// mypy on the package's source and stubs.
pub fn check_types() -> Result<()> {
    command(mypy()?)
        .args(["--strict", "--cache-dir"])
        .arg(target_dir().join("mypy"))
        .arg(Path::new(PACKAGE).join("python/hashwood"))
        .run()
}

fn build_wheel(tools: &Path, folder: &Path) -> Result<PathBuf> {
    let cargo = env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    command(tools.join("maturin"))
        .args([
            "build",
            "--profile",
            "dev",
            "--compression-method",
            "stored",
        ])
        .arg("--manifest-path")
        .arg(Path::new(PACKAGE).join("Cargo.toml"))
        .arg("--interpreter")
        .arg(tools.join("python"))
        .arg("--out")
        .arg(folder)
        .env("CARGO", root().join("xtask/workspace-cargo.sh"))
        .env("HASHWOOD_CARGO", cargo)
        .run()?;
    let wheel = fs::read_dir(folder)?.next();
    Ok(wheel.context("maturin wrote no wheel")??.path())
}
