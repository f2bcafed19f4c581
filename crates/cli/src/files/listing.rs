//! The files of `sign`, `verify` and `key audit`, among which a pattern like `dist/*` puts their signatures.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{self, Path, PathBuf};

use super::signature_beside;
use crate::failure::{Failure, Result};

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

/// The file that `signature` is named after, if it is there.
pub fn signed_beside(signature: &Path) -> Option<PathBuf> {
    let file = has_signature_name(signature).then(|| signature.with_extension(""));
    file.filter(|file| file.is_file())
}

fn has_signature_name(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "sig")
}

/// `paths`, each once, with every `*.sig` below a folder in its place, and without any file whose
/// signature is there too.
pub fn signatures_among(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        match path.is_dir() {
            true => search(path, &mut found)?,
            false => found.push(path.clone()),
        }
    }
    if let ([first, ..], []) = (paths, &found[..]) {
        return Err(Failure::file(first, "has no *.sig file in it").next("name the signatures"));
    }
    let mut seen = HashSet::new();
    found.retain(|path| path::absolute(path).map_or(true, |path| seen.insert(path)));
    let signed = signed_files(&found, |_| true);
    let signed: HashSet<_> = signed.into_iter().flatten().map(Path::to_owned).collect();
    found.retain(|path| has_signature_name(path) || !signed.contains(path));
    Ok(found)
}

/// A link to a folder is not followed, since it may lead round in a circle.
fn search(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    let entries =
        fs::read_dir(folder).and_then(|list| list.map(|entry| Ok(entry?.path())).collect());
    let mut entries: Vec<PathBuf> = entries.map_err(|e| Failure::io(folder, "list it", &e))?;
    entries.sort();
    for path in entries {
        if path.is_dir() && !path.is_symlink() {
            search(&path, found)?;
        } else if has_signature_name(&path) && (path.is_file() || !path.exists()) {
            found.push(path);
        }
    }
    Ok(())
}
