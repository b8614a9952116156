//! A save as JSON, for people to read. Nothing loads it.

use std::fmt::{self, Display, Write};

use crate::data::vector;
use gamelang_builtins::schema::{Role, Schema, Shape};

use super::error::SIZE_LIMIT;
use super::text::is_wrapper;
use super::{FileError, decode};
use crate::data::{
    Encoded, Frame, HostValue, Image, Standing, Value, clock_in, present, sleep_of, variant_name,
};

/// Shows a save file as JSON, with a line for each entity and resource. It needs no program.
///
/// # Errors
///
/// If the file is not a sound save, or the text would pass 256 MiB.
pub fn save_to_json(file: &[u8]) -> Result<String, FileError> {
    let (outline, image) = decode(file)?;
    let mut json = Json {
        text: String::new(),
        schema: &outline.schema,
        sleep: 0,
    };
    json.image(&image)
        .map_err(|_| FileError::unfit("the save is too large to show as JSON"))?;
    Ok(json.text)
}

/// What opens a group, parts its items and closes it.
type Marks = [&'static str; 3];
const ARRAY: Marks = ["[", ", ", "]"];
const OBJECT: Marks = ["{", ", ", "}"];
const TALL_ARRAY: Marks = ["[\n    ", ",\n    ", "\n  ]"];
const TALL_OBJECT: Marks = ["{\n    ", ",\n    ", "\n  }"];

struct Json<'a> {
    text: String,
    schema: &'a Schema,
    /// The steps that the present entity has yet to sleep, if it is a started script.
    sleep: i32,
}

/// Names repeat for each value, so a small file could make any amount of text.
impl Write for Json<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.push_str(text);
        if self.text.len() as u64 > SIZE_LIMIT {
            Err(fmt::Error)
        } else {
            Ok(())
        }
    }
}

