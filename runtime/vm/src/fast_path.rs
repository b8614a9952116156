//! The forms that most paths have. Straight code follows them, where a walk would need a loop.
//!
//! They are only short cuts: whenever one finds nothing, the path is walked.

use gamelang_bytecode::{Function, Path, Root, Step};

#[derive(Clone, Copy)]
#[rustfmt::skip]
pub(crate) enum FastPath {
    /// A field of one of `self`'s components.
    Own { column: u32, field: u32 },
    /// A field of a variant in such a field, as that of a machine's state is.
    OwnState { column: u32, field: u32, variant: u32, inner: u32 },
    /// A field of a struct in such a field.
    OwnNested { column: u32, field: u32, inner: u32 },
    Resource { resource: u32, field: u32 },
    Local { slot: u32, field: u32 },
    Other,
}

impl FastPath {
    pub(crate) fn of_paths(function: &Function) -> Vec<Self> {
        function.paths.iter().map(Self::of).collect()
    }

    #[rustfmt::skip]
    fn of(path: &Path) -> Self {
        use Step::{Field, Variant};
        match (path.root, &path.steps[..]) {
            (Root::Own(column), &[Field(field)]) => Self::Own { column, field },
            (Root::Own(column), &[Field(field), Variant(variant, _), Field(inner)]) => {
                Self::OwnState { column, field, variant, inner }
            }
            (Root::Own(column), &[Field(field), Field(inner)]) => Self::OwnNested { column, field, inner },
            (Root::Resource(resource), &[Field(field)]) => Self::Resource { resource, field },
            (Root::Slot(slot), &[Field(field)]) => Self::Local { slot: slot.0, field },
            _ => Self::Other,
        }
    }
}
