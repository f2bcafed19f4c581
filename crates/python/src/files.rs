//! Opens messages and key files, and writes new key files whole or not at all.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::Path;

use hashwood::VerifyingKey;
use hashwood::keyfile::{self, Companion, Format, Hints, KeyFile};
use hashwood::paths::with_suffix;
use hashwood::staged::{self, Staged};
use pyo3::prelude::*;

use crate::errors::{os_error, raise, raise_for};

/// Who may read a new file.
#[derive(Clone, Copy)]
pub enum Access {
    Private,
    Public,
}

/// A folder opens and fails only when it is read, by which time a counted key has spent a leaf.
pub fn open(path: &Path) -> PyResult<File> {
    let open = || {
        let file = File::open(path)?;
        match file.metadata()?.is_dir() {
            true => Err(ErrorKind::IsADirectory.into()),
            false => Ok(file),
        }
    };
    open().map_err(|cause| os_error(path, &cause))
}

/// Opens a key file, and takes from it the kind of key that is wanted.
pub fn read_key<K>(
    path: &Path,
    hints: &Hints,
    take: fn(&KeyFile) -> Result<K, keyfile::Error>,
) -> PyResult<K> {
    keyfile::read(open(path)?)
        .and_then(|bytes| take(&KeyFile::parse(&bytes, hints)?))
        .map_err(|error| raise_for(path, error))
}

/// Fails unless `write_pair` could succeed now.
pub fn check_pair(path: &Path) -> PyResult<()> {
    for path in [path, &with_suffix(path, ".pub")] {
        match path.symlink_metadata() {
            Ok(_) => return Err(os_error(path, &ErrorKind::AlreadyExists.into())),
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(os_error(path, &cause)),
        }
    }
    // An empty name, or one that ends in a separator, would put `.pub` inside a folder.
    let last = path.to_string_lossy().chars().next_back();
    if last.is_none_or(std::path::is_separator) {
        return Err(os_error(path, &ErrorKind::IsADirectory.into()));
    }
    stage(path, &[], Access::Private).map(drop)
}

/// Fails if a cache at `path` would replace anything but an old cache.
pub fn check_cache(path: &Path) -> PyResult<()> {
    let is_cache = || {
        let mut head = [0; 16];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut head));
        read.is_ok() && Companion::of(&head) == Some(Companion::Cache)
    };
    match path.symlink_metadata().is_err() || (path.is_file() && is_cache()) {
        true => Ok(()),
        false => Err(os_error(path, &ErrorKind::AlreadyExists.into())),
    }
}

/// Writes `KEY` and `KEY.pub`, or neither.
pub fn write_pair(path: &Path, private: &[u8], public: &VerifyingKey) -> PyResult<()> {
    let public_path = with_suffix(path, ".pub");
    let public = keyfile::encode_public(public, Format::Pem).map_err(raise)?;
    let staged = stage(path, private, Access::Private)?;
    commit(stage(&public_path, &public, Access::Public)?, &public_path)?;
    if let Err(error) = commit(staged, path) {
        let _ = fs::remove_file(&public_path);
        return Err(error);
    }
    sync_name(path)
}

/// Writes a file that must not exist yet.
pub fn write_new(path: &Path, bytes: &[u8], access: Access) -> PyResult<()> {
    commit(stage(path, bytes, access)?, path)?;
    sync_name(path)
}

fn stage<'a>(path: &'a Path, bytes: &[u8], access: Access) -> PyResult<Staged<'a>> {
    let staged = Staged::beside(path, matches!(access, Access::Private));
    (staged.and_then(|staged| staged.holding(bytes))).map_err(|cause| os_error(path, &cause))
}

fn commit(staged: Staged, path: &Path) -> PyResult<()> {
    staged.add().map_err(|cause| os_error(path, &cause))
}

fn sync_name(path: &Path) -> PyResult<()> {
    staged::sync_name(path).map_err(|cause| os_error(path, &cause))
}
