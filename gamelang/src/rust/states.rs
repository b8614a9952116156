//! What the types of machines and switches need beyond their fields.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use super::names::VariantNames;
use super::print::Printer;
use crate::program::*;

impl Generator<'_> {
    pub(super) fn state_impls(&self, out: &mut Printer) {
        let program = self.program;
        for component in program.components.values() {
            if let Type::Enum(id) = component.ty
                && program.enums[id].kind == EnumKind::Wrapping
            {
                let (name, rows) = (&self.names.enums[id].name, self.variant_rows(id));
                out.wrapped(&format!("gl::variants!({name}, MissingComponent{rows});"));
            }
        }
        for state in program.states.values() {
            let names = &self.names.records[state.record];
            let ty = Type::Record(state.record);
            let name = &names.name;
            if state.parent.is_none() && !self.is_machine_type(state.record) {
                out.line(&format!("gl::states!({name});"));
            } else if state.parent.is_none() && !self.traits.is_copy(&ty) {
                let body = self.release_fields(&quote!(self), state.record);
                out.item(quote! { impl #name { pub(super) fn release(&mut self) { #body } } });
            }
            if let Some((active, id)) = state.layout.children {
                let fields = [Some(active), state.layout.covered].into_iter().flatten();
                let fields =
                    Vec::from_iter(fields.map(|it| names.fields[it].to_string())).join(" + ");
                let (children, rows) = (&self.names.enums[id].name, self.variant_rows(id));
                out.wrapped(&format!("gl::states!({name}.{fields}: {children}{rows});"));
            }
        }
    }

    /// Statements that empty each collection in a place, so that a copy of it no longer shares them.
    pub(super) fn release(&self, place: &TokenStream, ty: &Type) -> TokenStream {
        let [default, none, some] = ["Default", "None", "Some"].map(|it| self.names.library(it));
        match *ty {
            _ if ty.has_length() => quote! { #place = #default::default(); },
            _ if self.traits.is_copy(ty) || self.is_host_type(ty) => TokenStream::new(),
            Type::Optional(_) => quote! { #place = #none; },
            // Machine types nest, so each has a method.
            Type::Record(id) if self.is_machine_type(id) => quote! { #place.release(); },
            Type::Record(id) => self.release_fields(place, id),
            _ if self.program.is_frame(ty) => {
                let ended = self.ended(ty);
                quote! { #place = #ended; }
            }
            Type::Enum(id) if self.program.enums[id].kind == EnumKind::Wrapping => {
                let held = self.free_local("held");
                TokenStream::from_iter(self.wrapped(id).filter_map(|(record, names)| {
                    let inner = self.release_fields(&quote!(#held), record);
                    let get = &names.mutable_getter;
                    (!inner.is_empty())
                        .then(|| quote! { if let #some(#held) = #place.#get() { #inner } })
                }))
            }
            _ => TokenStream::new(),
        }
    }

    fn release_fields(&self, place: &TokenStream, id: RecordId) -> TokenStream {
        let members = self.members(&Type::Record(id), 0);
        let fields = members.iter().zip(&self.program.records[id].fields);
        TokenStream::from_iter(
            fields.map(|(it, field)| self.release(&quote!(#place.#it), &field.ty)),
        )
    }

    fn variant_rows(&self, id: EnumId) -> String {
        String::from_iter(self.wrapped(id).map(|(record, names)| {
            let (name, getter, mutable_getter) =
                (&names.name, &names.getter, &names.mutable_getter);
            let held = &self.names.records[record].name;
            let path = &self.program.records[record].header.name;
            format!(", {name}({held}) {getter} {mutable_getter} {path:?}")
        }))
    }

    /// The records that the variants of an enum wrap.
    fn wrapped(&self, id: EnumId) -> impl Iterator<Item = (RecordId, &VariantNames)> {
        let variants = self.program.enums[id].variants.iter();
        let variants = variants.zip(&self.names.enums[id].variants);
        variants.filter_map(|(variant, names)| match variant.fields.first()?.ty {
            Type::Record(record) => Some((record, names)),
            _ => None,
        })
    }

    fn is_machine_type(&self, record: RecordId) -> bool {
        let state = self.program.state_of(&Type::Record(record));
        state.is_some_and(|it| {
            self.program.states[it].parent.is_none()
                && self.program.machine_kind(it) == MachineKind::Value
        })
    }
}
