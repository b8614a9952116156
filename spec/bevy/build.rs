//! Compiles the guide's program, and each other twice: to Rust, and for the VM under a name that ends in `_live`.

use gamelang_build::Builder;

fn main() {
    gamelang_build::compile("programs/rules.gl");
    for name in ["yard", "annex", "porch", "ward"] {
        let builder = Builder::new(format!("programs/{name}.gl"))
            .deny_warnings(true)
            .trace(name == "porch");
        builder.clone().compile();
        builder.name(format!("{name}_live")).live(true).compile();
    }
}
