//! Tells `gamelang-build`, in each package that depends on this one, to generate a live program.

fn main() {
    println!("cargo::metadata=linked=yes");
    println!("cargo::rerun-if-changed=build.rs");
}
