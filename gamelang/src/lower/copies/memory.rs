//! Which collections a value may share, and which ones code may change in place.
//!
//! Both are rough. A wrong guess costs a needless drop or a needless copy, and never a result.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::BitOrAssign;

use gamelang_builtins::table::Work;

use crate::graph;
use crate::program::visit::{Visit, read};
use crate::program::*;

/// The bits of `roots` for resources and components. Locals have the others.
const SHARED: u64 = !0 << 32;

/// The collections of some types that lie under some roots. Several of each may share a bit.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    pub types: u64,
    pub roots: u64,
}

/// What is known of the whole program.
pub struct Summary {
    /// What each function changes in resources and components, through its calls too.
    functions: Arena<FunctionId, Memory>,
    /// The collections in each record and enum.
    contents: RefCell<HashMap<Type, u64>>,
}

/// What is known of one function.
pub struct Survey<'a> {
    pub program: &'a Program,
    summary: &'a Summary,
    pub locals: &'a mut Locals,
    /// The roots that each local's value may have been copied from.
    sources: HashMap<LocalId, u64>,
}

impl Memory {
    pub fn meets(self, other: Self) -> bool {
        self.types & other.types != 0 && self.roots & other.roots != 0
    }
}

impl BitOrAssign for Memory {
    fn bitor_assign(&mut self, other: Self) {
        self.types |= other.types;
        self.roots |= other.roots;
    }
}

impl Summary {
    pub fn of(program: &Program) -> Self {
        let (functions, contents) = (program.functions.beside(), RefCell::default());
        let mut summary = Self {
            functions,
            contents,
        };
        let function = |index| &program.functions[FunctionId::new(index)];
        let callees = |caller| function(caller).body.calls().map(|it| it.function.index());
        for group in graph::strongly_connected(program.functions.len(), callees) {
            let mut found = Memory::default();
            for member in group.iter().map(|it| function(*it)) {
                let mut changes = Changes::new(program, &summary, &member.locals, SHARED);
                changes.block(&member.body);
                found |= changes.found;
            }
            (group.iter()).for_each(|it| summary.functions[FunctionId::new(*it)] = found);
        }
        summary
    }

    /// The bits of the type, if it is a collection, and of all the collections in it.
    fn contents(&self, program: &Program, ty: &Type) -> u64 {
        let within = |ty| self.contents(program, ty);
        match ty {
            Type::Optional(inner) | Type::List(inner) => bit(ty) | within(inner),
            Type::Map(key, value) => bit(ty) | within(key) | within(value),
            Type::Record(_) | Type::Enum(_) if !program.is_extern(ty) => {
                if let Some(known) = self.contents.borrow().get(ty) {
                    return *known;
                }
                let fields = program.fields_of(ty);
                let all = fields.iter().fold(0, |all, field| all | within(&field.ty));
                self.contents.borrow_mut().insert(ty.clone(), all);
                all
            }
            _ => bit(ty),
        }
    }
}

impl<'a> Survey<'a> {
    pub fn new(program: &'a Program, summary: &'a Summary, locals: &'a mut Locals) -> Self {
        Self {
            program,
            summary,
            locals,
            sources: HashMap::new(),
        }
    }

    pub fn contents(&self, ty: &Type) -> u64 {
        self.summary.contents(self.program, ty)
    }

    pub fn note_source(&mut self, local: LocalId, roots: u64) {
        if roots != 0 && self.contents(&self.locals[local].ty) != 0 {
            *self.sources.entry(local).or_default() |= roots;
        }
    }

    /// What the local may share with other places.
    pub fn held_by(&self, local: LocalId) -> Memory {
        (self.sources.get(&local)).map_or_else(Memory::default, |roots| Memory {
            types: self.contents(&self.locals[local].ty),
            roots: roots & !root_bit(&Root::Local(local)),
        })
    }

    /// What the value may share with any place.
    pub fn shared_by(&self, value: &Expr) -> Memory {
        let mut sources = Sources(self, 0);
        sources.expr(value);
        Memory {
            types: self.contents(&value.ty),
            roots: sources.1,
        }
    }

    /// What the code that `visit` walks may change in place.
    pub fn changed_by(&self, visit: impl FnOnce(&mut Changes)) -> Changes<'_> {
        let mut changes = Changes::new(self.program, self.summary, self.locals, !0);
        visit(&mut changes);
        changes
    }
}

/// The bit of a collection's type. What its handles are known to have makes no difference.
pub fn bit(ty: &Type) -> u64 {
    fn code(ty: &Type) -> usize {
        match ty {
            Type::Optional(inner) => code(inner),
            Type::List(inner) => (code(inner) * 5 + 1) % 61,
            Type::Map(_, value) => (code(value) * 7 + 2) % 61,
            Type::Record(id) => 5 + 2 * id.index(),
            Type::Enum(id) => 6 + 2 * id.index(),
            Type::Entity(_) => 4,
            Type::Float => 3,
            Type::String => 62,
            _ => 0,
        }
    }

    match ty {
        Type::String | Type::List(_) | Type::Map(..) => 1 << code(ty),
        _ => 0,
    }
}

