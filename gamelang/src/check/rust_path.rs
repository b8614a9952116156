//! Tells a Rust path from other text, which must never reach the generated code.

/// How deep generic arguments may nest.
const DEEPEST: usize = 16;

/// The words that Rust allows nowhere in a path.
const KEYWORDS: &str = "_ abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while yield";

/// Whether the text is a path such as `crate::art::Texture` or `bevy::Handle<bevy::Image>`.
pub(super) fn is_valid(text: &str) -> bool {
    after_path(text, 0).is_some_and(str::is_empty)
}

/// What follows the path that `text` starts with.
fn after_path(text: &str, depth: usize) -> Option<&str> {
    let mut rest = text.strip_prefix("::").unwrap_or(text);
    loop {
        rest = after_name(rest)?;
        if let Some(arguments) = rest.strip_prefix('<').or(rest.strip_prefix("::<")) {
            rest = after_arguments(arguments, depth + 1)?;
        }
        match rest.strip_prefix("::") {
            Some(next) => rest = next,
            None => return Some(rest),
        }
    }
}

fn after_arguments(mut rest: &str, depth: usize) -> Option<&str> {
    if depth > DEEPEST {
        return None;
    }
    loop {
        rest = after_path(rest.trim_start_matches(' '), depth)?;
        match rest.strip_prefix(',') {
            Some(next) => rest = next,
            None => return rest.strip_prefix('>'),
        }
    }
}

fn after_name(text: &str) -> Option<&str> {
    let raw = text.strip_prefix("r#");
    let text = raw.unwrap_or(text);
    let end = text.find(|c| !unicode_ident::is_xid_continue(c));
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    let is_allowed = match raw {
        Some(_) => !["_", "crate", "self", "Self", "super"].contains(&name),
        None => !KEYWORDS.split(' ').any(|keyword| keyword == name),
    };
    let starts_well = name.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c));
    (is_allowed && starts_well).then_some(rest)
}

/// The path as the users of the crate `name` write it, if that crate's library has it.
pub(super) fn in_crate(path: &str, name: &str) -> String {
    let words = path.split_inclusive(|it| !unicode_ident::is_xid_continue(it));
    let renamed = words.map(|word| match word {
        "crate:" | "crate " => word.replace("crate", &format!("::{name}")),
        _ => word.to_owned(),
    });
    renamed.collect()
}

#[cfg(test)]
mod tests {
    use super::is_valid;

    #[test]
    fn only_paths_pass() {
        for path in ["f", "::a::B", "crate::r#type::T", "a::Map<a::K, V<u8>>"] {
            assert!(is_valid(path), "{path}");
        }
        for text in [
            "",
            "a::",
            "a b",
            "a; fn f() {}",
            "a::fn",
            "a<b",
            "1a",
            "r#self",
        ] {
            assert!(!is_valid(text), "{text}");
        }
    }
}
