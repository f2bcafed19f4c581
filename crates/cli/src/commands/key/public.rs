use std::path::PathBuf;

use clap::Args;
use hashwood::Options;

use super::FormatArg;
use crate::console::Console;
use crate::failure::Result;
use crate::keys::KeyOptions;

const EXAMPLES: &str = "\
Examples:
  hashwood key public release.key --out release.key.pub
  hashwood key public signer.crt --format hex";

/// Write the public key of a private key or a certificate
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Public {
    /// Write it here [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The format to write
    #[arg(long, default_value = "pem", ignore_case = true)]
    format: FormatArg,
    #[command(flatten)]
    key_options: KeyOptions,
    /// The key or certificate, - for standard input
    #[arg(value_name = "KEY")]
    key: PathBuf,
}

impl Public {
    pub fn run(&self, options: &Options, console: &mut Console) -> Result<()> {
        let inputs = self.key_options.inputs(&self.key)?;
        let key = self.key_options.load(&self.key)?.validated(options)?;
        super::write_public(&key, self.format, self.out.as_deref(), &inputs, console)
    }
}
