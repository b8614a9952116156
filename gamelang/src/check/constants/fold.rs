//! Works out a constant expression, by running it and the functions that it calls.
//!
//! It only puts literals together and takes them apart. Whatever computes on numbers is a row of the
//! table of built-ins, whose code a running game calls too.

use std::mem;

use gamelang_builtins::Cause;

use super::budget::Budget;
use super::literal::{Items, Literal};
use super::methods;
use super::places::Variable;
use crate::check::prelude::*;

/// How many expressions may be in the middle of being evaluated. Each takes stack.
const DEEPEST: usize = 20_000;

pub(super) struct Folder<'a> {
    pub program: &'a Program,
    /// The constants so far, so that each is folded once however many use it.
    pub known: &'a mut HashMap<ConstantId, Literal>,
    pub budget: Budget,
    /// The locals of all calls that have not returned, and where those of the last begin.
    pub stack: Vec<Variable>,
    pub frame: usize,
    /// Those calls, each with its place. They stay when it stops.
    pub calls: Vec<(FunctionId, Span)>,
    depth: usize,
}

/// Why code gives no value.
pub(super) enum Stop {
    /// The checker has reported an error in it or in something that it uses.
    Reported,
    /// With the innermost code around it, once that is known.
    Failed(Box<(Problem, Option<Span>)>),
    /// With the depth of the loop.
    Break(usize),
    Continue(usize),
    Return(Literal),
}

pub(super) enum Problem {
    Fault(Cause),
    /// What is wrong with the constant, and the limit.
    Limit(&'static str, String),
}

pub(super) type Folded<T = Literal> = Result<T, Stop>;

impl From<Cause> for Stop {
    fn from(cause: Cause) -> Self {
        Self::Failed(Box::new((Problem::Fault(cause), None)))
    }
}

impl Stop {
    pub fn limit(complaint: &'static str, note: String) -> Self {
        Self::Failed(Box::new((Problem::Limit(complaint, note), None)))
    }

    pub fn at(mut self, span: Span) -> Self {
        if let Self::Failed(failure) = &mut self {
            failure.1.get_or_insert(span);
        }
        self
    }
}

impl<'a> Folder<'a> {
    pub fn new(
        program: &'a Program,
        known: &'a mut HashMap<ConstantId, Literal>,
        budget: Budget,
    ) -> Self {
        Self {
            program,
            known,
            budget,
            stack: Vec::new(),
            frame: 0,
            calls: Vec::new(),
            depth: 0,
        }
    }

    /// An expression that stands outside any function.
    pub fn fold_alone(&mut self, expr: &Expr) -> Folded {
        let locals = expr.locals().map(|it| it.index() + 1).max();
        self.stack
            .resize_with(locals.unwrap_or(0), Variable::default);
        self.fold(expr)
    }

    pub fn fold(&mut self, expr: &Expr) -> Folded {
        self.depth += 1;
        let result = match self.depth {
            DEEPEST => {
                let note = format!(
                    "{DEEPEST} expressions may each wait for the next, through all its calls"
                );
                Err(Stop::limit("recurses too deeply", note))
            }
            depth if depth % 64 == 0 => crate::stack::with_more_room(|| self.node(expr)),
            _ => self.node(expr),
        };
        self.depth -= 1;
        result.map_err(|stop| stop.at(expr.span))
    }

    pub fn all(&mut self, exprs: &[Expr]) -> Folded<Vec<Literal>> {
        exprs.iter().map(|expr| self.fold(expr)).collect()
    }

    fn node(&mut self, expr: &Expr) -> Folded {
        self.budget.spend(1)?;
        match &expr.kind {
            ExprKind::Read(place) => self.read(place),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right),
            ExprKind::Call(call) => self.call(call, expr.span),
            ExprKind::Block(block) => self.block(block),
            ExprKind::If(branches, otherwise) => self.branches(branches, otherwise.as_ref()),
            ExprKind::Match(subject, arms) => self.choose(subject, arms),
            ExprKind::Rule(rule) => self.rule(rule),
            ExprKind::Mutate(method, place, arguments) => self.mutate(*method, place, arguments),
            _ if let Some(value) = expr.plain() => Ok(Literal::Plain(value)),
            _ => self.build(expr),
        }
    }

    /// The kinds that seldom nest deeply, kept apart so that `node` has a small frame.
    fn build(&mut self, expr: &Expr) -> Folded {
        Ok(match &expr.kind {
            ExprKind::String(text) => self.budget.string(text)?,
            ExprKind::Null => Literal::Null,
            ExprKind::Record(fields) => Literal::Fields(0, self.fields(fields)?),
            ExprKind::Variant(variant, fields) => Literal::Fields(*variant, self.fields(fields)?),
            ExprKind::List(elements) => self.all(elements).and_then(|it| self.budget.list(it))?,
            ExprKind::Map(entries) => {
                let entries = entries
                    .iter()
                    .map(|(key, it)| Ok([self.fold(key)?, self.fold(it)?]));
                let entries = entries.collect::<Folded<_>>()?;
                self.budget.map(entries)?
            }
            ExprKind::Format(pieces) => self.text(pieces)?,
            ExprKind::Exists(place) => self.exists(place)?.into(),
            ExprKind::Unary(Unary::ToOptional | Unary::ForgetGone, held) => self.fold(held)?,
            ExprKind::Unary(operator, operand) => {
                let operand = self.fold(operand)?;
                self.apply(operator.builtin(), &[operand])?
            }
            ExprKind::Builtin(builtin, arguments) => {
                let arguments = self.all(arguments)?;
                self.apply(Some(*builtin), &arguments)?
            }
            ExprKind::Coalesce(optional, fallback) => match self.fold(optional)? {
                Literal::Null => self.fold(fallback)?,
                held => held,
            },
            // The rest is refused where it is written.
            _ => return Err(Stop::Reported),
        })
    }

