//! Permissions, folders, links and syncs on Windows.

use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;

/// A new file inherits its folder's access list.
pub fn private_file() -> OpenOptions {
    OpenOptions::new()
}

pub fn private_folder() -> DirBuilder {
    DirBuilder::new()
}

/// Only a handle that may write can be flushed.
pub fn open_folder(folder: &Path) -> io::Result<File> {
    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
    let mut options = OpenOptions::new();
    options.write(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    options.open(folder)
}

pub fn try_to_keep_access(_: &File, _: &Metadata) {}

pub fn link_count(file: &File) -> io::Result<u64> {
    Ok(winapi_util::file::information(file)?.number_of_links())
}

pub fn is_unsupported(error: &io::Error) -> bool {
    const ERROR_INVALID_FUNCTION: i32 = 1;
    const ERROR_NOT_SUPPORTED: i32 = 50;
    matches!(
        error.raw_os_error(),
        Some(ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED)
    )
}

pub fn sync_at_best(file: &File) -> io::Result<()> {
    file.sync_all()
}
