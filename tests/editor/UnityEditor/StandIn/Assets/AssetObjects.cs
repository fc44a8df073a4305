using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEngine;
using UnityEngine.UIElements;
using Object = UnityEngine.Object;

namespace StandIn
{
    /// <summary>The objects of assets. They are loaded on demand, and keep their instance ids through a reimport.</summary>
    internal static class AssetObjects
    {
        private static readonly string[] TextExtensions = { ".txt", ".json", ".xml", ".csv", ".md", ".yaml", ".html", ".bytes", ".asmdef" };

        public static List<Object> In(AssetEntry entry)
        {
            if (entry.Ids.Count == 0)
                Load(entry);
            return entry.Ids.Values.Select(Objects.Find).OfType<Object>().ToList();
        }

        public static Object? MainOf(AssetEntry entry)
        {
            List<Object> all = In(entry);
            return entry.Extension == ".prefab"
                ? all.Find(each => each is GameObject root && root.transform.parent is null)
                : all.Find(each => Persistence.Of(each)!.FileId == ObjectFile.MainIdOf(each.GetType())) ?? all.FirstOrDefault();
        }

        /// <summary>The instance id, or 0 if there is no such object.</summary>
        public static int IdOf(string guid, long fileId)
        {
            if (AssetIndex.WithGuid(guid) is not { } entry)
                return BuiltInAssets.In(guid).GetValueOrDefault(fileId)?.Id ?? 0;
            if (entry.Ids.Count == 0)
                Load(entry);
            return fileId == PrefabDocuments.AssetFileId ? MainOf(entry)?.Id ?? 0 : entry.Ids.GetValueOrDefault(fileId);
        }

        public static void Adopt(AssetEntry entry, long fileId, int id) => Persistence.Set(entry.Ids[fileId] = id, entry.Guid, fileId);

        /// <summary>Unsaved changes are lost. Shaders are always loaded, so that they can be found by name.</summary>
        public static void Reimport(AssetEntry entry)
        {
            AssetImporter.Reread(entry);
            if (entry.Ids.Count > 0 || entry.Extension == ".shader")
                Load(entry);
        }

        public static void Unload(AssetEntry entry) => RemoveAll(entry.Ids.Values.Append(entry.ImporterId));

        public static void NameAfterFile(AssetEntry entry)
        {
            if (entry.Ids.Count > 0 && MainOf(entry) is { } main and not Shader)
                main.name = entry.Name;
        }

        public static void SaveIfDirty(AssetEntry entry)
        {
            if (!entry.Ids.Values.Any(EditorUtility.DirtyIds.Contains) || !(entry.IsNative || entry.Extension == ".prefab"))
                return;

            // Undo may have brought back a sub-asset that an earlier save left out. The Inspector of a volume profile relies on that.
            foreach (Object restored in Objects.All.OfType<ScriptableObject>().Where(each => Persistence.Of(each)?.Guid == entry.Guid).ToList())
                entry.Ids.TryAdd(Persistence.Of(restored)!.FileId, restored.Id);

            Dictionary<int, long> fileIds = entry.Ids.ToDictionary(each => each.Value, each => each.Key);
            ObjectFile.Write(entry.Path, fileIds.Keys.Select(Objects.WrapperOf).OfType<Object>().ToList(), fileIds);
            AssetIndex.Import(entry.Path, force: true);
        }

        private static void RemoveAll(IEnumerable<int> ids) => ids.Select(Objects.WrapperOf).OfType<Object>().ToList().ForEach(Objects.Remove);

        private static void Load(AssetEntry entry)
        {
            var before = new Dictionary<long, int>(entry.Ids);
            entry.Ids.Clear();
            int IdFor(long fileId)
            {
                Adopt(entry, fileId, before.TryGetValue(fileId, out int id) ? id : Objects.NewId());
                return entry.Ids[fileId];
            }

            Object Make(Type type, long? fileId)
            {
                Object made = Objects.Restore(new[] { new ObjectState { Id = IdFor(fileId ?? ObjectFile.MainIdOf(type)), Type = Serializer.NameOf(type) } })[0];
                if (made is not Component)
                    made.name = entry.Name;
                return made;
            }

            try
            {
                if (entry.IsNative || entry.Extension == ".prefab")
                    ObjectFile.Read(entry.Path, IdFor);
                else
                    Convert(entry, Make);
            }
            catch (Exception problem) when (problem is IOException or InvalidDataException or UnauthorizedAccessException)
            {
                Debug.LogError($"Unable to read '{entry.Path}': {problem.Message}");
            }

            RemoveAll(before.Values.Except(entry.Ids.Values));
            NameAfterFile(entry);
            EditorUtility.DirtyIds.ExceptWith(entry.Ids.Values);
        }

        /// <summary>What the importers make of files that are not Unity's own.</summary>
        private static void Convert(AssetEntry entry, Func<Type, long?, Object> makeWithId)
        {
            Func<Type, Object> make = type => makeWithId(type, null);
            string disk = AssetIndex.DiskPath(entry.Path);
            if (entry.Extension == ".shader")
            {
                ((Shader)make(typeof(Shader))).Compile(File.ReadAllText(disk));
            }
            else if (entry.Extension == ".cs" || TextExtensions.Contains(entry.Extension))
            {
                ((TextAsset)make(entry.Extension == ".cs" ? typeof(MonoScript) : typeof(TextAsset))).m_Script = File.ReadAllText(disk);
            }
            else if (AssetImporter.Of(entry) is TextureImporter importer)
            {
                importer.GetSourceTextureWidthAndHeight(out int width, out int height);
                var texture = (Texture)make(typeof(Texture2D));
                (texture.m_Width, texture.m_Height) = (width, height);
                foreach ((string name, long fileId) in importer.Sprites)
                    makeWithId(typeof(Sprite), fileId).name = name;
            }
            else if (entry.Extension == ".uxml")
            {
                ((VisualTreeAsset)make(typeof(VisualTreeAsset))).m_Source = File.ReadAllText(disk);
            }
            else if (entry.Extension is ".uss" or ".tss")
            {
                make(entry.Extension == ".uss" ? typeof(StyleSheet) : typeof(ThemeStyleSheet));
            }
            else if (entry.Extension == ".inputactions" && Type.GetType("UnityEngine.InputSystem.InputActionAsset, Unity.InputSystem") is { } actions)
            {
                // Of the faults for which the package's importer rejects a file, only a malformed id is looked for.
                bool isValid = Regex.Matches(File.ReadAllText(disk), @"""id"":\s*""([^""]+)""").All(id => Guid.TryParse(id.Groups[1].Value, out _));
                if (!isValid)
                    Debug.LogError($"Could not parse input actions in JSON format from '{entry.Path}'");
                make(isValid ? actions : typeof(DefaultAsset));
            }
            else if (entry.Extension is ".obj" or ".fbx")
            {
                // The file is not read, so the model is only its root.
                (var root, var transform) = ((GameObject)make(typeof(GameObject)), (Transform)make(typeof(Transform)));
                (root.m_Component, transform.m_GameObject) = (new List<Component> { transform }, root);
            }
            else
            {
                make(entry.Extension switch { ".unity" => typeof(SceneAsset), ".wav" => typeof(AudioClip), ".vfx" => typeof(UnityEngine.VFX.VisualEffectAsset), _ => typeof(DefaultAsset) });
            }
        }
    }
}
