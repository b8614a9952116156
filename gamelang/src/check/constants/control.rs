//! Statements, branches and patterns, as the folder runs them.

use gamelang_builtins::Cause;

use super::fold::{Folded, Folder, Stop};
use super::literal::Literal;
use crate::check::prelude::*;

impl Folder<'_> {
    pub(super) fn block(&mut self, block: &Block) -> Folded {
        let mut deferred = Vec::new();
        let result = self.up_to_end(block, &mut deferred);
        if !matches!(result, Err(Stop::Failed(_) | Stop::Reported)) {
            for block in deferred.into_iter().rev() {
                self.block(block)?;
            }
        }
        result
    }

    fn up_to_end<'b>(&mut self, block: &'b Block, deferred: &mut Vec<&'b Block>) -> Folded {
        for statement in &block.statements {
            match &statement.kind {
                StatementKind::Sugar(SugarStatement::Cleanup(block)) => deferred.push(block),
                _ => (self.statement(statement)).map_err(|stop| stop.at(statement.span))?,
            }
        }
        block
            .value
            .as_deref()
            .map_or(Ok(Literal::Null), |it| self.fold(it))
    }

    pub(super) fn branches(
        &mut self,
        branches: &[(Expr, Block)],
        otherwise: Option<&Block>,
    ) -> Folded {
        for (condition, block) in branches {
            if self.fold(condition)?.is_true() {
                return self.block(block);
            }
        }
        otherwise.map_or(Ok(Literal::Null), |it| self.block(it))
    }

    pub(super) fn choose(&mut self, subject: &Expr, arms: &[Arm]) -> Folded {
        let subject = self.fold(subject)?;
        for Arm {
            pattern,
            guard,
            body,
        } in arms
        {
            if self.fits(&mut vec![(pattern, &subject)], guard.as_ref())? {
                drop(subject);
                return self.block(body);
            }
        }
        Err(Stop::Reported)
    }

    /// Whether each literal fits its pattern, the last first, and then the guard holds. Where the
    /// guard does not, the next alternative is tried.
    fn fits<'l>(
        &mut self,
        pairs: &mut Vec<(&'l Pattern, &'l Literal)>,
        guard: Option<&Expr>,
    ) -> Folded<bool> {
        while let Some((pattern, literal)) = pairs.pop() {
            self.budget.spend(1)?;
            match (pattern, literal) {
                (Pattern::Any, _) | (Pattern::Null, Literal::Null) => {}
                (Pattern::Bind(local), _) => self.bind(*local, literal.clone()),
                (Pattern::Or(choices), _) => {
                    for choice in choices {
                        if self.fits(&mut [&pairs[..], &[(choice, literal)]].concat(), guard)? {
                            return Ok(true);
                        }
                    }
                    return Ok(false);
                }
                (_, Literal::Null) => return Ok(false),
                (Pattern::Present(held), _) => pairs.push((held, literal)),
                (Pattern::Int(number), _) if literal.whole() == Some(*number) => {}
                (Pattern::Boolean(truth), _) if literal.is_true() == *truth => {}
                (Pattern::Sugar(StringPattern(wanted)), Literal::String(text))
                    if *wanted == **text => {}
                (Pattern::Variant(wanted, _), Literal::Fields(held, _)) if wanted != held => {
                    return Ok(false);
                }
                (
                    Pattern::Variant(_, fields) | Pattern::Record(fields),
                    Literal::Fields(_, items),
                ) => {
                    pairs.extend(
                        (fields.iter().rev()).filter_map(|(at, it)| Some((it, items.get(*at)?))),
                    );
                }
                (Pattern::Record(axes), Literal::Plain(vector)) => {
                    let numbers = Vec::from_iter(vector.axes().map(Literal::Plain));
                    let mut pairs = pairs.clone();
                    pairs.extend(axes.iter().rev().map(|(at, it)| (it, &numbers[*at])));
                    return self.fits(&mut pairs, guard);
                }
                _ => return Ok(false),
            }
        }
        guard.map_or(Ok(true), |it| Ok(self.fold(it)?.is_true()))
    }

    fn statement(&mut self, statement: &Statement) -> Folded<()> {
        match &statement.kind {
            StatementKind::Let { local, value } => self.fold(value).map(|it| self.bind(*local, it)),
            StatementKind::Assign {
                place,
                operator,
                value,
            } => self.assign(place, *operator, value),
            StatementKind::Evaluate(value) => self.fold(value).map(drop),
            StatementKind::While { condition, body } => {
                while self.fold(condition)?.is_true() && self.round(body)? {}
                Ok(())
            }
            StatementKind::For { walk, body } => self.walk(walk, body),
            StatementKind::Break(label) => Err(Stop::Break(label.depth)),
            StatementKind::Continue(label) => Err(Stop::Continue(label.depth)),
            StatementKind::Return(None) => Err(Stop::Return(Literal::Null)),
            StatementKind::Return(Some(value)) => Err(Stop::Return(self.fold(value)?)),
            StatementKind::Sugar(SugarStatement::Assert {
                condition,
                text,
                message,
            }) => {
                if self.fold(condition)?.is_true() {
                    return Ok(());
                }
                let why = match message.as_ref().map(|it| self.fold(it)).transpose()? {
                    Some(Literal::String(message)) => format!("{message}: {text}"),
                    _ => text.clone(),
                };
                Err(Cause::Assertion(why.into()).into())
            }
            // The rest is refused where it is written, or is not reached.
            _ => Err(Stop::Reported),
        }
    }

    /// Runs a loop's body, and tells whether the loop goes on.
    fn round(&mut self, body: &Block) -> Folded<bool> {
        self.budget.spend(1)?;
        match self.block(body) {
            Ok(_) | Err(Stop::Continue(0)) => Ok(true),
            Err(Stop::Break(0)) => Ok(false),
            Err(Stop::Break(depth)) => Err(Stop::Break(depth - 1)),
            Err(Stop::Continue(depth)) => Err(Stop::Continue(depth - 1)),
            Err(other) => Err(other),
        }
    }

    fn walk(&mut self, walk: &Walk, body: &Block) -> Folded<()> {
        match walk {
            Walk::Range {
                local,
                start,
                end,
                inclusive,
            } => {
                let ends = self.fold(start)?.whole().zip(self.fold(end)?.whole());
                let (first, last) = ends.ok_or(Stop::Reported)?;
                let numbers = (first..=last).take_while(|it| *inclusive || *it < last);
                let typed = |it: i64| match start.ty {
                    Type::Long => Literal::from(it),
                    _ => Literal::from(it as i32),
                };
                self.rounds(
                    numbers.map(|it| [Literal::Null, typed(it)]),
                    (None, *local),
                    body,
                )
            }
            Walk::List {
                index,
                element,
                list,
            } => {
                let list = self.fold(list)?;
                let items = (0..).zip(list.items().ok_or(Stop::Reported)?.iter());
                let items = items.map(|(at, it): (i32, _)| [at.into(), it.clone()]);
                self.rounds(items, (*index, *element), body)
            }
            Walk::Map { key, value, map } => {
                let map = self.fold(map)?;
                let entries = map.items().ok_or(Stop::Reported)?.entries();
                self.rounds(entries.iter().cloned(), (Some(*key), *value), body)
            }
            Walk::Entities { .. } => Err(Stop::Reported),
        }
    }

    fn rounds(
        &mut self,
        pairs: impl Iterator<Item = [Literal; 2]>,
        (first, second): (Option<LocalId>, LocalId),
        body: &Block,
    ) -> Folded<()> {
        for [key, value] in pairs {
            if let Some(first) = first {
                self.bind(first, key);
            }
            self.bind(second, value);
            if !self.round(body)? {
                break;
            }
        }
        Ok(())
    }
}
