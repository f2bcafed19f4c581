//! Files on Linux, macOS and their like.

use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use super::folder_of;
use super::found::{Found, Identity, Kind};

const APPLE: bool = cfg!(target_vendor = "apple");

pub fn find(path: &Path) -> io::Result<Found> {
    // There `/dev/fd/1` has a device number of its own. Opening it only copies the descriptor.
    if APPLE
        && names_a_descriptor(path)
        && let Ok(file) = File::open(path).or_else(|_| File::options().write(true).open(path))
    {
        return examine(&file);
    }
    let mut found = describe(&fs::metadata(path)?);
    if APPLE && found.kind == Kind::CharacterDevice && names_a_raw_disk(path) {
        found.kind = Kind::Disk;
    }
    Ok(found)
}

pub fn examine(file: &File) -> io::Result<Found> {
    Ok(describe(&file.metadata()?))
}

fn describe(metadata: &Metadata) -> Found {
    let kind = match metadata.file_type() {
        kind if kind.is_file() => Kind::File,
        kind if kind.is_dir() => Kind::Folder,
        kind if kind.is_block_device() => Kind::Disk,
        kind if kind.is_char_device() => Kind::CharacterDevice,
        _ => Kind::Pipe,
    };
    Found {
        kind,
        len: metadata.len(),
        links: metadata.nlink(),
        identity: Some(Identity {
            volume: metadata.dev(),
            file: metadata.ino(),
        }),
    }
}

/// macOS has each disk twice, and the second is a character device.
fn names_a_raw_disk(path: &Path) -> bool {
    let real = path.canonicalize().unwrap_or_default();
    real.to_string_lossy().starts_with("/dev/rdisk")
}

/// Whether `path` leads to an open descriptor, as `/dev/stdout` and `/dev/fd/3` do.
pub fn names_a_descriptor(path: &Path) -> bool {
    const MAX_LINKS: usize = 40;
    let follow = |link: &Path| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), |link| follow(link))
        .take(MAX_LINKS)
        .filter_map(|step| folder_of(&step).canonicalize().ok())
        .any(|at| at == Path::new("/dev/fd") || at.starts_with("/proc") && at.ends_with("fd"))
}

/// A standard stream without its buffer, which would keep a copy of any secret.
pub fn unbuffered(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// Opens a pipe, a device or a descriptor, to write to it.
pub fn open_stream(path: &Path) -> io::Result<File> {
    File::options().append(true).open(path)
}

pub fn make_private(file: &File) -> io::Result<()> {
    file.set_permissions(Permissions::from_mode(0o600))
}

/// Only root can, and only root needs to: its rewrite would lock the owner out.
pub fn try_to_keep_owner(new: &File, old: &Metadata) {
    let _ = fchown(new, Some(old.uid()), Some(old.gid()));
}

/// Waits for any other run that has locked `folder`, and holds the lock until the result is dropped.
pub fn lock_folder(folder: &Path) -> io::Result<File> {
    let folder = File::open(folder)?;
    folder.lock().map(|()| folder)
}
