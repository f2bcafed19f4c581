//! A folder to run the program in.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

/// The set that signs fastest.
pub const FAST: &str = "SLH-DSA-SHA2-128f";
pub const FAST_SIGNATURE_LEN: usize = 17088;

/// A stateful set with 32 leaves.
pub const LMS: &str = "LMS-SHA256-H5-W4";

/// The working folder, and the one for high-water marks.
pub struct Sandbox(TempDir, TempDir);

impl Sandbox {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap(), TempDir::new().unwrap())
    }

    /// With the key pair `k` and `k.pub`, and the file `m`.
    pub fn with_key() -> Self {
        Self::with_key_of(FAST)
    }

    pub fn with_key_of(algorithm: &str) -> Self {
        let sandbox = Self::empty();
        sandbox.ok(&format!("hashwood keygen --alg {algorithm} --out k"));
        sandbox.write("m", "a release\n");
        sandbox
    }

    /// As `with_key`, and with `m.sig`.
    pub fn with_signature() -> Self {
        let sandbox = Self::with_key();
        sandbox.ok("hashwood sign --key k m");
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().permissions().mode() & 0o777
    }

    /// Every name in the folder, with the contents of those that are files.
    pub fn contents(&self) -> BTreeMap<OsString, Option<Vec<u8>>> {
        let entries = fs::read_dir(self.0.path()).unwrap().map(Result::unwrap);
        let read = |path: PathBuf| path.is_file().then(|| fs::read(path).unwrap());
        entries.map(|e| (e.file_name(), read(e.path()))).collect()
    }

    /// `program` in this folder, with `hashwood` on its path and no terminal.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let built = Path::new(env!("CARGO_BIN_EXE_hashwood")).parent().unwrap();
        let path = env::var_os("PATH").unwrap();
        let path = [built.to_owned()]
            .into_iter()
            .chain(env::split_paths(&path));
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("PATH", env::join_paths(path).unwrap())
            .env("XDG_STATE_HOME", self.1.path())
            .env_remove("HASHWOOD_ENGINE")
            .stdin(Stdio::null());
        command
    }

    /// Runs a line of shell, which must exit with `code`.
    #[track_caller]
    pub fn exits(&self, code: i32, line: &str) -> Run {
        let output = self.command("sh").args(["-ec", line]).output().unwrap();
        Run::new(output, code, line)
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Run {
        self.exits(0, line)
    }

    /// What `inspect` says is left of a stateful key.
    #[track_caller]
    pub fn remaining(&self, key: &str) -> Option<u64> {
        self.ok(&format!("hashwood inspect --json {key}")).json()["remaining"].as_u64()
    }

    /// Signs `m` with a stateful key, and gives the leaf of a signature that `k.pub` verifies.
    #[track_caller]
    pub fn sign_leaf(&self, key: &str) -> u64 {
        let line = format!("hashwood sign --json --key {key} m; hashwood verify -q --pub k.pub m");
        self.ok(&line).json()["files"][0]["leaf"].as_u64().unwrap()
    }

    /// `line` must exit 2, give `reason`, and leave the folder as it was.
    #[track_caller]
    pub fn refuses(&self, line: &str, reason: &str) {
        self.refuses_with(2, line, reason);
    }

    #[track_caller]
    pub fn refuses_with(&self, code: i32, line: &str, reason: &str) {
        let before = self.contents();
        self.exits(code, line).says(reason);
        assert!(self.contents() == before, "`{line}` changed a file");
    }
}

pub struct Run {
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn new(output: Output, code: i32, line: &str) -> Self {
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(code), "`{line}`: {stderr}");
        let stdout = output.stdout;
        Self { stdout, stderr }
    }

    /// Standard error must contain `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in {:?}",
            self.stderr
        );
        self
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.stdout).unwrap()
    }

    /// Standard output, which must be one JSON object and nothing else.
    #[track_caller]
    pub fn json(&self) -> Value {
        let value: Value = serde_json::from_slice(&self.stdout).unwrap();
        assert_eq!(value["schema"], 1);
        value
    }
}

pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let units = [0xfeff].into_iter().chain(text.encode_utf16());
    units.flat_map(bytes).collect()
}
