//! A thousand real signers race and are killed at random, and no leaf signs twice.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use hashwood_testkit::{Postgres, Rng, say};
use serde_json::Value;
use tempfile::TempDir;

const RUNS: u64 = 1000;
const RUNS_PER_CRASH: u64 = 100;
/// Each has marks of its own, so that only the store keeps them apart.
const USERS: u64 = 4;

/// Small trees, so that the signers also race across their borders.
const ALGORITHM: &str = "HSS-SHA256-H5-W2,H5-W2,H5-W2";
/// An LMS signature and the next level's public key (RFC 8554, sections 5.4 and 6.2).
const LEVEL_LEN: usize = (4 + 4 + 32 + 133 * 32 + 4 + 5 * 32) + 56;

#[test]
fn signers_of_a_state_file_repeat_no_leaf() {
    Race::new(None).run();
}

#[test]
fn signers_of_a_crashing_database_repeat_no_leaf() {
    if let Some(server) = Postgres::new() {
        Race::new(Some(server)).run();
    }
}

struct Race {
    folder: TempDir,
    /// `--state URL`, or nothing.
    store: String,
    server: Mutex<Option<Postgres>>,
    started: AtomicU64,
    crashes: AtomicU64,
    finished: AtomicU64,
    killed: AtomicU64,
    killed_while_writing: AtomicU64,
}

impl Race {
    fn new(server: Option<Postgres>) -> Self {
        let url = server.as_ref().map(|server| server.url("postgres"));
        Self {
            folder: TempDir::new().unwrap(),
            store: url.map(|url| format!("--state {url}")).unwrap_or_default(),
            server: Mutex::new(server),
            started: 0.into(),
            crashes: 0.into(),
            finished: 0.into(),
            killed: 0.into(),
            killed_while_writing: 0.into(),
        }
    }

    fn run(&self) {
        let made = self.json(&format!("keygen --alg {ALGORITHM} --out k {}", self.store));
        let fingerprint = made["fingerprint"].as_str().unwrap();
        thread::scope(|scope| {
            for user in 0..USERS {
                scope.spawn(move || self.sign_as(user, fingerprint));
            }
        });

        // The key still signs, above every leaf so far.
        fs::write(self.path("last"), "last").unwrap();
        self.json(&format!("sign --key k last {}", self.store));
        let signed = self.signed_by_leaf();
        let (last, file) = signed.last_key_value().unwrap();
        assert_eq!(file, "last");
        let files: Vec<_> = signed.values().map(String::as_str).collect();
        self.json(&format!("verify --pub k.pub {}", files.join(" ")));

        let wasted = last + 1 - signed.len() as u64;
        let [finished, killed, while_writing, crashes] = [
            &self.finished,
            &self.killed,
            &self.killed_while_writing,
            &self.crashes,
        ]
        .map(|count| count.load(SeqCst));
        say(&format!(
            "{RUNS} signers: {finished} finished, {killed} killed ({while_writing} while writing \
             the count), {crashes} server crashes; {} signatures, {wasted} leaves wasted",
            signed.len()
        ));
        // Otherwise the race proved nothing.
        assert!(finished >= RUNS / 3 && signed.len() as u64 > finished);
        assert!(killed >= RUNS / 10 && while_writing >= 10 && wasted >= 10);
    }

