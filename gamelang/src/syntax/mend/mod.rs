//! Better errors for a program that has failed: read it again as it was probably meant.
//!
//! In rounds, each mistake whose meaning is plain gets one error and is put right in a copy of the
//! text. The compiler then checks the copy, so that what a mistake would have hidden is reported
//! and nothing follows from it. Only diagnostics come of the copy, never a program.

mod blocks;
mod brackets;
mod characters;
mod edit;
mod habits;
mod pattern;
mod site;
mod types;
mod typos;
mod units;

use std::collections::HashSet;

pub(crate) use types::usual_spelling;

use super::build;
use super::report::Report;
use super::scan::{self, Scan};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{FileId, MAX_FILE_SIZE, Sources, Span};
use edit::{Fix, Rewrite};
use site::Site;

/// A round mends one mistake in each statement, and one level of a block from another language.
const MAX_ROUNDS: usize = 24;

/// The bytes that may be read in mending a program, apart from a few readings of each file.
const ALLOWANCE: usize = 1 << 20;

/// Takes what a failed compilation of `sources` has found, and a way to compile other sources.
pub(crate) fn refine(
    sources: &Sources,
    found: Vec<Diagnostic>,
    compile: impl FnOnce(&Sources) -> Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let is_limit =
        |it: &Diagnostic| [Code::FILE_TOO_LARGE, Code::NESTED_TOO_DEEPLY].contains(&it.code);
    if found.iter().any(is_limit) {
        return found;
    }
    let misread = found.iter().filter(|it| is_misreading(it));
    let misread: HashSet<FileId> = misread.map(|it| it.span.file).collect();
    let mut budget = ALLOWANCE;
    let mut copy = sources.clone();
    let mut files = Vec::new();
    for file in sources.files() {
        let mut text = sources.text(file).to_owned();
        let mut mended = Mended::default();
        // The grammar takes `--` for two minus signs.
        if misread.contains(&file) || text.contains("--") {
            budget += 3 * text.len();
            let budget = &mut budget;
            mended = mend(&mut text, &mut TrialParser { file, budget });
        }
        copy.rewrite(file, text);
        files.push(mended);
    }
    let is_mended = files.iter().any(|file| !file.fixes.is_empty());
    if !is_mended && misread.is_empty() {
        return found;
    }
    let mut found = if is_mended { compile(&copy) } else { found };
    // What is unused or never reached cannot be known until the whole text has been read.
    if !misread.is_empty() {
        found.retain(Diagnostic::is_error);
    }
    merge(sources, files, found)
}

/// Whether the error leaves a part of the text unread.
fn is_misreading(diagnostic: &Diagnostic) -> bool {
    [
        Code::UNEXPECTED_TEXT,
        Code::UNKNOWN_CHARACTER,
        Code::UNCLOSED_TEXT,
        Code::UNBALANCED_BRACKET,
    ]
    .contains(&diagnostic.code)
}

/// What has been done to one file.
#[derive(Default)]
struct Mended {
    /// Their errors have places in the original text.
    fixes: Vec<Fix>,
    rounds: Vec<Rewrite>,
}

impl Mended {
    fn origin(&self, span: Span) -> Span {
        (self.rounds.iter().rev()).fold(span, |span, round| round.origin(span))
    }

    /// Moves a diagnostic to the original text, apart from what it relates to in other files.
    /// Gives `false` if it is about text that a fix wrote.
    fn restore(&self, diagnostic: &mut Diagnostic) -> bool {
        let file = diagnostic.span.file;
        for related in diagnostic
            .related
            .iter_mut()
            .filter(|it| it.span.file == file)
        {
            related.span = self.origin(related.span);
        }
        let mut is_original = true;
        for round in self.rounds.iter().rev() {
            is_original &= !round.wrote(diagnostic.span);
            diagnostic.span = round.origin(diagnostic.span);
            diagnostic.fix.take_if(|fix| round.wrote(fix.span));
            if let Some(fix) = &mut diagnostic.fix {
                fix.span = round.origin(fix.span);
            }
        }
        is_original
    }
}

/// Parses texts on trial, while the budget lasts.
struct TrialParser<'a> {
    file: FileId,
    budget: &'a mut usize,
}

impl TrialParser<'_> {
    fn scan<'t>(&mut self, text: &'t str) -> Option<(Scan<'t>, Report)> {
        *self.budget = self.budget.checked_sub(text.len())?;
        let mut report = Report::new(self.file);
        (text.len() <= MAX_FILE_SIZE).then(|| (scan::scan(text, &mut report), report))
    }

    /// How many errors some whole declarations have.
    fn errors(&mut self, text: &str) -> Option<usize> {
        let (scan, mut report) = self.scan(text)?;
        build::declarations(&scan, &mut report, &mut Vec::new());
        Some(report.finish().len())
    }
}

