//! What Rust, C#, Lua and GDScript have taught, and GameLang's way to write it.

use super::edit::{Edit, Fix, HOLE, Piece};
use super::pattern;
use super::site::{Site, error};
use crate::syntax::grammar::Rule;

/// A pattern as `pattern` describes them, what to read in its place, the message, and the help.
/// An empty help shows the replacement. In a replacement `§` leaves the item unread, and `¿` is an
/// unknown value or type.
type Habit = (&'static str, &'static str, &'static str, &'static str);

const NO_VISIBILITY: &str = "remove it: a member can be used wherever its declaration can";
const USE: &str = "the files in a program's folder see each other without it; a library comes by `use grid` or `use \"../health\"`";
const FUNCTIONS_STAND_ALONE: &str = "write a function outside, which takes the value first: `health.heal()` calls `fn heal(mut health: Health)`";
const TAKE_A_PARAMETER: &str =
    "take the value as a parameter with a name and a type: `health: Health`";
const NAME_FIRST: &str = "a name comes before its type";
const ONLY_FOR_IN: &str = "a `for` loop goes over a range or a list";
const LOOP_HEAD: &str = "the head of a `for` loop has no parentheses or type";
const STEP: &str = "GameLang has no `++` or `--`";
const NO_REFERENCES: &str = "GameLang has no references";
const NO_CASTS: &str = "GameLang has no casts";
const ONLY_OPTIONALS: &str = "`let` in a condition takes a name, and unwraps an optional";
const NO_SOME: &str = "an optional has no `Some`";
const RULE_TYPE: &str = "the type of a rule is written as in `Int => Int`";
const RULE: &str = "a rule is written with `=>`";
const BRACED_VALUE: &str = "a value is built with parentheses, not braces";
const NO_EXCEPTIONS: &str =
    "give an optional, as in `-> Int?`, or end the turn with `assert false, \"why\"`";

