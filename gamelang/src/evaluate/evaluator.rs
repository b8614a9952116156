//! Evaluates an expression that a constant may hold, within bounds on time and memory.

use std::collections::HashMap;

use gamelang_builtins::Cause;
use gamelang_builtins::text::Format;

use super::value::{Items, Value, key_order};
use super::{Known, Stop, operations, text};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Arm, Binary, Block, ConstantId, Expr, ExprKind, LocalId, Pattern, Piece, Place, Program, Root,
    Step, StringPattern,
};
use crate::source::Span;

/// How many elements and bytes a program's constants may join, compare and turn into text. All
/// other work is in proportion to the source.
const MAX_WORK: u64 = 8_000_000;

/// The most values and bytes in one constant, which the game may have to hold.
const MAX_WEIGHT: u64 = 64_000_000;

/// The most values and bytes in a constant that has to be written out as a literal.
const MAX_WRITTEN: u64 = 100_000;

pub(super) struct Evaluator<'a> {
    program: &'a Program,
    known: &'a mut Known,
    /// The constants that are being worked out, outermost first.
    open: Vec<ConstantId>,
    locals: HashMap<LocalId, Value>,
    /// The work that `known` does not count.
    work: u64,
}

impl<'a> Evaluator<'a> {
    pub fn new(program: &'a Program, known: &'a mut Known) -> Self {
        let tick_rate = program.settings.tick_rate;
        if known.tick_rate != tick_rate {
            *known = Known {
                tick_rate,
                ..Known::default()
            };
        }
        Self {
            program,
            known,
            open: Vec::new(),
            locals: HashMap::new(),
            work: 0,
        }
    }