fn root_bit(root: &Root) -> u64 {
    match root {
        Root::Local(local) => 1 << (local.index() % 32),
        Root::Resource(resource) => 1 << (32 + resource.index() % 16),
        Root::Component { component, .. } => 1 << (48 + component.index() % 16),
        Root::OneOf { places, .. } => places.iter().fold(0, |all, it| all | root_bit(&it.root)),
        Root::Constant(_) | Root::Value(_) => 0,
        Root::Sugar(never) => match *never {},
    }
}

/// Finds the roots that a value is made from.
struct Sources<'s>(&'s Survey<'s>, u64);

impl Visit for Sources<'_> {
    fn expr(&mut self, expr: &Expr) {
        let is_new = match &expr.kind {
            ExprKind::Rule(rule) => matches!(rule.kind, RuleKind::Filter | RuleKind::Map),
            ExprKind::Builtin(builtin, _) => {
                matches!(
                    builtin.row().work,
                    Some(Work::Copy | Work::Build(_) | Work::Transform(_))
                )
            }
            ExprKind::Binary(..) | ExprKind::Format(_) => true,
            _ => false,
        };
        let own = if is_new { bit(&expr.ty) } else { 0 };
        if self.0.contents(&expr.ty) != own {
            read::walk_expr(self, expr);
        }
    }

    fn place(&mut self, place: &Place, usage: Usage) {
        self.1 |= root_bit(&place.root);
        match &place.root {
            Root::Local(local) => self.1 |= self.0.sources.get(local).unwrap_or(&0),
            Root::Value(_) => read::walk_place(self, place, usage),
            _ => {}
        }
    }

    fn call(&mut self, call: &Call) {
        self.1 |= SHARED;
        read::walk_call(self, call);
    }
}

/// Finds what code changes in place.
pub struct Changes<'s> {
    program: &'s Program,
    summary: &'s Summary,
    locals: &'s Locals,
    /// The roots that count.
    roots: u64,
    pub found: Memory,
    /// Of that, what is changed on a way that may lead to another round of the loop around it.
    pub staying: Memory,
    /// The code at hand ends in leaving that loop.
    is_leaving: bool,
    inner_loops: usize,
}

impl<'s> Changes<'s> {
    fn new(program: &'s Program, summary: &'s Summary, locals: &'s Locals, roots: u64) -> Self {
        Self {
            program,
            summary,
            locals,
            roots,
            found: Memory::default(),
            staying: Memory::default(),
            is_leaving: false,
            inner_loops: 0,
        }
    }

    fn note(&mut self, changed: Memory) {
        self.found |= changed;
        if !self.is_leaving {
            self.staying |= changed;
        }
    }

    /// A write changes each collection on the way to the place, and these `types` in it.
    fn write(&mut self, place: &Place, mut types: u64) {
        if place.has_index() {
            let steps = self.program.typed_steps(self.locals, place);
            steps.iter().for_each(|(ty, _)| types |= bit(ty));
        }
        let roots = root_bit(&place.root) & self.roots;
        if types != 0 && roots != 0 {
            self.note(Memory { types, roots });
        }
        read::walk_place(self, place, Usage::Read);
    }
}

impl Visit for Changes<'_> {
    fn block(&mut self, block: &Block) {
        let was_leaving = self.is_leaving;
        self.is_leaving |= block
            .statements
            .last()
            .is_some_and(|last| match &last.kind {
                StatementKind::Break(label) => label.depth >= self.inner_loops,
                StatementKind::Continue(label) => label.depth > self.inner_loops,
                _ => matches!(last.kind, StatementKind::Return(_)),
            });
        read::walk_block(self, block);
        self.is_leaving = was_leaving;
    }

    fn statement(&mut self, statement: &Statement) {
        let node = Node::Statement(statement);
        if let Some((place, operator, value)) = node.assignment() {
            self.write(place, operator.map_or(0, |_| bit(&place.ty)));
            return self.expr(value);
        }
        let outer = self.inner_loops;
        self.inner_loops += usize::from(node.is_loop());
        read::walk_statement(self, statement);
        self.inner_loops = outer;
    }

    fn expr(&mut self, expr: &Expr) {
        let ExprKind::Mutate(_, place, arguments) = &expr.kind else {
            return read::walk_expr(self, expr);
        };
        self.write(place, bit(&place.ty));
        arguments.iter().for_each(|argument| self.expr(argument));
    }

    fn place(&mut self, place: &Place, usage: Usage) {
        match usage {
            Usage::Write => self.write(place, self.summary.contents(self.program, &place.ty)),
            Usage::Read | Usage::Test => read::walk_place(self, place, usage),
        }
    }

    fn call(&mut self, call: &Call) {
        self.note(self.summary.functions[call.function]);
        read::walk_call(self, call);
    }
}
