//! Functions, the host's included, and their parameters.

use crate::check::prelude::*;

pub(super) fn define<'a>(checker: &mut Checker<'a>, id: FunctionId, written: &'a tree::Function) {
    let result = define_signature(checker, Owner::Function(id), &written.signature);
    checker.program.functions[id].result = result;
    (checker.on_demand.functions).insert(id, Lazy::Waiting(written));
}

/// Functions share a name only if the outermost types of their first parameters differ.
pub(super) fn keep_namesakes_apart(checker: &mut Checker, all: &[(FunctionId, &tree::Function)]) {
    let mut seen = HashMap::new();
    for (id, written) in all {
        let (name, slots) = (
            &written.signature.name,
            checker.slots.of(Owner::Function(*id)),
        );
        let first = slots.first().map(|it| checker.outermost(&it.ty));
        let key = (checker.symbols.library(name.span), &name.text, first);
        if let Some(other) = seen.insert(key, name.span) {
            let taken = slots.first().map_or("nothing".to_owned(), |it| {
                format!("`{}`", checker.program.type_name(&it.ty))
            });
            let note = "functions can share a name if their first parameters differ in their outermost type";
            let error = duplicate(name, other).label(format!("this takes {taken} first"));
            checker.report(error.note(note));
            checker.symbols.invalidate(name);
        }
    }
}

pub(super) fn refuse_type_parameters(written: &[tree::TypeParameter], sink: &mut Diagnostics) {
    if let [first, ..] = written {
        let message = "only a `fn`, a `script`, a `struct` and an `enum` can have type parameters";
        (sink.emit(Code::INVALID_DECLARATION, first.name.span, message))
            .help("write the types out, as in a field of type `Heap[Int]`");
    }
}

/// Defines the parameters, and gives the result's type.
fn define_signature<'a>(
    checker: &mut Checker<'a>,
    owner: Owner,
    written: &'a tree::Signature,
) -> Type {
    define_parameters(checker, owner, &written.parameters);
    let result = written.result.as_ref();
    result.map_or(Type::Nothing, |ty| checker.resolve_type(ty))
}

pub(super) fn define_parameters<'a>(
    checker: &mut Checker<'a>,
    owner: Owner,
    written: &'a [tree::Parameter],
) {
    let mut names = Namespace::default();
    let mut slots = Vec::new();
    for parameter in written {
        names.claim(&parameter.name, Case::Snake, &mut checker.diagnostics);
        let ty = match owner {
            Owner::Function(_) => checker.resolve_parameter_type(&parameter.ty),
            _ => checker.resolve_type(&parameter.ty),
        };
        let is_rule = matches!(ty, Type::Rule(_));
        if is_rule && (parameter.mutable || parameter.default.is_some()) {
            let message = "a rule cannot be `mut` or have a default";
            (checker.emit(Code::INVALID_DECLARATION, parameter.span, message))
                .help("write only its name and its type");
        }
        let problem = match (owner, &parameter.default) {
            (Owner::Archetype(_), _) => Some("an archetype's parameter cannot be `mut`"),
            (_, Some(_)) => Some("a `mut` parameter cannot have a default"),
            (_, None) => None,
        };
        if let Some(message) = problem.filter(|_| parameter.mutable) {
            (checker.emit(Code::INVALID_DECLARATION, parameter.span, message))
                .help("remove the `mut`, and copy the value into a `var` to change it");
        }
        let slot = Slot {
            name: parameter.name.text.clone(),
            ty,
            mutable: parameter.mutable && !is_rule && !matches!(owner, Owner::Archetype(_)),
            span: parameter.name.span,
        };
        slots.push((slot, parameter.default.as_ref().filter(|_| !is_rule)));
    }
    checker.slots.define(owner, slots);
}

pub(super) fn define_extern<'a>(
    checker: &mut Checker<'a>,
    id: ExternId,
    written: &'a tree::Signature,
) {
    refuse_type_parameters(&written.type_parameters, &mut checker.diagnostics);
    checker.program.externs[id].result = define_signature(checker, Owner::Extern(id), written);
    checker.program.externs[id].parameters = checker.slots.of(Owner::Extern(id)).to_vec();
}

impl Checker<'_> {
    /// Checks the body of a function that is needed `at` this place, unless that has been done.
    /// Gives false if the program does not hold the body yet, because this call comes from within
    /// its own check. A call in code needs only the signature, so recursion does not lead here.
    pub(in crate::check) fn require_function(&mut self, id: FunctionId, at: Span) -> bool {
        match self.on_demand.functions.get_mut(&id).map(Lazy::start) {
            None => return self.fill_function(id),
            Some(Lazy::Done(())) => {}
            Some(Lazy::Running) => return false,
            Some(Lazy::Waiting(written)) => {
                let check = |checker: &mut Self| check(checker, id, written);
                if self.on_demand.depth == 0 {
                    check(self);
                } else if self.on_demand(at, check).is_none() {
                    self.program.functions[id].body = build::giving(invalid(at));
                }
                self.on_demand.functions.insert(id, Lazy::Done(()));
            }
        }
        true
    }
}

fn check(checker: &mut Checker, id: FunctionId, written: &tree::Function) {
    checker.settle_defaults(Owner::Function(id));
    checker.note_type_parameters(written.signature.name.span);
    let kind = match written.kind {
        tree::FunctionKind::Test => CodeKind::Test,
        _ => CodeKind::Function,
    };
    let mut body = Body::new(checker, kind);
    body.context.may_wait = !matches!(written.kind, tree::FunctionKind::Plain);
    body.context.result = body.checker.program.functions[id].result.clone();
    body.context.result_span = written.signature.result.as_ref().map(|ty| ty.span);
    let parameters = declare_parameters(&mut body, Owner::Function(id));
    let block = body.function_body(&written.body);
    if body.context.may_wait {
        (body.checker.scripts.outlines).insert(id, std::mem::take(&mut body.outline));
    }
    finish_function(body, id, parameters, block);
}

pub(super) fn declare_parameters(body: &mut Body, owner: Owner) -> Vec<LocalId> {
    let slots = body.checker.slots.of(owner);
    let declare = |it: &Slot| {
        let read_only = (!it.mutable).then_some(ReadOnly::Parameter(it.span));
        body.declare_local(&it.name, it.ty.clone(), read_only, it.span)
    };
    slots.iter().map(declare).collect()
}

/// Stores the code that has been checked in the function that was declared as `id`.
pub(super) fn finish_function(
    mut body: Body,
    id: FunctionId,
    parameters: Vec<LocalId>,
    code: Block,
) {
    let locals = body.finish();
    let function = &mut body.checker.program.functions[id];
    function.has_self = body.context.self_type.is_some();
    (function.locals, function.parameters, function.body) = (locals, parameters, code);
}
