//! Folds a constant expression to a [`Literal`], within bounds on time and memory.
//!
//! It only puts literals together and takes them apart. Whatever computes is a row of the table of
//! built-ins, whose code a running game calls too.

use gamelang_builtins::{Cause, MAX_LENGTH, Plain};

use super::literal::{Items, Literal};
use crate::check::prelude::*;

/// How many elements and bytes a program's constants may join, compare and turn into text. All
/// other work is in proportion to the source.
const MAX_WORK: u64 = 8_000_000;

/// The most values and bytes in one constant, which the game may have to hold.
const MAX_WEIGHT: u64 = 64_000_000;

/// The most values and bytes in a constant that has to be written out as a literal.
const MAX_WRITTEN: u64 = 100_000;

/// The most values in a record or variant for which a literal is the best code.
const SMALL: usize = 32;

const TRUE: Literal = Literal::Plain(Plain::Boolean(true));

/// The program's constants, so that each is folded once however many use it.
#[derive(Default)]
pub(in crate::check) struct Cache {
    literals: HashMap<ConstantId, Literal>,
    /// What `dt` came from when they were folded.
    tick_rate: i32,
    /// The work that they took, which bounds the memory that they hold.
    work: u64,
}

pub(super) struct Folder<'a> {
    program: &'a Program,
    cache: &'a mut Cache,
    locals: HashMap<LocalId, Literal>,
    /// The work that the cache does not count.
    work: u64,
}

/// Why an expression has no value.
pub(super) enum Stop {
    /// The checker has reported an error in it or in something that it uses.
    Reported,
    /// The expression at hand makes an error of it.
    Fault(Cause),
    Error(Box<Diagnostic>),
}

type Folded<T = Literal> = Result<T, Stop>;

impl<'a> Folder<'a> {
    pub fn new(program: &'a Program, cache: &'a mut Cache) -> Self {
        if cache.tick_rate != program.settings.tick_rate {
            *cache = Cache::default();
            cache.tick_rate = program.settings.tick_rate;
        }
        Self {
            program,
            cache,
            locals: HashMap::new(),
            work: 0,
        }
    }

    /// The code to keep, which has no locals. It is a literal if that is small. Otherwise it stays
    /// as it was written, so that `[0; 1_000_000]` stays short.
    pub fn simplify(mut self, expr: &Expr, has_locals: bool) -> Folded<Expr> {
        let literal = self.fold(expr)?;
        if has_locals {
            if literal.weight() > MAX_WRITTEN {
                let limit = format!("with `?.` it may hold {MAX_WRITTEN} values");
                return Err(too_large(expr.span, limit));
            }
            self.spend(literal.weight(), expr.span)?;
        } else if literal.fit(SMALL).is_none() {
            return Ok(expr.clone());
        }
        (literal.code(self.program, &expr.ty, expr.span)).ok_or(Stop::Reported)
    }

    fn fold(&mut self, expr: &Expr) -> Folded {
        match self.node(expr) {
            Ok(literal) if literal.weight() > MAX_WEIGHT => {
                let limit = format!("it holds more than {MAX_WEIGHT} values in all");
                Err(too_large(expr.span, limit))
            }
            Err(Stop::Fault(cause)) => {
                let message = format!("this constant faults: {cause}");
                let error = Diagnostic::new(Code::FAULT_IN_CONSTANT, expr.span, message);
                let help = "change the values that this operation is given";
                Err(Stop::Error(Box::new(error.help(help))))
            }
            other => other,
        }
    }

    fn node(&mut self, expr: &Expr) -> Folded {
        Ok(match &expr.kind {
            ExprKind::Int(number) => plain(*number),
            ExprKind::Long(number) => plain(*number),
            ExprKind::Float(number) => plain(*number),
            ExprKind::Double(number) => plain(*number),
            ExprKind::Boolean(truth) => plain(*truth),
            ExprKind::String(text) => Literal::String(text.as_str().into()),
            ExprKind::Null => Literal::Null,
            ExprKind::Record(fields) => Literal::Fields(0, self.fields(fields)?),
            ExprKind::Variant(variant, fields) => Literal::Fields(*variant, self.fields(fields)?),
            ExprKind::List(elements) => Literal::List(self.all(elements)?),
            ExprKind::Map(entries) => Literal::Map(self.entries(entries)?),
            ExprKind::Format(pieces) => Literal::String(self.text(pieces, expr.span)?.into()),
            ExprKind::Read(place) => self.read(place)?,
            ExprKind::Exists(place) => match self.read(place) {
                Err(Stop::Fault(_)) => plain(false),
                found => found.map(|_| TRUE)?,
            },
            ExprKind::Unary(Unary::ToOptional | Unary::ForgetGone, held) => self.fold(held)?,
            ExprKind::Unary(operator, operand) => {
                let operand = self.fold(operand)?;
                self.apply(operator.builtin(), &[operand])?
            }
            ExprKind::Binary(operator, left, right) => {
                self.binary(*operator, left, right, expr.span)?
            }
            ExprKind::Builtin(builtin, arguments) => {
                let arguments: Vec<_> = self.all(arguments)?;
                self.apply(Some(*builtin), &arguments)?
            }
            ExprKind::Coalesce(optional, fallback) => match self.fold(optional)? {
                Literal::Null => self.fold(fallback)?,
                held => held,
            },
            ExprKind::Block(block) => self.block(block)?,
            ExprKind::Match(subject, arms) => self.choose(subject, arms)?,
            // The rest is refused where it is written.
            _ => return Err(Stop::Reported),
        })
    }

