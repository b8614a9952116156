//! How an edited script's frame is made of an old one. It depends on the old stops, and on no value.

use std::collections::{BTreeMap, HashMap};

use gamelang_builtins::schema::{Fallback, Held, StopKind};

use super::chart::{Site, Variable};
use super::edit::Edit;
use super::progress::{Progress, Status};
use super::route::Route;

pub(in super::super) struct Plan {
    /// By new strand: its stop, and what goes into each of that one's fields.
    pub(super) strands: BTreeMap<usize, (usize, Vec<Fill>)>,
    pub(super) losses: Vec<String>,
    pub(super) is_edited: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Fill {
    Strand(usize),
    /// This field of this old strand.
    Saved(usize, usize),
    /// Its constant initial value, or else its zero value.
    Initial,
    Entry(Option<usize>),
    /// Nothing reads it.
    Null,
}

struct Scope<'a> {
    edit: &'a Edit<'a>,
    before: &'a Progress<'a>,
    saved: HashMap<Variable<'a>, (Site, usize)>,
    losses: Vec<String>,
}

impl Plan {
    /// `sites` begins with the script's body. If there are none, the script is to end.
    pub(super) fn new(edit: &Edit, sites: &[Site]) -> Self {
        let old = &edit.old;
        if edit.is_unchanged && !sites.is_empty() {
            let same = |site: &Site| {
                let fill = |(field, held): (usize, &Held)| match *held {
                    Held::Strand(inner) => Fill::Strand(inner),
                    _ => Fill::Saved(site.strand, field),
                };
                let fills = old.stop(*site).fields.iter().enumerate().map(fill);
                (site.strand, (site.stop, fills.collect()))
            };
            return Self {
                strands: sites.iter().map(same).collect(),
                losses: Vec::new(),
                is_edited: false,
            };
        }
        let before = Progress::new(old, sites.iter().filter_map(|it| old.spot(*it)));
        let route = Route::new(edit, sites, &before);
        let saved = sites.iter().flat_map(|&site| {
            let variables = old.variables(site).into_iter();
            (variables.filter(move |(field, _)| old.needs(site, *field)))
                .map(move |(field, it)| (it, (site, field)))
        });
        let mut scope = Scope {
            edit,
            before: &before,
            saved: saved.collect(),
            losses: route.losses,
        };
        let strands = (route.sites.into_iter())
            .map(|(strand, (site, from))| (strand, (site.stop, scope.fills(site, from))));
        Self {
            strands: strands.collect(),
            losses: scope.losses,
            is_edited: true,
        }
    }
}

impl<'a> Scope<'a> {
    fn fills(&mut self, site: Site, from: Option<Site>) -> Vec<Fill> {
        let (old, new) = (&self.edit.old, &self.edit.new);
        let same = |held: &Held| {
            let field = old.stop(from?).fields.iter().position(|it| it == held)?;
            Some(Fill::Saved(from?.strand, field))
        };
        let mut fills = Vec::from_iter(new.stop(site).fields.iter().map(|held| match held {
            Held::Strand(inner) => Fill::Strand(*inner),
            Held::Line => Fill::Entry(site.entry),
            Held::Due | Held::Callee => same(held).unwrap_or(Fill::Initial),
            Held::Value => Fill::Initial,
            _ => Fill::Null,
        }));
        for (field, variable) in new.variables(site) {
            if new.needs(site, field) {
                fills[field] = self.variable(variable, site, field);
            }
        }
        fills
    }

    fn variable(&mut self, variable: Variable<'a>, site: Site, field: usize) -> Fill {
        let new = &self.edit.new;
        let mut origins = self.origins(variable);
        origins.retain(|it| {
            it.line
                .is_none_or(|it| self.before.status(it) != Status::Pending)
        });
        if let [origin] = origins[..]
            && let Some((site, field)) = self.saved.get(&origin)
        {
            return Fill::Saved(site.strand, *field);
        }
        let (stop, is_constant) = (
            new.stop(site),
            new.fields(site)[field].fallback != Fallback::None,
        );
        let is_mutable = is_mutable(stop.fields[field]);
        if origins.is_empty()
            && let Some(fill) = self.renamed(variable, is_mutable)
        {
            return fill;
        }
        if is_constant && (!is_mutable || origins.is_empty()) {
            return Fill::Initial;
        }
        let (name, line) = (variable.name, variable.line.map(|it| new.lines[it].number));
        if stop.kind == StopKind::Ended {
            (self.losses).push("it would end without its result, and give zero".to_owned());
            return Fill::Initial;
        }
        let what = match line {
            Some(line) if variable.is_hidden() => format!("what line {line} has worked out"),
            Some(line) => format!("its variable `{name}`, from line {line},"),
            None => format!("its parameter `{name}`"),
        };
        let why = match origins.len() {
            0 => "has no saved value, and no constant one",
            1 => "was not saved, since nothing used it after the wait",
            _ => "could continue either of two",
        };
        let instead = if is_constant { "as it begins" } else { "zero" };
        (self.losses).push(format!("{what} {why}, so it would be {instead}"));
        Fill::Initial
    }

    /// The old variables that a new one may continue, whether they were saved or not.
    fn origins(&self, variable: Variable<'a>) -> Vec<Variable<'a>> {
        let (edit, name) = (self.edit, variable.name);
        let at = |line| Variable { line, ..variable };
        let was_declared = |line| edit.old.declared.contains(&(name, line));
        let source = variable.line.and_then(|it| edit.diff.sources[it]);
        if variable.line.is_none() && was_declared(None)
            || source.is_some_and(|it| was_declared(Some(it)) || edit.kept(it).is_some())
        {
            return vec![at(source)];
        }
        let in_scope = self.before.cursors.iter().flat_map(|(block, cursor)| {
            let lines = edit.strays.get(&(name, *block)).into_iter().flatten();
            lines.take(2).filter(move |it| *it <= cursor)
        });
        let mut origins = Vec::from_iter(in_scope.map(|it| at(Some(*it))));
        if was_declared(None) && !edit.new.declared.contains(&(name, None)) {
            origins.push(at(None));
        }
        origins
    }

    /// What a variable of a loop that is under way was called, so that the loop does not begin again.
    fn renamed(&mut self, variable: Variable<'a>, is_counter: bool) -> Option<Fill> {
        let (edit, line) = (self.edit, variable.line?);
        let source =
            edit.diff.sources[line].filter(|it| self.before.status(*it) == Status::Around)?;
        let part = |it: &Variable<'a>| it.name.split_once(' ').map(|(_, part)| part);
        let mut fitting = self.saved.iter().filter(|(it, (site, field))| {
            it.line == Some(source)
                && edit.is_stray(it.name, source)
                && is_mutable(edit.old.stop(*site).fields[*field]) == is_counter
                && (is_counter || part(it) == part(&variable))
        });
        let (old, (site, field)) = fitting.next().filter(|_| fitting.next().is_none())?;
        if part(old) != part(&variable) {
            self.losses.push(format!(
                "the loop at line {} counts in another way, and would go on from its old count",
                edit.new.lines[line].number
            ));
        }
        Some(Fill::Saved(site.strand, *field))
    }
}

fn is_mutable(held: Held) -> bool {
    !matches!(
        held,
        Held::Variable {
            is_mutable: false,
            ..
        }
    )
}
