#nullable enable
using System;
using System.Collections.Generic;
using System.Reflection;
using UnityEditor;

namespace UnityMcpNative
{
    /// <summary>
    /// Lists every Unity member that is reached by reflection. If one is missing, only the feature that needs it stops working.
    /// </summary>
    internal static class UnityInternals
    {
        private const BindingFlags Static = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

        /// <summary>Makes the Editor tick soon. Unity marks it as safe on any thread.</summary>
        public static readonly Action? SignalTick = Method<Action>("UnityEditor.EditorApplication", "SignalTick");

        /// <summary>The API check does not cover this member. It exists in the source of 2021.3, 6000.3 and 6000.7.</summary>
        public static readonly MethodInfo? RepaintImmediately = typeof(EditorWindow).GetMethod("RepaintImmediately", BindingFlags.Instance | BindingFlags.NonPublic);

        /// <summary>
        /// Returns the id that an object has in its file, which a loaded copy shares. Prefab Mode also matches
        /// objects by this id.
        /// </summary>
        public static readonly Func<UnityEngine.Object, ulong>? FileIdOf = Method<Func<UnityEngine.Object, ulong>>("UnityEditor.Unsupported", "GetOrGenerateFileIDHint");

        /// <summary>
        /// Fills two lists with the names of the steps to undo and to redo. Each list ends with its next step. The API check does
        /// not cover this member. It exists in the source of 2021.3, 2022.3, 6000.0 and 6000.7.
        /// </summary>
        public static readonly Action<List<string>, List<string>>? GetUndoRecords =
            typeof(Undo).GetMethod("GetRecords", Static, null, new[] { typeof(List<string>), typeof(List<string>) }, null)
                ?.CreateDelegate(typeof(Action<List<string>, List<string>>)) as Action<List<string>, List<string>>;

        /// <summary>Makes the Game view render again, even while the game is paused.</summary>
        public static readonly Action? SetSceneRepaintDirty = Method<Action>("UnityEditor.EditorApplication", "SetSceneRepaintDirty");

        /// <summary>
        /// Is false while the Profiler is attached to a player. The API check does not cover this member. It exists in the source of
        /// 2021.3, 2022.3, 6000.3 and 6000.7.
        /// </summary>
        public static readonly MethodInfo? IsProfilerOnEditor = typeof(UnityEditorInternal.ProfilerDriver).GetMethod("IsConnectionEditor", Static);

#if !UNITY_2022_1_OR_NEWER
        /// <summary>This property is public from Unity 2022.1 on. The API check does not cover it. It exists in the source of 2021.3.</summary>
        public static readonly PropertyInfo? GradientValue = typeof(SerializedProperty).GetProperty("gradientValue", BindingFlags.Instance | BindingFlags.NonPublic);
#endif

