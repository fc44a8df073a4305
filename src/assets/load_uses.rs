//! Finds the code and style sheets that load given assets by name.

use std::collections::HashMap;

use super::classes::Classes;
use super::found::{Found, Kind, Place, Use, shortened};
use super::loads::{Name, RESOURCES, Reach, Root, constants_in};
use super::reader::Reader;
use crate::reply::Failure;

const STREAMING_ASSETS: &str = "Assets/StreamingAssets/";

/// The part of a path after the last `Resources` folder in it.
pub fn in_resources(path: &str) -> Option<&str> {
    const FOLDER: &str = "/resources/";
    let at = path.to_ascii_lowercase().rfind(FOLDER)?;
    Some(&path[at + FOLDER.len()..])
}

/// The special folder from which code can load the asset by a name that it computes.
pub fn special_folder_of(path: &str) -> Option<&'static str> {
    let path = format!("{path}/");
    let streaming = path
        .starts_with(STREAMING_ASSETS)
        .then_some("StreamingAssets");
    streaming.or(in_resources(&path).map(|_| RESOURCES))
}

/// The names by which some assets can be loaded, in lower case and sorted.
struct Names(Vec<(Root, String)>);

impl Names {
    fn of(paths: &[&str]) -> Self {
        let mut names = Vec::new();
        for path in paths {
            let resource = in_resources(path);
            let without_extension = resource.and_then(|it| Some(it.rsplit_once('.')?.0));
            let spellings = [
                (Root::Resources, resource),
                (Root::Resources, without_extension),
                (Root::StreamingAssets, path.strip_prefix(STREAMING_ASSETS)),
                (Root::Project, Some(*path)),
            ];
            names.extend(
                spellings
                    .into_iter()
                    .filter_map(|(root, name)| Some((root, name?.to_lowercase()))),
            );
        }
        names.sort_unstable();
        Self(names)
    }

    fn first_from(&self, root: Root, start: &str) -> Option<&str> {
        let at = self
            .0
            .partition_point(|it| (it.0, it.1.as_str()) < (root, start));
        self.0
            .get(at)
            .filter(|it| it.0 == root)
            .map(|it| it.1.as_str())
    }

    fn has_any_for(&self, root: Root, reach: Reach, written: &str) -> bool {
        let name = written.trim_start_matches('/').to_lowercase();
        let begin_with = |start: &str| {
            self.first_from(root, start)
                .is_some_and(|it| it.starts_with(start))
        };
        let is_exact = self.first_from(root, &name) == Some(name.as_str());
        // An empty name, or a bare `Assets/` or `Packages/`, would match every asset, so it is ignored.
        !matches!(&*name, "" | "assets/" | "packages/")
            && match reach {
                Reach::Asset => is_exact,
                Reach::Folder => {
                    is_exact || begin_with(&format!("{}/", name.trim_end_matches('/')))
                }
                Reach::Prefix => begin_with(&name),
            }
    }
}

/// Adds the places that load any of the files at `paths`. It ignores the scripts for which `skips` is true.
pub fn uses_of(
    reader: &Reader,
    paths: &[&str],
    skips: impl Fn(&str) -> bool,
    found: &mut Found,
) -> Result<(), Failure> {
    let (names, classes) = (
        Names::of(paths),
        Classes::new(reader.index, reader.deadline),
    );
    let mut constants = HashMap::new();
    // `Paths.Shop` is looked up in the scripts that declare `Paths`.
    let mut value_of = |constant: &str| {
        let (class, name) = constant.rsplit_once('.')?;
        let in_class = constants.entry(class.to_owned()).or_insert_with(|| {
            let scripts = classes
                .named(class)
                .into_iter()
                .filter_map(|it| reader.index.entry(&it.script));
            scripts
                .flat_map(|it| constants_in(it.read().1.bytes()))
                .collect::<HashMap<_, _>>()
        });
        in_class.get(name).cloned()
    };
    let has_resources = names.first_from(Root::Resources, "").is_some();
    for entry in reader.index.files_with_loads() {
        reader.deadline.check()?;
        let path = entry.path();
        for load in entry.facts().loads.iter().filter(|_| !skips(&path)) {
            let value = match &load.name {
                Name::Text(text) => Some((text.to_string(), false)),
                // Finding a class reads every script, which would slow down every search.
                Name::Constant(name) => has_resources.then(|| value_of(name)).flatten(),
            };
            let Some((text, is_a_prefix)) = value else {
                continue;
            };
            let reach = if is_a_prefix {
                Reach::Prefix
            } else {
                load.reach
            };
            if names.has_any_for(load.root, reach, &text) {
                found.add(&path, || Use {
                    place: Place {
                        line: Some(load.line),
                        ..Place::file(path.clone())
                    },
                    kind: Kind::LoadByName,
                    value: Some(shortened(text)),
                });
            }
        }
    }
    reader.deadline.check()
}
