//! Builds and runs for other targets, whether or not rustup has added them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::shell::{Run, cargo, command, target_dir};
use crate::tools::{Missing, Tool, cached, conda_install};

/// A target, and the tools that make its programs run here.
pub struct Target {
    pub triple: &'static str,
    /// `None` for bare metal, which gets `core` alone: a use of `alloc` or `std` does not compile.
    linux: Option<Linux>,
}

struct Linux {
    linker: Tool,
    qemu: Tool,
    /// The architecture that runs its programs faster without QEMU.
    native_on: &'static str,
}

pub const AARCH64: Target = Target {
    triple: "aarch64-unknown-linux-gnu",
    linux: Some(Linux {
        linker: Tool {
            is_good: has_libc,
            ..Tool::debian(
                "aarch64-linux-gnu-gcc",
                &["gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross"],
            )
        },
        qemu: Tool::debian("qemu-aarch64", &["qemu-user"]),
        native_on: "aarch64",
    }),
};

pub const I686: Target = Target {
    triple: "i686-unknown-linux-gnu",
    linux: Some(Linux {
        linker: Tool {
            is_good: has_libc,
            ..Tool::debian(
                "i686-linux-gnu-gcc",
                &["gcc-i686-linux-gnu", "libc6-dev-i386-cross"],
            )
        },
        qemu: Tool::debian("qemu-i386", &["qemu-user"]),
        native_on: "x86_64",
    }),
};

pub const CORTEX_M3: Target = Target {
    triple: "thumbv7m-none-eabi",
    linux: None,
};

pub const CORTEX_M4: Target = Target {
    triple: "thumbv7em-none-eabihf",
    linux: None,
};

pub const RV32IMC: Target = Target {
    triple: "riscv32imc-unknown-none-elf",
    linux: None,
};

/// Debian packages a cross compiler and its C library separately.
fn has_libc(gcc: &Path) -> bool {
    let found = command(gcc).arg("-print-file-name=libc.a").read();
    found.is_ok_and(|path| Path::new(&path).is_absolute())
}

impl Target {
    /// Cargo, with the arguments in `words`, set up to build and run for this target.
    pub fn cargo(&self, words: &str) -> Result<Command> {
        let mut cargo = cargo(words);
        let mut flags = Vec::new();
        if let Some(linux) = &self.linux {
            let prefix = format!(
                "CARGO_TARGET_{}",
                self.triple.to_uppercase().replace('-', "_")
            );
            cargo.env(format!("{prefix}_LINKER"), linux.linker.get()?);
            if (env::consts::OS, env::consts::ARCH) != ("linux", linux.native_on) {
                cargo
                    .env(format!("{prefix}_RUNNER"), linux.qemu.get()?)
                    .env("QEMU_CPU", "max");
            }
            // A static program needs no loader or libraries of its own architecture at run time.
            flags.push("-Ctarget-feature=+crt-static".into());
        }
        flags.push(format!("--sysroot={}", self.sysroot()?.display()));
        cargo
            // In the host's folder it would wait for the host's build to end.
            .env("CARGO_TARGET_DIR", target_dir().join("cross"))
            .env("CARGO_BUILD_TARGET", self.triple)
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        Ok(cargo)
    }

    /// A sysroot with this target's standard library: rustup's if it has one, or else built once.
    fn sysroot(&self) -> Result<PathBuf> {
        let libraries = Path::new("lib/rustlib").join(self.triple).join("lib");
        let toolchain = PathBuf::from(rustc("--print=sysroot")?);
        let installed = toolchain.join(&libraries);
        if installed.exists() && self.linux.is_some() {
            return Ok(toolchain);
        }
        let kind = if self.linux.is_some() {
            "sysroot"
        } else {
            "core"
        };
        let name = format!("{kind}-{}-{}", self.triple, rustc_fact("commit-hash")?);
        cached(&name, |sysroot| {
            let scratch = tempfile::tempdir()?;
            let source = if installed.exists() {
                installed
            } else {
                self.build_std(&toolchain, scratch.path())?
            };
            fs::create_dir_all(sysroot.join(&libraries))?;
            for file in fs::read_dir(source)? {
                let file = file?;
                if self.belongs_in_sysroot(&file.file_name().to_string_lossy()) {
                    fs::copy(file.path(), sysroot.join(&libraries).join(file.file_name()))?;
                }
            }
            Ok(())
        })
    }

