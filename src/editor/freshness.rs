//! Makes sure that calls see earlier writes. When scripts have changed, Unity compiles them before the next
//! call runs.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::json;
use tokio::sync::OwnedMutexGuard;
use tokio::time::{Instant, sleep_until};

use super::Editor;
use super::compiles::Compiles;
use super::link::Lane;
use super::presence::{FLAG_COMPILE_FAILED, FLAG_COMPILING, FLAG_PLAYING, Status};
use crate::csharp::compile::player_settings;
use crate::csharp::inputs::{Inputs, is_script};
use crate::project::Workspace;
use crate::reply::{Code, Failure};

/// A refresh waits this long after the last edit, so that a burst of edits causes only one reload.
const QUIET_BEFORE_REFRESH: Duration = Duration::from_secs(2);
/// Unity may need a few ticks to show that a refresh has led to a compile or a reload.
const IDLE_TICKS: usize = 3;
/// This limit stops a program that keeps writing scripts from delaying a call forever.
const MAX_REFRESHES: usize = 4;

/// The lock that puts calls in order. Later calls wait until it is dropped.
pub type Turn = OwnedMutexGuard<Option<CompileState>>;

/// The state that decides whether a refresh could change the loaded code.
#[derive(Clone, Copy, PartialEq)]
pub struct CompileState {
    on_disk: u64,
    changed_profile: Option<u64>,
    /// Counts the writes of our tools. They also write files that the compiler does not read but Unity must
    /// import.
    own_edits: u64,
    compiles: u64,
    has_failed: bool,
    is_reload_deferred: bool,
    /// A reload drops a patch, and the edits in it must then be compiled.
    patched_scripts: Option<u64>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Refresh {
    pub force_import: bool,
    pub force_compile: bool,
    pub unless_playing: bool,
}

/// Explains why the code that the Editor runs differs from the scripts on disk.
#[derive(Clone, Serialize)]
pub struct StaleCode {
    pub reason: &'static str,
    pub message: String,
}

pub struct Freshness {
    /// This lock keeps calls in order. It holds the last state in which another refresh would have changed
    /// nothing.
    queue: Arc<tokio::sync::Mutex<Option<CompileState>>>,
    pub(super) compiles: Arc<Compiles>,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    own_edits: u64,
    /// The scripts at our last refresh, and `own_edits` at that time.
    imported: Option<(Arc<Inputs>, u64)>,
    refresh_due: Option<Instant>,
    /// The reason why Unity refused the last refresh.
    scene_conflict: Option<String>,
    /// A domain's generation, and the scripts that it runs if they are known. They are recorded when its first
    /// compile starts.
    loaded: Option<(Option<u32>, Option<Arc<Inputs>>)>,
}

impl Freshness {
    pub(super) fn of(workspace: &Workspace, is_in_editor: bool) -> Self {
        Self {
            queue: Arc::default(),
            compiles: Compiles::follow(workspace, is_in_editor),
            seen: Mutex::default(),
        }
    }
}

impl Editor {
    /// Records a write by one of our tools, and schedules a refresh for when the writes pause. Returns false
    /// if no refresh can be scheduled, because there is no Editor or it is in Play mode.
    pub fn note_edit(self: &Arc<Self>) -> bool {
        let mut seen = self.freshness.seen.lock();
        seen.own_edits += 1;
        if !self.may_auto_refresh() {
            return false;
        }
        let due = Instant::now() + QUIET_BEFORE_REFRESH;
        if seen.refresh_due.replace(due).is_none() {
            tokio::spawn(self.clone().refresh_when_quiet());
        }
        true
    }

    /// Records a write whose refresh the caller sees to.
    pub fn count_edit(&self) {
        self.freshness.seen.lock().own_edits += 1;
    }

    /// Waits for the earlier calls, and refreshes nothing.
    pub async fn take_turn(&self) -> Turn {
        self.freshness.queue.clone().lock_owned().await
    }

    async fn refresh_when_quiet(self: Arc<Self>) {
        loop {
            let due = {
                let due = &mut self.freshness.seen.lock().refresh_due;
                if due.take_if(|due| *due <= Instant::now()).is_some() {
                    break;
                }
                *due
            };
            // A patch has called the refresh off.
            let Some(due) = due else { return };
            sleep_until(due).await;
        }
        drop(self.catch_up().await);
    }

    /// Records that a patch has brought the loaded code up to `on_disk`, so that those scripts cause no refresh.
    /// `turn` must have been held since before they were scanned.
    pub async fn note_patch(&self, turn: &mut Turn, on_disk: &Inputs) {
        let is_current = self.scan_scripts().await.fingerprint() == on_disk.fingerprint();
        let state = self.compile_state(on_disk);
        let is_loaded = state.patched_scripts.is_some() || !self.has_uncompiled_scripts();
        if is_current && is_loaded {
            self.freshness.seen.lock().refresh_due = None;
            **turn = Some(state);
        }
    }

