//! The files that a command writes: checked before the work, and written whole or not at all.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use hashwood::keyfile;
use hashwood::staged::{self, Staged};

use super::found::{Found, Kind};
use super::input::{self, Inputs};
use super::{is_dash, looks_like_firmware, shape, system};
use crate::failure::{Failure, Result};

/// Larger than any key or signature, even in hex.
const MAX_OLD_OUTPUT: u64 = 256 << 10;

/// What an output holds, which decides who may see it.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Text,
    Binary,
    Secret,
}

/// What an output may take the place of, unless that is one of the inputs.
#[derive(Clone, Copy, PartialEq)]
pub enum Replace {
    Nothing,
    /// The same, for a command that has no `--force`.
    NothingEver,
    /// No key, and nothing write-protected, large or of a well-known format.
    AnOldOutput,
    /// The same, of any size, and an image whatever its program holds.
    AnOldImage,
    AnythingButAKey,
    Anything,
    /// An older form of the same key, whose owner it keeps.
    Itself,
}

pub struct Output {
    path: PathBuf,
    content: Content,
    target: Target,
    /// A stream that was opened before there was anything to write.
    opened: Cell<Option<File>>,
}

enum Target {
    Stdout,
    /// A FIFO, a device or an open descriptor: written to, never renamed over.
    Stream,
    File(Replace),
}

impl Output {
    /// Checks that `path` may and can be written, and leaves it as it is.
    pub fn plan(path: &Path, content: Content, replace: Replace, inputs: &Inputs) -> Result<Self> {
        let unwritable = |error| Failure::io(path, "write it", &error);
        let found = match find(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found.map_err(unwritable)?),
        };
        let target = match &found {
            _ if is_stdout(path) => Target::Stdout,
            Some(found) if matches!(found.kind, Kind::Folder | Kind::Disk) => {
                let what = if found.kind == Kind::Folder {
                    "directory"
                } else {
                    "disk"
                };
                return Err(Failure::file(path, format_args!("is a {what}")).next("name a file"));
            }
            Some(found) if is_stream(path, found) => Target::Stream,
            _ => Target::File(replace),
        };
        if let Some(found) = found {
            inputs.protect(path, &found)?;
        }
        let output = Self {
            path: path.to_owned(),
            content,
            target,
            opened: Cell::new(None),
        };
        match output.target {
            Target::Stdout => output.keep_off_terminal(&io::stdout())?,
            Target::Stream => {}
            Target::File(replace) => {
                output.check_existing(replace)?;
                output.stage(&[])?;
            }
        }
        Ok(output)
    }

    /// For changing a key where it lies. A symbolic link is followed, or the old key would stay.
    pub fn plan_in_place(path: &Path) -> Result<Self> {
        if is_dash(path) || system::find(path).is_ok_and(|found| is_stream(path, &found)) {
            return Err(
                Failure::file(path, "can't be changed in place, since it is not a file")
                    .next("name the new file with --out"),
            );
        }
        let real = fs::canonicalize(path).map_err(|e| Failure::io(path, "find the key", &e))?;
        Self::plan(&real, Content::Secret, Replace::Itself, &Inputs::new([])?)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_file(&self) -> bool {
        matches!(self.target, Target::File(_))
    }

    /// Finds out whether a stream can be written, before work that can't be taken back.
    pub fn open_early(&self) -> Result<()> {
        if let Some(mut stream) = self.open_stream()? {
            // An empty write fails on a full device, and on a descriptor that is open for reading.
            let probe = stream.write(&[]);
            probe.map_err(|error| self.unwritable(&error))?;
            self.opened.set(Some(stream));
        }
        Ok(())
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let Some(mut stream) = self.open_stream()? else {
            self.commit(self.stage(bytes)?)?;
            return self.sync();
        };
        self.write_stream(&mut stream, bytes)
            .map_err(|error| self.unwritable(&error))
    }

    fn open_stream(&self) -> Result<Option<File>> {
        let stream = match (&self.target, self.opened.take()) {
            (Target::File(_), _) => return Ok(None),
            (_, Some(opened)) => Ok(opened),
            (Target::Stdout, None) => system::unbuffered(io::stdout()),
            (Target::Stream, None) => system::open_stream(&self.path),
        };
        let stream = stream.map_err(|error| self.unwritable(&error))?;
        self.keep_off_terminal(&stream)?;
        Ok(Some(stream))
    }

    fn write_stream(&self, stream: &mut File, bytes: &[u8]) -> io::Result<()> {
        // The shell made this file, for `> FILE`, and made it readable to all.
        if self.content == Content::Secret
            && system::examine(stream).is_ok_and(|found| found.is_file())
        {
            system::make_private(stream)?;
        }
        stream.write_all(bytes)
    }

    fn keep_off_terminal(&self, stream: &impl IsTerminal) -> Result<()> {
        let what = match self.content {
            Content::Binary if stream.is_terminal() => "binary data",
            Content::Secret if stream.is_terminal() => "a private key",
            _ => return Ok(()),
        };
        Err(Failure::new(format_args!("{what} is not for a terminal"))
            .next("redirect the output, or name a file with --out"))
    }

    fn check_existing(&self, replace: Replace) -> Result<()> {
        let path = &self.path;
        if path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(Failure::file(path, "names a directory").next("name a file"));
        }
        match replace {
            Replace::Nothing | Replace::NothingEver if fs::symlink_metadata(path).is_ok() => {
                Err(self.exists())
            }
            Replace::AnythingButAKey | Replace::AnOldOutput | Replace::AnOldImage => {
                let head = input::read_head(path)
                    .map_err(|error| Failure::io(path, "check that it is not a key", &error))?;
                match head {
                    _ if shape::is_companion(path, head.as_deref().map(Vec::as_slice)) => {
                        Err(Failure::file(
                            path,
                            "is the place of a key's state or cache, which is never replaced",
                        )
                        .next("choose another name with --out"))
                    }
                    Some(head) if replace == Replace::AnOldImage && looks_like_firmware(&head) => {
                        self.check_old_image(&head)
                    }
                    Some(head) if keyfile::looks_like_key(&head) => Err(Failure::file(
                        path,
                        "looks like a key or a certificate, which is never replaced",
                    )
                    .next("move it away, or choose another name with --out")),
                    Some(head) if replace == Replace::AnOldOutput => self.check_old_output(&head),
                    Some(head) if replace == Replace::AnOldImage => self.check_old_image(&head),
                    _ => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    /// With its value forgotten, `--out` takes the first file of `dist/*.zip`.
    fn check_old_output(&self, head: &[u8]) -> Result<()> {
        let found = fs::metadata(&self.path).map_err(|error| self.unwritable(&error))?;
        let cause = if found.permissions().readonly() {
            "is write-protected".to_owned()
        } else if super::is_named_sig(&self.path) {
            return Ok(());
        } else if let Some(kind) = shape::well_known(head) {
            format!("looks like {kind}")
        } else if found.len() > MAX_OLD_OUTPUT {
            format!("is over {} KiB", MAX_OLD_OUTPUT >> 10)
        } else {
            return Ok(());
        };
        let cause = format_args!("{cause}, so --out does not replace it");
        Err(Failure::file(&self.path, cause)
            .next("put the output's own name after --out, or remove this file first"))
    }

    fn check_old_image(&self, head: &[u8]) -> Result<()> {
        let found = fs::metadata(&self.path).map_err(|error| self.unwritable(&error))?;
        let cause = match shape::well_known(head) {
            _ if found.permissions().readonly() => "is write-protected".to_owned(),
            Some(kind) => format!("looks like {kind}"),
            None => return Ok(()),
        };
        let cause = format_args!("{cause}, so an image does not replace it");
        Err(Failure::file(&self.path, cause).next("choose another name, or remove this file first"))
    }

    fn stage(&self, bytes: &[u8]) -> Result<Staged<'_>> {
        let stage = || {
            let staged = Staged::beside(&self.path, self.content == Content::Secret)?;
            if matches!(self.target, Target::File(Replace::Itself))
                && let Ok(old) = fs::metadata(&self.path)
            {
                system::try_to_keep_owner(staged.file(), &old);
            }
            staged.holding(bytes)
        };
        stage().map_err(|error| self.unwritable(&error))
    }

    fn commit(&self, staged: Staged) -> Result<()> {
        let renamed = match self.target {
            Target::File(replace)
                if !matches!(replace, Replace::Nothing | Replace::NothingEver) =>
            {
                // A key may have been put there while we worked.
                self.check_existing(replace)?;
                staged.replace()
            }
            _ => staged.add(),
        };
        renamed.map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => self.exists(),
            _ => self.unwritable(&error),
        })
    }

    fn sync(&self) -> Result<()> {
        staged::sync_name(&self.path)
            .map_err(|error| Failure::io(&self.path, "flush its folder to disk", &error))
    }

    fn exists(&self) -> Failure {
        Failure::file(&self.path, "already exists").next(match self.target {
            Target::File(Replace::NothingEver) => "choose another name",
            _ => "choose another name, or add --force to replace it for good",
        })
    }

    fn unwritable(&self, error: &io::Error) -> Failure {
        match self.target {
            Target::Stdout => Failure::io(Path::new("standard output"), "write", error),
            _ => Failure::io(&self.path, "write it", error),
        }
    }
}

