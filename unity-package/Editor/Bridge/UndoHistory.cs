#nullable enable
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;

namespace UnityMcpNative
{
    /// <summary>
    /// Remembers which steps of the Editor's undo history were made by calls. Unity gives only the steps' names,
    /// so the history is compared before and after each call that may change something.
    /// </summary>
    internal static class UndoHistory
    {
        private const string Key = "UnityMcpNative.UndoHistory";

        /// <summary>The steps from oldest to newest. Those that can be undone come first, followed by those that can be redone.</summary>
        private static List<Step> steps = new List<Step>();

        private static bool isLoaded;
        private static int doneCount;
        private static Origin originOfNewSteps = Origin.User;
        private static int groupAfterCall;

        public enum Origin { User, Call, ClosedPrefab }

        public static bool IsReadable => UnityInternals.GetUndoRecords != null;

        /// <summary>Whether new steps count as a call's at this moment. They do not while a call awaits.</summary>
        public static bool IsInCall => originOfNewSteps != Origin.User;

        /// <summary>Returns the step that the next undo or redo would apply, or null if there is none.</summary>
        public static Step? Next(bool isRedo)
        {
            Undo.FlushUndoRecordObjects();
            Compare();
            return steps.ElementAtOrDefault(isRedo ? doneCount : doneCount - 1);
        }

        public static void BeginCall()
        {
            Undo.FlushUndoRecordObjects();
            Compare();
            originOfNewSteps = Origin.Call;
        }

        /// <summary>
        /// Continues a call after an await. Any user input starts a new group, so if the group is unchanged,
        /// the new steps belong to the call.
        /// </summary>
        public static void ResumeCall()
        {
            if (Undo.GetCurrentGroup() == groupAfterCall)
                originOfNewSteps = Origin.Call;
            else
                BeginCall();
        }

        public static void EndCall()
        {
            Undo.FlushUndoRecordObjects();
            Compare();
            originOfNewSteps = Origin.User;
            groupAfterCall = Undo.GetCurrentGroup();
        }

        [InitializeOnLoadMethod]
        private static void Follow()
        {
            if (AssetDatabase.IsAssetImportWorkerProcess())
                return;

            PrefabStage.prefabStageClosing += _ => NoteClosingPrefab();
#if UNITY_2022_2_OR_NEWER
            Undo.undoRedoEvent += (in UndoRedoInfo _) => Compare(hasMoved: true);
#else
            Undo.undoRedoPerformed += () => Compare(hasMoved: true);
#endif
        }

        /// <summary>The steps stay in the session's state until they are needed, so that a reload does not read and write them.</summary>
        private static void LoadOnce()
        {
            if (isLoaded)
                return;

            isLoaded = true;
            steps = Json.ParseOwn(SessionState.GetString(Key, "[]")).Select(step => new Step((string)step[0]!, (Origin)(int)step[1]!)).ToList();
            doneCount = SessionState.GetInt(Key + ".Done", 0);
            SessionState.EraseString(Key);
            AssemblyReloadEvents.beforeAssemblyReload += Store;
        }

        private static void Store()
        {
            SessionState.SetString(Key, Json.Write(new JArray(steps.ConvertAll(step => new JArray(step.Name, (int)step.Origin)))));
            SessionState.SetInt(Key + ".Done", doneCount);
        }

        /// <summary>From Unity 2022.2, closing a prefab adds one step that puts its file back as it was when it was opened.</summary>
        private static void NoteClosingPrefab()
        {
            if (originOfNewSteps == Origin.User)
                return;

            UndoGroups.StartNew();
            Compare();
            originOfNewSteps = Origin.ClosedPrefab;
        }

        /// <summary>
        /// Updates the known steps from Unity's history. Unity adds steps only at the end, but it can drop them anywhere: it
        /// drops the oldest, and those of a scene that closes.
        /// </summary>
        private static void Compare(bool hasMoved = false)
        {
            LoadOnce();
            var (done, undone) = (new List<string>(), new List<string>());
            UnityInternals.GetUndoRecords?.Invoke(done, undone);

            // A new step replaces the steps that were undone, even if it has the same name as one of them.
            List<Step> known = hasMoved || undone.Count > 0 ? steps : steps.Take(doneCount).ToList();
            List<string> names = done.Concat(Enumerable.Reverse(undone)).ToList();
            List<Step> kept = Surviving(known, names);

            // Names do not show which of two steps was dropped. So if any of the user's steps had a name, every step with that
            // name counts as the user's.
            if (kept.Count < known.Count)
            {
                var usersNames = new HashSet<string>(known.Where(step => step.Origin == Origin.User).Select(step => step.Name));
                kept = kept.ConvertAll(step => usersNames.Contains(step.Name) ? new Step(step.Name, Origin.User) : step);
            }

            steps = kept.Concat(names.Skip(kept.Count).Select(name => new Step(name, originOfNewSteps))).ToList();
            doneCount = done.Count;
        }

        /// <summary>Returns the known steps that still appear, in order, at the start of the list of names.</summary>
        private static List<Step> Surviving(List<Step> known, List<string> names)
        {
            var kept = new List<Step>();
            foreach (Step step in known)
            {
                if (kept.Count < names.Count && step.Name == names[kept.Count])
                    kept.Add(step);
            }

            return kept;
        }

        public sealed class Step
        {
            public Step(string name, Origin origin) => (Name, Origin) = (name, origin);

            public string Name { get; }
            public Origin Origin { get; }
        }
    }
}