    fn apply(&self, builtin: Option<Builtin>, arguments: &[Literal]) -> Folded {
        if let (Some(Builtin::Repeat), [item, Literal::Plain(Plain::Int(count))]) =
            (builtin, arguments)
        {
            return match usize::try_from(*count) {
                Ok(times @ ..=MAX_LENGTH) => Ok(Literal::List(Items::repeat(item.clone(), times))),
                Ok(_) => Err(Stop::Fault(Cause::TooLarge)),
                Err(_) => Err(Stop::Fault(Cause::BadLength(*count))),
            };
        }
        let arguments: Vec<_> = arguments.iter().map_while(Literal::plain).collect();
        let result = builtin.and_then(|it| it.fold(&arguments, self.program.settings.tick_rate));
        Ok(plain(result.ok_or(Stop::Reported)?.map_err(Stop::Fault)?))
    }

    fn binary(&mut self, operator: Binary, left: &Expr, right: &Expr, span: Span) -> Folded {
        let left = self.fold(left)?;
        match operator {
            Binary::And | Binary::Or if left == plain(operator == Binary::Or) => return Ok(left),
            Binary::And | Binary::Or => return self.fold(right),
            _ => {}
        }
        let right = self.fold(right)?;
        match (operator, &left, &right) {
            (Binary::Add, Literal::String(one), Literal::String(other)) => {
                self.spend((one.len() + other.len()) as u64, span)?;
                return Ok(Literal::String([&**one, other].concat().into()));
            }
            (Binary::Add, Literal::List(one), Literal::List(other)) => {
                self.spend((one.len() + other.len()) as u64, span)?;
                let both = one.iter().chain(other.iter());
                return Ok(Literal::List(both.cloned().collect()));
            }
            _ => self.spend(left.weight().min(right.weight()) - 1, span)?,
        }
        Ok(plain(match operator {
            Binary::Equal => left == right,
            Binary::NotEqual => left != right,
            Binary::Less => left < right,
            Binary::LessOrEqual => left <= right,
            Binary::Greater => left > right,
            Binary::GreaterOrEqual => left >= right,
            _ => return self.apply(operator.builtin(), &[left, right]),
        }))
    }

    fn all<All: FromIterator<Literal>>(&mut self, exprs: &[Expr]) -> Folded<All> {
        exprs.iter().map(|expr| self.fold(expr)).collect()
    }

    fn block(&mut self, block: &Block) -> Folded {
        self.fold(block.value.as_deref().ok_or(Stop::Reported)?)
    }

    fn fields(&mut self, fields: &[(usize, Expr)]) -> Folded<Items> {
        let mut items = vec![Literal::Null; fields.len()];
        for (index, field) in fields {
            *items.get_mut(*index).ok_or(Stop::Reported)? = self.fold(field)?;
        }
        Ok(Items::from_iter(items))
    }

    fn entries(&mut self, written: &[(Expr, Expr)]) -> Folded<Items> {
        let mut entries = Vec::new();
        for (key, value) in written {
            let entry = [self.fold(key)?, self.fold(value)?];
            self.spend(entry[0].weight() - 1, key.span)?;
            entries.push(entry);
        }
        // The sort is stable, so this keeps the last entry that was written for each key.
        entries.reverse();
        entries.sort_by(|[one, _], [other, _]| one.key_order(other));
        entries.dedup_by(|[one, _], [other, _]| one == other);
        Ok(entries.into_iter().flatten().collect())
    }

    fn text(&mut self, pieces: &[Piece], span: Span) -> Folded<String> {
        let mut whole = String::new();
        for piece in pieces {
            match *piece {
                Piece::Text(ref text) => whole.push_str(text),
                Piece::Value { ref value, format } => {
                    let literal = self.fold(value)?;
                    let room = MAX_WORK.saturating_sub(self.work + self.cache.work) as usize;
                    let text = literal.text(self.program, &value.ty, format, room);
                    self.spend(text.as_ref().map_or(u64::MAX, |it| it.len() as u64), span)?;
                    whole.extend(text);
                }
            }
        }
        Ok(whole)
    }

    /// The operators `is` and `?.` are matches.
    fn choose(&mut self, subject: &Expr, arms: &[Arm]) -> Folded {
        let subject = self.fold(subject)?;
        for arm in arms {
            if self.matches(&arm.pattern, &subject)
                && arm.guard.as_ref().map_or(Ok(TRUE), |it| self.fold(it))? == TRUE
            {
                return self.block(&arm.body);
            }
        }
        Err(Stop::Reported)
    }

