//! Decides which of the files that cannot be parsed could hold what a change takes away.

use super::Review;
use crate::assets::found::Found;
use crate::assets::guard::opaque::{OpaqueFile, Stores, ValueSigns};
use crate::assets::part::Part;
use crate::files::tree::has_extension;
use crate::project::guid::Guid;

impl Review<'_> {
    pub(super) fn opaque_files(&self) -> &[OpaqueFile] {
        self.opaque.get_or_init(|| OpaqueFile::all(self.reader))
    }

    /// `may_hold_it` is also told whether the header of a binary asset led the search to the file.
    fn count_opaque(
        &self,
        what: Stores,
        found: &mut Found,
        may_hold_it: impl Fn(&OpaqueFile, bool) -> bool,
    ) {
        let files = self.opaque_files().iter().filter(|it| it.may_store(what));
        for file in files.take_while(|_| self.reader.deadline.check().is_ok()) {
            if may_hold_it(file, found.binary.contains(&file.path)) {
                found.total += 1;
                found.files.insert(file.path.clone());
            }
        }
    }

    /// Counts the files that may store or animate a field with one of these names.
    pub(super) fn count_opaque_values(
        &self,
        what: Stores,
        class: &Part,
        names: &[String],
        found: &mut Found,
    ) {
        if what == Stores::Scripts {
            found.total += found.unsound.len();
            found.files.extend(found.unsound.keys().cloned());
        }
        if self.opaque_files().is_empty() {
            return;
        }
        let signs = ValueSigns::of(&self.before.classes, class, names);
        self.count_opaque(what, found, |file, uses_the_script| {
            signs.are_in(file, what, uses_the_script)
        });
    }

    pub(super) fn count_opaque_listeners(&self, method: &str, is_public: bool, found: &mut Found) {
        self.count_opaque(Stores::Scripts, found, |file, uses_the_script| {
            file.may_call(method, is_public, uses_the_script)
        });
    }

    /// Counts the files that may store one of these methods or classes by its name.
    pub(super) fn count_opaque_names(&self, what: Stores, names: &[&str], found: &mut Found) {
        self.count_opaque(what, found, |file, _| file.has_name(names) != Some(false));
    }

    /// `guids` must be sorted. The index has already answered for binary assets.
    pub(super) fn count_opaque_users(&self, what: Stores, guids: &[Guid], found: &mut Found) {
        self.count_opaque(what, found, |file, _| {
            !guids.is_empty() && !file.is_binary && file.refers_to(guids) != Some(false)
        });
    }

    /// Leaves out folders and code, for which a file that cannot be read is no reason to refuse.
    pub(super) fn count_opaque_users_of_assets(&self, guids: &[Guid], found: &mut Found) {
        let index = self.reader.index;
        let is_content = |path: &str| {
            index.entry(path).is_some() && !has_extension(path, &["asmdef", "asmref", "md"])
        };
        let assets = Vec::from_iter(
            guids
                .iter()
                .copied()
                .filter(|it| index.path_of(*it).is_some_and(is_content)),
        );
        self.count_opaque_users(Stores::References, &assets, found);
    }
}
