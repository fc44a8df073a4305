//! Compares the scripts on disk with those that Unity last compiled, whoever began that compile.

use std::sync::Arc;
use std::time::{Instant, SystemTime};

use parking_lot::Mutex;

use crate::csharp::compile::build_profile::{ActiveProfile, Change};
use crate::csharp::inputs::{self, Inputs};
use crate::csharp::sources::Sources;
use crate::project::{Project, Workspace};

pub struct Compiles {
    project: Project,
    /// When this server started, if it runs in an Editor.
    editor_since: Option<SystemTime>,
    /// This is locked before `known`, and for as long as a scan takes.
    sources: Arc<Mutex<Sources>>,
    /// This is locked before `known`.
    profile: Mutex<ActiveProfile>,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    /// The last scan, with the moment at which it began.
    on_disk: Option<(Arc<Inputs>, Instant)>,
    compiled: Option<Arc<Inputs>>,
    profile_change: Option<Change>,
    started: u64,
}

impl Compiles {
    pub(super) fn follow(workspace: &Workspace, is_in_editor: bool) -> Arc<Self> {
        let compiles = Arc::new(Self {
            project: workspace.project().clone(),
            editor_since: is_in_editor.then(SystemTime::now),
            sources: workspace.cache(),
            profile: Mutex::default(),
            known: Mutex::default(),
        });
        if is_in_editor {
            // If the thread cannot be started, the first call does this scan instead.
            let early = compiles.clone();
            let _ = std::thread::Builder::new().spawn(move || early.scan_now());
        }
        compiles
    }

    /// Returns the scripts on disk, including every write that ended before `arrival`.
    pub async fn scan(self: &Arc<Self>, arrival: Instant) -> Arc<Inputs> {
        let has_no_profile =
            (self.profile.try_lock()).is_some_and(|it| it.is_still_none(&self.project));
        if !has_no_profile {
            self.off_thread(Self::scan_profile).await;
        }
        let known = self.known.lock().on_disk.clone();
        if let Some((inputs, began)) = known
            && (began > arrival || self.is_still_on_disk(&inputs))
        {
            return inputs;
        }
        self.off_thread(Self::scan_now).await
    }

    /// Other users of the workspace scan the scripts too, so its last scan may be newer than ours.
    fn is_still_on_disk(&self, inputs: &Arc<Inputs>) -> bool {
        let latest = self.sources.try_lock().and_then(|mut it| it.unchanged());
        latest.is_some_and(|it| Arc::ptr_eq(&it, inputs))
    }

