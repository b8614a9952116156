//! The report of `gamelang inspect`: what runs, in which order, what it touches, and how it runs.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::facts::lanes::Groups;
use crate::facts::{Effect, Effects, Facts, Owner, Plan, Reason, Run};
use crate::program::*;
use crate::source::{Sources, Span};

/// Describes the systems, machines and handlers of a lowered program, in running order.
pub fn describe(program: &Program, facts: &Facts, sources: &Sources) -> String {
    let report = Report::new(program, facts, sources);
    let mut paragraphs = Vec::new();
    for (heading, passes) in sections(program).iter().filter(|it| !it.1.is_empty()) {
        paragraphs.push(format!("{heading}\n"));
        paragraphs.extend(passes.iter().map(|it| report.entry(it.0, it.1)));
    }
    if !program.scripts.is_empty() {
        paragraphs.push("Scripts\n".to_owned());
        let mut scripts = Vec::from_iter(&program.scripts);
        scripts.sort_by_key(|it| it.header.span);
        paragraphs.extend(scripts.into_iter().map(|it| report.script(it)));
    }
    if paragraphs.is_empty() {
        return "The program has no systems, machines or handlers.\n".to_owned();
    }
    paragraphs.join("\n")
}

/// The entries of what is named here. A machine has one for its step and one for each event that it
/// hears.
pub fn describe_at(program: &Program, facts: &Facts, sources: &Sources, name: Span) -> String {
    let report = Report::new(program, facts, sources);
    let passes = sections(program).into_iter().flat_map(|(_, passes)| passes);
    let own = passes.filter(|it| program.units[program.passes[it.0].unit].header.span == name);
    let scripts = program.scripts.iter().filter(|it| it.header.span == name);
    let entries = own.map(|(pass, event)| report.entry(pass, event));
    entries.chain(scripts.map(|it| report.script(it))).collect()
}

/// A heading and its passes, each with the event that it hears.
type Section = (&'static str, Vec<(PassId, Option<EventId>)>);

fn sections(program: &Program) -> [Section; 4] {
    let schedule = &program.schedule;
    let passes = |passes: &[PassId]| passes.iter().map(|pass| (*pass, None)).collect::<Vec<_>>();
    let listeners = (schedule.listeners.iter())
        .flat_map(|(event, passes)| passes.iter().map(move |pass| (*pass, Some(event))));
    let mut deaths = [passes(&schedule.despawn), passes(&schedule.cleanup)].concat();
    // One that cancels scripts hears of both kinds of death.
    let mut seen = HashSet::new();
    deaths.retain(|it| seen.insert(it.0));
    [
        ("Start-up", passes(&schedule.startup)),
        ("Each tick", passes(&schedule.tick)),
        ("Each frame", passes(&schedule.render)),
        ("Handlers", listeners.chain(deaths).collect()),
    ]
}

/// A list is broken before it would pass this column.
const WIDTH: usize = 100;

/// The column at which a row's text starts.
const MARGIN: usize = 14;

struct Report<'a> {
    program: &'a Program,
    facts: &'a Facts,
    sources: &'a Sources,
    /// For each pass that may run beside those before it, the first of them.
    leaders: HashMap<PassId, PassId>,
    /// The same for each pass that is fused with those before it.
    fused: HashMap<PassId, PassId>,
    sieves: Vec<(FunctionId, Span, Option<Reason>)>,
}

/// The rows of an entry, in the order shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Row {
    Reads,
    Writes,
    Queries,
    Adds,
    Removes,
    Raises,
    Spawns,
    Despawns,
    Calls,
    Uses,
}

impl<'a> Report<'a> {
    fn new(program: &'a Program, facts: &'a Facts, sources: &'a Sources) -> Self {
        let stages = facts.stages(program);
        let first = |run: &Run| run.passes()[0];
        let leaders = (stages.iter())
            .flat_map(|all| all[1..].iter().map(move |it| (first(it), first(&all[0]))));
        let fused = (stages.iter().flatten())
            .flat_map(|run| run.passes()[1..].iter().map(move |it| (*it, first(run))));
        Self {
            program,
            facts,
            sources,
            leaders: leaders.collect(),
            fused: fused.collect(),
            sieves: crate::rust::sieves(program, facts),
        }
    }

