//! Whether a list of patterns covers every value of a type.
//!
//! The patterns are the rows of a table with a column for each value still to look at. The first
//! column is split by the constructors of its type, until a table without rows shows a gap.

use std::collections::BTreeSet;

use crate::program::checked::{EnumId, EnumKind, Field, Pattern, Program, Type};

/// Bounds the rows looked at, since tables can be written that take exponential time.
const MOST_WORK: usize = 2_000_000;
/// Bounds the splits on one path, and with them the stack.
const DEEPEST: usize = 200;
const MOST_CASES: usize = 4;

pub(super) enum Coverage {
    Complete {
        /// The enums that are covered only by naming each variant.
        listed: BTreeSet<EnumId>,
    },
    /// Some of the values left out, as patterns. Never empty.
    Missing(Vec<String>),
    TooIntricate,
}

pub(super) fn judge<'p>(
    program: &'p Program,
    ty: &'p Type,
    patterns: impl Iterator<Item = &'p Pattern>,
) -> Coverage {
    let mut matrix = Matrix {
        program,
        listed: BTreeSet::new(),
        work: 0,
    };
    let rows = patterns.map(|pattern| vec![pattern]).collect();
    match matrix.gaps(rows, vec![ty], 0) {
        None => Coverage::TooIntricate,
        Some(gaps) if gaps.is_empty() => Coverage::Complete {
            listed: matrix.listed,
        },
        Some(gaps) => Coverage::Missing(gaps.concat()),
    }
}

/// Like the columns' types and a gap, a row has its first column last.
type Row<'p> = Vec<&'p Pattern>;
type Gap = Vec<String>;

struct Matrix<'p> {
    program: &'p Program,
    listed: BTreeSet<EnumId>,
    work: usize,
}

impl<'p> Matrix<'p> {
    fn gaps(
        &mut self,
        rows: Vec<Row<'p>>,
        mut columns: Vec<&'p Type>,
        depth: usize,
    ) -> Option<Vec<Gap>> {
        if rows.is_empty() {
            return Some(vec![vec!["_".to_owned(); columns.len()]]);
        }
        if rows.iter().any(|row| row.iter().copied().all(matches_all)) {
            return Some(Vec::new());
        }
        self.work += rows.len() * columns.len();
        if self.work > MOST_WORK || depth > DEEPEST {
            return None;
        }
        let ty = columns.pop()?;
        let constructors = self.constructors(ty);
        let (mut by_constructor, mut general) = (vec![Vec::new(); constructors.len()], Vec::new());
        for mut row in rows {
            let mut heads = Vec::from_iter(row.pop());
            while let Some(head) = heads.pop() {
                match head {
                    Pattern::Or(alternatives) => heads.extend(alternatives),
                    _ if matches_all(head) => general.push(row.clone()),
                    _ => constructor_of(head).into_iter().for_each(|constructor| {
                        by_constructor[constructor].push((head, row.clone()))
                    }),
                }
            }
        }
        // The rows that take any value here may settle it alone, whatever constructors there are.
        let is_split = by_constructor.iter().any(|rows| !rows.is_empty());
        let mut unsplit = self.gaps(general.clone(), columns.clone(), depth + 1)?;
        if unsplit.is_empty() || !is_split {
            unsplit.iter_mut().for_each(|gap| gap.push("_".to_owned()));
            return Some(unsplit);
        }
        if let Type::Enum(id) = ty {
            self.listed.insert(*id);
        }
        let mut gaps = Vec::new();
        for (constructor, (fields, specific)) in
            constructors.into_iter().zip(by_constructor).enumerate()
        {
            // Only the fields that some pattern looks into become columns.
            let looked_into = specific.iter().flat_map(|(head, _)| inner(head));
            let named = BTreeSet::from_iter(looked_into.map(|(index, _)| index));
            let widen = |(head, mut row): (&'p Pattern, Row<'p>)| {
                let inner = inner(head);
                let field = |index: &usize| {
                    let found = inner.iter().find(|(at, _)| at == index);
                    found.map_or(&Pattern::Any, |(_, pattern)| *pattern)
                };
                row.extend(named.iter().rev().map(field));
                row
            };
            let any = general.iter().map(|row| (&Pattern::Any, row.clone()));
            let rows = specific.into_iter().chain(any).map(widen).collect();
            let mut columns = columns.clone();
            columns.extend(named.iter().rev().map(|index| fields[*index]));
            for mut gap in self.gaps(rows, columns, depth + 1)? {
                let mut values = vec!["_".to_owned(); fields.len()];
                for index in &named {
                    values[*index] = gap.pop()?;
                }
                gap.push(self.describe(ty, constructor, values));
                gaps.push(gap);
            }
            if gaps.len() >= MOST_CASES {
                gaps.truncate(MOST_CASES);
                break;
            }
        }
        Some(gaps)
    }

