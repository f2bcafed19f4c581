//! Naive transcriptions of the specifications, one to a file, that every fast path is tested
//! against. They share no code with the other crates, guard no secrets, and may panic on bad input.

pub mod lms;
pub mod slh;
pub mod xmss;
