//! The style, rule by rule. `proofs/format` holds the formatter to its promises on many programs.

use super::{format, guard};
use crate::diagnostic::Code;
use crate::source::MAX_FILE_SIZE;
use crate::syntax::concrete::Concrete;
use crate::syntax::{MAX_EXPRESSION_DEPTH, MAX_NESTING};

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(format(text).unwrap(), expected);
    assert_eq!(format(expected).unwrap(), expected);
}

/// The text is in the style, and gets there again without its indentation.
#[track_caller]
fn check_indentation(expected: &str) {
    let flat = Vec::from_iter(expected.lines().map(str::trim_start));
    check(&flat.join("\n"), expected);
}

#[test]
fn operators_have_spaces_unless_they_belong_to_one_operand() {
    check(
        "const A=- 1.5e-3*! b [ 0 ] ! ?. c ( d=1,e=>- -e )??[ 0 ;4 ]-( 1 )",
        "const A = -1.5e-3 * !b[0]!?.c(d = 1, e => - -e) ?? [0; 4] - (1)\n",
    );
    check(
        "fn f ( a :Map [ Int,Int ? ? ] )->Int{for i in 0 ..= n{assert ! (a)};return[ : ]}",
        "fn f(a: Map[Int, Int??]) -> Int { for i in 0..=n { assert !(a) }; return [:] }\n",
    );
}

#[test]
fn generic_code_and_labels_are_spaced_like_the_rest() {
    check(
        "fn f [ T:Ordered+Key ] (a:T=>(),b:(T,T)=>T){a:while let x=g(y=>{y}){let z=x else{break  a}}}",
        "fn f[T: Ordered + Key](a: T => (), b: (T, T) => T) { a: while let x = g(y => { y }) { let z = x else { break a } } }\n",
    );
}

#[test]
fn a_string_of_several_lines_keeps_its_value() {
    let text = "const A=\"\"\"\r\n\ta \r\n\r\n\t\tb\r\n\"\"\"";
    let tidy = "const A = \"\"\"\n\ta \n\n\t\tb\n\"\"\"\n";
    check(text, tidy);
}

#[test]
fn a_tuple_stands_apart_from_the_word_before_it() {
    check(
        "fn f(){let(a,(b,_))=t . 0 . 1;for i,mut(c,d)in e{};return( a,b )is(1,_)}",
        "fn f() { let (a, (b, _)) = t.0.1; for i, mut (c, d) in e {}; return (a, b) is (1, _) }\n",
    );
}

#[test]
fn what_a_script_waits_for_stands_apart_from_the_word() {
    check(
        "script s( n:Int )if a{wait(n+1)ticks;wait- 1 ticks;wait (n);wait until(a);start f (n)for(e);race{do{};hurry if(a){}}}",
        "script s(n: Int) if a { wait (n + 1) ticks; wait -1 ticks; wait(n); wait until (a); start f(n) for (e); race { do {}; hurry if (a) {} } }\n",
    );
}

#[test]
fn declarations_are_spaced() {
    check(
        "@ allow ( a )on Hit for(mut A,! B)in Menu . { Main,Top }{ }",
        "@allow(a) on Hit for (mut A, !B) in Menu.{Main, Top} {}\n",
    );
    check(
        "machine component M (Health(hp)){event back(M)->A (1)}",
        "machine component M(Health (hp)) { event back (M) -> A(1) }\n",
    );
    check(
        "fullaxis  move=( KEY_A,KEY_D ),(A,B>0.3)",
        "fullaxis move = (KEY_A, KEY_D), (A, B > 0.3)\n",
    );
    check(
        "fullaxis m=(null,A+B held(n)ticks)\nevent e=A  then B\nthen C\nwithin 1  seconds",
        "fullaxis m = (null, A + B held (n) ticks)\nevent e = A then B\n    then C\n    within 1 seconds\n",
    );
}

#[test]
fn strings_stay_as_they_are() {
    let text = "const A = \"a  // {b+1:06}\t{ f( \"{c}\" ) }\"\n";
    check(text, text);
}

#[test]
fn brackets_and_continued_lines_are_indented() {
    check_indentation(
        "fn f(a: Int,
    b: Int) {
    let list = g([
        1 +
            2,
        // the last
        3,
        // no more
    ])
    @allow(unused)
    let best = list
        .map(it =>
            it * 2
        )
        .first()
    assert a > 0 &&
        b > 0,
        \"both\"
    match a {
        1 =>
            return
        _ => {}
    }
    if a > b { g() }
    else { h() }
    let c = if a > b { 1 }
        else { 2 }
}
system s
    after t
{
    f(1, 2)
}
",
    );
}

