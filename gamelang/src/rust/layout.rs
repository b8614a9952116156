//! Line breaks that prettyplease does not make by itself: it spreads even a short struct over many
//! lines, and leaves a macro's arguments alone.

/// The most lines that are laid out together.
const MAX_GROUP: usize = 400;

/// Whether a line fits where it will stand, in rustfmt's width.
pub(super) fn fits(line: &str, indentation: usize) -> bool {
    indentation + line.chars().count() <= 100
}

/// Joins what belongs on one line and fits there: a list in brackets, a step of a chain with its
/// fault's place, and brackets with their only content. Blocks and definitions keep their lines.
pub(super) fn join(text: &str, indentation: usize) -> Vec<String> {
    let (mut lines, mut open) = (Vec::<String>::new(), Vec::new());
    for line in text.lines() {
        let code = line.trim_ascii_start();
        let closed = open.pop_if(|(_, closer)| code.starts_with(*closer));
        let continued = lines.last().is_some_and(|last| continues(last, line));
        lines.push(line.to_owned());
        // Each level of nesting reads its lines again, so very deep code is left as it is.
        if let Some(first) = closed.map(|it| it.0).or(continued.then(|| lines.len() - 2))
            && lines.len() - first <= MAX_GROUP
            && fits("", margin(&lines[first]))
        {
            let group = lines.split_off(first);
            lines.extend(shortened(group, closed.is_some(), indentation));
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

fn continues(last: &str, line: &str) -> bool {
    let code = line.trim_ascii_start();
    // Half of an operand on each of two lines would mislead.
    let is_last_operand = starts_with_any(line, &["+ ", "- ", "&& ", "|| "])
        && code.ends_with([';', ','])
        && margin(line) > margin(last)
        && !last.ends_with(['(', '[', '{', ',', ';']);
    let is_short_step = |step: &str| {
        step.starts_with("at(")
            || !step.replace("()", "").contains('(')
            || last.ends_with("game")
            || last.trim().len() == 1
    };
    let is_head = || starts_with_any(last, &["if ", "for ", "while ", "match ", "} else "]);
    !code.starts_with("..") && code.strip_prefix('.').is_some_and(is_short_step)
        || starts_with_any(line, &["+= ", "-= "])
        || is_last_operand
        || code.starts_with('{') && is_head() && !last.ends_with(['{', '}', ';'])
}

/// A line with its continuation, or else the lines from an opening bracket to its closing one.
fn shortened(mut lines: Vec<String>, is_bracketed: bool, indentation: usize) -> Vec<String> {
    let is_item = |line: &String| {
        line.ends_with(',') && !line.contains(" =>") || line.trim_ascii_start().starts_with("..")
    };
    let is_definition = lines[0].starts_with("pub struct ") || lines[0].starts_with("pub enum ");
    let last = lines.len() - 1;
    // The pattern of a `matches!` has no comma after it.
    let items = &lines[1..last - usize::from(lines[0].ends_with("matches!(") && last > 1)];
    if !is_definition && items.iter().all(is_item) {
        let joined = one_line(lines.iter().map(String::as_str));
        if fits(&joined, indentation) {
            return vec![joined];
        }
    }
    if !is_bracketed {
        return lines;
    }
    // prettyplease indents the arguments of a chain's first call twice.
    if lines[0].ends_with('(') || lines[0].ends_with("([") {
        let excess = margin(&lines[last]).saturating_sub(margin(&lines[0]));
        lines[1..]
            .iter_mut()
            .for_each(|line| _ = line.drain(..excess.min(margin(line))));
    }
    if lines[0].ends_with("clean_up(")
        && let Some(closure) = lines.iter().position(|it| it.trim_ascii() == "|game| {")
    {
        let head = one_line(lines[1..=closure].iter().map(String::as_str));
        lines.splice(1..=closure, [head]);
    }
    hugged(&lines)
        .filter(|it| fits(&it[0], indentation))
        .unwrap_or(lines)
}

/// A call's only argument, or an arm's only expression, on the lines of the brackets around it.
fn hugged(lines: &[String]) -> Option<Vec<String>> {
    let [opening, content @ .., closing] = lines else {
        return None;
    };
    let (head, tail) = (content.first()?, content.last()?);
    let is_one = match content {
        [_, inside @ .., _] => {
            let is_part = |line: &String| {
                margin(line) > margin(head) || line.trim_ascii_start().starts_with("} else")
            };
            head.ends_with(['(', '[', '{'])
                && inside.iter().all(is_part)
                && margin(tail) == margin(head)
                && tail.trim_ascii_start().starts_with([')', ']', '}'])
        }
        _ => opening.ends_with("=> {"),
    };
    let shift = margin(head).saturating_sub(margin(opening));
    let unindented = |line: &String, by: usize| line[by.min(margin(line))..].to_owned();
    let mut content = Vec::from_iter(content.iter().map(|line| unindented(line, shift)));
    let last = content.len() - 1;
    let has_else = (content.iter()).any(|it| unindented(it, margin(opening)).starts_with("} else"));
    let is_statement = starts_with_any(head, &["if ", "for ", "while ", "loop "]) && !has_else;
    match opening.strip_suffix("=> {") {
        _ if !is_one => return None,
        Some(pattern) if !is_statement && !tail.ends_with(';') && closing.trim() == "}" => {
            content[0] = format!("{pattern}=> {}", head.trim_ascii_start());
            content[last].push(',');
        }
        None if opening.ends_with('(') && tail.ends_with(',') => {
            content[0] = one_line([&**opening, head]);
            content[last] = one_line([&*content[last], closing]);
        }
        _ => return None,
    }
    Some(content)
}

fn starts_with_any(line: &str, words: &[&str]) -> bool {
    words
        .iter()
        .any(|word| line.trim_ascii_start().starts_with(word))
}

fn margin(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

/// The lines of an expression as one. The back end writes no tuple of one, so a comma before a
/// closing bracket can go.
pub(super) fn one_line<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let mut lines = lines.into_iter();
    let mut text = lines.next().unwrap_or_default().to_owned();
    for line in lines.map(str::trim_ascii_start) {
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
            ' ' if before.ends_with([',', ';']) || comes(&[" => ", " if game"]) => {
                breaks.push((at, depth))
            }
            ' ' if comes(&[" = ", " + {", " { ", " && ", " || "]) => breaks.push((at, depth + 1)),
            '.' if before.ends_with(')') => breaks.push((at, depth + 1)),
            _ => {}
        }
    }
    breaks
}
