//! Doc comments and attributes.

use std::collections::HashMap;

use super::{Checker, did_you_mean};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::Header;
use crate::source::Span;
use crate::syntax::tree::{self, ExpressionKind, StringPart};

impl Checker<'_> {
    /// The header of anything but a component, whose whole text is `extent`.
    pub(super) fn header(
        &mut self,
        written: &tree::Header,
        name: &tree::Name,
        extent: Span,
    ) -> Header {
        self.forbid_previous(written);
        self.component_header(written, name, extent).0
    }

    /// A component's header, and whether it is marked `@previous`.
    pub(super) fn component_header(
        &mut self,
        written: &tree::Header,
        name: &tree::Name,
        extent: Span,
    ) -> (Header, bool) {
        let message = "`@transient` belongs on an extern component or an extern resource";
        let help = "remove it, since a save holds all that the program's own declarations store";
        self.forbid(written, "transient", message, help);
        self.extern_component_header(written, name, extent)
    }

    pub(super) fn extern_resource_header(
        &mut self,
        written: &tree::Header,
        name: &tree::Name,
        extent: Span,
    ) -> Header {
        self.forbid_previous(written);
        self.extern_component_header(written, name, extent).0
    }

    /// The same as for any component, but it may have every attribute.
    pub(super) fn extern_component_header(
        &mut self,
        written: &tree::Header,
        name: &tree::Name,
        extent: Span,
    ) -> (Header, bool) {
        let mut header = Header {
            name: name.text.clone(),
            span: name.span,
            docs: written.docs.clone(),
            ..Header::default()
        };
        let mut keeps_previous = false;
        for attribute in &written.attributes {
            match attribute.name.text.as_str() {
                "previous" if attribute.arguments.is_empty() => keeps_previous = true,
                "transient" if attribute.arguments.is_empty() => header.is_transient = true,
                plain @ ("previous" | "transient") => self.misused(
                    attribute.span,
                    &format!("`@{plain}` takes no arguments"),
                    &format!("write plain `@{plain}`"),
                ),
                "was" => header.former_names.extend(self.former_names(attribute)),
                "allow" => self.allow(attribute, extent),
                other => {
                    let message = format!("there is no attribute `@{other}`");
                    let error =
                        Diagnostic::new(Code::INVALID_ATTRIBUTE, attribute.name.span, message)
                            .help(
                                "the attributes are `@previous`, `@transient`, `@was` and `@allow`",
                            );
                    let known = ["previous", "transient", "was", "allow"];
                    self.report(did_you_mean(error, other, known));
                }
            }
        }
        (header, keeps_previous)
    }

    /// The attributes of statements and members.
    pub(super) fn check_marked(&mut self, marked: &[tree::Marked]) {
        for tree::Marked { attribute, extent } in marked {
            let name = attribute.name.text.as_str();
            if name == "allow" {
                self.allow(attribute, *extent);
                continue;
            }
            let message = format!("`@{name}` cannot stand before a statement or a member");
            let error = Diagnostic::new(Code::INVALID_ATTRIBUTE, attribute.name.span, message)
                .help("only `@allow` can");
            self.report(did_you_mean(error, name, ["allow"]));
        }
    }

    fn forbid_previous(&mut self, written: &tree::Header) {
        let message = "`@previous` belongs on a component that is not a machine or a trait";
        self.forbid(written, "previous", message, "remove it");
    }

    fn forbid(&mut self, written: &tree::Header, name: &str, message: &str, help: &str) {
        for attribute in written.attributes.iter().filter(|it| it.name.text == name) {
            self.misused(attribute.span, message, help);
        }
    }

    fn former_names(&mut self, attribute: &tree::Attribute) -> Vec<String> {
        let text = |argument: &tree::Expression| match &argument.kind {
            ExpressionKind::String(parts) => match &parts[..] {
                [StringPart::Text(text)] => Some(text.clone()),
                _ => None,
            },
            _ => None,
        };
        let names: Option<Vec<_>> = attribute.arguments.iter().map(text).collect();
        let names = names.unwrap_or_default();
        if names.is_empty() {
            let message = "`@was` takes the old name in quotes";
            self.misused(
                attribute.span,
                message,
                "write it as in `@was(\"oldName\")`",
            );
        }
        names
    }

    fn allow(&mut self, attribute: &tree::Attribute, extent: Span) {
        const USAGE: &str = "`@allow` takes the name of a warning, without quotes";
        const EXAMPLE: &str = "write it as in `@allow(lost_write)`";
        if attribute.arguments.is_empty() {
            self.misused(attribute.span, USAGE, EXAMPLE);
        }
        for argument in &attribute.arguments {
            let ExpressionKind::Name(name) = &argument.kind else {
                self.misused(argument.span, USAGE, EXAMPLE);
                continue;
            };
            if let Some(code) = Code::from_name(&name.text) {
                self.allowed.entry(code).or_default().push(extent);
                continue;
            }
            let known: Vec<_> = Code::all().filter_map(Code::name).collect();
            let message = format!("there is no warning named `{}`", name.text);
            let error = Diagnostic::new(Code::INVALID_ATTRIBUTE, name.span, message)
                .help(format!("the warnings are {}", known.join(", ")));
            self.report(did_you_mean(error, &name.text, known));
        }
    }

    fn misused(&mut self, span: Span, message: &str, help: &str) {
        self.report(Diagnostic::new(Code::INVALID_ATTRIBUTE, span, message).help(help));
    }
}

/// Drops the warnings that start inside a span in which their code is allowed.
pub(super) fn silence(diagnostics: &mut Vec<Diagnostic>, mut allowed: HashMap<Code, Vec<Span>>) {
    for spans in allowed.values_mut() {
        spans.sort();
        spans.dedup_by(|inner, outer| inner.file == outer.file && inner.end <= outer.end);
    }
    diagnostics.retain(|diagnostic| {
        let Span { file, start, .. } = diagnostic.span;
        let spans = allowed.get(&diagnostic.code).map_or(&[][..], Vec::as_slice);
        let begun = spans.partition_point(|span| (span.file, span.start) <= (file, start));
        let last = spans[..begun].last();
        !last.is_some_and(|span| span.file == file && start < span.end)
    });
}
