use std::path::{Path, PathBuf};

use clap::Args;
use hashwood::keyfile::{self, Format};
use hashwood::{Algorithm, SigningKey};
use serde_json::json;
use zeroize::Zeroizing;

use crate::args::Global;
use crate::console::Console;
use crate::failure::{Failure, Result};
use crate::files::{self, Content, Inputs, Output, Replace};
use crate::progress::Progress;
use crate::{passphrase, text};

const EXAMPLES: &str = "\
Examples:
  hashwood keygen --out release.key
  hashwood keygen --alg SLH-DSA-SHAKE-256f --encrypt --out release.key
  hashwood keygen --passphrase-file secret.txt --out ci.key";

/// Make a key pair
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Keygen {
    /// The algorithm; `hashwood algs` lists them
    #[arg(long, value_name = "NAME", default_value_t)]
    alg: Algorithm,
    /// Write the private key to KEY and the public key to KEY.pub
    #[arg(long, value_name = "KEY")]
    out: PathBuf,
    /// Derive the key from the raw bytes of this file: SK.seed, SK.prf and PK.seed
    #[arg(long, value_name = "FILE")]
    seed_file: Option<PathBuf>,
    /// Ask for a passphrase, and encrypt the private key
    #[arg(long)]
    encrypt: bool,
    /// Encrypt the private key with the first line of this file, and don't ask
    #[arg(long, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,
    /// Replace KEY and KEY.pub if they exist
    #[arg(long)]
    force: bool,
}

impl Keygen {
    pub fn run(&self, global: &Global, console: &mut Console) -> Result<()> {
        let options = global.options(console)?;
        let (private, public) = self.outputs()?;
        console.make_way_for(&self.out)?;
        let seed = self.seed_file.as_deref();
        let seed = seed.map(|path| self.read_seed(path)).transpose()?;
        let passphrase_file = self.passphrase_file.as_deref();
        let passphrase = (self.encrypt || passphrase_file.is_some())
            .then(|| passphrase::new(passphrase_file, "--passphrase-file", console))
            .transpose()?;

        let progress = Progress::start("making the key", console);
        let options = progress.watch_trees(&options);
        let key = match &seed {
            Some(seed) => SigningKey::from_seed_with(self.alg, seed, &options),
            None => SigningKey::generate_with(self.alg, &options),
        };
        drop(progress);
        let key = key.map_err(Failure::new)?;

        let passphrase = passphrase.as_ref().map(|passphrase| &passphrase[..]);
        let private_pem =
            keyfile::encode_private(&key, Format::Pem, passphrase).map_err(Failure::new)?;
        let public_pem =
            keyfile::encode_public(&key.verifying_key(), Format::Pem).map_err(Failure::new)?;
        match &public {
            Some(public) => files::write_pair((&private, &private_pem), (public, &public_pem))?,
            None => private.write(&private_pem)?,
        }

        let fingerprint = hex::encode(key.verifying_key().fingerprint());
        let public = public.map(|public| text::name(public.path()));
        let note = passphrase.map_or("", |_| " (encrypted)");
        console.say_row("Algorithm", self.alg);
        console.say_row("Private key", text::name(&self.out) + note);
        if let Some(public) = &public {
            console.say_row("Public key", public);
        }
        console.say_row("Fingerprint", &fingerprint);
        console.record(json!({
            "algorithm": self.alg.to_string(),
            "private_key": text::name(&self.out),
            "public_key": public,
            "encrypted": passphrase.is_some(),
            "fingerprint": fingerprint,
        }));
        Ok(())
    }

    /// A stream has no place beside it, so it gets the private key alone.
    fn outputs(&self) -> Result<(Output, Option<Output>)> {
        let inputs = Inputs::new(self.seed_file.iter().chain(&self.passphrase_file))?;
        let replace = if self.force {
            Replace::Anything
        } else {
            Replace::Nothing
        };
        let private = Output::plan(&self.out, Content::Secret, replace, &inputs)?;
        if !private.is_file() {
            return Ok((private, None));
        }
        let path = files::with_suffix(&self.out, ".pub");
        let public = Output::plan(&path, Content::Text, replace, &inputs)?;
        if !public.is_file() {
            return Err(Failure::file(&path, "is not a file").next("choose another name"));
        }
        Ok((private, Some(public)))
    }

    fn read_seed(&self, path: &Path) -> Result<Zeroizing<Vec<u8>>> {
        let seed = files::read_small(path, "seed")?;
        let (algorithm, expected, found) = (self.alg, self.alg.seed_len(), seed.len());
        if found == expected {
            return Ok(seed);
        }
        let cause = format_args!("has {found} bytes, and a seed for {algorithm} has {expected}");
        Err(Failure::file(path, cause)
            .next("give raw bytes with no line end; `xxd -r -p` turns hex into them"))
    }
}
