//! Has Cargo build again when a migration or an embedded file is added, which the macros cannot notice.

fn main() {
    println!("cargo::rerun-if-changed=migrations");
    // A debug build embeds nothing.
    if std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rerun-if-changed=static");
    }
}
