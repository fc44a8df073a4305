#nullable enable
using System;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative
{
    /// <summary>
    /// Keeps the game running in an unfocused Editor until Play mode ends, whoever ends it. Turning on Run In Background changes
    /// the player setting itself, so the project's value is restored for each save that Unity announces.
    /// <see cref="BackgroundSettingFile"/> repairs the file after any other save.
    /// </summary>
    internal sealed class BackgroundRunning : UnityEditor.AssetModificationProcessor
    {
        public const string SettingsPath = "ProjectSettings/ProjectSettings.asset";

        private const string IsOnKey = "UnityMcpNative.BackgroundRunning";
        private const string WasOnInFileKey = IsOnKey + ".File";

        /// <summary>After a crash, the settings can have been loaded with the temporary value and its marker.</summary>
        private static bool IsTemporarilyOn =>
            SessionState.GetBool(IsOnKey, false) || Array.Exists(Resources.FindObjectsOfTypeAll<PlayerSettings>(), settings => settings.hideFlags.HasFlag(BackgroundSettingFile.Marker));

        public static void KeepOn()
        {
            if (Application.runInBackground)
                return;

            SessionState.SetBool(WasOnInFileKey, BackgroundSettingFile.IsOn);
            SessionState.SetBool(IsOnKey, true);
            SetWithoutDirtying(true, isTemporary: true);
        }

        /// <summary>Puts the project's value back until the next tick.</summary>
        public static void Suspend()
        {
            ResetAtNextTick();
            End();
        }

        /// <summary>Unity finds this method by its name.</summary>
        internal static string[] OnWillSaveAssets(string[] paths)
        {
            // The repair waits for the next tick, because it may need a save of its own.
            ResetAtNextTick();
            Restore();
            return paths;
        }

        [InitializeOnLoadMethod]
        private static void FollowPlayMode()
        {
            if (EditorProcess.IsHelper)
                return;

            EditorApplication.quitting += End;
            EditorApplication.playModeStateChanged += change =>
            {
                // Both events restore the value, because a subscriber that throws makes Unity skip the ones after it.
                if (change is PlayModeStateChange.ExitingPlayMode or PlayModeStateChange.EnteredEditMode)
                    End();
            };
            if (!EditorApplication.isPlayingOrWillChangePlaymode)
            {
                ResetAtNextTick();
                Restore();
            }
        }

        private static void ResetAtNextTick()
        {
            if (!IsTemporarilyOn)
                return;

            EditorApplication.update -= Reset;
            EditorApplication.update += Reset;
        }

        /// <summary>Repairs the file, and turns the setting on again if the game still runs.</summary>
        private static void Reset()
        {
            EditorApplication.update -= Reset;
            End();
            if (EditorApplication.isPlaying && EditorApplication.isPlayingOrWillChangePlaymode)
                KeepOn();
        }

        /// <summary>Puts the project's value back, in memory and in the file.</summary>
        public static void End()
        {
            Restore();
            BackgroundSettingFile.Repair();
        }

        private static void Restore()
        {
            if (!IsTemporarilyOn)
                return;

            // If another program turned it on in the file meanwhile, that is now the project's value.
            SessionState.EraseBool(IsOnKey);
            SetWithoutDirtying(BackgroundSettingFile.IsOn && !SessionState.GetBool(WasOnInFileKey, false), isTemporary: false);
        }

        private static void SetWithoutDirtying(bool isOn, bool isTemporary)
        {
            PlayerSettings[] all = Resources.FindObjectsOfTypeAll<PlayerSettings>();
            PlayerSettings[] clean = Array.FindAll(all, settings => !EditorUtility.IsDirty(settings));
            Application.runInBackground = isOn;
            foreach (PlayerSettings settings in all)
                settings.hideFlags = isTemporary ? settings.hideFlags | BackgroundSettingFile.Marker : settings.hideFlags & ~BackgroundSettingFile.Marker;
            Array.ForEach(clean, EditorUtility.ClearDirty);
        }

        private sealed class ImportListener : AssetPostprocessor
        {
            /// <summary>Unity finds this method by its name. It is also called for files that Unity itself has saved.</summary>
            internal static void OnPostprocessAllAssets(string[] imported, string[] _1, string[] _2, string[] _3)
            {
                if (imported.Contains(SettingsPath) && !EditorProcess.IsHelper)
                    ResetAtNextTick();
            }
        }
    }
}
