//! What the conformance programs cannot see: that the VM's short cuts are taken, and copy nothing.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use gamelang::source::Sources;
use gamelang_bytecode::{Instruction, Kind, Label, Module, Slot, Word};
use gamelang_runtime::__private::{Conditions, Value, World};
use gamelang_runtime::Game;

use crate::{Script, Vm};

fn script(program: &str) -> Arc<Script> {
    Script::new(module(program))
}

fn module(program: &str) -> Module {
    let mut sources = Sources::new();
    sources.add("a.gl", program);
    let compilation = gamelang::compile(&sources);
    let program = (compilation.program).unwrap_or_else(|| panic!("{:?}", compilation.diagnostics));
    program.bytecode(&sources)
}

#[test]
fn a_write_copies_no_list_after_its_reader_has_left() {
    fn address(game: &mut Game<Vm>) -> *const Value {
        match game.context().global_cell(0) {
            Some(Value::Record(fields)) if let Value::List(list) = &fields[0] => list.as_ptr(),
            other => panic!("{other:?}"),
        }
    }
    for reader in [
        "for i in 0..1 { let held = R.list; if held[i] != null { continue }; R.zero = 0 }",
        "while true { let held = R.list; if held[0] != null { break } }",
        "var n = 0; while n < 2 && first(R.list) != null { n += 1 }",
        "let kept = if tick > 0 { let held = R.list; held } else { R.list }; R.zero = kept.len() - 2",
        "if R.list[R.zero] == null { R.zero = 0 }",
        "R.zero = small(R.list)",
        "R.zero = recursive(R.list, 1)",
    ] {
        let mut game = script(&format!(
            "resource R {{ list: List[Int?] = [1, 2], zero: Int }}
            fn small(list: List[Int?]) -> Int {{ let held = list; if held.len() > 0 {{ return 0 }}; 1 }}
            fn first(list: List[Int?]) -> Int? {{ list[0] }}
            fn recursive(list: List[Int?], n: Int) -> Int {{ if n == 0 {{ 0 }} else {{ recursive(list, n - 1) }} }}
            system write {{ {reader}; R.list[1] = tick }}"
        ))
        .start(World::new(), 0);
        // The first write parts the list from the default.
        game.step();
        let before = address(&mut game);
        game.step();
        assert_eq!(
            (address(&mut game), game.fault_count()),
            (before, 0),
            "{reader}"
        );
    }
}

#[test]
fn small_functions_are_inlined_and_mean_the_same() {
    let script = script(
        r#"fn minus(a: Int, b: Int) -> Int { a - b }
        fn find(list: List[Int], wanted: Int) -> Int? {
            for index, item in list { if item == wanted { return index } }
            null
        }
        test "inlined" {
            var n = 5
            assert minus(n, if n > 0 { n = 1; 2 } else { 0 }) == 3
            n = minus(minus(10, n), n)
            assert n == 8 && minus(b = 1, a = n) == 7
            for wanted in [4, 9] { n += find([3, 4], wanted) ?? 100 }
            assert n == 109
        }"#,
    );
    let test = &script.module().tests[0];
    let code = &script.module().function(test.body).code;
    assert!(!code.iter().any(|it| matches!(it, Instruction::Call { .. })));
    assert_eq!(
        script.run_test(test, World::new(), Conditions::default()),
        Ok(())
    );
}

#[test]
fn a_machine_has_a_case_only_where_a_state_hears_the_event() {
    const STATES: usize = 40;
    let events = String::from_iter((0..STATES).map(|n| format!("event E{n}\n")));
    let states =
        (1..STATES).map(|n| format!("state S{n} {{ event E{n} -> S{} }}\n", (n + 1) % STATES));
    let states = String::from_iter(states);
    let module = module(&format!(
        "{events}machine M {{ default state S0 {{ event E0 -> S1 }}\n{states} }}"
    ));
    let tables = module.functions.iter().flat_map(|it| &it.tables);
    let cases: usize = tables.map(|it| it.cases.len()).sum();
    assert!((STATES..=3 * STATES).contains(&cases), "{cases}");
}

/// The ops do not check these again.
#[test]
fn code_that_leaves_its_registers_or_its_function_is_refused() {
    let (kind, to, from) = (Kind::Vec3, Word(1000), Word(0));
    for (position, wrong) in [
        (0, Instruction::Move { kind, to, from }),
        (0, Instruction::SelfEntity { to: Slot(0) }),
        (0, Instruction::Jump { target: Label(2) }),
        (1, Instruction::Report),
    ] {
        let mut module = module("resource R { n: Int }\nsystem count { R.n += 1 }");
        assert_eq!(module.functions[0].code.len(), 2);
        module.functions[0].code[position] = wrong;
        let loaded = catch_unwind(AssertUnwindSafe(|| Script::new(module)));
        assert!(loaded.is_err(), "{wrong:?}");
    }
}

/// Each op calls the next, and a build that is not optimised makes no jumps of those calls.
#[test]
fn a_long_run_needs_little_of_the_hosts_stack() {
    let script =
        script(r#"test "long" { var n = 0; for _ in 0..100000 { n += 1 }; assert n == 100000 }"#);
    let run = move || {
        script.run_test(
            &script.module().tests[0],
            World::new(),
            Conditions::default(),
        )
    };
    let thread = std::thread::Builder::new().stack_size(512 << 10).spawn(run);
    assert_eq!(thread.unwrap().join().unwrap(), Ok(()));
}
