//! The traits that tie the program's types to the runtime, mostly through its macros.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use super::print::Printer;
use crate::program::{EnumId, EnumKind, Field, Id, RecordId, Type};

impl Generator<'_> {
    /// One line of the runtime's macros for each thing that a type is.
    pub(super) fn data_impls(&self, out: &mut Printer) {
        let (program, name) = (self.program, &self.names.program);
        for (id, component) in program.components.iter() {
            let ty = self.component_type(id);
            let own = if self.is_host_type(&component.ty) {
                "extern "
            } else {
                ""
            };
            let previous = if component.keeps_previous {
                ", previous"
            } else {
                ""
            };
            let written = &component.header.name;
            self.line_about(
                &component.ty,
                out,
                &format!(
                    "gl::component!({name}, {}, {own}{ty}, {written:?}{previous});",
                    id.index()
                ),
            );
        }
        for (id, resource) in program.resources.iter() {
            let ty = self.resource_type(id);
            let own = if self.is_host_type(&Type::Record(resource.record)) {
                "extern "
            } else {
                ""
            };
            self.line_about(
                &Type::Record(resource.record),
                out,
                &format!(
                    "gl::resource!({name}, {}, {own}{ty}, {:?});",
                    id.index(),
                    resource.header.name
                ),
            );
        }
        for event in program.events.values() {
            out.line(&format!(
                "gl::event!({}, {});",
                self.names.event, self.names.records[event.record].name
            ));
        }
        program
            .records
            .ids()
            .for_each(|id| self.record_impls(id, out));
        program.enums.ids().for_each(|id| self.enum_impls(id, out));
        for state in program.states.values() {
            if let (Some((active, children)), Some(covered)) =
                (state.layout.children, state.layout.covered)
            {
                let record = &self.names.records[state.record];
                let (active, covered) = (&record.fields[active], &record.fields[covered]);
                let children = &self.names.enums[children].name;
                out.line(&format!(
                    "gl::stack!({}, {children}, {active}, {covered});",
                    record.name
                ));
            }
        }
        out.line("");
    }

    pub(super) fn line_about(&self, ty: &Type, out: &mut Printer, line: &str) {
        if self.is_host_type(ty) {
            out.blamed_line(&self.blame(ty), line);
        } else {
            out.line(line);
        }
    }

    fn record_impls(&self, id: RecordId, out: &mut Printer) {
        let (record, names) = (&self.program.records[id], &self.names.records[id]);
        if record.host_path.is_some() {
            return;
        }
        if record.fields.iter().any(|it| self.wraps_host_type(&it.ty)) {
            return out.item(self.show_with_stand_ins(id));
        }
        let shown: Vec<_> = if record.is_wrapper {
            vec!["0".to_owned()]
        } else {
            let is_shown = |field: &Field| !field.header.synthetic || !self.is_state(id);
            (record.fields.iter().zip(&names.fields))
                .filter(|(field, _)| is_shown(field))
                .map(|(_, name)| name.to_string())
                .collect()
        };
        out.line(&format!(
            "gl::record!({}, {:?}, [{}]);",
            names.name,
            record.header.name,
            shown.join(", ")
        ));
        self.key_impl(&Type::Record(id), out);
    }

    /// What `gl::record!` does, for a record that holds values of the host.
    fn show_with_stand_ins(&self, id: RecordId) -> TokenStream {
        let (record, names) = (&self.program.records[id], &self.names.records[id]);
        let fields = (record.fields.iter().zip(&names.fields))
            .filter(|(field, _)| !field.header.synthetic || !self.is_state(id))
            .map(|(field, name)| {
                let value = if record.is_wrapper {
                    quote!(&self.0)
                } else {
                    quote!(&self.#name)
                };
                if !self.wraps_host_type(&field.ty) {
                    return value;
                }
                let stand_in = self.stand_in(&value, &field.ty);
                quote!(&#stand_in)
            });
        let (name, written, out) = (&names.name, &record.header.name, self.free_local("out"));
        quote! {
            impl gl::Show for #name {
                fn show(&self, #out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    gl::show_fields(#out, #written, &[#(#fields),*])
                }
            }
        }
    }

    fn enum_impls(&self, id: EnumId, out: &mut Printer) {
        let (it, names) = (&self.program.enums[id], &self.names.enums[id]);
        if matches!(it.kind, EnumKind::Direction | EnumKind::Host(_)) {
            return;
        }
        let variants = || it.variants.iter().zip(&names.variants);
        let shown: Vec<_> = variants()
            .map(|(it, names)| format!("{} {:?}", names.name, it.header.name))
            .collect();
        out.line(&format!(
            "gl::choice!({}, [{}]);",
            names.name,
            shown.join(", ")
        ));
        self.key_impl(&Type::Enum(id), out);
        for (variant, variant_names) in variants().filter(|_| it.kind == EnumKind::Wrapping) {
            let Some(Type::Record(held)) = variant.fields.first().map(|field| &field.ty) else {
                continue;
            };
            let cause = if self.is_state(*held) {
                "InactiveState"
            } else {
                "MissingComponent"
            };
            out.line(&format!(
                "gl::variant!({}::{}({}), {}, {}, {cause}({:?}));",
                names.name,
                variant_names.name,
                self.names.records[*held].name,
                variant_names.getter,
                variant_names.mutable_getter,
                self.program.records[*held].header.name,
            ));
        }
    }

    fn key_impl(&self, ty: &Type, out: &mut Printer) {
        if self.instances.keys.contains(ty) && self.traits.is_ordered(ty) {
            out.line(&format!("gl::key!({});", self.ty(ty)));
        }
    }
}
