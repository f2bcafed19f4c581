//! Names the conditions under which each architecture's engines are built.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(x86_engines, aarch64_engines)");
    let target = |key| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    // Soft-float targets, such as kernels and UEFI, may not touch vector registers.
    let has = |feature| target("FEATURE").split(',').any(|found| found == feature);
    match (target("ARCH").as_str(), target("ENDIAN").as_str()) {
        ("x86_64", _) if has("sse2") => println!("cargo::rustc-cfg=x86_engines"),
        ("aarch64", "little") if has("neon") => println!("cargo::rustc-cfg=aarch64_engines"),
        _ => {}
    }
}
