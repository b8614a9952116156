//! Events that reach nobody, or more entities than was meant.

use crate::check::prelude::*;

/// Warns of events for an entity that the same block despawns.
pub fn lost_events(statements: &[Statement], sources: &Sources, sink: &mut Diagnostics) {
    let mut despawned = HashMap::new();
    for Statement { kind, span } in statements {
        if let StatementKind::Despawn { entity, .. } = kind
            && is_plain(entity)
        {
            despawned.insert(sources.slice(entity.span), *span);
        }
    }
    for Statement { kind, span } in statements {
        if let StatementKind::Raise { target, .. } = kind
            && let Some(target) = target
            && let Some(despawn) = despawned.get(sources.slice(target.span))
        {
            let target = sources.quote(target.span);
            let message = format!("`{target}` will be dead before this event reaches it");
            sink.emit(Code::EVENT_TO_THE_DEAD, *span, message)
                .related(*despawn, "it dies here, at once")
                .help("despawn it in the event's handler, or react with `on despawn`");
        }
    }
}

impl super::Lints {
    /// Warns of each `raise` without `to`, beside a `self`, of an event that entities react to.
    pub fn warn_of_raises(&self, program: &Program, sink: &mut Diagnostics) {
        let handled = program.units.values().filter_map(|unit| match unit.kind {
            UnitKind::Handler(Signal::Event(event), _) if unit.selection.is_some() => Some(event),
            _ => None,
        });
        let of_entities =
            |id: &StateId| matches!(program.machine_kind(*id), MachineKind::Component(..));
        let states = program.states.ids().filter(of_entities);
        let members = states.flat_map(|id| &program.states[id].members);
        let taken = members.flat_map(Member::heard).map(|(event, _)| event);
        let heard: HashSet<_> = handled.chain(taken).collect();
        for &(event, span) in self.broadcasts.iter().filter(|it| heard.contains(&it.0)) {
            let name = &program.event_header(event).name;
            let message = format!("`{name}` has no `to`, so it reaches every entity");
            sink.emit(Code::UNADDRESSED_EVENT, span, message)
                .help("add `to self` for this entity alone, or `to all` if that is what you mean");
        }
    }
}

/// Whether the same text names the same entity twice over.
fn is_plain(entity: &Expr) -> bool {
    match &entity.kind {
        ExprKind::SelfEntity => true,
        ExprKind::Read(place) => !matches!(place.root, Root::Value(_)),
        _ => false,
    }
}
