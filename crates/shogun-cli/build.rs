//! Linker options that shorten the start of every `shogun` process.
//!
//! They are here, and not in Cargo's configuration, so that `cargo install` applies them too.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is =
        |name, value| var(format!("CARGO_CFG_TARGET_{name}")).is_ok_and(|found| found == value);
    let is_static =
        var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is("OS", "linux") && is("ENV", "gnu") && !is_static {
        // A movable program has tens of thousands of pointers to patch at each start, most of them
        // for the web server and other code that a hook never runs. The stack, the heap and the
        // libraries are still placed at random.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With its own copy of the unwinder, it has one library less to load.
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
        lay_out();
    }
}

/// Puts the code that runs most side by side, so that a process maps little of the program.
fn lay_out() {
    println!("cargo::rerun-if-changed=layout.ld");
    // The toolchain's own linkers read this script, but mold and gold do not.
    let has_other_linker = var("RUSTC_LINKER").or(var("MOLD_PATH")).is_ok()
        || var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|flags| flags.contains("link"));
    if var("PROFILE").is_ok_and(|profile| profile == "release") && !has_other_linker {
        let folder = var("CARGO_MANIFEST_DIR").expect("Cargo sets it");
        println!("cargo::rustc-link-arg-bins=-T{folder}/layout.ld");
    }
}
