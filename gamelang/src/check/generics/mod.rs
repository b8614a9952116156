//! Generic declarations, and functions that take rules.
//!
//! Such a declaration is a *template*. It is checked once, with its type parameters standing for
//! any type within their bounds. Each use gets an *instance*: an ordinary record, enum or function,
//! which is a copy of the checked template with its types replaced. Making one reports no mistake
//! in the template, and [`super::reach`] drops the templates at the end.

mod bounds;
mod closure;
mod functions;
mod inference;
mod recursion;
mod specialise;
mod types;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

pub(super) use inference::{Firmness, Inference};

use super::prelude::*;

#[derive(Default)]
pub(super) struct Generics {
    /// The text of each template, with its type parameters.
    templates: BTreeMap<Span, Rc<[Type]>>,
    types: types::Instances,
    functions: functions::Instances,
    /// The size of the instances so far.
    copied: usize,
}

/// A type for each parameter of a template.
#[derive(Clone)]
pub(super) struct Substitution {
    pub parameters: Rc<[Type]>,
    pub arguments: Vec<Type>,
    /// The use that asks for it, outside all templates if there is such a one.
    pub at: Span,
}

impl Substitution {
    /// That of code outside templates.
    pub fn none(at: Span) -> Self {
        let (parameters, arguments) = Default::default();
        Self {
            parameters,
            arguments,
            at,
        }
    }
}

impl Generics {
    /// Makes the declaration in `extent` a template.
    pub fn declare(
        &mut self,
        extent: Span,
        written: &[tree::TypeParameter],
        sink: &mut Diagnostics,
    ) {
        let mut names = Namespace::default();
        let parameters = written.iter().map(|tree::TypeParameter { name, bounds }| {
            names.claim(name, Case::UpperCamel, sink);
            let bounds = bounds.iter().filter_map(|it| bounds::resolve(it, sink));
            Type::Parameter(Arc::new(TypeParameter {
                name: name.text.clone(),
                span: name.span,
                bounds: bounds.collect(),
            }))
        });
        self.templates.insert(extent, parameters.collect());
    }

    /// The type parameters of the template in which the span lies, if it lies in one.
    pub fn parameters_at(&self, span: Span) -> Option<Rc<[Type]>> {
        let mut earlier = self.templates.range(..=span.with(span.start, u32::MAX));
        let (extent, parameters) = earlier.next_back()?;
        // What is built in has an empty span at the start of the first file.
        (extent.file == span.file && (1..=extent.end).contains(&span.end))
            .then(|| parameters.clone())
    }

    /// The type parameter that a name means where it stands.
    pub fn parameter(&self, name: &Name) -> Option<Type> {
        let is_it = |ty: &&Type| matches!(ty, Type::Parameter(it) if it.name == name.text);
        self.parameters_at(name.span)?.iter().find(is_it).cloned()
    }

    /// Whether `test` holds for the type or for any type in its name.
    pub fn mentions(&self, ty: &Type, test: &impl Fn(&Type) -> bool) -> bool {
        test(ty) || self.arguments(ty).any(|it| self.mentions(it, test))
    }

    pub fn is_concrete(&self, ty: &Type) -> bool {
        !self.mentions(ty, &|it| matches!(it, Type::Parameter(_)))
    }

    /// How many types its name has.
    pub fn weight(&self, ty: &Type) -> usize {
        1 + self.arguments(ty).map(|it| self.weight(it)).sum::<usize>()
    }
}

impl Checker<'_> {
    /// Tells an editor where the type parameters of the declaration at this place are declared.
    pub(super) fn note_type_parameters(&self, at: Span) {
        for ty in self
            .generics
            .parameters_at(at)
            .iter()
            .flat_map(|it| it.iter())
        {
            if let Type::Parameter(it) = ty
                && self.is_indexing()
            {
                self.note_word(&it.name, it.span, |search| search.type_parameter(ty));
            }
        }
    }

    /// Gives every instance its defaults and its code.
    pub(super) fn complete_instances(&mut self) {
        if !recursion::is_finite(self) {
            return;
        }
        loop {
            if let Some(function) = self.generics.functions.next_waiting() {
                self.fill_function(function);
            } else if let Some(owner) = self.generics.types.unsettled.pop() {
                self.settle_defaults(owner);
            } else {
                return;
            }
        }
    }

    /// Counts an instance with this many nodes, and gives whether there is room for it. A few
    /// templates that each use the next twice would need exponentially many.
    fn may_copy(&mut self, nodes: usize, at: Span) -> bool {
        const MOST_NODES: usize = 2_000_000;
        const NODES_IN_AN_INSTANCE: usize = 100;

        let had_room = self.generics.copied <= MOST_NODES;
        self.generics.copied += NODES_IN_AN_INSTANCE + nodes;
        let has_room = self.generics.copied <= MOST_NODES;
        if had_room && !has_room {
            let message = "with this, the program needs too many copies of generic code";
            self.emit(Code::TOO_MANY_COPIES, at, message)
                .note("generic code is copied for each list of types, and for each rule")
                .help("use it with fewer different types");
        }
        has_room
    }

    /// `name[A, B]`
    fn instance_header(&self, template: &Header, arguments: &[Type]) -> Header {
        template
            .clone()
            .named_after(template, |name| match arguments {
                [] => name.to_owned(),
                _ => format!("{name}[{}]", self.program.type_names(arguments)),
            })
    }
}
