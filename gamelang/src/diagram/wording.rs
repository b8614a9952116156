//! The labels of a diagram, in the program's own words where it has them.

use crate::program::checked::*;
use crate::source::{Sources, Span};

#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
}

/// Something that must hold, and how to say that it does not.
#[derive(Clone)]
pub struct Condition {
    holds: Phrase,
    fails: Phrase,
}

#[derive(Clone)]
struct Phrase {
    text: String,
    /// Beside an `&&`.
    needs_parentheses: bool,
}

impl<'a> Wording<'a> {
    /// Without its guard.
    pub fn trigger(self, state: StateId, trigger: &Trigger) -> String {
        let program = self.program;
        let subject = match trigger {
            Trigger::When(condition) => self.text(condition).to_owned(),
            Trigger::After(ticks) | Trigger::Every(ticks) => self.duration(&ticks.value),
            Trigger::Event { event, .. } => program.event_header(*event).name.clone(),
            Trigger::Run { field, machine } => {
                let ty = &program.machines[*machine].header.name;
                format!("{}: {ty}", self.field(state, *field))
            }
            _ => return trigger.keyword().to_owned(),
        };
        format!("{} {subject}", trigger.keyword())
    }

    pub fn guard(self, trigger: &Trigger) -> Option<Condition> {
        match trigger {
            Trigger::Event { guard, .. } => guard.as_ref().map(|guard| self.condition(guard)),
            _ => None,
        }
    }

    pub fn details(self, target: &Target, over: Option<&Expr>) -> Vec<String> {
        let values = target.values.iter().map(|(state, field, value)| {
            format!("{} = {}", self.field(*state, *field), self.text(value))
        });
        let values = Vec::from_iter(values).join(", ");
        let values = (!values.is_empty()).then(|| format!("with {values}"));
        let over = over.map(|ticks| format!("over {}", self.duration(ticks)));
        values.into_iter().chain(over).collect()
    }

    pub fn condition(self, condition: &Expr) -> Condition {
        let text = self.text(condition);
        match &condition.kind {
            // The checker writes a unit's `if` as a `!` that has no text of its own.
            ExprKind::Unary(Unary::Not, operand) if operand.span == condition.span => {
                self.condition(operand).negated()
            }
            ExprKind::Unary(Unary::Not, operand) if text.starts_with('!') => Condition {
                fails: self.condition(operand).holds,
                ..Condition::new(text.to_owned(), false)
            },
            kind => {
                let needs_parentheses = matches!(kind, ExprKind::Binary(Binary::Or, ..));
                Condition::new(text.to_owned(), needs_parentheses)
            }
        }
    }

    /// A `while true` and a `for … over` have none.
    pub fn loop_condition(self, condition: &Expr, body: &Block) -> Option<Condition> {
        let is_timed = body.statements.first().is_some_and(|it| {
            matches!(
                it.kind,
                StatementKind::Sugar(SugarStatement::Wait(Wait::Round { .. }))
            )
        });
        let is_endless = matches!(condition.kind, ExprKind::Boolean(true));
        (!is_timed && !is_endless).then(|| self.condition(condition))
    }

    pub fn first_line(self, statement: Span) -> String {
        let text = self.sources.slice(statement);
        match text.split_once('\n') {
            Some((first, _)) => format!("{} …", first.trim_end_matches([' ', '\r', '{'])),
            None => text.to_owned(),
        }
    }

    /// There is none for an arm that takes whatever is left.
    pub fn arm(self, subject: &Expr, arm: &Arm) -> Option<Condition> {
        let text = self.text(subject);
        let is_null = || Condition {
            holds: atom(format!("{text} == null")),
            fails: atom(format!("{text} != null")),
        };
        let matches = match &arm.pattern {
            Pattern::Any | Pattern::Bind(_) => None,
            Pattern::Null => Some(is_null()),
            Pattern::Present(inner) if matches!(**inner, Pattern::Any | Pattern::Bind(_)) => {
                Some(is_null().negated())
            }
            pattern => {
                let pattern = self.pattern(pattern, &subject.ty);
                Some(Condition::new(format!("{text} is {pattern}"), false))
            }
        };
        match (matches, arm.guard.as_ref().map(|it| self.condition(it))) {
            (Some(first), Some(second)) => Some(Condition::new(all(&[first, second]), false)),
            (first, second) => first.or(second),
        }
    }

