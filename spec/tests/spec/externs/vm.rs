//! Externs on the VM, against the same hosts as native code, and edits that need no rebuild or do.

use std::sync::Arc;

use gamelang::source::Sources;
use gamelang_runtime::__private::{Conditions, Test};
use gamelang_runtime::bevy_ecs::prelude::*;
use gamelang_runtime::{Program, vec2};
use gamelang_vm::{Host, Script};

use super::host::{Batch, Store, Transform};
use super::lender::Desk;
use super::{lending, workshop};
use crate::run::SCRAMBLED;
use crate::transcript::Transcript;

/// Gives the program with each pair's first text replaced, or why that needs a rebuild.
pub fn edited(name: &str, host: &Host, edits: &[[&str; 2]]) -> Result<Arc<Script>, String> {
    let path = format!("cases/host/{name}.gl");
    let mut text = std::fs::read_to_string(&path).unwrap();
    for [old, new] in edits {
        assert!(text.contains(old), "{old}");
        text = text.replacen(old, new, 1);
    }
    let mut sources = Sources::new();
    sources.add(format!("{name}.gl"), text);
    let compilation = gamelang::compile(&sources);
    let program = compilation.program;
    let module =
        (program.unwrap_or_else(|| panic!("{:?}", compilation.diagnostics))).bytecode(&sources);
    Script::with_host(module, host).map_err(|unbound| unbound.to_string())
}

fn furnished() -> World {
    let mut world = World::new();
    world.init_resource::<Batch>();
    world.init_resource::<Store>();
    world.init_resource::<Desk>();
    world
}

/// Each test must pass, with the same lines, faults and checksums as natively.
pub fn agree<P: Program>(name: &str, host: &Host, native: &[Test<P>], world: fn() -> World) {
    let script = edited(name, host, &[]).unwrap();
    assert_eq!(script.module().tests.len(), native.len());
    for (test, native) in script.module().tests.iter().zip(native) {
        // Such a test compares addresses, and the VM converts every list.
        if test.name.starts_with("native code") {
            continue;
        }
        let run = |conditions| script.run_test(test, world(), conditions);
        assert_eq!(run(SCRAMBLED), Ok(()), "{}", test.name);
        let native = Transcript::of(|conditions| native.run(conditions));
        assert_eq!(native.0, Transcript::of(run).0, "{}", test.name);
    }
}

#[test]
fn the_tests_of_hosted_programs_agree() {
    agree(
        "workshop",
        &workshop::externs(),
        workshop::tests::ALL,
        furnished,
    );
    agree(
        "lending",
        &lending::externs(),
        lending::tests::ALL,
        furnished,
    );
}

#[test]
fn only_a_write_to_an_extern_component_is_marked() {
    let start =
        "startup system begin { spawn Crate(vec2(1, 0)); spawn Crate(vec2(0, 0)) }\nevent fail";
    let script = edited("workshop", &workshop::externs(), &[["event fail", start]]);
    let mut game = script.unwrap().start(furnished(), 0);
    let mut changed = game.query_filtered::<&Transform, Changed<Transform>>();
    game.world_mut().clear_trackers();
    assert_eq!(changed.iter(game.world()).count(), 0);
    game.step();
    assert_eq!(
        changed.single(game.world()).unwrap().translation,
        vec2(1.0, 1.0)
    );
}

#[test]
fn an_edit_may_renumber_externs_and_use_them_anew() {
    let test = r#"test "new" {
        let cart = spawn { Wheel(wheel()) }
        step(2)
        assert cart[Wheel].previous.angle == 1 && negated(2) == -2
        cart[Wheel] = wheel()
        assert cart[Wheel].angle == 0
    }
    enum Tool"#;
    let span = "extern type Span = \"std::time::Duration\"\n";
    let edits = [
        [span, ""],
        [
            "// Neither",
            &format!("{span}component First(Int)\n// Neither"),
        ],
        [
            "{ Calm, Cross(about: Tool, heat: Float), Tired }",
            "{ Tired, Calm, Cross(about: Tool, heat: Float) }",
        ],
        ["key: Key, at: Vec3", "at: Vec3, key: Key"],
        ["enum Tool", test],
    ];
    let script = edited("lending", &lending::externs(), &edits).unwrap();
    for test in &script.module().tests {
        let result = script.run_test(test, furnished(), Conditions::default());
        assert_eq!(result, Ok(()), "{}", test.name);
    }
}

#[test]
fn an_edit_that_needs_a_rebuild_is_refused_by_name() {
    let host = lending::externs();
    let refusal = |old, new: &str| edited("lending", &host, &[[old, new]]).err().unwrap();
    let added = |text| refusal("enum Tool", &format!("{text}\nenum Tool"));
    let (new, changed) = (
        "is new since the host was built",
        "has changed since the host was built",
    );
    assert_eq!(
        added(r#"extern fn quit() = "crate::quit""#),
        format!("`extern fn quit` {new}")
    );
    assert_eq!(
        refusal("ink: Int,", "ink: Int, nib: Int,"),
        format!("`extern type Pen.nib` {new}")
    );
    assert_eq!(
        refusal("(number: Int)", "(number: Float)"),
        format!("`extern fn negated` {changed}")
    );
    assert_eq!(
        refusal("Saw, Drill", "Drill, Saw"),
        format!("`enum Tool` {changed}")
    );
    assert_eq!(
        refusal("span: Span?,", "length: Span?,"),
        format!("`struct Job` {changed}")
    );
    let lacks =
        |ty, name| format!("`extern type {ty}` now needs {name}, which its Rust type lacks");
    assert_eq!(
        added("fn copy() { let copy = desk.key }"),
        lacks("Key", "`Clone`")
    );
    assert_eq!(
        added("fn same() -> Boolean { note() == note() }"),
        lacks("Note", "`PartialEq`")
    );
    assert_eq!(
        added("fn relax(mut own: Rules) { own.limit = 4 }"),
        "`extern type Rules.limit` is now written, and the host was built to read it"
    );
}
