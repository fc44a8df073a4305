//! The one list of error codes, for the server and for the C# package alike.
//!
//! To add a code, add its line here and run `cargo xtask pin`, which also rewrites `docs/errors.md`.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::Value;

macro_rules! codes {
    ($($variant:ident $name:literal $meaning:literal)*) => {
        /// Why a call failed, in a form that programs can rely on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(dead_code, reason = "only the C# package sends some of the codes")]
        #[allow(clippy::enum_variant_names, reason = "the names follow the codes")]
        pub enum Code {
            $(#[doc = $meaning] $variant,)*
        }

        impl Code {
            /// Every code, with its meaning.
            #[cfg(test)]
            const ALL: &[(Self, &str)] = &[$((Self::$variant, $meaning),)*];

            /// The code as a reply spells it.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    AlreadyExists "already_exists" "Something already exists at that path or under that name, and it was left alone."
    Ambiguous "ambiguous" "The name matches several things, so the call must say which one it means."
    AmbiguousAnchor "ambiguous_anchor" "The anchor matches several places in the script."
    AmbiguousClass "ambiguous_class" "Several types in the script have that name."
    AmbiguousMethod "ambiguous_method" "Several methods in the script fit that description."
    AnchorNotFound "anchor_not_found" "Nothing in the script matches the anchor."
    AssetConflict "asset_conflict" "Another program changed an asset that also has unsaved changes in the Editor."
    AssetOpen "asset_open" "The asset is open in the Editor, and must be closed first."
    BadCommand "bad_command" "A request on the TCP port does not name a command in the expected form."
    BadExtension "bad_extension" "The file name does not end in the extension that this tool needs."
    BadManifest "bad_manifest" "`Packages/manifest.json` cannot be read."
    BadPath "bad_path" "The path is malformed, or names something that this tool must not change."
    BadReference "bad_reference" "A batch step refers to an earlier step's result in a way that leads nowhere."
    BadRegex "bad_regex" "The regular expression is not valid."
    BakeCancelled "bake_cancelled" "The lighting bake was cancelled."
    BakeFailed "bake_failed" "The lighting bake stopped before it finished."
    BakeReplaced "bake_replaced" "Another lighting bake began before the result of this one was read."
    BakeRunning "bake_running" "A lighting bake is already running."
    BatchFailed "batch_failed" "At least one step of the batch failed."
    BuildCancelled "build_cancelled" "The player build was cancelled."
    BuildFailed "build_failed" "The player build failed."
    BuildRunning "build_running" "An earlier player build has not finished."
    BuiltIn "built_in" "The tag or layer is one of Unity's own, and cannot be changed."
    Busy "busy" "Another call is still doing the same kind of work."
    Cancelled "cancelled" "The call was cancelled or waited too long to start, and the message says whether it had begun."
    CannotAdd "cannot_add" "Unity cannot add that component to that GameObject."
    CannotRemove "cannot_remove" "Unity cannot remove that component from that GameObject."
    CannotSave "cannot_save" "Unity refused to save the object as that prefab."
    CheckUnavailable "check_unavailable" "The scripts could not be checked, and `data.reason` says why."
    ClassNotFound "class_not_found" "The script has no type of that name."
    CliError "cli_error" "The `unity-mcp` program failed for a reason of its own, such as a wrong project folder."
    CodeExecutionDisabled "code_execution_disabled" "The settings do not allow tools that run the caller's code."
    CompileDeferred "compile_deferred" "Unity is putting off the compile or the reload, so the new code is not loaded yet."
    CompileFailed "compile_failed" "The code has compile errors."
    CompileTimeout "compile_timeout" "The compile did not end in time."
    CompilerUnavailable "compiler_unavailable" "The snippet did not run, because the compiler or its settings could not be used."
    ConfirmationRequired "confirmation_required" "The tool is destructive, and runs only when the call confirms it."
    CyclicPrefab "cyclic_prefab" "The change would nest a prefab inside itself."
    DialogNotAnswered "dialog_not_answered" "The dialog could not be read or was not seen to close, and the message says whether a click was sent."
    EditorError "editor_error" "Unity failed at a step that the call depends on."
    EmissionOff "emission_off" "Emission is switched off in the material, and a property block cannot switch it on."
    ExpectationFailed "expectation_failed" "An `expect` step of a playtest did not hold."
    FileBusy "file_busy" "Another call is still changing the same file."
    FileReadOnly "file_read_only" "The file is read-only, perhaps because version control has not checked it out."
    Forbidden "forbidden" "Agents may not run that menu item."
    GameException "game_exception" "The game threw an exception during a playtest."
    HandlerError "handler_error" "A command handler answered with an error."
    IdempotencyConflict "idempotency_conflict" "The idempotency key was already used for a different call."
    InUse "in_use" "Something else still needs the thing that the call would remove."
    InputUnavailable "input_unavailable" "Nothing can deliver that input to the game."
    InstanceSelectionRequired "instance_selection_required" "The call could go to several Editors or projects, so it must name one."
    InternalError "internal_error" "The server met a bug of its own, which affected only this call."
    Interrupted "interrupted" "A reload or an exit cut the call off after it had started, so it may have taken effect."
    InvalidArgument "invalid_argument" "An argument has a wrong type or value, or does not apply to this action."
    InvalidParams "invalid_params" "An argument of a typed handler method is missing, unknown or not valid."
    InvalidReference "invalid_reference" "The field cannot refer to that object, as when an asset would refer to a scene."
    InvalidTarget "invalid_target" "The action cannot be applied to that object."
    InvalidValue "invalid_value" "The value does not fit the property."
    IoError "io_error" "A file could not be read or written."
    JobEnded "job_ended" "The job had already ended, so it was not cancelled."
    JobFinished "job_finished" "The build job has no builds left to cancel."
    JobRunning "job_running" "The job is running and cannot be stopped."
    JournalUnavailable "journal_unavailable" "The call did not run, because it could not be recorded in the journal."
    LastScene "last_scene" "The only loaded scene cannot be closed."
    LaunchFailed "launch_failed" "Unity could not be started, or exited before its server was ready."
    LauncherRequired "launcher_required" "Only the launcher or the `unity-mcp` program can start, restart or kill an Editor."
    LoadFailed "load_failed" "Unity could not load the asset or the scene."
    MenuItemDisabled "menu_item_disabled" "The menu item is disabled at the moment."
    MenuItemFailed "menu_item_failed" "The menu item logged an exception, and may have done only part of its work."
    MethodNotFound "method_not_found" "The type has no method that fits that description."
    MissingArgument "missing_argument" "A required argument was not given."
    MissingField "missing_field" "A script edit lacks a field that its operation needs."
    MissingScript "missing_script" "The object has a missing script, so Unity cannot save it as a prefab."
    NeedsReload "needs_reload" "The change cannot be applied to the loaded code, so nothing was changed. It needs a compile and a reload."
    NoEditor "no_editor" "The call needs a Unity Editor, and none is running for the project."
    NoFreeLayer "no_free_layer" "Every layer already has a name."
    NoGraphicsDevice "no_graphics_device" "The Editor was started without a graphics device, so it cannot render."
    NoLicense "no_license" "Unity has no valid licence."
    NoPrefabStage "no_prefab_stage" "No prefab is open in Prefab Mode."
    NoResult "no_result" "A command handler returned null."
    NoSceneView "no_scene_view" "No Scene view is open."
    NoScenes "no_scenes" "There is no scene to build."
    NoScript "no_script" "Unity finds no script file for that class."
    NoSpans "no_spans" "The pattern of a text edit matches nothing in the script."
    NoTestFramework "no_test_framework" "The project does not have Unity's Test Framework package."
    NoTests "no_tests" "No test matched, every matching test was skipped, or a named test does not exist."
    NotAdvancing "not_advancing" "The game did not advance by as many frames as the call asked for."
    NotAtomic "not_atomic" "An atomic batch has a step that could not be undone."
    NotConfirmed "not_confirmed" "It is not certain that the Package Manager made the change."
    NotEmbeddable "not_embeddable" "The package is already embedded, or is built into the Editor."
    NotFound "not_found" "The file, asset, object or member that the call names does not exist."
    NotOwnStep "not_own_step" "The step to undo or redo may be the user's own."
    NotPlaying "not_playing" "The call needs Play mode, and the Editor is in Edit mode."
    NotReadOnly "not_read_only" "`execute_read_only` was given a call that may change something."
    NotReadable "not_readable" "The file is not a scene or an asset in Unity's text format."
    NotRemovable "not_removable" "The package is this server itself, which only the user can remove."
    NotRendered "not_rendered" "The view has drawn no picture."
    NotSaved "not_saved" "Unity does not save that value, so setting it in Edit mode would have no lasting effect."
    NothingToRedo "nothing_to_redo" "There is no step to redo."
    NothingToUndo "nothing_to_undo" "There is no step to undo."
    OutOfRange "out_of_range" "A position or an index lies beyond the end of the text or the list."
    Overlap "overlap" "Two edits of one call change the same text."
    PackageManagerFailed "package_manager_failed" "The Package Manager reported an error, or did not answer in time."
    PackageMissing "package_missing" "The call needs a package that the project does not have. The message says which to add."
    PartOfPrefab "part_of_prefab" "The object is inside a prefab instance, where Unity does not allow that change."
    PathOutsideAssets "path_outside_assets" "The path leads outside the folders that this tool may use."
    Paused "paused" "The game is paused, so the frames that the call waits for will not come."
    PlatformNotInstalled "platform_not_installed" "The Editor does not have the module that builds for that platform."
    PlayEnded "play_ended" "Play mode ended while the call was running."
    PlayMode "play_mode" "The call cannot run in Play mode."
    PlayRefused "play_refused" "Unity did not enter Play mode."
    PollTimeout "poll_timeout" "A long-running tool did not finish within its time limit."
    PortClosed "port_closed" "The user has closed the TCP port."
    PreconditionRequired "precondition_required" "The edit must give the hash of the version that its positions refer to."
    PrefabConflict "prefab_conflict" "Another program changed the file of the prefab that is open in Prefab Mode."
    PrefabInstance "prefab_instance" "The object belongs to a prefab instance, so the call must say what is to become of that link."
    PrefabOpen "prefab_open" "The prefab is open in Prefab Mode, which rules this action out."
    PrefabRoot "prefab_root" "The action cannot be applied to the root of a prefab."
    ProjectAlreadyOpen "project_already_open" "A Unity process that runs no server has the project open."
    PropertyThrew "property_threw" "The property threw an exception when it was read or set."
    ProtocolError "protocol_error" "The server refused the request with a JSON-RPC error."
    QueueFull "queue_full" "Too many calls are already waiting."
    ReadOnly "read_only" "Read-only mode forbids the call, or the property or asset cannot be changed."
    RegexTimeout "regex_timeout" "The regular expression took too long, and was stopped."
    RenameRefused "rename_refused" "The rename would break the code or change its meaning. `data.reason` says how."
    ReplyExpired "reply_expired" "The reply, or that part of it, is no longer kept."
    RollbackFailed "rollback_failed" "The call failed, and part of its change could not be undone."
    SceneConflict "scene_conflict" "Another program changed the file of a scene that is open in the Editor."
    SceneNotLoaded "scene_not_loaded" "The scene is not loaded."
    ServerStopping "server_stopping" "The server is stopping, and takes no more calls."
    SnippetThrew "snippet_threw" "The snippet threw an exception."
    SnippetTimeout "snippet_timeout" "The snippet ran for too long, and was stopped."
    SnippetTooDeep "snippet_too_deep" "The snippet's calls nested too deeply, and it was stopped."
    SnippetTooLarge "snippet_too_large" "The snippet used too much memory, and was stopped."
    StaleCode "stale_code" "The call needs the scripts that are on disk, and the Editor has not loaded them."
    StaleDialog "stale_dialog" "The dialog with that id has closed or changed, or the id has been used, so nothing was pressed."
    StaleFile "stale_file" "The file has changed since the given hash was taken."
    StopRefused "stop_refused" "Unity did not leave Play mode."
    SyntaxError "syntax_error" "The edit would add a syntax error to the script."
    TargetUnreachable "target_unreachable" "A player could not use the target: it is covered, off the screen or switched off."
    TestsFailed "tests_failed" "A test failed or was inconclusive."
    TestsIncomplete "tests_incomplete" "The test run ended without a result for every test."
    TestsNotStarted "tests_not_started" "No test began within the time allowed."
    TestsRunning "tests_running" "Another test run has not ended."
    Timeout "timeout" "The `unity-mcp` program stopped waiting for the job, because its `--timeout` had passed."
    TokenRequired "token_required" "The call needs the project's token, and did not give it."
    TooComplex "too_complex" "The input is nested too deeply, or would take too much time or memory to process."
    TooLarge "too_large" "The request, the file or the result is larger than its limit."
    ToolDisabled "tool_disabled" "The tool is switched off in the settings."
    ToolException "tool_exception" "A C# tool threw an exception."
    ToolFailed "tool_failed" "A C# tool reported a failure without a code of its own."
    UnbalancedBraces "unbalanced_braces" "The edit would leave a brace, a bracket or a parenthesis without its partner."
    UnityNotFound "unity_not_found" "The project's version of Unity is unknown, or is not installed."
    UnityRefused "unity_refused" "Unity did not make the change that it was asked to make."
    UnknownArgument "unknown_argument" "The tool has no argument of that name."
    UnknownGroup "unknown_group" "There is no group of tools of that name."
    UnknownInstance "unknown_instance" "No running Editor has that name."
    UnknownJob "unknown_job" "There is no job with that id, or it is no longer kept."
    UnknownPrompt "unknown_prompt" "There is no prompt of that name."
    UnknownTool "unknown_tool" "There is no tool of that name."
    Unreachable "unreachable" "The project's server did not answer."
    UnreadableReply "unreadable_reply" "The tool ran, but its reply could not be read."
    UnsafeCode "unsafe_code" "The safety checks refused the snippet."
    UnsavedChanges "unsaved_changes" "The call would save or discard unsaved changes without being told to."
    Unsupported "unsupported" "This version of Unity does not have that feature."
    UnsupportedEncoding "unsupported_encoding" "The file is binary, or its encoding cannot hold the new text."
    UnsupportedOp "unsupported_op" "The script edit names an operation that does not exist."
    UnsupportedType "unsupported_type" "The tool cannot handle that type of asset or value."
    UntitledScene "untitled_scene" "A scene that has never been saved must get a name first."
    UsingGuard "using_guard" "The edit would put a `using` directive after a declaration."
    ValidationFailed "validation_failed" "The script has a fault, or the edit would add one, such as a duplicate method."
    ValueOverruled "value_overruled" "The shader derives that property from others, and put its value back."
    WaitTimeout "wait_timeout" "The condition did not become true in time."
    WholePrefabSession "whole_prefab_session" "The undo or redo would replace the whole file of a prefab that has been closed."
    WouldLoseData "would_lose_data" "The change would make scenes or assets lose data, and `allow_data_loss` was not given."
    WrongInstance "wrong_instance" "The call names another Editor than the one that received it."
    WrongType "wrong_type" "The asset or object is not of the type that the action needs."
    WrongUnityVersion "wrong_unity_version" "`UNITY_EDITOR` names another version of Unity than the project uses."
    ZeroBasedExplicitFields "zero_based_explicit_fields" "A line or column is below 1, though both are counted from 1."
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl From<Code> for Value {
    fn from(code: Code) -> Self {
        code.as_str().into()
    }
}

/// Tests spell a code out, as a client would.
#[cfg(test)]
impl PartialEq<&str> for Code {
    fn eq(&self, name: &&str) -> bool {
        self.as_str() == *name
    }
}

#[cfg(test)]
mod pinned;
