//! The GameLang spelling of names that other languages have taught.

/// Advice for a value or a function that is not declared.
pub(super) fn name(written: &str) -> Option<&'static str> {
    Some(match written {
        "nil" | "None" | "NULL" | "nullptr" | "undefined" => {
            "write `null`; a variable that starts so needs its type, as in `var best: Entity? = null`"
        }
        "Some" => "write the value alone: it becomes an optional wherever one is needed",
        "True" | "TRUE" => "write `true`",
        "False" | "FALSE" => "write `false`",
        "this" => "write `self`",
        "not" => "write `!`",
        "pass" => "a block may be empty",
        "delta" | "deltaTime" | "delta_time" | "Time" => {
            "the tick's length in seconds is `dt`, and the game's age is `time`"
        }
        "Math" | "Mathf" | "math" => "the maths functions stand alone, as in `sqrt(x)` and `PI`",
        "Vec2" | "Vector2" => "build a vector with `vec2(x, y)`",
        "Vec3" | "Vector3" => "build a vector with `vec3(x, y, z)`",
        "IVec2" | "Vector2i" | "Vector2Int" => "build an integer vector with `ivec2(x, y)`",
        "IVec3" | "Vector3i" | "Vector3Int" => "build an integer vector with `ivec3(x, y, z)`",
        "Quat" | "Quaternion" => super::conversion::ROTATIONS,
        "Long" | "i64" => "convert with `long(x)`",
        "Double" | "f64" => "convert with `double(n)`",
        "Int" | "i32" => "convert with `int(x)`, `round(x)`, `floor(x)` or `ceil(x)`",
        "Float" | "f32" => "convert with `float(n)`",
        "String" | "str" | "tostring" | "format" => "put the value in a string: `\"{value}\"`",
        "List" | "Vec" | "Array" => "write a list as `[1, 2]`, or `[]`",
        "Map" | "HashMap" | "Dictionary" => "write a map as `[\"a\": 1]`, or `[:]`",
        "Set" | "HashSet" | "BTreeSet" => "write a set as `set([1, 2])`, or `set([])`",
        "println" | "printf" | "puts" | "Debug" | "Console" | "console" => "write `print(value)`",
        "assert_eq" | "assert_ne" | "Assert" => "write `assert a == b`, or `assert a != b`",
        "panic" | "todo" | "unreachable" | "unimplemented" | "error" => {
            "end the turn with a fault: `assert false, \"why\"`"
        }
        "vec" => "write a list as `[1, 2]`, or `[0; 64]` for 64 zeros",
        "table" => "lists and maps have methods, as in `list.push(x)` and `map.remove(key)`",
        "end" => "a block ends with `}`",
        "Ok" | "Err" => "there is no `Result`: give an optional, or declare an `enum`",
        "Instantiate" | "instantiate" => "write `spawn Archetype(…)`",
        "GetComponent" | "get_node" => "read a component with `entity[Component]`",
        "emit_signal" => "write `raise Event(…)`",
        "retrun" | "reutrn" | "retun" | "Return" => "did you mean `return`?",
        "braek" | "brake" | "Break" => "did you mean `break`?",
        "contiune" | "contine" | "Continue" => "did you mean `continue`?",
        "len" => "write `value.len()`",
        "range" => "write `for i in 0..n`",
        "pairs" | "ipairs" | "enumerate" => "write `for i, x in list`, or `for key, value in map`",
        "rand" | "randf" | "randf_range" | "Random" => "write `random()`, or `random(low, high)`",
        "randi" | "randi_range" | "randint" => "write `randomInt(low, high)`",
        "length" | "distance" | "dot" | "normalize" => {
            "vectors have methods: `v.length()`, `v.distance(w)`, `v.dot(w)`, `v.normalized()`"
        }
        "destroy" | "Destroy" | "queue_free" => "write `despawn entity`",
        "wait" | "sleep" | "delay" | "yield" | "WaitForSeconds" | "create_timer" => {
            "a script waits with a statement of its own: `wait`, `wait 2 seconds` or `wait until condition`"
        }
        "await" => "call a script as you would a function, and its caller waits for it",
        "async" | "coroutine" | "StartCoroutine" => {
            "declare a `script`, and set it going with `start name(…)`"
        }
        "finished" => "only a state that has a `script { … }` of its own knows `finished`",
        "Input" => "declare an action, such as `button jump = KEY_SPACE`, and read `jump`",
        _ => return None,
    })
}

/// The built-in method that does what this one does elsewhere.
pub(super) fn method(written: &str) -> Option<&'static str> {
    Some(match written {
        "length" | "Length" | "size" | "count" | "Count" => "len",
        "empty" | "is_empty" => "isEmpty",
        "append" | "add" | "Add" | "push_back" => "push",
        "pop_back" => "pop",
        "remove" | "remove_at" | "RemoveAt" => "removeAt",
        "erase" | "delete" => "remove",
        "includes" | "containsKey" | "ContainsKey" | "contains_key" => "contains",
        "find" | "position" | "index" => "indexOf",
        "front" => "first",
        "back" => "last",
        "substring" | "substr" | "Substring" | "sub" => "slice",
        "normalize" | "normalize_or_zero" => "normalized",
        "len" | "magnitude" => "length",
        "sqrMagnitude" => "lengthSquared",
        "distance_to" => "distance",
        "rotate" => "rotated",
        "conjugate" | "inversed" | "inverted" => "inverse",
        "where" | "Where" => "filter",
        "select" | "Select" => "map",
        "some" => "any",
        "strip" | "strip_edges" | "Trim" => "trim",
        "toUpperCase" | "ToUpper" | "to_upper" | "to_uppercase" => "upper",
        "toLowerCase" | "ToLower" | "to_lower" | "to_lowercase" => "lower",
        "parse" => "toInt",
        _ => return None,
    })
}
