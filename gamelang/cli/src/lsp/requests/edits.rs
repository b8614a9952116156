//! Questions whose answers change the text.

use gamelang::diagnostic::Diagnostic;
use gamelang::source::{FileId, Span};
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, DocumentFormattingParams, Range, RenameParams,
    TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};

use super::{Answer, Asker, View};
use crate::lsp::{Refusal, diagnostics};

pub(super) fn prepare_rename(asker: Asker, at: TextDocumentPositionParams) -> Answer<Range> {
    let (view, cursor) = asker.cursor(&at)?;
    let span = view
        .program
        .analysis
        .renamable(cursor)
        .map_err(cannot_rename)?;
    Ok(view.range(span))
}

pub(super) fn rename(asker: Asker, asked: RenameParams) -> Answer<WorkspaceEdit> {
    let (view, cursor) = asker.cursor(&asked.text_document_position)?;
    // The other programs know the name as the declaration spells it.
    let mut new = asked.new_name;
    let mut whole = WorkspaceEdit::default();
    for (view, cursor) in view.with_other_users(cursor) {
        if let Some(problem) = view.program.files.iter().find_map(|it| it.problem.clone()) {
            return Err(cannot_rename(problem));
        }
        let analysis = &view.program.analysis;
        let edits = analysis.rename(cursor, &new).map_err(cannot_rename)?;
        let definitions = analysis.definitions(cursor);
        if let Some(edit) = edits.iter().find(|it| definitions.contains(&it.span)) {
            new.clone_from(&edit.text);
        }
        whole = with_edits(
            whole,
            view,
            edits.iter().map(|edit| (edit.span, edit.text.as_str())),
        );
    }
    Ok(whole)
}

pub(super) fn quick_fixes(asker: Asker, asked: CodeActionParams) -> Answer<Vec<CodeAction>> {
    let (view, file) = asker.document(&asked.text_document)?;
    if (asked.context.only).is_some_and(|kinds| !kinds.contains(&CodeActionKind::QUICKFIX)) {
        return Ok(Vec::new());
    }
    // Anywhere on the line will do, so that the cursor need not be moved first.
    let is_near = |diagnostic: &&Diagnostic| {
        let Range { start, end } = view.range(diagnostic.span);
        diagnostic.span.file == file
            && start.line <= asked.range.end.line
            && asked.range.start.line <= end.line
    };
    let action = |diagnostic: &Diagnostic| {
        let fix = diagnostic.fix.as_ref()?;
        let old = view.program.analysis.sources().slice(fix.span).trim();
        Some(CodeAction {
            title: match (old, fix.replacement.trim()) {
                ("", "") => diagnostic.help.clone()?,
                ("", new) => format!("Insert `{new}`"),
                (old, "") => format!("Remove `{old}`"),
                (old, new) => format!("Replace `{old}` with `{new}`"),
            },
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostics::convert(view, diagnostic)]),
            edit: Some(with_edits(
                WorkspaceEdit::default(),
                view,
                [(fix.span, fix.replacement.as_str())],
            )),
            is_preferred: Some(true),
            ..CodeAction::default()
        })
    };
    let all = view.program.analysis.diagnostics().iter();
    Ok(all.filter(is_near).filter_map(action).collect())
}

/// A file with syntax errors is left alone, and quietly, since editors format on every save.
pub(super) fn formatting(
    asker: Asker,
    asked: DocumentFormattingParams,
) -> Answer<Option<Vec<TextEdit>>> {
    let (view, file) = asker.document(&asked.text_document)?;
    let whole = view.program.analysis.sources().text(file);
    let old = whole.trim_start_matches('\u{feff}');
    let Ok(new) = gamelang::format(old) else {
        return Ok(None);
    };
    if new == old {
        return Ok(Some(Vec::new()));
    }
    // The lines that stay at either end are left out, and so keep the editor's marks.
    let start = shared_length(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let [old_lines, new_lines] = [old, &new].map(|text| text[start..].split_inclusive('\n').rev());
    let end = shared_length(old_lines, new_lines);
    let span = Span {
        file,
        start: (whole.len() - old.len() + start) as u32,
        end: (whole.len() - end) as u32,
    };
    let text = with_own_line_ends(view, file, &new[start..new.len() - end]);
    Ok(Some(vec![TextEdit::new(view.range(span), text)]))
}

fn shared_length<'t>(
    one: impl Iterator<Item = &'t str>,
    other: impl Iterator<Item = &'t str>,
) -> usize {
    let shared = one.zip(other).take_while(|(one, other)| one == other);
    shared.map(|(line, _)| line.len()).sum()
}

/// Leaves a file's edits as they are if it has some already.
fn with_edits<'t>(
    mut whole: WorkspaceEdit,
    view: View,
    edits: impl IntoIterator<Item = (Span, &'t str)>,
) -> WorkspaceEdit {
    let done = Vec::from_iter(whole.changes.iter().flat_map(|it| it.keys().cloned()));
    for (span, text) in edits {
        let location = view.location(span);
        if done.contains(&location.uri) {
            continue;
        }
        let edit = TextEdit::new(location.range, with_own_line_ends(view, span.file, text));
        whole
            .changes
            .get_or_insert_default()
            .entry(location.uri)
            .or_default()
            .push(edit);
    }
    whole
}

fn with_own_line_ends(view: View, file: FileId, text: &str) -> String {
    let buffer = view
        .workspace
        .buffer(&view.program.files[file.index()].path);
    match text.contains('\n') && buffer.is_some_and(|buffer| buffer.text.contains("\r\n")) {
        true => text.replace('\n', "\r\n"),
        false => text.to_owned(),
    }
}

fn cannot_rename(cause: String) -> Refusal {
    Refusal::failed(format!("cannot rename: {cause}"))
}
