//! The libraries that a program's cargo dependencies ship, as `cargo metadata` tells of them.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use gamelang::source::library_name;
use gamelang_build::files::{Crates, Shipped};
use serde_json::Value;

use crate::build_script;

/// The dependencies of the package around a program. Cargo is asked when a `use` first needs it,
/// and again once the manifest or the lock file has changed.
pub struct Dependencies {
    manifest: Option<PathBuf>,
    answer: Option<(Stamps, Result<Metadata, String>)>,
}

type Stamps = Vec<Option<SystemTime>>;

struct Metadata {
    /// The program's package, unless the manifest is only a workspace's.
    root: Option<String>,
    packages: HashMap<String, Package>,
}

struct Package {
    name: String,
    version: String,
    folder: PathBuf,
    script: Option<PathBuf>,
    /// Each one's id, and its kind unless it is an ordinary one.
    dependencies: Vec<(String, Option<String>)>,
}

/// The folder of the nearest `Cargo.toml` at or above a whole path.
pub fn package_of(path: &Path) -> Option<&Path> {
    (path.ancestors()).find(|folder| folder.join("Cargo.toml").is_file())
}

impl Dependencies {
    pub fn of(program: &Path) -> Self {
        let program = program
            .canonicalize()
            .unwrap_or_else(|_| program.to_owned());
        Self {
            manifest: package_of(&program).map(|folder| folder.join("Cargo.toml")),
            answer: None,
        }
    }

    /// The names of the libraries that the program could use.
    pub fn names(&mut self) -> Vec<String> {
        let Some(Ok(metadata)) = self.metadata() else {
            return Vec::new();
        };
        let all = metadata.dependencies(metadata.root.as_deref(), None);
        let shipped = all.filter_map(|(id, _)| metadata.shipped(id).ok()?);
        shipped.map(|it| it.name).collect()
    }

    /// There is none outside a package.
    fn metadata(&mut self) -> Option<&Result<Metadata, String>> {
        let manifest = self.manifest.as_ref()?;
        self.answer.take_if(|(old, _)| *old != stamps(manifest));
        let (_, metadata) = self.answer.get_or_insert_with(|| {
            let metadata = Metadata::ask(manifest);
            (stamps(manifest), metadata)
        });
        Some(metadata)
    }
}

impl Crates for Dependencies {
    fn find(&mut self, name: &str, user: Option<&Shipped>) -> Result<Option<Shipped>, String> {
        let metadata = match self.metadata() {
            None => return Ok(None),
            Some(Ok(metadata)) => metadata,
            Some(Err(cause)) => {
                return Err(format!(
                    "`{name}` is no standard library, and cargo has not listed the dependencies\n{cause}"
                ));
            }
        };
        let user = user.map(|it| it.id.as_str()).or(metadata.root.as_deref());
        let found = metadata
            .dependencies(user, None)
            .find(|it| it.1.name == name);
        found.map_or(Ok(None), |(id, _)| metadata.shipped(id))
    }
}

impl Metadata {
    /// The network is the last resort.
    fn ask(manifest: &Path) -> Result<Self, String> {
        // A folder's settings can make cargo run any program.
        if env::var_os("GAMELANG_UNTRUSTED").is_some_and(|it| it == "1") {
            return Err("cargo is not run in a folder that you have not trusted".to_owned());
        }
        let mut problem = String::new();
        for flags in [&["--offline", "--all-features"][..], &["--offline"], &[]] {
            let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
                .args(["metadata", "--format-version=1", "--color=never"])
                .args(["--filter-platform=host-tuple"].iter().chain(flags))
                .current_dir(manifest.with_file_name(""))
                .stdin(Stdio::null())
                .output()
                .map_err(|cause| format!("cannot run `cargo`: {cause}"))?;
            let answer = serde_json::from_slice(&output.stdout).ok();
            if let Some(metadata) = answer.as_ref().and_then(Self::read) {
                return Ok(metadata);
            }
            problem = String::from_utf8_lossy(&output.stderr).into_owned();
        }
        let error = problem.lines().find_map(|it| it.strip_prefix("error: "));
        Err(format!(
            "`cargo metadata` says: {}",
            error.unwrap_or(problem.trim())
        ))
    }

    fn read(answer: &Value) -> Option<Self> {
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let mut packages = HashMap::new();
        for package in answer["packages"].as_array()? {
            let mut targets = package["targets"].as_array()?.iter();
            let script = targets.find(|it| it["kind"][0] == "custom-build");
            let read = Package {
                name: library_name(package["name"].as_str()?),
                version: text(&package["version"])?,
                folder: Path::new(package["manifest_path"].as_str()?).with_file_name(""),
                script: script
                    .filter(|_| package["links"].is_string())
                    .and_then(|it| it["src_path"].as_str().map(PathBuf::from)),
                dependencies: Vec::new(),
            };
            packages.insert(text(&package["id"])?, read);
        }
        for node in answer["resolve"]["nodes"].as_array()? {
            let package = packages.get_mut(node["id"].as_str()?)?;
            for dependency in node["deps"].as_array()? {
                for kind in dependency["dep_kinds"].as_array()? {
                    (package.dependencies).push((text(&dependency["pkg"])?, text(&kind["kind"])));
                }
            }
        }
        let root = text(&answer["resolve"]["root"]);
        Some(Self { root, packages })
    }

    fn dependencies(
        &self,
        user: Option<&str>,
        kind: Option<&str>,
    ) -> impl Iterator<Item = (&str, &Package)> {
        let user = user.and_then(|id| self.packages.get(id));
        let all = user.into_iter().flat_map(|it| &it.dependencies);
        all.filter(move |it| it.1.as_deref() == kind)
            .filter_map(|(id, _)| Some((id.as_str(), self.packages.get(id)?)))
    }

    fn shipped(&self, id: &str) -> Result<Option<Shipped>, String> {
        let package = &self.packages[id];
        let mut tools = self.dependencies(Some(id), Some("build"));
        let tool = tools.find(|it| it.1.name == "gamelang_build");
        let Some((script, (_, tool))) = package.script.as_ref().zip(tool) else {
            return Ok(None);
        };
        let name = package.name.clone();
        let Some(root) = build_script::library(script, &package.folder) else {
            return Err(format!(
                "cannot tell where the crate `{name}` has its library\n\
                 its build script must give `gamelang_build::library` the path as a plain string"
            ));
        };
        let (version, id) = (tool.version.clone(), id.to_owned());
        Ok(Some(Shipped {
            name,
            version,
            root,
            id,
        }))
    }
}

/// The lock file and shared settings lie at or above the package.
fn stamps(manifest: &Path) -> Stamps {
    let folders = manifest.ancestors().skip(1);
    let files = folders.flat_map(|it| ["Cargo.toml", "Cargo.lock"].map(|name| it.join(name)));
    files
        .map(|it| it.metadata().ok()?.modified().ok())
        .collect()
}
