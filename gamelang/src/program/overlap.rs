//! Whether two places are, or may be, the same memory.

use super::*;

/// What a stored place starts at, whichever entity's and whichever buffer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    Local(LocalId),
    Resource(ResourceId),
    Component(ComponentId),
    /// A checked program's [`checked::OwnMachine`].
    Machine,
}

impl<S: Stage> Place<S> {
    pub fn origin(&self) -> Option<Origin> {
        match self.root {
            Root::Local(local) => Some(Origin::Local(local)),
            Root::Resource(resource) => Some(Origin::Resource(resource)),
            Root::Component { component, .. } => Some(Origin::Component(component)),
            Root::Sugar(_) => Some(Origin::Machine),
            Root::Constant(_) | Root::Value(_) | Root::OneOf { .. } => None,
        }
    }

    pub fn may_share_root(&self, other: &Self) -> bool {
        match (&self.root, &other.root) {
            (Root::OneOf { .. }, Root::OneOf { .. } | Root::Component { .. })
            | (Root::Component { .. }, Root::OneOf { .. }) => true,
            _ => self.origin().is_some() && self.origin() == other.origin(),
        }
    }

    /// The fields that its steps begin with.
    pub fn leading_fields(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().map_while(|step| match step {
            Step::Field(field) => Some(*field),
            _ => None,
        })
    }

    pub fn has_only_fields(&self) -> bool {
        self.leading_fields().count() == self.steps.len()
    }

    pub fn has_index(&self) -> bool {
        self.steps.iter().any(|it| matches!(it, Step::Index(_)))
    }

    /// For two places with one root: whether Rust can see that they are disjoint.
    pub fn is_other_field_than(&self, other: &Self) -> bool {
        let is_plain = |it: &Self| it.origin().is_some() && it.has_only_fields();
        let mut fields = self.leading_fields().zip(other.leading_fields());
        is_plain(self) && is_plain(other) && fields.any(|(a, b)| a != b)
    }

    /// Whether one is the other or a part of it, whatever the variables hold.
    pub fn always_overlaps(&self, other: &Self) -> bool {
        let is_fixed = |it: &Self| it.root.handle().is_none_or(Expr::is_self);
        let is_same =
            |a: &Expr<S>, b: &Expr<S>| Hop::at(a) != Hop::AnyIndex && Hop::at(a) == Hop::at(b);
        self.start().is_some_and(|it| Some(it) == other.start())
            && is_fixed(self)
            && is_fixed(other)
            && (self.steps.iter().zip(&other.steps)).all(|(a, b)| a.is_like(b, is_same))
    }

    /// Its origin, and which buffer of a component.
    pub fn start(&self) -> Option<(Origin, Buffer)> {
        match self.root {
            Root::Component { buffer, .. } => Some((self.origin()?, buffer)),
            _ => Some((self.origin()?, Buffer::Current)),
        }
    }
}

impl<S: Stage> Step<S> {
    pub fn is_like(&self, other: &Self, indices: impl Fn(&Expr<S>, &Expr<S>) -> bool) -> bool {
        match (self, other) {
            (Self::Field(a), Self::Field(b))
            | (Self::Variant(a), Self::Variant(b))
            | (Self::Kept(a), Self::Kept(b)) => a == b,
            (Self::Unwrap, Self::Unwrap) => true,
            (Self::Index(a), Self::Index(b)) => indices(a, b),
            _ => false,
        }
    }
}

/// Stored places, as far as they are known before the program runs. Any two handles may be equal.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Paths(Vec<((Origin, Buffer), Vec<Hop>)>);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Hop {
    /// A field or a variant.
    Part(usize),
    Number(i32),
    Text(String),
    AnyIndex,
}

impl Hop {
    fn at<S: Stage>(index: &Expr<S>) -> Self {
        match &index.kind {
            ExprKind::Int(number) => Self::Number(*number),
            ExprKind::String(text) => Self::Text(text.clone()),
            _ => Self::AnyIndex,
        }
    }
}

impl Paths {
    pub fn of(program: &Program, locals: &Locals, place: &Place) -> Self {
        let mut paths = Self::default();
        paths.add(program, locals, place);
        paths
    }

    /// Adds each place that this one may be.
    pub fn add(&mut self, program: &Program, locals: &Locals, place: &Place) {
        for place in place.alternatives() {
            let Some(start) = place.start() else { continue };
            let mut hops = Vec::new();
            for (ty, step) in program.typed_steps(locals, &place) {
                match step {
                    Step::Field(part) | Step::Variant(part) => hops.push(Hop::Part(*part)),
                    // It may be the active child, which has another spelling.
                    Step::Kept(child) => {
                        let children = Type::Enum(program.children_of(&ty));
                        let field =
                            (program.fields_of(&ty).iter()).position(|it| it.ty == children);
                        hops.extend(field.into_iter().chain([*child]).map(Hop::Part));
                    }
                    Step::Index(index) => hops.push(Hop::at(index)),
                    Step::Unwrap => {}
                }
            }
            self.0.push((start, hops));
        }
    }

    pub fn add_component(&mut self, component: ComponentId) {
        (self.0).push(((Origin::Component(component), Buffer::Current), Vec::new()));
    }

    /// Whether one of these may be one of the others, or a part of it.
    pub fn overlap(&self, others: &Self) -> bool {
        self.meet(others, |_, _| true)
    }

    /// The same, leaving out those of these that only lie around one of the others.
    pub fn reach_into(&self, others: &Self) -> bool {
        self.meet(others, |own, other| own >= other)
    }

    /// Of the pairs whose lengths pass the test.
    fn meet(&self, others: &Self, counts: fn(usize, usize) -> bool) -> bool {
        let may_meet = |(a, b): (&Hop, &Hop)| a == b || *a == Hop::AnyIndex || *b == Hop::AnyIndex;
        self.0.iter().any(|(start, hops)| {
            (others.0.iter()).any(|it| {
                *start == it.0
                    && counts(hops.len(), it.1.len())
                    && hops.iter().zip(&it.1).all(may_meet)
            })
        })
    }

    /// Whether other functions can name one of them.
    pub fn are_shared(&self) -> bool {
        (self.0.iter()).any(|(start, _)| !matches!(start.0, Origin::Local(_)))
    }
}
