//! A chart as a Mermaid state diagram. Nodes go by number, since a name may be a word of Mermaid's.

use super::chart::{Chart, NodeKind};

pub fn write(chart: &Chart) -> String {
    let mut out = "stateDiagram-v2\n".to_owned();
    for &machine in &chart.machines {
        node(chart, machine, 1, &mut out);
    }
    // Inside a state's braces, naming a state would move it there.
    for arrow in &chart.arrows {
        let label = text(&arrow.lines);
        out += &format!("    s{} --> s{}: {label}\n", arrow.from, arrow.to);
    }
    let helpers = (chart.nodes.iter().enumerate())
        .filter(|(_, it)| !matches!(it.kind, NodeKind::State | NodeKind::StackState));
    let helpers = Vec::from_iter(helpers.map(|(id, _)| format!("s{id}"))).join(",");
    if !helpers.is_empty() {
        out += "    classDef helper fill:none,stroke-dasharray:3 3,font-style:italic\n";
        out += &format!("    class {helpers} helper\n");
    }
    out
}

fn node(chart: &Chart, id: usize, depth: usize, out: &mut String) {
    let (own, indent) = (&chart.nodes[id], "    ".repeat(depth));
    let title = escape(&own.title);
    if own.children.is_empty() {
        *out += &format!("{indent}state \"{title}\" as s{id}\n");
        if !own.notes.is_empty() {
            *out += &format!("{indent}s{id}: {}\n", text(&own.notes));
        }
        return;
    }
    *out += &format!("{indent}state \"{title}\" as s{id} {{\n");
    if let Some(default) = own.default_child {
        *out += &format!("{indent}    [*] --> s{default}\n");
    }
    // Mermaid gives a state with children one line of text, so the rest has a box of its own.
    if !own.notes.is_empty() {
        *out += &format!("{indent}    state \"in any state\" as n{id}\n");
        *out += &format!("{indent}    n{id}: {}\n", text(&own.notes));
    }
    for &child in &own.children {
        node(chart, child, depth + 1, out);
    }
    *out += &format!("{indent}}}\n");
}

fn text(lines: &[String]) -> String {
    Vec::from_iter(lines.iter().map(|line| escape(line))).join("<br>")
}

/// Writes by number each character that Mermaid, its Markdown or HTML could take for syntax.
fn escape(line: &str) -> String {
    let mut out = String::new();
    for (at, letter) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + letter.len_utf8()..]);
        let is_plain = match letter {
            // Any line with `direction LR` in it sets the direction.
            ' ' => !before.to_ascii_lowercase().ends_with("direction"),
            '_' => {
                before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
            }
            '*' => before.ends_with(' ') && after.starts_with(' '),
            '&' => after.starts_with(['&', ' ']),
            '>' => before.ends_with(' '),
            _ => letter.is_alphanumeric() || ".,()=!+-/?'|".contains(letter),
        };
        if is_plain {
            out.push(letter);
        } else {
            out += &format!("#{};", u32::from(letter));
        }
    }
    out
}
