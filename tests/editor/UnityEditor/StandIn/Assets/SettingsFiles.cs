using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using Object = UnityEngine.Object;

namespace StandIn
{
    /// <summary>The objects in ProjectSettings/. Each exists whether or not its file does.</summary>
    internal static class SettingsFiles
    {
        private const long FileId = 1;

        private static readonly Dictionary<string, (string Guid, Func<Object> Find)> ByPath = new Dictionary<string, (string, Func<Object>)>
        {
            ["ProjectSettings/TagManager.asset"] = ("00000000000000003000000000000000", () => TagManager.Current),
            ["ProjectSettings/ProjectSettings.asset"] = ("00000000000000004000000000000000", Only<PlayerSettings>),
            ["ProjectSettings/TimeManager.asset"] = ("00000000000000007000000000000000", Only<TimeManager>),
            ["ProjectSettings/DynamicsManager.asset"] = ("00000000000000008000000000000000", () => PhysicsManager.Current),
            ["ProjectSettings/Physics2DSettings.asset"] = ("00000000000000005100000000000000", () => Physics2DSettings.Current),
            ["ProjectSettings/QualitySettings.asset"] = ("00000000000000009000000000000000", () => UnityEngine.QualitySettings.Current),
        };

        /// <summary>By path, what each file held when it was last read or written.</summary>
        [KeptAcrossReloads]
        private static Dictionary<string, string> texts = new Dictionary<string, string>();

        [KeptAcrossReloads]
        private static Dictionary<string, int> ids = new Dictionary<string, int>();

        public static string? PathOf(string guid) => ByPath.FirstOrDefault(each => each.Value.Guid == guid).Key;

        public static Object? At(string path)
        {
            if (!ByPath.TryGetValue(path, out var file))
                return null;

            Object settings = file.Find();
            Persistence.Set(settings.Id, file.Guid, FileId);
            return settings;
        }

        public static void ImportAll() => ByPath.Keys.ToList().ForEach(Import);

        /// <summary>Reads a file that has changed. Unsaved changes are lost.</summary>
        public static void Import(string path)
        {
            string? text = ByPath.ContainsKey(path) && File.Exists(AssetIndex.DiskPath(path)) ? File.ReadAllText(AssetIndex.DiskPath(path)) : null;
            if (text is null || text == texts.GetValueOrDefault(path) || !text.StartsWith("%YAML", StringComparison.Ordinal))
                return;

            texts[path] = text;
            ObjectFile.Read(path, _ => At(path)!.Id);
            EditorUtility.ClearDirty(At(path)!);
            AssetPostprocessor.RaiseImported(path);
        }

        public static void SaveIfDirty(Predicate<Object> isWanted)
        {
            foreach (string path in ByPath.Keys.Where(path => isWanted(At(path)!) && EditorUtility.DirtyIds.Remove(At(path)!.Id)))
            {
                Directory.CreateDirectory(AssetIndex.DiskPath("ProjectSettings"));
                ObjectFile.Write(path, new[] { At(path)! }, new Dictionary<int, long> { [At(path)!.Id] = FileId });
                texts[path] = File.ReadAllText(AssetIndex.DiskPath(path));
                AssetPostprocessor.RaiseImported(path);
            }
        }

        private static Object Only<T>() => Objects.Find(ids.GetValueOrDefault(typeof(T).Name)) ?? Objects.Find(ids[typeof(T).Name] = Objects.Create(typeof(T)).Id)!;
    }
}