#[rustfmt::skip]
const DECLARATIONS: &[Habit] = &[
    ("^ use $a $", "", "a `use` has a library's name or path, and perhaps `as` and `in`", USE),
    ("^ $w=using/import/mod/require/include/package/from $a $", "", "GameLang has no `$w`", USE),
    ("^ local $n = require $a $", "", "GameLang has no `require`", USE),
    ("^ $w=namespace/module » $a $", "§", "GameLang has no `$w`", "put the declarations at the top of a file; folders and files group them"),
    ("^ $w=extends/class_name $a $", "", "a file is not a class, and has no `$w`", "remove the line: data goes into a `component`, and code into a `system`"),
    ("^ « $w=static/final » $n :/=", "const", "a constant starts with `const`", ""),
    ("^ pub ( $a )", "pub", "`pub` has no parentheses", ""),
    ("^ $w=public/export", "pub", "GameLang has no `$w`", ""),
    ("^ $w=private/protected/internal", "", "GameLang has no `$w`", "remove it: a library keeps to itself all that is not `pub`"),
    ("^ « async fn/func/function/def/void", "script", "code that waits is a `script`", "write `script`"),
    ("^ « $w=async/coroutine/IEnumerator » $n (", "script", "code that waits is a `script`", "write `script`"),
    ("^ $w=static/async/override/virtual/abstract/sealed/partial/readonly/unsafe", "", "GameLang has no `$w`", "remove it"),
    ("^ « local function", "fn", "a function starts with `fn`", ""),
    ("^ $w=func/function/def/fun/void", "fn", "a function starts with `fn`, not `$w`", ""),
    ("^ « class » $a $", "§", "GameLang has no classes", "declare data as a `component` or a `struct`, and code as a `system` or a `fn`"),
    ("^ « impl » $a $", "§", "GameLang has no `impl`", FUNCTIONS_STAND_ALONE),
    ("^ « $w=trait/interface » $a $", "§", "`$w` does not start a declaration", "components share fields through a `component trait`; there are no traits for functions"),
    ("^ type $n = $a $", "§ $n", "GameLang has no type aliases", "write the type itself, or wrap it: `struct $n($a)`"),
    ("^ [ $a ] $", "", "GameLang has no `[…]` attributes", "remove it: every type can be copied, compared, printed and saved as it is"),
    ("^ « @ $w=export/onready var » $n", "§", "GameLang has no `@$w var`", "a value is a `const`, or a field of a `component` or a `resource`"),
    ("^ const $n « : = »", "=", "GameLang has no `:=`", "write `=`: the type is inferred"),
    (") « => » $T {", "->", "a function's result follows `->`", ""),
    ("^ signal", "event", "a signal is an `event` in GameLang", ""),
    ("^ « $w=let/var/local » $a $", "§ $a", "`$w` can stand only in a block", "outside a block, a value is a `const` or a field of a `resource`"),
    ("^ const « $T $n » =", "$n: $T", NAME_FIRST, ""),
    ("^ « $T $n ( ) » {/:", "fn $n() -> $T", "a function starts with `fn`, and its result comes last", ""),
    ("^ « $T $n ( $a ) » {/:", "fn $n($a) -> $T", "a function starts with `fn`, and its result comes last", "write `fn $n(…) -> $T`"),
    ("^ fn/struct/enum $n « < $a > »", "[$a]", "type parameters stand in square brackets", ""),
    ("^ component/event/resource $n « < $a > »", "§", "only a function, a struct or an enum has type parameters", "write it for one type, or give it a field of a generic `struct`"),
    ("^ fn $n $a « where $b » {", "", "GameLang has no `where`", "write a bound after its type parameter, as in `fn $n[T: Ordered](…)`"),
    ("^ fn $n ( $a ) « : $T » {", " -> $T", "a function's result follows `->`", ""),
    ("^ fn $n ( ) « : $T » {", " -> $T", "a function's result follows `->`", ""),
    ("^ « fn $n » {", "fn $n()", "a function has parentheses even without parameters", ""),
    ("^ « script $n » {", "script $n()", "a script has parentheses even without parameters", ""),
    ("^ system $n « ( ) »", "", "a system without components has no parentheses", "remove them"),
    ("^ « system » $n ( $a )", "entity system", "a system that takes components is an `entity system`", ""),
    ("^ fn $n ( « & self/mut", "§", "a function has no `self`", TAKE_A_PARAMETER),
    ("^ fn $n ( « self", "§", "a function has no `self`", TAKE_A_PARAMETER),
];

/// Between the parentheses of a function, an archetype or a record.
#[rustfmt::skip]
const PARAMETERS: &[Habit] = &[
    ("(/, « $T $n » ,/)/=", "$n: $T", NAME_FIRST, ""),
    (": « impl/dyn fn/Fn/FnMut ( $a ) -> $T", "($a) => $T", RULE_TYPE, ""),
    (": « impl/dyn fn/Fn/FnMut ( $a )", "($a) => ()", RULE_TYPE, ""),
    (": « fn/func/Fn/FnMut ( $a ) -> $T", "($a) => $T", RULE_TYPE, ""),
    (": « fn/func/Fn/FnMut ( ) -> $T", "() => $T", RULE_TYPE, ""),
    (": « fn/func/Fn/FnMut ( $a )", "($a) => ()", RULE_TYPE, ""),
    (": $a « -> » $T ,/)", "=>", RULE_TYPE, ""),
    (": « Func < $a , $T >", "($a) => $T", RULE_TYPE, ""),
    (": « Action < $a >", "($a) => ()", RULE_TYPE, ""),
    ("(/, « ref/out $T $n", "mut $n: $T", "a parameter that the function changes is `mut`", ""),
    ("(/, « $n : & mut", "mut $n: ", NO_REFERENCES, "write `mut` before the name of a parameter that the function changes: `mut $n: …`"),
    ("(/, « $n : mut", "mut $n: ", "`mut` stands before a parameter's name", "write `mut $n: …`"),
    ("(/, « $m » ,/)", "$m: ¿", "`$m` has no type", "write its type after it, as in `$m: Int`"),
];

