//! What is being measured on, and which targets that calls for.

use std::{env, fs};

use anyhow::Result;
use hashwood::Engine;

/// A kind of CPU that has targets.
#[derive(Clone, Copy)]
pub enum Column {
    Avx512,
    ShaNi,
}

pub struct Machine {
    pub cpu: String,
    pub engine: Engine,
    /// The engines whose kernels set the floor: all that the CPU has, unless one is forced.
    pub engines: Vec<Engine>,
    pub column: Option<Column>,
}

impl Machine {
    pub fn detect() -> Result<Self> {
        let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let field = |name: &str| {
            let mut fields = info.lines().filter_map(|line| line.split_once(':'));
            Some(fields.find(|(key, _)| key.trim() == name)?.1.trim())
        };
        let cpu = match ["model name", "cpu family", "model"].map(field) {
            [Some(name), Some(family), Some(model)] => {
                format!("{name} (family {family}, model {model})")
            }
            _ => env::consts::ARCH.into(),
        };
        let has =
            |flag| field("flags").is_some_and(|flags| flags.split(' ').any(|found| found == flag));

        let engine = Engine::select()?;
        let forced = env::var_os("HASHWOOD_ENGINE").is_some_and(|name| !name.is_empty());
        let engines = Engine::all().filter(|other| {
            if forced {
                *other == engine
            } else {
                other.is_available()
            }
        });
        let column = if has("avx512f") && (!forced || engine.to_string().contains("512")) {
            Some(Column::Avx512)
        } else {
            (has("sha_ni") && has("avx2")).then_some(Column::ShaNi)
        };
        Ok(Self {
            cpu,
            engine,
            engines: engines.collect(),
            column,
        })
    }
}

/// The load average of the last minute, in which this process counts for about one.
pub fn load() -> Option<f64> {
    let averages = fs::read_to_string("/proc/loadavg").ok()?;
    averages.split(' ').next()?.parse().ok()
}
