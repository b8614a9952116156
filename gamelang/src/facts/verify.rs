//! The errors that show only once effects are known through calls.

use std::cell::LazyCell;
use std::collections::HashMap;

use super::chains::CallChains;
use super::{Effect, Facts};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::*;
use crate::source::Span;

/// Checks what render systems may do, what only they may do, and that written `raises`, `adds` and
/// `removes` clauses are complete. The errors are in source order.
pub fn verify(program: &Program, facts: &Facts) -> Vec<Diagnostic> {
    if let Some(error) = facts.limit.error() {
        return vec![error];
    }
    let is_render =
        |it: &UnitId| matches!(program.units[*it].kind, UnitKind::System(Phase::Render, _));
    let (render, others): (Vec<_>, Vec<_>) = program.units.ids().partition(is_render);
    let mut verifier = Verifier {
        program,
        facts,
        errors: Vec::new(),
    };
    verifier.forbid(&render, Code::RENDER_CHANGES_GAME, |effect| {
        let message = "a render system cannot change the game";
        let help = "move the change to an ordinary system, since how often frames are drawn differs from one computer to the next";
        Some(Complaint::new(message, &change(program, effect)?, help))
    });
    verifier.forbid(&render, Code::RENDER_DRAWS, |effect| {
        let message = "a render system cannot draw a random number";
        let help = "for something that only has to look random, use `hash`, as in `hash(tick, i)`";
        (*effect == Effect::Draw).then(|| Complaint::new(message, "draws a random number", help))
    });
    verifier.forbid(&others, Code::ALPHA_OUTSIDE_RENDER, |effect| {
        let message = "only a render system can use `alpha`, `interpolate` or `extrapolate`";
        let help =
            "`alpha` says where a frame lies between two ticks, so use it in a `render system`";
        (*effect == Effect::Alpha).then(|| Complaint::new(message, "needs `alpha`", help))
    });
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

/// An error, but for its place. See [`CallChains::report`].
struct Complaint {
    message: String,
    deed: String,
    help: String,
    /// Another place with its label, and perhaps what to write behind it.
    related: Option<(Span, String, Option<String>)>,
}

impl Complaint {
    fn new(message: &str, deed: &str, help: &str) -> Self {
        let [message, deed, help] = [message, deed, help].map(str::to_owned);
        Self {
            message,
            deed,
            help,
            related: None,
        }
    }
}

impl Verifier<'_> {
    fn no_reads_of_rendered(&mut self, render: &[UnitId], others: &[UnitId]) {
        let program = self.program;
        let mut written = HashMap::new();
        for &unit in render {
            for (effect, span) in self.facts.units[unit].iter() {
                if let Some(target) = extern_written(program, effect) {
                    written.entry(target).or_insert((unit, span));
                }
            }
        }
        self.forbid(others, Code::READS_RENDERED_EXTERN, |effect| {
            let (target, header) = match *effect {
                Effect::Read(_, (id, _)) => (Origin::Component(id), &program.components[id].header),
                Effect::ReadResource(id) => (Origin::Resource(id), &program.resources[id].header),
                _ => return None,
            };
            let &(writer, span) = written.get(&target)?;
            let (name, writer) = (&header.name, &program.units[writer].header.name);
            Some(Complaint {
                message: format!("a render system writes `{name}`, so only render systems can read it"),
                deed: format!("reads `{name}`"),
                help: "keep what the game needs in a component or resource of its own, so that it does not depend on the frame rate".to_owned(),
                related: Some((span, format!("the render system `{writer}` writes it here"), None)),
            })
        });
    }

    fn clauses(&mut self, id: UnitId) {
        use Effect::{Add, Raise, Remove};

        fn lacks<T: PartialEq>(clause: &Option<Declared<T>>, item: T) -> Option<Span> {
            Some(clause.as_ref().filter(|it| !it.items.contains(&item))?.span)
        }

        let (program, unit) = (self.program, &self.program.units[id]);
        let component = |id| &program.components[id].header;
        for keyword in ["raises", "adds", "removes"] {
            self.forbid(&[id], Code::INCOMPLETE_CLAUSE, |effect| {
                let (clause, Header { name, .. }) = match (keyword, effect) {
                    ("raises", &Raise(it)) => (lacks(&unit.raises, it)?, program.event_header(it)),
                    ("adds", &Add(it)) => (lacks(&unit.adds, it)?, component(it)),
                    ("removes", &Remove(it)) => (lacks(&unit.removes, it)?, component(it)),
                    _ => return None,
                };
                let unit = &unit.header.name;
                let label = "a clause that is written must be complete".to_owned();
                Some(Complaint {
                    message: format!("the `{keyword}` clause of `{unit}` leaves out `{name}`"),
                    deed: format!("{keyword} `{name}`"),
                    help: format!("list `{name}` too, or leave the clause out to have it inferred"),
                    related: Some((clause, label, Some(format!(", {name}")))),
                })
            });
        }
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
        // Only a program with an error pays for finding the chains.
        let chains = LazyCell::new(|| CallChains::new(program, facts, is_forbidden));
        let offends = |unit: &&UnitId| facts.units[**unit].any(is_forbidden);
        for chain in (units.iter().filter(offends)).flat_map(|unit| chains.findings(*unit)) {
            let Some(it) = complain(chain.effect) else {
                continue;
            };
            let error = (chains.report(chain, code, it.message, &it.deed)).help(it.help);
            self.errors.push(match it.related {
                Some((span, label, Some(text))) => error.related(span, label).fix_after(span, text),
                Some((span, label, None)) => error.related(span, label),
                None => error,
            });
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
        Effect::Raise(id) => format!("raises `{}`", program.event_header(id).name),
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

fn extern_written(program: &Program, effect: &Effect) -> Option<Origin> {
    match *effect {
        Effect::Write(_, (id, _)) if program.is_extern(&program.components[id].ty) => {
            Some(Origin::Component(id))
        }
        Effect::WriteResource(id) if program.resources[id].kind == ResourceKind::Host => {
            Some(Origin::Resource(id))
        }
        _ => None,
    }
}
