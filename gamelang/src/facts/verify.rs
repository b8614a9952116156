//! The errors that show only once effects are known through calls.

use std::collections::BTreeMap;

use super::trace::Trace;
use super::{Effect, Facts};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{
    ComponentId, Declared, Phase, Program, ResourceId, ResourceKind, Type, UnitId, UnitKind,
};
use crate::source::Span;

/// Checks what render systems may do, what only they may do, and that written `raises`, `adds` and
/// `removes` clauses are complete. The errors are in source order.
pub fn verify(program: &Program, facts: &Facts) -> Vec<Diagnostic> {
    if let Some(error) = facts.budget.error() {
        return vec![error];
    }
    let (render, others): (Vec<_>, Vec<_>) = program.units.ids().partition(|unit| {
        matches!(
            program.units[*unit].kind,
            UnitKind::System(Phase::Render, _)
        )
    });
    let mut verifier = Verifier {
        program,
        facts,
        errors: Vec::new(),
    };
    verifier.no_changes(&render);
    verifier.no_draws(&render);
    verifier.no_alpha(&others);
    verifier.no_reads_of_rendered(&render, &others);
    program.units.ids().for_each(|unit| verifier.clauses(unit));

    // Lowering may turn one statement into several, or copy it into several functions.
    let mut errors = verifier.errors;
    errors.sort_by_key(|error| (error.span, error.code));
    errors.dedup_by_key(|error| (error.span, error.code));
    errors
}

struct Verifier<'a> {
    program: &'a Program,
    facts: &'a Facts,
    errors: Vec<Diagnostic>,
}

/// An error, but for its place. See [`super::trace::Finding::report`].
struct Complaint {
    message: String,
    deed: String,
    help: String,
    related: Option<(Span, String)>,
    /// What to write behind the related place.
    addition: Option<String>,
}

/// State that the host owns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extern {
    Component(ComponentId),
    Resource(ResourceId),
}

