//! Makes a function of a script's code. The locals that it shares become parameters.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Scripts, tidy};
use crate::lower::import::Import;
use crate::program::checked::*;

/// The name of the parameter for the frame that a function works on.
pub const FRAME: &str = "frame";

/// Passes each of these places for its local.
pub fn lend(mut call: Call, places: &HashMap<LocalId, Place>) -> Call {
    for (_, argument) in &mut call.arguments {
        match argument {
            Argument::Place(place)
                if let Some(home) = place.plain_local().and_then(|it| places.get(&it)) =>
            {
                *place = home.clone();
            }
            Argument::Value(value)
                if let Some(home) = value.plain_local().and_then(|it| places.get(&it)) =>
            {
                *value = home.clone().read();
            }
            _ => {}
        }
    }
    call
}

impl Scripts<'_> {
    /// Adds a function that is named after the owner, and gives its call.
    pub(super) fn outline(&mut self, verb: &str, locals: &Locals, mut body: Block) -> Call {
        let (mut locals, span) = (locals.clone(), self.owner.header.span);
        let own = self.name_the_machine(&mut locals, &mut body);
        let declared = HashSet::<_>::from_iter(body.nodes().flat_map(Node::declared));
        let shared = BTreeSet::from_iter(body.locals().filter(|it| !declared.contains(it)));
        let mut shared = Vec::from_iter(shared);
        shared.sort_by_key(|it| locals[*it].name != FRAME);
        shared.iter().for_each(|it| locals[*it].mutable = false);
        for (place, usage) in body.places() {
            if let (Root::Local(local), Usage::Write) = (&place.root, usage) {
                locals[*local].mutable = true;
            }
        }
        let arguments = shared.iter().map(|&local| {
            let mut place = build::local(&locals, local, span);
            if Some(local) == own {
                place.root = Root::Sugar(OwnMachine);
            }
            match locals[local].mutable {
                true => Argument::Place(place),
                false => Argument::Value(place.read()),
            }
        });
        let arguments = arguments.enumerate().collect();
        let mut function = self.function(&locals, shared, body);
        function.header.name = format!("{verb} {}", self.owner.header.name);
        // It is then like any other function of a `machine type`.
        function.script.take_if(|_| own.is_some());
        let entity = function
            .has_self
            .then(|| Box::new(build::self_entity(span)));
        Call {
            function: self.program.functions.push(function),
            arguments,
            entity,
        }
    }

    pub(super) fn function(
        &self,
        locals: &Locals,
        parameters: Vec<LocalId>,
        body: Block,
    ) -> Function {
        let (mut own, mut import) = (Locals::default(), Import::new(locals));
        let mut function = Function {
            header: Header::synthetic("", self.owner.header.span),
            has_self: body.expressions().any(Expr::is_self),
            is_rule: false,
            is_test: self.owner.is_test,
            is_cold: false,
            script: Some(Vec::new()),
            parameters: import.copy(&parameters, &mut own),
            result: body
                .value
                .as_ref()
                .map_or(Type::Nothing, |it| it.ty.clone()),
            body: import.copy(&body, &mut own),
            locals: own,
        };
        tidy::function(self.program, &mut function);
        function
    }

    /// Replaces each [`OwnMachine`]. For a `machine type` that takes a new local.
    fn name_the_machine(&self, locals: &mut Locals, body: &mut Block) -> Option<LocalId> {
        let machine = &self.program.machines[self.owner.machine?];
        let (span, mut own) = (machine.header.span, None);
        let root = match machine.kind {
            MachineKind::GameWide(resource, _) => Root::Resource(resource),
            MachineKind::Component(id, _) => {
                build::component(self.program, build::self_entity(span), id).root
            }
            MachineKind::Value => {
                let ty = self.program.state_type(machine.root);
                Root::Local(*own.insert(build::declare(locals, &machine.header.name, ty, span)))
            }
        };
        body.edit(|node| match node {
            NodeMut::Place(place, _) if matches!(place.root, Root::Sugar(OwnMachine)) => {
                place.root = root.clone();
            }
            _ => {}
        });
        own
    }
}