#[rustfmt::skip]
const INPUTS: &[Habit] = &[
    ("+/then « null", "§", "`null` cannot be part of a chord or a gesture", "name an input: `null` only leaves a direction unbound, as in `(null, KEY_UP)`"),
];

#[rustfmt::skip]
const COMPONENT_LISTS: &[Habit] = &[
    ("(/, « $n : $T", "$T($n)", "a component is listed by its type, and may be given a name after it", ""),
];

/// Fields, variants and the members of machines.
#[rustfmt::skip]
const MEMBERS: &[Habit] = &[
    ("^ « $w=pub/public/private/protected/internal » $a", "", "a member has no `$w`", NO_VISIBILITY),
    ("^ « $w=var/let/mut » $n :", "", "a field has no `$w`", "remove it: a field is written `$n: Type`"),
    ("^ « $w=var/let $n » =", "$n: ¿", "a field has a type, and no `$w`", "write it as in `$n: Int = 0`"),
    ("^ « $w=fn/func/function/void » $n (", "§", "a function cannot be declared in here", FUNCTIONS_STAND_ALONE),
    ("^ $T $n ; $", "$n: $T", NAME_FIRST, ""),
    ("^ $T $n = $a ; $", "$n: $T = $a", NAME_FIRST, ""),
    ("^ $T $n { get $a }", "$n: $T", "GameLang has no properties", ""),
    ("^ « $T $n » =/;", "$n: $T", NAME_FIRST, ""),
];

#[rustfmt::skip]
const FIELDS: &[Habit] = &[
    ("^ $T $n $", "$n: $T", NAME_FIRST, ""),
    ("^ « $n » =", "$n: ¿", "the field `$n` has no type", "write its type before its default, as in `$n: Int = 0`"),
];

#[rustfmt::skip]
const VARIANTS: &[Habit] = &[
    ("^ $n « = $a $", "", "a variant is not given a number", "remove it: `value.index` counts the variants from 0, and a `match` gives any other number"),
];

#[rustfmt::skip]
const MACHINE_MEMBERS: &[Habit] = &[
    ("^ « on » enter/exit/update/suspend/resume {", "", "this member has no `on`", "remove it"),
    ("^ « on » $n", "event", "a state waits for an event with `event`", "write `event $n`"),
    ("^ if", "when", "a state tests a condition with `when`", "write `when`, or put the `if` into `update { … }`"),
    ("^ $w=enter/exit/update/suspend/resume « ( ) »", "", "`$w` has no parentheses", "remove them"),
    ("=>/goto", "->", "a transition is written with `->`", ""),
];

#[rustfmt::skip]
const ARMS: &[Habit] = &[
    ("^ case $a :", "$a =>", "an arm has `=>`, and no `case`", ""),
    ("^ default/else :/=>/->", "_ =>", "the arm for everything else is `_`", ""),
    ("^ $a « :/-> »", " =>", "an arm has `=>` after its pattern", ""),
    ("^ $n « { $a } » =>/if", "§", "a pattern takes a variant's fields in parentheses", "list them in the order declared, as in `$n(a, b)`"),
    ("^ « $a ../..= $b » =>", "¿", "a range cannot be a pattern", "compare in a guard: `n if n >= $a && n <= $b => …`"),
];

#[rustfmt::skip]
const BINDINGS: &[Habit] = &[("^ $n « : »", " =", "a name is given its value with `=`", "write `$n = …`")];

