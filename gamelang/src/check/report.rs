//! The errors and warnings that the checker has found.

use super::prelude::*;

#[derive(Default)]
pub(super) struct Diagnostics {
    list: Vec<Diagnostic>,
    /// For each warning, the stretches of text in which it is allowed.
    allowed: HashMap<Code, Vec<Span>>,
    /// The parser has reported those.
    pub has_unreadable_declarations: bool,
}

/// A diagnostic that has been reported, and can still be added to.
pub(super) struct Report<'d>(&'d mut Diagnostic);

impl Diagnostics {
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.list.push(diagnostic);
    }

    pub fn emit(&mut self, code: Code, span: Span, message: impl Into<String>) -> Report<'_> {
        let index = self.list.len();
        self.list.push(Diagnostic::new(code, span, message));
        Report(&mut self.list[index])
    }

    pub fn count(&self) -> usize {
        self.list.len()
    }

    pub fn has_errors(&self) -> bool {
        self.has_unreadable_declarations || self.list.iter().any(Diagnostic::is_error)
    }

    /// Keeps this code from being reported within the span, earlier or later.
    pub fn allow(&mut self, code: Code, span: Span) {
        self.allowed.entry(code).or_default().push(span);
    }

    /// Those that came after the first `count`.
    pub fn since(&mut self, count: usize) -> &mut [Diagnostic] {
        &mut self.list[count..]
    }

    /// Takes back some that came after the first `count`, and tells whether there were any.
    pub fn withdraw(&mut self, count: usize, which: impl Fn(&Diagnostic) -> bool) -> bool {
        self.list.extract_if(count.., |it| which(it)).count() > 0
    }

    /// All that are not allowed, in the order of the source.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        for spans in self.allowed.values_mut() {
            spans.sort();
            spans.dedup_by(|inner, outer| inner.file == outer.file && inner.end <= outer.end);
        }
        let is_allowed = |code, Span { file, start, .. }| {
            let spans = self.allowed.get(&code).map_or(&[][..], Vec::as_slice);
            let begun = spans.partition_point(|span| (span.file, span.start) <= (file, start));
            (spans[..begun].last()).is_some_and(|span| span.file == file && start < span.end)
        };
        self.list.retain(|it| !is_allowed(it.code, it.span));
        // Some text is checked for each of its uses, such as the states of an `in` block.
        let mut seen = HashSet::new();
        (self.list).retain(|it| seen.insert((it.span, it.code, it.message.clone())));
        self.list.sort_by_key(|it| it.span);
        self.list
    }
}

impl Report<'_> {
    pub fn help(self, help: impl Into<String>) -> Self {
        self.with(|it| it.help(help))
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        self.with(|it| it.note(note))
    }

    pub fn related(self, span: Span, label: impl Into<String>) -> Self {
        self.with(|it| it.related(span, label))
    }

    pub fn fix(self, span: Span, replacement: impl Into<String>) -> Self {
        self.with(|it| it.fix(span, replacement))
    }

    pub fn with(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        let blank = Diagnostic::new(self.0.code, self.0.span, "");
        *self.0 = change(std::mem::replace(self.0, blank));
        self
    }
}

impl Sources {
    /// The place of this keyword, if it is the last thing before `span`.
    pub(super) fn keyword_before(&self, span: Span, keyword: &str) -> Option<Span> {
        let before = self.text(span.file)[..span.start as usize].trim_end();
        let start = before.strip_suffix(keyword)?.len();
        Some(span.with(start as u32, before.len() as u32))
    }

    /// The source of a span, cut to fit in a message.
    pub(super) fn quote(&self, span: Span) -> String {
        const LONGEST: usize = 48;
        let text = self.slice(span);
        let mut quoted =
            String::from_iter(text.chars().take(LONGEST).take_while(|c| !c.is_control()));
        if quoted.len() < text.len() {
            quoted.push('…');
        }
        quoted
    }
}
