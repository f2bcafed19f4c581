//! What differs between operating systems.

pub use imp::*;

#[cfg(unix)]
mod imp {
    use std::fs::{self, File, Metadata, Permissions};
    use std::io::{self, ErrorKind};
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
    use std::path::Path;

    use crate::files::folder_of;

    /// The same for every name of one file: links and other spellings of its path.
    #[derive(Clone, Eq, Hash, PartialEq)]
    pub struct Identity(u64, u64);

    pub fn identity(_: &Path, found: &Metadata) -> Option<Identity> {
        Some(Identity(found.dev(), found.ino()))
    }

    /// A standard stream without its buffer, which would keep a copy of any secret.
    pub fn unbuffered(stream: impl AsFd) -> io::Result<File> {
        stream.as_fd().try_clone_to_owned().map(File::from)
    }

    pub fn is_device(found: &Metadata) -> bool {
        found.file_type().is_char_device() || is_disk(found)
    }

    pub fn is_disk(found: &Metadata) -> bool {
        found.file_type().is_block_device()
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

    pub fn link_count(found: &Metadata) -> u64 {
        found.nlink()
    }

    /// A new file. A secret one is closed to others from its first moment.
    pub fn create(path: &Path, secret: bool) -> io::Result<File> {
        let mode = if secret { 0o600 } else { 0o666 };
        let mut options = File::options();
        options.write(true).create_new(true).mode(mode).open(path)
    }

    pub fn make_private(file: &File) -> io::Result<()> {
        file.set_permissions(Permissions::from_mode(0o600))
    }

    /// Only root can, and only root needs to: its rewrite would lock the owner out.
    pub fn try_to_keep_owner(new: &File, old: &Metadata) {
        let _ = fchown(new, Some(old.uid()), Some(old.gid()));
    }

    /// Makes a rename durable, where the folder can be opened and its file system can do so.
    pub fn sync_folder(folder: &Path) -> io::Result<()> {
        use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
        match File::open(folder).and_then(|folder| folder.sync_all()) {
            Err(e) if matches!(e.kind(), InvalidInput | PermissionDenied | Unsupported) => Ok(()),
            result => result,
        }
    }
}

#[cfg(windows)]
mod imp {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::windows::io::AsHandle;
    use std::path::{Path, PathBuf};

    /// Hard links go unnoticed, which loses nothing: a rename replaces one name only.
    #[derive(Clone, Eq, Hash, PartialEq)]
    pub struct Identity(PathBuf);

    pub fn identity(path: &Path, _: &Metadata) -> Option<Identity> {
        path.canonicalize().ok().map(Identity)
    }

    pub fn unbuffered(stream: impl AsHandle) -> io::Result<File> {
        stream.as_handle().try_clone_to_owned().map(File::from)
    }

    pub fn is_device(_: &Metadata) -> bool {
        false
    }

    pub fn is_disk(_: &Metadata) -> bool {
        false
    }

    pub fn names_a_descriptor(_: &Path) -> bool {
        false
    }

    pub fn link_count(_: &Metadata) -> u64 {
        1
    }

    /// A new file inherits its folder's access list.
    pub fn create(path: &Path, _secret: bool) -> io::Result<File> {
        File::create_new(path)
    }

    pub fn make_private(_: &File) -> io::Result<()> {
        Ok(())
    }

    pub fn try_to_keep_owner(_: &File, _: &Metadata) {}

    pub fn sync_folder(_: &Path) -> io::Result<()> {
        Ok(())
    }
}
