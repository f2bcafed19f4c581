use std::path::PathBuf;

use clap::Args;
use hashwood::Algorithm;
use hashwood::keyfile;
use serde_json::json;

use super::algs;
use crate::args::Global;
use crate::console::Console;
use crate::failure::Result;
use crate::keys::{Key, KeyOptions};
use crate::{files, text};

const EXAMPLES: &str = "\
Examples:
  hashwood inspect release.key.pub
  hashwood inspect --json signer.crt
  hashwood inspect --alg SLH-DSA-SHA2-128s key.hex";

/// Say what a key, certificate or signature is
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Inspect {
    #[command(flatten)]
    key_options: KeyOptions,
    /// The file, - for standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
}

impl Inspect {
    pub fn run(&self, global: &Global, console: &mut Console) -> Result<()> {
        let options = global.options(console)?;
        self.key_options.inputs(&self.file)?;
        console.record(json!({ "file": text::name(&self.file) }));
        let bytes = files::read_small(&self.file, "key, certificate or signature")?;
        if self.key_options.is_locked(&bytes) {
            console.say_row("Kind", "private key, encrypted");
            console.say_row("Algorithm", "unknown without --passphrase-file");
            console.record(json!({ "kind": "private key", "encrypted": true, "algorithm": null }));
            return Ok(());
        }
        match self.key_options.open(&self.file, &bytes) {
            Ok(key) => describe_key(&key.validated(&options)?, console),
            Err(failure) => match algorithms_with_signature(&bytes) {
                names if names.is_empty() => return Err(failure),
                names => {
                    console.say_row("Kind", "signature, to judge by its length");
                    console.say_row("Algorithm", names.join(" or "));
                    console.record(
                        json!({ "kind": "signature", "algorithm": null, "candidates": names }),
                    );
                }
            },
        }
        Ok(())
    }
}

fn describe_key(key: &Key, console: &mut Console) {
    let (algorithm, encrypted) = (key.file.algorithm(), key.file.is_encrypted());
    let kind = key.file.kind().to_string();
    let format = key.file.format().to_string().to_lowercase();
    let note = if encrypted { ", encrypted" } else { "" };
    console.say_row("Kind", format_args!("{kind}{note}"));
    console.say_row("Format", &format);
    console.say_row("Algorithm", algorithm);
    console.say_row("Standing", algorithm.standing());
    console.say_row("Category", algorithm.security_category());
    let (len, budget) = (algorithm.signature_len(), algorithm.signature_budget_log2());
    console.say_row(
        "Signatures",
        format_args!("up to 2^{budget}, of {len} bytes"),
    );
    console.say_row(
        "Fingerprint",
        hex::encode(key.file.verifying_key().fingerprint()),
    );
    console.record(algs::facts(algorithm));
    console.record(key.summary());
    console.record(json!({ "kind": kind, "format": format, "encrypted": encrypted }));

    if let Some(certificate) = key.file.certificate() {
        for (label, name, value) in [
            ("Subject", "subject", certificate.subject()),
            ("Issuer", "issuer", certificate.issuer()),
            ("Not before", "not_before", certificate.not_before()),
            ("Not after", "not_after", certificate.not_after()),
        ] {
            console.say_row(label, value);
            console.record(json!({ name: value }));
        }
    }
}

/// A raw signature names no algorithm, so only its length can tell.
fn algorithms_with_signature(bytes: &[u8]) -> Vec<String> {
    Algorithm::all()
        .filter(|a| !a.is_counted())
        .filter(|algorithm| algorithm.pre_hash().is_none())
        .filter(|&algorithm| {
            keyfile::signature(bytes, algorithm)
                .is_ok_and(|signature| signature.as_bytes().len() == algorithm.signature_len())
        })
        .map(|algorithm| algorithm.to_string())
        .collect()
}
