#nullable enable
using System;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEditor.Compilation;

namespace UnityMcpNative
{
    /// <summary>
    /// Fits the patches of hot_reload and trace_method into what the user does in the Editor. It listens to nothing
    /// before the first patch.
    /// </summary>
    internal static class PatchedCode
    {
        private const string HoldKey = "UnityMcp.HoldsAutoRefresh";

        private static Action? removeAll;
        private static bool hasEdits;
        private static bool isCompileDue;

        /// <summary>Records the patch that has just been applied, and tells the server.</summary>
        /// <param name="isAheadOfCompile">Whether the scripts hold edits that Unity has not compiled.</param>
        /// <param name="remove">Undoes every redirection. It is null if there is none.</param>
        public static void Note(bool isAheadOfCompile, Action? remove)
        {
            Report("patch_applied");
            Follow(isAheadOfCompile, remove);

            // A synchronous test run starts and ends between two ticks, so only the runner can tell of it in time.
            TestActivity.ListenToRunner?.Invoke();
        }

        /// <summary>Puts the compiled code back, so that no patch outlasts the server that knows of it.</summary>
        public static void Remove()
        {
            if (!hasEdits && removeAll is null)
                return;

            try
            {
                removeAll?.Invoke();
                Report("patch_removed");
            }
            finally
            {
                Follow(false, null);
            }
        }

        public static void RemoveForTests()
        {
            if (hasEdits)
                ConsoleNotices.Warn("The patches of hot_reload were removed for this test run, which uses the code that Unity last compiled. Choose Assets > Refresh to test the edits.");
            Remove();
        }

        private static void Follow(bool isAheadOfCompile, Action? remove)
        {
            (hasEdits, removeAll) = (isAheadOfCompile, remove);
            CompilationPipeline.compilationStarted -= OnCompileStarted;
            EditorApplication.update -= Watch;
            EditorApplication.playModeStateChanged -= OnPlayModeChanged;
            bool isPatched = hasEdits || removeAll != null;
            if (isPatched)
            {
                CompilationPipeline.compilationStarted += OnCompileStarted;
                EditorApplication.update += Watch;
                EditorApplication.playModeStateChanged += OnPlayModeChanged;
            }
            HoldAutoRefresh(hasEdits && EditorApplication.isPlaying);
        }

        private static void Watch()
        {
            if (TestActivity.AskRunner?.Invoke() == true)
                RemoveForTests();
        }

        /// <summary>Addressables, and AssetBundles before Unity 6000.3, call no build callback. Their first step compiles the player's scripts.</summary>
        private static void OnCompileStarted(object compile)
        {
            if (!BuildPipeline.isBuildingPlayer && !UnityInternals.IsForPlayer(compile))
                return;

            if (hasEdits)
                ConsoleNotices.Warn("The patches of hot_reload were removed for this build, in which the Editor runs the code that Unity last compiled. The edits are compiled afterwards, so build again if they matter.");
            RemoveForBuild();
        }

        private static void RemoveForBuild()
        {
            if (hasEdits && !isCompileDue)
            {
                isCompileDue = true;
                EditorApplication.update += CompileAfterBuild;
            }
            Remove();
        }

        private static void CompileAfterBuild()
        {
            EditorApplication.update -= CompileAfterBuild;
            isCompileDue = false;
            Compile();
        }

        private static void OnPlayModeChanged(PlayModeStateChange change)
        {
            // The reload that begins a game would bring back the code from before the edits.
            if (change == PlayModeStateChange.ExitingEditMode && hasEdits)
                Compile();
            HoldAutoRefresh(hasEdits && change == PlayModeStateChange.EnteredPlayMode);
        }

        private static void Compile()
        {
            if (SceneReloads.TryImport(AssetDatabase.Refresh) is { } conflict)
                ConsoleNotices.Warn($"The edits that hot_reload applied could not be compiled. {conflict}");
            else if (!EditorApplication.isCompiling)
                CompilationPipeline.RequestScriptCompilation();
        }

        /// <summary>Unity counts these calls in native code, so the session remembers an open one across a reload.</summary>
        private static void HoldAutoRefresh(bool isWanted)
        {
            if (isWanted == SessionState.GetBool(HoldKey, false))
                return;

            if (isWanted)
                AssetDatabase.DisallowAutoRefresh();
            else
                AssetDatabase.AllowAutoRefresh();
            SessionState.SetBool(HoldKey, isWanted);
        }

        /// <summary>The last domain may have had no chance to end its hold. Unity forbids the call during a reload, so it waits for a tick.</summary>
        [InitializeOnLoadMethod]
        private static void EndForgottenHold()
        {
            if (SessionState.GetBool(HoldKey, false))
                EditorApplication.update += EndOnce;

            static void EndOnce()
            {
                EditorApplication.update -= EndOnce;
                HoldAutoRefresh(hasEdits && EditorApplication.isPlaying);
            }
        }

        private static void Report(string name) => LoadedLibrary.Get().Report(new JObject { ["event"] = name });

        /// <summary>Stops a build that the user starts, since its Editor scripts would lack the edits. The server compiles before its own builds.</summary>
        internal sealed class BuildCheck : IPreprocessBuildWithReport
#if UNITY_6000_3_OR_NEWER
            , IPreprocessBuildWithContext
#endif
        {
            public int callbackOrder => int.MinValue;

            /// <summary>Unity calls this only for a player.</summary>
            public void OnPreprocessBuild(BuildReport report) => Check();

#if UNITY_6000_3_OR_NEWER
            public void OnPreprocessBuild(BuildCallbackContext ctx)
            {
                if (ctx.IsPlayerBuild)
                    RemoveForBuild();
                else
                    Check();
            }
#endif

            private static void Check()
            {
                // Unity goes on to call the other callbacks after one has thrown, so the patches must be gone by then.
                RemoveForBuild();
                if (isCompileDue)
                    throw new BuildFailedException("Unity has not compiled the edits that hot_reload applied. They are compiled now, so build again afterwards.");
            }
        }
    }
}