#[rustfmt::skip]
const STATEMENTS: &[Habit] = &[
    ("^ let/var mut", "var", "a variable that changes is declared with `var` alone", ""),
    ("^ « $w=local/mut/auto » $n =/:", "var", "a variable is declared with `let` or `var`, not `$w`", "write `let $n`, or `var $n` if it changes"),
    ("^ local $n $", "var $n = ¿", "a variable is declared with `let` or `var`, and has a value from the start", "write `var $n = …`"),
    ("^ const $T $n =", "let $n: $T =", "a constant in a block is declared with `let`", ""),
    ("^ « $w=const/val/final » $n =/:", "let", "a constant in a block is declared with `let`, not `$w`", ""),
    ("^ let/var $n « : = »", "=", "GameLang has no `:=`", "write `=`: the type is inferred"),
    ("^ $n : =", "var $n =", "GameLang has no `:=`", ""),
    ("^ $T $n =", "var $n: $T =", "a variable is declared with `let` or `var`, and its type comes after its name", ""),
    ("^ $T $n $", "var $n: $T = ¿", "a variable is declared with `let` or `var`, and has a value from the start", "write `var $n: $T = …`"),
    ("^ let/var « $n » $", "$n = ¿", "`$n` has no value", "give it one from the start: `$n = …`"),
    ("^ let/var « $n : $T » $", "$n: $T = ¿", "`$n` has no value", "give it one from the start: `$n: $T = …`"),
    ("^ let/var/local « $n , $m » $a", "§", "several names stand in parentheses", "write `let ($n, $m) = (…, …)`, or a `let` or `var` for each"),
    ("^ $a « + + » $", " += 1", STEP, "write `$a += 1`"),
    ("^ + + $a $", "$a += 1", STEP, ""),
    ("^ for ( $m $n = $a ; $n < $b ; $c )", "for $n in $a..$b", ONLY_FOR_IN, ""),
    ("^ for ( let/var $n = $a ; $n < $b ; $c )", "for $n in $a..$b", ONLY_FOR_IN, ""),
    ("^ for ( $c $n = $a ; $n <= $b ; $m + + )", "for $n in $a..=$b", ONLY_FOR_IN, ""),
    ("^ for ( $c $n = $a ; $b )", "for $n in ¿", ONLY_FOR_IN, "write `for $n in 0..n`, or use `while` for other steps"),
    ("^ for ( ; ; )", "while true", ONLY_FOR_IN, ""),
    ("^ « for $n = $a , $b , $c » do/{", "for $n in ¿", ONLY_FOR_IN, "write `for $n in 0..n`, or use `while` for other steps"),
    ("^ « for $n = $a , $b » do/{", "for $n in $a..=$b", ONLY_FOR_IN, ""),
    ("^ foreach/for ( $n in/of/: $a )", "for $n in $a", LOOP_HEAD, ""),
    ("^ foreach ( $b $n in $a )", "for $n in $a", "GameLang has no `foreach`", ""),
    ("^ for ( $b $n in/of/: $a )", "for $n in $a", LOOP_HEAD, ""),
    ("^ « foreach » $n", "for", "GameLang has no `foreach`", ""),
    ("^ for « $n : $T » in", "$n", LOOP_HEAD, ""),
    ("^ « loop » {", "while true", "GameLang has no `loop`", ""),
    ("^ « do » { $a } while $b $", "§", "GameLang has no `do … while`", "write `while true { … }`, and end it with `if !(…) { break }`"),
    ("^ « switch » $a {", "§", "GameLang has no `switch` statement", "write `match $a { 1 => …, _ => … }`; an arm needs no `case` or `break`"),
    ("^ « $w=try/throw » $a $", "§", "GameLang has no exceptions", NO_EXCEPTIONS),
    ("^ « yield » $a $", "§", "GameLang has no `yield`", "a `script` waits with `wait`, `wait 2 seconds` or `wait until condition`"),
    ("^ wait « for » $a seconds/ticks $", "", "a `wait` has no `for`", "remove it"),
    ("^ wait « while » $a $", "§", "a `wait` has no `while`", "write `wait until !($a)`"),
    ("^ « wait » $a ==/!=/</<=/>/>=/&&/||/is/has $b $", "wait until", "a `wait` has `until` before a condition", ""),
    ("^ wait « $n » $", "§", "this does not say how to wait for `$n`", "write `wait $n seconds`, `wait $n ticks`, `wait until $n` or `wait event $n`; a script is just called, and one that was started is awaited with `wait until !$n.alive`"),
    ("^ start « $n » $", "$n()", "a script is started with parentheses, even without arguments", ""),
    ("^ defer « $a » $", "{ $a }", "a block needs braces, however short it is", ""),
    ("^ « $w=emit/send/trigger » $n", "raise", "an event is sent with `raise`", ""),
    ("^ « $w=delete/destroy » $n", "despawn", "an entity is ended with `despawn`", ""),
    ("^ « $w=fn/func/function » $n (", "§", "a function cannot be declared inside a block", "move it to the top level of the file"),
    ("^ let « Some ( $n ) » =", "$n", NO_SOME, "write `let $n = … else { … }`"),
    ("^ let « $T ( $a ) » = $b else", "§", "`let … else` takes a name, and unwraps an optional", "take a variant apart with `if $b is $T($a) { … }`"),
    ("^ guard let", "let", "GameLang has no `guard`", "write `let name = optional else { return }`"),
    ("^ let/var $n = $a « ?? » return/break/continue", "§", "`??` takes a value", "to leave on null, write `let $n = $a else { return }`"),
    ("^ assert ( $a , $b ) $", "assert $a, $b", "`assert` is a statement, not a function", ""),
    ("^ assert ! ( $a , $b ) $", "assert $a, $b", "GameLang has no macros", ""),
    ("^ print » \"", "§", "`print` needs parentheses", "write `print(\"…\")`"),
];

