//! Archetypes.

use super::Groups;
use super::functions::{declare_parameters, define_parameters};
use crate::check::prelude::*;

/// How many archetypes may stand above one.
const MOST_BASES: usize = 64;

/// Settles each archetype's parameters and base, and the parts that it gives a handle.
pub(super) fn define<'a>(
    checker: &mut Checker<'a>,
    all: &[(ArchetypeId, &'a tree::Archetype, Groups)],
) {
    for &(id, written, _) in all {
        define_parameters(checker, Owner::Archetype(id), &written.parameters);
        let base = (written.base.as_ref()).and_then(|base| checker.resolve_archetype(&base.name));
        checker.program.archetypes[id].base = base.map(|base| (base, Vec::new()));
    }
    for &(id, written, _) in all {
        limit_bases(checker, id, written);
    }
    for &(id, ..) in all {
        let lineage = Vec::from_iter(std::iter::once(id).chain(checker.program.bases(id)));
        for id in lineage.into_iter().rev() {
            if checker.archetypes.parts(id).is_none() {
                define_parts(checker, id, all[id.index()].1);
            }
        }
    }
}

pub(super) fn check(
    checker: &mut Checker,
    id: ArchetypeId,
    written: &tree::Archetype,
    groups: &Groups,
) {
    if checker.is_indexing() {
        // An archetype shares its name with its tag, which may be declared elsewhere.
        checker.note(&written.name, |search| search.declarations(|_| true));
    }
    let slots = checker.slots.of(Owner::Archetype(id));
    checker.program.archetypes[id].defaults = (slots.iter().enumerate())
        .map(|(index, slot)| checker.default(Owner::Archetype(id), index, slot.span))
        .collect();
    let ends_with = ending_states(checker, groups.iter().copied().chain(&written.states));
    let base = checker.program.bases(id).next();
    let tag = checker.program.archetypes[id].tag;
    let inherited = base.and_then(|base| checker.archetypes.parts(base));
    let is_tag = |program: &Program, part| program.part_component(part) == Some(tag);
    let mut has_tag = (inherited.into_iter().flatten()).any(|part| is_tag(&checker.program, *part));

    let mut body = Body::new(checker, CodeKind::Value);
    let parameters = declare_parameters(&mut body, Owner::Archetype(id));
    let base = base.zip(written.base.as_ref()).map(|(base, call)| {
        let call = CallSite::of(call);
        (base, body.arguments(Owner::Archetype(base), call))
    });
    let mut attachments = Vec::<Attachment>::new();
    for construction in &written.components {
        has_tag |= construction.segments[0].name.text == written.name.text;
        if let Some((attachment, part)) = body.attachment(construction) {
            has_tag |= is_tag(&body.checker.program, part);
            attachments.push(attachment);
        }
    }
    if !has_tag {
        let first = tag_attachment(&mut body, tag, &written.name);
        attachments.splice(0..0, first);
    }
    let locals = body.finish();

    let archetype = &mut checker.program.archetypes[id];
    archetype.locals = locals;
    archetype.parameters = parameters;
    archetype.base = base;
    archetype.attachments = attachments;
    archetype.ends_with = ends_with;
}

/// Drops the archetype's base if that leads back to it, or on for too long.
fn limit_bases(checker: &mut Checker, id: ArchetypeId, written: &tree::Archetype) {
    let Some(base) = &written.base else { return };
    let bases: Vec<_> = checker.program.bases(id).take(MOST_BASES + 1).collect();
    let name = &written.name.text;
    let error = if bases.contains(&id) {
        let message = format!("`{name}` extends itself");
        let error = Diagnostic::new(Code::EXTENDS_ITSELF, base.span, message)
            .help("remove one `extends`, or move what they share into a base of its own");
        let others = bases.iter().take_while(|other| **other != id);
        let spans = others.map(|other| checker.program.archetypes[*other].header.span);
        spans.fold(error, |error, span| error.related(span, "by way of this"))
    } else if HashSet::<&ArchetypeId>::from_iter(&bases).len() > MOST_BASES {
        let message = format!("`{name}` extends more than {MOST_BASES} archetypes");
        Diagnostic::new(Code::DECLARATIONS_TOO_DEEP, base.span, message)
            .help("list the components of some of the bases directly")
    } else {
        return;
    };
    checker.report(error);
    checker.program.archetypes[id].base = None;
}

/// The base's parts, the tag and the written ones. Of those of one component, the last stays.
fn define_parts(checker: &mut Checker, id: ArchetypeId, written: &tree::Archetype) {
    let (program, sink) = (&checker.program, &mut checker.diagnostics);
    let tag = |id: ArchetypeId| Part::Component(program.archetypes[id].tag);
    let base = program.bases(id).next();
    let mut is_partial = base.map_or(written.base.is_some(), |base| {
        checker.archetypes.is_partly_known(&[tag(base)])
    });
    let inherited = (base.and_then(|base| checker.archetypes.parts(base)))
        .filter(|parts| checker.copies.spend(parts.len(), written.name.span, sink));
    let mut all = [inherited.unwrap_or_default(), &[tag(id)]].concat();
    for tree::Construction { segments, .. } in &written.components {
        let symbol = checker.symbols.lookup(&segments[0].name);
        let Some(first) = symbol.and_then(|it| program.symbol_part(it)) else {
            is_partial = true;
            continue;
        };
        let inner = |part, segment: &tree::Segment| checker.inner_part(part, &segment.name.text);
        // A machine may leave its first state at any time.
        all.push(match segments[1..].iter().try_fold(first, inner) {
            Some(variant @ Part::Variant(..)) => variant,
            _ => first,
        });
    }
    let with_component = |part| Some((program.part_component(part)?, part));
    let by_component: HashMap<_, _> = all.into_iter().filter_map(with_component).collect();
    let mut parts = Vec::from_iter(by_component.into_values());
    parts.sort();
    checker.archetypes.define(id, parts, is_partial);
}

fn ending_states<'s>(
    checker: &mut Checker,
    sets: impl Iterator<Item = &'s tree::StateSet>,
) -> Vec<StateId> {
    let mut states = Vec::new();
    for path in sets.flat_map(tree::StateSet::paths) {
        match machines::game_state(checker, &path, Presence::Active) {
            Some(found) if found.is_in_value => {
                let message = "entities cannot end with a state of a machine type";
                (checker.emit(Code::INVALID_CLAUSE, path.span, message))
                    .help("name the state that holds the machine");
            }
            Some(found) if !states.contains(&found.state) => states.push(found.state),
            _ => {}
        }
    }
    states
}

/// The tag with its defaults, as if the archetype had listed its own name.
fn tag_attachment(body: &mut Body, tag: ComponentId, name: &Name) -> Option<Attachment> {
    let span = name.span;
    if body.checker.archetypes.bare_tags.contains(&tag) {
        let ty = body.checker.program.components[tag].ty.clone();
        return Some(Attachment::Value(tag, body.checker.zero_value(&ty, span)?));
    }
    let segments = vec![tree::Segment {
        name: name.clone(),
        arguments: None,
        span,
    }];
    Some(body.attachment(&tree::Construction { segments, span })?.0)
}