impl Json<'_> {
    fn image(&mut self, image: &Image) -> fmt::Result {
        let (
            schema,
            Image {
                seed,
                tick,
                spawned,
                ..
            },
        ) = (self.schema, image);
        write!(
            self,
            "{{\n  \"seed\": {seed},\n  \"tick\": {tick},\n  \"spawned\": {spawned},\n  \"resources\": "
        )?;
        let resources = schema.resources.iter().zip(&image.resources);
        let resources = resources.filter_map(|(ty, value)| Some((*ty, value.as_ref()?)));
        self.group(TALL_OBJECT, resources, |out, (ty, value)| {
            out.declared("", ty, value)
        })?;
        self.write_str(",\n  \"entities\": ")?;
        self.group(TALL_OBJECT, &image.entities, |out, entity| {
            write!(out, "\"#{}\": ", entity.number)?;
            let parts = entity.components.iter();
            out.sleep = sleep_of(
                schema,
                parts.map(|it| (schema.components[it.component], &it.value)),
            );
            out.group(OBJECT, &entity.components, |out, part| {
                let ty = schema.components[part.component];
                out.declared("", ty, &part.value)?;
                part.previous.iter().try_for_each(|previous| {
                    out.write_str(", ")?;
                    out.declared(".previous", ty, previous)
                })
            })
        })?;
        self.write_str(",\n  \"raised\": ")?;
        self.group(TALL_ARRAY, &image.inbox, |out, raised| {
            out.write_str("{")?;
            out.declared("", schema.events[raised.event], &raised.value)?;
            raised
                .target
                .iter()
                .try_for_each(|target| write!(out, ", \"$to\": \"{target}\""))?;
            out.write_str("}")
        })?;
        self.write_str(",\n  \"held\": ")?;
        self.group(ARRAY, image.input.held(), |out, levels| {
            out.group(OBJECT, levels, |out, (input, level)| {
                write!(out, "\"{}\": {level:?}", input.name())
            })
        })?;
        self.write_str("\n}\n")
    }

    fn declared(&mut self, suffix: &str, ty: usize, value: &Value) -> fmt::Result {
        let schema = self.schema;
        self.key(format_args!("{}{suffix}", schema.types[ty].name.current))?;
        self.value(value, &Shape::Named(ty))
    }

    fn value(&mut self, value: &Value, shape: &Shape) -> fmt::Result {
        match (value, present(shape)) {
            (Value::Int(number), _) => write!(self, "{number}"),
            (Value::Long(number), _) => write!(self, "{number}"),
            (Value::Float(number), _) => self.float(*number),
            (Value::Double(number), _) => self.float(*number),
            (Value::Boolean(value), _) => write!(self, "{value}"),
            (Value::Text(text), _) => self.string(text),
            (vector!(), _) => self.group(ARRAY, value.axes(), |out, it| out.value(&it, shape)),
            (Value::Entity(entity), _) => write!(self, "\"{entity}\""),
            (Value::List(values), Shape::List(element)) => {
                self.group(ARRAY, values, |out, value| out.value(value, element))
            }
            (Value::Map(entries), set) if let Some(element) = set.of_set() => {
                self.group(ARRAY, entries.keys(), |out, key| out.value(key, element))
            }
            (Value::Map(entries), Shape::Map(keys, values)) => {
                self.group(ARRAY, entries, |out, (key, value)| {
                    out.group(
                        ARRAY,
                        [(key, keys), (value, values)],
                        |out, (value, shape)| out.value(value, shape),
                    )
                })
            }
            (Value::Record(values), Shape::Named(ty)) => self.fields(values, *ty, 0),
            (Value::Variant(variant, values), Shape::Named(ty)) => {
                let name = variant_name(self.schema, *ty, *variant as usize);
                if values.is_empty() {
                    return self.string(name);
                }
                self.write_str("{")?;
                self.key(name)?;
                self.fields(values, *ty, *variant as usize)?;
                self.write_str("}")
            }
            _ => match HostValue::unwrap(value) {
                Some(Encoded(bytes)) => {
                    self.write_str("{\"$extern\": \"")?;
                    bytes
                        .iter()
                        .try_for_each(|byte| write!(self, "{byte:02x}"))?;
                    self.write_str("\"}")
                }
                None => self.write_str("null"),
            },
        }
    }

    fn fields(&mut self, values: &[Value], ty: usize, variant: usize) -> fmt::Result {
        let fields = self.schema.fields(ty, variant);
        if is_wrapper(self.schema, ty, variant) {
            return self.value(&values[0], &fields[0].shape);
        }
        if self.schema.is_tuple(ty) {
            let parts = values.iter().zip(fields);
            return self.group(ARRAY, parts, |out, (it, field)| out.value(it, &field.shape));
        }
        let now = clock_in(fields, values, self.sleep);
        self.group(OBJECT, fields.iter().zip(values), |out, (field, value)| {
            let mark = if field.role == Role::Written { "" } else { "$" };
            out.key(format_args!("{mark}{}", field.name.current))?;
            match Frame::of(out.schema, &field.shape, value) {
                Some(frame) => out.script(&frame.standing(now), ""),
                None => out.value(value, &field.shape),
            }
        })
    }

    /// `outer` is the name of the script that it stands in.
    fn script(&mut self, standing: &Standing<'_>, outer: &str) -> fmt::Result {
        self.write_str("{")?;
        if standing.script != outer {
            self.key("$script")?;
            self.string(standing.script)?;
            self.write_str(", ")?;
        }
        write!(self, "\"$at\": \"{}\"", standing.activity())?;
        (standing.line.iter()).try_for_each(|it| write!(self, ", \"$line\": {it}"))?;
        (standing.ticks_left.iter()).try_for_each(|it| write!(self, ", \"$ticksLeft\": {it}"))?;
        for (field, value) in &standing.variables {
            self.write_str(", ")?;
            self.key(&field.name.current)?;
            self.value(value, &field.shape)?;
        }
        if !standing.inside.is_empty() {
            self.write_str(", \"$inside\": ")?;
            self.group(ARRAY, &standing.inside, |out, it| {
                out.script(it, standing.script)
            })?;
        }
        self.write_str("}")
    }

    fn group<T>(
        &mut self,
        [open, between, close]: Marks,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        let mut items = items.into_iter().enumerate().peekable();
        if items.peek().is_none() {
            return write!(self, "{}{}", open.trim(), close.trim());
        }
        for (index, item) in items {
            self.write_str(if index == 0 { open } else { between })?;
            write(self, item)?;
        }
        self.write_str(close)
    }

    fn float(&mut self, number: impl Copy + fmt::Debug + Into<f64>) -> fmt::Result {
        if number.into().is_finite() {
            write!(self, "{number:?}")
        } else {
            write!(self, "\"{number:?}\"")
        }
    }

    fn key(&mut self, name: impl Display) -> fmt::Result {
        self.string(&name.to_string())?;
        self.write_str(": ")
    }

    fn string(&mut self, text: &str) -> fmt::Result {
        self.write_char('"')?;
        for letter in text.chars() {
            match letter {
                '"' | '\\' => write!(self, "\\{letter}")?,
                '\n' => self.write_str("\\n")?,
                _ if letter.is_control() => write!(self, "\\u{:04x}", letter as u32)?,
                _ => self.write_char(letter)?,
            }
        }
        self.write_char('"')
    }
}