    /// The types of the fields of each constructor. Numbers and strings are too many to list.
    fn constructors(&self, ty: &'p Type) -> Vec<Vec<&'p Type>> {
        let types = |fields: &'p [Field]| fields.iter().map(|field| &field.ty).collect();
        match ty {
            Type::Boolean => vec![Vec::new(); 2],
            Type::Optional(inner) => vec![Vec::new(), vec![inner]],
            Type::IVec2 | Type::IVec3 => vec![vec![&Type::Int; ty.axes().len()]],
            Type::Tuple(parts) => vec![parts.iter().collect()],
            Type::Record(id) => vec![types(&self.program.records[*id].fields)],
            Type::Enum(id) => self.program.enums[*id]
                .variants
                .iter()
                .map(|variant| types(&variant.fields))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The pattern that a program would write for this constructor.
    fn describe(&self, ty: &Type, constructor: usize, mut values: Vec<String>) -> String {
        let call = |name: &str, values: &[String]| match values.iter().all(|it| it == "_") {
            true => name.to_owned(),
            false => format!("{name}({})", values.join(", ")),
        };
        match ty {
            Type::Tuple(_) => format!("({})", values.join(", ")),
            Type::Boolean => (constructor == 1).to_string(),
            // No patterns tell one `Int` from the rest.
            Type::IVec2 | Type::IVec3 => "_".to_owned(),
            Type::Enum(id) => {
                let owner = &self.program.enums[*id];
                let name = &owner.variants[constructor].header.name;
                match values.pop_if(|value| owner.kind == EnumKind::Wrapping && value != "_") {
                    Some(record) if record.starts_with('(') => format!("{name}{record}"),
                    Some(child) => format!("{name}.{child}"),
                    None => call(name, &values),
                }
            }
            Type::Record(id) => {
                let record = &self.program.records[*id];
                let written = record.fields.partition_point(|it| !it.header.synthetic);
                let child = values.drain(written..).find(|value| value != "_");
                let wrapping =
                    (self.program.enums.values()).filter(|it| it.kind == EnumKind::Wrapping);
                let mut wrapped = wrapping
                    .flat_map(|it| &it.variants)
                    .flat_map(|it| &it.fields);
                let is_wrapped = wrapped.any(|field| field.ty == *ty);
                let own = call(if is_wrapped { "" } else { &record.header.name }, &values);
                child.unwrap_or(if own.is_empty() { "_".to_owned() } else { own })
            }
            _ => values.pop().unwrap_or_else(|| "null".to_owned()),
        }
    }
}

fn matches_all(pattern: &Pattern) -> bool {
    matches!(pattern, Pattern::Any | Pattern::Bind(_))
}

fn constructor_of(pattern: &Pattern) -> Option<usize> {
    match pattern {
        Pattern::Boolean(truth) => Some(usize::from(*truth)),
        Pattern::Null | Pattern::Record(_) => Some(0),
        Pattern::Present(_) => Some(1),
        Pattern::Variant(variant, _) => Some(*variant),
        _ => None,
    }
}

/// The patterns inside this one that can fail, with their fields.
fn inner(pattern: &Pattern) -> Vec<(usize, &Pattern)> {
    let mut fields = match pattern {
        Pattern::Present(inner) => vec![(0, &**inner)],
        Pattern::Variant(_, fields) | Pattern::Record(fields) => fields
            .iter()
            .map(|(index, field)| (*index, field))
            .collect(),
        _ => Vec::new(),
    };
    fields.retain(|(_, field)| !matches_all(field));
    fields
}
