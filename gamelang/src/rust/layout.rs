//! Line breaks that prettyplease does not make by itself: it spreads even a short struct over many
//! lines, and leaves a macro's arguments alone.

/// Whether a line fits where it will stand, in rustfmt's width.
fn fits(line: &str, indentation: usize) -> bool {
    indentation + line.chars().count() <= 100
}

/// Joins what belongs on one line and fits there: a list in brackets, and a step of a chain with
/// its fault's place. Blocks, the arms of a `match` and definitions keep their lines.
pub(super) fn join(text: &str, indentation: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut open = Vec::new();
    for line in text.lines() {
        let code = line.trim_start();
        let closed = open.pop_if(|(_, closer)| code.starts_with(*closer));
        let first = match (closed, lines.last()) {
            (Some((first, _)), _) => Some(first).filter(|it| is_list(&lines[*it..])),
            (None, Some(last)) => continues(last, code).then(|| lines.len() - 1),
            (None, None) => None,
        };
        lines.push(line.to_owned());
        let joined =
            first.map(|first| (first, one_line(lines[first..].iter().map(String::as_str))));
        match (joined, closed) {
            (Some((first, joined)), _) if fits(&joined, indentation) => {
                lines.truncate(first);
                lines.push(joined);
            }
            (_, Some((first, ')'))) => hug_argument(&mut lines, first, indentation),
            _ => {}
        }
        let mut brackets = "([{<".chars().zip(")]}>".chars());
        if let Some((_, closer)) = brackets.find(|(opener, _)| code.ends_with(*opener))
            && !code.starts_with("//")
        {
            open.push((lines.len() - 1, closer));
        }
    }
    lines
}

/// Whether an opening line is followed only by items of one line.
fn is_list(lines: &[String]) -> bool {
    let is_item = |line: &String| {
        line.ends_with(',') && !line.contains(" =>") || line.trim_start().starts_with("..")
    };
    !["pub struct ", "pub enum "]
        .iter()
        .any(|it| lines[0].starts_with(it))
        && lines[1..].iter().all(is_item)
}

fn continues(last: &str, code: &str) -> bool {
    let is_short_step =
        |step: &str| step.starts_with("at(") || !step.contains('(') || last.ends_with("game");
    !code.starts_with("..") && code.strip_prefix('.').is_some_and(is_short_step)
        || ["+= ", "-= "].iter().any(|it| code.starts_with(it))
}

/// Lets a call's only argument open and close on the lines of the call's own brackets.
fn hug_argument(lines: &mut Vec<String>, first: usize, indentation: usize) {
    let margin = |line: &String| line.len() - line.trim_start().len();
    let [call, head, inside @ .., tail, end] = &lines[first..] else {
        return;
    };
    let is_part =
        |line: &String| margin(line) > margin(head) || line.trim_start().starts_with("} else");
    let (opening, shift) = (
        one_line([&**call, &**head]),
        margin(head).saturating_sub(margin(call)),
    );
    if head.ends_with(['(', '[', '{'])
        && inside.iter().all(is_part)
        && (margin(tail), tail.ends_with(',')) == (margin(head), true)
        && tail.trim_start().starts_with([')', ']', '}'])
        && fits(&opening, indentation)
    {
        let closing = one_line([&**tail, &**end]);
        let rest = inside
            .iter()
            .chain([&closing])
            .map(|line| line[shift.min(margin(line))..].to_owned());
        let hugged = Vec::from_iter([opening].into_iter().chain(rest));
        lines.splice(first.., hugged);
    }
}

/// The lines of an expression as one. The back end writes no tuple of one, so a comma before a
/// closing bracket can go.
pub(super) fn one_line<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let mut lines = lines.into_iter();
    let mut text = lines.next().unwrap_or_default().to_owned();
    for line in lines.map(str::trim_start) {
        let closes = line.starts_with([')', ']']) || line.starts_with('>') && text.ends_with(',');
        if (closes || line.starts_with('}')) && text.ends_with(',') {
            text.pop();
        }
        let is_chained = line.starts_with('.') && !line.starts_with("..");
        if !(closes || is_chained || text.ends_with(['(', '[', '<'])) {
            text.push(' ');
        }
        text.push_str(line);
    }
    text
}

/// A long line as several. It is broken before the outermost part that does not fit, unless that
/// would not fit on a new line either.
pub(super) fn wrap(line: &str, indentation: usize) -> Vec<String> {
    let breaks = breaks(line);
    let (mut lines, mut start) = (Vec::new(), 0);
    let piece = |start: usize, end: usize| {
        let hanging = if start == 0 { "" } else { "    " };
        format!("{hanging}{}", line[start..end].trim())
    };
    let fit = |start, end| end - start < 400 && fits(&piece(start, end), indentation);
    for (position, &(at, depth)) in breaks.iter().enumerate() {
        let later = &breaks[position + 1..];
        let end = |next: Option<&(usize, isize)>| next.map_or(line.len(), |it| it.0);
        let end_of_part = end(later.iter().find(|it| it.1 <= depth));
        if !fit(start, end_of_part) && fit(at, end_of_part) || !fit(start, end(later.first())) {
            lines.push(piece(start, at));
            start = at;
        }
    }
    lines.push(piece(start, line.len()));
    lines
}

/// Where the line may be broken, and how deep in its structure that is.
fn breaks(line: &str) -> Vec<(usize, isize)> {
    let (mut breaks, mut depth, mut in_string) = (Vec::new(), 0, false);
    let mut characters = line.char_indices();
    while let Some((at, character)) = characters.next() {
        let (before, after) = line.split_at(at);
        let comes = |signs: &[&str]| signs.iter().any(|sign| after.starts_with(sign));
        match character {
            '\\' => _ = characters.next(),
            '"' => in_string = !in_string,
            _ if in_string || comes(&[" game|"]) => {}
            '(' | '[' | '{' | '<' => depth += 2,
            ')' | ']' | '}' | '>' if !before.ends_with('=') => depth -= 2,
            ' ' if before.ends_with([',', ';']) || comes(&[" => "]) => breaks.push((at, depth)),
            ' ' if comes(&[" = ", " + {", " { ", " && ", " || "]) => breaks.push((at, depth + 1)),
            '.' if before.ends_with(')') => breaks.push((at, depth + 1)),
            _ => {}
        }
    }
    breaks
}
