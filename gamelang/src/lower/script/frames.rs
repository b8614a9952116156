//! The types of a script's frames, and what a later program needs to know of them.

use std::collections::HashMap;

use gamelang_builtins::schema::Entry;

use super::graph::{Group, Kind, PointId, line_at};
use super::plan::Plan;
use super::{ENDED, Scripts};
use crate::program::checked::*;
use crate::source::Span;

impl Scripts<'_> {
    /// The enum for one of the owner's strands, as yet without variants.
    pub(super) fn new_frame(&mut self, strand: usize) -> EnumId {
        let owner = &self.owner.header;
        let name = |it: &str| match strand {
            0 => format!("{it} frame"),
            _ => format!("{it} strand {strand}"),
        };
        self.program.enums.push(Enum {
            header: Header::synthetic("", owner.span).named_after(owner, name),
            variants: Vec::new(),
            kind: EnumKind::Wrapping,
        })
    }

    /// What the names of a strand's types begin with. Their keys are longer.
    fn stem(&self, strand: usize) -> String {
        let (name, is_member) = (&self.owner.header.name, self.owner.machine.is_some());
        match strand {
            0 => name.clone(),
            _ if is_member => format!("{} strand {strand}", name.trim_end_matches(" script")),
            _ => format!("{name} strand {strand}"),
        }
    }
}

/// What is known of a variable, whichever stop holds it.
struct Variable {
    held: Held,
    constant: Option<Expr>,
}

pub fn declare(
    scripts: &mut Scripts,
    locals: &Locals,
    plan: &Plan,
    lines: Option<Vec<ScriptLine>>,
) {
    let line_of = |span| line_at(lines.as_ref()?, span);
    let variables = variables(locals, plan, &line_of);
    let mut strands = Vec::new();
    for (number, (strand, stops)) in plan.strands.iter().zip(&plan.stops).enumerate() {
        let stem = scripts.stem(number);
        let own = &mut scripts.program.enums[strand.frame].header;
        if number > 0 || scripts.owner.machine.is_some() {
            own.name.clone_from(&stem);
        }
        if number > 0 {
            own.span = plan.points[strand.start].span;
        }
        let mut names = Names::default();
        let stops = stops.iter().enumerate().map(|(variant, &id)| {
            let (point, owner) = (
                &plan.points[id],
                &scripts.program.enums[strand.frame].header,
            );
            let (kind, word) = describe(
                scripts.program,
                plan,
                id,
                lines.as_ref().map_or(0, Vec::len),
            );
            let kind = if variant == ENDED {
                StopKind::Ended
            } else {
                kind
            };
            let name = names.unique(if variant == ENDED { "Ended" } else { &word });
            let header = Header::synthetic(&name, point.span);
            let mut whole = header
                .clone()
                .named_after(owner, |it| format!("{it}.{name}"));
            whole.name = format!("{stem}.{name}");
            let held = Vec::from_iter(
                plan.fields[id]
                    .iter()
                    .map(|it| (&locals[*it], &variables[it])),
            );
            let variant = match held.is_empty() {
                true => Variant {
                    header,
                    fields: Vec::new(),
                },
                false => Variant::wrapping(header, record(scripts.program, whole, &kind, &held)),
            };
            scripts.program.enums[strand.frame].variants.push(variant);
            let line = match kind {
                StopKind::Start => strand.first_line,
                StopKind::Ended | StopKind::Passing | StopKind::Edited(_) => None,
                _ => line_of(point.span),
            };
            let fields = held.iter().map(|it| it.1.held).collect();
            Stop { kind, line, fields }
        });
        strands.push(Strand {
            frame: strand.frame,
            stops: stops.collect(),
        });
    }
    scripts.program.scripts.extend(lines.map(|lines| Script {
        header: scripts.owner.header.clone(),
        lines,
        strands,
    }));
}

fn variables(
    locals: &Locals,
    plan: &Plan,
    line_of: &dyn Fn(Span) -> Option<usize>,
) -> HashMap<LocalId, Variable> {
    let plain = |local: LocalId| {
        let (line, is_mutable) = (line_of(locals[local].span), locals[local].mutable);
        let (held, constant) = (Held::Variable { line, is_mutable }, None);
        (local, Variable { held, constant })
    };
    let mut found = HashMap::<_, _>::from_iter(plan.fields.iter().flatten().copied().map(plain));
    // The result of a choice has a `let` in each of its ways.
    let mut values = HashMap::<_, Vec<_>>::new();
    for statement in plan.points.iter().flat_map(|it| it.code.statements()) {
        if let StatementKind::Let { local, value } = &statement.kind {
            values.entry(*local).or_default().push(value);
        }
    }
    let mut mark = |local: &LocalId, held| {
        values.remove(local);
        found.insert(
            *local,
            Variable {
                held,
                constant: None,
            },
        );
    };
    let mut results = Vec::new();
    for point in &plan.points {
        let line = line_of(point.span).unwrap_or_default();
        match &point.kind {
            Kind::Edited(next) => mark(next, Held::Line),
            Kind::Ticks(due) => mark(due, Held::Due),
            Kind::Round { step, steps } => {
                mark(step, Held::Waited(line));
                mark(steps, Held::Delay(line));
            }
            Kind::Call { frame, result, .. } => {
                mark(frame, Held::Callee);
                results.extend(*result);
            }
            Kind::Hear { result, .. } => results.extend(*result),
            Kind::Group(_, strands) => strands
                .iter()
                .for_each(|it| mark(&it.1, Held::Strand(it.0))),
            _ => {}
        }
    }
    results.iter().for_each(|it| _ = values.remove(it));
    for (local, variable) in &mut found {
        if let Some([first, others @ ..]) = values.get(local).map(|it| &it[..])
            && others.iter().all(|it| it.span == first.span)
            && first.is_constant()
            && !first.expressions().any(Expr::is_self)
        {
            variable.constant = Some((*first).clone());
        }
    }
    found
}

