using System;
using System.Diagnostics;
using StandIn;

namespace UnityEditor
{
    public enum PlayModeStateChange
    {
        EnteredEditMode = 0,
        ExitingEditMode = 1,
        EnteredPlayMode = 2,
        ExitingPlayMode = 3,
    }

    public sealed class EditorApplication
    {
        public static CallbackFunction? update;
        public static CallbackFunction? delayCall;

        public delegate void CallbackFunction();

        public static event Action? quitting;
        public static event Action? projectChanged;
        public static event Action<PlayModeStateChange>? playModeStateChanged;

        public static bool isCompiling => Native.OnMainThread(Shared.IsCompiling);

        /// <summary>An import ends within its Refresh call and runs no scripts, so none sees one under way.</summary>
        public static bool isUpdating => Native.OnMainThread(false);

        public static bool isPlayingOrWillChangePlaymode => Native.OnMainThread(Shared.WantsToPlay);
        public static string applicationPath => Native.OnMainThread(Native.Session.ProgramPath);
        public static string applicationContentsPath => Native.OnMainThread(Native.Session.ContentsPath);

        public static double timeSinceStartup =>
            Native.OnMainThread(Stopwatch.GetTimestamp() - Native.Session.StartTimestamp) / (double)Stopwatch.Frequency;

        public static bool isPlaying
        {
            get => Native.OnMainThread(Shared.IsPlaying);
            set
            {
                Shared.WantsToPlay = Native.OnMainThread(value);
                Shared.HostHasWork = true;
            }
        }

        public static bool isPaused
        {
            get => Native.OnMainThread(Shared.IsPaused);
            set => Shared.IsPaused = Native.OnMainThread(value);
        }

        private static SharedState Shared => Native.Session.Shared;

        /// <summary>No script runs in Edit mode here, so there is nothing to queue.</summary>
        public static void QueuePlayerLoopUpdate() => Native.OnMainThread(true);

        public static void EnterPlaymode() => isPlaying = true;

        public static void ExitPlaymode() => isPlaying = false;

        public static void Step() => (isPaused, PlayerLoop.IsStepDue) = (true, true);

        public static bool ExecuteMenuItem(string menuItemPath) => MenuBar.Execute(Native.OnMainThread(menuItemPath));

        public static void Exit(int returnValue) => Native.OnMainThread(Native.Host).Quit(returnValue);

        public static void LockReloadAssemblies() => Native.OnMainThread(Shared).ReloadLocks++;

        public static void UnlockReloadAssemblies() =>
            Native.OnMainThread(Shared).ReloadLocks = Math.Max(0, Shared.ReloadLocks - 1);

        internal static void SignalTick() => Shared.SignalTick();

        /// <summary>As in Unity, a subscriber that throws skips the ones after it.</summary>
        internal static void Tick()
        {
            PlayerLoop.Tick();
            Lightmapping.Tick();
            Raise(update);
            Scripts.Run(stage => stage?.Tick(), SceneManagement.PrefabStageUtility.GetCurrentPrefabStage());
            CallbackFunction? due = delayCall;
            delayCall = null;
            Raise(due);
            Undo.FlushUndoRecordObjects();
        }

        internal static void RaiseProjectChanged() => delayCall += () => projectChanged?.Invoke();

        internal static void RaiseQuitting() => quitting?.Invoke();

        internal static void RaisePlayModeStateChanged(PlayModeStateChange state)
        {
            PlayModeScenes.Follow(state);
            if (state == PlayModeStateChange.EnteredPlayMode)
                PlayerLoop.Begin();
            Scripts.Run(playModeStateChanged, state);
            if (state == PlayModeStateChange.ExitingPlayMode)
                PlayerLoop.End();
        }

        private static void Raise(CallbackFunction? subscribers) => Scripts.Run(call => call?.Invoke(), subscribers);
    }
}
