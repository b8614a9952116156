//! Holds the runtime to its layers, and our crates to having no cycle between modules.
//!
//! It reads every path in the sources, macros included, and follows it through imports and
//! re-exports to the module that defines the item. Code under `#[cfg(test)]` is exempt.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::mem::take;
use std::path::Path;
use std::sync::LazyLock;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Item, ItemImpl, ItemUse, Macro, Meta, Type, UseTree, Visibility};

/// Lowest first. A module may use only those of lower layers.
const LAYERS: &[&[&str]] = &[
    &["output", "simd", "suggestion"],
    &["values"],
    &["externs", "input"],
    &["data"],
    &["inspection", "saving", "world"],
    &["tick"],
    &["history"],
    &["host"],
    &["generated", "netplay"],
];

static RUNTIME: LazyLock<Crate> = LazyLock::new(|| Crate::read("."));

#[test]
fn the_runtime_imports_only_from_lower_layers() {
    assert_none(RUNTIME.upward(LAYERS));
}

/// A lower layer could call such a method without naming any module.
#[test]
fn no_layer_adds_methods_to_the_type_of_another() {
    assert_none(RUNTIME.foreign_impls());
}

#[test]
fn no_modules_depend_on_each_other() {
    assert_none(RUNTIME.cycles(usize::MAX));
    let folders = ["bevy", "builtins", "bytecode", "live", "macroquad", "vm"];
    let cycles = |folder| Crate::read(folder).cycles(usize::MAX);
    assert_none(folders.into_iter().flat_map(cycles).collect());
}

#[test]
fn none_of_the_compilers_parts_depend_on_each_other() {
    assert_none(Crate::read("../gamelang").cycles(1));
}

#[test]
fn an_upward_path_is_found_however_it_is_written() {
    for low in [
        "use crate::high::Thing;",
        "use super::{high::{self as other}}; fn f(_: other::Thing) {}",
        "use crate::high::*;",
        "fn f() { use crate::Renamed; }",
        "fn f() { super::high::inner::Thing::new(); }",
        "use crate::*; struct S(Renamed);",
        "mod deep { fn f() { assert!(super::super::Renamed::new()); } }",
        "macro_rules! m { () => { $crate::Renamed } }",
        "fn f() { crate::exported!(); }",
    ] {
        let found = Crate::parse(&format!(
            "pub use high::Thing as Renamed;
             mod low {{ {low} pub struct Base; }}
             mod high {{
                 pub use self::inner::Thing;
                 pub mod inner {{ pub struct Thing(crate::low::Base); }}
                 #[macro_export] macro_rules! exported {{ () => {{}} }}
             }}"
        ));
        assert!(!found.upward(&[&["low"], &["high"]]).is_empty(), "{low}");
        assert!(!found.cycles(1).is_empty(), "{low}");
    }
}

#[test]
fn a_cycle_is_found_among_siblings_at_any_depth() {
    let found = Crate::parse(
        "mod top {
             mod a { pub struct A(super::b::inner::B); }
             mod b { pub mod inner { pub struct B(crate::top::c::C); } }
             mod c { pub struct C(super::a::A); }
             mod d { struct D(super::a::A); }
         }
         mod other { impl crate::top::a::A {} }",
    );
    assert_eq!(found.cycles(usize::MAX).len(), 3);
    assert_eq!(found.cycles(1).len(), 0);
    assert_eq!(found.foreign_impls().len(), 1);
}

#[track_caller]
fn assert_none(problems: BTreeSet<String>) {
    assert!(
        problems.is_empty(),
        "\n{}",
        Vec::from_iter(problems).join("\n")
    );
}

/// The segments of a path. A module's start from the crate's root.
type Segments = Vec<String>;

#[derive(Default)]
struct Crate(BTreeMap<Segments, Module>);

#[derive(Default)]
struct Module {
    items: BTreeSet<String>,
    imports: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    /// All that it names, as written.
    paths: BTreeSet<Segments>,
    /// The types to which it gives inherent methods.
    impls: Vec<Segments>,
}

/// A module, or one of its items.
struct Target {
    module: Segments,
    item: Option<String>,
}

