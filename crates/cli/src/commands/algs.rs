use clap::Args;
use hashwood::Algorithm;
use serde_json::{Value, json};

use crate::console::Console;
use crate::failure::Result;

const EXAMPLES: &str = "\
Examples:
  hashwood algs
  hashwood algs --json | jq -r '.algorithms[].algorithm'";

/// List the algorithms, with their sizes, signature budget and standing
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Algs {}

impl Algs {
    pub fn run(&self, console: &mut Console) -> Result<()> {
        let widths = Algorithm::all()
            .filter(|a| !a.is_counted())
            .map(|algorithm| algorithm.to_string().len());
        let width = widths.max().unwrap_or(0);
        console.say(format_args!(
            "{:width$}  Category  Public  Private  Signature  Budget  Standing",
            "Algorithm"
        ));
        for algorithm in Algorithm::all().filter(|a| !a.is_counted()) {
            console.say(format_args!(
                "{:width$}  {:>8}  {:>6}  {:>7}  {:>9}  {:>6}  {}",
                algorithm.to_string(),
                algorithm.security_category(),
                algorithm.public_key_len(),
                algorithm.private_key_len(),
                algorithm.signature_len(),
                format!("2^{}", algorithm.signature_budget_log2()),
                algorithm.standing(),
            ));
        }
        let default = Algorithm::default().to_string();
        console.say("");
        console.say("Sizes are raw bytes. The budget is how many signatures one key may make.");
        console.say(format_args!("The default is {default}."));
        let algorithms: Vec<_> = Algorithm::all()
            .filter(|a| !a.is_counted())
            .map(facts)
            .collect();
        console.record(json!({ "default": default, "algorithms": algorithms }));
        Ok(())
    }
}

/// The JSON keys that describe an algorithm.
pub fn facts(algorithm: Algorithm) -> Value {
    json!({
        "algorithm": algorithm.to_string(),
        "security_category": algorithm.security_category(),
        "public_key_bytes": algorithm.public_key_len(),
        "private_key_bytes": algorithm.private_key_len(),
        "seed_bytes": algorithm.seed_len(),
        "signature_bytes": algorithm.signature_len(),
        "signature_budget_log2": algorithm.signature_budget_log2(),
        "standing": algorithm.standing().to_string(),
        "prehash": algorithm.pre_hash().map(|hash| hash.to_string()),
        "oid": algorithm.oid(),
    })
}
