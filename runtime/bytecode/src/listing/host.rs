//! The operations that touch the host.

use super::{Listing, joined};
use crate::{Hop, Operation, Root, Site, Slot, Start};

impl Listing<'_> {
    pub(super) fn operation(&self, operation: u32, at: Slot) -> String {
        let externs = &self.module.externs;
        match &externs.operations[operation as usize] {
            Operation::Read(site) => format!("{at:?} = {}", self.site(site)),
            Operation::ReadIfThere(site) => format!("{at:?} = {} if it is there", self.site(site)),
            Operation::Reach(site) => format!("reach {}", self.site(site)),
            Operation::Find(site) => format!("{at:?} = whether there is {}", self.site(site)),
            Operation::Write(site) => format!("{} = {at:?}", self.site(site)),
            Operation::Call(function, arguments) => {
                let arguments = joined(arguments, |it| self.site(&it.site));
                format!(
                    "{at:?} = {}({arguments})",
                    externs.functions[*function].name
                )
            }
            Operation::Build { ty, variant } => {
                format!("{at:?} = {}", externs.types[*ty].variants[*variant].0.name)
            }
            other => format!("{other:?} at {at:?}"),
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
