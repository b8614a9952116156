//! What the conformance programs cannot see: that the VM's short cuts are taken, and copy nothing.

use std::sync::Arc;

use gamelang::source::Sources;
use gamelang_bytecode::Instruction;
use gamelang_runtime::__private::{Conditions, Value, World};
use gamelang_runtime::Game;

use crate::{Script, Vm};

fn script(program: &str) -> Arc<Script> {
    let mut sources = Sources::new();
    sources.add("a.gl", program);
    let compilation = gamelang::compile(&sources);
    let program = (compilation.program).unwrap_or_else(|| panic!("{:?}", compilation.diagnostics));
    Script::new(program.bytecode(&sources))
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
        "if R.list[R.zero] == null { R.zero = 0 }",
        "R.zero = small(R.list)",
        "R.zero = recursive(R.list, 1)",
    ] {
        let mut game = script(&format!(
            "resource R {{ list: List[Int?] = [1, 2], zero: Int }}
            fn small(list: List[Int?]) -> Int {{ let held = list; if held.len() > 0 {{ return 0 }}; 1 }}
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