fn mend(text: &mut String, parser: &mut TrialParser) -> Mended {
    let mut mended = Mended::default();
    for _ in 0..MAX_ROUNDS {
        let mut fixes = find_fixes(text, parser);
        if fixes.is_empty() {
            break;
        }
        fixes.sort_by_key(|fix| fix.extent().start);
        let mut end = 0;
        fixes.retain(|fix| {
            let is_clear = fix.extent().start >= end;
            if is_clear {
                end = fix.extent().end;
            }
            is_clear
        });
        let edits = fixes.iter().flat_map(|fix| &fix.edits);
        let (rewritten, round) = edit::apply(text, 0..text.len(), edits);
        for mut fix in fixes {
            fix.offer_to_tools(text);
            mended.restore(&mut fix.error);
            mended.fixes.push(fix);
        }
        mended.rounds.push(round);
        *text = rewritten;
    }
    mended
}

/// Characters come first and then brackets, because each can make what comes after it look wrong.
fn find_fixes(text: &str, parser: &mut TrialParser) -> Vec<Fix> {
    let Some((scan, mut report)) = parser.scan(text) else {
        return Vec::new();
    };
    let fixes = characters::fixes(&scan, report.errors(), parser);
    if !fixes.is_empty() {
        return fixes;
    }
    build::declarations(&scan, &mut report, &mut Vec::new());
    if report.errors().is_empty() {
        return Vec::new();
    }
    let mut fixes = brackets::fixes(&scan, parser);
    if !fixes.is_empty() {
        return fixes;
    }
    let mut end = 0;
    for skipped in report.skipped() {
        let Some(site) = Site::new(&scan, skipped).filter(|_| skipped.error.span.start >= end)
        else {
            continue;
        };
        let fix = typos::repetition(&site, parser)
            .or_else(|| habits::fix(&site))
            .or_else(|| units::fix(&site, parser))
            .or_else(|| typos::misspelling(&site, parser))
            .or_else(|| blocks::fix(&site))
            .or_else(|| typos::broken_off(&site))
            .or_else(|| typos::guess(&site, parser));
        if let Some(fix) = fix {
            // Lines that hang below this one cannot be judged until it has been mended.
            end = site.end_of_hanging_lines();
            fixes.push(fix);
        }
    }
    fixes
}

/// The errors of the fixes, and those of `found` that are mistakes of their own.
fn merge(sources: &Sources, files: Vec<Mended>, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let line = |span: Span| (span.file, sources.line(span));
    let lines = |error: &Diagnostic| {
        let related = error.related.iter().map(|related| related.span);
        Vec::from_iter(related.chain([error.span]).map(line))
    };
    let fixes = || files.iter().flat_map(|file| &file.fixes);
    let mended: HashSet<_> = fixes().map(|fix| line(fix.error.span)).collect();
    let guesses = fixes().filter(|fix| fix.is_guess);
    let guessed: HashSet<_> = guesses.flat_map(|fix| lines(&fix.error)).collect();

    let mut unread = HashSet::new();
    found.retain_mut(|error| {
        let (file, mending) = (error.span.file, |file: FileId| files.get(file.index()));
        for related in error.related.iter_mut().filter(|it| it.span.file != file) {
            related.span =
                mending(related.span.file).map_or(related.span, |it| it.origin(related.span));
        }
        let is_original = mending(file).is_none_or(|it| it.restore(error));
        let place = line(error.span);
        if is_misreading(error) {
            unread.insert(place);
        }
        is_original
            && !guessed.contains(&place)
            && !(is_misreading(error) && mended.contains(&place))
    });

    // A line that could not be read may have declared any of its words.
    let mut words = HashSet::new();
    for &(file, number) in unread.union(&guessed) {
        let range = sources.line_start(file, number)..sources.line_start(file, number + 1);
        let line = &sources.text(file)[range];
        let code = line.split("//").next().unwrap_or_default();
        words.extend(code.split(|it| !unicode_ident::is_xid_continue(it)));
    }
    let unknown = [
        Code::UNKNOWN_NAME,
        Code::WRONG_KIND,
        Code::UNKNOWN_STATE,
        Code::UNKNOWN_MEMBER,
    ];
    found.retain(|error| {
        !(unknown.contains(&error.code) && words.contains(sources.slice(error.span)))
    });

    let mut reports: Vec<Report> = sources.files().map(Report::new).collect();
    let (misread, mut merged): (Vec<_>, Vec<_>) =
        (found.into_iter()).partition(|it| is_misreading(it) && !it.span.file.is_built_in());
    let fixes = files.into_iter().flat_map(|file| file.fixes);
    let mut blamed = HashSet::new();
    for error in fixes.map(|fix| fix.error).chain(misread) {
        if blamed.insert((error.span.file, error.span.start)) {
            reports[error.span.file.index()].push(error);
        }
    }
    merged.extend(reports.into_iter().flat_map(Report::finish));
    let mut cut_short = HashSet::new();
    merged.retain(|it| it.code != Code::TOO_MANY_SYNTAX_ERRORS || cut_short.insert(it.span.file));
    merged
}
