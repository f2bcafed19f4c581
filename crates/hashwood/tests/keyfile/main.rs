//! Key, certificate and signature files.

mod bundles;
mod encryption;
mod input;
mod mutation;
mod openssl;
mod samples;
mod signatures;
mod vectors;
mod wrong_kind;
