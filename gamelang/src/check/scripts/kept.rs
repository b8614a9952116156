//! A state holds what its scripts keep while they wait. So they cannot keep a copy of that state.

use crate::check::prelude::*;

/// The values that the scripts of one state may keep.
struct Kept<'p> {
    program: &'p Program,
    values: Vec<(&'p Type, Span)>,
    called: HashSet<FunctionId>,
    /// Those of `called` that have not been looked into.
    pending: Vec<FunctionId>,
}

pub(super) fn refuse_own_states(program: &Program, sink: &mut Diagnostics) {
    let kept =
        Arena::<StateId, _>::from_iter(program.states.values().map(|it| Kept::by(it, program)));
    for (state, values) in kept.iter() {
        let mut seen = HashSet::new();
        let holds_state = values.iter().find(|(ty, _)| {
            let mut pending = vec![*ty];
            while let Some(ty) = pending.pop() {
                match program.state_of(ty) {
                    Some(other) if other == state => return true,
                    _ if !seen.insert(ty) => continue,
                    other => pending.extend(other.iter().flat_map(|it| &kept[*it]).map(|it| it.0)),
                }
                pending.extend(
                    ty.inner()
                        .chain(program.fields_of(ty).into_iter().map(|it| &it.ty)),
                );
            }
            false
        });
        if let Some((_, span)) = holds_state {
            let header = &program.states[state].header;
            let message = format!(
                "`{}` would contain itself, since its script stores this",
                program.path_name(state)
            );
            (sink.emit(Code::TYPE_CONTAINS_ITSELF, *span, message))
                .related(header.span, "declared here")
                .help("keep only the fields that you need, or work with the copy in a `fn`");
        }
    }
}

impl<'p> Kept<'p> {
    fn by(state: &'p State, program: &'p Program) -> Vec<(&'p Type, Span)> {
        let (values, called, pending) = Default::default();
        let mut kept = Self {
            program,
            values,
            called,
            pending,
        };
        for member in (state.members.iter()).filter(|it| matches!(it.trigger, Trigger::Script(_))) {
            kept.search(Node::Block(&member.action), &member.locals);
        }
        while let Some(id) = kept.pending.pop() {
            kept.search(
                Node::Block(&program.functions[id].body),
                &program.functions[id].locals,
            );
        }
        kept.values
    }

    /// Notes the node's variables and what it works out ahead of a wait, and tells if it waits.
    fn search(&mut self, node: Node<'p, Checked>, locals: &'p Locals) -> bool {
        let mut waits = self.program.waits(node);
        let mut inner = Vec::new();
        node.children(&mut |it| inner.push(it));
        if let Node::Expr(expr) = node
            && let (true, ExprKind::Call(call)) = (waits, &expr.kind)
        {
            self.pending
                .extend(self.called.insert(call.function).then_some(call.function));
            inner = Vec::from_iter(node.operands().into_iter().map(Node::Expr));
        }
        // A `match` is done with its subject when an arm begins.
        let is_match = matches!(node, Node::Expr(it) if matches!(it.kind, ExprKind::Match(..)));
        for child in inner.into_iter().rev() {
            match child {
                // After an edit a script may go on anywhere, so any variable can be stored.
                Node::Local(it) => self.values.push((&locals[*it].ty, locals[*it].span)),
                Node::Expr(it) if waits && !is_match => self.values.push((&it.ty, it.span)),
                _ => {}
            }
            waits |= self.search(child, locals);
        }
        if let (true, Node::Expr(value)) = (waits, node) {
            self.values.push((&value.ty, value.span));
        }
        waits
    }
}
