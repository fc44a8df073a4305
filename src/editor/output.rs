//! The events that the Editor sends without being asked: logs, compiler messages and the state of its scenes.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::console::{Console, Entry, Level, LogType};
use crate::csharp::diagnostic::{CompileStatus, Diagnostic, Severity, Verdict};

const MAX_MESSAGES_PER_ASSEMBLY: usize = 1000;
const MAX_UNEXPLAINED_ERRORS: usize = 5;

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Report {
    Logged(Entry),
    Progress {
        job: String,
        text: String,
    },
    Occupied {
        text: String,
    },
    ConsoleCleared,
    CompileStarted,
    AssemblyCompiled {
        assembly: String,
        messages: Vec<CompilerMessage>,
    },
    CompileFinished,
    PatchApplied,
    PatchRemoved,
    ActiveScene(ActiveScene),
    Unsaved {
        paths: Vec<String>,
    },
}

/// A scene that was never saved has an empty path and name, and no GUID.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct ActiveScene {
    path: Option<String>,
    guid: Option<String>,
    name: Option<String>,
}

#[derive(Deserialize)]
pub struct CompilerMessage {
    text: String,
    pub(super) severity: Severity,
}

#[derive(Default)]
pub struct Output {
    pub console: Console,
    pub active_scene: ActiveScene,
    /// The open scenes, the open prefab and the assets that have unsaved changes. An untitled scene's path is empty.
    pub unsaved: Vec<String>,
    /// The messages of each assembly. Unity reports only the assemblies that it rebuilt, so the others keep
    /// their warnings.
    messages: BTreeMap<String, Vec<Diagnostic>>,
    has_unreported_compile: bool,
    /// The log position when the last compile started. Earlier errors cannot be the cause of its failure.
    console_at_compile_start: u64,
    /// The tick in which Unity last logged a setup error.
    setup_errors_tick: Option<u64>,
}

impl Output {
    pub fn take_in(&mut self, report: Report, tick: u64) {
        match report {
            Report::Logged(entry) => {
                // Unity reads all assembly definitions at once and logs every remaining error, so errors from
                // earlier ticks are obsolete.
                if entry.is_setup_error() && self.setup_errors_tick.replace(tick) != Some(tick) {
                    self.console.forget_setup_errors();
                }
                self.console.push(entry);
            }
            // `Editor::take_in` has already handled these events.
            Report::Progress { .. }
            | Report::Occupied { .. }
            | Report::PatchApplied
            | Report::PatchRemoved => {}
            Report::ConsoleCleared => self.console.clear(),
            Report::CompileStarted => {
                self.console.forget_compiler_messages();
                self.console_at_compile_start = self.console.place();
                for messages in self.messages.values_mut() {
                    messages.retain(|message| message.severity != Severity::Error);
                }
            }
            Report::AssemblyCompiled {
                assembly,
                mut messages,
            } => {
                messages.sort_by_key(|message| message.severity);
                messages.truncate(MAX_MESSAGES_PER_ASSEMBLY);
                let diagnostics = messages.into_iter().map(|message| self.log(message));
                let diagnostics = diagnostics.collect();
                self.messages.insert(assembly, diagnostics);
            }
            Report::CompileFinished => self.has_unreported_compile = true,
            Report::ActiveScene(scene) => self.active_scene = scene,
            Report::Unsaved { paths } => self.unsaved = paths,
        }
    }

    fn log(&mut self, CompilerMessage { text, severity }: CompilerMessage) -> Diagnostic {
        let Some(diagnostic) = Diagnostic::parse(&text) else {
            return Diagnostic::unplaced(severity, &text);
        };
        let kind = match severity {
            Severity::Error => Some(LogType::Error),
            Severity::Warning => Some(LogType::Warning),
            Severity::Info => None,
        };
        if let Some(kind) = kind {
            self.console.push(Entry {
                kind,
                message: text,
                stack_trace: String::new(),
            });
        }
        Diagnostic {
            severity,
            ..diagnostic
        }
    }

    /// Returns the compile result. A compile that has not been reported yet counts as `succeeded`, no matter
    /// who started it.
    pub fn take_verdict(&mut self, has_failed: bool, project: &Path) -> Verdict {
        // Unity raises no event when an assembly is removed, so the warnings of deleted scripts are dropped
        // here.
        for messages in self.messages.values_mut() {
            messages
                .retain(|it| it.severity == Severity::Error || !it.is_in_a_deleted_script(project));
        }
        let status = match std::mem::take(&mut self.has_unreported_compile) {
            _ if has_failed => return self.failure(),
            true => CompileStatus::Succeeded,
            false => CompileStatus::Unchanged,
        };
        let messages = self.messages.values().flatten();
        let warnings = messages.filter(|message| message.severity != Severity::Error);
        Verdict::new(status, warnings.cloned())
    }

    /// While an assembly definition is broken, Unity starts no compile.
    pub fn has_setup_errors(&self) -> bool {
        let errors = (self.console).read(&[Level::Error], Entry::is_setup_error, 0, 1);
        !errors.entries.is_empty()
    }

    /// Returns the verdict for a compile that Unity says has failed. It always holds an error.
    pub fn failure(&self) -> Verdict {
        // Unity has not compiled since it logged these setup errors, so the last compile's errors may be
        // outdated.
        let setup = (self.console).read(&[Level::Error], Entry::is_setup_error, 0, usize::MAX);
        if !setup.entries.is_empty() {
            let messages = setup.entries.iter().map(|(entry, _)| &entry.message);
            let errors = messages.map(|it| Diagnostic::unplaced(Severity::Error, it));
            return Verdict::new(CompileStatus::Failed, errors);
        }
        let mut diagnostics: Vec<_> = self.messages.values().flatten().cloned().collect();
        if diagnostics.iter().all(|it| it.severity != Severity::Error) {
            diagnostics.extend(self.errors_in_console());
        }
        Verdict::new(CompileStatus::Failed, diagnostics)
    }

    /// Finds errors in the log, because no compiler event covers errors from before the package loaded.
    fn errors_in_console(&self) -> Vec<Diagnostic> {
        let is_from_unity = |entry: &Entry| entry.stack_trace.trim().is_empty();
        let since = self.console_at_compile_start;
        let errors = (self.console).read(&[Level::Error], is_from_unity, since, usize::MAX);
        let errors = errors.entries.iter().map(|(entry, _)| entry);
        let mut found: Vec<_> = errors.clone().filter_map(|it| it.diagnostic()).collect();
        if found.is_empty() {
            let newest = errors.rev().take(MAX_UNEXPLAINED_ERRORS);
            found.extend(newest.map(|entry| Diagnostic::unplaced(Severity::Error, &entry.message)));
        }
        if found.is_empty() {
            let message = "Unity says that compiling failed, and has given no message. \
                           Call refresh_unity with compile: \"request\" to get one.";
            found.push(Diagnostic::unplaced(Severity::Error, message));
        }
        found
    }
}
