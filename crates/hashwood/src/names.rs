//! Names as people type them.

/// Longer names are cut to this in messages and searches.
const MAX_CHARS: usize = 200;

/// `name` without regard to letter case, surrounding space, or the choice of `-` or `_`.
pub(crate) fn normal(name: &str) -> String {
    shown(name).trim().to_ascii_lowercase().replace('_', "-")
}

/// As much of `name` as an error repeats.
pub(crate) fn shown(name: &str) -> String {
    name.chars().take(MAX_CHARS).collect()
}

/// How far `typed` is from `name`. Leaving out the front or back of a name costs little.
pub(crate) fn distance(typed: &str, name: &str) -> (bool, usize) {
    let (typed, name) = (normal(typed), normal(name));
    (!name.contains(&typed), strsim::osa_distance(&typed, &name))
}
