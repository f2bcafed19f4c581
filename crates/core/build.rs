//! Tells the hash functions whether the optimiser will run.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(rolled)");
    // Unrolled rounds take megabytes of stack without optimisation, and defeat a build for size.
    if matches!(std::env::var("OPT_LEVEL").as_deref(), Ok("0" | "s" | "z")) {
        println!("cargo::rustc-cfg=rolled");
    }
}
