//! `luau -O2 SCRIPT -a ARGUMENT...`, as Luau's own command runs it.

use mlua::{Compiler, Lua, Variadic};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let ["-O2", script, "-a", ref arguments @ ..] =
        Vec::from_iter(arguments.iter().map(String::as_str))[..]
    else {
        return Err("usage: luau -O2 SCRIPT -a ARGUMENT...".into());
    };
    let lua = Lua::new();
    // Luau takes its fast paths to built-ins only where the globals cannot change.
    lua.sandbox(true)?;
    lua.set_compiler(Compiler::new().set_optimization_level(2));
    let script = lua.load(std::fs::read_to_string(script)?);
    Ok(script.call(Variadic::from_iter(arguments.iter().copied()))?)
}
