//! Writes a file whole or not at all, for our own programs. Not a stable interface.
//!
//! This settles for what a file system can do. A count may not, and goes through `state`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::paths::folder_of;
use crate::system;

/// The next contents of a file, beside it. They are removed unless they take its name.
pub struct Staged<'a> {
    file: NamedTempFile,
    path: &'a Path,
}

impl<'a> Staged<'a> {
    /// Empty at first. A `secret` is closed to others from its first moment.
    pub fn beside(path: &'a Path, secret: bool) -> io::Result<Self> {
        let mut options = match secret {
            true => system::private_file(),
            false => File::options(),
        };
        options.write(true).create_new(true);
        let file = tempfile::Builder::new()
            .prefix(".hashwood-")
            .make_in(folder_of(path), |name| options.open(name))?;
        Ok(Self { file, path })
    }

    /// The file, as for changing its owner.
    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Writes and syncs `bytes`.
    pub fn holding(self, bytes: &[u8]) -> io::Result<Self> {
        if !bytes.is_empty() {
            self.file().write_all(bytes)?;
            system::sync_at_best(self.file())?;
        }
        Ok(self)
    }

    /// Takes the name, from any file that has it.
    pub fn replace(mut self) -> io::Result<()> {
        // Not `persist`, which on Windows fails while anyone has the old file open.
        fs::rename(self.file.path(), self.path)?;
        self.file.disable_cleanup(true);
        Ok(())
    }

    /// Takes the name, or fails with `AlreadyExists`.
    pub fn add(self) -> io::Result<()> {
        let path = self.path;
        match self.file.persist_noclobber(path) {
            // The file system has no such rename, so an empty file claims the name.
            Err(failed) if system::is_unsupported(&failed.error) => {
                File::create_new(path)?;
                let file = failed.file;
                (Self { file, path }.replace()).inspect_err(|_| drop(fs::remove_file(path)))
            }
            renamed => renamed.map(drop).map_err(|failed| failed.error),
        }
    }
}

/// Makes the name `path` durable, where its folder can be opened and its file system can do so.
pub fn sync_name(path: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied};
    let folder = system::open_folder(folder_of(path));
    match folder.and_then(|folder| system::sync_at_best(&folder)) {
        Err(e) if system::is_unsupported(&e) => Ok(()),
        Err(e) if matches!(e.kind(), InvalidInput | PermissionDenied) => Ok(()),
        result => result,
    }
}
