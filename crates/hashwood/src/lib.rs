//! Post-quantum hash-based signatures.
