//! A chart as a Graphviz graph. A state with children is a cluster, with a node in it for the state
//! itself: an edge that is cut off at a cluster's border leaves its label behind.

use super::chart::{Chart, NodeKind};

const HEAD: &str = r##"digraph machines {
    graph [newrank=true, style=rounded, color="#8894b0", nodesep=0.4]
    node [shape=box, style="rounded,filled", fillcolor="#eef2fb", fontname="Helvetica", fontsize=12]
    edge [fontname="Helvetica", fontsize=10, color="#555555"]
"##;
/// A label's line is broken at the last space within so many characters.
const WIDTH: usize = 48;

pub fn write(chart: &Chart) -> String {
    let mut out = HEAD.to_owned();
    for &machine in &chart.machines {
        node(chart, machine, 1, &mut out);
    }
    for arrow in &chart.arrows {
        let (from, to, label) = (arrow.from, arrow.to, text(&arrow.lines));
        let look = match chart.nodes[from].kind {
            NodeKind::Outside => ", style=dashed",
            _ => "",
        };
        out += &format!("    s{from} -> s{to} [label=\"{label}\"{look}]\n");
    }
    out + "}\n"
}

fn node(chart: &Chart, id: usize, depth: usize, out: &mut String) {
    let (own, indent) = (&chart.nodes[id], "    ".repeat(depth));
    let label = format!("{}\\n{}", escape(&own.title), text(&own.notes));
    let look = match own.kind {
        NodeKind::State => "",
        NodeKind::StackState => ", peripheries=2",
        _ => ", style=\"rounded,dashed\", fontname=\"Helvetica-Oblique\", height=0.3",
    };
    if own.children.is_empty() {
        *out += &format!("{indent}s{id} [label=\"{label}\"{look}]\n");
        return;
    }
    *out += &format!("{indent}subgraph cluster{id} {{\n");
    *out += &format!("{indent}    s{id} [label=\"{label}\"{look}, fillcolor=\"#bccaee\"]\n");
    for &child in &own.children {
        node(chart, child, depth + 1, out);
    }
    if let Some(default) = own.default_child {
        *out += &format!("{indent}    s{id} -> s{default} [dir=both, arrowtail=dot, weight=4]\n");
    }
    *out += &format!("{indent}}}\n");
}

/// Flush left, and clear of the line that it stands beside.
fn text(lines: &[String]) -> String {
    let lines = lines.iter().flat_map(|line| wrap(line));
    String::from_iter(lines.map(|line| format!(" {} \\l", escape(&line))))
}

fn wrap(text: &str) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split(' ') {
        let fits = |line: &&mut String| line.chars().chain(word.chars()).count() < WIDTH;
        match lines.last_mut().filter(fits) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

/// Graphviz reads HTML's entities in any label. Without a `;` there is none.
fn escape(line: &str) -> String {
    let line = line.replace('\\', "\\\\").replace('"', "\\\"");
    if line.contains(';') {
        line.replace('&', "&amp;")
    } else {
        line
    }
}
