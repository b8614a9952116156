//! `@index(function)`, which marks the list that `[ ]` on its struct reaches.

use crate::check::prelude::*;

#[derive(Default)]
pub(in crate::check) struct Indexers<'a> {
    written: Vec<(RecordId, usize, &'a tree::Attribute)>,
    /// By the outermost type, so an instance has its template's. A faulty one is `None`.
    defined: HashMap<Type, Option<Indexer>>,
}

#[derive(Clone, Copy)]
pub(in crate::check) struct Indexer {
    pub field: usize,
    pub function: FunctionId,
}

impl<'a> Indexers<'a> {
    pub fn note(&mut self, record: RecordId, field: usize, header: &'a tree::Header) {
        let marks = header
            .attributes
            .iter()
            .filter(|it| it.name.text == "index");
        self.written.extend(marks.map(|it| (record, field, it)));
    }

    pub fn of(&self, outermost: &Type) -> Option<Option<Indexer>> {
        self.defined.get(outermost).copied()
    }
}

/// Needs the functions' signatures.
pub(super) fn define(checker: &mut Checker) {
    for (record, field, attribute) in std::mem::take(&mut checker.indexers.written) {
        let function = function(checker, record, field, attribute).map_err(|(span, message)| {
            let (key, name) = ("key: IVec2", &checker.program.records[record].header.name);
            let help = format!(
                "mark one list with `@index(position)`, and declare a function such as `fn position(value: {name}, {key}) -> Int?`"
            );
            checker.report(attributes::misuse(span, message, &help));
        });
        let indexer = function.ok().map(|function| Indexer { field, function });
        let ty = checker.outermost(&Type::Record(record));
        checker.indexers.defined.insert(ty, indexer);
    }
}

fn function(
    checker: &Checker,
    record: RecordId,
    field: usize,
    attribute: &tree::Attribute,
) -> Result<FunctionId, (Span, &'static str)> {
    let (program, own) = (&checker.program, checker.outermost(&Type::Record(record)));
    let [
        Expression {
            kind: ExpressionKind::Name(name),
            ..
        },
    ] = &attribute.arguments[..]
    else {
        return Err((attribute.span, "`@index` takes the name of a function"));
    };
    if !matches!(program.records[record].fields[field].ty, Type::List(_)) {
        return Err((attribute.span, "`@index` belongs on a list"));
    }
    if checker.indexers.of(&own).is_some() {
        return Err((attribute.span, "a struct can have only one `@index`"));
    }
    let suits = |id: &FunctionId| {
        let function = &checker.program.functions[*id];
        function.script.is_none()
            && !function.is_test
            && matches!(&checker.slots.of(Owner::Function(*id))[..], [value, _]
            if !value.mutable && checker.outermost(&value.ty) == own)
            && program.functions[*id].result == Type::Int.optional()
    };
    let named = checker.symbols.own(name).into_iter();
    let mut functions =
        (named.flat_map(|it| checker.symbols.functions(it.0))).filter_map(|it| match it {
            Symbol::Function(id) => Some(id),
            _ => None,
        });
    let missing = "no function of this name takes the struct and a key, and gives an `Int?`";
    let found = functions.find(suits).ok_or((name.span, missing))?;
    checker.note_choice(
        name,
        Referent::Declared(program.functions[found].header.span),
    );
    Ok(found)
}