impl Verifier<'_> {
    fn no_changes(&mut self, render: &[UnitId]) {
        let program = self.program;
        let complain = |effect: &Effect| {
            Some(Complaint {
                deed: change(program, effect)?,
                message: "a render system cannot change the game".to_owned(),
                help: "move the change to an ordinary system, since how often frames are drawn differs from one computer to the next".to_owned(),
                related: None,
                addition: None,
            })
        };
        self.forbid(render, Code::RENDER_CHANGES_GAME, complain);
    }

    fn no_draws(&mut self, render: &[UnitId]) {
        let complain = |effect: &Effect| {
            (*effect == Effect::Draw).then(|| Complaint {
                message: "a render system cannot draw a random number".to_owned(),
                deed: "draws a random number".to_owned(),
                help:
                    "for something that only has to look random, use `hash`, as in `hash(tick, i)`"
                        .to_owned(),
                related: None,
                addition: None,
            })
        };
        self.forbid(render, Code::RENDER_DRAWS, complain);
    }

    fn no_alpha(&mut self, others: &[UnitId]) {
        let complain = |effect: &Effect| {
            (*effect == Effect::Alpha).then(|| Complaint {
                message: "only a render system can use `alpha`, `interpolate` or `extrapolate`".to_owned(),
                deed: "needs `alpha`".to_owned(),
                help: "`alpha` says where a frame lies between two ticks, so use it in a `render system`".to_owned(),
                related: None,
                addition: None,
            })
        };
        self.forbid(others, Code::ALPHA_OUTSIDE_RENDER, complain);
    }

    fn no_reads_of_rendered(&mut self, render: &[UnitId], others: &[UnitId]) {
        let program = self.program;
        let mut written = BTreeMap::new();
        for &unit in render {
            for (effect, span) in self.facts.units[unit].iter() {
                if let Some(target) = extern_written(program, effect) {
                    written.entry(target).or_insert((unit, span));
                }
            }
        }
        let conflict = |effect: &Effect| match *effect {
            Effect::Read(_, (id, _)) => written.get_key_value(&Extern::Component(id)),
            Effect::ReadResource(id) => written.get_key_value(&Extern::Resource(id)),
            _ => None,
        };
        let complain = |effect: &Effect| {
            let (target, &(writer, span)) = conflict(effect)?;
            let name = match *target {
                Extern::Component(id) => &program.components[id].header.name,
                Extern::Resource(id) => &program.resources[id].header.name,
            };
            let writer = &program.units[writer].header.name;
            Some(Complaint {
                message: format!("a render system writes `{name}`, so only render systems can read it"),
                deed: format!("reads `{name}`"),
                help: "keep what the game needs in a component or resource of its own, so that it does not depend on the frame rate".to_owned(),
                related: Some((span, format!("the render system `{writer}` writes it here"))),
                addition: None,
            })
        };
        self.forbid(others, Code::READS_RENDERED_EXTERN, complain);
    }

    fn clauses(&mut self, id: UnitId) {
        let program = self.program;
        let unit = &program.units[id];
        let component = |id: ComponentId| program.components[id].header.name.as_str();
        self.clause(id, "raises", unit.raises.as_ref(), |effect| match *effect {
            Effect::Raise(id) => Some((id, program.event_name(id))),
            _ => None,
        });
        self.clause(id, "adds", unit.adds.as_ref(), |effect| match *effect {
            Effect::Add(id) => Some((id, component(id))),
            _ => None,
        });
        self.clause(
            id,
            "removes",
            unit.removes.as_ref(),
            |effect| match *effect {
                Effect::Remove(id) => Some((id, component(id))),
                _ => None,
            },
        );
    }

    /// `item` gives what an effect would have the clause list, and its name.
    fn clause<'name, Item: PartialEq>(
        &mut self,
        unit: UnitId,
        keyword: &str,
        clause: Option<&Declared<Item>>,
        item: impl Fn(&Effect) -> Option<(Item, &'name str)>,
    ) {
        let Some(clause) = clause else { return };
        let missing = |effect: &Effect| {
            item(effect)
                .filter(|(item, _)| !clause.items.contains(item))
                .map(|(_, name)| name)
        };
        let unit_name = &self.program.units[unit].header.name;
        let complain = |effect: &Effect| {
            let name = missing(effect)?;
            Some(Complaint {
                message: format!("the `{keyword}` clause of `{unit_name}` leaves out `{name}`"),
                deed: format!("{keyword} `{name}`"),
                help: format!("list `{name}` too, or leave the clause out to have it inferred"),
                related: Some((
                    clause.span,
                    "a clause that is written must be complete".to_owned(),
                )),
                addition: Some(format!(", {name}")),
            })
        };
        self.forbid(&[unit], Code::INCOMPLETE_CLAUSE, complain);
    }

    /// Reports each line of the units that leads to an effect for which there is a complaint.
    fn forbid(
        &mut self,
        units: &[UnitId],
        code: Code,
        complain: impl Fn(&Effect) -> Option<Complaint>,
    ) {
        let Self { program, facts, .. } = *self;
        let is_forbidden = |effect: &Effect| complain(effect).is_some();
        // Only a program with an error pays for the trace.
        let mut trace = None;
        for &unit in units {
            if !facts.units[unit]
                .iter()
                .any(|(effect, _)| is_forbidden(effect))
            {
                continue;
            }
            let trace = trace.get_or_insert_with(|| Trace::new(program, facts, is_forbidden));
            for finding in trace.findings(unit) {
                let Some(complaint) = complain(finding.effect) else {
                    continue;
                };
                let error = finding.report(program, code, complaint.message, &complaint.deed);
                let error = error.help(complaint.help);
                self.errors
                    .push(match (complaint.related, complaint.addition) {
                        (Some((span, label)), Some(text)) => {
                            error.related(span, label).fix_after(span, text)
                        }
                        (Some((span, label)), None) => error.related(span, label),
                        (None, _) => error,
                    });
            }
        }
    }
}

/// How the effect changes the game's state, if it does.
fn change(program: &Program, effect: &Effect) -> Option<String> {
    let component = |id: ComponentId| &program.components[id].header.name;
    Some(match *effect {
        _ if extern_written(program, effect).is_some() => return None,
        Effect::Write(_, column) => format!("writes `{}`", program.column_name(column)),
        Effect::WriteResource(id) | Effect::Install(id) => {
            format!("writes `{}`", program.resources[id].header.name)
        }
        Effect::Spawn(_) => "spawns an entity".to_owned(),
        Effect::Despawn(_) => "despawns an entity".to_owned(),
        Effect::Add(id) | Effect::AddNow(id) => format!("adds `{}`", component(id)),
        Effect::Remove(id) => format!("removes `{}`", component(id)),
        Effect::Raise(id) => {
            format!("raises `{}`", program.event_name(id))
        }
        Effect::Defer(unit) => format!("changes `{}`", program.units[unit].header.name),
        Effect::DriveGame => "runs the game".to_owned(),
        Effect::Read(..)
        | Effect::ReadResource(_)
        | Effect::Query(_)
        | Effect::AskAlive
        | Effect::UseSpawned
        | Effect::ActAsOther
        | Effect::CallHost(_)
        | Effect::Draw
        | Effect::Print
        | Effect::Spend
        | Effect::EditInPlace(_)
        | Effect::Alpha => return None,
    })
}

fn extern_written(program: &Program, effect: &Effect) -> Option<Extern> {
    match *effect {
        Effect::Write(_, (id, _)) => match program.components[id].ty {
            Type::Record(record) if program.records[record].host_path.is_some() => {
                Some(Extern::Component(id))
            }
            _ => None,
        },
        Effect::WriteResource(id) if program.resources[id].kind == ResourceKind::Host => {
            Some(Extern::Resource(id))
        }
        _ => None,
    }
}