#[test]
fn braces_are_on_one_line_or_stand_apart_from_what_they_hold() {
    check(
        "fn f() { if a { b()\nc() } }",
        "fn f() {\n    if a {\n        b()\n        c()\n    }\n}\n",
    );
    check(
        "fn f()\n{\nif a\n{\nb()\n}\nelse\n{\nc()\n}\n}",
        "fn f() {\n    if a {\n        b()\n    } else {\n        c()\n    }\n}\n",
    );
}

#[test]
fn blank_lines_are_single_and_between_items() {
    check(
        "\n\nevent a\n\n \n\nfn f() {\n\n\tg()\n\n}\n\n",
        "event a\n\nfn f() {\n    g()\n}\n",
    );
    check("", "");
    check(" \n\t\n", "");
}

#[test]
fn comments_stay_on_their_lines() {
    check(
        "fn f()   //~ a  \n{//b\ng(/*c*/1/*d*/,2)/*e*/\n/// f\n}//g\n\n\n  //h",
        "fn f() //~ a\n{ //b\n    g(/*c*/ 1 /*d*/, 2) /*e*/\n    /// f\n} //g\n\n//h\n",
    );
}

#[test]
fn a_block_comment_moves_as_a_whole() {
    check(
        "fn f() {\n\t/* a\n\n\t * b */\n\t/* c\nd */\n}",
        "fn f() {\n    /* a\n\n     * b */\n    /* c\nd */\n}\n",
    );
}

#[test]
fn every_kind_of_line_end_becomes_one() {
    for end in ["\r\n", "\r"] {
        let text = "\u{feff}event\u{a0}a // b\n\n/* c\n*/\nevent d".replace('\n', end);
        check(&text, "event a // b\n\n/* c\n*/\nevent d\n");
    }
}

#[test]
fn only_syntax_errors_stop_it() {
    let text = "event a\r\nconst B = 3 and 4";
    let errors = format(text).unwrap_err();
    let found = Vec::from_iter(
        errors
            .iter()
            .map(|it| (&text[it.span.range()], &*it.message)),
    );
    assert_eq!(found, [("and", "GameLang has no `and`")]);
    check("const A:Int=unknown", "const A: Int = unknown\n");
}

#[test]
fn the_guard_finds_each_kind_of_change() {
    let text = "fn f() { a // b\n-c }";
    let file = Concrete::read(text).unwrap();
    let change = |other| guard::first_change(&file, other).map(|place| &text[place.range()]);
    assert_eq!(change("fn f() {\n    a // b\n    -c\n}\n"), None);
    assert_eq!(change("fn f() { a // b\n-d }"), Some("c"));
    assert_eq!(change("fn f() { a // c\n-c }"), Some("-"));
    assert_eq!(change("fn f() { // b\na\n-c }"), Some("-"));
    assert_eq!(change("fn f() { a\n-c }"), Some("-"));
    assert_eq!(change("fn f() { a // b -c }"), Some(""));
    let file = Concrete::read("fn f() { a\n-c }").unwrap();
    assert!(guard::first_change(&file, "fn f() { a -c }").is_some());
}

#[test]
fn the_deepest_code_needs_no_stack_of_the_caller() {
    let depth = MAX_NESTING - 2;
    let sum = "+a".repeat(MAX_EXPRESSION_DEPTH - 2 * MAX_NESTING);
    let [open, close] = ["if a{\n", "}"].map(|it| it.repeat(depth));
    let text = format!("fn f(){{{open}a{sum}{close}}}");
    let thread = std::thread::Builder::new().stack_size(128 << 10);
    let formatted = thread.spawn(move || format(&text)).unwrap().join().unwrap();
    let innermost = format!("\n{}a + a", "    ".repeat(depth + 1));
    assert!(formatted.unwrap().contains(&innermost));
}

#[test]
fn a_result_that_the_compiler_would_refuse_is_an_error() {
    let [open, close] = ["[\n", "]"].map(|it| it.repeat(100));
    let comments = "//\n".repeat(MAX_FILE_SIZE / 400);
    let errors = format(&format!("const A = {open}{comments}{close}")).unwrap_err();
    assert_eq!(errors[0].code, Code::FILE_TOO_LARGE);
}