    /// `event` is what the pass hears.
    fn entry(&self, id: PassId, event: Option<EventId>) -> String {
        let pass = &self.program.passes[id];
        let unit = &self.program.units[pass.unit];
        let (title, place) = (self.title(id, event), self.place(unit.header.span));
        let mut entry = format!("  {title}  ({place})\n");
        if let Some(selection) = &unit.selection {
            entry += &match &self.program.selection_names(selection)[..] {
                [] => line("for", "every entity"),
                names => row("for", names),
            };
        }
        for (kind, items) in self.rows(&self.facts.pass_effects(self.program, id)) {
            entry += &row(&format!("{kind:?}").to_lowercase(), &items);
        }
        for (label, firsts) in [("beside", &self.leaders), ("fused", &self.fused)] {
            if let Some(first) = firsts.get(&id) {
                let first = &self.program.units[self.program.passes[*first].unit].header;
                entry += &line(label, &format!("all from {} to here", first.name));
            }
        }
        entry += &match &self.facts.plans[id] {
            Plan::Once => line("plan", "once"),
            Plan::Columns => self.lanes(id),
            Plan::Ordered(reason, _) => self.because(unit.header.span, ("plan", "ordered"), reason),
        };
        entry + &self.loops(id)
    }

    /// Each wait, with the variables that are stored while the script is there.
    fn script(&self, script: &Script) -> String {
        let Header { identity, span, .. } = &script.header;
        let is_member = identity.key.contains(" script");
        let word = if is_member { "" } else { "script " };
        let mut entry = format!("  {word}{}  ({})\n", identity.key, self.place(*span));
        let mut waits = Vec::new();
        self.waits(script, 0, &[], &mut waits);
        waits.sort_by_key(|it| it.0);
        for (span, kept) in waits {
            entry += &line("waits", &self.quote(span));
            if !kept.is_empty() {
                entry += &row("keeps", &kept);
            }
        }
        entry
    }

    /// `around` are the variables of the strands that this one is inside.
    fn waits(
        &self,
        script: &Script,
        strand: usize,
        around: &[String],
        found: &mut Vec<(Span, Vec<String>)>,
    ) {
        use StopKind::{Call, Event, Round, Step, Ticks, Until};
        let Strand { frame, stops } = &script.strands[strand];
        for (stop, variant) in stops.iter().zip(&self.program.enums[*frame].variants) {
            let fields = (variant.fields.iter()).flat_map(|it| self.program.fields_of(&it.ty));
            let variables =
                (fields.zip(&stop.fields)).filter(|it| matches!(it.1, Held::Variable { .. }));
            let names = variables.map(|it| it.0.header.name.clone());
            let kept = Vec::from_iter(around.iter().cloned().chain(names));
            for held in &stop.fields {
                if let Held::Strand(inner) = held
                    && !matches!(stop.kind, StopKind::Edited(_))
                {
                    self.waits(script, *inner, &kept, found);
                }
            }
            if matches!(stop.kind, Step | Ticks | Until | Event(_) | Round | Call) {
                found.push((variant.header.span, kept));
            }
        }
    }

    /// The plans of the loops over queries that a pass runs many times.
    fn loops(&self, id: PassId) -> String {
        let (mut reached, mut pending) = (HashSet::new(), vec![self.program.passes[id].function]);
        while let Some(function) = pending.pop().filter(|_| !self.sieves.is_empty()) {
            if reached.insert(function) {
                pending.extend(
                    self.program.functions[function]
                        .body
                        .calls()
                        .map(|it| it.function),
                );
            }
        }
        let lanes = self.facts.lanes(self.program, id);
        let loops = self.sieves.iter().filter(|it| reached.contains(&it.0));
        String::from_iter(loops.map(|(function, span, reason)| {
            let place = self.place(*span);
            match reason {
                _ if lanes
                    .as_ref()
                    .is_some_and(|it| it.walks(self.program, *function, *span)) =>
                {
                    line("loop", &format!("{place}: lanes"))
                }
                None => line("loop", &format!("{place}: sieved")),
                Some(reason) => {
                    self.because(*span, ("loop", &format!("{place}: not sieved")), reason)
                }
            }
        }))
    }

