#nullable enable
using System;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityMcpNative.Tools
{
    internal enum RigType { none, generic, humanoid, legacy }

    /// <summary>Sets the size and the rig of a model that has just been imported.</summary>
    internal static class ModelSettings
    {
        /// <summary>Adds what the importer then holds to <paramref name="data"/>.</summary>
        public static void Apply(string path, float? size, RigType? rig, JObject data, Transaction transaction)
        {
            if (size == null && rig == null)
                return;
            if (AssetImporter.GetAtPath(path) is not ModelImporter importer)
                throw new ToolException("unsupported_type", "target_size and animation_type apply only to .fbx and .obj files. Leave them out, and scale the model's instances.");

            var values = new JObject();
            if (size != null)
                values[nameof(importer.globalScale)] = importer.globalScale * size / LongestSideOf(path);
            if (rig != null)
                values["animationType"] = rig == RigType.humanoid ? "Human" : rig.ToString();

            // A humanoid rig does nothing without an avatar, and the Inspector also switches that on.
            if (rig == RigType.humanoid)
                values["avatarSetup"] = "CreateFromThisModel";
            data["import_settings"] = StoredProperties.Write(importer, values.Properties(), transaction);
            if (rig == RigType.humanoid && !AssetDatabase.LoadAllAssetsAtPath(path).Any(each => each != null && each.GetType().Name == "Avatar" && Properties.Read(each, new[] { "isHuman" }).Value<bool>("isHuman")))
                throw new ToolException("unity_refused", "Unity found no human skeleton in the model, so the copy was removed. Import it with animation_type generic.");
        }

        /// <summary>Only an instance has bounds. It stands in a preview scene, so that no open scene changes.</summary>
        private static float LongestSideOf(string path)
        {
            Scene preview = EditorSceneManager.NewPreviewScene();
            try
            {
                var instance = (GameObject)PrefabUtility.InstantiatePrefab(AssetDatabase.LoadMainAssetAtPath(path)!, preview)!;
                Bounds[] parts = Hierarchy.Walk(new[] { instance }).SelectMany(node => node.Object.GetComponents<Renderer>()).Select(renderer => renderer.bounds).ToArray();
                Bounds whole = parts.FirstOrDefault();
                foreach (Bounds part in parts)
                    whole.Encapsulate(part);
                float longest = Math.Max(whole.size.x, Math.Max(whole.size.y, whole.size.z));
                return longest > 0 ? longest : throw Refusals.Invalid("The model has no mesh with a size, so it cannot be scaled. Leave target_size out.");
            }
            finally
            {
                EditorSceneManager.ClosePreviewScene(preview);
            }
        }
    }
}
