//! For live mode: the table through which the VM reaches the host's externs.
//!
//! Its functions call the native adapters, so whatever host compiles natively compiles here.

use std::collections::HashSet;

use gamelang_bytecode::{Declaration, ExternType};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Generator;
use crate::externs::requirements::innermost;
use crate::externs::{self, Declared, may_differ};
use crate::program::*;

struct Glue<'g> {
    generator: &'g Generator<'g>,
    declared: Declared,
    host: Ident,
}

impl Generator<'_> {
    /// The body of a function that gives a `live::Host`, in the module that holds the adapters.
    pub(super) fn glue(&self) -> TokenStream {
        let glue = Glue {
            generator: self,
            declared: Declared::of(self.program, &self.stored.types),
            host: self.free_local("host"),
        };
        let (host, declared) = (&glue.host, &glue.declared);
        if declared.types.is_empty() && self.program.externs.is_empty() {
            return quote!(live::Host::default());
        }
        let conversions = glue.conversions();
        let forms = declared.types.iter().map(|ty| {
            let (name, ty) = (glue.form(ty), self.ty(ty));
            quote!(let #name = live::glue::extern_type!(#ty);)
        });
        let types = (declared.types.iter().zip(&declared.externs.types))
            .map(|(ty, declaration)| glue.extern_type(ty, declaration));
        let functions = (self.program.externs.ids().zip(&declared.externs.functions))
            .map(|(id, declaration)| glue.function(id, declaration));
        let crossing = declared.externs.crossing.iter().map(key);
        quote! {
            struct __Glue;
            #(#conversions)*
            #(#forms)*
            let mut #host = live::Host::default();
            #(#types)*
            #(#functions)*
            #(#host.add_crossing(#crossing);)*
            #host
        }
    }
}

