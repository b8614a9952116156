//! What each instruction does, written much like the source.

use super::{Listing, joined};
use crate::{Call, Instruction, Kind, PathId, Piece, Register, Slot, Word};

impl Listing<'_> {
    #[rustfmt::skip]
    pub(super) fn operands(&self, instruction: Instruction) -> String {
        use Instruction::*;
        let (module, own) = (self.module, self.function);
        let place = |path| self.path(path);
        let along = |axis: u8| ["x", "y", "z"][usize::from(axis)];
        let unless = |when| if when { "if" } else { "unless" };
        match instruction {
            Set { kind, to, bits } => format!("{to:?} = {}", literal(kind, bits)),
            Move { to, from } => format!("{to:?} = {from:?}"),
            AddInt { to, left, right } | AddFloat { to, left, right } | AddVec2 { to, left, right } => {
                format!("{to:?} = {left:?} + {right:?}")
            }
            SubtractInt { to, left, right } | SubtractFloat { to, left, right } | SubtractVec2 { to, left, right } => {
                format!("{to:?} = {left:?} - {right:?}")
            }
            MultiplyInt { to, left, right } | MultiplyFloat { to, left, right } | ScaleVec2 { to, left, right } => {
                format!("{to:?} = {left:?} * {right:?}")
            }
            DivideFloat { to, left, right } => format!("{to:?} = {left:?} / {right:?}"),
            AddIntConstant { to, left, right } => format!("{to:?} = {left:?} + {right}"),
            AddFloatConstant { to, left, right } => format!("{to:?} = {left:?} + {right:?}"),
            MultiplyFloatConstant { to, left, right } | ScaleIntConstant { to, left, right } | ScaleVec2Constant { to, left, right } => {
                format!("{to:?} = {left:?} * {right:?}")
            }
            DivideFloatConstant { to, left, right } => format!("{to:?} = {left:?} / {right:?}"),
            MakeVec2 { to, left, right } => format!("{to:?} = Vec2({left:?}, {right:?})"),
            Axis { to, from, axis } => format!("{to:?} = {from:?}.{}", along(axis)),
            Maths { function, to, left, right } => {
                let words = [left].into_iter().chain((right.0..).map(Word));
                let words = words.take(function.signature().parameters.len());
                format!("{to:?} = {function:?}({})", joined(words, |it| format!("{it:?}")))
            }

            Jump { target } => format!("{target:?}"),
            JumpInt { when, left, right, target } => format!("{target:?} if {left:?} {} {right:?}", when.sign()),
            JumpFloat { when, left, right, target } => format!("{target:?} if {left:?} {when:?} {right:?}"),
            JumpIntConstant { when, left, right, target } => format!("{target:?} if {left:?} {} {right}", when.sign()),
            JumpFloatConstant { when, left, right, target } => format!("{target:?} if {left:?} {when:?} {right:?}"),
            JumpFound { when, path, target } => format!("{target:?} {} there is {}", unless(when), place(path)),
            JumpNull { when, path, target } => format!("{target:?} {} {} is null", unless(when), place(path)),
            JumpZero { when, path, target } => format!("{target:?} {} {} is zero", unless(when), place(path)),
            JumpUnlessVariant { path, variant, target } => {
                format!("{target:?} unless {} is {}", place(path), self.variant_at(path, variant))
            }
            Switch { path, table } => self.arms(path, table),
            Select { path, table, otherwise } => format!("{}, otherwise {otherwise:?}", self.arms(path, table)),
            Next { counter, last, target } => format!("{target:?} if {counter:?} < {last:?}, adding 1"),
            Spend { account, amount } => format!("{account:?}({amount})"),
            SpendEach { account, amount, start, end } => format!("{account:?}({amount:?}) for {start:?}..{end:?}"),
            Rethrow | Report | Return { from: None } => String::new(),
            Call { call } => self.call(&own.calls[call as usize]),
            Return { from: Some(from) } => format!("{from:?}"),
            ReturnWord { from } => format!("{from:?}"),
            Host { operation, at } => self.operation(operation, at),
            Fail { failure, at } => format!("{failure:?}({at:?})"),

            Load { to, path } => format!("{to:?} = {}", place(path)),
            LoadAxis { to, path, axis } => format!("{to:?} = {}.{}", place(path), along(axis)),
            LoadLength { to, path } => format!("{to:?} = {}.len()", place(path)),
            Store { path, from, .. } => format!("{} = {from:?}", place(path)),
            StoreAxis { path, axis, from } => format!("{}.{} = {from:?}", place(path), along(axis)),
            Increase { path, from } => format!("{} += {from:?}", place(path)),
            IncreaseInt { path, by } | IncreaseWrapping { path, by } => format!("{} += {by}", place(path)),
            Copy { to, path } => format!("{to:?} = {}", place(path)),
            Put { path, at } => format!("{} = {at:?}", place(path)),
            Vacate { path } => place(path),
            Mutate { change, path, at } => format!("{}.{change:?}({at:?}..)", place(path)),

            Tag { kind, to, from } => format!("{to:?} = {kind:?}({from:?})"),
            Untag { to, at } => format!("{to:?} = {at:?}"),
            Take { to, at } => format!("{to:?} = {at:?}"),
            Clear { at, count } => slots(at, count),
            SelfEntity { to } => format!("{to:?} = self"),
            Variant { variant, at, count } => format!("{at:?} = variant {variant}({})", slots(at, count)),
            Library { function: crate::Library::Builtin(function), at, count } => format!("{at:?} = {function:?}({})", slots(at, count)),
            Library { function, at, count } => format!("{at:?} = {function:?}({})", slots(at, count)),
            Format { template, at } => format!("{at:?} = {}", text(&own.templates[template as usize], at)),
            Print { at, .. } => format!("{at:?}"),

            Spawn { bundle, at } => {
                let part = |(offset, id): (_, &u32)| format!("{}: {:?}", self.component(*id), after(at, offset));
                format!("{at:?} = {{ {} }}", joined((0..).zip(&own.bundles[bundle as usize]), part))
            }
            Despawn { death, at } => format!("{at:?} as {death:?}"),
            Add { timing, component, at } => {
                format!("{}: {at:?} to {:?}, {timing:?}", self.component(component), after(at, 1))
            }
            Remove { component, at } => format!("{} from {at:?}", self.component(component)),
            RemoveVariant { component, variant, at } => {
                let variant = self.variant(Some(module.schema.components[component as usize]), variant);
                format!("{}.{variant} from {at:?}", self.component(component))
            }
            Query { filter, to } | View { filter, to } => format!("{to:?} = query({})", self.filter(filter)),
            Member { to, list, index } => format!("{to:?} = {list:?}[{index:?}]"),
            Near { filter, component, at } => {
                let (filter, component) = (self.filter(filter), self.component(component));
                format!("{at:?} = query({filter}) with {component} within {:?} of {at:?}", after(at, 1))
            }
            Raise { event, at } => {
                let name = &module.schema.types[module.schema.events[event as usize]].name.current;
                format!("{name}: {at:?} to {:?}", after(at, 1))
            }
            Defer { moment, function, at, .. } => {
                let turn = module.function(function);
                let count = turn.parameters.len() as u32;
                format!("{} ({}) for {:?}, {moment:?}", turn.name, slots(at, count), after(at, count))
            }
            Install { resource, at } => format!("{} = {at:?}", module.resources[resource as usize].name),
            Command { command, at } => format!("{command:?} with {at:?}.."),
        }
    }

    fn arms(&self, path: PathId, table: u32) -> String {
        let arm = |(variant, target)| format!("{} {target:?}", self.variant_at(path, variant));
        let arms = joined((0..).zip(&self.function.tables[table as usize]), arm);
        format!("{}: {arms}", self.path(path))
    }

    fn call(&self, call: &Call) -> String {
        let callee = self.module.function(call.function);
        let arguments = joined(&callee.parameters, |parameter| match parameter {
            Register::Word(word, _) => format!("{:?}", Word(call.words.0 + word.0)),
            Register::Slot(slot) => format!("{:?}", after(call.slots, slot.0)),
        });
        let result = match call.result {
            Some(Register::Word(to, _)) => format!("{to:?} = "),
            Some(Register::Slot(to)) => format!("{to:?} = "),
            None => String::new(),
        };
        let mut text = format!("{result}{} ({arguments})", callee.name);
        text.extend(call.entity.map(|entity| format!(" for {entity:?}")));
        text.extend(call.on_fault.map(|to| format!(", on a fault {to:?}")));
        text
    }

    fn filter(&self, filter: u32) -> String {
        let filter = &self.module.filters[filter as usize];
        let name = |id: &usize| self.module.components[*id].name.clone();
        let none = filter.none.iter().map(|id| format!("!{}", name(id)));
        let any = (filter.any.iter()).map(|ids| Vec::from_iter(ids.iter().map(name)).join(" | "));
        Vec::from_iter(filter.all.iter().map(name).chain(none).chain(any)).join(", ")
    }
}

fn literal(kind: Kind, bits: u64) -> String {
    let float = |bits: u64| f32::from_bits(bits as u32);
    match kind {
        Kind::Int => (bits as i32).to_string(),
        Kind::Float => format!("{:?}", float(bits)),
        Kind::Boolean => (bits != 0).to_string(),
        Kind::Vec2 => format!("Vec2({:?}, {:?})", float(bits), float(bits >> 32)),
    }
}

fn text(template: &[Piece], at: Slot) -> String {
    let mut values = (0..).map(|offset| format!("{{{:?}}}", after(at, offset)));
    let pieces = template.iter().filter_map(|piece| match piece {
        Piece::Text(text) => Some(text.replace('{', "{{").replace('}', "}}")),
        Piece::Value(..) => values.next(),
    });
    format!("{:?}", String::from_iter(pieces))
}

fn after(slot: Slot, offset: u32) -> Slot {
    Slot(slot.0 + offset)
}

fn slots(at: Slot, count: u32) -> String {
    match count {
        0..=4 => joined(0..count, |offset| format!("{:?}", after(at, offset))),
        _ => format!("{at:?} to {:?}", after(at, count - 1)),
    }
}