    fn pattern(self, pattern: &Pattern, ty: &Type) -> String {
        let program = self.program;
        let applied = |name: &str, fields: &[Field], parts: &[(usize, Pattern)]| {
            let tested = parts.iter().filter_map(|(index, part)| {
                let field = fields.get(*index)?;
                let part = Some(self.pattern(part, &field.ty)).filter(|part| part != "_")?;
                // A state's variant only wraps its record.
                let is_wrapped = matches!(field.ty, Type::Record(_)) && field.header.synthetic;
                Some(if is_wrapped {
                    part.split_once('(')?.1.strip_suffix(')')?.to_owned()
                } else {
                    format!("{} = {part}", field.header.name)
                })
            });
            match Vec::from_iter(tested).join(", ") {
                tested if tested.is_empty() => name.to_owned(),
                tested => format!("{name}({tested})"),
            }
        };
        match (pattern, ty) {
            (Pattern::Int(value), _) => value.to_string(),
            (Pattern::Boolean(value), _) => value.to_string(),
            (Pattern::Sugar(StringPattern(text)), _) => format!("{text:?}"),
            (Pattern::Null, _) => "null".to_owned(),
            (Pattern::Present(inner), Type::Optional(ty)) => self.pattern(inner, ty),
            (Pattern::Or(choices), _) => {
                Vec::from_iter(choices.iter().map(|it| self.pattern(it, ty))).join(" | ")
            }
            (Pattern::Variant(variant, parts), Type::Enum(id)) => {
                let variant = &program.enums[*id].variants[*variant];
                applied(&variant.header.name, &variant.fields, parts)
            }
            (Pattern::Record(axes), Type::IVec2 | Type::IVec3) => {
                let axes = Vec::from_iter(axes.iter().map(|it| self.pattern(&it.1, &Type::Int)));
                format!("ivec{}({})", axes.len(), axes.join(", "))
            }
            (Pattern::Record(parts), Type::Record(id)) => {
                let record = &program.records[*id];
                applied(record.constructor(), &record.fields, parts)
            }
            _ => "_".to_owned(),
        }
    }

    /// The place of one in seconds takes in its unit.
    fn duration(self, ticks: &Expr) -> String {
        match ticks.kind {
            ExprKind::Builtin(Builtin::SecondsToTicks | Builtin::SecondsToPeriod, _) => {
                self.text(ticks).to_owned()
            }
            _ => format!("{} ticks", self.text(ticks)),
        }
    }

    fn text(self, expr: &Expr) -> &'a str {
        self.sources.slice(expr.span)
    }

    fn field(self, state: StateId, field: usize) -> &'a str {
        &self.program.state_field(state, field).header.name
    }
}

impl Condition {
    /// Stands for those that are left out.
    pub fn ellipsis() -> Self {
        Self::new("…".to_owned(), false)
    }

    pub fn negated(self) -> Self {
        Self {
            holds: self.fails,
            fails: self.holds,
        }
    }

    fn new(text: String, needs_parentheses: bool) -> Self {
        let is_name = (text.chars()).all(|it| it.is_alphanumeric() || matches!(it, '_' | '.'));
        let fails = atom(match is_name {
            true => format!("!{text}"),
            false => format!("!({text})"),
        });
        let holds = Phrase {
            text,
            needs_parentheses,
        };
        Self { holds, fails }
    }
}

/// A trigger, what must hold, and a jump's details, each from a new line and without
/// control characters.
pub fn label(trigger: &str, conditions: &[Condition], details: &[String]) -> Vec<String> {
    let mut parts = vec![trigger.to_owned()];
    parts.extend((!conditions.is_empty()).then(|| format!("if {}", all(conditions))));
    parts.extend_from_slice(details);
    let lines = parts.iter().flat_map(|part| part.lines());
    let lines = lines.map(|line| line.trim().replace(char::is_control, " "));
    lines.filter(|line| !line.is_empty()).collect()
}

fn all(conditions: &[Condition]) -> String {
    let phrases = conditions.iter().map(|it| match &it.holds {
        Phrase {
            text,
            needs_parentheses,
        } if *needs_parentheses && conditions.len() > 1 => format!("({text})"),
        phrase => phrase.text.clone(),
    });
    Vec::from_iter(phrases).join(" && ")
}

fn atom(text: String) -> Phrase {
    let needs_parentheses = false;
    Phrase {
        text,
        needs_parentheses,
    }
}