    pub(super) fn note_compile_start(&self) {
        let generation = self.link.generation();
        let has_failed = self.link.presence().has(FLAG_COMPILE_FAILED);
        let compiled = self.freshness.compiles.compiled().filter(|_| !has_failed);
        let mut seen = self.freshness.seen.lock();
        if seen.loaded.as_ref().is_none_or(|(of, _)| *of != generation) {
            seen.loaded = Some((generation, compiled));
        }
        drop(seen);
        self.freshness.compiles.note_start();
    }

    /// Returns the scripts from which the loaded assemblies were compiled, if that is known. After a failed
    /// compile or a deferred reload, they are older than those of the last compile.
    pub fn loaded_scripts(&self) -> Option<Arc<Inputs>> {
        if !(self.link.presence()).has(FLAG_COMPILE_FAILED | FLAG_COMPILING) {
            return self.freshness.compiles.compiled();
        }
        let (generation, loaded) = self.freshness.seen.lock().loaded.clone()?;
        loaded.filter(|_| generation == self.link.generation())
    }

    /// Returns the file of the active build profile, if it had changed at the last scan.
    pub fn changed_profile(&self) -> Option<String> {
        Some(self.freshness.compiles.profile_change()?.file)
    }

    pub fn is_refresh_due(&self) -> bool {
        let seen = self.freshness.seen.lock();
        let imported_edits = seen.imported.as_ref().map(|(_, edits)| *edits);
        seen.refresh_due.is_some() && imported_edits != Some(seen.own_edits)
    }

    fn may_auto_refresh(&self) -> bool {
        let editor = self.link.presence();
        editor.status() != Status::NoEditor && !editor.has(FLAG_PLAYING)
    }

    /// Scans the scripts on disk, and never waits for the Editor. `stale_code` goes by the last
    /// scan.
    pub async fn scan_scripts(&self) -> Arc<Inputs> {
        let now = std::time::Instant::now();
        self.freshness.compiles.scan(now).await
    }

    fn compile_state(&self, on_disk: &Inputs) -> CompileState {
        let own_edits = self.freshness.seen.lock().own_edits;
        let compiles = self.freshness.compiles.count();
        let profile_change = self.freshness.compiles.profile_change();
        let patched_scripts = self.patched_scripts();
        let editor = self.link.presence();
        CompileState {
            patched_scripts,
            changed_profile: profile_change.map(|it| it.content),
            on_disk: on_disk.fingerprint(),
            own_edits,
            compiles,
            has_failed: editor.has(FLAG_COMPILE_FAILED),
            is_reload_deferred: editor.is_reload_deferred(),
        }
    }

    /// Returns whether a compile may replace the loaded code before the next call runs.
    pub async fn is_behind(&self) -> bool {
        let Ok(caught_up) = self.freshness.queue.try_lock().map(|it| *it) else {
            return true;
        };
        if self.link.presence().status() == Status::NoEditor {
            return false;
        }
        let on_disk = self.scan_scripts().await;
        self.may_auto_refresh() && caught_up != Some(self.compile_state(&on_disk))
    }

    /// Waits until the Editor has imported and compiled all earlier writes, as far as it is able to.
    pub async fn catch_up(&self) -> Result<Turn, Failure> {
        let arrival = std::time::Instant::now();
        let mut turn = self.freshness.queue.clone().lock_owned().await;
        if self.link.presence().status() == Status::NoEditor {
            return Ok(turn);
        }
        let on_disk = self.freshness.compiles.scan(arrival).await;
        if !self.may_auto_refresh() {
            // A compile that Unity began by itself decides which code the call will run on.
            if self.link.presence().is_compiling() {
                self.wait_until_idle().await;
            }
        } else if *turn != Some(self.compile_state(&on_disk)) {
            let how = Refresh {
                unless_playing: true,
                ..Refresh::default()
            };
            self.compile_in_turn(&mut turn, how).await?;
        }
        Ok(turn)
    }

    /// Makes Unity refresh its assets even if no file has changed. It does not wait for a compile.
    pub async fn refresh(&self, how: Refresh) -> Result<(), Failure> {
        let _turn = self.freshness.queue.lock().await;
        let on_disk = self.scan_scripts().await;
        self.import(&on_disk, how).await.map(drop)
    }

