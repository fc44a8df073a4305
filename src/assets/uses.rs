//! Finds where assets are used, and what an asset uses.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use serde::Serialize;

use super::content::{self, Form};
use super::excerpt;
use super::found::{Found, Kind, Place, Use};
use super::index::{Entry, is_within};
use super::indirect::{self, ATLASES, Folders};
use super::lines::Lines;
use super::load_uses;
use super::mentions::{self, Mention};
use super::named_uses;
use super::reader::{Loaded, Reader};
use crate::project::guid::Guid;
use crate::reply::Failure;

/// Finds the uses of any of `guids`, which must be sorted. It includes uses through a folder, through another
/// part of a partial class, and by name. Uses by files in the folder `outside` are ignored.
pub fn of_assets(
    reader: &Reader,
    guids: &[Guid],
    outside: Option<&str>,
    found: &mut Found,
) -> Result<(), Failure> {
    let index = reader.index;
    let paths = guids.iter().filter_map(|it| index.path_of(*it));
    let files = Vec::from_iter(paths.filter(|it| index.entry(it).is_some()));
    let mut guids = [guids, &indirect::scripts_of_partial_classes(reader, &files)].concat();
    guids.sort_unstable();
    guids.dedup();
    let is_inside = |path: &str| outside.is_some_and(|it| is_within(path, it));
    let users_of = |guids| {
        index
            .users_of(guids)
            .filter(|it| !is_inside(it.folder_path))
    };
    add_mentions(
        reader,
        users_of(&guids).map(|it| (it, &guids[..])),
        |it, _| it,
        found,
    )?;

    let folders = Folders::around(index, &files, &guids);
    let folders_for = |user: &Entry| match user.has_extension(&ATLASES) {
        true => &folders.of_pictures[..],
        false => &folders.of_any_asset[..],
    };
    let through_folder = |it: Use, folder| {
        it.of_kind(Kind::Folder)
            .holding(index.path_of(folder).unwrap_or_default())
    };
    // An asset that names its own folder does not keep itself in use.
    let others = users_of(&folders.of_any_asset).filter(|it| files != [it.path()]);
    add_mentions(
        reader,
        others.map(|it| (it, folders_for(&it))),
        through_folder,
        found,
    )?;
    named_uses::assembly_references(reader, &files, is_inside, found);
    load_uses::uses_of(reader, &files, is_inside, found)
}

/// Each file comes with a sorted list of GUIDs, and this adds its mentions of them. Only the files on the
/// requested page are opened.
fn add_mentions<'e, 'g>(
    reader: &Reader,
    files: impl Iterator<Item = (Entry<'e>, &'g [Guid])>,
    finish: impl Fn(Use, Guid) -> Use,
    found: &mut Found,
) -> Result<(), Failure> {
    for (entry, guids) in files {
        let count = entry.uses_of(guids);
        if count == 0 {
            continue;
        }
        let (first, page) = (found.total, found.page.clone());
        found.total += count;
        found.files.insert(entry.path());
        let shown = page.start.max(first)..page.end.min(found.total);
        if !shown.is_empty() {
            reader.deadline.check()?;
            let describe = |source: &Source| {
                let mentions = source.uses(|it| guids.binary_search(&it).is_ok());
                let shown = mentions.iter().skip(shown.start - first).take(shown.len());
                let uses = shown.map(|it| finish(source.describe(it.at), it.guid));
                (Vec::from_iter(uses), mentions.len())
            };
            let from_excerpt = excerpt::around(entry, guids).and_then(|loaded| {
                let (uses, total) = describe(&Source::of(reader, entry, Some(loaded.clone())));
                (total == count && loaded.file.has_sufficed()).then_some(uses)
            });
            let from_whole_file = || describe(&Source::read(reader, entry)).0;
            found.add_described(from_excerpt.unwrap_or_else(from_whole_file));
        }
    }
    Ok(())
}

/// Something that an asset uses.
#[derive(Serialize)]
pub struct Dependency {
    /// This is `None` if no asset on disk has the GUID.
    pub path: Option<String>,
    pub guid: String,
    pub uses: usize,
    pub first_use: Use,
}

/// Returns one page of dependencies, and their total. A folder depends on whatever its contents use outside it.
pub fn dependencies(
    reader: &Reader,
    path: &str,
    page: Range<usize>,
) -> Result<(Vec<Dependency>, usize), Failure> {
    let index = reader.index;
    let own = [path.to_owned(), format!("{path}.meta")];
    let inside = index.entries().filter(|it| is_within(it.folder_path, path));
    let mut found = BTreeMap::new();
    for entry in own.iter().filter_map(|it| index.entry(it)).chain(inside) {
        reader.deadline.check()?;
        if entry.facts().mentions.is_empty() {
            continue;
        }
        let source = Source::read(reader, entry);
        for Mention { guid, at, .. } in source.uses(|_| true) {
            let target = index.path_of(guid);
            if target.map_or_else(|| source.is_reference(at), |it| !is_within(it, path)) {
                // Unknown GUIDs sort last.
                found
                    .entry((target.is_none(), target, guid))
                    .or_insert((0, entry, at))
                    .0 += 1;
            }
        }
    }
    let total = found.len();
    let mut pending = Vec::from_iter(
        found
            .into_iter()
            .enumerate()
            .take(page.end)
            .skip(page.start),
    );
    // In this order each file is read once.
    pending.sort_by_cached_key(|(_, (_, (_, entry, _)))| entry.path());
    let (mut shown, mut latest) = (BTreeMap::new(), None::<Source>);
    for (place, ((_, target, guid), (uses, entry, at))) in pending {
        reader.deadline.check()?;
        latest.take_if(|it| it.entry.path() != entry.path());
        let source = latest.get_or_insert_with(|| Source::read(reader, entry));
        let dependency = Dependency {
            path: target.map(str::to_owned),
            guid: guid.to_string(),
            uses,
            first_use: source.describe(at),
        };
        shown.insert(place, dependency);
    }
    Ok((shown.into_values().collect(), total))
}

