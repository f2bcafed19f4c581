//! Permissions, folders, links and syncs on Unix.

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use rustix::io::Errno;

pub fn private_file() -> OpenOptions {
    OpenOptions::new().mode(0o600).clone()
}

pub fn private_folder() -> DirBuilder {
    let mut builder = DirBuilder::new();
    builder.mode(0o700);
    builder
}

pub fn open_folder(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// One signature by root, or by another member of a group, must not lock the owner out.
pub fn try_to_keep_access(new: &File, old: &Metadata) {
    let _ = fchown(new, None, Some(old.gid()));
    let _ = new.set_permissions(old.permissions());
    let _ = fchown(new, Some(old.uid()), None);
}

pub fn link_count(file: &File) -> io::Result<u64> {
    Ok(file.metadata()?.nlink())
}

/// Whether the file system lacks what was asked of it. On macOS, `std` has no kind for `ENOTSUP`.
pub fn is_unsupported(error: &io::Error) -> bool {
    error.kind() == ErrorKind::Unsupported || Errno::from_io_error(error) == Some(Errno::NOTSUP)
}

pub fn sync_at_best(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // That was `F_FULLFSYNC`, which SMB shares lack.
        Err(error) if cfg!(target_vendor = "apple") && is_unsupported(&error) => {
            Ok(rustix::fs::fsync(file)?)
        }
        result => result,
    }
}