    /// Makes Unity refresh its assets even if no file has changed, and waits for the compile.
    pub async fn compile(&self, how: Refresh) -> Result<Turn, Failure> {
        let mut turn = self.freshness.queue.clone().lock_owned().await;
        self.compile_in_turn(&mut turn, how).await?;
        Ok(turn)
    }

    /// Refreshes until Unity has compiled the scripts that are on disk, or until another refresh would not
    /// help.
    pub(super) async fn compile_in_turn(
        &self,
        turn: &mut Turn,
        mut how: Refresh,
    ) -> Result<(), Failure> {
        let compiles = &self.freshness.compiles;
        let mut has_forced_compile = false;
        let mut on_disk = self.scan_scripts().await;
        **turn = None;
        for _ in 0..MAX_REFRESHES {
            let before = self.compile_state(&on_disk);
            if !self.import(&on_disk, how).await? {
                // The call still runs, on the old code, because it may be the call that resolves the
                // conflict.
                return Ok(());
            }
            (how.force_import, how.force_compile) = (false, false);
            self.wait_until_idle().await;
            on_disk = self.scan_scripts().await;
            let after = self.compile_state(&on_disk);
            if after.on_disk != before.on_disk {
                continue;
            }

            let compiled = compiles.compiled().unwrap_or_else(|| on_disk.clone());
            let changes = Vec::from_iter(on_disk.changes_since(&compiled).map(str::to_owned));
            let cannot_compile = after.is_reload_deferred
                || (after.has_failed && self.output.lock().has_setup_errors());
            if after.changed_profile.is_some() && !cannot_compile && !has_forced_compile {
                // Unity leaves this compile to a delayed call, which can stall in the background.
                (has_forced_compile, how.force_compile) = (true, true);
                continue;
            }
            if !changes.is_empty() && !cannot_compile {
                if after.compiles != before.compiles {
                    continue;
                }
                let needs_compile =
                    (changes.iter()).any(|it| is_script(it) || it == player_settings::FILE);
                let scripts = Vec::from_iter(changes.into_iter().filter(|it| is_script(it)));
                if !needs_compile && on_disk.hidden_changes_since(&compiled).next().is_none() {
                    compiles.note_equivalent(on_disk.clone()).await;
                } else if needs_compile && !has_forced_compile && compiles.touch(scripts).await {
                    // Unity missed the change, so the files get new modification times and a compile is
                    // requested explicitly.
                    (has_forced_compile, how.force_compile) = (true, true);
                    on_disk = self.scan_scripts().await;
                    continue;
                }
            }
            **turn = Some(CompileState {
                own_edits: before.own_edits,
                ..after
            });
            break;
        }
        Ok(())
    }

