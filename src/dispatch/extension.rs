//! How a family declares what the server adds to one of the package's C# commands.

use futures_util::future::BoxFuture;

use super::{Context, Dispatcher, EditorCall};
use crate::editor::NotStarted;
use crate::editor::link::Lane;
use crate::reply::{Failure, Object, Reply};

type Guard = for<'a> fn(&'a Context, Lane, &'a EditorCall) -> BoxFuture<'a, Result<(), Failure>>;
type Interceptor = for<'a> fn(&'a Context, EditorCall) -> BoxFuture<'a, Result<Reply, NotStarted>>;
type Exception = fn(&Object) -> Option<&'static str>;
type Preparation = for<'a> fn(&'a Context, &'a Object) -> BoxFuture<'a, Result<(), Failure>>;
type Condition = fn(&Dispatcher, &Object) -> bool;

#[derive(Default)]
pub struct Extension {
    pub(super) command: &'static str,
    pub(super) internal: Option<fn() -> Failure>,
    pub(super) runs_code: bool,
    pub(super) preparation: Option<Preparation>,
    pub(super) guard: Option<Guard>,
    pub(super) interceptor: Option<Interceptor>,
    pub(super) guards_itself: Option<fn(&Object) -> bool>,
    pub(super) handover: Option<(&'static str, Condition)>,
    pub(super) not_read_only: Option<Exception>,
    pub(super) not_atomic: Option<Exception>,
}

impl Extension {
    pub fn of(command: &'static str) -> Self {
        Self {
            command,
            ..Self::default()
        }
    }

    /// Hides the command from clients, so that only [`Context::call_editor`] reaches it.
    /// That fails with `when_missing` if the Editor does not have the command.
    pub fn internal(self, when_missing: fn() -> Failure) -> Self {
        Self {
            internal: Some(when_missing),
            ..self
        }
    }

    /// Treats the command as one that runs the caller's code, even if it does not declare that.
    pub fn runs_code(self) -> Self {
        Self {
            runs_code: true,
            ..self
        }
    }

    /// Runs `preparation` with the checked arguments of a client's call, before the call takes its turn. So it
    /// may compile, which a guard may not. A command can have one preparation.
    pub fn prepared_by(self, preparation: Preparation) -> Self {
        Self {
            preparation: Some(preparation),
            ..self
        }
    }

    /// Lets `guard` refuse each call before it is sent, also in an atomic batch. The guard must use
    /// the given lane for anything that it asks of the Editor.
    pub fn guarded_by(self, guard: Guard) -> Self {
        Self {
            guard: Some(guard),
            ..self
        }
    }

    /// Hands each call outside an atomic batch to `interceptor`, which sends it with
    /// [`EditorCall::send`] and may change the reply. A command can have one interceptor.
    pub fn intercepted_by(self, interceptor: Interceptor) -> Self {
        Self {
            interceptor: Some(interceptor),
            ..self
        }
    }

    /// For the calls whose handler refuses a loss of data without the server, so that a script may
    /// run them in place.
    pub fn guards_itself_when(self, when: fn(&Object) -> bool) -> Self {
        Self {
            guards_itself: Some(when),
            ..self
        }
    }

    /// Lets the Rust tool `tool` serve the clients' calls for whose unchecked arguments `when` holds. They
    /// then need no Editor.
    pub fn handed_to(self, tool: &'static str, when: Condition) -> Self {
        Self {
            handover: Some((tool, when)),
            ..self
        }
    }

    /// For a reading action that some arguments turn into a write. `advice` returns a sentence that
    /// says how to avoid the write, or `None` if the call only reads.
    pub fn not_read_only_when(self, advice: Exception) -> Self {
        Self {
            not_read_only: Some(advice),
            ..self
        }
    }

    /// For an undoable action that some arguments make permanent. `cause` returns the reason why an
    /// atomic batch refuses the call, or `None` if it may run.
    pub fn not_atomic_when(self, cause: Exception) -> Self {
        Self {
            not_atomic: Some(cause),
            ..self
        }
    }
}
