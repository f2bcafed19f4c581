use std::path::{Path, PathBuf};

use clap::Args;
use hashwood::{Error, Options, SigningKey};

use crate::args::{Global, Mode};
use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::files::{self, Content, Inputs, Message, Output, Replace, Source};
use crate::keys::{Key, KeyOptions};
use crate::progress::Progress;
use crate::text;

const EXAMPLES: &str = "\
Examples:
  hashwood sign --key release.key app.tar.gz          writes app.tar.gz.sig
  hashwood sign --key release.key --context v2 dist/*.zip
  tar c src | hashwood sign --key release.key --out src.sig -";

/// Sign files
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Sign {
    /// The private key
    #[arg(long, value_name = "KEY")]
    key: PathBuf,
    /// Write the signature of the one FILE here, - for standard output [default: FILE.sig]
    #[arg(long, value_name = "SIG")]
    out: Option<PathBuf>,
    #[command(flatten)]
    mode: Mode,
    /// Use no fresh randomness: the same key and file give the same signature
    #[arg(long)]
    deterministic: bool,
    #[command(flatten)]
    key_options: KeyOptions,
    /// The files to sign, - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

struct Job<'a> {
    message: Message<'a>,
    output: Output,
}

impl Sign {
    pub fn run(&self, global: &Global, console: &mut Console) -> Result<()> {
        if self.out.is_some() && self.files.len() > 1 {
            return Err(
                Failure::new("--out names one signature, but there are several files")
                    .next("leave it out to write FILE.sig beside each"),
            );
        }
        let options = global.options(console)?.deterministic(self.deterministic);
        let secrets = [&self.key].into_iter();
        let secrets = secrets.chain(&self.key_options.passphrase_file);
        // Before the key is read, since it may come from a pipe that is named twice.
        Inputs::new(secrets.clone().chain(&self.files))?;

        // Only the key's algorithm tells an old signature from a file that has the name of one.
        let mut signed = files::signed_files(&self.files, |_| true);
        let mut key = None;
        if signed.iter().any(Option::is_some) {
            let loaded = key.insert(self.key_options.load(&self.key)?);
            let algorithm = loaded.file.algorithm();
            signed = files::signed_files(&self.files, |sig| files::holds_signature(sig, algorithm));
        }
        let listed = self.files.iter().zip(&signed);
        let files: Vec<_> = listed
            .filter_map(|(file, of)| of.is_none().then_some(file))
            .collect();
        let inputs = Inputs::new(secrets.chain(files.iter().copied()))?;

        // Every name is checked first, so that a mistyped one costs no passphrase and no work.
        let jobs: Vec<_> = files
            .iter()
            .map(|file| self.plan(file, &inputs, console))
            .collect();
        console.skipped(&self.files, &signed);
        if jobs.iter().all(Result::is_err) {
            for (file, job) in files.iter().zip(jobs) {
                console.file_result(file, None, job.map(|_| String::new()));
            }
            return Ok(());
        }

        let key = key.map_or_else(|| self.key_options.load(&self.key), Ok)?;
        let signer = key.signing_key()?;
        console.record(key.summary());
        let options = self.mode.apply(options, signer.algorithm(), console);
        for (file, job) in files.iter().zip(jobs) {
            let result = job.and_then(|job| {
                job.sign(&key, &signer, &options, console)?;
                Ok(job.output)
            });
            let written = result.as_ref().ok().map(|out| out.path().to_owned());
            let detail = result.map(|out| format!(" -> {}", text::name(out.path())));
            console.file_result(file, written.as_deref(), detail);
        }
        Ok(())
    }

    fn plan<'a>(&self, file: &'a Path, inputs: &Inputs, console: &mut Console) -> Result<Job<'a>> {
        let out = match &self.out {
            Some(out) => Some(out.clone()),
            None if files::is_dash(file) => Some(file.to_owned()),
            None => files::signature_beside(file),
        };
        // First of all, or a line about a failure would pass for the signature.
        if let Some(out) = &out {
            console.make_way_for(out)?;
        }
        let message = Message::check(file)?;
        let out = out.ok_or_else(|| {
            Failure::file(file, "there is no place beside it for a signature")
                .next("name one with --out")
        })?;
        let replace = match self.out {
            Some(_) => Replace::AnOldOutput,
            None => Replace::AnythingButAKey,
        };
        if self.out.is_none() && !files::is_dash(file) && inputs.includes(&out) {
            let cause = "is an input, not just an old signature of this key's algorithm";
            let file = text::name(file);
            return Err(Failure::file(
                &out,
                format_args!("{cause}, and signing {file} would destroy it"),
            )
            .next(format_args!(
                "move it away, or sign {file} alone with --out"
            )));
        }
        let output = Output::plan(&out, Content::Binary, replace, inputs)?;
        Ok(Job { message, output })
    }
}

impl Job<'_> {
    fn sign(
        &self,
        key: &Key,
        signer: &SigningKey,
        options: &Options,
        console: &Console,
    ) -> Result<()> {
        let progress = Progress::start(&text::name(self.message.path()), console);
        let options = progress.watch_trees(options);
        let signature = match self.message.open()? {
            Source::Memory(bytes) => signer.sign_with(&bytes, &options),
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
            Error::DamagedKey | Error::WrongPreHash { .. } => key.explain(error),
            _ => self.message.explain(error),
        })?;
        self.output.write(signature.as_bytes())
    }
}
