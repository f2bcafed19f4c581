//! Engines.
#![no_std]
