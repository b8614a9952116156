//! What a constant may be made of. This holds for all of it, whether or not a part is reached.

use crate::check::prelude::*;

impl Checker<'_> {
    /// The error for the first part of the expression that is not constant.
    pub(super) fn not_constant(&self, value: &Expr) -> Option<Diagnostic> {
        let (mut first, mut bound) = (None, HashSet::new());
        value.nodes().for_each(|node| match node {
            _ if first.is_some() => {}
            Node::Expr(expr) => first = self.refused_expr(expr).zip(Some(expr.span)),
            Node::Place(place, _) => first = self.refused_root(place, &bound).zip(Some(place.span)),
            Node::Statement(statement) => first = Some(("a statement".to_owned(), statement.span)),
            Node::Local(local) => drop(bound.insert(*local)),
            Node::Block(_) | Node::Call(_) => {}
        });
        let (what, span) = first?;
        let error = Diagnostic::new(Code::NOT_CONSTANT, span, format!("a constant cannot use {what}"))
            .label("not constant")
            .note("this value is worked out when the program is compiled, from literals, operators, constructors, constants, built-in maths and `dt`")
            .help("work it out in a `fn`, or store it in a resource from a `startup system`");
        Some(error)
    }

    /// A name for the root, if it is not allowed. `bound` are the locals of the expression's `?.`s.
    fn refused_root(&self, place: &Place, bound: &HashSet<LocalId>) -> Option<String> {
        Some(match &place.root {
            Root::Constant(_) | Root::Value(_) => return None,
            Root::Local(local) if bound.contains(local) => return None,
            Root::Local(_) => format!("the variable `{}`", self.first_word(place.span)),
            Root::Resource(id) => {
                let resource = &self.program.resources[*id];
                match resource.kind {
                    ResourceKind::Machine(_) => format!("the machine `{}`", resource.header.name),
                    _ => format!("the resource `{}`", resource.header.name),
                }
            }
            Root::Component { component, .. } => {
                let name = &self.program.components[*component].header.name;
                format!("an entity's `{name}`")
            }
            Root::OneOf { .. } => "an entity's components".to_owned(),
            Root::Sugar(OwnMachine) => "a machine's state".to_owned(),
        })
    }

    /// A name for the expression, if it is not allowed whatever its operands are.
    fn refused_expr(&self, expr: &Expr) -> Option<String> {
        let what = match &expr.kind {
            ExprKind::Int(_)
            | ExprKind::Long(_)
            | ExprKind::Float(_)
            | ExprKind::Double(_)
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
            | ExprKind::Builtin(Builtin::Repeat, _)
            | ExprKind::Sugar(Sugar::Invalid) => return None,
            // The operators `is` and `?.` are matches too.
            ExprKind::Match(subject, _) => match self.first_word(expr.span) {
                _ if subject.span.start == expr.span.start => return None,
                "if" => "`if`",
                "match" => "`match`",
                _ => return None,
            },
            ExprKind::Builtin(builtin, _) => {
                let folds = builtin.row().signatures.iter().any(|it| it.is_const);
                return (!folds).then(|| builtin.row().description());
            }
            ExprKind::Call(call) => match &self.program.functions[call.function].header {
                header if header.synthetic => "a default that is not constant",
                header => &format!("the function `{}`", header.name),
            },
            ExprKind::CallHost { function, .. } => {
                let name = &self.program.externs[*function].header.name;
                &format!("the extern `{name}`")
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
            ExprKind::Sugar(Sugar::Generic(_)) => "a type parameter",
            ExprKind::Sugar(Sugar::NewMachine(_)) => "a machine",
        };
        Some(what.to_owned())
    }

    fn first_word(&self, span: Span) -> &str {
        let mut words = (self.sources.slice(span)).split(|c| !unicode_ident::is_xid_continue(c));
        words.next().unwrap_or_default()
    }
}
