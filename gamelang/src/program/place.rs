//! Places: the paths by which code reads and writes stored values.

use super::checked::OwnMachine;
use super::*;
use crate::source::Span;

/// A root and the steps from it.
///
/// A read goes from left to right, each step from the value reached so far. A write first
/// evaluates the root's handle and the indices, then the new value, and only then walks the steps.
#[derive(Clone, Debug)]
pub struct Place<S: Stage = Core> {
    pub root: Root<S>,
    pub steps: Vec<Step<S>>,
    /// The type of the value at the end.
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Root<S: Stage = Core> {
    Local(LocalId),
    Constant(ConstantId),
    Resource(ResourceId),
    /// A fault if the entity lacks the component. A name that a unit binds is such a place, with
    /// [`super::ExprKind::SelfEntity`] as the entity.
    Component {
        entity: Box<Expr<S>>,
        component: ComponentId,
        buffer: Buffer,
    },
    /// A value that is stored nowhere, as in `f().x`. It is never written.
    Value(Box<Expr<S>>),
    /// The place that the `Int` in `selector` picks: a field of an element of a trait's list.
    /// The places have one type, and their handles are locals or `self`.
    OneOf {
        selector: LocalId,
        places: Vec<Place<S>>,
    },
    Sugar(S::Sugar<OwnMachine>),
}

/// Which of a double-buffered component's two values is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Buffer {
    Current,
    Previous,
}

#[derive(Clone, Debug)]
pub enum Step<S: Stage = Core> {
    /// A record's field, or a vector's `x`, `y` or `z`.
    Field(usize),
    /// A list's element or a map's value; a fault if there is none. As the last step of a plain
    /// assignment to a map, it inserts.
    Index(Expr<S>),
    /// The value in an optional; a fault on null.
    Unwrap,
    /// From a wrapping enum to the record of this variant; a fault if it holds another. An active
    /// state is `Field(layout.state)` and then this.
    Variant(usize),
    /// From the record of a state that has stack children to the record of this child, whether it
    /// is active or suspended; a fault if it is neither.
    Kept(usize),
}

impl<S: Stage> Root<S> {
    /// The entity, if it is a component.
    pub fn handle(&self) -> Option<&Expr<S>> {
        match self {
            Self::Component { entity, .. } => Some(entity),
            _ => None,
        }
    }
}

impl<S: Stage> Place<S> {
    pub fn new(root: Root<S>, ty: Type, span: Span) -> Self {
        Self {
            root,
            steps: Vec::new(),
            ty,
            span,
        }
    }

    /// This place and one more step, which leads to a `ty`.
    pub fn then(mut self, step: Step<S>, ty: Type) -> Self {
        self.steps.push(step);
        self.ty = ty;
        self
    }

    /// The local, if it is all of one.
    pub fn plain_local(&self) -> Option<LocalId> {
        match self.root {
            Root::Local(local) if self.steps.is_empty() => Some(local),
            _ => None,
        }
    }

    /// The place itself, or each that a [`Root::OneOf`] picks from.
    pub fn alternatives(&self) -> Vec<Self> {
        let Root::OneOf { places, .. } = &self.root else {
            return vec![self.clone()];
        };
        let whole = |start: &Self| Self {
            root: start.root.clone(),
            steps: [&start.steps[..], &self.steps].concat(),
            ..self.clone()
        };
        places.iter().map(whole).collect()
    }

    /// The expression that reads this place.
    pub fn read(self) -> Expr<S> {
        let (ty, span) = (self.ty.clone(), self.span);
        Expr::new(ExprKind::Read(Box::new(self)), ty, span)
    }
}

impl<S: Stage> Program<S> {
    pub fn root_type(&self, locals: &Locals, place: &Place<S>) -> Type {
        match place.root {
            Root::Local(local) => locals[local].ty.clone(),
            _ => self.shared_root_type(place),
        }
    }

    /// Each step of a place, with the type that it leads from.
    pub fn typed_steps<'a>(
        &self,
        locals: &Locals,
        place: &'a Place<S>,
    ) -> Vec<(Type, &'a Step<S>)> {
        let mut ty = self.root_type(locals, place);
        let typed = place.steps.iter().map(|step| {
            let next = self.step_type(&ty, step);
            (std::mem::replace(&mut ty, next), step)
        });
        typed.collect()
    }

    /// The type at the root of a place that starts neither at a local nor at its own machine.
    pub fn shared_root_type(&self, place: &Place<S>) -> Type {
        match &place.root {
            Root::Constant(constant) => self.constants[*constant].value.ty.clone(),
            Root::Resource(resource) => Type::Record(self.resources[*resource].record),
            Root::Component { component, .. } => self.components[*component].ty.clone(),
            Root::Value(value) => value.ty.clone(),
            Root::OneOf { places, .. } => places.first().unwrap_or(place).ty.clone(),
            Root::Local(_) | Root::Sugar(_) => unreachable!("only its function knows the type"),
        }
    }

    /// The type to which a step leads from a `ty`.
    pub fn step_type(&self, ty: &Type, step: &Step<S>) -> Type {
        let held = |id, variant: usize| self.enums[id].variants[variant].fields[0].ty.clone();
        match (ty, step) {
            (Type::Record(id), Step::Field(field)) => self.records[*id].fields[*field].ty.clone(),
            (Type::Tuple(parts), Step::Field(part)) => parts[*part].clone(),
            (vector!(), Step::Field(_)) => ty.number(),
            (Type::List(inner) | Type::Map(_, inner), Step::Index(_))
            | (Type::Optional(inner), Step::Unwrap) => (**inner).clone(),
            (Type::Enum(id), Step::Variant(variant)) => held(*id, *variant),
            (_, Step::Kept(variant)) => held(self.children_of(ty), *variant),
            _ => unreachable!("{step:?} does not lead from {ty:?}"),
        }
    }

    /// The enum of the children of the state whose record is `ty`.
    pub fn children_of(&self, ty: &Type) -> EnumId {
        let fields = match ty {
            Type::Record(record) => &self.records[*record].fields[..],
            _ => &[],
        };
        // Of the fields that the compiler adds, the active child is the first enum.
        let mut added = fields.iter().filter(|field| field.header.synthetic);
        let children = added.find_map(|field| match field.ty {
            Type::Enum(children) => Some(children),
            _ => None,
        });
        children.expect("only a parent keeps states")
    }
}
