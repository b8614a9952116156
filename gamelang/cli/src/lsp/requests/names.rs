//! Questions about the name at the cursor.

use gamelang::ide::{Completion, Kind, fenced};
use lsp_types::{
    CompletionItem, CompletionParams, CompletionTextEdit, DocumentHighlight, Documentation, Hover,
    HoverContents, Location, MarkupContent, ReferenceParams, TextDocumentPositionParams, TextEdit,
};

use super::{Answer, Asker};
use crate::lsp::kinds;

pub(super) fn completion(asker: Asker, asked: CompletionParams) -> Answer<Vec<CompletionItem>> {
    let (view, cursor) = asker.cursor(&asked.text_document_position)?;
    let before = &view.program.analysis.sources().text(cursor.file)[..cursor.offset as usize];
    let trigger = asked.context.and_then(|it| it.trigger_character);
    if trigger.is_some_and(|it| it == ":") && !before.ends_with("::") {
        return Ok(Vec::new());
    }
    let mut completions = view.program.analysis.complete(cursor);
    if completions.is_library && view.program.root.is_absolute() {
        let names = asker.workspace.crates(&view.program.root).names();
        (completions.choices).extend(names.iter().map(|it| Completion::bare(it, Kind::Library)));
    }
    let range = view.range(completions.span);
    let items = completions.choices.into_iter().map(|choice| {
        let rank = match choice.kind {
            Kind::Local | Kind::Field | Kind::State | Kind::Variant => 0,
            Kind::Keyword | Kind::Key => 2,
            _ => 1,
        };
        let docs = Some(choice.docs).filter(|docs| !docs.is_empty());
        CompletionItem {
            label: choice.text.trim_end().to_owned(),
            kind: Some(kinds::choice(choice.kind)),
            detail: Some(choice.detail).filter(|detail| !detail.is_empty()),
            documentation: docs.map(|value| {
                Documentation::MarkupContent(MarkupContent {
                    kind: asker.client.markup(),
                    value,
                })
            }),
            sort_text: Some(format!("{rank}{}", choice.text)),
            text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, choice.text))),
            ..CompletionItem::default()
        }
    });
    let mut items = Vec::from_iter(items);
    items.sort_by(|one, other| one.sort_text.cmp(&other.sort_text));
    Ok(items)
}

pub(super) fn hover(asker: Asker, at: TextDocumentPositionParams) -> Answer<Option<Hover>> {
    let (view, cursor) = asker.cursor(&at)?;
    let Some(hover) = view.program.analysis.hover(cursor) else {
        return Ok(None);
    };
    let block = |language, text: String| match asker.client.shows_markdown {
        true => fenced(language, &text),
        false => text,
    };
    let mut parts = vec![block("gamelang", hover.code)];
    parts.extend(Some(hover.docs).filter(|docs| !docs.is_empty()));
    parts.extend(hover.plan.map(|plan| block("text", plan)));
    Ok(Some(Hover {
        contents: HoverContents::Markup(MarkupContent {
            kind: asker.client.markup(),
            value: parts.join("\n\n"),
        }),
        range: Some(view.range(hover.span)),
    }))
}

pub(super) fn definition(asker: Asker, at: TextDocumentPositionParams) -> Answer<Vec<Location>> {
    let (view, cursor) = asker.cursor(&at)?;
    let analysis = &view.program.analysis;
    let spans = (analysis.definitions(cursor).into_iter()).chain(analysis.used_library(cursor));
    Ok(spans.map(|span| view.location(span)).collect())
}

pub(super) fn references(asker: Asker, asked: ReferenceParams) -> Answer<Vec<Location>> {
    let (view, cursor) = asker.cursor(&asked.text_document_position)?;
    let mut found: Vec<Location> = Vec::new();
    for (view, cursor) in view.with_other_users(cursor) {
        let mut spans = view.program.analysis.references(cursor);
        if !asked.context.include_declaration {
            let definitions = view.program.analysis.definitions(cursor);
            spans.retain(|span| !definitions.contains(span));
        }
        let places = spans.into_iter().map(|span| view.location(span));
        found.extend(Vec::from_iter(places.filter(|it| !found.contains(it))));
    }
    Ok(found)
}

pub(super) fn highlights(
    asker: Asker,
    at: TextDocumentPositionParams,
) -> Answer<Vec<DocumentHighlight>> {
    let (view, cursor) = asker.cursor(&at)?;
    let spans = view.program.analysis.references(cursor).into_iter();
    let highlight = |span| DocumentHighlight {
        range: view.range(span),
        kind: None,
    };
    Ok(spans
        .filter(|span| span.file == cursor.file)
        .map(highlight)
        .collect())
}
