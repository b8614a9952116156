//! The declarations of scripts' frames, with one line for each stop.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use super::names::VariantNames;
use super::print::{listed, one_line, type_text, wrapped};
use crate::program::*;

/// The most characters of a statement that the comment on its stop quotes.
const MOST_QUOTED: usize = 60;

pub(super) struct Frames {
    /// The records that frames wrap.
    stops: HashSet<RecordId>,
    /// The frames that the game itself can have, and not only its tests.
    of_game: HashSet<EnumId>,
}

impl Frames {
    pub(super) fn of(program: &Program) -> Self {
        let frames = program.enums.ids().map(Type::Enum);
        let held = (frames.filter(|it| program.is_frame(it))).flat_map(|it| program.fields_of(&it));
        let stops = held.filter_map(|field| match field.ty {
            Type::Record(id) => Some(id),
            _ => None,
        });
        let strands = program.scripts.iter().flat_map(|it| &it.strands);
        Self {
            stops: stops.collect(),
            of_game: strands.map(|it| it.frame).collect(),
        }
    }

    pub(super) fn is_stop(&self, ty: &Type) -> bool {
        matches!(ty, Type::Record(id) if self.stops.contains(id))
    }
}

impl Generator<'_> {
    pub(super) fn frame(&self, id: EnumId) -> TokenStream {
        let (frame, names) = (&self.program.enums[id], &self.names.enums[id]);
        let name = self.names.own(&frame.header, &names.name);
        let copy = if self.traits.is_copy(&Type::Enum(id)) {
            ": Copy"
        } else {
            ""
        };
        let mut code = format!("gl::frame!({name}{copy} {{\n");
        for (stop, names) in frame.variants.iter().zip(&names.variants) {
            code.extend(self.stop_comment(stop));
            code += &format!("    {},\n", self.stop(stop, names));
        }
        // A library's module names all its types.
        let is_for_tests = !self.frames.of_game.contains(&id) && frame.header.library().is_none();
        let (gate, item) = (
            is_for_tests.then(|| quote!(#[cfg(test)])),
            wrapped(code + "})"),
        );
        quote!(#gate #item)
    }

    /// The frame of a script that has ended, which also stands in for one that is moved out.
    pub(super) fn ended(&self, frame: &Type) -> TokenStream {
        let frame = self.ty(frame);
        quote!(#frame::Ended)
    }

    fn stop(&self, stop: &Variant, VariantNames { name, .. }: &VariantNames) -> String {
        let [
            Field {
                ty: Type::Record(id),
                ..
            },
        ] = stop.fields[..]
        else {
            return name.to_string();
        };
        let (record, names) = (&self.program.records[id], &self.names.records[id]);
        let fields = (record.fields.iter().zip(&names.fields)).map(|(field, name)| {
            format!(
                "{name}: {}",
                type_text(&self.field_type(&record.header, &field.ty))
            )
        });
        let held = self.names.own(&record.header, &names.name);
        format!("{name}({held} {{ {} }})", listed(fields))
    }

    /// Quotes the statement at which it waits.
    fn stop_comment(&self, Variant { header, .. }: &Variant) -> Option<String> {
        const PASSING: [&str; 6] = ["Start", "Ended", "Gave", "Left", "Join", "Edited"];
        let word = header.name.split(' ').next()?;
        if PASSING.contains(&word) {
            return None;
        }
        let first = self.sources.slice(header.span).lines().next()?;
        let first = one_line(first.trim_end_matches([' ', '{']));
        let mut quoted = String::from_iter(first.chars().take(MOST_QUOTED));
        if quoted.len() < first.len() {
            quoted.push('…');
        }
        let line = self.sources.line(header.span);
        Some(format!("    /// Line {line}: `{quoted}`\n"))
    }
}