/// What can stand in any expression or type.
#[rustfmt::skip]
const ANYWHERE: &[Habit] = &[
    ("$T ::/. new ( )", "¿", "GameLang has no `new` function", "write `[]` for an empty list, `[:]` for an empty map, and `Name(…)` for a struct"),
    ("new $T ( )", "¿", "a collection is written as a literal", "write `[]` for an empty list, and `[:]` for an empty map"),
    ("new $T { $a }", "¿", "a value is not built with `new` and braces", "write `[1, 2]` for a list, and `Name(field = 1)` for a struct"),
    (":: < $a >", "", "a call takes no types", "remove this; where a type is needed, write it on the variable"),
    ("::", ".", "`::` follows only a library's name", "write `.` between the parts of a path"),
    ("« await » $a", "§", "GameLang has no `await`", "in a `script`, call a script as you would a function, or write `wait 2 seconds`"),
    ("and", "&&", "GameLang has no `and`", ""),
    ("or", "||", "GameLang has no `or`", ""),
    ("« not in » $a", "§", "`in` does not test a list", "write `!list.contains(value)`"),
    ("« is not » $a", "§", "GameLang has no `is not`", "write `!(value is Variant)`, or compare with `!=`"),
    ("not", "!", "GameLang has no `not`", ""),
    ("$w=elif/elseif/elsif", "else if", "GameLang has no `$w`", ""),
    ("$w===/!= =", "$w", "GameLang has no `$w=`", ""),
    ("< >", "!=", "GameLang has no `<>`", ""),
    ("* *", "§", "GameLang has no `**`", "write `pow(base, exponent)`"),
    ("?? =", "§", "GameLang has no `??=`", "write `x = x ?? value`"),
    ("^ for/while $a { $b } « - »", "§", "a loop gives no value to subtract from", "a line that starts with `- ` is subtracted; for a negative value, remove the space"),
    ("+ +", "§", STEP, "write `+= 1`, as a statement of its own"),
    ("if/while let « Some ( $n )", "$n", NO_SOME, "write the name alone: `let $n = …`"),
    ("$w=if/while « let » $T ( $a ) = $b {", "§", ONLY_OPTIONALS, "take a variant apart with `$w $b is $T($a)`"),
    ("$w=if/while « let » $T (/./::", "§", ONLY_OPTIONALS, "take a variant apart with `$w value is Variant(field)`"),
    ("&& « let » $n =", "§", "`let` can stand only at the start of a condition", "put another `if let $n = …` inside the block"),
    ("$w=println/print/eprintln/format ! ( $a )", "¿", "GameLang has no macros, and no `{}` in strings", "put the values into the string itself: `print(\"score {score}\")`"),
    ("vec ! [ $a ]", "[$a]", "GameLang has no macros", ""),
    ("« f » \"", "", "a string needs no prefix", "remove it: every string can hold values, as in `\"score {score}\"`"),
    ("\" « .. »", "§", "`..` does not join strings", "put the values into one string: `\"score {score}\"`"),
    ("« .. » \"", "§", "`..` does not join strings", "put the values into one string: `\"score {score}\"`"),
    ("as f32/float/Float", "§", NO_CASTS, "convert with `float(n)`"),
    ("as f64/double/Double", "§", NO_CASTS, "convert with `double(n)`"),
    ("as i64/u64/long/Long", "§", NO_CASTS, "convert with `long(x)`"),
    ("as i32/u8/u32/usize/int/Int", "§", NO_CASTS, "convert with `int(x)`, `round(x)`, `floor(x)` or `ceil(x)`"),
    ("as $T", "§", NO_CASTS, "convert numbers with `int(x)` and `float(n)`, and test an entity with `has`"),
    ("( $w=float/double/long )", "§", NO_CASTS, "convert with `$w(n)`"),
    ("( int )", "§", NO_CASTS, "convert with `int(x)`, `round(x)`, `floor(x)` or `ceil(x)`"),
    (":/-> « & str", "String", NO_REFERENCES, ""),
    (":/-> « [ $T ]", "List[$T]", "a list's type is written with `List`", ""),
    (":/-> « [ $T ; $a ]", "List[$T]", "a list's type is written with `List`, and has no length", ""),
    ("^ for $n in « & mut", "§", NO_REFERENCES, "write `for mut $n in …` to change the elements"),
    ("(/, « & mut » $T ,/)", "mut ", NO_REFERENCES, "write `mut` alone"),
    ("& mut", "", NO_REFERENCES, "remove this: an argument for a `mut` parameter is passed as it is"),
    ("(/, « $w=mut/ref/out » $n ,/)/.", "", "an argument has no `$w`", "remove it: an argument for a `mut` parameter is passed as it is"),
    ("(/,/=/:/in/->/return « & » $n", "", NO_REFERENCES, "remove the `&`: values are passed as they are"),
    ("^ « * » $n", "", NO_REFERENCES, "remove the `*`"),
    ("(/, « | $n |", "$n =>", RULE, ""),
    ("(/, « | $n , $m |", "($n, $m) =>", RULE, ""),
    ("$n => $a « +=/-=/*=/= »", "§", "an assignment in a rule stands between braces", "write `$n => { … }`"),
    ("(/, « $n ->", "$n =>", RULE, ""),
    ("(/, « lambda $n :", "$n =>", RULE, ""),
    ("(/, « func/function/fn ( $n ) » $a", "§", RULE, "write `$n => …`, with an expression or a block after it"),
    ("=/(/,/return « $T { $n :/=/, $a }", "¿", BRACED_VALUE, "write `$T($n = …)`"),
    ("=/(/,/return « { $n :/= $a }", "¿", BRACED_VALUE, "name its `struct`, as in `Point($n = 1)`; a map is written `[\"$n\": 1]`"),
    ("=/(/,/return « { \" $a \" : $b }", "¿", "a map is written in square brackets", "write `[\"a\": 1]`"),
    ("=/(/,/return « { }", "¿", "a collection is written in square brackets", "write `[]` for an empty list, and `[:]` for an empty map"),
    ("=/(/,/return « { $a , $b }", "[$a, $b]", "a list is written in square brackets", ""),
];