    fn sign_as(&self, user: u64, fingerprint: &str) {
        let staged_mark = format!("user{user}/hashwood/marks/.{fingerprint}.hashwood-new");
        let staged_mark = self.path(&staged_mark);
        let (mut rng, mut usual) = (Rng::new(user), Duration::from_millis(20));
        while let run @ ..RUNS = self.started.fetch_add(1, SeqCst) {
            let crashes = self.take_turn(run);
            let files = (0..=rng.below(2)).map(|part| format!("m{run}-{part}"));
            let files: Vec<_> = files.collect();
            for file in &files {
                fs::write(self.path(file), file).unwrap();
            }
            let fate = rng.below(4);
            if fate == 0 {
                let _ = fs::remove_file(&staged_mark);
            }
            let words = format!("sign --key k {} {}", files.join(" "), self.store);
            let mut command = self.hashwood(user, &words);
            let mut signer = command.stdout(Stdio::null()).spawn().unwrap();
            let start = Instant::now();
            let mut part_of = |time: Duration| time * rng.below(1000) as u32 / 1000;
            match fate {
                // The staged mark exists from just before the count is written to just after.
                0 => {
                    while !staged_mark.exists() && signer.try_wait().unwrap().is_none() {
                        thread::sleep(Duration::from_micros(50));
                    }
                    // Delays of every scale, since the speed of a sync is not known.
                    kill_after(&mut signer, part_of(usual) / (1 << (run % 8)));
                }
                1 => kill_after(&mut signer, part_of(usual)),
                _ => {}
            }

            let output = signer.wait_with_output().unwrap();
            match (output.status.code(), output.status.signal()) {
                (Some(0), _) => {
                    usual = (usual * 7 + start.elapsed()) / 8;
                    self.finished.fetch_add(1, SeqCst);
                }
                (_, Some(9)) => {
                    self.killed.fetch_add(1, SeqCst);
                    let while_writing = fate == 0 && staged_mark.exists();
                    self.killed_while_writing
                        .fetch_add(while_writing.into(), SeqCst);
                }
                (Some(2), _) if self.crashes.load(SeqCst) != crashes => {}
                // Above all, no crash may leave an honest signer refused.
                _ => panic!("run {run}: {output:?}"),
            }
        }
    }

    /// Waits for the server, and now and then kills it under the other users' signers.
    fn take_turn(&self, run: u64) -> u64 {
        if let Some(server) = &mut *self.server.lock().unwrap() {
            if run % RUNS_PER_CRASH == RUNS_PER_CRASH / 2 {
                self.crashes.fetch_add(1, SeqCst);
                server.crash_and_restart();
            }
            return self.crashes.load(SeqCst);
        }
        0
    }

    /// The signed files, by the leaf in their signature's own bytes. A signature that was still in
    /// its temporary file is checked too.
    fn signed_by_leaf(&self) -> BTreeMap<u64, String> {
        let mut by_leaf = BTreeMap::new();
        for entry in fs::read_dir(&self.folder).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            let bytes = fs::read(self.path(&name)).unwrap_or_default();
            if bytes.len() != 4 + 3 * LEVEL_LEN - 56 {
                assert!(!name.ends_with(".sig"), "{name} is not whole");
                continue;
            }
            let q = |level: usize| bytes[4 + level * LEVEL_LEN + 3];
            let leaf = (0..3).fold(0, |leaf, level| leaf << 5 | u64::from(q(level)));
            if let Some(other) = by_leaf.insert(leaf, name.clone()) {
                panic!("leaf {leaf} made both {other} and {name}");
            }
        }
        let signed = |(leaf, name): (_, String)| Some((leaf, name.strip_suffix(".sig")?.into()));
        by_leaf.into_iter().filter_map(signed).collect()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn hashwood(&self, user: u64, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hashwood"));
        for (name, _) in
            env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"PG"))
        {
            command.env_remove(name);
        }
        command
            .args(words.split_whitespace())
            .current_dir(&self.folder)
            .env("XDG_STATE_HOME", self.path(&format!("user{user}")))
            .stdin(Stdio::null())
            .stderr(Stdio::piped());
        command
    }

    #[track_caller]
    fn json(&self, words: &str) -> Value {
        let output = self.hashwood(0, words).arg("--json").output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{complaint}");
        serde_json::from_slice(&output.stdout).unwrap()
    }
}

fn kill_after(signer: &mut Child, delay: Duration) {
    thread::sleep(delay);
    signer.kill().unwrap();
}
