//! Runs the program as a user does.
#![cfg(unix)]

mod encodings;
mod keys;
mod nothing_lost;
mod openssl;
mod passphrases;
mod reporting;
mod sandbox;
mod signing;
mod streams;
#[cfg(target_os = "linux")]
mod terminal;
mod vectors;
