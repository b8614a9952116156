//! What a constant may be made of. This holds for all of it, whether or not a part is reached.

use super::Stop;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Builtin, Checked, Expr, ExprKind, LocalId, OwnMachine, Place, Program, ResourceKind, Root,
    Statement, Sugar, Type,
};
use crate::program::visit::{Usage, Visit, read};
use crate::source::{Sources, Span};

/// What is found in an expression that is allowed.
pub(super) struct Survey {
    /// The checker gives `?.` a local.
    pub has_locals: bool,
}

pub(super) fn survey(program: &Program, sources: &Sources, expr: &Expr) -> Result<Survey, Stop> {
    let mut surveyor = Surveyor {
        program,
        sources,
        bound: Vec::new(),
        is_invalid: false,
        refusal: None,
    };
    surveyor.expr(expr);
    match surveyor.refusal {
        Some((span, what)) => Err(not_constant(span, &what).into()),
        None if surveyor.is_invalid => Err(Stop::Reported),
        None => Ok(Survey {
            has_locals: !surveyor.bound.is_empty(),
        }),
    }
}

fn not_constant(span: Span, what: &str) -> Diagnostic {
    let message = format!("a constant cannot use {what}");
    Diagnostic::new(Code::NOT_CONSTANT, span, message)
        .label("not constant")
        .note("this value is worked out when the program is compiled, from literals, operators, constructors, constants, built-in maths and `dt`")
        .help("work it out in a `fn`, or store it in a resource from a `startup system`")
}

struct Surveyor<'a> {
    program: &'a Program,
    sources: &'a Sources,
    bound: Vec<LocalId>,
    is_invalid: bool,
    /// The first thing that is not allowed.
    refusal: Option<(Span, String)>,
}

impl Visit<Checked> for Surveyor<'_> {
    fn expr(&mut self, expr: &Expr) {
        self.is_invalid |=
            expr.ty == Type::Invalid || matches!(expr.kind, ExprKind::Sugar(Sugar::Invalid));
        match self.objection(expr) {
            Some(what) => self.refuse(expr.span, what),
            None => read::walk_expr(self, expr),
        }
    }

    fn statement(&mut self, statement: &Statement) {
        self.refuse(statement.span, "a statement".to_owned());
    }

    fn place(&mut self, place: &Place, usage: Usage) {
        let what = match &place.root {
            Root::Constant(_) | Root::Value(_) => return read::walk_place(self, place, usage),
            Root::Local(local) if self.bound.contains(local) => {
                return read::walk_place(self, place, usage);
            }
            Root::Local(_) => format!("the variable `{}`", self.first_word(place.span)),
            Root::Resource(id) => {
                let resource = &self.program.resources[*id];
                match resource.kind {
                    ResourceKind::Machine(_) => format!("the machine `{}`", resource.header.name),
                    _ => format!("the resource `{}`", resource.header.name),
                }
            }
            Root::Component { component, .. } => {
                format!(
                    "an entity's `{}`",
                    self.program.components[*component].header.name
                )
            }
            Root::OneOf { .. } => "an entity's components".to_owned(),
            Root::Sugar(OwnMachine) => "a machine's state".to_owned(),
        };
        self.refuse(place.span, what);
    }

    fn local(&mut self, local: &LocalId) {
        self.bound.push(*local);
    }
}

impl Surveyor<'_> {
    fn refuse(&mut self, span: Span, what: String) {
        self.refusal.get_or_insert((span, what));
    }

    /// A name for the expression, if it is not allowed whatever its operands are.
    fn objection(&self, expr: &Expr) -> Option<String> {
        let what = match &expr.kind {
            ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::Boolean(_)
            | ExprKind::String(_)
            | ExprKind::Null
            | ExprKind::Read(_)
            | ExprKind::Exists(_)
            | ExprKind::Unary(..)
            | ExprKind::Binary(..)
            | ExprKind::Coalesce(..)
            | ExprKind::Record(_)
            | ExprKind::Variant(..)
            | ExprKind::List(_)
            | ExprKind::Map(_)
            | ExprKind::Format(_)
            | ExprKind::Block(_)
            | ExprKind::Sugar(Sugar::Invalid) => return None,
            // The operators `is` and `?.` are matches too.
            ExprKind::Match(subject, _) => match self.first_word(expr.span) {
                _ if subject.span.start == expr.span.start => return None,
                "if" => "`if`",
                "match" => "`match`",
                _ => return None,
            },
            ExprKind::Builtin(builtin, _) => return builtin_objection(*builtin),
            ExprKind::Call(call) => {
                let header = &self.program.functions[call.function].header;
                if !header.synthetic {
                    return Some(format!("the function `{}`", header.name));
                }
                "a default that is not constant"
            }
            ExprKind::CallHost { function, .. } => {
                return Some(format!(
                    "the extern `{}`",
                    self.program.externs[*function].header.name
                ));
            }
            ExprKind::If(..) => "`if`",
            ExprKind::SelfEntity => "`self`",
            ExprKind::Mutate(..) => "a method that changes a collection",
            ExprKind::Rule(_) => "a method that takes a rule",
            ExprKind::Spawn(_) | ExprKind::Sugar(Sugar::SpawnWith { .. }) => "`spawn`",
            ExprKind::Query(_, None) | ExprKind::Sugar(Sugar::Select(_, None)) => "`query`",
            ExprKind::Query(..) | ExprKind::Sugar(Sugar::Select(..)) => "`near`",
            ExprKind::Test(..) => "a test's command",
            ExprKind::Sugar(Sugar::Has(..)) => "`has`",
            ExprKind::Sugar(Sugar::Narrow(..)) => "an entity",
            ExprKind::Sugar(Sugar::NewMachine(_)) => "a machine",
        };
        Some(what.to_owned())
    }

    fn first_word(&self, span: Span) -> &str {
        let mut words = self
            .sources
            .slice(span)
            .split(|c| !unicode_ident::is_xid_continue(c));
        words.next().unwrap_or_default()
    }
}

fn builtin_objection(builtin: Builtin) -> Option<String> {
    let is_const = builtin.row().signatures.iter().any(|it| it.is_const);
    (!is_const && builtin != Builtin::Repeat).then(|| builtin.row().description())
}
