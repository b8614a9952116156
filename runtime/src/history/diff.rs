//! Where two snapshots differ.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use gamelang_builtins::schema::{Schema, Shape};

use crate::data::{Codecs, EntityImage, Image, Value, present};
use crate::saving::{Printed, is_wrapper, label};
use crate::{EntityId, Program, Snapshot};

/// One place where two snapshots differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The entity, if it is one's.
    pub entity: Option<EntityId>,
    /// The component, resource or machine, or else `seed`, `tick`, `spawned`, `raised` or `input`.
    /// It is empty if only one side has the entity.
    pub declaration: String,
    /// The way from there to the value, such as `items[2].count`. It is empty for the whole.
    pub field: String,
    /// The value in the first snapshot, as text, if that has one.
    pub left: Option<String>,
    /// The value in the second snapshot, as text, if that has one.
    pub right: Option<String>,
}

impl<P: Program> Snapshot<P> {
    /// Lists the differences in all that the checksum covers, entities in spawn order.
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        let (one, other) = (&self.capture, &other.capture);
        if !one.outline.is_alike(&other.outline) {
            return vec![Difference {
                entity: None,
                declaration: "the program's declarations".into(),
                field: String::new(),
                left: Some("one version".into()),
                right: Some("another".into()),
            }];
        }
        let mut differ = Differ {
            schema: &one.outline.schema,
            codecs: &one.codecs,
            entity: None,
            declaration: "",
            found: Vec::new(),
        };
        differ.images([&one.image(), &other.image()]);
        differ.found
    }
}

impl Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(entity) = self.entity {
            write!(
                out,
                "{entity}{}",
                if self.declaration.is_empty() { "" } else { " " }
            )?;
        }
        let dot = if self.field.is_empty() || self.field.starts_with('[') {
            ""
        } else {
            "."
        };
        let [left, right] =
            [&self.left, &self.right].map(|side| side.as_deref().unwrap_or("nothing"));
        write!(
            out,
            "{}{dot}{}: {left} -> {right}",
            self.declaration, self.field
        )
    }
}

struct Differ<'a> {
    schema: &'a Schema,
    codecs: &'a Codecs,
    entity: Option<EntityId>,
    declaration: &'a str,
    found: Vec<Difference>,
}

