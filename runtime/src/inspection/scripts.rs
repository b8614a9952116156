//! Where scripts wait.

use std::fmt;

use gamelang_builtins::schema::Role;

use super::FieldInfo;
use super::printing::{Printed, Printer};
use crate::data::{Frame, Standing, Value, clock_in, variable_name};
use crate::values::show;

/// A script, or one of its branches, with all that is under way inside it.
///
/// It displays as `line 9: call (line 3 of walk: wait ticks, 20 left, steps = 2)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScriptInfo {
    /// That of the script. A state's is named after it: `Intro.Playing script`.
    pub name: String,
    /// Where it is in its file, unless it has ended.
    pub line: Option<usize>,
    /// `wait`, `wait ticks`, `wait until`, `wait event`, `for over`, `call`, `together`, `race`,
    /// `ended`, or `ready` if it will run that line in its next step.
    pub activity: &'static str,
    /// Of a `wait ticks` or a `for over`.
    pub ticks_left: Option<i32>,
    /// Those that it will use again.
    pub variables: Vec<FieldInfo>,
    /// The script that it has called, or its branches.
    pub inside: Vec<ScriptInfo>,
}

impl ScriptInfo {
    fn write(&self, out: &mut fmt::Formatter<'_>, outer: &str) -> fmt::Result {
        match self.line {
            Some(line) if self.name == outer => write!(out, "line {line}: ")?,
            Some(line) => write!(out, "line {line} of {}: ", self.name)?,
            None => {}
        }
        out.write_str(self.activity)?;
        (self.ticks_left.iter()).try_for_each(|it| write!(out, ", {it} left"))?;
        (self.variables.iter()).try_for_each(|it| write!(out, ", {} = {}", it.name, it.text))?;
        for (index, inner) in self.inside.iter().enumerate() {
            out.write_str(if index == 0 { " (" } else { "; " })?;
            inner.write(out, &self.name)?;
        }
        out.write_str(if self.inside.is_empty() { "" } else { ")" })
    }
}

impl fmt::Display for ScriptInfo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(out, &self.name)
    }
}

impl Printer<'_> {
    /// Those that a state holds, or the component of a started one that has so many steps to sleep.
    pub(crate) fn scripts(self, ty: usize, values: &[Value], sleep: i32) -> Vec<ScriptInfo> {
        let fields = self.schema.fields(ty, 0);
        let frames = (fields.iter().zip(values)).filter(|(it, _)| it.role == Role::Frame);
        let frames = frames.filter_map(|(it, value)| Frame::of(self.schema, &it.shape, value));
        (frames.map(|it| self.script(&it.standing(clock_in(fields, values, sleep))))).collect()
    }

    fn script(self, standing: &Standing<'_>) -> ScriptInfo {
        let variables = standing.variables.iter().map(|(field, value)| FieldInfo {
            name: variable_name(field).to_owned(),
            text: show(&Printed(self, value, &field.shape)).to_string(),
        });
        ScriptInfo {
            name: standing.script.to_owned(),
            line: standing.line,
            activity: standing.activity(),
            ticks_left: standing.ticks_left,
            variables: variables.collect(),
            inside: standing.inside.iter().map(|it| self.script(it)).collect(),
        }
    }
}
