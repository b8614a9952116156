//! Points a machine's code at where its states are: in storage, or in the locals of those being built.

use crate::program::checked::*;
use crate::program::visit::{Rewrite, rewrite};

/// Replaces each [`OwnMachine`].
pub struct Redirect<'a> {
    pub program: &'a Program,
    /// Where the machine is. Absent while all of it is being built.
    pub root: Option<&'a Place>,
    /// From the root down, the states that the code belongs to.
    pub path: &'a [StateId],
    /// How many of `path` are stored. The others are being built.
    pub stored: usize,
    /// The fields so far of those being built.
    pub computed: &'a [(StateId, usize, LocalId)],
}

impl Redirect<'_> {
    /// How far down the path the steps lead, and the steps that remain from that state.
    fn follow<'s>(&self, mut steps: &'s [Step]) -> (usize, &'s [Step]) {
        for (depth, pair) in self.path.windows(2).enumerate() {
            let layout = self.program.states[pair[0]].layout;
            let children = layout.children.map(|(field, _)| field);
            let child = self.program.variant_of(pair[1]);
            steps = match steps {
                [Step::Kept(variant), rest @ ..] if *variant == child => rest,
                [Step::Field(field), Step::Variant(variant), rest @ ..]
                    if Some(*field) == children && *variant == child =>
                {
                    rest
                }
                _ => return (depth, steps),
            };
        }
        (self.path.len() - 1, steps)
    }

    /// The local for the field that the steps begin with, in a state that is being built.
    fn built_field(&self, state: StateId, steps: &[Step]) -> Option<LocalId> {
        let Step::Field(field) = steps.first()? else {
            return None;
        };
        let mut computed = self.computed.iter();
        Some(computed.find(|it| (it.0, it.1) == (state, *field))?.2)
    }

    /// What is read from a state that is being built, other than a field that it already has.
    fn unborn(&self, state: StateId, steps: &[Step], place: &Place) -> Expr {
        let layout = self.program.states[state].layout;
        match steps {
            [Step::Field(field)] if *field == layout.age => build::int(0, place.span),
            [Step::Field(field)] if Some(*field) == layout.progress => {
                build::null(place.ty.clone(), place.span)
            }
            _ => {
                let name = self.program.path_name(state);
                let fault = build::fail(Failure::InactiveState, name, place.span);
                build::failing(vec![fault], place.ty.clone(), place.span)
            }
        }
    }
}

impl Rewrite<Checked> for Redirect<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        if let ExprKind::Exists(place) = &expr.kind
            && matches!(place.root, Root::Sugar(OwnMachine))
            && let (depth, rest) = self.follow(&place.steps)
            && depth >= self.stored
            && self.built_field(self.path[depth], rest).is_none()
        {
            expr.kind = ExprKind::Boolean(rest.is_empty());
        }
        rewrite::walk_expr(self, expr);
    }

    fn place(&mut self, place: &mut Place, usage: Usage) {
        rewrite::walk_place(self, place, usage);
        if !matches!(place.root, Root::Sugar(OwnMachine)) {
            return;
        }
        let (depth, rest) = self.follow(&place.steps);
        let state = self.path[depth];
        (place.root, place.steps) = if let Some(root) = self.root.filter(|_| depth < self.stored) {
            (root.root.clone(), [&root.steps[..], &place.steps].concat())
        } else if let Some(local) = self.built_field(state, rest) {
            (Root::Local(local), rest[1..].to_vec())
        } else {
            let value = self.unborn(state, rest, place);
            (Root::Value(Box::new(value)), Vec::new())
        };
    }
}