    /// The plan of a column loop, and what keeps each group of its rows from lanes.
    fn lanes(&self, id: PassId) -> String {
        let Some(lanes) = self.facts.lanes(self.program, id) else {
            return String::new();
        };
        let span = self.program.units[self.program.passes[id].unit].header.span;
        let has_kernel = lanes.groups.has_kernel();
        let mut text = line("plan", if has_kernel { "lanes" } else { "columns" });
        let leaves = lanes.groups.leaves(&lanes.graph);
        let has_states = leaves.iter().any(|(_, state)| state.is_some());
        let mut reasons = Vec::<(&Reason, Vec<&str>)>::new();
        // Beside a kernel of the same state are the rows that a test spares most of the work.
        let has_none =
            |all: &&[(&Groups, _)]| all.iter().all(|it| matches!(it.0, Groups::Plain(_)));
        for &(leaf, state) in leaves
            .chunk_by(|a, b| a.1 == b.1)
            .filter(has_none)
            .flatten()
        {
            if let Groups::Plain(reason) = leaf
                && (state.is_some() || !has_states && !has_kernel)
            {
                let name = state.map(|it| lanes.state_name(self.program, it));
                match reasons.iter_mut().find(|it| it.0 == reason) {
                    Some((_, names)) => names.extend(name.filter(|it| !names.contains(it))),
                    None => reasons.push((reason, Vec::from_iter(name))),
                }
            }
        }
        for (reason, states) in reasons {
            let what = match &states[..] {
                [] => "not lanes".to_owned(),
                _ => format!("not lanes in {}", states.join(", ")),
            };
            text += &self.because(span, ("", &what), reason);
        }
        text
    }

    /// It quotes the reason's line, unless that is the one of `subject`.
    fn because(&self, subject: Span, (label, what): (&str, &str), reason: &Reason) -> String {
        let text = line(label, &format!("{what}, because {reason}"));
        match self.place(reason.span) == self.place(subject) {
            true => text,
            false => text + &line("", &self.quote(reason.span)),
        }
    }

    fn title(&self, pass: PassId, event: Option<EventId>) -> String {
        let unit = &self.program.units[self.program.passes[pass].unit];
        let name = &unit.header.identity.key;
        match (
            unit.kind,
            event.map(|it| &self.program.event_header(it).identity.key),
        ) {
            (UnitKind::Handler(Signal::Despawn, _), _) => "on despawn".to_owned(),
            (UnitKind::Handler(Signal::Cleanup, _), _) => "on cleanup".to_owned(),
            (UnitKind::Handler(..), Some(event)) => format!("on {event}"),
            (_, Some(event)) => format!("on {event}, {name}"),
            (UnitKind::Script(_), None) if self.program.schedule.cleanup.contains(&pass) => {
                format!("cancel {name}")
            }
            (_, None) => name.clone(),
        }
    }

    fn rows(&self, effects: &Effects) -> BTreeMap<Row, Vec<String>> {
        let mut rows: BTreeMap<Row, Vec<String>> = BTreeMap::new();
        for (kind, item) in effects.iter().filter_map(|(effect, _)| self.item(effect)) {
            if self
                .program
                .schedule
                .sleep
                .is_some_and(|it| self.component(it) == item)
            {
                continue;
            }
            let items = rows.entry(kind).or_default();
            if !items.contains(&item) {
                items.push(item);
            }
        }
        rows
    }

