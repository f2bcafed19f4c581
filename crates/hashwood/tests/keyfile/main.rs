//! Key, certificate and signature files.

mod bundles;
mod counted;
mod encryption;
mod forgeries;
mod input;
mod mutation;
mod native;
mod openssl;
mod other_schemes;
mod samples;
mod signatures;
mod vectors;
mod wrong_kind;