/// A file of any format, loaded so that its mentions of GUIDs can be listed.
pub struct Source<'r> {
    reader: &'r Reader<'r>,
    entry: Entry<'r>,
    form: Form,
    yaml: Option<Rc<Loaded>>,
    other: content::Content,
    lines: Lines,
}

impl<'r> Source<'r> {
    pub fn read(reader: &'r Reader<'r>, entry: Entry<'r>) -> Self {
        Self::of(reader, entry, reader.load(entry))
    }

    fn of(reader: &'r Reader<'r>, entry: Entry<'r>, yaml: Option<Rc<Loaded>>) -> Self {
        let (form, other) = match yaml {
            Some(_) => (Form::Yaml, Default::default()),
            None => entry.read(),
        };
        Self {
            reader,
            entry,
            form,
            yaml,
            other,
            lines: Lines::default(),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        (self.yaml.as_ref()).map_or(self.other.bytes(), |it| it.file.text.as_bytes())
    }

    pub fn is_reference(&self, at: usize) -> bool {
        self.form != Form::Binary && mentions::is_reference(self.bytes(), at)
    }

    /// The mentions that the index has counted.
    pub fn uses(&self, is_wanted: impl Fn(Guid) -> bool) -> Vec<Mention> {
        let all = content::mentions_in(&self.form, self.bytes(), self.entry.facts().guid);
        let mut all = Vec::from_iter(all.filter(|it| is_wanted(it.guid)));
        let real = all.iter().filter(|it| !it.is_bookkeeping);
        let mut counted: BTreeSet<Guid> = real.map(|it| it.guid).collect();
        all.retain(|it| !it.is_bookkeeping || counted.insert(it.guid));
        all.sort_by_key(|it| it.at);
        all
    }

    pub fn place(&self, offset: usize) -> Place {
        Place {
            line: Some(match &self.yaml {
                Some(loaded) => loaded.file.line_of(offset),
                None => self.lines.of(self.bytes(), offset),
            }),
            ..Place::file(self.entry.path())
        }
    }

    pub fn describe(&self, offset: usize) -> Use {
        let in_yaml = self.yaml.as_ref().and_then(|loaded| {
            let document = loaded.file.document_at(offset)?;
            let node = document.node_at(offset);
            let reference = node.parent().filter(|it| it.reference().is_some());
            let is_parsed = document.fault().is_none_or(|it| it.at > offset);
            is_parsed.then(|| Use::at(self.reader, loaded, document, reference.unwrap_or(node)))
        });
        in_yaml.unwrap_or_else(|| Use {
            place: match self.form {
                Form::Binary => Place::file(self.entry.path()),
                _ => self.place(offset),
            },
            kind: Kind::Reference,
            value: None,
        })
    }
}

/// Returns the YAML files that can hold objects of these scripts: the files that refer to a script, and the
/// files that use such a prefab. With `through_assets`, the users of such an `.asset` file count too. Binary
/// files are recorded in `search` instead.
pub fn holders<'i>(
    reader: &Reader<'i>,
    scripts: &[Guid],
    through_assets: bool,
    search: &mut Found,
) -> Vec<Entry<'i>> {
    let is_candidate = |it: &Entry| match it.facts().form {
        Form::Yaml => !it.facts().mentions.is_empty(),
        Form::Binary => it.has_extension(&["unity", "prefab"]) || it.uses_of(scripts) > 0,
        _ => false,
    };
    let mut rest = Vec::from_iter(reader.index.entries().filter(is_candidate).enumerate());
    let (mut found, mut pending) = (Vec::new(), scripts.to_vec());
    for round in 0.. {
        pending.sort_unstable();
        let users = Vec::from_iter(rest.extract_if(.., |it| it.1.uses_of(&pending) > 0));
        let passes_on = |it: &Entry| {
            it.has_extension(&["prefab"])
                || (through_assets && round == 0 && it.has_extension(&["asset"]))
        };
        let carriers = users.iter().map(|it| it.1).filter(passes_on);
        pending = carriers
            .filter_map(|it| reader.index.guid_of(&it.path()))
            .collect();
        found.extend(users);
        if pending.is_empty() {
            break;
        }
    }
    found.sort_by_key(|it| it.0);
    let binary = found.extract_if(.., |it| it.1.facts().form == Form::Binary);
    search.binary.extend(binary.map(|it| it.1.path()));
    found.into_iter().map(|it| it.1).collect()
}
