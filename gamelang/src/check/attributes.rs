//! Doc comments and attributes.

use super::prelude::*;
use crate::syntax::tree::{DeclarationKind, ExternKind, StringPart};

/// The header of a field, a variant, a method or a state, whose whole text is `extent`.
pub(super) fn header(
    written: &tree::Header,
    name: &Name,
    extent: Span,
    sink: &mut Diagnostics,
) -> Header {
    read(written, name, extent, &[], sink)
}

/// The same for a field of a record, whose `@index` the caller reads.
pub(super) fn field_header(written: &tree::Field, sink: &mut Diagnostics) -> Header {
    read(
        &written.header,
        &written.name,
        written.span,
        &["index"],
        sink,
    )
}

pub(super) fn declaration_header(
    written: &tree::Declaration,
    name: &Name,
    sink: &mut Diagnostics,
) -> Header {
    let flags: &[&str] = match &written.kind {
        DeclarationKind::Component(_) | DeclarationKind::Switch(_) => &["previous"],
        DeclarationKind::Extern(item) => match item.kind {
            ExternKind::Component(_) => &["previous", "transient"],
            ExternKind::Resource(_) => &["transient"],
            _ => &[],
        },
        _ => &[],
    };
    read(&written.header, name, written.span, flags, sink)
}

pub(super) fn has_flag(written: &tree::Header, flag: &str) -> bool {
    (written.attributes.iter()).any(|it| it.name.text == flag && it.arguments.is_empty())
}

/// The attributes of statements and members.
pub(super) fn check_marked(marked: &[tree::Marked], sink: &mut Diagnostics) {
    for tree::Marked { attribute, extent } in marked {
        let name = attribute.name.text.as_str();
        if name == "allow" {
            allow(attribute, *extent, sink);
            continue;
        }
        let message = format!("`@{name}` cannot stand before a statement or a member");
        let error = misuse(attribute.name.span, &message, "only `@allow` can");
        sink.report(error.did_you_mean(name, ["allow"]));
    }
}

/// `flags` are the attributes that may stand here, of those that may not stand everywhere.
fn read(
    written: &tree::Header,
    name: &Name,
    extent: Span,
    flags: &[&str],
    sink: &mut Diagnostics,
) -> Header {
    let mut header = Header::new(&name.text, name.span);
    (header.docs, header.is_transient) = (written.docs.clone(), has_flag(written, "transient"));
    header.is_public = written.public.is_some();
    if name.text.contains(':') && !name.text.starts_with("test ") {
        let message = "a name that is declared has no `::`";
        (sink.emit(Code::INVALID_DECLARATION, name.span, message)).help(format!(
            "write `{}`: it belongs to the program or library that it stands in",
            name.plain()
        ));
    }
    for attribute in &written.attributes {
        match attribute.name.text.as_str() {
            flag @ ("previous" | "transient") => check_flag(attribute, flags.contains(&flag), sink),
            "was" => header.identity.former.extend(was(attribute, sink)),
            "allow" => allow(attribute, extent, sink),
            "index" if flags.contains(&"index") => {}
            "index" => {
                let message = "`@index` belongs on a list that is a field of a struct";
                sink.report(misuse(attribute.span, message, "remove it"));
            }
            other => {
                let message = format!("there is no attribute `@{other}`");
                let help =
                    "the attributes are `@index`, `@previous`, `@transient`, `@was` and `@allow`";
                let error = misuse(attribute.name.span, &message, help);
                sink.report(
                    error.did_you_mean(other, ["index", "previous", "transient", "was", "allow"]),
                );
            }
        }
    }
    header
}

fn check_flag(attribute: &tree::Attribute, is_allowed: bool, sink: &mut Diagnostics) {
    let (flag, span) = (&attribute.name.text, attribute.span);
    if !is_allowed && flag == "previous" {
        let message = "`@previous` belongs on a component that is not a machine or a trait";
        sink.report(misuse(span, message, "remove it"));
    } else if !is_allowed {
        let message = "`@transient` belongs on an extern component or an extern resource";
        let help = "remove it, since a save holds all that the program's own declarations store";
        sink.report(misuse(span, message, help));
    }
    if !attribute.arguments.is_empty() {
        let message = format!("`@{flag}` takes no arguments");
        sink.report(misuse(span, &message, &format!("write plain `@{flag}`")));
    }
}

/// What its `@was` says.
pub(super) fn former_names(written: &tree::Header) -> impl Iterator<Item = String> {
    let all = written.attributes.iter().filter(|it| it.name.text == "was");
    all.flat_map(|it| &it.arguments).filter_map(plain_text)
}

fn plain_text(argument: &Expression) -> Option<String> {
    match &argument.kind {
        ExpressionKind::String(parts) if let [StringPart::Text(text)] = &parts[..] => {
            Some(text.clone())
        }
        _ => None,
    }
}

fn was(attribute: &tree::Attribute, sink: &mut Diagnostics) -> Vec<String> {
    let names: Option<Vec<_>> = attribute.arguments.iter().map(plain_text).collect();
    if names.as_ref().is_none_or(Vec::is_empty) {
        let message = "`@was` takes the old name in quotes";
        let help = "write it as in `@was(\"oldName\")`";
        sink.report(misuse(attribute.span, message, help));
    }
    names.unwrap_or_default()
}

fn allow(attribute: &tree::Attribute, extent: Span, sink: &mut Diagnostics) {
    const USAGE: &str = "`@allow` takes the name of a warning, without quotes";
    const EXAMPLE: &str = "write it as in `@allow(lost_write)`";
    if attribute.arguments.is_empty() {
        sink.report(misuse(attribute.span, USAGE, EXAMPLE));
    }
    for argument in &attribute.arguments {
        let ExpressionKind::Name(name) = &argument.kind else {
            sink.report(misuse(argument.span, USAGE, EXAMPLE));
            continue;
        };
        if let Some(code) = Code::from_name(&name.text) {
            sink.allow(code, extent);
            continue;
        }
        let known: Vec<_> = Code::all().filter_map(Code::name).collect();
        let message = format!("there is no warning named `{name}`");
        let help = format!("the warnings are {}", known.join(", "));
        sink.report(misuse(name.span, &message, &help).did_you_mean(&name.text, known));
    }
}

pub(super) fn misuse(span: Span, message: &str, help: &str) -> Diagnostic {
    Diagnostic::new(Code::INVALID_ATTRIBUTE, span, message).help(help)
}
