//! One version of a script, with the ways to look its places up.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use gamelang_builtins::schema::{
    Entry, Fallback, Field, Held, Line, Schema, Script, Stop, StopKind,
};

use crate::data::{script_in, stop_fields, variable_name};

/// A statement and one of its blocks, or else the script's own.
pub(super) type Block = Option<(usize, usize)>;

/// Where a strand is that has none inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spot {
    Wait(Site),
    /// Just before this line.
    Ahead(usize),
    /// Between two rounds of the loop at this line.
    NextRound(usize),
    /// After the last statement of this strand.
    End(usize),
}

/// A stop, with the line of an entry if it is an edited one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in super::super) struct Site {
    pub strand: usize,
    pub stop: usize,
    pub entry: Option<usize>,
}

/// What tells a variable from the others of its script.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variable<'a> {
    pub name: &'a str,
    /// A parameter has none.
    pub line: Option<usize>,
    /// How many before it in its stop have this name and line, as a statement's operands may.
    pub rank: usize,
}

pub(super) struct Chart<'a> {
    schema: &'a Schema,
    pub script: &'a Script,
    /// Here each branch is in a block of its own.
    pub lines: Vec<Line>,
    /// For each line, the first after it that is not inside it.
    pub ends: Vec<usize>,
    /// For each line, where it waits itself.
    pub waits: Vec<Vec<Site>>,
    /// For each strand, the stop that holds it.
    pub outer: Vec<Option<Site>>,
    /// For each strand, its lines with those of the strands inside it.
    pub extents: Vec<Range<usize>>,
    /// The strand that follows each `defer`, by its line.
    pub defers: HashMap<usize, usize>,
    /// The lines that are branches.
    pub branches: HashSet<usize>,
    /// The lines that only give a variable a constant.
    pub constants: HashSet<usize>,
    /// The name and the line of each variable that some stop holds.
    pub declared: HashSet<(&'a str, Option<usize>)>,
    entries: HashMap<usize, (Site, Option<&'a Entry>)>,
}

impl Site {
    pub const fn new(strand: usize, stop: usize) -> Self {
        Self {
            strand,
            stop,
            entry: None,
        }
    }

    pub const fn start(strand: usize) -> Self {
        Self::new(strand, 0)
    }

    pub const fn ended(strand: usize) -> Self {
        Self::new(strand, 1)
    }
}

impl<'a> Chart<'a> {
    pub fn new(schema: &'a Schema, script: usize) -> Self {
        let script = &schema.scripts[script];
        let (mut lines, branches) = (script.lines.clone(), branches(script));
        for &line in &branches {
            lines[line]
                .parent
                .iter_mut()
                .for_each(|it| it.1 = usize::MAX - line);
        }
        let mut ends = Vec::from_iter(1..=lines.len());
        for (index, line) in lines.iter().enumerate().rev() {
            if let Some((parent, _)) = line.parent {
                ends[parent] = ends[parent].max(ends[index]);
            }
        }
        let blocks = lines.iter().zip(&ends).map(|(it, end)| (it.parent, *end));
        let block_ends = HashMap::<Block, usize>::from_iter(blocks);
        let extents = script.strands.iter().map(|it| match it.stops[0].line {
            Some(first) => first..block_ends[&lines[first].parent],
            None => 0..0,
        });
        let mut chart = Self {
            schema,
            script,
            waits: vec![Vec::new(); lines.len()],
            outer: vec![None; script.strands.len()],
            extents: extents.collect(),
            lines,
            ends,
            defers: HashMap::new(),
            branches,
            constants: HashSet::new(),
            declared: HashSet::new(),
            entries: HashMap::new(),
        };
        for (strand, it) in script.strands.iter().enumerate() {
            (0..it.stops.len()).for_each(|stop| chart.note(Site::new(strand, stop)));
        }
        chart
    }

    fn note(&mut self, site: Site) {
        let stop = self.stop(site);
        for (position, variable) in self.variables(site) {
            self.declared.insert((variable.name, variable.line));
            if self.fields(site)[position].fallback != Fallback::None && !variable.is_hidden() {
                let is_alone = |line: &usize| self.ends[*line] == line + 1;
                self.constants.extend(variable.line.filter(is_alone));
            }
        }
        for entry in &stop.entries {
            let site = Site {
                entry: Some(entry.line),
                ..site
            };
            self.entries.insert(entry.line, (site, Some(entry)));
        }
        match (stop.kind, stop.line) {
            (StopKind::Start, Some(line)) => _ = self.entries.entry(line).or_insert((site, None)),
            (kind, Some(line)) if kind.is_wait() => self.waits[line].push(site),
            (kind, Some(line)) if kind.holds_strands() => {
                for inner in self.inside(site) {
                    self.outer[inner] = Some(site);
                    if kind == StopKind::Cleanup {
                        self.defers.insert(line, inner);
                    }
                }
            }
            _ => {}
        }
    }

    pub fn stop(&self, site: Site) -> &'a Stop {
        &self.script.strands[site.strand].stops[site.stop]
    }

    pub fn fields(&self, site: Site) -> &'a [Field] {
        stop_fields(self.schema, &self.script.strands[site.strand], site.stop)
    }

    /// The strands that a stop holds.
    pub fn inside(&self, site: Site) -> impl Iterator<Item = usize> + use<'a> {
        self.stop(site).fields.iter().filter_map(|held| match held {
            Held::Strand(inner) => Some(*inner),
            _ => None,
        })
    }

    /// The position in the schema of the script that a stop has called.
    pub fn callee(&self, site: Site) -> Option<usize> {
        let position = (self.stop(site).fields.iter()).position(|it| *it == Held::Callee)?;
        script_in(self.schema, &self.fields(site)[position].shape)
    }

    /// With their positions among the stop's fields.
    pub fn variables(&self, site: Site) -> Vec<(usize, Variable<'a>)> {
        let mut counts = HashMap::<_, usize>::new();
        let fields = self.stop(site).fields.iter().zip(self.fields(site));
        let variable = |(position, (held, field)): (usize, (&Held, &'a Field))| {
            let (name, line) = match *held {
                Held::Variable { line, .. } => (variable_name(field), line),
                Held::Waited(line) => ("its steps", Some(line)),
                Held::Delay(line) => ("its duration", Some(line)),
                _ => return None,
            };
            let count = counts.entry((name, line)).or_default();
            let rank = std::mem::replace(count, *count + 1);
            Some((position, Variable { name, line, rank }))
        };
        fields.enumerate().filter_map(variable).collect()
    }

    /// Whether the code may read this field from there on.
    pub fn needs(&self, site: Site, field: usize) -> bool {
        let entry = || self.entries.get(&site.entry?)?.1;
        self.stop(site).kind != StopKind::Edited
            || entry().is_some_and(|it| it.needs.contains(&field))
    }

    /// The block whose end is the strand's.
    pub fn block(&self, strand: usize) -> Option<Block> {
        Some(self.lines[self.stop(Site::start(strand)).line?].parent)
    }

    /// A stop that holds strands is none.
    pub fn spot(&self, site: Site) -> Option<Spot> {
        let (stop, count) = (self.stop(site), self.lines.len());
        let is_listed = |line: &usize| self.entries.get(line).is_some_and(|it| it.0 == site);
        let line = match stop.kind {
            kind if kind.is_wait() => return Some(Spot::Wait(site)),
            kind if kind.holds_strands() => return None,
            StopKind::Start => stop.line,
            _ => site.entry.filter(is_listed),
        };
        Some(match line {
            Some(line) if line < count => Spot::Ahead(line),
            Some(line) => Spot::NextRound(line - count),
            None => Spot::End(site.strand),
        })
    }

    /// The stop that stands for a spot, if a strand can be there.
    pub fn site(&self, spot: Spot) -> Option<Site> {
        match spot {
            Spot::Wait(site) => Some(site),
            Spot::Ahead(line) => Some(self.entries.get(&line)?.0),
            Spot::NextRound(line) => Some(self.entries.get(&(self.lines.len() + line))?.0),
            Spot::End(strand) => {
                let stops = &self.script.strands[strand].stops;
                let last = stops.iter().rposition(|it| it.kind == StopKind::Ended);
                Some(Site::new(strand, last?))
            }
        }
    }

    /// The statement at a spot, or one in the block whose end it is.
    pub fn line(&self, spot: Spot) -> Option<usize> {
        match spot {
            Spot::Wait(site) => self.stop(site).line,
            Spot::Ahead(line) | Spot::NextRound(line) => Some(line),
            Spot::End(strand) => {
                let defer = self.outer[strand].map(|it| self.stop(it));
                let defer = defer.filter(|it| it.kind == StopKind::Cleanup);
                (self.stop(Site::start(strand)).line).or_else(|| defer?.line)
            }
        }
    }
}

/// A `do` that is a branch has no code of its own, so its strand begins inside it.
fn branches(script: &Script) -> HashSet<usize> {
    let parent = |line: &usize| Some(script.lines[*line].parent?.0);
    let stops = script.strands.iter().flat_map(|it| &it.stops);
    let groups = stops.filter(|it| matches!(it.kind, StopKind::Together | StopKind::Race));
    let branch = |(group, held): (&Stop, &Held)| {
        let Held::Strand(inner) = *held else {
            return None;
        };
        let first = script.strands[inner].stops[0].line;
        std::iter::successors(first, parent).find(|it| parent(it) == group.line)
    };
    let parts = groups.flat_map(|group| group.fields.iter().map(move |it| (group, it)));
    parts.filter_map(branch).collect()
}

impl Variable<'_> {
    /// Whether the compiler made it.
    pub fn is_hidden(&self) -> bool {
        self.name.contains(' ')
    }
}
