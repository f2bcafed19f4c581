//! Replaces a small file atomically and durably, under a lock that outlives a rename.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{Error, Result};
use crate::paths::folder_of;
use crate::system;

/// The steps on which durability rests. Tests make them fail, and undo what was not synced.
pub trait Disk: Send + Sync {
    fn create(&self, path: &Path) -> io::Result<File> {
        let mut options = read_write();
        options.create_new(true).open(path)
    }

    fn write(&self, mut file: &File, bytes: &[u8]) -> io::Result<()> {
        file.write_all(bytes)
    }

    /// On macOS this is `F_FULLFSYNC`. Where that fails, a plain `fsync` would not do for a count.
    fn sync(&self, file: &File) -> io::Result<()> {
        file.sync_all()
    }

    /// `to` is open, and locked. On Windows only this rename, not `tempfile`'s, replaces such a file.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        system::open_folder(folder)?.sync_all()
    }
}

pub struct RealDisk;

impl Disk for RealDisk {}

/// What a caller means to do with what it reads.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Update,
    /// Update, or start from nothing.
    Create,
}

/// A file that no other process can replace until this is dropped.
pub struct Locked<'a> {
    disk: &'a dyn Disk,
    path: PathBuf,
    handle: Handle,
    /// It did not exist, and was made empty so that there is something to lock.
    placeholder: bool,
    staged: Option<PathBuf>,
}

impl<'a> Locked<'a> {
    /// Waits for the lock. `None` if there is no such file, and `access` makes none.
    pub fn open(disk: &'a dyn Disk, path: &Path, access: Access) -> Result<Option<Self>> {
        loop {
            // A rename would replace a symbolic link, and leave the old count at its target.
            let path = resolve(path).map_err(Error::io(path, "find"))?;
            let (file, placeholder) = match open_plain(&path, access) {
                Err(e) if e.kind() == ErrorKind::NotFound && access == Access::Create => {
                    match disk.create(&path) {
                        Err(e) if e.kind() == ErrorKind::AlreadyExists => continue,
                        made => (made.map_err(Error::io(&path, "create"))?, true),
                    }
                }
                Err(e) if e.kind() == ErrorKind::NotFound => return Ok(None),
                opened => (opened.map_err(Error::io(&path, "open"))?, false),
            };
            if let Some(handle) = lock(file, &path, access).map_err(Error::io(&path, "lock"))? {
                return Ok(Some(Self {
                    disk,
                    path,
                    handle,
                    placeholder,
                    staged: None,
                }));
            }
        }
    }

    /// Fails unless `path` could be locked and replaced, and leaves it as it is.
    pub fn probe(disk: &dyn Disk, path: &Path) -> Result<()> {
        Locked::open(disk, path, Access::Create)?.map_or(Ok(()), |mut file| file.stage(&[0]))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Up to `limit` bytes of the file, or `None` if it did not exist.
    pub fn read(&self, limit: usize) -> Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        let mut file = self.handle.as_file().take(limit as u64);
        file.read_to_end(&mut bytes)
            .map_err(Error::io(&self.path, "read"))?;
        Ok((!self.placeholder).then_some(bytes))
    }

    /// Writes and syncs the next contents beside the file, which is still as it was.
    pub fn stage(&mut self, bytes: &[u8]) -> Result<()> {
        // The lock is ours, so a file of this name is what a crash left, and was never a count.
        let mut name = OsString::from(".");
        name.push(self.path.file_name().unwrap_or_default());
        name.push(".hashwood-new");
        let staged = self.staged.insert(self.path.with_file_name(name));
        let write = || {
            // Better to learn now than after the rename that the folder cannot be synced.
            system::open_folder(folder_of(staged))?;
            match fs::remove_file(&*staged) {
                Err(e) if e.kind() != ErrorKind::NotFound => return Err(e),
                _ => {}
            }
            let file = self.disk.create(staged)?;
            system::try_to_keep_access(&file, &self.handle.as_file().metadata()?);
            self.disk.write(&file, bytes)?;
            self.disk.sync(&file)
        };
        write().map_err(Error::io(folder_of(&self.path), "write a new count in"))
    }

    /// Makes what was staged the file's contents, durably.
    pub fn commit(&mut self) -> Result<()> {
        let staged = self.staged.as_ref().expect("staged before commit");
        self.disk
            .rename(staged, &self.path)
            .map_err(Error::io(&self.path, "replace"))?;
        // The name is no longer ours: the next signer may already hold the new file's lock.
        (self.staged, self.placeholder) = (None, false);
        sync_folder(self.disk, folder_of(&self.path))
    }

    /// After a commit, empties the old file if another hard link would keep its count alive.
    pub fn empty_other_links(&self) -> Result<()> {
        let old = self.handle.as_file();
        let empty = || {
            if system::link_count(old)? == 0 {
                return Ok(());
            }
            old.set_len(0)?;
            self.disk.sync(old)
        };
        empty().map_err(Error::io(&self.path, "retire the other hard links to"))
    }
}

impl Drop for Locked<'_> {
    fn drop(&mut self) {
        let placeholder = self.placeholder.then_some(&self.path);
        for litter in self.staged.iter().chain(placeholder) {
            let _ = fs::remove_file(litter);
        }
        // Closing is not enough while a child that is about to `exec` shares the descriptor.
        let _ = self.handle.as_file().unlock();
    }
}

/// Makes `folder` and those above it, for their owner alone, and durably.
pub fn make_folder(disk: &dyn Disk, folder: &Path) -> Result<()> {
    let Some(parent) = folder.parent().filter(|_| !folder.is_dir()) else {
        return Ok(());
    };
    make_folder(disk, parent)?;
    match system::private_folder().create(folder) {
        Err(_) if folder.is_dir() => {}
        made => made.map_err(Error::io(folder, "make the folder"))?,
    }
    sync_folder(disk, parent)
}

fn sync_folder(disk: &dyn Disk, folder: &Path) -> Result<()> {
    disk.sync_folder(folder)
        .map_err(Error::io(folder, "sync the folder"))
}

fn read_write() -> OpenOptions {
    let mut options = system::private_file();
    options.read(true).write(true);
    options
}

fn open_plain(path: &Path, access: Access) -> io::Result<File> {
    // Opening a FIFO would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    // NFS gives an exclusive lock only on a file that is open for writing.
    read_write().write(access != Access::Read).open(path)
}

/// `None` if `path` was replaced or removed while we waited: that lock guards nothing.
fn lock(file: File, path: &Path, access: Access) -> io::Result<Option<Handle>> {
    let wait = || match access {
        Access::Read => file.lock_shared(),
        Access::Update | Access::Create => file.lock(),
    };
    while let Err(error) = wait() {
        if error.kind() != ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let held = Handle::from_file(file)?;
    match Handle::from_path(path) {
        Ok(named) if named == held => Ok(Some(held)),
        Err(e) if e.kind() != ErrorKind::NotFound => Err(e),
        _ => held.as_file().unlock().map(|()| None),
    }
}

/// Follows the last part of `path` through symbolic links, even to a file that does not exist.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
