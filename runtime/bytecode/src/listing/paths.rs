//! Paths by name, as far as the schema tells their types.

use gamelang_builtins::schema::{Body, Field, Shape};

use super::Listing;
use crate::{Absence, PathId, Root, Slot, Step};

impl Listing<'_> {
    pub(super) fn path(&self, path: PathId) -> String {
        self.follow(path).0
    }

    /// The position in the schema of the type that the path leads to.
    pub(super) fn type_at(&self, path: PathId) -> Option<usize> {
        self.follow(path).1.as_ref().and_then(named)
    }

    pub(super) fn variant(&self, ty: Option<usize>, variant: u32) -> String {
        match ty.map(|ty| &self.module.schema.types[ty].body) {
            Some(Body::Choice { variants, .. }) => variants[variant as usize].name.current.clone(),
            _ => format!("variant {variant}"),
        }
    }

    /// The path as text, and the type at its end.
    fn follow(&self, path: PathId) -> (String, Option<Shape>) {
        let path = &self.function.paths[path.0 as usize];
        let (mut text, ty) = self.root(path.root);
        let mut shape = ty.map(Shape::Named);
        for step in &path.steps {
            let (more, next) = self.step(shape.as_ref(), step);
            text += &more;
            shape = next;
        }
        (text, shape)
    }

    pub(super) fn root(&self, root: Root) -> (String, Option<usize>) {
        let schema = &self.module.schema;
        let column = |entity: &str, column: u32| {
            let previous = if column % 2 == 1 { ".previous" } else { "" };
            let text = format!("{entity}[{}]{previous}", self.component(column / 2));
            (text, Some(schema.components[column as usize / 2]))
        };
        match root {
            Root::Slot(slot) => (format!("{slot:?}"), self.event.filter(|_| slot == Slot(0))),
            Root::Constant(constant) => (self.constant(constant), None),
            Root::Resource(resource) => (
                self.module.resources[resource as usize].name.clone(),
                Some(schema.resources[resource as usize]),
            ),
            Root::Own(own) => column("self", own),
            Root::Other(other, entity) => column(&format!("{entity:?}"), other),
        }
    }

    fn step(&self, from: Option<&Shape>, step: &Step) -> (String, Option<Shape>) {
        let ty = from.and_then(named);
        let held = || match from? {
            Shape::List(held) | Shape::Map(_, held) | Shape::Optional(held) => {
                Some((**held).clone())
            }
            _ => None,
        };
        let wrapped = |choice: Option<usize>, variant: u32| {
            let fields = self.module.schema.fields(choice?, variant as usize);
            Some(fields.first()?.shape.clone())
        };
        match step {
            Step::Field(position) => match self.field(ty, *position as usize) {
                Some(field) => (
                    format!(".{}", field.name.current),
                    Some(field.shape.clone()),
                ),
                None => (format!(".{position}"), None),
            },
            Step::Index(index) => (format!("[{index:?}]"), held()),
            Step::Key(key, _) => (format!("[{key:?}]"), held()),
            Step::Extern { field, .. } => (format!(".{field}"), None),
            Step::Unwrap => ("!".to_owned(), held()),
            Step::Variant(variant, absence) => {
                (format!(".{}", last_name(absence)), wrapped(ty, *variant))
            }
            Step::Kept(kept) => {
                let children = self.field(ty, kept.active).and_then(|it| named(&it.shape));
                let text = format!(".(kept {})", last_name(&kept.absence));
                (text, wrapped(children, kept.variant))
            }
        }
    }

    /// A step to a variant's field does not say which variant it is.
    fn field(&self, ty: Option<usize>, position: usize) -> Option<&Field> {
        match &self.module.schema.types[ty?].body {
            Body::Record(fields) => fields.get(position),
            Body::Choice { .. } | Body::Host => None,
        }
    }
}

fn named(shape: &Shape) -> Option<usize> {
    match shape {
        Shape::Named(ty) => Some(*ty),
        Shape::Optional(held) => named(held),
        _ => None,
    }
}

fn last_name((Absence::State(name) | Absence::Component(name)): &Absence) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
