use std::path::{Path, PathBuf};

use clap::Args;
use hashwood::{Error, Options, Signature, keyfile};

use crate::args::{Global, Mode};
use crate::console::Console;
use crate::failure::{Failure, Result, Status};
use crate::files::{self, Inputs, Message, Source};
use crate::keys::{Key, KeyOptions};
use crate::progress::Progress;
use crate::text;

const EXAMPLES: &str = "\
Examples:
  hashwood verify --pub release.key.pub app.tar.gz    reads app.tar.gz.sig
  hashwood verify --pub release.key.pub --context v2 -- *.zip
  tar c src | hashwood verify --pub release.key.pub --sig src.sig -

Exits 0 if every signature is valid, 2 if any could not be checked, and otherwise 1.";

/// Check the signatures of files
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    /// The public key; a certificate or a private key does too
    #[arg(long = "pub", value_name = "PUB")]
    public: PathBuf,
    /// The signature of the one FILE: raw, hex or base64 [default: FILE.sig]
    #[arg(long, value_name = "SIG")]
    sig: Option<PathBuf>,
    #[command(flatten)]
    mode: Mode,
    #[command(flatten)]
    key_options: KeyOptions,
    /// The files to check, - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

impl Verify {
    pub fn run(&self, global: &Global, console: &mut Console) -> Result<()> {
        if self.sig.is_some() && self.files.len() > 1 {
            return Err(
                Failure::new("--sig names one signature, but there are several files")
                    .next("leave it out to read FILE.sig beside each"),
            );
        }
        let options = global.options(console)?;
        let named = [&self.public].into_iter().chain(&self.sig);
        let named = named.chain(&self.key_options.passphrase_file);
        Inputs::new(named.chain(&self.files))?;

        let key = self.key_options.load(&self.public)?;
        console.record(key.summary());
        if key.file.kind() == keyfile::Kind::Certificate {
            console.warn(format_args!(
                "{}: only the key of this certificate is used; its issuer and dates are not checked",
                text::name(&self.public)
            ));
        }
        let options = self.mode.apply(options, key.file.algorithm(), console)?;
        // Whatever a skipped file holds, it is checked as the other one's signature.
        let signed = files::signed_files(&self.files, |_| true);
        console.skipped(&self.files, &signed);
        for (file, _) in self.files.iter().zip(signed).filter(|(_, of)| of.is_none()) {
            let sig = self.sig.clone().or_else(|| files::signature_beside(file));
            let result = verify(&key, file, sig.as_deref(), &options, console);
            console.file_result(file, sig.as_deref(), result.map(|()| String::new()));
        }
        Ok(())
    }
}

fn verify(
    key: &Key,
    file: &Path,
    sig: Option<&Path>,
    options: &Options,
    console: &Console,
) -> Result<()> {
    let message = Message::check(file)?;
    let sig = sig.ok_or_else(|| {
        Failure::file(file, "there is no signature beside it").next("name one with --sig")
    })?;
    let bytes = files::read_small(sig, "signature").map_err(|failure| {
        if file.extension().is_some_and(|end| end == "sig") && !sig.exists() {
            failure.next("give the signed file, not its signature")
        } else {
            failure
        }
    })?;
    let signature = keyfile::signature(&bytes, key.file.algorithm())
        .map_err(|error| Failure::file(sig, error).next("name the signature with --sig"))?;

    let result = check(key, &message, &signature, options, console)?;
    result.map_err(|error| match error {
        Error::SignatureLength { .. } => Failure::file(sig, error)
            .next("it is damaged, or was made with another algorithm")
            .with_status(Status::Invalid),
        _ if error.is_invalid_signature() => Failure::file(
            file,
            format_args!("the signature {} is not valid", text::name(sig)),
        )
        .next(match key.is_counted() {
            true => "if the key is the signer's, don't trust the file",
            false => "if the key, --context and --prehash are the signer's, don't trust the file",
        })
        .with_status(Status::Invalid),
        Error::WrongPreHash { .. } => key.explain(error),
        _ => message.explain(error),
    })
}

/// The library's verdict on `signature`, once the message has been opened.
pub fn check(
    key: &Key,
    message: &Message,
    signature: &Signature,
    options: &Options,
    console: &Console,
) -> Result<hashwood::Result<()>> {
    let public = key.file.verifying_key();
    let progress = Progress::start(&text::name(message.path()), console);
    Ok(match message.open()? {
        Source::Memory(bytes) => public.verify_with(&bytes, signature, options),
        Source::File { file, len } => {
            public.verify_reader(progress.watch_reader(file, Some(len)), signature, options)
        }
        Source::Stream(pipe) => {
            public.verify_reader(progress.watch_reader(pipe, None), signature, options)
        }
    })
}
