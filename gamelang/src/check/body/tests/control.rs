use super::{added, check};

#[test]
fn every_way_through_a_function_gives_its_result() {
    check(
        "fn both(c: Boolean) -> Int { if c { return 1 } else { return 2 } }
        fn mixed(c: Boolean) -> Int { if c { return 1 } else { 2 } }
        fn endless(c: Boolean) -> Int { while true { if c { return 1 } } }
        fn broken(c: Boolean) -> Int { while true { if c { break } } } //~ E0203 Int
        fn half(c: Boolean) -> Int { if c { return 1 } } //~ E0203 else
        fn empty() -> Int { } //~ E0203 return
        fn bare() -> Int { return } //~ E0203 must give
        fn extra() { return 1 } //~ E0200 -> Int
        fn lone(c: Boolean) { let x = if c { 1 } } //~ E0202 else
        fn faults(c: Boolean) -> Int { if c { 1 } else { assert false, \"never\" } }
        @allow(unused_value) fn dropped(c: Boolean) { if c { 1 } else { \"a\" } }",
    );
}

#[test]
fn jumps_stay_inside_their_loop_and_rule() {
    check(
        "system s {
            break //~ E0212 return
        }
        fn f(xs: List[Int]) {
            for x in xs {
                print(xs.any(y => if y > x { continue } else { true })) //~ E0212 loop
                print(xs.any(y => if y > x { return } else { true })) //~ E0212 rule
                while (if x > 0 { break } else { true }) { } //~ E0212 loop
            }
        }",
    );
}

#[test]
fn a_label_names_a_loop_around_it() {
    check(
        "fn f(xs: List[Int]) -> Int {
            outer: while true {
                for x in xs { if x > 0 { continue outr } } //~ E0150 outer
                print(xs.any(x => { break outer })) //~ E0212 loop
            }
        }
        fn g() -> Int { outer: while true { while true { break outer } } } //~ E0203 Int",
    );
}

#[test]
fn a_name_is_bound_only_where_its_test_has_held() {
    check(
        "enum Job { Idle, Haul(item: Int) }
        fn a(job: Job) -> Boolean { job is Haul(item) || item > 0 } //~ E0150 `&&`
        fn b(job: Job) -> Int { if !(job is Haul(item)) { item } else { 0 } } //~ E0150
        fn c(job: Job) -> Int { if job is Haul(item) { 0 } else { item } } //~ E0150
        fn d(job: Job) -> Int { if job is Haul(item) | Idle { item } else { 0 } } //~ E0150
        fn e(job: Job) -> Int { if job is Haul(min) { min(min, 3) } else { 0 } }
        fn f(n: Int?) -> Int { let m = n else { 3 }; m } //~ E0203 return
        fn g(n: Int) { while let m = n { print(m) } } //~ E0205 while let",
    );
}

#[test]
fn loops_fit_what_they_walk() {
    check(
        "fn f(mut stock: Map[String, Int], n: Int) {
            for name, mut count in stock { count += name.len() }
            for name in stock { print(name) } //~ E0211 keys()
            for i in n { print(i) } //~ E0211 0..n
            for i, j in 0..n { print(i + j) } //~ E0211 one name
            print(i) //~ E0150
        }",
    );
}

#[test]
fn a_test_settles_after_each_simple_statement() {
    assert_eq!(
        added("test \"t\" { for i in 0..2 { if i > 0 { step() } }; step() }"),
        ["settle"; 2]
    );
    assert_eq!(added("system s { print(1) }"), [""; 0]);
}

#[test]
fn input_is_read_through_actions() {
    check(
        "button jump = KEY_SPACE
        axis throttle = KEY_T
        event confirm = KEY_ENTER
        test \"t\" {
            assert jump[0].pressed && Mouse.position.x == throttle && Keyboard.text.isEmpty()
            assert throttle.pressed //~ E0206 button
            assert jump[1] //~ E0219 player 1
            assert confirm //~ E0151 on confirm
            press(KEY_SPCE) //~ E0209 KEY_SPACE
            print(Mouse.positon) //~ E0206 position
        }",
    );
}