    pub fn expr(&mut self, expr: &Expr) -> Result<Value, Stop> {
        let span = expr.span;
        let value = match &expr.kind {
            ExprKind::Int(n) => Value::Int(*n),
            ExprKind::Float(x) => Value::Float(*x),
            ExprKind::Boolean(b) => Value::Boolean(*b),
            ExprKind::String(text) => Value::String(text.as_str().into()),
            ExprKind::Null => Value::Null,
            ExprKind::Read(place) => self.read(place)?.map_err(|cause| fault(&cause, span))?,
            ExprKind::Exists(place) => Value::Boolean(self.read(place)?.is_ok()),
            ExprKind::Unary(operator, operand) => {
                settle(operations::unary(*operator, self.expr(operand)?), span)?
            }
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, span)?,
            ExprKind::Coalesce(left, right) => match self.expr(left)? {
                Value::Null => self.expr(right)?,
                value => value,
            },
            ExprKind::Record(fields) => Value::Record(self.fields(fields)?),
            ExprKind::Variant(index, fields) => Value::Variant(*index as u32, self.fields(fields)?),
            ExprKind::List(elements) => Value::List(self.all(elements)?),
            ExprKind::Map(entries) => self.map(entries)?,
            ExprKind::Format(pieces) => self.format(pieces, span)?,
            ExprKind::Builtin(builtin, arguments) => {
                let arguments: Vec<_> = self.all(arguments)?;
                settle(
                    operations::builtin(*builtin, &arguments, self.program.settings),
                    span,
                )?
            }
            ExprKind::Block(block) => self.block(block)?,
            ExprKind::Match(subject, arms) => self.choose(subject, arms)?,
            // The rest is refused where it is written.
            _ => return Err(Stop::Reported),
        };
        if value.weight() > MAX_WEIGHT {
            return Err(too_large(
                span,
                format!("it holds more than {MAX_WEIGHT} values in all"),
            ));
        }
        Ok(value)
    }

    /// Makes sure that the value can be written out in full.
    pub fn spend_on_writing_out(&mut self, value: &Value, span: Span) -> Result<(), Stop> {
        if value.weight() > MAX_WRITTEN {
            return Err(too_large(
                span,
                format!("with `?.` it may hold {MAX_WRITTEN} values"),
            ));
        }
        self.spend(value.weight(), span)
    }

    fn spend(&mut self, work: u64, span: Span) -> Result<(), Stop> {
        self.work = self.work.saturating_add(work);
        if self.work.saturating_add(self.known.work) <= MAX_WORK {
            return Ok(());
        }
        let limit = format!(
            "a program's constants may join, compare and format {MAX_WORK} elements and characters"
        );
        Err(too_large(span, limit))
    }

    fn all<All: FromIterator<Value>>(&mut self, exprs: &[Expr]) -> Result<All, Stop> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn block(&mut self, block: &Block) -> Result<Value, Stop> {
        self.expr(block.value.as_deref().ok_or(Stop::Reported)?)
    }

    fn binary(
        &mut self,
        operator: Binary,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Result<Value, Stop> {
        let left = self.expr(left)?;
        if let (Binary::And, Value::Boolean(false)) | (Binary::Or, Value::Boolean(true)) =
            (operator, &left)
        {
            return Ok(left);
        }
        let right = self.expr(right)?;
        let work = match (operator, &left, &right) {
            (Binary::Add, Value::List(a), Value::List(b)) => (a.len() + b.len()) as u64,
            (Binary::Add, Value::String(a), Value::String(b)) => (a.len() + b.len()) as u64,
            _ => left.weight().min(right.weight()) - 1,
        };
        self.spend(work, span)?;
        settle(operations::binary(operator, &left, &right), span)
    }

    fn fields(&mut self, fields: &[(usize, Expr)]) -> Result<Items, Stop> {
        let mut values = Vec::new();
        for (index, field) in fields {
            values.push((*index, self.expr(field)?));
        }
        values.sort_by_key(|(index, _)| *index);
        Ok(values.into_iter().map(|(_, value)| value).collect())
    }

    fn map(&mut self, written: &[(Expr, Expr)]) -> Result<Value, Stop> {
        let mut entries = Vec::new();
        for (key, value) in written {
            let entry = [self.expr(key)?, self.expr(value)?];
            self.spend(entry[0].weight() - 1, key.span)?;
            entries.push(entry);
        }
        // The sort is stable, so this keeps the last entry that was written for each key.
        entries.reverse();
        entries.sort_by(|[a, _], [b, _]| key_order(a, b));
        entries.dedup_by(|[a, _], [b, _]| a == b);
        Ok(Value::Map(entries.into_iter().flatten().collect()))
    }

    fn format(&mut self, pieces: &[Piece], span: Span) -> Result<Value, Stop> {
        let mut whole = String::new();
        for piece in pieces {
            match *piece {
                Piece::Text(ref text) => whole.push_str(text),
                Piece::Value {
                    value: ref expr,
                    width,
                    zero_padded: zeros,
                    precision,
                } => {
                    let value = self.expr(expr)?;
                    let format = Format {
                        width: width.unwrap_or(0),
                        zeros,
                        precision,
                    };
                    let room = MAX_WORK.saturating_sub(self.work + self.known.work);
                    let text = text::text(self.program, &value, &expr.ty, format, room as usize);
                    self.spend(
                        text.as_ref().map_or(u64::MAX, |text| text.len() as u64),
                        span,
                    )?;
                    whole.extend(text);
                }
            }
        }
        Ok(Value::String(whole.into()))
    }

    fn choose(&mut self, subject: &Expr, arms: &[Arm]) -> Result<Value, Stop> {
        let subject = self.expr(subject)?;
        for arm in arms {
            if self.matches(&arm.pattern, &subject)
                && match &arm.guard {
                    Some(guard) => self.expr(guard)? == Value::Boolean(true),
                    None => true,
                }
            {
                return self.block(&arm.body);
            }
        }
        Err(Stop::Reported)
    }

    fn matches(&mut self, pattern: &Pattern, value: &Value) -> bool {
        match (pattern, value) {
            (Pattern::Any, _) | (Pattern::Null, Value::Null) => true,
            (Pattern::Bind(local), _) => {
                self.locals.insert(*local, value.clone());
                true
            }
            (Pattern::Or(choices), _) => choices.iter().any(|choice| self.matches(choice, value)),
            (Pattern::Present(inner), _) => *value != Value::Null && self.matches(inner, value),
            (Pattern::Int(a), Value::Int(b)) => a == b,
            (Pattern::Boolean(a), Value::Boolean(b)) => a == b,
            (Pattern::Sugar(StringPattern(a)), Value::String(b)) => **a == **b,
            (Pattern::Variant(a, _), Value::Variant(b, _)) if *a != *b as usize => false,
            (Pattern::Variant(_, patterns), Value::Variant(_, fields))
            | (Pattern::Record(patterns), Value::Record(fields)) => {
                patterns.iter().all(|(index, pattern)| {
                    fields
                        .get(*index)
                        .is_some_and(|field| self.matches(pattern, field))
                })
            }
            _ => false,
        }
    }

    /// The inner error is that of a step that cannot be taken.
    fn read(&mut self, place: &Place) -> Result<Result<Value, Cause>, Stop> {
        let mut value = match &place.root {
            Root::Constant(id) => self.constant(*id)?,
            Root::Value(value) => self.expr(value)?,
            Root::Local(local) => self.locals.get(local).ok_or(Stop::Reported)?.clone(),
            _ => return Err(Stop::Reported),
        };
        for step in &place.steps {
            let next = match (step, &value) {
                (Step::Field(index), Value::Record(fields)) => fields.get(*index).cloned(),
                (Step::Field(axis), Value::Vec2(v)) => v.get(*axis).copied().map(Value::Float),
                (Step::Field(axis), Value::Vec3(v)) => v.get(*axis).copied().map(Value::Float),
                (Step::Unwrap, Value::Null) => return Ok(Err(Cause::Null)),
                (Step::Unwrap, _) => continue,
                (Step::Index(index), _) => match self.element(&value, index)? {
                    Ok(element) => Some(element),
                    Err(cause) => return Ok(Err(cause)),
                },
                (Step::Variant(wanted), Value::Variant(held, _)) if *wanted != *held as usize => {
                    return Ok(Err(Cause::MissingComponent("variant of that name".into())));
                }
                (Step::Variant(_), Value::Variant(_, fields)) => fields.get(0).cloned(),
                _ => None,
            };
            value = next.ok_or(Stop::Reported)?;
        }
        Ok(Ok(value))
    }

    fn element(&mut self, collection: &Value, index: &Expr) -> Result<Result<Value, Cause>, Stop> {
        match (collection, self.expr(index)?) {
            (Value::List(elements), Value::Int(index)) => {
                let element = usize::try_from(index)
                    .ok()
                    .and_then(|index| elements.get(index));
                Ok(element.cloned().ok_or(Cause::BadIndex {
                    index,
                    length: elements.len() as i32,
                }))
            }
            (Value::Map(items), key) => {
                self.spend(key.weight() - 1, index.span)?;
                let entries = items.entries();
                let found = entries.binary_search_by(|[other, _]| key_order(other, &key));
                Ok(found
                    .map(|position| entries[position][1].clone())
                    .map_err(|_| {
                        let text =
                            text::text(self.program, &key, &index.ty, Format::default(), 200);
                        Cause::BadKey(text.unwrap_or_else(|| "…".to_owned()).into())
                    }))
            }
            _ => Err(Stop::Reported),
        }
    }

    /// Each constant was evaluated when it was checked, which left those that it needs in `known`.
    /// So this does not go deep, however long a chain of constants is.
    fn constant(&mut self, id: ConstantId) -> Result<Value, Stop> {
        if let Some(value) = self.known.values.get(&id) {
            return Ok(value.clone());
        }
        // The checker reports a constant that depends on itself.
        if self.open.contains(&id) {
            return Err(Stop::Reported);
        }
        self.open.push(id);
        let before = self.work;
        let value = self.expr(&self.program.constants[id].value)?;
        self.open.pop();
        self.known.work += std::mem::replace(&mut self.work, before) - before;
        self.known.values.insert(id, value.clone());
        Ok(value)
    }
}

fn settle(outcome: Option<Result<Value, Cause>>, span: Span) -> Result<Value, Stop> {
    outcome
        .ok_or(Stop::Reported)?
        .map_err(|cause| fault(&cause, span))
}

fn fault(cause: &Cause, span: Span) -> Stop {
    Diagnostic::new(
        Code::FAULT_IN_CONSTANT,
        span,
        format!("this constant faults: {cause}"),
    )
    .help("change the values that this operation is given")
    .into()
}

fn too_large(span: Span, limit: String) -> Stop {
    Diagnostic::new(Code::CONSTANT_TOO_LARGE, span, "this constant is too large")
        .note(limit)
        .help("keep the value in a resource, and build it in a `startup system`")
        .into()
}