/// Whether writing to `path` is writing to standard output.
pub fn is_stdout(path: &Path) -> bool {
    let (Ok(found), Ok(stdout)) = (find(path), find(Path::new("-"))) else {
        return is_dash(path);
    };
    // Two writers to /dev/null are not in each other's way.
    let shareable = found.is_device() && !io::stdout().is_terminal();
    let same = found.identity.is_some() && found.identity == stdout.identity;
    is_dash(path) || (same && is_stream(path, &found) && !shareable)
}

fn is_stream(path: &Path, found: &Found) -> bool {
    !found.is_file() || system::names_a_descriptor(path)
}

fn find(path: &Path) -> io::Result<Found> {
    if is_dash(path) {
        system::examine(&system::unbuffered(io::stdout())?)
    } else {
        system::find(path)
    }
}

/// Writes both halves of a key pair, or leaves both files as they were.
///
/// The private key goes last, so that not even a crash loses an old one without giving a new one.
pub(super) fn write_pair(private: (&Output, &[u8]), public: (&Output, &[u8])) -> Result<()> {
    let staged_private = private.0.stage(private.1)?;
    let staged_public = public.0.stage(public.1)?;
    let old_public = input::read_head(&public.0.path)
        .map_err(|error| Failure::io(&public.0.path, "keep a copy of it", &error))?;
    let old_public = old_public.map(|old| public.0.stage(&old)).transpose()?;
    public.0.commit(staged_public)?;
    if let Err(failure) = private.0.commit(staged_private) {
        let undone = match old_public {
            Some(old) => old.replace().is_ok(),
            None => fs::remove_file(&public.0.path).is_ok(),
        };
        return Err(if undone {
            failure
        } else {
            failure.next("the new public key beside it has no private key: remove it")
        });
    }
    private.0.sync()
}
