//! The keys of scripts, and the units of those that are started.

use std::collections::BTreeMap;

use crate::check::prelude::*;

/// That of a script's unit.
pub(super) fn header(script: &Header) -> Header {
    let name = |it: &str| format!("script {it}");
    let mut header = script.clone().named_after(script, name);
    (header.identity.former.iter_mut()).for_each(|it| *it = name(it));
    header
}

impl Checker<'_> {
    /// Leaves one unit for each script that is started, and gives each instance what its template has.
    pub(in crate::check) fn settle_scripts(&mut self) {
        if self.scripts.outlines.is_empty() {
            return;
        }
        let functions = &self.program.functions;
        let declared = self.scripts.outlines.keys().copied();
        let declared = HashMap::from_iter(declared.map(|it| (functions[it].header.span, it)));
        let started = self.started_units(&declared);
        self.identify(&declared);
        self.replace_units(started);
    }

    /// For the unit of each declaration, one for each of its instances that is started.
    fn started_units(
        &mut self,
        declared: &HashMap<Span, FunctionId>,
    ) -> BTreeMap<UnitId, Vec<Unit>> {
        let mut units =
            BTreeMap::from_iter(self.scripts.units.values().map(|it| (it.0, Vec::new())));
        let mut seen = HashSet::new();
        // A condition may start more.
        while !self.scripts.started.is_empty() {
            for id in std::mem::take(&mut self.scripts.started)
                .into_iter()
                .filter(|it| seen.insert(*it))
            {
                let (own, _) =
                    self.scripts.units[&declared[&self.program.functions[id].header.span]];
                let mut unit = self.program.units[own].clone();
                unit.kind = UnitKind::Script(id);
                unit.condition = unit.condition.map(|it| self.specialise_for(id, it));
                units.entry(own).or_default().push(unit);
            }
            self.complete_instances();
        }
        for (id, (unit, clauses)) in &self.scripts.units {
            let header = &self.program.functions[*id].header;
            if let Some(clauses) = clauses.filter(|_| units[unit].is_empty() && !header.is_public) {
                let message = format!(
                    "nothing starts `{}`, so its clauses do nothing",
                    header.name
                );
                (self.diagnostics.emit(Code::NEVER_STARTED, clauses, message))
                    .note("a script that is called runs as a part of its caller")
                    .help(format!("remove them, or write `start {}(…)`", header.name));
            }
        }
        units
    }

    /// Gives each function that waits its lines, and a key that no other has.
    fn identify(&mut self, declared: &HashMap<Span, FunctionId>) {
        let mut namesakes = HashMap::<_, Vec<_>>::new();
        for &id in self.scripts.outlines.keys() {
            let function = &self.program.functions[id];
            if function.script.is_some() {
                (namesakes
                    .entry(function.header.identity.key.clone())
                    .or_default())
                .push(id);
            }
        }
        let mut known = HashMap::new();
        for (key, ids) in namesakes {
            for &id in &ids {
                let mut identity = self.program.functions[id].header.identity.clone();
                let first = self.slots.of(Owner::Function(id)).first().cloned();
                if ids.len() > 1 {
                    let first = first.map_or(String::new(), |it| self.program.type_name(&it.ty));
                    identity.key = format!("{key}({first})");
                    // It may have been alone when a game was saved.
                    identity.former.extend((id == ids[0]).then(|| key.clone()));
                }
                let lines = self.scripts.outlines[&id].lines(self.sources);
                known.insert(id, (key.len(), identity, lines));
            }
        }
        for function in self.program.functions.values_mut() {
            let template = declared.get(&function.header.span);
            if let Some((length, identity, lines)) = template.and_then(|it| known.get(it)) {
                let types = &function.header.identity.key[*length..];
                function.header.identity = Identity {
                    key: format!("{}{types}", identity.key),
                    former: identity
                        .former
                        .iter()
                        .map(|it| format!("{it}{types}"))
                        .collect(),
                };
                function.script = Some(lines.clone());
            }
        }
    }

    fn replace_units(&mut self, mut started: BTreeMap<UnitId, Vec<Unit>>) {
        let program = &mut self.program;
        let mut moved = Arena::<UnitId, Vec<UnitId>>::default();
        for (index, unit) in std::mem::take(&mut program.units).into_values().enumerate() {
            let units = (started.remove(&UnitId::new(index))).unwrap_or_else(|| vec![unit]);
            moved.push(units.into_iter().map(|it| program.units.push(it)).collect());
        }
        for unit in program.units.values_mut() {
            if let UnitKind::Script(id) = unit.kind {
                unit.header = header(&program.functions[id].header);
            }
            for others in [&mut unit.before, &mut unit.after] {
                let all = |&(other, span): &(UnitId, Span)| {
                    moved[other].iter().map(move |it| (*it, span))
                };
                *others = others.iter().flat_map(all).collect();
            }
        }
        for machine in program.machines.values_mut() {
            if let MachineKind::GameWide(_, unit) | MachineKind::Component(_, unit) =
                &mut machine.kind
            {
                *unit = moved[*unit][0];
            }
        }
    }
}