    /// Returns false if Unity refused the refresh, or if the server skipped it because assets would lose
    /// data.
    async fn import(&self, on_disk: &Arc<Inputs>, mut how: Refresh) -> Result<bool, Failure> {
        // Unity sees no change in an edit that was patched in and then taken back.
        how.force_compile |= self.patched_scripts().is_some()
            && !self.has_uncompiled_scripts()
            && !self.link.presence().has(FLAG_COMPILE_FAILED);
        if let Err(refusal) = self
            .losses
            .admit_refresh(self.has_uncompiled_scripts())
            .await
        {
            return how.unless_playing.then_some(false).ok_or(refusal);
        }
        let Freshness { compiles, seen, .. } = &self.freshness;
        let (imported, own_edits) = {
            let seen = seen.lock();
            (seen.imported.clone(), seen.own_edits)
        };
        let earlier = [compiles.compiled(), imported.map(|(inputs, _)| inputs)];
        let hidden = (earlier.iter().flatten()).flat_map(|it| on_disk.hidden_changes_since(it));
        let hidden = Vec::from_iter(hidden.map(str::to_owned));
        compiles.touch(hidden).await;

        let answer = self
            .link
            .run_operation(Lane::Calls, "refresh", json!(how))
            .await?;
        let conflict = answer.as_ref().and_then(|it| it["scene_conflict"].as_str());
        let mut seen = seen.lock();
        seen.scene_conflict = conflict.map(str::to_owned);
        match conflict {
            Some(why) if !how.unless_playing => {
                let message = format!("Nothing was imported or discarded. {why}");
                Err(Failure::new(Code::SceneConflict, message))
            }
            None if answer != Some(false.into()) => {
                seen.imported = Some((on_disk.clone(), own_edits));
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// Waits until no compile or reload is in progress. A failed compile or a deferred reload also ends the
    /// wait.
    pub async fn wait_until_idle(&self) {
        let _awake = self.link.waker.keep_awake();
        loop {
            self.link.settled().await;
            for _ in 0..IDLE_TICKS {
                self.link.next_tick().await;
            }
            if !self.link.presence().is_in_transition() {
                return;
            }
        }
    }

    /// Whether, at the last scan, the scripts differed from those of Unity's last compile.
    pub fn has_uncompiled_scripts(&self) -> bool {
        self.freshness.compiles.first_uncompiled().is_some()
    }

    /// Says why the loaded code is older than the scripts, if it is. It goes by the last scan.
    pub fn stale_code(&self) -> Option<StaleCode> {
        let patched = self.patched();
        let patched = patched.as_ref().filter(|it| it.scripts.is_some());
        if patched.is_some_and(|it| it.scripts == self.freshness.compiles.last_fingerprint())
            && self.changed_profile().is_none()
        {
            return None;
        }
        let editor = self.link.presence().clone();
        let conflict = self.freshness.seen.lock().scene_conflict.clone();
        let taken_back = || patched?.texts.keys().next().cloned();
        let uncompiled = (self.freshness.compiles.first_uncompiled()).or_else(taken_back);
        let (reason, cause) = if let Some(why) = conflict.filter(|_| uncompiled.is_some()) {
            ("scene_conflict", why)
        } else if let Some(why) = self.losses.held().filter(|_| uncompiled.is_some()) {
            (Code::WouldLoseData.as_str(), why)
        } else if editor.has(FLAG_COMPILE_FAILED) {
            let errors = self.output.lock().failure().describe_errors();
            let cause =
                format!("the last compile failed (refresh_unity lists every error), with {errors}");
            ("compile_failed", cause)
        } else if editor.is_reload_deferred() {
            let cause = "Unity has put off the reload, as it does in Play mode and during tests.";
            ("reload_deferred", cause.to_owned())
        } else if uncompiled.is_some() && editor.has(FLAG_PLAYING) {
            let cause = "The server never refreshes by itself in Play mode. Call hot_reload or refresh_unity, or stop playing.";
            ("play_mode", cause.to_owned())
        } else {
            let cause = format!(
                "Unity has not compiled the change to '{}'. Call refresh_unity. If that does not \
                 help, wait until nobody is writing scripts, and save that file again.",
                uncompiled?
            );
            ("not_compiled", cause)
        };
        let message = format!("The loaded code is older than the scripts on disk: {cause}");
        Some(StaleCode { reason, message })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::catalogue::Catalogue;
    use crate::editor::presence::EditorInfo;
    use crate::files::atomic;
    use crate::project::scratch_project;

    #[tokio::test]
    async fn a_change_that_unity_will_not_compile_is_told_until_it_is_taken_back() {
        let (_folder, project) = scratch_project(&[("Assets/A.cs", b"one")]);
        let editor = Arc::new(Editor::open(
            &Workspace::new(&project),
            true,
            &mut Vec::new(),
        ));
        let generation = editor.link.attach();
        let (info, catalogue) = (EditorInfo::default(), Catalogue::default());
        editor.link.publish(generation, info, catalogue).unwrap();
        // This fake Editor accepts every refresh but never compiles, as Unity does when a script has paused
        // imports.
        let unity = editor.clone();
        tokio::spawn(async move {
            loop {
                if let Some((step, _)) = unity.link.take(generation, 0).unwrap() {
                    let answer = json!({"returned": {"value": true}}).to_string();
                    unity.link.complete(step, answer.into()).unwrap();
                }
                tokio::task::yield_now().await;
            }
        });
        drop(editor.catch_up().await.unwrap());
        for (text, reason) in [("one", None), ("two", Some("not_compiled")), ("one", None)] {
            atomic::write(&project.root().join("Assets/A.cs"), text.as_bytes()).unwrap();
            drop(editor.catch_up().await.unwrap());
            assert_eq!(editor.stale_code().map(|it| it.reason), reason, "{text}");
        }

        let profile = |define| format!("  m_ScriptingDefines:\n  - {define}\n");
        let settings = json!({
            "target": {"number": 24, "platform": "Standalone", "group": 1, "defines": "", "profile_defines": "A"},
            "build_profile": {"file": "Assets/Demo.asset", "text": profile("A")},
        });
        let file = project.state_folder().join("compiler-settings.json");
        std::fs::create_dir_all(project.state_folder()).unwrap();
        atomic::write(&file, settings.to_string().as_bytes()).unwrap();
        for (define, reason) in [("A", None), ("B", Some("not_compiled")), ("A", None)] {
            let file = project.root().join("Assets/Demo.asset");
            atomic::write(&file, profile(define).as_bytes()).unwrap();
            drop(editor.catch_up().await.unwrap());
            assert_eq!(editor.stale_code().map(|it| it.reason), reason, "{define}");
        }
    }
}