    async fn off_thread<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> T {
        let compiles = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&compiles)).await;
        done.expect("scanning files does not panic")
    }

    fn scan_profile(&self) {
        let mut profile = self.profile.lock();
        let change = profile.change(&self.project);
        self.known.lock().profile_change = change;
    }

    /// Returns `Some` if the last scan found that the active build profile has changed since Unity last
    /// compiled.
    pub(super) fn profile_change(&self) -> Option<Change> {
        self.known.lock().profile_change.clone()
    }

    fn scan_now(&self) -> Arc<Inputs> {
        let mut sources = self.sources.lock();
        let began = Instant::now();
        let inputs = sources.current();
        if let Some(since) = self.editor_since.filter(|_| self.compiled().is_none()) {
            self.set_compiled(self.compiled_before(since, &inputs));
        }
        self.known.lock().on_disk = Some((inputs.clone(), began));
        inputs
    }

    /// Unity compiles before it loads this server, so no event tells what that compile read.
    fn compiled_before(&self, server_start: SystemTime, on_disk: &Inputs) -> Inputs {
        let Some(recorded) = Inputs::recorded(&self.project) else {
            return on_disk.unless_written_after(server_start, None);
        };
        let assemblies = std::fs::read_dir(self.project.root().join("Library/ScriptAssemblies"));
        let times = (assemblies.into_iter().flatten().flatten())
            .filter_map(|it| it.metadata().ok()?.modified().ok());
        let built = times.max().unwrap_or(server_start).min(server_start);
        (on_disk.as_compiled_after(&recorded)).unless_written_after(built, Some(&recorded))
    }

    fn set_compiled(&self, inputs: Inputs) {
        // Without the record, only an edit that hides while the Editor is closed goes unseen.
        if self.project.state_folder().is_dir() {
            let _ = inputs.record(&self.project);
        }
        self.known.lock().compiled = Some(Arc::new(inputs));
    }

    /// Blocks, so that Unity's main thread cannot go on before the scripts have been scanned.
    pub(super) fn note_start(&self) {
        let on_disk = self.scan_now();
        let Some(earlier) = self.compiled() else {
            return;
        };
        self.touch_now(on_disk.hidden_changes_since(&earlier));
        let compiled = Arc::new(on_disk.as_compiled_after(&earlier));
        let mut known = self.known.lock();
        known.compiled = Some(compiled);
        known.started += 1;
    }

    pub(super) fn note_finish(&self) {
        self.scan_profile();
        let on_disk = self.scan_now();
        if let Some(compiled) = self.compiled() {
            self.set_compiled(compiled.unless_written_before(&on_disk));
        }
    }

    /// Unity has imported these inputs and found nothing to compile.
    pub(super) async fn note_equivalent(self: &Arc<Self>, inputs: Arc<Inputs>) {
        self.off_thread(move |it| it.set_compiled(Inputs::clone(&inputs)))
            .await;
    }

    /// Returns whether every file that exists now has a new time.
    pub(super) async fn touch(self: &Arc<Self>, paths: Vec<String>) -> bool {
        paths.is_empty()
            || (self.off_thread(move |it| it.touch_now(paths.iter().map(String::as_str)))).await
    }

    fn touch_now<'a>(&self, paths: impl Iterator<Item = &'a str>) -> bool {
        let failures = paths.filter_map(|it| inputs::touch(&self.project.root().join(it)).err());
        let failures = failures.filter(|it| it.kind() != std::io::ErrorKind::NotFound);
        failures.count() == 0
    }

    /// The inputs of the last compile, whether or not it succeeded.
    pub fn compiled(&self) -> Option<Arc<Inputs>> {
        self.known.lock().compiled.clone()
    }

    /// The fingerprint of the scripts on disk, according to the last scan.
    pub(super) fn last_fingerprint(&self) -> Option<u64> {
        Some(self.known.lock().on_disk.as_ref()?.0.fingerprint())
    }

    /// How many compiles have started.
    pub(super) fn count(&self) -> u64 {
        self.known.lock().started
    }

    /// Returns a file that has changed since Unity last compiled it, according to the last scan.
    pub(super) fn first_uncompiled(&self) -> Option<String> {
        if let Some(change) = self.profile_change() {
            return Some(change.file);
        }
        let (on_disk, compiled) = {
            let known = self.known.lock();
            (known.on_disk.clone()?.0, known.compiled.clone()?)
        };
        if on_disk.fingerprint() == compiled.fingerprint() {
            return None;
        }
        on_disk.changes_since(&compiled).next().map(str::to_owned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::scratch_project;

    #[tokio::test]
    async fn a_change_is_noticed_though_another_user_of_the_workspace_scanned_it_first() {
        let (_folder, project) = scratch_project(&[("Assets/A.cs", b"one")]);
        let workspace = Workspace::new(&project);
        let compiles = Compiles::follow(&workspace, false);
        let before = compiles.scan(Instant::now()).await;
        compiles.note_equivalent(before).await;
        assert_eq!(compiles.first_uncompiled(), None);

        std::fs::write(project.root().join("Assets/A.cs"), "another").unwrap();
        workspace.cache::<Mutex<Sources>>().lock().current();
        compiles.scan(Instant::now()).await;
        assert_eq!(compiles.first_uncompiled().as_deref(), Some("Assets/A.cs"));
    }
}