impl Glue<'_> {
    /// `Data` for the program's types that cross, and for the host's that those hold.
    fn conversions(&self) -> Vec<TokenStream> {
        let (generator, crossing) = (self.generator, &self.declared.crossing);
        let program = generator.program;
        let mut paths = HashSet::new();
        let mut is_new = |path| paths.insert(externs::normalized(path));
        let held = (crossing.iter().flat_map(|ty| program.fields_of(ty)))
            .map(|field| innermost(&field.ty))
            .filter(|ty| program.host_path(ty).is_some_and(&mut is_new));
        (crossing.iter().chain(held))
            .filter_map(|ty| generator.data_shape(ty))
            .map(|shape| quote!(gl::data!(__Glue, #shape);))
            .collect()
    }

    /// What converts between the VM's values of this type and Rust's.
    fn form(&self, ty: &Type) -> TokenStream {
        match ty {
            Type::Nothing => quote!(live::glue::Nothing),
            _ if !self.generator.wraps_host_type(ty) => {
                let ty = self.generator.ty(ty);
                quote!(live::glue::plain::<#ty, __Glue>())
            }
            Type::Optional(held) => {
                let held = self.form(held);
                quote!(live::glue::OptionOf(#held))
            }
            Type::List(element) => {
                let element = self.form(element);
                quote!(live::glue::ListOf(#element))
            }
            Type::Map(key, value) => {
                let (key, value) = (self.form(key), self.form(value));
                quote!(live::glue::MapOf(#key, #value))
            }
            _ => {
                let position = self.declared.types.iter().position(|it| it == ty);
                let name = format!("type{}", position.expect("it is an extern type"));
                let name = self.generator.free_local(&name);
                quote!(#name)
            }
        }
    }

    fn extern_type(&self, ty: &Type, declared: &ExternType) -> TokenStream {
        let (generator, host) = (self.generator, &self.host);
        let program = generator.program;
        let (key, form, name) = (key(&declared.declaration), self.form(ty), generator.ty(ty));
        let component = program.components.values().find(|it| it.ty == *ty);
        let own = match (component, externs::kind_of(program, ty)) {
            (Some(component), _) => {
                let wrapper = &generator.names.previous;
                let previous = match component.keeps_previous {
                    true => quote!(live::glue::previous::<#wrapper<#name>>()),
                    false => quote!(live::glue::probe!(#name, previous())),
                };
                quote!(add_component(#key, #form, [live::glue::current::<#name>(), #previous]))
            }
            (_, "resource") => quote!(add_resource(#key, #form, live::glue::global::<#name>())),
            _ => quote!(add_type(#key, #form)),
        };
        let members = match ty {
            Type::Record(id) => self.fields(*id, declared),
            Type::Enum(id) => self.variants(*id, declared),
            _ => unreachable!("a {ty:?} is not declared"),
        };
        quote!(#host.#own; #(#host.#members;)*)
    }

    fn fields(&self, id: RecordId, declared: &ExternType) -> Vec<TokenStream> {
        let generator = self.generator;
        let (record, names) = (&generator.program.records[id], &generator.names.records[id]);
        let fields = record.fields.iter().zip(&names.fields);
        (fields.zip(&declared.fields))
            .map(|((field, name), (declaration, is_written))| {
                let (key, form, owner) = (key(declaration), self.form(&field.ty), &names.name);
                let ty = generator.ty(&field.ty);
                let name = if *is_written {
                    quote!(mut #name)
                } else {
                    quote!(#name: #ty)
                };
                let shape =
                    may_differ(generator.program, &field.ty).then(|| generator.shape(&field.ty));
                let shape = shape.iter();
                quote!(add_field(#key, #form, live::glue::field!(#owner, #name #(, #shape)*)))
            })
            .collect()
    }

    fn variants(&self, id: EnumId, declared: &ExternType) -> Vec<TokenStream> {
        let Generator { program, names, .. } = self.generator;
        let (owner, names) = (&names.enums[id].name, &names.enums[id].variants);
        let describe = |(at, variant): (usize, &Variant)| {
            let key = key(&declared.variants[at].0);
            let (name, fields) = (&names[at].name, &names[at].fields);
            let forms = variant.fields.iter().map(|field| self.form(&field.ty));
            let locals = (0..fields.len()).map(|position| format_ident!("__{position}"));
            let shape = quote!(live::glue::variant!(#owner, #name #(, #fields, #locals)*));
            quote!(add_variant(#key, &[#(&#forms),*], #shape))
        };
        Vec::from_iter(program.enums[id].variants.iter().enumerate().map(describe))
    }

    fn function(&self, id: ExternId, declaration: &Declaration) -> TokenStream {
        let (generator, host) = (self.generator, &self.host);
        let declared = &generator.program.externs[id];
        let receiver = match declared.callee {
            Callee::Method(record) => Some((Type::Record(record), !declared.is_pure)),
            Callee::Path(_) => None,
        };
        let own = (declared.parameters.iter()).map(|it| (it.ty.clone(), it.mutable));
        let parameters: Vec<_> = receiver.into_iter().chain(own).collect();
        let names: Vec<_> = (0..parameters.len())
            .map(|position| generator.free_local(&format!("a{position}")))
            .collect();
        let arguments = parameters.iter().zip(&names);
        let arguments = arguments.map(|((ty, is_mutable), name)| match is_mutable {
            true => quote!(#name.write()),
            false if generator.traits.is_copy(ty) => quote!(*#name.read()),
            false => quote!(#name.read()),
        });
        let forms = parameters.iter().map(|(ty, _)| self.form(ty));
        let (key, result) = (key(declaration), self.form(&declared.result));
        let adapter = &generator.names.externs[id];
        quote! {
            #host.add_function(#key, [#(&#forms),*], #result, |[#(#names),*]| #adapter(#(#arguments),*));
        }
    }
}

fn key(Declaration { name, signature }: &Declaration) -> TokenStream {
    quote!([#name, #signature])
}
