//! One file and its signature, with either kind of key.

use std::io::{Read, Seek};

use hashwood::{CountedSigner, Error, Options, Result as Signed, Signature, SigningKey};

use crate::console::Console;
use crate::failure::Result;
use crate::files::{Message, Output, Source};
use crate::keys::Key;
use crate::progress::Progress;
use crate::text;

pub struct Job<'a> {
    pub message: Message<'a>,
    pub output: Output,
}

pub enum Signer<'a> {
    Stateless(&'a SigningKey),
    Counted(&'a mut CountedSigner),
}

impl Signer<'_> {
    fn sign(self, message: &[u8], options: &Options) -> Signed<Signature> {
        match self {
            Self::Stateless(key) => key.sign_with(message, options),
            Self::Counted(signer) => signer.sign_with(message, options),
        }
    }

    fn sign_reader(self, message: impl Read, options: &Options) -> Signed<Signature> {
        match self {
            Self::Stateless(key) => key.sign_reader(message, options),
            Self::Counted(signer) => signer.sign_reader(message, options),
        }
    }

    fn sign_seekable(self, message: impl Read + Seek, options: &Options) -> Signed<Signature> {
        match self {
            Self::Stateless(key) => key.sign_seekable(message, options),
            Self::Counted(signer) => signer.sign_seekable(message, options),
        }
    }
}

impl Job<'_> {
    pub fn sign(
        &self,
        key: &Key,
        signer: Signer,
        options: &Options,
        console: &Console,
    ) -> Result<()> {
        let progress = Progress::start(&text::name(self.message.path()), console);
        let options = progress.watch_trees(options);
        let source = self.message.open()?;
        if matches!(signer, Signer::Counted(_)) {
            self.output.open_early()?;
        }
        let signature = match source {
            Source::Memory(bytes) => signer.sign(&bytes, &options),
            Source::Stream(pipe) => signer.sign_reader(progress.watch_reader(pipe, None), &options),
            Source::File { file, len } => {
                // One pass, as with a pre-hash, has no second to differ from.
                let stamp = || file.metadata().ok().map(|m| (m.len(), m.modified().ok()));
                let before = stamp();
                match signer.sign_seekable(progress.watch_reader(&file, Some(len)), &options) {
                    Ok(_) if stamp() != before => Err(Error::MessageChanged),
                    result => result,
                }
            }
        };
        let signature = signature.map_err(|error| match error {
            Error::DamagedKey | Error::WrongPreHash { .. } | Error::State(_) => key.explain(error),
            _ => self.message.explain(error),
        })?;
        self.output.write(signature.as_bytes())
    }
}
