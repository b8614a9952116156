//! Which keywords may stand where, going by the words before the cursor.

use unicode_ident::is_xid_continue;

use super::Kind;

const DECLARATIONS: &str = "archetype axis button component const context direction entity enum \
    event extend extern fn fullaxis in machine on pub render repeat resource script settings startup \
    struct switch system test use vector";
const NAMED: &str = "archetype axis button component const direction entity enum event extern fn \
    fullaxis machine render repeat resource script startup struct switch system test vector";
const MEMBERS: &str =
    "after default enter event every exit resume run script stack state suspend update when";
const CLAUSES: &str = "adds after before every if in raises removes";
const STATEMENTS: &str =
    "add assert break continue defer despawn else for goto let raise remove return var while";
const ACTIONS: &str = "axis button direction event fullaxis repeat vector";
const GESTURES: &str = "held seconds then ticks within";
const VALUES: &str = "do false if match new null self spawn start true";
const WAITS: &str = "hurry race together wait";
const CONTINUATIONS: &str = "else for from has in is over seconds ticks to";

/// The words of scripts, which are keywords wherever they name nothing.
#[rustfmt::skip]
const DOCS: &[(&str, &str)] = &[
    ("script", "Code that may wait: a function that scripts and tests call or `start` starts, or a member that runs while its state is active."),
    ("wait", "Goes on in the next step, after `n ticks` or `n seconds`, `until` a condition holds, or when an `event` arrives."),
    ("until", "Goes on at once if the condition holds, and otherwise in the first step in which it does."),
    ("start", "Spawns an entity that runs the script, and gives its handle. With `for e`, the script is cancelled when `e` dies."),
    ("together", "Runs each statement as a branch, and ends when all have."),
    ("race", "Runs each statement as a branch. The first to end gives the value, and the others are cancelled."),
    ("do", "Makes one statement, or one branch, of several."),
    ("hurry", "While the condition holds, the timed waits inside go on at once."),
    ("defer", "Runs when the block around it is left in any way. Later ones run first."),
];

pub(super) fn docs(word: &str) -> Option<&'static str> {
    DOCS.iter().find(|it| it.0 == word).map(|it| it.1)
}

/// What the checker has made of the name at the cursor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Value {
        may_wait: bool,
    },
    /// Another name that it looks up, such as a type or a field.
    Name,
    /// It has not looked it up. This is the kind of item around it.
    Unread(Option<Kind>),
}

/// `before` is the file up to the word at the cursor, and `closer` ends the innermost bracket.
pub(super) fn fitting(before: &str, closer: Option<char>, place: Place) -> Vec<&'static str> {
    let line = before.rsplit('\n').next().unwrap_or_default().trim();
    let item = line.rsplit(['{', ';']).next().unwrap_or_default().trim();
    let item = item.strip_prefix("pub ").unwrap_or(item);
    let words = Vec::from_iter(item.split(|it| !is_xid_continue(it)));
    let last = words.last().copied().unwrap_or_default();
    let is_start = item.is_empty() && matches!(closer, None | Some('}'));
    let is_unit = (words.iter().take(3)).any(|it| ["system", "on", "machine"].contains(it));
    let is_script = words[0] == "script";
    let waits = match place {
        Place::Value { may_wait: true } => WAITS,
        _ => "",
    };
    let follows_term = item.ends_with(|it| is_xid_continue(it) || ")]}\"".contains(it));
    let lists: &[&str] = match (place, last) {
        _ if item.ends_with("::") => &[],
        (Place::Unread(None), "pub") => &[NAMED],
        (Place::Unread(None), _) if words[0] == "use" && follows_term && last != "as" => &["as in"],
        (Place::Value { .. }, _) if is_start || item.ends_with("=>") => {
            &[STATEMENTS, VALUES, waits]
        }
        (Place::Value { .. }, "to") if words[0] == "raise" => &["all", VALUES],
        (Place::Value { .. }, "if" | "while") if !words.contains(&"hurry") => &["let", VALUES],
        (Place::Value { .. }, "start") => &[],
        (Place::Value { may_wait: true }, "wait") => &["event until"],
        (Place::Value { .. }, _) if words.contains(&"wait") => &[VALUES],
        (Place::Value { .. }, _) => &[VALUES, waits],
        (Place::Name, "on") => &["cleanup despawn"],
        (Place::Name, _) if item.ends_with("->") && !words.contains(&"fn") && !is_script => {
            &["back"]
        }
        (Place::Name, _) if is_unit && item.ends_with(['(', ',']) && closer == Some(')') => {
            &["mut"]
        }
        (Place::Name, _) => &[],
        _ if item.ends_with('@') => &["allow previous transient was"],
        (Place::Unread(None), _) if is_start => &[DECLARATIONS],
        (Place::Unread(Some(Kind::Machine | Kind::State | Kind::Extension)), _) if is_start => {
            &[MEMBERS]
        }
        (_, "entity" | "startup") => &["system"],
        (_, "render") => &["entity system"],
        (_, "default" | "stack") => &["state"],
        (_, "switch") => &["component"],
        (_, "machine") => &["component type"],
        (_, "extern") => &["component enum fn pure resource type"],
        (_, "pure") => &["fn"],
        (Place::Unread(None), "test") => &["fn"],
        (_, "hurry") => &["if"],
        (_, "wait") => &["event until"],
        (_, "component") if words.len() == 1 => &["trait"],
        // A new name follows these.
        (_, "let" | "var" | "for" | "mut" | "state" | "type" | "trait") => &[],
        _ if !follows_term || is_among(DECLARATIONS, last) => &[],
        _ if is_among(ACTIONS, words[0]) && item.contains('=') => &[GESTURES],
        _ if words[0] == "on" => &["for", CLAUSES],
        _ if is_unit => &[CLAUSES],
        _ if is_script => &["adds after before if in raises removes"],
        _ if words[0] == "archetype" => &["extends in"],
        _ if is_among(DECLARATIONS, words[0]) && words[0] != "event" => &[],
        _ if words.contains(&"wait") && words.contains(&"event") => &["if"],
        _ => &[CONTINUATIONS],
    };
    lists
        .iter()
        .flat_map(|list| list.split_whitespace())
        .collect()
}

/// Whether the text starts with a declaration's keyword and a name, or with `settings`.
pub(super) fn starts_declaration(text: &str) -> bool {
    let (word, rest) = text.split_at(text.find(|it| !is_xid_continue(it)).unwrap_or(0));
    let is_named = rest
        .strip_prefix(' ')
        .is_some_and(|rest| rest.starts_with(|it| is_xid_continue(it) || it == '"'));
    is_among(DECLARATIONS, word) && (is_named || word == "settings")
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}