pub(super) fn fix(site: &Site) -> Option<Fix> {
    let own: &[&[Habit]] = match site.skipped.lone {
        Rule::lone_declaration => match site.word(0) {
            "fn" | "archetype" | "extern" => &[DECLARATIONS, PARAMETERS],
            "event" if site.word(2) == "=" => &[INPUTS],
            "button" | "axis" | "fullaxis" | "direction" | "vector" | "repeat" => &[INPUTS],
            "component" | "event" | "struct" | "resource" => &[DECLARATIONS, &PARAMETERS[..1]],
            "entity" | "render" | "on" => &[DECLARATIONS, COMPONENT_LISTS],
            _ => &[DECLARATIONS],
        },
        Rule::lone_field | Rule::lone_extern_member => &[MEMBERS, FIELDS],
        Rule::lone_member => &[MACHINE_MEMBERS, MEMBERS],
        Rule::lone_variant => &[VARIANTS],
        Rule::lone_binding => &[BINDINGS],
        Rule::lone_arm => &[ARMS],
        Rule::lone_statement => &[STATEMENTS],
        _ => &[],
    };
    let in_table = |table: &[Habit]| table.iter().find_map(|habit| apply(site, habit));
    own.iter()
        .find_map(|table| in_table(table))
        .or_else(|| foreign_type(site))
        .or_else(|| in_table(ANYWHERE))
        .or_else(|| by_expectation(site))
}

