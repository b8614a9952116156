//! Types as other languages write them.

use super::site::Site;
use crate::syntax::grammar;

/// A type is given up on when its arguments nest deeper than this.
const MAX_DEPTH: usize = 6;

/// The built-in type that another language calls by this name.
pub(crate) fn usual_spelling(name: &str) -> Option<&'static str> {
    Some(match name {
        "int" | "uint" | "short" | "byte" | "integer" | "Integer" | "Int32" | "UInt" => "Int",
        "i8" | "i16" | "i32" | "isize" | "u8" | "u16" | "u32" | "usize" => "Int",
        "long" | "ulong" | "i64" | "u64" | "Int64" => "Long",
        "float" | "f32" | "number" | "Number" | "Float32" => "Float",
        "double" | "f64" | "Float64" => "Double",
        "bool" | "Bool" | "boolean" => "Boolean",
        "str" | "string" | "char" | "Char" | "Str" | "StringName" => "String",
        "Vector2" | "float2" => "Vec2",
        "Vector3" | "float3" => "Vec3",
        "Vector2i" | "Vector2Int" | "int2" => "IVec2",
        "Vector3i" | "Vector3Int" | "int3" => "IVec3",
        "Quaternion" | "quaternion" => "Quat",
        "Vec" | "VecDeque" | "Array" | "array" | "ArrayList" => "List[T]",
        "HashMap" | "BTreeMap" | "Dictionary" | "Dict" | "dict" | "table" => "Map[K, V]",
        "HashSet" | "BTreeSet" | "SortedSet" => "Set[T]",
        "Option" | "Optional" | "Nullable" | "Maybe" => "T?",
        "GameObject" | "Node2D" | "Node3D" | "EntityId" => "Entity",
        _ => return None,
    })
}

/// Reads a type such as `List<int>` or `float[]`. Gives GameLang's spelling and the index after it.
pub(super) fn read(site: &Site, start: usize) -> Option<(String, usize)> {
    let mut reader = TypeReader {
        site,
        index: start,
        is_half_closed: false,
    };
    let spelling = reader.whole(0)?;
    (!reader.is_half_closed).then_some((spelling, reader.index))
}

struct TypeReader<'a> {
    site: &'a Site<'a>,
    index: usize,
    /// The first half of a `>>` has been taken.
    is_half_closed: bool,
}

impl TypeReader<'_> {
    fn whole(&mut self, depth: usize) -> Option<String> {
        let name = self.site.word(self.index);
        let usual = usual_spelling(name);
        let is_miscased_keyword = || grammar::keywords().contains(&name.to_lowercase());
        let is_type = usual.is_some()
            || name.starts_with(char::is_uppercase) && (name == "Entity" || !is_miscased_keyword());
        if !is_type || depth > MAX_DEPTH {
            return None;
        }
        self.index += 1;
        let mut arguments = Vec::new();
        if self.take("<") {
            while arguments.is_empty() || self.take(",") {
                arguments.push(self.whole(depth + 1)?);
            }
            self.close()?;
        }
        let base = usual.and_then(|it| it.split('[').next()).unwrap_or(name);
        let mut spelling = match (base, arguments.join(", ")) {
            ("T?", inner) if inner.is_empty() => name.to_owned(),
            ("T?", inner) => format!("{inner}?"),
            (_, inner) if inner.is_empty() => base.to_owned(),
            (_, inner) => format!("{base}[{inner}]"),
        };
        if self.take("?") {
            spelling.push('?');
        }
        while self.site.word(self.index + 1) == "]" && self.take("[") {
            self.index += 1;
            spelling = format!("List[{spelling}]");
        }
        Some(spelling)
    }

    fn close(&mut self) -> Option<()> {
        if self.site.word(self.index) == ">>" {
            self.index += usize::from(self.is_half_closed);
            self.is_half_closed ^= true;
            return Some(());
        }
        self.take(">").then_some(())
    }

    fn take(&mut self, symbol: &str) -> bool {
        let is_there = self.site.word(self.index) == symbol;
        self.index += usize::from(is_there);
        is_there
    }
}
