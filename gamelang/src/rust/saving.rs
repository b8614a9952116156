//! What lets the runtime snapshot and save a program: its schema, and its types as plain values.

use std::cell::LazyCell;
use std::collections::HashSet;

use gamelang_builtins::schema::{Body as Definition, Fallback, Field, Name, Recipe, Role, Shape};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::Generator;
use super::body::Body;
use super::host::parameter_names;
use super::names::number;
use super::print::Printer;
use crate::externs;
use crate::externs::retention::{self, Retentions};
use crate::program::{EnumKind, Type};

impl Generator<'_> {
    /// The calls on a `Description` that hand the schema over.
    pub(super) fn describe_schema(&self) -> Vec<TokenStream> {
        let stored = &self.stored;
        let types = stored.schema.types.iter().map(|definition| {
            let name = name(&definition.name);
            match &definition.body {
                Definition::Record(own) => {
                    let fields = fields(own);
                    quote!(define(Definition::record(#name, #fields)))
                }
                Definition::Choice { variants, default } => {
                    let variants = variants.iter().map(|variant| {
                        let (name, fields) = (self::name(&variant.name), fields(&variant.fields));
                        let role = role(variant.role);
                        quote!(Variant::new(#name, #fields)#role)
                    });
                    let default = Literal::usize_unsuffixed(*default);
                    quote!(define(Definition::choice(#name, #default, &[#(#variants),*])))
                }
                Definition::Host => quote!(define(Definition::host(#name))),
            }
        });
        let retentions = LazyCell::new(|| Retentions::of(self.program));
        let hosted = (stored.types.iter().enumerate())
            .filter(|(_, ty)| self.is_host_type(ty))
            .map(|(position, ty)| {
                let retention = super::names::identifier(&format!("{:?}", retentions.get(ty)));
                let position = Literal::usize_unsuffixed(position);
                let ty = self.type_under(&quote!(self::), ty);
                quote!(extern_type(#position, gl::host_type!(#ty), gl::Retention::#retention))
            });
        let unplugged = retention::unplugged(self.program).map(Literal::usize_unsuffixed);
        let roots = [
            &stored.schema.components,
            &stored.schema.resources,
            &stored.schema.events,
        ]
        .map(|types| {
            let positions = types.iter().copied().map(Literal::usize_unsuffixed);
            quote!(&[#(#positions),*])
        });
        types
            .chain(hosted)
            .chain([quote!(stored(#(#roots),*))])
            .chain(unplugged.map(|resource| quote!(unplug(#resource))))
            .collect()
    }

    /// The statements that tell a `Description` of the archetypes.
    pub(super) fn describe_archetypes(&self, description: &Ident) -> TokenStream {
        let local = self.free_local("recipe");
        let types = self.names.archetypes.values();
        let recipes = self.stored.archetypes.iter().map(recipe);
        quote!(#(let #local = #recipes; #description.archetype::<archetypes::#types>(#local);)*)
    }

    /// The calls on a `Description` that name the variants of the stored extern enums.
    pub(super) fn describe_extern_enums(&self) -> impl Iterator<Item = TokenStream> {
        (self.stored.types.iter().enumerate())
            .filter(|(_, ty)| matches!(ty, Type::Enum(_)) && self.is_host_type(ty))
            .map(|(position, ty)| {
                let (position, it) = (Literal::usize_unsuffixed(position), self.free_local("it"));
                let name = self.stand_in(&quote!(#it), ty);
                let ty = self.ty(ty);
                quote!(extern_enum(#position, |#it: &#ty| #name))
            })
    }

    /// The methods of `Program` that turn events and defaults into plain values.
    pub(super) fn value_methods(&self) -> [TokenStream; 3] {
        let (names, program) = (&self.names, &self.names.program);
        let (events, context) = (&names.event, &names.context);
        let [option, none, outcome, ok] =
            ["Option", "None", "Outcome", "Ok"].map(|name| names.library(name));
        let [event, value, at] = ["event", "value", "at"].map(|name| self.free_local(name));
        let (positions, variants): (Vec<_>, Vec<_>) = self
            .program
            .events
            .iter()
            .map(|(id, it)| (number(id), &names.records[it.record].name))
            .unzip();
        let defaults = self.stored.defaults.iter().map(|default| {
            let (at, ty) = (
                default.at.map(Literal::usize_unsuffixed),
                self.ty(&default.value.ty),
            );
            let value = Body::detached(self, default.value);
            quote!([#(#at),*] => gl::Data::<#program>::to_value(&gl::typed::<#ty>(#value)),)
        });
        let defaults = (!self.stored.defaults.is_empty()).then(|| {
            quote! {
                fn field_default(game: &mut #context<'_>, #at: [usize; 3]) -> #outcome<gl::Value> {
                    #ok(match #at { #(#defaults)* _ => gl::Value::Null })
                }
            }
        });
        [
            quote! {
                fn event_to_value(#event: &#events) -> (usize, gl::Value) {
                    match *#event { #(#events::#variants(ref #event) => (#positions, gl::Data::<#program>::to_value(#event)),)* }
                }
            },
            quote! {
                fn event_from_value(#event: usize, #value: &gl::Value) -> #option<#events> {
                    match #event {
                        #(#positions => gl::Data::<#program>::from_value(#value).map(#events::#variants),)*
                        _ => #none,
                    }
                }
            },
            defaults.unwrap_or_default(),
        ]
    }

    pub(super) fn value_impls(&self, out: &mut Printer) {
        let (program, stored) = (&self.names.program, &self.stored);
        let held = self.held_types();
        let mut paths = HashSet::new();
        for (position, ty) in stored.types.iter().enumerate() {
            let is_wanted = externs::path(self.program, ty).is_none_or(|path| {
                held.contains(&position) && paths.insert(externs::normalized(path))
            });
            if let Some(shape) = self.data_shape(ty).filter(|_| is_wanted) {
                self.line_about(ty, out, &format!("gl::data!({program}, {shape});"));
            }
        }
        for (id, archetype) in self.program.archetypes.iter() {
            let name = &self.names.archetypes[id];
            let fields = listed(parameter_names(archetype).iter().map(ToString::to_string));
            out.line(&format!(
                "gl::data!({program}, archetypes::{name} [{fields}]);"
            ));
        }
        out.line("");
    }

    /// What the runtime's `data!` takes for a type, unless the runtime has done that itself.
    pub(super) fn data_shape(&self, ty: &Type) -> Option<String> {
        let name = self.ty(ty);
        Some(match *ty {
            _ if self.is_host_type(ty) => format!("extern {name}"),
            Type::Record(id) if self.program.records[id].is_wrapper => format!("{name} [0]"),
            Type::Record(id) => {
                let fields = self.names.records[id].fields.iter();
                format!("{name} [{}]", listed(fields.map(ToString::to_string)))
            }
            Type::Enum(id) if self.program.enums[id].kind != EnumKind::Direction => {
                let is_wrapping = self.program.enums[id].kind == EnumKind::Wrapping;
                let variants = self.names.enums[id].variants.iter().enumerate();
                let variants = variants.map(|(index, variant)| {
                    let fields = variant.fields.iter().enumerate();
                    let fields = fields.map(|(position, field)| match is_wrapping {
                        true => "0: __0".to_owned(),
                        false => format!("{field}: __{position}"),
                    });
                    format!("{index} {} [{}]", variant.name, listed(fields))
                });
                format!("{name} {{ {} }}", listed(variants))
            }
            _ => return None,
        })
    }

    /// The positions of the types that a field or an archetype's parameter holds. An extern
    /// component needs no `Clone` unless it is one of them.
    fn held_types(&self) -> HashSet<usize> {
        fn named(shape: &Shape) -> Option<usize> {
            match shape {
                Shape::Optional(inner) | Shape::List(inner) | Shape::Map(_, inner) => named(inner),
                Shape::Named(position) => Some(*position),
                _ => None,
            }
        }
        let fields =
            self.stored
                .schema
                .types
                .iter()
                .flat_map(|definition| match &definition.body {
                    Definition::Record(fields) => fields.iter().collect(),
                    Definition::Choice { variants, .. } => variants
                        .iter()
                        .flat_map(|variant| &variant.fields)
                        .collect(),
                    Definition::Host => Vec::new(),
                });
        let parameters = self.stored.archetypes.iter().flat_map(|it| &it.parameters);
        let shapes = fields.chain(parameters).map(|field| &field.shape);
        shapes.filter_map(named).collect()
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn name(name: &Name) -> TokenStream {
    let Name { current, former } = name;
    if former.is_empty() {
        quote!(#current)
    } else {
        quote!(Name::renamed(#current, &[#(#former),*]))
    }
}

fn recipe(recipe: &Recipe) -> TokenStream {
    let Recipe {
        name,
        doc,
        bases,
        type_names,
        kit,
        ..
    } = recipe;
    let doc = (!doc.is_empty()).then(|| quote!(.doc(#doc)));
    let bases = (!bases.is_empty()).then(|| quote!(.extends(&[#(#bases),*])));
    let parameters = recipe.parameters.iter().map(field);
    let tag = Literal::usize_unsuffixed(kit.tag);
    let parts = kit.parts.iter().map(|(component, fallback)| {
        let component = Literal::usize_unsuffixed(*component);
        let fallback = super::names::identifier(&format!("{fallback:?}"));
        quote!((#component, Fallback::#fallback))
    });
    quote!(Recipe::new(#name) #doc #bases .kit(#tag, &[#(#parts),*]) #(.parameter(#parameters, #type_names))*)
}

fn fields(fields: &[Field]) -> TokenStream {
    let fields = fields.iter().map(field);
    quote!(&[#(#fields),*])
}

fn field(field: &Field) -> TokenStream {
    let constructor = match field.fallback {
        Fallback::None => quote!(required),
        Fallback::Zero => quote!(zero),
        Fallback::Computed => quote!(computed),
    };
    let (name, shape) = (name(&field.name), shape(&field.shape));
    let role = role(field.role);
    let wording = field.wording.map(|wording| {
        let [head, body] = [wording.head, wording.body].map(Literal::u32_unsuffixed);
        quote!(.worded(#head, #body))
    });
    quote!(Field::#constructor(#name, #shape)#role #wording)
}

fn role(role: Role) -> Option<TokenStream> {
    let variant = super::names::identifier(&format!("{role:?}"));
    (role != Role::Written).then(|| quote!(.role(Role::#variant)))
}

fn shape(shape: &Shape) -> TokenStream {
    match shape {
        Shape::Optional(inner) => [self::shape(inner), quote!(.optional())]
            .into_iter()
            .collect(),
        Shape::List(element) => [self::shape(element), quote!(.list())]
            .into_iter()
            .collect(),
        Shape::Map(key, value) => {
            let (key, value) = (self::shape(key), self::shape(value));
            quote!(#key.map_to(#value))
        }
        Shape::Named(position) => {
            let position = Literal::usize_unsuffixed(*position);
            quote!(Shape::Named(#position))
        }
        plain => {
            let variant = super::names::identifier(&format!("{plain:?}"));
            quote!(Shape::#variant)
        }
    }
}
