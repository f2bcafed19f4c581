//! What the node cache is for: signing with a tall tree about as fast as with a short one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail};

use super::{release_program, say};
use crate::shell::{Run, command, target_dir};

const TARGET_RATIO: f64 = 2.0;
const LIMIT_MB: f64 = 100.0;

/// Enough to cross the borders of whatever lower trees the cache leaves out.
const SIGNATURES: usize = 200;

struct Bench {
    hashwood: PathBuf,
    folder: tempfile::TempDir,
    json: bool,
    figures: BTreeMap<String, f64>,
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}

impl Bench {
    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The seconds that a run of the program takes.
    fn run(&self, words: &str) -> Result<f64> {
        let start = Instant::now();
        command(&self.hashwood)
            .current_dir(&self.folder)
            .env("XDG_STATE_HOME", self.path("marks"))
            .args(words.split_whitespace())
            .read()?;
        Ok(start.elapsed().as_secs_f64())
    }

    /// The milliseconds of one signature by `key`, which is then verified.
    fn sign(&self, key: &str) -> Result<f64> {
        let seconds = self.run(&format!("sign --key {key} file"))?;
        self.run(&format!("verify --pub {key}.pub file"))?;
        fs::remove_file(self.path("file.sig"))?;
        Ok(seconds * 1e3)
    }

    /// Makes `key`, warms its cache with a signature, and returns the cache's size in MB.
    fn keygen(&mut self, key: &str, algorithm: &str) -> Result<f64> {
        eprintln!("making an {algorithm} key");
        let seconds = self.run(&format!("keygen --alg {algorithm} --out {key}"))?;
        self.sign(key)?;
        let cache = fs::metadata(self.path(format!("{key}.cache")));
        let mb = cache.context("the key has no cache")?.len() as f64 / 1e6;
        say(
            self.json,
            format!("{algorithm:<20}keygen {seconds:>7.2} s   cache {mb:>7.3} MB"),
        );
        self.figures
            .insert(format!("{key}.keygen_seconds"), seconds);
        self.figures.insert(format!("{key}.cache_mb"), mb);
        Ok(mb)
    }

    /// Signs with `keys` in turn, and returns the median time of each.
    fn race(&mut self, keys: &[&str]) -> Result<Vec<f64>> {
        let mut times = vec![Vec::new(); keys.len()];
        for _ in 0..SIGNATURES {
            for (key, times) in keys.iter().zip(&mut times) {
                times.push(self.sign(key)?);
            }
        }
        say(
            self.json,
            format!("\n{SIGNATURES} runs of `hashwood sign`, with their syncs, in ms"),
        );
        let mut medians = Vec::new();
        for (key, mut times) in keys.iter().zip(times) {
            times.sort_by(f64::total_cmp);
            let median = times[SIGNATURES / 2];
            let mean = times.iter().sum::<f64>() / SIGNATURES as f64;
            let mut line = key.to_uppercase();
            for (name, ms) in [("least", times[0]), ("median", median), ("mean", mean)] {
                line += &format!("{name:>9}{ms:>8.2}");
                self.figures.insert(format!("{key}.sign_{name}_ms"), ms);
            }
            say(self.json, line);
            medians.push(median);
        }
        Ok(medians)
    }
}

pub fn cache(options: &[&str]) -> Result<()> {
    let (mut json, mut h25, mut w) = (false, false, "2");
    let mut options = options.iter();
    while let Some(&option) = options.next() {
        match option {
            "--json" => json = true,
            "--h25" => h25 = true,
            "--w" => {
                let width = options.next().filter(|w| ["1", "2", "4", "8"].contains(w));
                w = width.context("--w takes 1, 2, 4 or 8")?;
            }
            _ => bail!("`measure cache` takes --json, --h25 and --w N, not `{option}`"),
        }
    }
    let mut bench = Bench {
        hashwood: release_program()?,
        folder: tempfile::tempdir_in(target_dir())?,
        json,
        figures: BTreeMap::from([("w".into(), w.parse()?)]),
    };
    fs::write(bench.path("file"), [0; 32])?;

    bench.keygen("h10", &format!("LMS-SHA256-H10-W{w}"))?;
    bench.keygen("h20", &format!("LMS-SHA256-H20-W{w}"))?;
    let medians = bench.race(&["h10", "h20"])?;
    let ratio = medians[1] / medians[0];
    bench.figures.insert("h20.sign_over_h10".into(), ratio);
    let met = verdict(ratio <= TARGET_RATIO);
    say(
        json,
        format!("H20's median is {ratio:.2}× H10's: target {TARGET_RATIO:.1} {met}\n"),
    );

    if h25 {
        let met = verdict(bench.keygen("h25", "LMS-SHA256-H25-W1")? < LIMIT_MB);
        say(json, format!("H25's cache: target {LIMIT_MB} MB {met}"));
    } else {
        say(
            json,
            "The cache at H25 is not measured: add --h25, which takes minutes.",
        );
    }
    if json {
        println!("{}", serde_json::to_string_pretty(&bench.figures)?);
    }
    Ok(())
}
