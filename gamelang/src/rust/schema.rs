//! The declarations from which the runtime has a program's schema, and its types' traits.

use std::collections::{HashMap, HashSet};

use gamelang_builtins::schema::{self, Body as Definition, Fallback, Kit, Name, Role, Shape};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::Generator;
use super::body::Body;
use super::host::parameter_names;
use super::names::Case;
use super::print::{Printer, listed, text, type_text};
use crate::externs;
use crate::program::{ArchetypeId, EnumKind, Expr, Id, RecordId, ResourceKind, Type};

/// The computed defaults, by their places in the schema.
type Defaults<'a> = HashMap<[usize; 3], &'a Expr>;

impl Generator<'_> {
    pub(super) fn schema(&self, out: &mut Printer) {
        let (program, names, stored) = (self.program, &self.names, &self.stored);
        let defaults = stored.defaults.iter().map(|it| (it.at, it.value)).collect();
        let [types, archetypes] = self.schema_constants();
        let heading = format!("{types}, {}, {}, game", names.program, names.event);
        let rows = (0..stored.types.len()).map(|position| self.stored_type(position, &defaults));
        out.rows("types", &heading, rows);
        let it = self.free_local("it");
        let heading = format!("{archetypes}, {}, game, {it}", names.program);
        let rows = (program.archetypes.ids()).map(|id| self.recipe(id, &defaults));
        out.rows("archetypes", &heading, rows);

        self.extern_impls(out);
        for component in program.components.values().filter(|it| it.keeps_previous) {
            let ty = self.ty(&component.ty);
            let line = format!("gl::keeps_previous!({}, {ty});", names.program);
            self.line_about(&component.ty, &line, out);
        }
        let is_stored: HashSet<_> = stored.types.iter().collect();
        for ty in program.declared_types() {
            if !self.is_host_type(&ty) && !self.is_direction(&ty) && !program.is_tuple(&ty) {
                self.value_impls(&ty, is_stored.contains(&ty), out);
            }
        }
    }

    /// The constants that list the stored types and the archetypes.
    pub(super) fn schema_constants(&self) -> [Ident; 2] {
        ["types", "archetypes"].map(|name| self.free_name(name, Case::Shouty))
    }

    /// What the runtime's `data!` takes for a type, unless the runtime has done that itself.
    pub(super) fn data_shape(&self, ty: &Type) -> Option<TokenStream> {
        let name = self.ty(ty);
        Some(match *ty {
            _ if self.is_host_type(ty) => quote!(extern #name),
            Type::Record(_) if !self.program.is_tuple(ty) => {
                let members = self.members(ty, 0);
                quote!(#name [#(#members),*])
            }
            Type::Enum(id) if !self.is_direction(ty) => {
                let variants = self.names.enums[id].variants.iter().enumerate();
                let variants = variants.map(|(position, variant)| {
                    let (variant, members) = (&variant.name, self.members(ty, position));
                    quote!(#variant [#(#members),*])
                });
                quote!(#name { #(#variants),* })
            }
            _ => return None,
        })
    }

    /// A row of `types!`.
    fn stored_type(&self, position: usize, defaults: &Defaults) -> String {
        let ty = &self.stored.types[position];
        let definition = &self.stored.schema.types[position];
        let fields = |variant: usize, declared: &[crate::program::Field]| {
            let described = self.stored.schema.fields(position, variant);
            let members = self.members(ty, variant).into_iter().zip(declared);
            Vec::from_iter(members.enumerate().map(|(index, (member, field))| {
                let default = defaults.get(&[position, variant, index]).copied();
                self.field(&member, &field.ty, &described[index], Vec::new(), default)
            }))
        };
        let mut marks = Vec::new();
        let (form, body) = match (ty, &definition.body) {
            (Type::Record(id), Definition::Record(described)) => {
                let fields = fields(0, &self.program.records[*id].fields);
                let is_written =
                    |it: &&schema::Field| it.role == Role::Written || !self.is_state(*id);
                let (written, kept) = fields.split_at(described.iter().filter(is_written).count());
                let form = if self.program.is_tuple(ty) {
                    "tuple"
                } else if self.holds_host_values(*id) {
                    "holder"
                } else {
                    "struct"
                };
                match kept {
                    [] => (form, braced(written)),
                    _ => (form, format!("{} + {}", braced(written), braced(kept))),
                }
            }
            (Type::Enum(id), Definition::Choice { variants, default }) => {
                let (declared, names) = (&self.program.enums[*id], &self.names.enums[*id]);
                marks.extend((*default > 0).then(|| format!("Default({default})")));
                marks.extend(self.stored.schema.script_of(position).map(|script| {
                    let script = &self.stored.schema.scripts[script];
                    let Name { current, former } = &script.name;
                    format!(
                        "Script({current:?}, &{former:?}, &{:?})",
                        script.to_numbers()
                    )
                }));
                let variants = variants.iter().enumerate().map(|(index, variant)| {
                    let name = names.variants[index].name.to_string();
                    let (name, marks) = named(&name, &variant.name, role(variant.role));
                    let own = &declared.variants[index].fields;
                    match &variant.fields[..] {
                        [] => format!("{name}{marks}"),
                        [held]
                            if declared.kind == EnumKind::Wrapping
                                && held.fallback == Fallback::None =>
                        {
                            format!("{name}{marks}({})", self.ty(&own[0].ty))
                        }
                        _ => format!("{name}{marks} {}", braced(&fields(index, own))),
                    }
                });
                ("enum", braced(&Vec::from_iter(variants)))
            }
            _ => ("extern", braced(&[])),
        };
        let rust = match form {
            "tuple" => type_text(&self.ty(ty)),
            _ => self.names.of_type(ty).to_string(),
        };
        let (name, marks) = named(&rust, &definition.name, marks);
        format!("{} {form} {name}{marks} {body}", self.usage(position))
    }

    /// What the program uses a stored type as. The schema begins with its components, resources
    /// and events.
    fn usage(&self, position: usize) -> String {
        let (schema, ty) = (&self.stored.schema, &self.stored.types[position]);
        if let Ok(number) = schema.components.binary_search(&position) {
            format!("component {number}")
        } else if let Ok(number) = schema.resources.binary_search(&position) {
            match self.program.resources[Id::new(number)].kind {
                ResourceKind::Machine(_) => format!("machine {number}"),
                ResourceKind::Host if !self.is_host_type(ty) => format!("absent {number}"),
                ResourceKind::Plain | ResourceKind::Host => format!("resource {number}"),
            }
        } else if schema.events.binary_search(&position).is_ok() {
            "event".to_owned()
        } else if self.is_direction(ty) {
            "builtin".to_owned()
        } else {
            "value".to_owned()
        }
    }

    /// A row of `archetypes!`.
    fn recipe(&self, id: ArchetypeId, defaults: &Defaults) -> String {
        let archetype = &self.program.archetypes[id];
        let recipe = &self.stored.archetypes[id.index()];
        let owner = self.stored.types.len() + id.index();
        let parameters = parameter_names(archetype).into_iter().enumerate();
        let parameters = parameters.map(|(index, name)| {
            let ty = &archetype.locals[archetype.parameters[index]].ty;
            let spelled =
                Some(&recipe.type_names[index]).filter(|it| **it != type_text(&self.ty(ty)));
            let marks = Vec::from_iter(spelled.map(|it| format!("Spelled({it:?})")));
            let default = defaults.get(&[owner, 0, index]).copied();
            self.field(&name, ty, &recipe.parameters[index], marks, default)
        });
        let parts = recipe.kit.parts.iter().map(|&(component, fallback)| {
            let mut marks = Vec::from_iter((component == recipe.kit.tag).then(|| "Tag".to_owned()));
            marks.extend((fallback == Fallback::None).then(|| "Required".to_owned()));
            let default = self.default(defaults.get(&[owner, Kit::VARIANT, component]).copied());
            let ty = self.component_type(Id::new(component));
            format!("{ty}{}{default}", bracketed(&marks))
        });
        let doc = (!recipe.doc.is_empty()).then(|| format!("Doc({:?})", recipe.doc));
        let bases = recipe.bases.iter().map(|base| format!("Extends({base:?})"));
        let name = self.names.archetypes[id].to_string();
        let marks = bases.chain(doc).collect();
        let (name, marks) = named(&name, &recipe.name.as_str().into(), marks);
        let [parameters, parts] =
            [parameters.collect(), Vec::from_iter(parts)].map(|it| braced(&it));
        let spawn = text(&self.spawn_call(archetype));
        format!("{name}{marks} {parameters} => {spawn}, {parts}")
    }

    fn field(
        &self,
        member: &impl ToTokens,
        ty: &Type,
        field: &schema::Field,
        mut marks: Vec<String>,
        default: Option<&Expr>,
    ) -> String {
        marks.extend(role(field.role));
        marks.extend((field.fallback == Fallback::None).then(|| "Required".to_owned()));
        marks.extend((field.wording).map(|it| format!("Worded({}, {})", it.head, it.body)));
        let (name, marks) = named(&quote!(#member).to_string(), &field.name, marks);
        let (ty, default) = (type_text(&self.ty(ty)), self.default(default));
        format!("{name}: {ty}{marks}{default}")
    }

    fn default(&self, value: Option<&Expr>) -> String {
        let value = value.map(|value| format!(" = {}", text(&Body::detached(self, value))));
        value.unwrap_or_default()
    }

    /// The traits of the host's types, each on a line that names its declaration.
    fn extern_impls(&self, out: &mut Printer) {
        let (program, stored, held) = (&self.names.program, &self.stored, self.held_types());
        let mut paths = HashSet::new();
        for (position, ty) in stored.types.iter().enumerate() {
            let Some(path) = self.program.host_path(ty) else {
                continue;
            };
            let (name, written) = (self.ty(ty), &stored.schema.types[position].name.current);
            if let Some((usage, number)) = self.usage(position).split_once(' ') {
                let line =
                    format!("gl::{usage}!({program}, {number}, extern {name}, {written:?});");
                self.line_about(ty, &line, out);
            }
            if held.contains(&position) && paths.insert(externs::normalized(path)) {
                self.line_about(ty, &format!("gl::data!({program}, extern {name});"), out);
            }
        }
    }

    fn line_about(&self, ty: &Type, line: &str, out: &mut Printer) {
        if self.is_host_type(ty) {
            out.commented(line, &self.blame(ty));
        } else {
            out.line(line);
        }
    }

    /// How one of the program's types is shown and ordered, as far as `types!` has not said so.
    fn value_impls(&self, ty: &Type, is_stored: bool, out: &mut Printer) {
        let name = self.ty(ty);
        match *ty {
            Type::Record(id) if self.holds_host_values(id) => {
                out.item(self.show_with_stand_ins(id))
            }
            // Nothing can show it.
            _ if self.program.is_frame(ty) || self.frames.is_stop(ty) => {}
            Type::Record(id) if !is_stored => {
                let shown = listed(self.shown_fields(id).map(|(member, _)| quote!(#member)));
                let written = &self.program.records[id].header.name;
                out.wrapped(&format!("gl::record!({name}, {written:?}, [{shown}]);"));
            }
            Type::Enum(id) if !is_stored => {
                let variants =
                    (self.program.enums[id].variants.iter()).zip(&self.names.enums[id].variants);
                let shown = listed(
                    variants.map(|(it, names)| format!("{} {:?}", names.name, it.header.name)),
                );
                out.wrapped(&format!("gl::choice!({name}, [{shown}]);"));
            }
            _ => {}
        }
        if !self.found.keys.contains(ty) {
            return;
        }
        if self.traits.is_ordered(ty) {
            return out.line(&format!("gl::key!({name});"));
        }
        // It holds an integer vector, so it could not derive `Ord`.
        let fields = |at| listed(self.members(ty, at).iter().map(|it| quote!(#it)));
        let variants = match *ty {
            Type::Enum(id) => {
                let variants = self.names.enums[id].variants.iter().enumerate();
                listed(variants.map(|(at, it)| format!("Self::{} [{}]", it.name, fields(at))))
            }
            _ => format!("Self [{}]", fields(0)),
        };
        out.wrapped(&format!("gl::key!({name}: {variants});"));
    }

    fn holds_host_values(&self, id: RecordId) -> bool {
        (self.program.records[id].fields.iter()).any(|it| self.needs_stand_in(&it.ty))
    }

    /// A state does not show what its machine keeps in it.
    fn shown_fields(&self, id: RecordId) -> impl Iterator<Item = (syn::Member, &Type)> {
        let members = self.members(&Type::Record(id), 0).into_iter();
        (members.zip(&self.program.records[id].fields))
            .filter(move |(_, field)| !field.header.synthetic || !self.is_state(id))
            .map(|(member, field)| (member, &field.ty))
    }

    /// What `gl::record!` does, for a record that holds values of the host.
    fn show_with_stand_ins(&self, id: RecordId) -> TokenStream {
        let fields = (self.shown_fields(id)).map(|(member, ty)| match self.needs_stand_in(ty) {
            true => self.stand_in(&quote!(&self.#member), ty),
            false => quote!(self.#member),
        });
        let (name, out) = (&self.names.records[id].name, self.free_local("out"));
        let written = &self.program.records[id].header.name;
        quote! {
            impl gl::Show for #name {
                fn show(&self, #out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    gl::show_fields(#out, #written, &[#(&#fields),*])
                }
            }
        }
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
        let types = self.stored.schema.types.iter();
        let fields = types.flat_map(|it| match &it.body {
            Definition::Record(fields) => Vec::from_iter(fields),
            Definition::Choice { variants, .. } => {
                variants.iter().flat_map(|it| &it.fields).collect()
            }
            Definition::Host => Vec::new(),
        });
        let parameters = self.stored.archetypes.iter().flat_map(|it| &it.parameters);
        (fields.chain(parameters).filter_map(|it| named(&it.shape))).collect()
    }
}

/// Rust's name, with the program's if that is another, and the marks, with the former names.
fn named(rust: &str, name: &Name, mut marks: Vec<String>) -> (String, String) {
    marks.extend(name.former.iter().map(|it| format!("Was({it:?})")));
    let name = match (rust, name.current.as_str()) {
        ("0", "value") => rust.to_owned(),
        (rust, own) if rust == own && own != "0" => rust.to_owned(),
        (rust, own) => format!("{rust} as {own:?}"),
    };
    (name, bracketed(&marks))
}

/// The runtime knows the role of a machine's field by its name.
fn role(role: Role) -> Vec<String> {
    use Role::{Between, Frame, Idle, Lifetime, Owner, Sleep, Stack};
    let is_marked = matches!(
        role,
        Stack | Between | Idle | Frame | Lifetime | Sleep | Owner
    );
    Vec::from_iter(is_marked.then(|| format!("{role:?}")))
}

fn bracketed(marks: &[String]) -> String {
    match marks {
        [] => String::new(),
        _ => format!(" [{}]", marks.join(", ")),
    }
}

fn braced(items: &[String]) -> String {
    match items {
        [] => "{}".to_owned(),
        _ => format!("{{ {} }}", items.join(", ")),
    }
}
