//! The names and types behind plain values.

use std::sync::Arc;

use gamelang_builtins::schema::{Body, Field, Kit, Schema, Shape};

/// The names and types behind the positions in an `Image`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Outline {
    pub schema: Arc<Schema>,
    pub actions: Vec<String>,
    /// A save of version 1 does not tell.
    pub tick_rate: Option<u32>,
    /// One for each archetype. A save of version 1 has none.
    pub kits: Vec<Kit>,
}

impl Outline {
    /// Whether the two differ at most in where their scripts stand in their files.
    pub fn is_alike(&self, other: &Self) -> bool {
        let unnumbered = |outline: &Self| {
            let mut outline = outline.clone();
            let scripts = Arc::make_mut(&mut outline.schema).scripts.iter_mut();
            (scripts.flat_map(|it| &mut it.lines)).for_each(|it| it.number = 0);
            outline
        };
        self == other || unnumbered(self) == unnumbered(other)
    }

    /// The fields of all states that hold a deadline or a period.
    pub fn timers(&self) -> impl Iterator<Item = &Field> {
        let fields = self.schema.types.iter().flat_map(|it| match &it.body {
            Body::Record(fields) => &fields[..],
            _ => &[],
        });
        fields.filter(|field| field.role.is_timer())
    }
}

/// The shape of a value that is not null.
pub(crate) fn present(mut shape: &Shape) -> &Shape {
    while let Shape::Optional(inner) = shape {
        shape = inner;
    }
    shape
}

/// The name of a variant, or of the record.
pub(crate) fn variant_name(schema: &Schema, ty: usize, variant: usize) -> &str {
    match &schema.types[ty].body {
        Body::Choice { variants, .. } => &variants[variant].name.current,
        _ => &schema.types[ty].name.current,
    }
}