        /// <summary>
        /// Uses members of the Test Framework, which the API check does not cover. They exist in the source of 1.1.29 to 1.4.6.
        /// Before 1.3.2, IsRunActive detects only a run from the command line, so the list of runs is read too.
        /// </summary>
        public static Func<bool>? IsTestRunActive(Type testRunnerApi)
        {
            MethodInfo? isRunActive = testRunnerApi.GetMethod("IsRunActive", Static, null, Type.EmptyTypes, null);
            Type? holder = testRunnerApi.Assembly.GetType("UnityEditor.TestTools.TestRunner.TestRun.TestJobDataHolder");
            PropertyInfo? instance = holder?.GetProperty("instance", Static | BindingFlags.FlattenHierarchy);
            FieldInfo? runs = instance == null ? null : holder!.GetField("TestRuns", BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
            if (isRunActive == null && runs == null)
                return null;
            return () => isRunActive?.Invoke(null, null) is true || runs?.GetValue(instance!.GetValue(null)) is System.Collections.ICollection { Count: > 0 };
        }

        /// <summary>
        /// Tells from the argument of compilationStarted whether the scripts are compiled for a player. The API check does not cover
        /// these properties. They exist in the source of 2021.3.0 to 6000.7, and the first is spelt "settings" before 2022.2.
        /// </summary>
        public static bool IsForPlayer(object compile)
        {
            object? settings = compile.GetType().GetProperty("Settings", BindingFlags.Instance | BindingFlags.Public | BindingFlags.IgnoreCase)?.GetValue(compile);
            return settings?.GetType().GetProperty("BuildingForEditor")?.GetValue(settings) is false;
        }

        /// <summary>
        /// Returns the subscribers of PrefabStage.prefabSaving or prefabSaved, which only Unity can raise. The API check does not
        /// cover the events' fields. They exist in the source of 2021.3, 2022.3, 6000.0 and 6000.7.
        /// </summary>
        public static Action<UnityEngine.GameObject>? PrefabStageSubscribers(string eventName) =>
            typeof(UnityEditor.SceneManagement.PrefabStage).GetField(eventName, Static)?.GetValue(null) as Action<UnityEngine.GameObject>;

        /// <summary>
        /// Returns the UXML and USS files that a UI Builder window has open, and none for any other window. The API check does not
        /// cover these members. They exist in the source of 2021.3, 2022.3, 6000.0 and 6000.7.
        /// </summary>
        public static IEnumerable<string> FilesInUiBuilder(EditorWindow window)
        {
            static object? Read(object? owner, string name) => owner?.GetType().GetProperty(name)?.GetValue(owner);
            PropertyInfo? document = Array.Find(window.GetType().GetProperties(), each => each.Name == "document" && each.PropertyType.Name == "BuilderDocument");
            foreach (object layout in Read(document?.GetValue(window), "openUXMLFiles") as IEnumerable<object> ?? Array.Empty<object>())
            {
                if (Read(layout, "uxmlPath") is string path)
                    yield return path;
                foreach (string sheet in Read(layout, "ussPaths") as IEnumerable<string> ?? Array.Empty<string>())
                    yield return sheet;
            }
        }

        /// <summary>
        /// Returns the assets to which a Sprite Editor window has unapplied changes. The API check does not cover these members of the
        /// 2D Sprite package.
        /// </summary>
        public static IEnumerable<string> UnappliedInSpriteEditor()
        {
            foreach (EditorWindow window in UnityEngine.Resources.FindObjectsOfTypeAll<EditorWindow>())
            {
                Type type = window.GetType();
                if (type.Name == "SpriteEditorWindow" && type.GetProperty("textureIsDirty")?.GetValue(window) is true
                    && type.GetField("m_SelectedAssetPath", BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)?.GetValue(window) is string path)
                {
                    yield return path;
                }
            }
        }

        private static MethodInfo? Method(string type, string name) =>
            Array.Find(TypeNamed(type)?.GetMethods(Static) ?? Array.Empty<MethodInfo>(), found => found.Name == name);

        private static T? Method<T>(string type, string name) where T : Delegate =>
            Method(type, name) is { } method ? (T?)Delegate.CreateDelegate(typeof(T), method, throwOnBindFailure: false) : null;

        private static PropertyInfo? Property(string type, string name) => TypeNamed(type)?.GetProperty(name, Static);

        private static FieldInfo? Field(string type, string name) => TypeNamed(type)?.GetField(name, BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);

        private static Type? TypeNamed(string name) => typeof(EditorApplication).Assembly.GetType(name);

        /// <summary>
        /// The steps by which Unity draws a UI Toolkit panel of the given type. Before Unity 6, the repaint also renders. The API check does
        /// not cover them. They exist in the source of 2021.3, 2022.3, 2023.1, 2023.2, 6000.0, 6000.3, 6000.5 and 6000.7.
        /// </summary>
        public static class RuntimePanels
        {
            public static MethodInfo? Update(Type panel) => panel.GetMethod("Update", BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic, null, Type.EmptyTypes, null);

            public static MethodInfo? Repaint(Type panel) => Utility(panel, "RepaintPanel") ?? Utility(panel, "RepaintOverlayPanel");

            public static MethodInfo? Render(Type panel) => Utility(panel, "RenderPanel");

            private static MethodInfo? Utility(Type panel, string name) => panel.Assembly.GetType("UnityEngine.UIElements.UIElementsRuntimeUtility")?.GetMethod(name, Static);
        }

        public static class PlayModeView
        {
            public static readonly MethodInfo? Main = Method("UnityEditor.PlayModeView", "GetMainPlayModeView");
            public static readonly FieldInfo? Texture = Field("UnityEditor.PlayModeView", "m_TargetTexture");
        }

        /// <summary>
        /// Unity 2022.2 moved these types and renamed their fields, so both names are tried. The API check does not cover them.
        /// They exist in the source of 2021.3, 2022.1, 2022.2, 2022.3, 6000.0, 6000.3 and 6000.7.
        /// </summary>
        public static class FrameDebugger
        {
            public static readonly Type? DetailsType = Moved("FrameDebuggerEventData");

            private static readonly Type? Utility = Moved("FrameDebuggerUtility");

            public static readonly MethodInfo? SetEnabled = Utility?.GetMethod("SetEnabled", Static);
            public static readonly MethodInfo? RemotePlayer = Utility?.GetMethod("GetRemotePlayerGUID", Static);
            public static readonly PropertyInfo? IsSupported = Utility?.GetProperty("locallySupported", Static);
            public static readonly PropertyInfo? Count = Utility?.GetProperty("count", Static);
            public static readonly PropertyInfo? Limit = Utility?.GetProperty("limit", Static);
            public static readonly MethodInfo? Events = Utility?.GetMethod("GetFrameEvents", Static);
            public static readonly MethodInfo? EventName = Utility?.GetMethod("GetFrameEventInfoName", Static);
            public static readonly MethodInfo? EventObject = Utility?.GetMethod("GetFrameEventObject", Static);
            public static readonly MethodInfo? ReadDetails = Utility?.GetMethod("GetFrameEventData", Static);
            public static readonly MethodInfo? BatchBreakCauses = Utility?.GetMethod("GetBatchBreakCauseStrings", Static);
            public static readonly FieldInfo? EventType = Renamed(Moved("FrameDebuggerEvent"), "type", "m_Type");
            public static readonly FieldInfo? DetailsIndex = Renamed(DetailsType, "frameEventIndex", "m_FrameEventIndex");
            public static readonly FieldInfo? BatchBreakCause = Renamed(DetailsType, "batchBreakCause", "m_BatchBreakCause");

            /// <summary>An event's details, by their names in a reply.</summary>
            public static readonly (string Name, FieldInfo? Field)[] Details =
            {
                ("shaderName", Renamed(DetailsType, "shaderName", "m_RealShaderName")),
                ("passName", Renamed(DetailsType, "passName", "m_PassName")),
                ("vertexCount", Renamed(DetailsType, "vertexCount", "m_VertexCount")),
                ("indexCount", Renamed(DetailsType, "indexCount", "m_IndexCount")),
            };

            private static Type? Moved(string name) => TypeNamed($"UnityEditorInternal.FrameDebuggerInternal.{name}") ?? TypeNamed($"UnityEditorInternal.{name}");

            private static FieldInfo? Renamed(Type? type, string before, string after) => type?.GetField(after) ?? type?.GetField(before);
        }

        public static class LogEntries
        {
            public static readonly Func<int>? Start = Method<Func<int>>("UnityEditor.LogEntries", "StartGettingEntries");
            public static readonly Action? End = Method<Action>("UnityEditor.LogEntries", "EndGettingEntries");
            public static readonly MethodInfo? GetEntry = Method("UnityEditor.LogEntries", "GetEntryInternal");
            public static readonly Action? Clear = Method<Action>("UnityEditor.LogEntries", "Clear");
            public static readonly PropertyInfo? Flags = Property("UnityEditor.LogEntries", "consoleFlags");
            public static readonly Action<int, bool>? SetFlag = Method<Action<int, bool>>("UnityEditor.LogEntries", "SetConsoleFlag");
            public static readonly Func<string?>? GetSearch = Method<Func<string?>>("UnityEditor.LogEntries", "GetFilteringText");
            public static readonly Action<string>? SetSearch = Method<Action<string>>("UnityEditor.LogEntries", "SetFilteringText");
        }

        public static class LogEntry
        {
            public static readonly FieldInfo? Message = Field("UnityEditor.LogEntry", "message");
            public static readonly FieldInfo? Mode = Field("UnityEditor.LogEntry", "mode");
            public static readonly FieldInfo? File = Field("UnityEditor.LogEntry", "file");
            public static readonly FieldInfo? Line = Field("UnityEditor.LogEntry", "line");
            public static readonly FieldInfo? Column = Field("UnityEditor.LogEntry", "column");

            /// <summary>Unity renamed this field in 6000.5 or just before, so both names are tried.</summary>
            public static readonly FieldInfo? ObjectId = Array.Find(TypeNamed("UnityEditor.LogEntry")?.GetFields() ?? Array.Empty<FieldInfo>(), found => found.Name is "instanceID" or "entityId");

            public static readonly FieldInfo? StackTraceStart = Field("UnityEditor.LogEntry", "callstackTextStartUTF16");
        }
    }
}