/// With the word that its variant is named by.
fn describe(program: &Program, plan: &Plan, id: PointId, lines: usize) -> (StopKind, String) {
    let point = &plan.points[id];
    let (kind, word) = match &point.kind {
        Kind::Start => (StopKind::Start, "Start"),
        Kind::Join | Kind::Cold => (StopKind::Passing, "Join"),
        Kind::Exit if id == plan.strands[point.strand].end => (StopKind::Ended, "Gave"),
        Kind::Exit => (StopKind::Passing, "Left"),
        Kind::Edited(_) => {
            let entries = plan.strands[point.strand].entries.iter();
            let entries = entries.filter(|it| it.0 < 2 * lines).map(|&(line, point)| {
                let fields = plan.fields[id].iter().enumerate();
                let needs = fields.filter(|it| plan.live[point].contains(it.1));
                let needs = needs.map(|it| it.0).collect();
                Entry { line, needs }
            });
            (StopKind::Edited(entries.collect()), "Edited")
        }
        Kind::Step => (StopKind::Step, "Wait"),
        Kind::Ticks(_) => (StopKind::Ticks, "Wait"),
        Kind::Until(_) => (StopKind::Until, "Wait"),
        Kind::Round { .. } => (StopKind::Round, "Over"),
        Kind::Hear { event, .. } => (StopKind::Event(*event), "Wait"),
        Kind::Call { script, .. } => {
            return (
                StopKind::Call,
                format!("In {}", program.functions[*script].header.name),
            );
        }
        Kind::Group(Group::Together, _) => (StopKind::Together, "Together"),
        Kind::Group(Group::Race, _) => (StopKind::Race, "Race"),
        Kind::Group(Group::Hurry(_), _) => (StopKind::Hurry, "Hurry"),
        Kind::Group(Group::Cleanup(_), _) => (StopKind::Cleanup, "Deferring"),
    };
    (kind, word.to_owned())
}

fn record(
    program: &mut Program,
    header: Header,
    kind: &StopKind,
    held: &[(&Local, &Variable)],
) -> RecordId {
    let mut names = Names::default();
    let fields = held.iter().map(|(local, variable)| {
        let (mut ty, mut default) = (local.ty.clone(), variable.constant.clone());
        // A number that is lacking is zero, so that reading it cannot fault.
        let may_lack = matches!(kind, StopKind::Edited(_)) && ty.numeric().is_none();
        if may_lack && !matches!(ty, Type::Optional(_)) {
            (ty, default) = (ty.optional(), default.map(build::some));
        }
        let header = Header::synthetic(names.unique(&local.name), local.span);
        Field {
            header,
            ty,
            default,
        }
    });
    let (fields, id) = (fields.collect(), program.new_record(header));
    program.records[id].fields = fields;
    id
}

#[derive(Default)]
struct Names(HashMap<String, usize>);

impl Names {
    fn unique(&mut self, name: &str) -> String {
        let count = self.0.entry(name.to_owned()).or_default();
        *count += 1;
        match *count {
            1 => name.to_owned(),
            _ => format!("{name} {count}"),
        }
    }
}

/// The value of a frame.
pub fn variant(
    program: &Program,
    frame: EnumId,
    variant: usize,
    fields: Vec<(usize, Expr)>,
    span: Span,
) -> Expr {
    let record = program.enums[frame].variants[variant].fields.first();
    let record = record.map(|it| (0, Expr::new(ExprKind::Record(fields), it.ty.clone(), span)));
    let kind = ExprKind::Variant(variant, Vec::from_iter(record));
    Expr::new(kind, Type::Enum(frame), span)
}

/// Sets a frame to [`ENDED`].
pub fn end(frame: Place) -> Statement {
    let ended = Expr::new(
        ExprKind::Variant(ENDED, Vec::new()),
        frame.ty.clone(),
        frame.span,
    );
    build::assign(frame, ended)
}

pub fn field(program: &Program, frame: &Place, variant: usize, field: usize) -> Place {
    let steps = [Step::Variant(variant), Step::Field(field)].into_iter();
    steps.fold(frame.clone(), |place, step| {
        let ty = program.step_type(&place.ty, &step);
        place.then(step, ty)
    })
}

/// Runs the code for the variant that a frame holds.
pub fn on_variants(
    frame: Place,
    arms: impl IntoIterator<Item = (usize, Vec<Statement>)>,
) -> Option<Statement> {
    let arms = arms.into_iter().filter(|it| !it.1.is_empty());
    let arms = Vec::from_iter(arms.map(|(variant, code)| (variant, build::block(code))));
    let (span, is_needed) = (frame.span, !arms.is_empty());
    let borrow = Borrow {
        place: frame,
        arms,
        otherwise: Block::default(),
    };
    is_needed.then(|| build::statement(StatementKind::Borrow(Box::new(borrow)), span))
}