    fn item(&self, effect: &Effect) -> Option<(Row, String)> {
        let program = self.program;
        let column = |owner, column| match owner {
            Owner::Own => program.column_name(column),
            Owner::Other => format!("{} (of others)", program.column_name(column)),
        };
        let resource = |id| program.resources[id].header.name.clone();
        Some(match *effect {
            Effect::Read(owner, read) => (Row::Reads, column(owner, read)),
            Effect::Write(owner, written) => (Row::Writes, column(owner, written)),
            Effect::ReadResource(id) => (Row::Reads, resource(id)),
            Effect::WriteResource(id) | Effect::Install(id) => (Row::Writes, resource(id)),
            Effect::Query(id) => (Row::Queries, self.filter(&program.filters[id])),
            Effect::Add(id) => (Row::Adds, self.component(id).to_owned()),
            Effect::Remove(id) => (Row::Removes, self.component(id).to_owned()),
            Effect::Raise(id) => (Row::Raises, program.event_header(id).name.to_owned()),
            Effect::Spawn(ref components) => (Row::Spawns, self.spawned(components)),
            Effect::Despawn(Owner::Own) => (Row::Despawns, "self".to_owned()),
            Effect::Despawn(Owner::Other) => (Row::Despawns, "others".to_owned()),
            Effect::CallHost(id) => (Row::Calls, program.externs[id].header.name.clone()),
            Effect::Draw => (Row::Uses, "random numbers".to_owned()),
            Effect::Alpha => (Row::Uses, "alpha".to_owned()),
            Effect::Print => (Row::Uses, "print".to_owned()),
            Effect::Defer(unit) => (Row::Writes, format!("{} (later)", self.deferred(unit))),
            Effect::AskAlive
            | Effect::UseSpawned
            | Effect::Spend
            | Effect::EditInPlace(_)
            | Effect::AddNow(_)
            | Effect::ActAsOther
            | Effect::DriveGame => return None,
        })
    }

    fn deferred(&self, unit: UnitId) -> &str {
        match self.program.units[unit].kind {
            UnitKind::Machine(machine) => &self.program.machines[machine].header.name,
            _ => &self.program.units[unit].header.name,
        }
    }

    fn filter(&self, filter: &Filter) -> String {
        let all = filter.all.iter().map(|id| self.component(*id).to_owned());
        let any = filter.any.iter().map(|it| self.components(it, " or "));
        let none = (filter.none.iter()).map(|id| format!("!{}", self.component(*id)));
        let items = Vec::from_iter(all.chain(any).chain(none));
        format!("({})", items.join(", "))
    }

    /// The archetype that the components make up, or else the components.
    fn spawned(&self, components: &[ComponentId]) -> String {
        let mut started = self.program.schedule.started.iter();
        if let Some((unit, _)) = started.find(|it| components.contains(&it.1)) {
            return self.program.units[*unit].header.name.clone();
        }
        let archetypes = self.program.archetypes.iter();
        let tagged = Vec::from_iter(archetypes.filter(|it| components.contains(&it.1.tag)));
        let is_extended = |id| tagged.iter().any(|it| it.1.base == Some((id, ())));
        match tagged.iter().find(|(id, _)| !is_extended(*id)) {
            Some((_, archetype)) => archetype.header.name.clone(),
            None => format!("{{ {} }}", self.components(components, ", ")),
        }
    }

    fn component(&self, id: ComponentId) -> &str {
        &self.program.components[id].header.name
    }

    fn components(&self, ids: &[ComponentId], separator: &str) -> String {
        Vec::from_iter(ids.iter().map(|id| self.component(*id))).join(separator)
    }

    fn place(&self, span: Span) -> String {
        let file = printable(self.sources.name(span.file));
        format!("{file}:{}", self.sources.line(span))
    }

    /// The line on which the span starts, after its place.
    fn quote(&self, span: Span) -> String {
        let start = self.sources.line_start(span.file, self.sources.line(span));
        let mut lines = self.sources.text(span.file)[start..].lines();
        let text = lines.next().unwrap_or_default().trim();
        match text.char_indices().nth(WIDTH) {
            Some((end, _)) => format!("{}: {}…", self.place(span), printable(&text[..end])),
            None => format!("{}: {}", self.place(span), printable(text)),
        }
    }
}

/// A labelled list, over as many lines as it needs.
fn row(label: &str, items: &[String]) -> String {
    let (mut lines, mut label, mut text) = (String::new(), label, String::new());
    for item in items {
        if !text.is_empty() {
            text.push(',');
            if MARGIN + text.chars().count() + item.chars().count() + 2 > WIDTH {
                lines += &line(std::mem::take(&mut label), &std::mem::take(&mut text));
            } else {
                text.push(' ');
            }
        }
        text += item;
    }
    lines + &line(label, &text)
}

fn line(label: &str, text: &str) -> String {
    format!("    {label:0$}{text}\n", MARGIN - 4)
}

/// The text without the characters that would steer a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
