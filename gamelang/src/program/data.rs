//! Declarations of data. All that has fields is a [`Record`], and all that has variants an [`Enum`].

use std::collections::{BTreeMap, HashSet};

use super::checked::{Arguments, Attachment};
use super::*;

/// A struct, a component, a switch's variant, an event, a resource or a state. Each of these has
/// a record of its own.
#[derive(Clone, Debug)]
pub struct Record<S: Stage = Core> {
    pub header: Header,
    pub fields: Vec<Field<S>>,
    /// A wrapper has one field, named `value`. Reading `e[Health]` is a place that ends in that
    /// field, so no local ever has a wrapper's own type before lowering.
    pub is_wrapper: bool,
    /// Stands for a tuple type, whose name it has. Its fields are named `0`, `1` and so on.
    pub is_tuple: bool,
    /// The Rust path of an extern type, component or resource.
    pub host_path: Option<String>,
}

impl<S: Stage> Record<S> {
    /// What stands before the parentheses of its values.
    pub fn constructor(&self) -> &str {
        if self.is_tuple { "" } else { &self.header.name }
    }
}

#[derive(Clone, Debug)]
pub struct Field<S: Stage = Core> {
    pub header: Header,
    pub ty: Type,
    /// The written default, else the type's zero value, else `None`. It has no locals and no
    /// `self`, so it can be copied anywhere: the checker wraps a default that needs locals in a
    /// function. A state's default that reads its machine stands in [`super::State::defaults`].
    pub default: Option<Expr<S>>,
}

