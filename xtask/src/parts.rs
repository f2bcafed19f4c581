//! Runs the named parts of a task, and sums up.

use std::env;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::tools::Missing;

/// A piece of a task that can be run alone.
pub struct Part {
    pub name: &'static str,
    pub about: &'static str,
    pub run: fn() -> Result<()>,
}

/// A line of help for each part.
pub fn list(parts: &[Part]) -> String {
    let lines = parts
        .iter()
        .map(|part| format!("    {:<12}{}", part.name, part.about));
    lines.collect::<Vec<_>>().join("\n")
}

/// Runs the parts in `names`, or all if there is none, going on after a failure.
pub fn run(parts: &[Part], names: &[&str]) -> Result<()> {
    run_with(parts, names, env::var("CI").as_deref() != Ok("true"))
}

fn run_with(parts: &[Part], names: &[&str], may_skip: bool) -> Result<()> {
    for name in names {
        let known = parts.iter().find(|part| part.name == *name);
        known.with_context(|| format!("no part is named `{name}`; there are\n{}", list(parts)))?;
    }
    let mut summary = String::new();
    let mut failed = Vec::new();
    for part in parts
        .iter()
        .filter(|part| names.is_empty() || names.contains(&part.name))
    {
        eprintln!("\n== {}: {}", part.name, part.about);
        let start = Instant::now();
        let outcome = match (part.run)() {
            Ok(()) => "ok".into(),
            Err(error) if may_skip && error.is::<Missing>() => format!("SKIPPED: {error:#}"),
            Err(error) => {
                failed.push(part.name);
                format!("FAILED: {error:#}")
            }
        };
        let seconds = start.elapsed().as_secs();
        summary += &format!("\n{:<12}{seconds:>4} s  {outcome}", part.name);
    }
    eprintln!("{summary}");
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const PARTS: &[Part] = &[
        Part {
            name: "passes",
            about: "a sample",
            run: || Ok(()),
        },
        Part {
            name: "lacks",
            about: "a sample",
            run: || Err(Missing("a tool".into())).context("setting up"),
        },
        Part {
            name: "breaks",
            about: "a sample",
            run: || anyhow::bail!("on purpose"),
        },
    ];

    fn outcome(names: &[&str], may_skip: bool) -> Result<(), String> {
        run_with(PARTS, names, may_skip).map_err(|error| error.to_string())
    }

    #[test]
    fn only_a_missing_tool_is_skipped_and_never_in_ci() {
        assert_eq!(outcome(&["passes", "lacks"], true), Ok(()));
        assert_eq!(outcome(&[], true), Err("failed: breaks".into()));
        assert_eq!(outcome(&[], false), Err("failed: lacks, breaks".into()));
    }

    #[test]
    fn a_misspelt_part_is_an_error() {
        assert!(outcome(&["pases"], true).unwrap_err().contains("`pases`"));
    }
}
