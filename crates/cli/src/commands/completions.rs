use clap::{Args, CommandFactory};
use clap_complete::Shell;
use serde_json::json;

use crate::args::Cli;
use crate::console::Console;
use crate::failure::Result;

const EXAMPLES: &str = "\
Examples:
  hashwood completions bash > ~/.local/share/bash-completion/completions/hashwood
  hashwood completions fish > ~/.config/fish/completions/hashwood.fish";

/// Print the completion script for a shell
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(&self, console: &mut Console) -> Result<()> {
        // Into memory, because the generator panics where it can't write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "hashwood", &mut script);
        let script = String::from_utf8_lossy(&script);
        if console.is_json() {
            console.record(json!({ "shell": self.shell.to_string(), "script": script }));
        } else {
            console.print(&script);
        }
        Ok(())
    }
}
