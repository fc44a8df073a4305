//! Renames a type where assets spell its name: in managed references, listeners and class identifiers.

use std::collections::HashSet;
use std::rc::Rc;

use super::{Edited, Planner};
use crate::assets::managed::classes_in;
use crate::assets::managed_uses::{self, StoredType};
use crate::assets::reader::Loaded;
use crate::assets::yaml::{Node, may_name};
use crate::csharp::symbols::rename::TypeName;
use crate::reply::Failure;

impl Planner<'_> {
    pub(super) fn rename_type(&self) -> Result<(), Failure> {
        let Some(old) = self.symbol.types.first() else {
            return Ok(());
        };
        let (reader, name) = (self.reader, self.symbol.name.as_str());
        let spelling = Spelling {
            old,
            new: &self.symbol.new_name,
        };
        let mut former = managed_uses::stored_names(&self.parts);
        former.retain(|it| self.classes.with_full_name(it).is_empty());

        let files = (reader.index.entries()).filter(|it| it.facts().has_managed_objects);
        for loaded in reader.load_with_unsaved(files) {
            for document in loaded
                .file
                .documents()
                .filter(|it| !former.is_empty() || may_name(it.text(), name))
            {
                for stored in managed_uses::types_in(document) {
                    self.rename_managed(&loaded, &stored, &spelling, &former);
                }
                if may_name(document.text(), name) && document.fault().is_some() {
                    self.list_damaged(&loaded.file.path, !self.keeps_old_name);
                }
            }
        }
        for loaded in reader.load_with_unsaved(reader.index.naming_types(&[name])) {
            let documents = loaded
                .file
                .documents()
                .filter(|it| may_name(it.text(), name));
            for node in documents.flat_map(|it| it.fields().descendants()) {
                self.rename_recorded(&loaded, node, &spelling);
            }
        }
        self.list_unreadable_types(old);
        reader.deadline.check()
    }

    /// `former` has the full names that the class loads through an earlier `MovedFrom`. That attribute may
    /// rely on the present name, so such objects get the new name as well.
    fn rename_managed(
        &self,
        loaded: &Rc<Loaded>,
        stored: &StoredType,
        spelling: &Spelling,
        former: &HashSet<String>,
    ) {
        let (old, class) = (
            spelling.old,
            classes_in(&stored.name).next().unwrap_or_default(),
        );
        let is_present = class == old.full_name();
        let has_moved = former.contains(&class)
            || (is_present
                && self
                    .parts
                    .iter()
                    .any(|it| it.moved_from.contains(&stored.assembly)));
        let (name, assembly) = match spelling.renamed(&stored.name, &stored.assembly) {
            Some(name) => (name, &stored.assembly),
            None if has_moved && !stored.name.contains('[') => (spelling.whole(), &old.assembly),
            None => return,
        };
        // `MovedFrom` cannot be relied on for a type argument, or for a name that is not the present one.
        let is_needed = !self.keeps_old_name || !is_present;
        self.edit(
            (loaded, stored.node),
            Edited::ManagedReferences,
            is_needed,
            |edits| {
                let Some(kind) = stored.node.get("type") else {
                    let value = stored.node.get("value");
                    return value
                        .into_iter()
                        .for_each(|it| edits.reword(loaded, it, &format!("{assembly} {name}")));
                };
                let outermost = name.split(['/', '+', '[']).next().unwrap_or_default();
                let namespace = outermost.rsplit_once('.').unwrap_or_default().0;
                let class = name[namespace.len()..].trim_start_matches('.');
                for (key, text) in [("class", class), ("ns", namespace), ("asm", assembly)] {
                    kind.get(key)
                        .into_iter()
                        .for_each(|it| edits.reword(loaded, it, text));
                }
            },
        );
    }

    /// Handles a node that may record a type for a listener or a script, directly or as an override's value.
    fn rename_recorded(&self, loaded: &Rc<Loaded>, node: Node, spelling: &Spelling) {
        let key = match node.key() {
            key if key == "value" => node
                .parent()
                .and_then(|it| it.text_of("propertyPath"))
                .unwrap_or(key),
            key => key,
        };
        let (renamed, is_needed) = match key.rsplit('.').next().unwrap_or_default() {
            "m_TargetAssemblyTypeName" => (spelling.renamed_qualified(&node.text()), false),
            "m_ObjectArgumentAssemblyTypeName" => (spelling.renamed_qualified(&node.text()), true),
            "m_EditorClassIdentifier" | "m_ManagedTypeFallback" => {
                let has_script = |key| node.parent().and_then(|it| it.link(key)).is_some();
                let is_needed = !has_script("m_Script") && !has_script("m_ManagedTypePPtr");
                (spelling.renamed_identifier(&node.text()), is_needed)
            }
            _ => return,
        };
        if let Some(text) = renamed {
            self.edit((loaded, node), Edited::TypeNames, is_needed, |it| {
                it.reword(loaded, node, &text)
            });
        }
    }
}

