//! Links the libcrypto that `cargo xtask measure speed` found, rather than the system's.

fn main() {
    println!("cargo::rerun-if-env-changed=HASHWOOD_LIBCRYPTO_DIR");
    if let Ok(folder) = std::env::var("HASHWOOD_LIBCRYPTO_DIR") {
        let library = format!("libcrypto{}", std::env::consts::DLL_SUFFIX);
        println!("cargo::rustc-link-arg={folder}/{library}");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
}
