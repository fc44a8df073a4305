//! A project together with everything that is remembered about its files from one call to the next.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Project;
use crate::files::tree::{Notes, Tree, Watcher};

/// Makes the workspace list every folder at each scan, as it does on macOS.
const NO_WATCHER_VARIABLE: &str = "UNITY_MCP_NO_WATCHER";

/// Owns the project's one file watcher and all its caches. A server has one workspace for as long
/// as it runs, and clones of it share everything.
#[derive(Clone)]
pub struct Workspace(Arc<Shared>);

struct Shared {
    project: Project,
    watcher: Option<Watcher>,
    caches: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

/// Something of which each workspace keeps one, such as an index of the project's files.
///
/// A cache does its own locking. It must not keep a clone of the workspace, or neither is ever freed.
pub trait Cache: Any + Send + Sync {
    /// Touches no file, because it may be called on the thread that serves requests.
    fn empty(workspace: &Workspace) -> Self;
}

impl Workspace {
    /// Touches no file. Nothing is read or watched until a cache is first used.
    pub fn new(project: &Project) -> Self {
        Self::with_watching(project, std::env::var_os(NO_WATCHER_VARIABLE).is_none())
    }

    pub fn with_watching(project: &Project, watches: bool) -> Self {
        Self(Arc::new(Shared {
            project: project.clone(),
            watcher: watches.then(Watcher::default),
            caches: Mutex::default(),
        }))
    }

    pub fn project(&self) -> &Project {
        &self.0.project
    }

    /// A new, empty view of the project's folders, which the workspace's watcher tells of changes.
    pub fn tree<N: Notes>(&self) -> Tree<N> {
        Tree::new(self.project().root(), self.0.watcher.clone())
    }

    /// The workspace's one cache of this type. The first request for it creates it.
    pub fn cache<C: Cache>(&self) -> Arc<C> {
        let (caches, key) = (&self.0.caches, TypeId::of::<C>());
        let known = caches.lock().get(&key).cloned();
        let cache = known.unwrap_or_else(|| {
            // The lock is not held here, so that one cache can ask for another while it is created.
            let new = Arc::new(C::empty(self));
            caches.lock().entry(key).or_insert(new).clone()
        });
        cache.downcast().expect("a cache is filed under its type")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::scratch_project;

    #[test]
    fn a_cache_lives_exactly_as_long_as_its_workspace() {
        struct Empty;

        impl Cache for Empty {
            fn empty(_: &Workspace) -> Self {
                Self
            }
        }

        let (_folder, project) = scratch_project(&[]);
        let workspace = Workspace::new(&project);
        let cache = Arc::downgrade(&workspace.cache::<Empty>());
        let is_in = |workspace: Workspace| Arc::downgrade(&workspace.cache()).ptr_eq(&cache);
        assert!(is_in(workspace.clone()));
        assert!(!is_in(Workspace::new(&project)));
        drop(workspace);
        assert!(cache.upgrade().is_none());
    }
}
