//! The files of `sign` and `verify`, among which a pattern like `dist/*` puts their signatures.

use std::collections::HashMap;
use std::path::{self, Path, PathBuf};

use super::signature_beside;

/// For each of `files`, the other one that it is the signature file of, if `accept` agrees.
///
/// This goes by names, so that no link can take a file off the list. A signature file has no
/// signature file of its own: each one that is left out must be used for a file that is not.
pub fn signed_files(files: &[PathBuf], accept: impl Fn(&Path) -> bool) -> Vec<Option<&Path>> {
    let spelling = |file: &Path| path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let mut order: Vec<_> = files.iter().map(|file| spelling(file)).zip(0..).collect();
    // A name sorts before itself with a suffix.
    order.sort();
    let mut owners = HashMap::new();
    let mut signed = vec![None; files.len()];
    for (name, at) in order {
        let file = files[at].as_path();
        signed[at] = owners.get(&name).copied().filter(|_| accept(file));
        if signed[at].is_none()
            && let Some(signature) = signature_beside(file)
        {
            owners.insert(spelling(&signature), file);
        }
    }
    signed
}