    fn apply(&mut self, builtin: Option<Builtin>, arguments: &[Literal]) -> Folded {
        let tick_rate = self.program.settings.tick_rate;
        methods::apply(
            &mut self.budget,
            tick_rate,
            builtin.ok_or(Stop::Reported)?,
            arguments,
        )
    }

    fn binary(&mut self, operator: Binary, left: &Expr, right: &Expr) -> Folded {
        let left = self.fold(left)?;
        match operator {
            Binary::And | Binary::Or if left.is_true() == (operator == Binary::Or) => Ok(left),
            Binary::And | Binary::Or => self.fold(right),
            _ => {
                let right = self.fold(right)?;
                let tick_rate = self.program.settings.tick_rate;
                methods::operate(&mut self.budget, tick_rate, left, operator, right)
            }
        }
    }

    fn fields(&mut self, fields: &[(usize, Expr)]) -> Folded<Items> {
        let mut items = vec![Literal::Null; fields.len()];
        for (index, field) in fields {
            *items.get_mut(*index).ok_or(Stop::Reported)? = self.fold(field)?;
        }
        self.budget.items(items)
    }

    fn text(&mut self, pieces: &[Piece]) -> Folded {
        let mut whole = String::new();
        for piece in pieces {
            match *piece {
                Piece::Text(ref text) => whole.push_str(text),
                Piece::Value { ref value, format } => {
                    let literal = self.fold(value)?;
                    let room = self.budget.left().saturating_sub(whole.len());
                    match literal.text(self.program, &value.ty, format, room) {
                        Some(text) => whole.push_str(&text),
                        None => self.budget.spend(usize::MAX)?,
                    }
                }
            }
        }
        self.budget.string(whole)
    }

    fn call(&mut self, call: &Call, span: Span) -> Folded {
        let function = &self.program.functions[call.function];
        let mut frame = vec![Variable::default(); function.locals.len()];
        self.budget.spend(2 + frame.len() / 4)?;
        for (position, argument) in &call.arguments {
            let parameter = function.parameters.get(*position).ok_or(Stop::Reported)?;
            frame[parameter.index()] = self.argument(argument)?;
        }
        let outer = mem::replace(&mut self.frame, self.stack.len());
        self.stack.extend(frame);
        self.calls.push((call.function, span));
        let result = match self.block(&function.body) {
            Ok(result) | Err(Stop::Return(result)) => result,
            stopped => return stopped,
        };
        self.calls.pop();
        self.stack.truncate(mem::replace(&mut self.frame, outer));
        Ok(result)
    }

    fn rule(&mut self, rule: &Rule) -> Folded {
        let list = self.argument(&rule.list)?;
        let Literal::List(items) = self.load(&list)? else {
            return Err(Stop::Reported);
        };
        let mut results = Vec::new();
        for item in items.iter() {
            self.bind(rule.element, item.clone());
            let result = self.fold(&rule.body)?;
            if rule.kind == RuleKind::Any && result.is_true() {
                return Ok(result);
            }
            self.budget.spend(2)?;
            results.push((result, item));
        }
        match rule.kind {
            RuleKind::Any => Ok(false.into()),
            RuleKind::Map => self.budget.list(results.into_iter().map(|it| it.0)),
            RuleKind::Filter => {
                let kept = results.into_iter().filter(|it| it.0.is_true());
                self.budget.list(kept.map(|it| it.1.clone()))
            }
            RuleKind::SortBy => {
                self.budget.sort(&mut results, |it| &it.0)?;
                let sorted = self
                    .budget
                    .list(results.into_iter().map(|it| it.1.clone()))?;
                self.store(&list, sorted).map(|()| Literal::Null)
            }
            RuleKind::MinBy | RuleKind::MaxBy => {
                results
                    .iter()
                    .try_for_each(|it| self.budget.spend(Budget::to_order(&it.0)))?;
                let beats = |one: &Literal, other: &Literal| match rule.kind {
                    _ if one.has_nan() || other.has_nan() => !one.has_nan(),
                    RuleKind::MinBy => one.order(other).is_lt(),
                    _ => one.order(other).is_gt(),
                };
                let best = (results.iter())
                    .reduce(|best, it| if beats(&it.0, &best.0) { it } else { best });
                Ok(best.map_or(Literal::Null, |it| it.1.clone()))
            }
        }
    }
}
