//! Finds the GameLang samples in the manual, the guides and the README. The build script shares it.
//!
//! A `gl` block starts a program, and a `gl,continued` block adds to it. A block that marks a
//! diagnostic with `//~` is checked in its place, and no later block builds on it.

use std::fs;

pub struct Page {
    /// From the repository's root.
    pub path: String,
    pub text: String,
}

pub struct Sample {
    /// The block and those that it continues, each on the lines that it has in the page.
    pub program: String,
    /// Whether it shows a diagnostic, or a later sample holds all of it.
    pub is_partial: bool,
}

pub fn all() -> Vec<Page> {
    let mut paths = vec!["README.md".to_owned()];
    for folder in ["spec", "docs"] {
        for entry in fs::read_dir(format!("../{folder}")).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            if name.ends_with(".md") {
                paths.push(format!("{folder}/{name}"));
            }
        }
    }
    paths.sort();
    paths.iter().map(|path| Page::read(path)).collect()
}

impl Page {
    /// The samples that are whole programs, each with the name of its module in the test crate.
    pub fn modules(&self) -> impl Iterator<Item = (String, Sample)> {
        let stem = self.path.trim_end_matches(".md").to_lowercase();
        let stem = stem.replace(|letter: char| !letter.is_alphanumeric(), "_");
        let whole = self.samples().into_iter().filter(|it| !it.is_partial);
        (1..)
            .map(move |number| format!("{stem}_{number}"))
            .zip(whole)
    }

    pub fn read(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            text: fs::read_to_string(format!("../{path}")).unwrap(),
        }
    }

    pub fn samples(&self) -> Vec<Sample> {
        let mut samples: Vec<Sample> = Vec::new();
        let mut open = None::<usize>;
        let mut lines = self.text.lines().enumerate();
        while let Some((fence, line)) = lines.next() {
            let base = match line.trim().strip_prefix("```gl") {
                None => continue,
                Some("") => None,
                Some(",continued") if open.is_some() => open,
                Some(_) => panic!("{}:{}: {line} starts no sample", self.path, fence + 1),
            };
            let block: String = lines
                .by_ref()
                .take_while(|(_, line)| line.trim() != "```")
                .flat_map(|(_, line)| [line, "\n"])
                .collect();
            let mut program = base.map_or(String::new(), |base| samples[base].program.clone());
            program += &"\n".repeat(fence + 1 - program.lines().count());
            program += &block;
            let is_partial = block.contains("//~");
            if !is_partial {
                if let Some(base) = base {
                    samples[base].is_partial = true;
                }
                open = Some(samples.len());
            }
            samples.push(Sample {
                program,
                is_partial,
            });
        }
        samples
    }
}
