//! Each relative link in the repository's Markdown leads to a file, and to a heading in it.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[test]
fn every_relative_link_resolves() {
    let (mut problems, mut checked) = (Vec::new(), 0);
    for page in pages_under(Path::new("..")) {
        for link in relative_links(&fs::read_to_string(&page).unwrap()) {
            checked += 1;
            if !resolves(&page, &link) {
                problems.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(
        checked > 0 && problems.is_empty(),
        "\n{}",
        problems.join("\n")
    );
}

#[test]
fn links_are_found_in_text_and_pictures_but_not_in_code() {
    let text = "[a](a.md#x) `[b](b)` ![c](c.png) [d](https://docs.rs) <img src=\"e.png\">";
    assert_eq!(relative_links(text), ["a.md#x", "c.png", "e.png"]);
}

#[test]
fn a_missing_file_or_heading_does_not_resolve() {
    let links = [
        "code.md#blocks-and-if",
        "#the-samples",
        "cases",
        "code.md#blocks",
        "none.md",
    ];
    let found = links.map(|link| resolves(Path::new("README.md"), link));
    assert_eq!(found, [true, true, true, false, false]);
}

fn pages_under(folder: &Path) -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_ours = !name.starts_with('.') && name != "target" && name != "node_modules";
        if is_ours && entry.file_type().unwrap().is_dir() {
            pages.extend(pages_under(&entry.path()));
        } else if is_ours && name.ends_with(".md") {
            pages.push(entry.path());
        }
    }
    pages
}

fn relative_links(text: &str) -> Vec<String> {
    let mut links = Vec::new();
    for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                links.push(dest_url.into_string());
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                let sources = html.split("src=\"").skip(1);
                links.extend(sources.filter_map(|it| Some(it.split_once('"')?.0.to_owned())));
            }
            _ => {}
        }
    }
    links.retain(|link| !link.contains(':'));
    links
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => page.to_owned(),
        _ => page.with_file_name(file),
    };
    match anchor {
        "" => target.exists(),
        _ => fs::read_to_string(target)
            .is_ok_and(|text| anchors(&text).iter().any(|it| it == anchor)),
    }
}

/// The headings, spelled as GitHub spells their anchors.
fn anchors(text: &str) -> Vec<String> {
    let (mut anchors, mut words) = (Vec::new(), String::new());
    for event in Parser::new(text) {
        match event {
            Event::Start(Tag::Heading { .. }) => words.clear(),
            Event::Text(text) | Event::Code(text) => words += &text,
            Event::End(TagEnd::Heading(_)) => {
                let mut anchor = words.to_lowercase().replace(' ', "-");
                anchor.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
                anchors.push(anchor);
            }
            _ => {}
        }
    }
    anchors
}
