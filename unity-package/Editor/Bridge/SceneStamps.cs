#nullable enable
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine.SceneManagement;

namespace UnityMcpNative
{
    /// <summary>
    /// Remembers the hash of each open scene's file from when Unity last read or wrote it. Unity has no API
    /// that reports a change on disk.
    /// </summary>
    internal static class SceneStamps
    {
        private const string Key = "UnityMcpNative.SceneStamps";

        /// <summary>The stamps' paths, each between two line breaks, so that a reload can check them without parsing JSON.</summary>
        private const string PathsKey = Key + ".Paths";

        /// <summary>Returns false for a deleted file, because there is nothing to reload and nothing that a save would overwrite.</summary>
        /// <remarks>
        /// Only the content is compared. Switching to another branch and back changes the file's time, and some programs change
        /// the content but keep the time.
        /// </remarks>
        public static bool HasChangedOnDisk(Scene scene) =>
            scene.isLoaded && StampOf(scene, Load()) is { } stamp && FileOf(scene) is { Exists: true } file
            && (file.Length != stamp.Length || Fingerprints.OfFile(file.FullName) != stamp.Hash);

        [InitializeOnLoadMethod]
        private static void Follow()
        {
            if (AssetDatabase.IsAssetImportWorkerProcess())
                return;

            EditorSceneManager.sceneOpened += (scene, _) => Note(scene);
            EditorSceneManager.sceneSaved += Note;
            EditorApplication.update += NoteScenesOpenAlready;
        }

        /// <summary>This runs on the first tick, because at start-up the scenes are not open yet when scripts load.</summary>
        private static void NoteScenesOpenAlready()
        {
            EditorApplication.update -= NoteScenesOpenAlready;
            for (int index = 0; index < SceneManager.sceneCount; index++)
            {
                Scene scene = SceneManager.GetSceneAt(index);
                if (!string.IsNullOrEmpty(scene.path) && !SessionState.GetString(PathsKey, "").Contains("\n" + scene.path + "\n") && StampOf(scene, Load()) == null)
                    Note(scene);
            }
        }

        private static void Note(Scene scene)
        {
            if (EditorApplication.isPlaying || !scene.isLoaded || string.IsNullOrEmpty(scene.path))
                return;

            List<Stamp> old = Load();
            var stamps = new List<Stamp>();
            foreach (Scene open in OpenScenes.Loaded)
            {
                if ((open == scene ? Stamp.Of(open) : StampOf(open, old)) is { } stamp)
                    stamps.Add(stamp);
            }

            Store(stamps);
        }

        /// <summary>Matching by handle finds a scene that was renamed. Matching by path finds one that got a new handle in Play mode.</summary>
        private static Stamp? StampOf(Scene scene, List<Stamp> stamps) =>
            stamps.Find(stamp => stamp.Handle == scene.GetHashCode()) ?? stamps.Find(stamp => stamp.Path == scene.path);

        private static List<Stamp> Load() => Json.ParseOwn(SessionState.GetString(Key, "[]")).Select(Stamp.Read).ToList();

        private static void Store(List<Stamp> stamps)
        {
            SessionState.SetString(Key, Json.Write(new JArray(stamps.ConvertAll(stamp => stamp.Write()))));
            SessionState.SetString(PathsKey, $"\n{string.Join("\n", stamps.ConvertAll(stamp => stamp.Path))}\n");
        }

        private static FileInfo FileOf(Scene scene) => new FileInfo(ProjectFolders.OnDisk(scene.path));

        private sealed class Stamp
        {
            public int Handle { get; set; }
            public string Path { get; set; } = "";
            public long Length { get; set; }
            public string? Hash { get; set; }

            public static Stamp? Of(Scene scene)
            {
                FileInfo file = FileOf(scene);
                if (!file.Exists)
                    return null;

                return new Stamp { Handle = scene.GetHashCode(), Path = scene.path, Length = file.Length, Hash = Fingerprints.OfFile(file.FullName) };
            }

            public static Stamp Read(JToken stored) => new Stamp
            {
                Handle = (int)stored[nameof(Handle)]!,
                Path = (string)stored[nameof(Path)]!,
                Length = (long)stored[nameof(Length)]!,
                Hash = (string?)stored[nameof(Hash)],
            };

            public JObject Write() => new JObject { [nameof(Handle)] = Handle, [nameof(Path)] = Path, [nameof(Length)] = Length, [nameof(Hash)] = Hash };
        }
    }
}
