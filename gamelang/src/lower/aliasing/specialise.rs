//! Copies of a function in which a `mut` parameter is replaced by the way to its place.
//!
//! For `swap(xs[i], xs[j])` the copy takes `mut xs`, `i` and `j`. Where the callee can reach the
//! place by itself, or the places start at two handles, it takes only the handles and indices.

use std::collections::HashMap;
use std::mem::{self, Discriminant};

use super::{Resolver, operands};
use crate::diagnostic::{Code, Diagnostic};
use crate::lower::MOST_COPIES;
use crate::program::*;
use crate::source::Span;

/// What tells the copies of one function apart: the places that replace its parameters, and the
/// types of the parameters that it has then.
pub type Signature = (Vec<(LocalId, Way)>, Vec<Type>);

/// One path has two spellings where a state is reached as active, or as kept.
type Way = (Paths, Vec<Discriminant<Step>>);

/// The `mut` arguments that lie in one place.
pub struct Group {
    whole: Place,
    paths: Paths,
    /// The positions of their parameters.
    members: Vec<usize>,
    /// Nothing else reaches `whole`, so it can be one `mut` argument.
    is_lent: bool,
}

impl Resolver<'_> {
    /// The `mut` arguments that cannot be passed as they are, if there are any.
    pub(super) fn groups(&mut self, call: &Call) -> Option<Vec<Group>> {
        let places = (call.arguments.iter()).filter_map(|(index, it)| Some((*index, it.place()?)));
        let mut waiting = Vec::from_iter(places.map(|(at, it)| self.group(it.clone(), vec![at])));
        // No group in here overlaps one that is lent.
        let mut groups = Vec::<Group>::new();
        while let Some(mut group) = waiting.pop() {
            let is_named = (self.footprints).touches(self.program, call.function, &group.paths);
            let is_observed = group.paths.are_shared() && self.is_observed(call.function);
            group.is_lent &= !is_named && !is_observed;
            let clash = (groups.iter()).position(|other| {
                (group.is_lent || other.is_lent) && group.paths.overlap(&other.paths)
            });
            let Some(mut other) = clash.map(|position| groups.remove(position)) else {
                groups.push(group);
                continue;
            };
            match self.common_part(&group.whole, &other.whole) {
                Some(whole) if group.is_lent && other.is_lent => {
                    waiting.push(self.group(whole, [group.members, other.members].concat()));
                }
                _ => {
                    (group.is_lent, other.is_lent) = (false, false);
                    waiting.extend([group, other]);
                }
            }
        }
        groups.retain(|group| !group.is_lent || group.members.len() > 1);
        (!groups.is_empty()).then_some(groups)
    }

    /// Whether it works on a value of a `machine type`.
    pub(super) fn runs_value(&self, function: FunctionId) -> bool {
        let function = &self.program.functions[function];
        function.header.synthetic
            && !function.has_self
            && !function.is_rule
            && function.script.is_none()
    }

    /// A `spawn` runs the host's observers, which may look at the value that made it.
    fn is_observed(&mut self, function: FunctionId) -> bool {
        self.runs_value(function) && self.footprints.spawns(self.program, function)
    }

    fn group(&self, whole: Place, members: Vec<usize>) -> Group {
        Group {
            paths: self.paths(&whole),
            whole,
            members,
            is_lent: true,
        }
    }

    /// The innermost place that surely holds both of two that may overlap. It has no index.
    fn common_part(&self, one: &Place, other: &Place) -> Option<Place> {
        match (&one.root, &other.root) {
            (Root::Local(_), _) | (Root::Resource(_), _) => {}
            (Root::Component { entity: a, .. }, Root::Component { entity: b, .. })
                if a.is_self() && b.is_self() => {}
            _ => return None,
        }
        let ty = self.program.root_type(&self.locals, one);
        let shared = one.steps.iter().zip(&other.steps).take_while(|(a, b)| {
            mem::discriminant(*a) == mem::discriminant(*b) && !matches!(a, Step::Index(_))
        });
        let root = Place::new(one.root.clone(), ty, one.span);
        Some(shared.fold(root, |place, (step, _)| {
            let ty = self.program.step_type(&place.ty, step);
            place.then(step.clone(), ty)
        }))
    }

    /// Redirects a call whose arguments have been evaluated ahead, so that their order is free.
    pub(super) fn specialise(&mut self, call: &mut Call, groups: &[Group], span: Span) {
        let (callee, runs_value) = (call.function, self.runs_value(call.function));
        let mut entity = call.entity.clone();
        let original = (self.originals.get(&callee)).unwrap_or(&self.program.functions[callee]);
        let mut listed = call.arguments.clone();
        listed.sort_by_key(|(index, _)| *index);
        let mut head = Head {
            locals: original.locals.clone(),
            parameters: Vec::new(),
            arguments: Vec::new(),
        };
        let (mut wholes, mut places) = (HashMap::new(), Vec::new());
        for (index, argument) in listed {
            let parameter = original.parameters[index];
            let group = groups.iter().position(|it| it.members.contains(&index));
            let (Some(position), Argument::Place(place)) = (group, &argument) else {
                head.parameters.push(parameter);
                head.arguments.push(argument);
                continue;
            };
            let (group, mut place) = (&groups[position], place.clone());
            if group.is_lent {
                let whole = wholes.entry(position).or_insert_with(|| {
                    head.take("whole", parameter, Argument::Place(group.whole.clone()))
                });
                place.root = Root::Local(*whole);
                place.steps.drain(..group.whole.steps.len());
            }
            match &place.root {
                // Through another handle, its pass could not run over columns.
                Root::Component { entity: own, .. } if runs_value => entity = Some(own.clone()),
                // A frame is borrowed, which only `self` allows. A script has none of its own.
                Root::Component { entity: own, .. }
                    if own.is_self() && self.program.is_frame(&place.ty) =>
                {
                    entity = Some(own.clone());
                }
                _ => head.take_operands(parameter, &mut place),
            }
            places.push((parameter, place));
        }

        let way = |place: &Place| {
            let steps = place.steps.iter().map(mem::discriminant).collect();
            (Paths::of(self.program, &head.locals, place), steps)
        };
        let types = head.parameters.iter().map(|it| head.locals[*it].ty.clone());
        let signature = (
            places.iter().map(|(it, place)| (*it, way(place))).collect(),
            types.collect(),
        );
        let copies = self.copies.entry(callee).or_default();
        if copies.len() == MOST_COPIES && !copies.contains_key(&signature) {
            if !(self.diagnostics.iter()).any(|it| it.code == Code::TOO_MANY_COPIES) {
                self.diagnostics.push(match runs_value {
                    true => too_many_places(span),
                    false => too_many(original, span),
                });
            }
            return;
        }
        call.function = match copies.get(&signature) {
            Some(copy) => *copy,
            None => {
                let mut copy = original.clone();
                (copy.locals, copy.parameters) = (head.locals, head.parameters);
                copy.has_self = entity.is_some();
                copy.body.edit(|node| substitute(node, &places));
                let id: FunctionId = self.program.functions.push(copy);
                *copies.entry(signature).or_insert(id)
            }
        };
        call.entity = entity;
        call.arguments = head.arguments.into_iter().enumerate().collect();
    }
}

