//! `gamelang explain`, and the diagnostics' pointer to it.

use gamelang::diagnostic::Code;

use crate::{Folder, WARNING};

#[test]
fn a_page_is_found_however_its_code_is_spelled() {
    let folder = Folder::with(&[]);
    for (code, spellings) in [
        ("E0200", &["E0200", "e0200", "e200", "0200", "200"][..]),
        ("W0200", &["w200", "integer_division", "Integer-Division"]),
    ] {
        for spelling in spellings {
            let (status, page, errors) = folder.run(&["explain", spelling]);
            assert_eq!((status, errors.as_str()), (0, ""));
            assert!(page.starts_with(&format!("{code}: ")), "{page}");
            assert!(page.contains(&format!("// {code}\n")) && !page.contains("```"));
            assert_eq!(page.contains("@allow(integer_division)"), code == "W0200");
        }
    }
    let (status, list, _) = folder.run(&["explain"]);
    assert_eq!((status, list.lines().count()), (0, Code::all().count()));
}

#[test]
fn an_unknown_code_is_a_wrong_call_with_a_guess() {
    let folder = Folder::with(&[]);
    for (wanted, guess) in [
        ("E0149", Some("E0150")),
        ("W0150", Some("E0150")),
        ("unused_locals", Some("unused_local")),
        ("EO217", Some("E0217")),
        ("é", None),
        ("", None),
    ] {
        let (status, output, error) = folder.run(&["explain", wanted]);
        assert_eq!((status, output.as_str()), (2, ""));
        let guessed = error.split_once("did you mean `");
        assert_eq!(guessed.and_then(|it| it.1.split('`').next()), guess);
    }
}

#[test]
fn a_warning_says_how_to_silence_it_and_where_to_read_more() {
    let text = format!("{WARNING}\nfn f() {{ let spare = 1 }}");
    let folder = Folder::with(&[("a.gl", &text)]);
    let check = |format| folder.run(&["check", "a.gl", "--format", format]).2;
    let (human, short) = (check("human"), check("short"));
    let last = "To learn more, run `gamelang explain W0200`, or the same for W0202.\n";
    assert!(human.ends_with(last), "{human}");
    assert_eq!(short.lines().count(), 2);
    assert!(human.contains("`@allow(unused_local)`") && short.contains("`@allow(unused_local)`"));
    assert!(check("json").contains(r#""allow":"unused_local""#));
}
