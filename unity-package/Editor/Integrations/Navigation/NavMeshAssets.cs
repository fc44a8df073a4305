#nullable enable
#if HAS_AI_NAVIGATION
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using MCPForUnity.Editor.Helpers;
using Unity.AI.Navigation;
using UnityEditor;
using UnityEngine.AI;

namespace UnityMcpNative.Navigation
{
    /// <summary>Stores a surface's baked data where its Inspector would.</summary>
    internal static class NavMeshAssets
    {
        private const int MaxNameChars = 50;

        /// <param name="temporary">Receives the objects that the caller must destroy after the transaction.</param>
        public static void Store(NavMeshSurface surface, NavMeshData built, Transaction transaction, List<NavMeshData> temporary)
        {
            string folder = FolderFor(surface);
            NavMeshData? old = surface.navMeshData;
            if (old != null && IsOwnedBy(surface, old, folder))
            {
                Replace(StoredProperties.ReadyToWrite(old), built, transaction, temporary);
                return;
            }

            if (old != null && EditorUtility.IsPersistent(old))
                transaction.Note($"The old '{AssetDatabase.GetAssetPath(old)}' is kept, because another scene or a prefab may use it.");

            string name = Regex.Replace(Texts.Shortened(surface.name, MaxNameChars), @"[/\\:*?<>|""\p{Cc}]", "_");
            string path = AssetFiles.PathForNew($"{folder}/NavMesh-{name}.asset", ".asset");
            AssetFiles.CreateFolder(folder, transaction);
            AssetFiles.Create(built, AssetDatabase.GenerateUniqueAssetPath(path), transaction);
            surface.navMeshData = built;
        }

        private static string FolderFor(NavMeshSurface surface)
        {
            if (Hierarchy.PrefabPath is { } prefab)
                return AssetFiles.FolderOf(prefab);

            return surface.gameObject.scene.path is { Length: > 0 } scene
                ? Path.ChangeExtension(scene, null)
                : throw new ToolException("untitled_scene", "A NavMesh is stored in a folder beside its scene, and this scene has no file yet. Save it with manage_scene first.");
        }

        /// <summary>The data of an open prefab never counts as its own, because the user may still discard the changes to that prefab.</summary>
        private static bool IsOwnedBy(NavMeshSurface surface, NavMeshData data, string folder) => Hierarchy.PrefabPath == null
            && AssetDatabase.IsMainAsset(data)
            && AssetFiles.FolderOf(AssetDatabase.GetAssetPath(data)).Equals(folder, StringComparison.OrdinalIgnoreCase)
            && !Baker.Sources().Append(PrefabUtility.GetCorrespondingObjectFromSource(surface)).OfType<NavMeshSurface>().Any(other => other != surface && other.navMeshData == data);

        /// <summary>
        /// The file keeps its GUID, so the saved scene still finds it. The asset is not recorded for Undo, which would rewrite
        /// its tiles while the navigation system has them loaded.
        /// </summary>
        private static void Replace(NavMeshData asset, NavMeshData built, Transaction transaction, List<NavMeshData> temporary)
        {
            var backup = new NavMeshData();
            temporary.Add(backup);
            EditorUtility.CopySerialized(asset, backup);
            backup.name = built.name = asset.name;

            void Write(NavMeshData source)
            {
                EditorUtility.CopySerialized(source, asset);
                AssetFiles.Save(asset);
            }

            transaction.OnRollback(() => Write(backup));
            Write(built);
            transaction.NotUndoable($"the new data in '{AssetDatabase.GetAssetPath(asset)}'");
        }
    }
}
#endif