impl<S: Stage> Field<S> {
    pub fn new(header: Header, ty: Type) -> Self {
        Self {
            header,
            ty,
            default: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Enum<S: Stage = Core> {
    pub header: Header,
    pub variants: Vec<Variant<S>>,
    pub kind: EnumKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EnumKind {
    Plain,
    /// A switch component or the children of a state. Each variant has one field, a record, which
    /// [`super::Step::Variant`] reaches. The `Between` that lowering may add has none.
    Wrapping,
    /// The built-in `Direction`, with its variants in the order that the reference gives.
    Direction,
    /// An extern enum, with its Rust path.
    Host(String),
}

#[derive(Clone, Debug)]
pub struct Variant<S: Stage = Core> {
    pub header: Header,
    pub fields: Vec<Field<S>>,
}

impl<S: Stage> Variant<S> {
    /// A variant of an [`EnumKind::Wrapping`] enum.
    pub fn wrapping(header: Header, record: RecordId) -> Self {
        let value = Header::synthetic("value", header.span);
        let fields = vec![Field::new(value, Type::Record(record))];
        Self { header, fields }
    }
}

/// What an entity can store. An archetype's tag is a component with an empty record.
#[derive(Clone, Debug)]
pub struct Component {
    pub header: Header,
    /// A record, or the enum of a switch. A machine component has its root state's record.
    pub ty: Type,
    /// Marked `@previous`. Lowering also sets it wherever the program uses `.previous`.
    pub keeps_previous: bool,
    pub machine: Option<MachineId>,
    /// Set by lowering for a machine. Whenever the component is spawned or added, a turn of the
    /// machine's unit that calls this, with the entity as `self`, joins the queue.
    pub start: Option<FunctionId>,
}

/// A component trait. The checker turns its fields into places and calls.
#[derive(Clone, Debug)]
pub struct Trait {
    pub header: Header,
    /// Components and switch variants, in the order in which the implementations are declared.
    pub implementations: Vec<Part>,
}

#[derive(Clone, Debug)]
pub struct Archetype<S: Stage = Core> {
    pub header: Header,
    /// The locals of all the expressions below.
    pub locals: Locals,
    pub parameters: Vec<LocalId>,
    /// For each parameter, its written default. Like a field's, it has no locals.
    pub defaults: Vec<Option<Expr<S>>>,
    /// The archetype that it extends, with a value for each parameter, in the order evaluated.
    pub base: Option<(ArchetypeId, S::Written<Arguments>)>,
    /// As written. When they do not list the tag, the checker puts it first, with its defaults,
    /// unless a base has it.
    pub attachments: S::Written<Vec<Attachment>>,
    pub tag: ComponentId,
    /// The states whose exit ends every entity that has the tag.
    pub ends_with: Vec<StateId>,
    /// Set before lowering: all its components, with its bases' too.
    pub kit: BTreeMap<ComponentId, KitValue<S>>,
    /// Set by lowering: takes the parameters, spawns, and gives the handle.
    pub spawn: Option<FunctionId>,
}

impl<S: Stage> Archetype<S> {
    pub fn parameter_locals(&self) -> impl Iterator<Item = &Local> {
        self.parameters.iter().map(|local| &self.locals[*local])
    }
}

/// What an entity gets for a component that its archetype has gained since it was spawned.
#[derive(Clone, Debug)]
pub enum KitValue<S: Stage = Core> {
    /// It depends on an argument, or on the game.
    Unknown,
    /// A tag, or a machine in its default states.
    Defaults,
    /// Has no locals.
    Constant(Expr<S>),
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub header: Header,
    pub record: RecordId,
    pub kind: ResourceKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResourceKind {
    /// Always there. It starts with its fields' defaults, which are constant.
    Plain,
    /// There once a [`super::StatementKind::Install`] has run. Before that, using it is a fault.
    Machine(MachineId),
    /// There if the host has put it there. If not, using it is a fault.
    Host,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub record: RecordId,
}

#[derive(Clone, Debug)]
pub struct Constant<S: Stage = Core> {
    pub header: Header,
    /// Has no locals, and is known not to fault.
    pub value: Expr<S>,
}

impl<S: Stage> Program<S> {
    /// A record without fields.
    pub fn new_record(&mut self, header: Header) -> RecordId {
        self.records.push(Record {
            header,
            fields: Vec::new(),
            is_wrapper: false,
            is_tuple: false,
            host_path: None,
        })
    }

    /// The types of its parts, if it is the record of a tuple.
    pub fn tuple_parts(&self, ty: &Type) -> Option<impl Iterator<Item = &Type> + use<'_, S>> {
        let &Type::Record(id) = ty else { return None };
        let record = &self.records[id];
        (record.is_tuple).then(|| record.fields.iter().map(|it| &it.ty))
    }

    pub fn is_tuple(&self, ty: &Type) -> bool {
        self.tuple_parts(ty).is_some()
    }

    pub fn event_header(&self, event: EventId) -> &Header {
        &self.records[self.events[event].record].header
    }

    /// The declaration of an extern type that a value of this type is, or holds.
    pub fn extern_in<'a>(&'a self, ty: &'a Type) -> Option<&'a Header> {
        let (mut seen, mut pending) = (HashSet::new(), vec![ty]);
        while let Some(ty) = pending.pop() {
            match ty {
                _ if !seen.insert(ty) => {}
                _ if self.is_extern(ty) => return Some(self.type_header(ty)),
                _ => pending.extend(ty.inner().chain(self.fields_of(ty).iter().map(|it| &it.ty))),
            }
        }
        None
    }

    /// The column as a program would write it.
    pub fn column_name(&self, (component, buffer): Column) -> String {
        let name = &self.components[component].header.name;
        match buffer {
            Buffer::Current => name.clone(),
            Buffer::Previous => format!("{name}.previous"),
        }
    }
}

/// A function or a method of the host.
#[derive(Clone, Debug)]
pub struct ExternFunction {
    pub header: Header,
    pub callee: Callee,
    /// Without the receiver.
    pub parameters: Vec<Local>,
    pub result: Type,
    /// A `pure` function, or a method that is not `mut`: its calls may happen in any order.
    pub is_pure: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callee {
    /// A free function, with its Rust path.
    Path(String),
    /// A method of an extern record.
    Method(RecordId),
}
