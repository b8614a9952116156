//! The operations that touch the host.

use super::{Listing, joined};
use crate::{Hop, Operation, Root, Site, Start};

impl Listing<'_> {
    pub(super) fn operation(&self, operation: &Operation) -> String {
        let externs = &self.module.externs;
        match operation {
            Operation::Read(site) => format!("read {}", self.site(site)),
            Operation::ReadIfThere(site) => format!("read {} if it is there", self.site(site)),
            Operation::Reach(site) => format!("reach {}", self.site(site)),
            Operation::Find(site) => format!("find {}", self.site(site)),
            Operation::Write(site) => format!("write {}", self.site(site)),
            Operation::Call(function, arguments) => {
                let arguments = joined(arguments, |it| self.site(&it.site));
                format!("{}({arguments})", externs.functions[*function].name)
            }
            Operation::Build { ty, variant } => {
                externs.types[*ty].variants[*variant].0.name.clone()
            }
            other => format!("{other:?}"),
        }
    }

    fn site(&self, site: &Site) -> String {
        let start = match site.start {
            Start::Resource(resource) => self.root(Root::Resource(resource)).0,
            Start::Own(column) => self.root(Root::Own(column)).0,
            Start::Other(column, entity) => self.root(Root::Other(column, entity)).0,
            Start::Path(path) => self.path(path),
        };
        site.hops.iter().fold(start, |text, hop| match *hop {
            Hop::Field { ty, field } => {
                let name = &self.module.externs.types[ty].fields[field].0.name;
                format!("{text}.{}", name.rsplit('.').next().unwrap_or(name))
            }
            Hop::Unwrap { .. } => text + "!",
        })
    }
}
