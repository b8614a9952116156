use super::check;
use crate::program::checked::*;

#[test]
fn each_word_is_still_a_name() {
    check(
        r#"
        enum Act { wait, go }
        fn act(late: Boolean) -> Act { if late { wait } else { go } }
        fn heads(race: Boolean, together: Int, do: List[Int], wait: List[Int], ticks: Int) -> Int {
            if "{race}" == "" && race { print(1) }
            while race { }
            if if race { true } else { false } == race { print(2) } else if race { }
            for over in do { print(over) }
            var start = match together { 1 => 2, _ => 3 } + 1
            start += match match together { _ => 1 } { _ => 2 }
            var defer = wait[0]
            defer += 1
            wait[0] - ticks + start + defer
        }
        fn tail(x: Float) -> Float { var wait = x; wait }
        fn wait(until: Int) -> Int { print(until); until }
        fn script(hurrying: Int, ticks: Int) -> Int { wait(hurrying); wait(1) - ticks }
        const race = true
        const hurry = true
        const start = true
        system first if hurry if race { }
        system second if start every (2) ticks { }
        machine M {
            script: Int
            finished: Int
            when race { script = finished }
            after if race { 1 } else { 2 } ticks { }
            script { wait; wait (wait(1)) ticks; print(finished + 1) }
        }
        script hidden(wait: Int) { wait } //~ W0203 does not wait
        script heading() {
            match race { 1; 2 } { 1 => wait 1 ticks, _ => wait }
            if race { 1; 2 } == 1 { wait -1 ticks }
        }"#,
    );
}

#[test]
fn a_started_script_has_a_unit_where_it_is_declared() {
    let program = check(
        r#"
        use "lib"
        system first after hold { start hold(1); start hold("a"); start walk(1); start idle() }
        @was("keep") script hold[T](value: T) if [1].sum() > 0 { wait; start hold(value) }
        script unused() before first { } //~ W0800
        script walk(steps: Int) { }
        script walk(name: String) { }
        machine Last before walk { }
--- lib
pub script idle() { }
pub script other() { }"#,
    );
    let keys = Vec::from_iter(program.units.values().map(|it| &*it.header.identity.key));
    let expected = [
        "script lib::idle",
        "first",
        "script hold[Int]",
        "script hold[String]",
        "script walk(Int)",
        "machine Last",
    ];
    assert_eq!(keys, expected);
    let unit = |index| &program.units[UnitId::new(index)];
    let indices = |others: &[(UnitId, _)]| Vec::from_iter(others.iter().map(|it| it.0.index()));
    assert_eq!(
        (indices(&unit(1).after), indices(&unit(5).before)),
        (vec![2, 3], vec![4])
    );
    assert_eq!(
        program.machines[MachineId::new(0)].kind.unit(),
        Some(UnitId::new(5))
    );
    assert_eq!(unit(2).header.identity.former, ["script keep[Int]"]);
    assert_eq!(unit(4).header.identity.former, ["script walk"]);
    assert!(
        program
            .functions
            .values()
            .all(|it| it.header.name != "other")
    );
}

#[test]
fn lines_follow_the_tokens_and_not_the_layout() {
    let lines = |body: &str| {
        let program = check(&format!("script s(n: Int) {{ {body} }}"));
        let lines = program.functions[FunctionId::new(0)]
            .script
            .iter()
            .flatten();
        Vec::from_iter(lines.map(|it| (it.parent, it.wording.head, it.wording.body)))
    };
    let first =
        lines("if n > 0 { } else { wait }; race { wait; match n { 0 => wait, _ => print(1) } }");
    let parents = Vec::from_iter(first.iter().map(|it| it.0));
    let inner = [(2, 0), (2, 0), (4, 0), (4, 1)].map(Some);
    assert_eq!(parents, [&[None, Some((0, 1)), None], &inner[..]].concat());
    let spread = "if n>0 {}\nelse {\nwait // once\n}\nrace {\nwait\nmatch n {\n0 => wait\n_ => print(1)\n}\n}";
    assert_eq!(first, lines(spread));
    let edited = lines(&spread.replace("print(1)", "print(2)"));
    let changed = |index: usize| {
        (
            first[index].1 != edited[index].1,
            first[index].2 != edited[index].2,
        )
    };
    assert_eq!(
        [0, 2, 4, 6].map(changed),
        [(false, false), (false, true), (false, true), (true, false)]
    );
}

#[test]
fn a_test_function_is_a_script_only_if_it_waits() {
    let program = check(
        "test fn outer[T](value: T) { inner(); print(value) }
        test fn inner() { wait }
        test fn plain() { step() }
        test \"all\" { outer(1); plain() }",
    );
    let functions = program.functions.values().filter(|it| it.is_test);
    let found = functions.map(|it| (&*it.header.name, it.script.as_ref().map(Vec::len)));
    assert_eq!(
        Vec::from_iter(found),
        [("inner", Some(1)), ("plain", None), ("outer[Int]", Some(2))]
    );
}

#[test]
fn a_constant_runs_its_defers() {
    check(
        "fn worked() -> Int {
            var n = 1
            do { defer { n *= 2 }; defer { n += 1 }; n = 5 }
            for i in 0..3 { defer { n += 100 }; if i == 0 { continue }; break }
            defer { n = 0 }
            n
        }
        const RIGHT = [0][worked() - 212]",
    );
}

#[test]
fn frames_nest_only_so_deep() {
    let chain = |length: usize, mark: &str| {
        let link = |n| format!("script s{n}() {{ s{}(); s{0}() }}\n", n - 1);
        let links = String::from_iter((2..length).map(link));
        check(&format!(
            "script s1() {{ wait }}\n{links}machine M {{ script {{ s{}() }} }} {mark}",
            length - 1
        ));
    };
    chain(48, "");
    chain(49, "//~ E0804");
}

#[test]
fn a_script_hears_like_a_member() {
    check(
        "event fire = KEY_A
        event Hit
        context App.Play { fire }
        machine App { default state Title { script { wait event fire; -> Play } }, state Play } //~ W0500
        machine component Guard { script { wait event Hit; raise Hit } } //~ W0300
        script late(target: Entity) { raise Hit to target; wait; despawn target }",
    );
}

#[test]
fn frames_that_hold_the_one_before_twice_compile_at_once() {
    let link = |n| format!("script s{n}() {{ s{}(); s{0}() }}\n", n - 1);
    let text =
        String::from_iter((2..40).map(link)) + "script s1() { wait }; system go { start s39() }";
    let sources = crate::tests::sources_of(&text);
    assert!(crate::compile(&sources).program.is_some());
}