impl Crate {
    fn read(folder: &str) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(folder)
            .join("src");
        let mut all = Self::default();
        all.add(&[], items_of(&root.join("lib.rs")), &root);
        all
    }

    fn parse(source: &str) -> Self {
        let mut all = Self::default();
        all.add(&[], syn::parse_file(source).unwrap().items, Path::new(""));
        all
    }

    fn add(&mut self, path: &[String], items: Vec<Item>, folder: &Path) {
        self.0.entry(path.to_vec()).or_default();
        for mut item in items {
            let (attributes, name) = heading(&item);
            if has(attributes, "cfg", "test") || has(attributes, "test", "") {
                continue;
            }
            // Such a module is a second copy of one that is read in its own place.
            if attributes.iter().any(|it| it.path().is_ident("path")) {
                continue;
            }
            if has(attributes, "macro_export", "") {
                let own = [&["crate".into()], path, name.as_slice()].concat();
                let root = self.0.entry(Vec::new()).or_default();
                root.imports.extend(name.clone().map(|name| (name, own)));
            }
            if let Item::Mod(child) = item {
                let name = child.ident.to_string();
                let folder = folder.join(&name);
                let file = Some(folder.with_extension("rs")).filter(|it| it.exists());
                let read = || items_of(&file.unwrap_or(folder.join("mod.rs")));
                let items = child.content.map_or_else(read, |(_, items)| items);
                self.add(&[path, &[name]].concat(), items, &folder);
            } else {
                let module = self.0.entry(path.to_vec()).or_default();
                module.items.extend(name);
                module.visit_item_mut(&mut item);
            }
        }
    }

    /// Gives nothing for what is local, or another crate's. `fuel` ends circles of glob imports.
    fn resolve(&self, from: &[String], path: &[String], fuel: u32) -> Option<Target> {
        let mut target = Target {
            module: from.to_vec(),
            item: None,
        };
        for segment in path {
            match segment.as_str() {
                _ if target.item.is_some() => break,
                "crate" => target.module.clear(),
                "super" => _ = target.module.pop(),
                "self" => {}
                _ => target = self.look_up(&target.module, segment, fuel.checked_sub(1)?)?,
            }
        }
        Some(target)
    }

    fn look_up(&self, from: &[String], name: &String, fuel: u32) -> Option<Target> {
        let (module, child) = (&self.0[from], [from, std::slice::from_ref(name)].concat());
        if self.0.contains_key(&child) {
            Some(Target {
                module: child,
                item: None,
            })
        } else if module.items.contains(name) {
            Some(Target {
                module: from.to_vec(),
                item: Some(name.clone()),
            })
        } else if let Some(path) = module.imports.get(name) {
            self.resolve(from, path, fuel)
        } else {
            let path = |glob: &Segments| [glob, std::slice::from_ref(name)].concat();
            (module.globs.iter()).find_map(|glob| self.resolve(from, &path(glob), fuel / 2))
        }
    }

    /// Each module with one that it depends on, and a line that says how.
    fn dependencies(&self) -> impl Iterator<Item = (&Segments, Segments, String)> {
        self.0.iter().flat_map(move |(from, module)| {
            module.paths.iter().filter_map(move |path| {
                let Target { module, item } = self.resolve(from, path, FUEL)?;
                let used = [&module, item.as_slice()].concat().join("::");
                let line = format!("{} uses {used}", from.join("::"));
                (!is_facade(from) && !is_facade(&module)).then_some((from, module, line))
            })
        })
    }

    fn upward(&self, layers: &[&[&str]]) -> BTreeSet<String> {
        let layer = |name: &String| {
            let found = layers.iter().position(|it| it.contains(&name.as_str()));
            found.unwrap_or_else(|| panic!("`{name}` is in no layer"))
        };
        let upward = self.dependencies().filter(|(from, to, _)| {
            (from.first().zip(to.first()))
                .is_some_and(|(from, to)| from != to && layer(from) <= layer(to))
        });
        upward.map(|(.., line)| line).collect()
    }

    fn foreign_impls(&self) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        for (from, module) in &self.0 {
            for ty in &module.impls {
                if (self.resolve(from, ty, FUEL))
                    .is_some_and(|it| it.module.first() != from.first())
                {
                    found.insert(format!(
                        "{} adds methods to {}",
                        from.join("::"),
                        ty.join("::")
                    ));
                }
            }
        }
        found
    }

    /// The dependencies that make up the shortest cycles among siblings, down to this depth. A module
    /// stands for all that is inside it.
    fn cycles(&self, depth: usize) -> BTreeSet<String> {
        let mut edges = BTreeMap::<_, Vec<_>>::new();
        for (from, to, line) in self.dependencies() {
            if let Some(fork) =
                (from.iter().zip(&to).take(depth)).position(|(one, other)| one != other)
            {
                (edges.entry(from[..=fork].to_vec()).or_default())
                    .push((to[..=fork].to_vec(), line));
            }
        }
        let distance = |start: &Segments, goal: &Segments| {
            let mut reached = BTreeSet::from([start]);
            (1..=edges.len()).find(|_| {
                let onward = reached.iter().filter_map(|it| edges.get(*it)).flatten();
                reached = onward.map(|(to, _)| to).collect();
                reached.contains(goal)
            })
        };
        let mut found = BTreeMap::<_, BTreeSet<_>>::new();
        for (from, onward) in &edges {
            for (to, line) in onward {
                if let Some(length) = distance(to, from) {
                    found.entry(length).or_default().insert(line.clone());
                }
            }
        }
        found.into_values().next().unwrap_or_default()
    }
}