impl Differ<'_> {
    fn images(&mut self, images: [&Image; 2]) {
        let schema = self.schema;
        let counters = images.map(|it| {
            [
                it.seed.to_string(),
                it.tick.to_string(),
                it.spawned.to_string(),
            ]
        });
        for (index, name) in ["seed", "tick", "spawned"].into_iter().enumerate() {
            self.declaration = name;
            self.texts(
                &"",
                counters.each_ref().map(|side| Some(side[index].clone())),
            );
        }
        let numbers: BTreeSet<_> = images
            .iter()
            .flat_map(|it| &it.entities)
            .map(|it| it.number)
            .collect();
        for number in numbers {
            self.entity = Some(EntityId::unplaced(number));
            self.entities(images.map(|image| {
                Some(
                    &image.entities[image
                        .entities
                        .binary_search_by_key(&number, |it| it.number)
                        .ok()?],
                )
            }));
        }
        self.entity = None;
        for (index, ty) in schema.resources.iter().enumerate() {
            self.declared(*ty, images.map(|image| image.resources[index].as_ref()));
        }
        self.declaration = "raised";
        for index in 0..images[0].inbox.len().max(images[1].inbox.len()) {
            let sides = images.map(|image| {
                let raised = image.inbox.get(index)?;
                let event = self.print(&raised.value, &Shape::Named(schema.events[raised.event]));
                Some(raised.target.map_or_else(
                    || format!("{event} to all"),
                    |target| format!("{event} to {target}"),
                ))
            });
            self.texts(&format_args!("[{index}]"), sides);
        }
        self.declaration = "input";
        let parts = images.map(|image| image.input.parts());
        for name in BTreeSet::from_iter(parts.iter().flat_map(|side| side.keys())) {
            self.texts(name, parts.each_ref().map(|side| side.get(name).cloned()));
        }
    }

    fn entities(&mut self, sides: [Option<&EntityImage>; 2]) {
        let schema = self.schema;
        let [Some(left), Some(right)] = sides else {
            self.declaration = "";
            let whole = |entity: &EntityImage| {
                let parts = entity.components.iter();
                let parts = parts.map(|it| {
                    self.print(&it.value, &Shape::Named(schema.components[it.component]))
                });
                format!("{{ {} }}", Vec::from_iter(parts).join(", "))
            };
            return self.texts(&"", sides.map(|side| side.map(whole)));
        };
        for component in BTreeSet::from_iter(
            left.components
                .iter()
                .chain(&right.components)
                .map(|it| it.component),
        ) {
            let sides = [left, right]
                .map(|side| side.components.iter().find(|it| it.component == component));
            self.declared(
                schema.components[component],
                sides.map(|side| side.map(|it| &it.value)),
            );
        }
    }

    fn declared(&mut self, ty: usize, sides: [Option<&Value>; 2]) {
        self.declaration = &self.schema.types[ty].name.current;
        self.values(&"", &Shape::Named(ty), sides);
    }

    fn values(&mut self, path: &dyn Display, shape: &Shape, sides: [Option<&Value>; 2]) {
        match (sides, present(shape)) {
            ([Some(Value::List(left)), Some(Value::List(right))], Shape::List(element)) => {
                for index in 0..left.len().max(right.len()) {
                    self.values(
                        &format_args!("{path}[{index}]"),
                        element,
                        [left.get(index), right.get(index)],
                    );
                }
            }
            ([Some(Value::Map(left)), Some(Value::Map(right))], Shape::Map(keys, values))
                if **values != Shape::Nothing =>
            {
                for key in BTreeSet::from_iter(left.keys().chain(right.keys())) {
                    let printed = Printed {
                        value: key,
                        shape: keys,
                        schema: self.schema,
                        codecs: self.codecs,
                    };
                    self.values(
                        &format_args!("{path}[{printed}]"),
                        values,
                        [left.get(key), right.get(key)],
                    );
                }
            }
            ([Some(Value::Record(left)), Some(Value::Record(right))], Shape::Named(ty)) => {
                self.fields(path, *ty, 0, [left, right]);
            }
            (
                [
                    Some(Value::Variant(variant, left)),
                    Some(Value::Variant(other, right)),
                ],
                Shape::Named(ty),
            ) if variant == other => {
                let name = label(self.schema, *ty, *variant as usize);
                self.fields(
                    &format_args!("{path}.{name}"),
                    *ty,
                    *variant as usize,
                    [left, right],
                );
            }
            // As text, NaNs are alike and the two zeros are not, just as in the checksum.
            _ => self.texts(
                path,
                sides.map(|side| side.map(|value| self.print(value, shape))),
            ),
        }
    }

    fn fields(&mut self, path: &dyn Display, ty: usize, variant: usize, sides: [&[Value]; 2]) {
        let schema = self.schema;
        for (index, field) in schema.fields(ty, variant).iter().enumerate() {
            let sides = sides.map(|side| side.get(index));
            if is_wrapper(schema, ty, variant) {
                self.values(path, &field.shape, sides);
            } else {
                self.values(
                    &format_args!("{path}.{}", field.name.current),
                    &field.shape,
                    sides,
                );
            }
        }
    }

    fn texts(&mut self, path: &dyn Display, [left, right]: [Option<String>; 2]) {
        if left != right {
            let field = path.to_string().trim_start_matches('.').to_owned();
            self.found.push(Difference {
                entity: self.entity,
                declaration: self.declaration.to_owned(),
                field,
                left,
                right,
            });
        }
    }

    fn print(&self, value: &Value, shape: &Shape) -> String {
        Printed {
            value,
            shape,
            schema: self.schema,
            codecs: self.codecs,
        }
        .to_string()
    }
}