    fn matches(&mut self, pattern: &Pattern, literal: &Literal) -> bool {
        match (pattern, literal) {
            (Pattern::Any, _) | (Pattern::Null, Literal::Null) => true,
            (Pattern::Bind(local), _) => {
                self.locals.insert(*local, literal.clone());
                true
            }
            (Pattern::Or(choices), _) => choices.iter().any(|it| self.matches(it, literal)),
            (Pattern::Present(held), _) => *literal != Literal::Null && self.matches(held, literal),
            (Pattern::Int(number), Literal::Plain(Plain::Int(held))) => i64::from(*held) == *number,
            (Pattern::Int(number), _) => *literal == plain(*number),
            (Pattern::Boolean(truth), _) => *literal == plain(*truth),
            (Pattern::Sugar(StringPattern(wanted)), Literal::String(text)) => **wanted == **text,
            (Pattern::Variant(wanted, _), Literal::Fields(held, _)) if wanted != held => false,
            (Pattern::Variant(_, fields) | Pattern::Record(fields), Literal::Fields(_, items)) => {
                (fields.iter())
                    .all(|(at, it)| items.get(*at).is_some_and(|item| self.matches(it, item)))
            }
            _ => false,
        }
    }

    fn read(&mut self, place: &Place) -> Folded {
        let root = match &place.root {
            Root::Constant(id) => self.constant(*id)?,
            Root::Value(value) => self.fold(value)?,
            Root::Local(local) => self.locals.get(local).ok_or(Stop::Reported)?.clone(),
            _ => return Err(Stop::Reported),
        };
        (place.steps.iter()).try_fold(root, |from, step| self.step(from, step))
    }

    fn step(&mut self, from: Literal, step: &Step) -> Folded {
        let found = match (step, &from) {
            (Step::Field(index), Literal::Fields(_, items)) => items.get(*index).cloned(),
            (Step::Field(axis), Literal::Plain(vector)) => vector.axis(*axis).map(plain),
            (Step::Unwrap, Literal::Null) => return Err(Stop::Fault(Cause::Null)),
            (Step::Unwrap, _) => Some(from),
            (Step::Variant(wanted), Literal::Fields(held, _)) if wanted != held => {
                let cause = Cause::MissingComponent("variant of that name".into());
                return Err(Stop::Fault(cause));
            }
            (Step::Variant(_), Literal::Fields(_, items)) => items.get(0).cloned(),
            (Step::Index(index), _) => return self.element(&from, index),
            _ => None,
        };
        found.ok_or(Stop::Reported)
    }

    fn element(&mut self, collection: &Literal, index: &Expr) -> Folded {
        let found = match (collection, self.fold(index)?) {
            (Literal::List(items), Literal::Plain(Plain::Int(index))) => {
                // A negative index becomes one that no list reaches.
                let length = items.len() as i32;
                items
                    .get(index as usize)
                    .ok_or(Cause::BadIndex { index, length })
            }
            (Literal::Map(items), key) => {
                self.spend(key.weight() - 1, index.span)?;
                let entries = items.entries();
                let position = entries.binary_search_by(|[other, _]| other.key_order(&key));
                position.map(|it| &entries[it][1]).map_err(|_| {
                    let text = key.text(self.program, &index.ty, Format::default(), 200);
                    Cause::BadKey(text.unwrap_or_else(|| "…".to_owned()).into())
                })
            }
            _ => return Err(Stop::Reported),
        };
        found.cloned().map_err(Stop::Fault)
    }

    /// Each constant was folded when it was checked, which left those that it needs in the cache.
    /// So this does not go deep, however long a chain of constants is. Nor does it go round: a
    /// constant that depends on itself has an invalid value.
    fn constant(&mut self, id: ConstantId) -> Folded {
        if let Some(literal) = self.cache.literals.get(&id) {
            return Ok(literal.clone());
        }
        let before = self.work;
        let literal = self.fold(&self.program.constants[id].value)?;
        self.cache.work += std::mem::replace(&mut self.work, before) - before;
        self.cache.literals.insert(id, literal.clone());
        Ok(literal)
    }

    fn spend(&mut self, work: u64, span: Span) -> Folded<()> {
        self.work = self.work.saturating_add(work);
        if self.work.saturating_add(self.cache.work) <= MAX_WORK {
            return Ok(());
        }
        let what = "a program's constants may join, compare and format";
        let limit = format!("{what} {MAX_WORK} elements and characters");
        Err(too_large(span, limit))
    }
}

fn plain(value: impl Into<Plain>) -> Literal {
    Literal::Plain(value.into())
}

fn too_large(span: Span, limit: String) -> Stop {
    let error = Diagnostic::new(Code::CONSTANT_TOO_LARGE, span, "this constant is too large");
    let help = "keep the value in a resource, and build it in a `startup system`";
    Stop::Error(Box::new(error.note(limit).help(help)))
}