/// Puts the new name into each way of spelling the type. Each method returns `None` if the text does not
/// mention the type.
struct Spelling<'s> {
    old: &'s TypeName,
    new: &'s str,
}

impl Spelling<'_> {
    /// The new name as a managed reference spells it, such as `Game.Outer/Inner`.
    fn whole(&self) -> String {
        let outer = self
            .old
            .nesting
            .split_last()
            .unwrap_or((&String::new(), &[]))
            .1
            .iter();
        let path = Vec::from_iter(outer.map(String::as_str).chain([self.new])).join("/");
        format!("{}.{path}", self.old.namespace)
            .trim_start_matches('.')
            .to_owned()
    }

    /// Takes a name without type arguments, which may be that of a class nested in the type.
    fn renamed_plain(&self, name: &str, assembly: &str) -> Option<String> {
        let TypeName {
            namespace,
            nesting,
            arity,
            ..
        } = self.old;
        let (own, outer) = nesting
            .split_last()
            .filter(|_| assembly.trim() == self.old.assembly)?;
        let mut rest = match namespace.is_empty() {
            true => name,
            false => name.strip_prefix(namespace)?.strip_prefix('.')?,
        };
        for class in outer {
            let (written, inner) = rest.split_once(['/', '+'])?;
            rest = (written.split('`').next() == Some(class)).then_some(inner)?;
        }
        let (written, count) = {
            let written = rest.split(['/', '+']).next()?;
            written.split_once('`').unwrap_or((written, "0"))
        };
        (written == own && count.parse() == Ok(*arity)).then(|| {
            format!(
                "{}{}{}",
                &name[..name.len() - rest.len()],
                self.new,
                &rest[own.len()..]
            )
        })
    }

    /// Takes a name such as ``Game.Box`1[[Game.Item, Assembly-CSharp]]``.
    fn renamed(&self, name: &str, assembly: &str) -> Option<String> {
        let pieces = name.split('[').enumerate().map(|(number, piece)| {
            let (class, rest) = piece.split_at(piece.find([',', ']']).unwrap_or(piece.len()));
            // The assembly of a generic argument follows its own arguments, so it is taken on trust.
            let of_argument = rest.split([',', ']']).nth(1).unwrap_or(&self.old.assembly);
            let renamed =
                self.renamed_plain(class, if number == 0 { assembly } else { of_argument });
            renamed.map_or_else(|| piece.to_owned(), |it| it + rest)
        });
        Some(Vec::from_iter(pieces).join("[")).filter(|it| it != name)
    }

    /// Takes a name that ends in its assembly, such as `Game.Gun, Assembly-CSharp`.
    fn renamed_qualified(&self, text: &str) -> Option<String> {
        let after_arguments = text.rfind(']').unwrap_or(0);
        let (name, rest) = text.split_at(after_arguments + text[after_arguments..].find(',')?);
        Some(self.renamed(name, rest.split(',').nth(1)?)? + rest)
    }

    /// Takes `Assembly::Game.Gun`, or the older `Assembly:Game:Gun`.
    fn renamed_identifier(&self, text: &str) -> Option<String> {
        let (assembly, rest) = text.split_once(':')?;
        let (namespace, name) = rest.split_once(':')?;
        let prefix = format!("{namespace}.");
        let prefix = prefix.trim_start_matches('.');
        let renamed = self.renamed(&format!("{prefix}{name}"), assembly)?;
        Some(format!(
            "{assembly}:{namespace}:{}",
            &renamed[prefix.len()..]
        ))
    }
}
