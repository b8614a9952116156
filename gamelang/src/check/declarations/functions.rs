//! Functions, the host's included, and their parameters.

use crate::check::body::{Body, CodeKind, Context};
use crate::check::names::{Case, Namespace};
use crate::check::{Checker, Owner, Slot};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Block, Callee, ExternFunction, ExternId, Function, FunctionId, Header, Local, LocalId, Type,
};
use crate::syntax::tree;

impl<'a> Checker<'a> {
    /// A function that does nothing yet.
    pub(super) fn new_function(&mut self, header: Header) -> FunctionId {
        self.program.functions.push(Function {
            header,
            has_self: false,
            locals: Default::default(),
            parameters: Vec::new(),
            result: Type::Nothing,
            body: Block::default(),
        })
    }

    /// A function of the host, without its signature.
    pub(super) fn new_extern(&mut self, header: Header, callee: Callee, is_pure: bool) -> ExternId {
        self.program.externs.push(ExternFunction {
            header,
            callee,
            parameters: Vec::new(),
            result: Type::Nothing,
            is_pure,
        })
    }

    /// Defines the parameters, and gives the result's type.
    pub(super) fn define_signature(&mut self, owner: Owner, written: &'a tree::Signature) -> Type {
        self.define_parameters(owner, &written.parameters);
        let result = written.result.as_ref();
        result.map_or(Type::Nothing, |ty| self.resolve_type(ty))
    }

    pub(super) fn define_parameters(&mut self, owner: Owner, written: &'a [tree::Parameter]) {
        let mut names = Namespace::new(Case::Snake);
        let mut slots = Vec::new();
        for parameter in written {
            names.claim(self, &parameter.name);
            let problem = match (owner, &parameter.default) {
                (Owner::Archetype(_), _) => Some("an archetype's parameter cannot be `mut`"),
                (_, Some(_)) => Some("a `mut` parameter cannot have a default"),
                (_, None) => None,
            };
            if let Some(message) = problem.filter(|_| parameter.mutable) {
                self.report(
                    Diagnostic::new(Code::INVALID_DECLARATION, parameter.span, message)
                        .help("remove the `mut`, and copy the value into a `var` to change it"),
                );
            }
            let slot = Slot {
                name: parameter.name.text.clone(),
                ty: self.resolve_type(&parameter.ty),
                mutable: parameter.mutable && !matches!(owner, Owner::Archetype(_)),
                span: parameter.name.span,
            };
            slots.push((slot, parameter.default.as_ref()));
        }
        self.define_slots(owner, slots);
    }

    pub(super) fn define_extern_function(&mut self, id: ExternId, written: &'a tree::Signature) {
        self.program.externs[id].result = self.define_signature(Owner::Extern(id), written);
        let local = |slot: &Slot| Local {
            name: slot.name.clone(),
            ty: slot.ty.clone(),
            mutable: slot.mutable,
            span: slot.span,
        };
        let parameters = self.slots(Owner::Extern(id)).iter().map(local).collect();
        self.program.externs[id].parameters = parameters;
    }

    pub(super) fn check_function(&mut self, id: FunctionId, written: &tree::Function) {
        self.settle_defaults(Owner::Function(id));
        let context = Context {
            result: self.program.functions[id].result.clone(),
            result_span: written.signature.result.as_ref().map(|ty| ty.span),
            ..Context::new(CodeKind::Function)
        };
        let mut body = Body::new(self, context);
        let parameters = body.declare_parameters(Owner::Function(id));
        let block = body.function_body(&written.body);
        self.program.functions[id] = body.finish_function(id, parameters, block);
    }
}

impl Body<'_, '_> {
    pub(super) fn declare_parameters(&mut self, owner: Owner) -> Vec<LocalId> {
        let slots = self.checker.slots(owner);
        let declare = |it: &Slot| self.declare(&it.name, it.ty.clone(), it.mutable, it.span);
        slots.iter().map(declare).collect()
    }

    /// The function that was declared as `id`, with the code that has been checked.
    pub(super) fn finish_function(
        self,
        id: FunctionId,
        parameters: Vec<LocalId>,
        body: Block,
    ) -> Function {
        let declared = &self.checker.program.functions[id];
        Function {
            header: declared.header.clone(),
            result: declared.result.clone(),
            has_self: self.context.self_type.is_some(),
            locals: self.finish(),
            parameters,
            body,
        }
    }
}
