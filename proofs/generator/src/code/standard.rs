//! Uses of the standard libraries.

use crate::Generator;
use crate::scope::Scope;
use crate::types::Type;

/// Each library, with the names of it that matter here.
pub(crate) const LIBRARIES: &[(&str, &[&str])] = &[
    ("collections", &["Heap", "Queue"]),
    ("grid", &["filledGrid"]),
    ("motion", &["easeInOut", "noise", "spline"]),
    ("shapes", &["circle", "box"]),
];

impl Generator {
    pub(super) fn use_of_standard_library(&mut self, scope: &Scope) -> Option<String> {
        let element = self.type_where(scope, |it| !it.is_extern())?;
        Some(match self.dice.below(8) {
            0..=2 => self.use_of_container(scope, "Heap", &self.ordered_type()),
            3 | 4 => self.use_of_container(scope, "Queue", &element),
            5 => {
                let cost = self.element_rule(scope, &Type::IVec2, &Type::Float.optional());
                let grid = format!("filledGrid(ivec2(3, 2), {})", self.operand(scope, &element));
                format!("print({grid}.findPath(ivec2(0, 0), ivec2(2, 1), {cost}))")
            }
            _ => self.fill(
                scope,
                &[
                    "print(easeInOut($f) + noise($v))",
                    "print(spline([$v, $v, $v], $f))",
                    "print(circle($v, $f).castRay($v, $v))",
                ],
            ),
        })
    }

    /// Fills it, and empties it.
    fn use_of_container(&mut self, scope: &Scope, kind: &str, element: &Type) -> String {
        let (items, more) = (
            self.operand(scope, &element.list()),
            self.operand(scope, element),
        );
        let fill = format!(
            "var store: {kind}[{element}] = {kind}(); for item in {items} {{ store.push(item) }}"
        );
        let drain = "for _ in 0..store.len() { print(store.pop()) }";
        format!("if true {{ {fill}; print(store.peek()); store.push({more}); {drain} }}")
    }
}
