use clap::Args;
use hashwood::Algorithm;
use serde_json::{Value, json};

use crate::console::Console;
use crate::failure::{Failure, Result};

const EXAMPLES: &str = "\
Examples:
  hashwood algs
  hashwood algs lms-sha256-h
  hashwood algs --json | jq -r '.algorithms[].algorithm'";

const HSS_NOTE: [&str; 3] = [
    "HSS stacks 1 to 8 LMS sets, top level first: HSS-SHA256-H10-W8,H5-W4. Their budgets multiply.",
    "Its public key is the top set's and 4 bytes. A signature has one of each level, a public key of",
    "each lower level, and 4 bytes.",
];
const XMSS_NOTE: [&str; 2] = [
    "SHAKE256 in an XMSS name marks a set of SP 800-208. Plain SHAKE marks one of RFC 8391, which is",
    "another algorithm that NIST has not approved; nor has it approved the sets that end in 512.",
];

/// List the algorithms, with their sizes, signature budget and standing
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Algs {
    /// List only those whose names contain this, in any letter case
    #[arg(value_name = "TEXT")]
    filter: Option<String>,
}

impl Algs {
    pub fn run(&self, console: &mut Console) -> Result<()> {
        let listed = self.listed()?;
        let widths = listed.iter().map(|algorithm| algorithm.to_string().len());
        let width = widths.max().unwrap_or(0);
        for family in listed.chunk_by(|a, b| family_of(*a) == family_of(*b)) {
            list_family(family, width, console);
        }
        let default = Algorithm::default().to_string();
        console.say("Sizes are raw bytes. The budget is how many signatures one key may make.");
        console
            .say("A stateful key must never be copied or restored, and has no raw private form.");
        console.say(format_args!(
            "The default is {default}. `hashwood algs TEXT` lists fewer."
        ));
        let algorithms: Vec<_> = listed.into_iter().map(facts).collect();
        console.record(json!({ "default": default, "algorithms": algorithms }));
        Ok(())
    }

    fn listed(&self) -> Result<Vec<Algorithm>> {
        let normal = |name: &str| name.trim().to_ascii_lowercase().replace('_', "-");
        let filter = self.filter.as_deref().unwrap_or_default();
        // HSS has no rows of its own.
        let wanted = normal(filter).replace("hss", "lms");
        let matches = |algorithm: &Algorithm| normal(&algorithm.to_string()).contains(&wanted);
        match filter.parse() {
            Ok(algorithm) if !Algorithm::all().any(|listed| listed == algorithm) => {
                Ok(vec![algorithm])
            }
            Err(error) if !Algorithm::all().any(|a| matches(&a)) => Err(Failure::new(error)),
            _ => Ok(Algorithm::all().filter(matches).collect()),
        }
    }
}

fn family_of(algorithm: Algorithm) -> String {
    let name = algorithm.to_string();
    match name.split('-').next().unwrap_or_default() {
        "SLH" => "SLH-DSA".into(),
        "XMSSMT" => "XMSS^MT".into(),
        family => family.into(),
    }
}

fn list_family(sets: &[Algorithm], width: usize, console: &mut Console) {
    let family = family_of(sets[0]);
    let kind = if sets[0].is_counted() {
        "stateful"
    } else {
        "stateless"
    };
    let heading = format!("{family} ({kind})");
    let width = width.max(heading.len());
    console.say(format_args!(
        "{heading:width$}  Category  Public  Private  Signature  Budget  Standing"
    ));
    for &set in sets {
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".into());
        console.say(format_args!(
            "{:width$}  {:>8}  {:>6}  {:>7}  {:>9}  {:>6}  {} ({})",
            set.to_string(),
            set.security_category(),
            set.public_key_len(),
            or_dash(private_key_len(set).map(|len| len.to_string())),
            set.signature_len(),
            or_dash(budget_log2(set).map(|budget| format!("2^{budget}"))),
            set.standing(),
            set.source(),
        ));
    }
    let note: &[_] = match &*family {
        "LMS" => &HSS_NOTE,
        "XMSS" | "XMSS^MT" => &XMSS_NOTE,
        _ => &[],
    };
    console.say("");
    for line in note.iter().chain(note.first().map(|_| &"")) {
        console.say(line);
    }
}

fn private_key_len(algorithm: Algorithm) -> Option<usize> {
    (!algorithm.is_counted()).then(|| algorithm.private_key_len())
}

/// `None` for an HSS public key, which does not name its lower levels.
pub fn budget_log2(algorithm: Algorithm) -> Option<u32> {
    match algorithm.is_counted() {
        true => algorithm.signature_budget().map(u64::ilog2),
        false => Some(algorithm.signature_budget_log2()),
    }
}

/// The JSON keys that describe an algorithm.
pub fn facts(algorithm: Algorithm) -> Value {
    let budget = budget_log2(algorithm);
    json!({
        "algorithm": algorithm.to_string(),
        "stateful": algorithm.is_counted(),
        "security_category": algorithm.security_category(),
        "public_key_bytes": algorithm.public_key_len(),
        "private_key_bytes": private_key_len(algorithm),
        "seed_bytes": algorithm.seed_len(),
        "signature_bytes": budget.map(|_| algorithm.signature_len()),
        "signature_budget_log2": budget,
        "standing": algorithm.standing().to_string(),
        "source": algorithm.source(),
        "prehash": algorithm.pre_hash().map(|hash| hash.to_string()),
        "oid": algorithm.oid(),
    })
}
