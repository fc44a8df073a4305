#nullable enable
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityMcpNative
{
    /// <summary>
    /// Reports to the server which scenes, prefab and assets have unsaved changes, because the server's file
    /// tools see only what is on disk.
    /// </summary>
    internal sealed class UnsavedWork
    {
        /// <summary>
        /// The assets that are known to have changed, with their files. Listing all changed assets is too slow for every tick.
        /// </summary>
        private static readonly Dictionary<Object, string> Assets = new Dictionary<Object, string>();
        private static bool haveAssetsChanged;

        private readonly NativeServer server;
        private readonly List<Scene> dirty = new List<Scene>();
        private readonly List<Scene> reported = new List<Scene>();
        private bool hasReported;

        public UnsavedWork(NativeServer server) => this.server = server;

        /// <summary>Returns the changed objects of each asset file, and reports those files from now on until they are saved.</summary>
        public static List<IGrouping<string, Object>> FindChangedAssets()
        {
            var files = UnsavedAssets.ByFile().ToList();
            foreach (var file in files)
                Watch(file.First(), file.Key);
            return files;
        }

        /// <summary>This allocates nothing unless the list has changed.</summary>
        public void Report()
        {
            if (!hasReported && UnsavedAssets.Exist())
                FindChangedAssets();
            if (Assets.Count > 0)
                ForgetSavedAssets();
            dirty.Clear();
            for (int index = 0; index < SceneManager.sceneCount; index++)
                Note(SceneManager.GetSceneAt(index));
            PrefabStage? stage = PrefabStageUtility.GetCurrentPrefabStage();
            if (stage != null)
                Note(stage.scene);
            if (!IsAlreadyReported())
                Send(stage);
        }

        [InitializeOnLoadMethod]
        private static void FollowInspector() => Undo.postprocessModifications += modifications =>
        {
            if (!ServerControl.IsRunning)
                return modifications;

            foreach (Object? target in modifications.Select(each => each.currentValue?.target).Distinct())
            {
                if (target != null && UnsavedAssets.EditableFileOf(target) is { } file)
                    Watch(target, file);
            }

            return modifications;
        };

        private static void Watch(Object asset, string file)
        {
            haveAssetsChanged |= !Assets.TryGetValue(asset, out string? known) || known != file;
            Assets[asset] = file;
        }

        private static void ForgetSavedAssets()
        {
            bool areAllUnsaved = true;
            foreach (Object asset in Assets.Keys)
                areAllUnsaved &= UnsavedAssets.IsChanged(asset);
            if (areAllUnsaved)
                return;

            haveAssetsChanged = true;
            foreach (Object saved in Assets.Keys.Where(asset => !UnsavedAssets.IsChanged(asset)).ToList())
                Assets.Remove(saved);
        }

        private void Note(Scene scene)
        {
            if (scene.isDirty)
                dirty.Add(scene);
        }

        private bool IsAlreadyReported()
        {
            bool isSame = hasReported && !haveAssetsChanged && dirty.Count == reported.Count;
            for (int index = 0; isSame && index < dirty.Count; index++)
                isSame = dirty[index] == reported[index];
            return isSame;
        }

        private void Send(PrefabStage? stage)
        {
            (hasReported, haveAssetsChanged) = (true, false);
            reported.Clear();
            bool isAllSaved = dirty.Count == 0 && Assets.Count == 0;
            if (!isAllSaved)
                reported.AddRange(dirty);
            server.Report(new JsonText().Add("event", "unsaved").AddJson("paths", isAllSaved ? "[]" : ListPaths(stage)));
        }

        private string ListPaths(PrefabStage? stage)
        {
            var files = new List<string>(Assets.Values);
            files.Sort(System.StringComparer.Ordinal);
            var paths = new List<string>();
            foreach (Scene scene in dirty)
                paths.Add(stage != null && scene == stage.scene ? stage.assetPath : scene.path ?? "");
            paths.AddRange(files);
            return $"[{string.Join(",", paths.Distinct().Select(JsonText.Quote))}]";
        }
    }
}