/// It only re-exports, as the crate's root does.
fn is_facade(module: &[String]) -> bool {
    module.first().is_some_and(|it| it == "__private")
}

/// More imports than any path goes through.
const FUEL: u32 = 16;

impl Module {
    fn import(&mut self, mut path: Segments, tree: &UseTree) {
        let (last, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree);
            }
            UseTree::Group(group) => {
                return (group.items.iter()).for_each(|it| self.import(path.clone(), it));
            }
            UseTree::Glob(_) => {
                self.paths.insert(path.clone());
                return self.globs.push(path);
            }
            UseTree::Name(it) => (&it.ident, None),
            UseTree::Rename(it) => (&it.ident, Some(it.rename.to_string())),
        };
        path.extend((last != "self").then(|| last.to_string()));
        self.paths.insert(path.clone());
        self.imports
            .extend(name.or(path.last().cloned()).map(|name| (name, path)));
    }

    /// Takes each run of names with `::` between them for a path.
    fn scan(&mut self, tokens: TokenStream) {
        let (mut paths, mut colons) = (vec![Vec::new()], 0);
        for token in tokens {
            match token {
                TokenTree::Punct(it) if it.as_char() == ':' => colons += 1,
                TokenTree::Ident(name) => {
                    if take(&mut colons) != 2 {
                        paths.push(Vec::new());
                    }
                    paths.last_mut().unwrap().push(name.to_string());
                }
                other => {
                    paths.push(Vec::new());
                    if let TokenTree::Group(group) = other {
                        self.scan(group.stream());
                    }
                }
            }
        }
        (self.paths).extend(paths.into_iter().filter(|path| path.len() > 1));
    }
}

impl VisitMut for Module {
    fn visit_item_use_mut(&mut self, item: &mut ItemUse) {
        self.import(Vec::new(), &item.tree);
    }

    fn visit_item_impl_mut(&mut self, item: &mut ItemImpl) {
        if let (None, Type::Path(ty)) = (&item.trait_, &*item.self_ty) {
            self.impls.push(segments(&ty.path));
        }
        visit_mut::visit_item_impl_mut(self, item);
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        self.paths.insert(segments(path));
        visit_mut::visit_path_mut(self, path);
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        self.paths.insert(segments(&call.path));
        self.scan(call.tokens.clone());
    }

    fn visit_visibility_mut(&mut self, _: &mut Visibility) {}
}

fn items_of(file: &Path) -> Vec<Item> {
    let source = fs::read_to_string(file).unwrap_or_else(|it| panic!("{}: {it}", file.display()));
    syn::parse_file(&source).unwrap().items
}

fn segments(path: &syn::Path) -> Segments {
    path.segments
        .iter()
        .map(|it| it.ident.to_string())
        .collect()
}

fn heading(item: &Item) -> (&[Attribute], Option<String>) {
    let (attributes, name) = match item {
        Item::Const(it) => (&it.attrs, Some(&it.ident)),
        Item::Enum(it) => (&it.attrs, Some(&it.ident)),
        Item::Fn(it) => (&it.attrs, Some(&it.sig.ident)),
        Item::Impl(it) => (&it.attrs, None),
        Item::Macro(it) => (&it.attrs, it.ident.as_ref()),
        Item::Mod(it) => (&it.attrs, Some(&it.ident)),
        Item::Static(it) => (&it.attrs, Some(&it.ident)),
        Item::Struct(it) => (&it.attrs, Some(&it.ident)),
        Item::Trait(it) => (&it.attrs, Some(&it.ident)),
        Item::Type(it) => (&it.attrs, Some(&it.ident)),
        Item::Use(it) => (&it.attrs, None),
        _ => return (&[], None),
    };
    (attributes, name.map(ToString::to_string))
}

fn has(attributes: &[Attribute], name: &str, arguments: &str) -> bool {
    attributes.iter().any(|it| match &it.meta {
        Meta::List(list) => list.path.is_ident(name) && list.tokens.to_string() == arguments,
        other => other.path().is_ident(name),
    })
}