fn too_many_places(span: Span) -> Diagnostic {
    let message = format!("this machine type is run in more than {MOST_COPIES} places");
    Diagnostic::new(Code::TOO_MANY_COPIES, span, message)
        .note("it spawns or names its holder, so it is written out once for each place")
        .help("raise an event, and let a handler do that")
}

fn too_many(function: &Function, span: Span) -> Diagnostic {
    let name = &function.header.name;
    let message = format!(
        "`{name}` can reach a `mut` argument by another name, in more than {MOST_COPIES} ways"
    );
    Diagnostic::new(Code::TOO_MANY_COPIES, span, message)
        .note("it is written out once for each way")
        .help("at the outermost call, copy the argument into a `var`, pass that, and assign it afterwards")
}

/// The parameters of a copy, and the arguments for them.
struct Head {
    locals: Locals,
    parameters: Vec<LocalId>,
    arguments: Vec<Argument>,
}

impl Head {
    /// Adds a parameter for a part of the place that was `replaced`.
    fn take(&mut self, name: &str, replaced: LocalId, argument: Argument) -> LocalId {
        let ty = match &argument {
            Argument::Value(value) if matches!(value.ty, Type::Entity(_)) => Type::ENTITY,
            Argument::Value(value) => value.ty.clone(),
            Argument::Place(place) => place.ty.clone(),
        };
        let span = self.locals[replaced].span;
        let local = build::declare(&mut self.locals, name, ty, span);
        self.locals[local].mutable = argument.place().is_some();
        self.parameters.push(local);
        self.arguments.push(argument);
        local
    }

    /// Makes a parameter of each value that the place needs of the caller.
    fn take_operands(&mut self, replaced: LocalId, place: &mut Place) {
        let name = self.locals[replaced].name.clone();
        if let Root::OneOf { selector, .. } = &mut place.root {
            let value = Place::new(Root::Local(*selector), Type::Int, place.span).read();
            *selector = self.take(&format!("{name} kind"), replaced, Argument::Value(value));
        }
        for operand in operands(place) {
            let (span, is_handle) = (operand.span, matches!(operand.ty, Type::Entity(_)));
            let name = format!("{name} {}", if is_handle { "entity" } else { "index" });
            let local = self.take(&name, replaced, Argument::Value(build::take(operand)));
            *operand = build::read(&self.locals, local, span);
        }
    }
}

/// Puts a place wherever its parameter stands.
fn substitute(node: NodeMut, places: &[(LocalId, Place)]) {
    if let NodeMut::Place(place, usage) = node
        && let Root::Local(local) = place.root
        && let Some((_, start)) = places.iter().find(|it| it.0 == local)
    {
        let mut start = start.clone();
        start.span = place.span;
        if usage == Usage::Test {
            // Only the place's own steps are in question.
            place.root = Root::Value(Box::new(start.read()));
        } else {
            place.root = start.root;
            place.steps.splice(..0, start.steps);
        }
    }
}