fn apply(site: &Site, &(pattern, replacement, message, help): &Habit) -> Option<Fix> {
    let found = pattern::find(site, pattern)?;
    let span = site.span(found.tokens.start, found.tokens.end);
    let fill = |template| found.fill(template, site.scan.text);
    let help = match help {
        "" => format!("write `{}`", fill(replacement).trim()),
        help => fill(help),
    };
    let mut pieces = found.pieces(&replacement.replace('¿', HOLE));
    // So that it cannot run into the word after it.
    pieces.push(Piece::New(" ".into()));
    if replacement.is_empty() {
        pieces.clear();
    }
    let (error, range) = (error(span, fill(message), help), span.range());
    Some(Fix::plain(error, [Edit { range, pieces }]))
}

/// `List<Int>` and `Int[]`.
fn foreign_type(site: &Site) -> Option<Fix> {
    let found = pattern::find(site, ":/->/(/[/, « $T")?;
    let span = site.span(found.tokens.start, found.tokens.end);
    let written = &site.scan.text[span.range()];
    let message = match (written.contains('<'), written.contains('[')) {
        (true, _) => "a type's arguments stand in square brackets",
        (_, true) => "a list's type is written with `List`",
        _ => return None,
    };
    let spelling = found.fill("$T", site.scan.text);
    let error = error(span, message, format!("write `{spelling}`"));
    Some(Fix::plain(error, [Edit::replace(span.range(), spelling)]))
}

/// Habits that only what the grammar expected tells from other mistakes. Each has the token at which
/// the grammar stopped, and what it must have expected there.
#[rustfmt::skip]
const UNEXPECTED: &[(&str, &[Rule], Habit)] = &[
    (":", &[Rule::infix, Rule::close_paren], ("(/, « $n :", "$n =", "an argument is named with `=`", "write `$n = …`")),
    (":", &[Rule::infix], ("« : » $n (", ".", "a method is called with `.`", "")),
    ("=", &[Rule::infix, Rule::open_brace], ASSIGNMENT_AS_TEST),
    ("=", &[Rule::infix, Rule::arrow], ASSIGNMENT_AS_TEST),
    ("in", &[Rule::infix], ("in", "§", "`in` does not test a list", "write `list.contains(value)`")),
    ("if", &[Rule::infix], ("« if » $a else", "§", "an `if` comes before its values", "write `if $a { … } else { … }`")),
    ("{", &[Rule::arguments], ("« $T { $n :/= $a }", "¿", BRACED_VALUE, "write `$T($n = …)`")),
    (";", &[Rule::EOI], ("« ; »", ",", "`;` ends only a statement", "items between braces are separated by a comma or a line end")),
];

#[rustfmt::skip]
const ASSIGNMENT_AS_TEST: Habit = ("« = » $a", "==", "`=` assigns, and cannot stand in a condition", "compare with `==`");

fn by_expectation(site: &Site) -> Option<Fix> {
    let found = site.word(site.stop);
    if found == ";" && site.skipped.lone == Rule::lone_statement {
        return None;
    }
    let (.., habit) = (UNEXPECTED.iter())
        .find(|(word, rules, _)| *word == found && rules.iter().all(|it| site.expects(*it)))?;
    let span = site.tokens[site.stop].span;
    apply(site, habit).filter(|fix| fix.error.span.to(span) == fix.error.span)
}
