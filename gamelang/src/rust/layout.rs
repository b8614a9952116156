//! Line breaks that prettyplease does not make by itself: it spreads even a short struct over many
//! lines, and leaves a macro's arguments alone.

/// Whether a line fits where it will stand, in rustfmt's width.
fn fits(line: &str, indentation: usize) -> bool {
    indentation + line.chars().count() <= 100
}

/// Puts each list in brackets on one line where it fits, innermost first. Blocks, the arms of a
/// `match` and definitions keep their lines.
pub(super) fn join_lists(text: &str, indentation: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut open = Vec::new();
    for line in text.lines() {
        let code = line.trim_start();
        let joined = (open.pop_if(|(_, closer)| code.starts_with(*closer)))
            .and_then(|(first, _)| Some((first, joined_list(&lines[first..], code, indentation)?)));
        if let Some((first, _)) = joined {
            lines.truncate(first);
        }
        lines.push(joined.map_or_else(|| line.to_owned(), |(_, list)| list));
        let mut brackets = "([{<".chars().zip(")]}>".chars());
        if let Some((_, closer)) = brackets.find(|(opener, _)| code.ends_with(*opener))
            && !code.starts_with("//")
        {
            open.push((lines.len() - 1, closer));
        }
    }
    lines
}

fn joined_list(lines: &[String], last: &str, indentation: usize) -> Option<String> {
    let (first, items) = lines.split_first()?;
    let is_item = |line: &String| {
        line.ends_with(',') && !line.contains(" =>") || line.ends_with("..Default::default()")
    };
    let is_definition = ["pub struct ", "pub enum "]
        .iter()
        .any(|it| first.starts_with(it));
    if is_definition || !items.iter().all(is_item) {
        return None;
    }
    let joined = one_line(lines.iter().map(String::as_str).chain([last]));
    fits(&joined, indentation).then_some(joined)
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
