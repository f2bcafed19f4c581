//! Files on Windows. Each function does what its namesake in `unix.rs` says.

use std::fs::{File, Metadata, OpenOptions};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsHandle;
use std::path::{self, Component, Path, Prefix};

use winapi_util::file;

use super::found::{Found, Identity, Kind};

pub fn find(path: &Path) -> io::Result<Found> {
    // By its name, since opening a pipe uses it up and opening a serial port may reset a board.
    let kind = match device_name(path).as_deref() {
        None => return examine(&for_folders_too().access_mode(0).open(path)?),
        Some("PIPE") => Kind::Pipe,
        Some(name) if is_volume(name) || name.starts_with("PHYSICALDRIVE") => Kind::Disk,
        Some(_) => Kind::CharacterDevice,
    };
    Ok(not_a_file(kind))
}

pub fn examine(handle: &File) -> io::Result<Found> {
    match file::typ(handle)? {
        kind if kind.is_char() => return Ok(not_a_file(Kind::CharacterDevice)),
        kind if !kind.is_disk() => return Ok(not_a_file(Kind::Pipe)),
        _ => {}
    }
    const FILE_ATTRIBUTE_DIRECTORY: u64 = 0x10;
    let about = file::information(handle)?;
    let (volume, file) = (about.volume_serial_number(), about.file_index());
    Ok(Found {
        kind: match about.file_attributes() & FILE_ATTRIBUTE_DIRECTORY {
            0 => Kind::File,
            _ => Kind::Folder,
        },
        len: about.file_size(),
        links: about.number_of_links(),
        // Some network drives number no file.
        identity: (file != 0).then_some(Identity { volume, file }),
    })
}

fn not_a_file(kind: Kind) -> Found {
    Found {
        kind,
        len: 0,
        links: 1,
        identity: None,
    }
}

/// The `NAME` of `\\.\NAME`, in capitals. That is also the full form of `NUL`, `CON` and `COM1`.
fn device_name(path: &Path) -> Option<String> {
    let path = path::absolute(path).ok()?;
    let mut parts = path.components();
    let Component::Prefix(prefix) = parts.next()? else {
        return None;
    };
    let Prefix::DeviceNS(name) = prefix.kind() else {
        return None;
    };
    let name = name.to_str()?.to_ascii_uppercase();
    // `\\.\C:\key` is a file.
    let goes_on = parts.any(|part| matches!(part, Component::Normal(_)));
    (name == "PIPE" || !goes_on).then_some(name)
}

fn is_volume(device: &str) -> bool {
    device.ends_with(':') || device.starts_with("VOLUME") || device.starts_with("HARDDISK")
}

fn for_folders_too() -> OpenOptions {
    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
    let mut options = File::options();
    options.custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    options
}

pub fn names_a_descriptor(_: &Path) -> bool {
    false
}

pub fn unbuffered(stream: impl AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// Not for appending, which leaves out the right to write that a pipe asks for.
pub fn open_stream(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    match device_name(path).as_deref() {
        // A console is known for a terminal only through a handle that may read.
        Some("CON" | "CONOUT$") => options.read(true).write(true).open(r"\\.\CONOUT$"),
        _ => options.write(true).open(path),
    }
}

pub fn make_private(_: &File) -> io::Result<()> {
    Ok(())
}

pub fn try_to_keep_owner(_: &File, _: &Metadata) {}

/// A folder can't be locked, so an empty file in it is. Removing that would let two runs in.
pub fn lock_folder(folder: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create(true).truncate(false);
    let file = options.open(folder.join(".hashwood-lock"))?;
    file.lock().map(|()| file)
}