    fn belongs_in_sysroot(&self, file: &str) -> bool {
        let Some((library, _)) = file.split_once('-') else {
            return false;
        };
        let wanted = match self.linux {
            Some(_) => library.starts_with("lib") && library != "libempty",
            None => [
                "libcore",
                "libcompiler_builtins",
                "librustc_std_workspace_core",
            ]
            .contains(&library),
        };
        wanted && (file.ends_with(".rlib") || file.ends_with(".rmeta"))
    }

    /// Compiles the standard library for an empty crate in `scratch`, and returns where it is.
    fn build_std(&self, toolchain: &Path, scratch: &Path) -> Result<PathBuf> {
        let crates = if self.linux.is_some() {
            "std,panic_unwind,test"
        } else {
            "core"
        };
        let manifest =
            "[package]\nname = 'empty'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]\n";
        fs::write(scratch.join("Cargo.toml"), manifest)?;
        fs::write(scratch.join("lib.rs"), "#![no_std]\n")?;
        let mut build = cargo(&format!(
            "build --quiet --release -Zbuild-std={crates} --target {}",
            self.triple
        ));
        build
            .current_dir(scratch)
            .env("CARGO_TARGET_DIR", scratch)
            // Firmware is linked with LTO, which needs the bitcode of `core` too.
            .env(
                "CARGO_ENCODED_RUSTFLAGS",
                if self.linux.is_some() {
                    // Tests spend their time in our code.
                    "-Copt-level=0\x1f-Cdebug-assertions=off"
                } else {
                    "-Cembed-bitcode=yes"
                },
            )
            .env("RUSTC_BOOTSTRAP", "1");
        if !toolchain.join(SOURCE).exists() {
            let package = format!("rust-src={}", rustc_fact("release")?);
            let prefix = conda_install(&package).map_err(|error| {
                Missing(format!(
                    "needs `rustup target add {}`; or {error:#}",
                    self.triple
                ))
            })?;
            build.env("RUSTC", rustc_with_source(toolchain, &prefix, scratch)?);
        }
        build.run_aside()?;
        Ok(scratch.join(self.triple).join("release/deps"))
    }
}

/// Where in a sysroot cargo looks for the standard library's source.
pub const SOURCE: &str = "lib/rustlib/src";

/// A script that runs rustc with a sysroot of links, to the toolchain and to the source in `prefix`.
#[cfg(unix)]
fn rustc_with_source(toolchain: &Path, prefix: &Path, scratch: &Path) -> Result<PathBuf> {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let links = scratch.join("links");
    let host = Path::new("lib/rustlib").join(rustc_fact("host")?);
    fs::create_dir_all(links.join("lib/rustlib"))?;
    symlink(toolchain.join(&host), links.join(&host))?;
    symlink(prefix.join(SOURCE), links.join(SOURCE))?;
    symlink(toolchain.join("bin"), links.join("bin"))?;
    let script = links.join("rustc");
    fs::write(
        &script,
        "#!/bin/sh\nexec \"${0%/*}/bin/rustc\" --sysroot \"${0%/*}\" \"$@\"\n",
    )?;
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755))?;
    Ok(script)
}

#[cfg(not(unix))]
fn rustc_with_source(_: &Path, _: &Path, _: &Path) -> Result<PathBuf> {
    Err(Missing("needs `rustup component add rust-src`".into()).into())
}

pub fn rustc(argument: &str) -> Result<String> {
    command(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
        .arg(argument)
        .read()
}

/// A line of `rustc -vV`.
pub fn rustc_fact(name: &str) -> Result<String> {
    let facts = rustc("-vV")?;
    let fact = facts
        .lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    Ok(fact
        .with_context(|| format!("`rustc -vV` gives no {name}"))?
        .into())
}
