//! Keeps `cases/run/plans.gl` testing both plans: each unit there must get the one that is marked
//! beside it, as `//= columns` or `//= ordered`.

use gamelang::source::Sources;

const CASE: &str = include_str!("../../cases/run/plans.gl");

#[test]
fn each_unit_gets_its_marked_plan() {
    let mut sources = Sources::new();
    sources.add("plans.gl", CASE);
    let program = gamelang::compile(&sources).program.unwrap();
    let report = program.inspect(&sources);
    let units = (1..).zip(CASE.lines()).filter(|(_, text)| {
        text.starts_with("entity system") || text.starts_with("machine component")
    });
    let mut marks = Vec::new();
    for (line, text) in units {
        let (_, mark) = text.split_once("//= ").expect(text);
        let (_, entry) = report.split_once(&format!("(plans.gl:{line})")).unwrap();
        let plan = entry
            .lines()
            .find_map(|row| row.trim().strip_prefix("plan "))
            .unwrap();
        assert!(plan.trim().starts_with(mark), "{text}\nhas the plan {plan}");
        marks.push(mark);
    }
    assert!(marks.contains(&"columns") && marks.contains(&"ordered"));
}

#[test]
fn lanes_and_sieves_are_where_they_are_marked() {
    for case in [
        include_str!("../../cases/run/lanes.gl"),
        include_str!("../../cases/run/lanes_budget.gl"),
        include_str!("../../cases/run/sieves.gl"),
    ] {
        let mut sources = Sources::new();
        sources.add("case.gl", case);
        let report = gamelang::compile(&sources)
            .program
            .unwrap()
            .inspect(&sources);
        let lines = (1..).zip(case.lines());
        let marks =
            Vec::from_iter(lines.filter_map(|(line, it)| Some((line, it.split_once("//= ")?.1))));
        assert!(marks.len() > 1);
        for (line, mark) in marks {
            let plan = match report.split_once(&format!("(case.gl:{line})")) {
                Some((_, entry)) => entry.split_once("plan "),
                None => report.split_once(&format!("loop      case.gl:{line}:")),
            };
            assert!(
                plan.unwrap().1.trim_start().starts_with(mark),
                "line {line} in\n{report}"
            );
        }
    }
}

#[test]
fn each_system_is_fused_as_it_is_marked() {
    const CASE: &str = include_str!("../../cases/run/fusion.gl");
    let mut sources = Sources::new();
    sources.add("fusion.gl", CASE);
    let program = gamelang::compile(&sources).program.unwrap();
    let report = program.inspect(&sources);
    let systems = (1..).zip(CASE.lines());
    for (line, text) in systems.filter(|(_, text)| text.starts_with("entity system")) {
        let (_, entry) = report.split_once(&format!("(fusion.gl:{line})")).unwrap();
        let (entry, _) = entry.split_once("plan ").unwrap();
        assert_eq!(
            entry.contains("fused "),
            text.ends_with("//= fused"),
            "{text}"
        );
    }
}
