//! Hash-based signature schemes.
#![no_std]
