//! The outline of a file, and the search for a declaration by its name.

use gamelang::ide::Item;
use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, SymbolInformation,
    WorkspaceSymbolParams,
};

use super::{Answer, Asker, View};
use crate::lsp::kinds;

pub(super) fn of_document(
    asker: Asker,
    asked: DocumentSymbolParams,
) -> Answer<DocumentSymbolResponse> {
    let (view, file) = asker.document(&asked.text_document)?;
    let items = view.program.analysis.outline().iter().enumerate();
    let items = items.filter(|(_, item)| item.span.file == file);
    if !asker.client.nests_symbols {
        return Ok(DocumentSymbolResponse::Flat(
            items.map(|(_, item)| flat(view, item)).collect(),
        ));
    }
    // Backwards, each item's children are complete when its turn comes.
    let mut children = std::collections::HashMap::<_, Vec<DocumentSymbol>>::new();
    let in_order = |mut symbols: Vec<DocumentSymbol>| {
        symbols.sort_by_key(|symbol| symbol.range.start);
        symbols
    };
    for (position, item) in items.rev() {
        #[expect(deprecated, reason = "the field must be given")]
        let symbol = DocumentSymbol {
            name: item.name.clone(),
            detail: None,
            kind: kinds::symbol(item.kind),
            tags: None,
            deprecated: None,
            range: view.range(item.extent),
            selection_range: view.range(item.span),
            children: children.remove(&Some(position)).map(in_order),
        };
        children.entry(item.parent).or_default().push(symbol);
    }
    Ok(DocumentSymbolResponse::Nested(in_order(
        children.remove(&None).unwrap_or_default(),
    )))
}

/// Those whose names have the query's letters in its order, in either case.
pub(super) fn of_workspace(
    asker: Asker,
    asked: WorkspaceSymbolParams,
) -> Answer<Vec<SymbolInformation>> {
    let query = asked.query.to_lowercase();
    let fits = |item: &&Item| {
        let mut letters = item.name.chars().flat_map(char::to_lowercase);
        query.chars().all(|wanted| letters.any(|it| it == wanted))
    };
    let found = asker.workspace.programs().iter().flat_map(|program| {
        let items = program.analysis.outline().iter().filter(&fits);
        let items = items.filter(|it| !it.span.file.is_built_in());
        items.map(move |item| flat(asker.view(program), item))
    });
    // Several programs may hold one library.
    let mut seen = std::collections::HashSet::new();
    let place = |it: &SymbolInformation| (it.location.uri.to_string(), it.location.range);
    Ok(found.filter(|it| seen.insert(place(it))).collect())
}

#[expect(deprecated, reason = "the field must be given")]
fn flat(view: View, item: &Item) -> SymbolInformation {
    let outline = view.program.analysis.outline();
    SymbolInformation {
        name: item.name.clone(),
        kind: kinds::symbol(item.kind),
        tags: None,
        deprecated: None,
        location: view.location(item.span),
        container_name: item.parent.map(|parent| outline[parent].name.clone()),
    }
}
