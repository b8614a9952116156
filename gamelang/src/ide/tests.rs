//! What the features' tests share, and what holds for every feature on any text.

use super::rename::apply;
use super::{Analysis, Cursor, Edit};
use crate::check::binding_name;
use crate::check::recording::Referent;
use crate::source::{Sources, Span};
use crate::tests::{is_packaged, random_numbers, sound_programs, sources_of};

/// The text is that of several files, as [`sources_of`] reads it.
pub(super) fn analyse(text: &str) -> Analysis {
    Analysis::new(sources_of(text))
}

/// The cursor is at the `$`.
pub(super) fn at_cursor(text: &str) -> (Analysis, Cursor) {
    let marked = sources_of(text);
    let cursor = marked.files().find_map(|file| {
        let offset = marked.text(file).find('$')? as u32;
        Some(Cursor { file, offset })
    });
    (
        analyse(&text.replace('$', "")),
        cursor.expect("the text has a `$`"),
    )
}

/// The whole program, with each of the spans rewritten.
pub(super) fn marked(
    sources: &Sources,
    spans: &[Span],
    mark: impl Fn(Span, &str) -> String,
) -> String {
    let edit = |&span: &Span| Edit {
        span,
        text: mark(span, sources.slice(span)),
    };
    let marked = apply(sources, &Vec::from_iter(spans.iter().map(edit)));
    let parts = marked.files().map(|file| {
        let heading = format!("\n--- {}", marked.library_name(marked.library(file)));
        format!("{}\n{}", heading.trim_end(), marked.text(file))
    });
    String::from_iter(parts).replacen("\n---\n", "", 1)
}

fn start(span: Span) -> Cursor {
    Cursor {
        file: span.file,
        offset: span.start,
    }
}

#[track_caller]
fn assert_compiles(name: &str, sources: &Sources) {
    let compilation = crate::compile(sources);
    let error = compilation.diagnostics.iter().find(|it| it.is_error());
    assert_eq!(
        error.map(|it| (sources.line(it.span), &it.message)),
        None,
        "{name}"
    );
}

#[test]
fn each_definition_of_an_example_can_be_renamed() {
    if is_packaged() {
        return;
    }
    let (_, text) = sound_programs()
        .into_iter()
        .find(|(name, _)| name == "duel")
        .unwrap();
    let analysis = analyse(&text);
    let mut renamed = 0;
    for (span, known) in &analysis.index().mentions {
        if known.referent == Referent::Declared(*span) {
            let edits = analysis
                .rename(start(*span), &format!("{}Anew", known.name))
                .unwrap();
            assert_compiles(&known.name, &apply(&analysis.sources, &edits));
            renamed += 1;
        }
    }
    assert!(renamed > 40, "{renamed}");
}

/// A use that the checker did not note would keep its old name, and be unknown.
#[test]
fn every_program_compiles_with_all_its_names_changed() {
    for (name, text) in sound_programs() {
        let analysis = analyse(&text);
        let edit = |(span, known): &(Span, crate::check::recording::Known)| {
            let new = format!(
                "{}_9",
                (analysis.sources).slice(
                    known
                        .referent
                        .declaration()
                        .filter(|it| !it.file.is_built_in())?
                )
            );
            let is_bound = matches!(known.referent, Referent::Bound(_));
            let text = if is_bound { binding_name(&new) } else { new };
            Some(Edit { span: *span, text })
        };
        let mut edits = Vec::from_iter(analysis.index().mentions.iter().filter_map(edit));
        edits.dedup();
        assert_compiles(&name, &apply(&analysis.sources, &edits));
    }
}

#[test]
fn completion_offers_the_name_that_was_written() {
    let mut draw = random_numbers();
    for (name, text) in sound_programs() {
        let analysis = analyse(&text);
        let mut uses = analysis.index().mentions.clone();
        uses.retain(|(span, known)| {
            known.referent != Referent::Declared(*span) && analysis.index().item(*span).is_none()
        });
        for _ in 0..4 {
            let (span, known) = &uses[draw(uses.len())];
            let choices = analysis.complete(start(*span)).choices;
            let (word, line) = (&known.name, analysis.sources.line(*span));
            assert!(
                choices.iter().any(|it| it.text == *word),
                "`{word}` at {name}:{line}"
            );
        }
    }
}

#[test]
fn every_feature_answers_anywhere_in_text_that_is_cut() {
    let mut draw = random_numbers();
    for (_, text) in sound_programs() {
        let mut place = |text: &str| text.floor_char_boundary(draw(text.len() + 1));
        let (cut, resumed) = (place(&text), place(&text));
        for text in [
            text[..cut].to_owned(),
            [&text[..cut], &text[cut.max(resumed)..]].concat(),
        ] {
            let analysis = analyse(&text);
            let file = analysis.sources.files().next().unwrap();
            for offset in [cut, place(&text)] {
                ask_everything(
                    &analysis,
                    Cursor {
                        file,
                        offset: offset as u32,
                    },
                );
            }
        }
    }
}

fn ask_everything(analysis: &Analysis, cursor: Cursor) {
    assert!(cursor.touches(analysis.complete(cursor).span));
    assert!(
        analysis
            .hover(cursor)
            .is_none_or(|it| cursor.touches(it.span))
    );
    let references = analysis.references(cursor);
    assert_eq!(
        references.is_empty(),
        analysis.definitions(cursor).is_empty()
    );
    if let Ok(edits) = analysis.rename(cursor, "Fresh") {
        assert!(edits.iter().all(|edit| references.contains(&edit.span)));
    }
    for item in analysis.outline() {
        assert_eq!(item.extent.to(item.span), item.extent);
    }
}
