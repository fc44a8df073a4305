#nullable enable
#if !HAS_AI_NAVIGATION && !UNITY_2022_2_OR_NEWER
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine.AI;
using UnityEngine.SceneManagement;
using SceneBuilder = UnityEditor.AI.NavMeshBuilder;

namespace UnityMcpNative.Navigation
{
    /// <summary>Bakes the objects that are marked Navigation Static, as the Navigation window does before Unity 2022.2.</summary>
    internal static class SceneBake
    {
        private const string DataField = "m_NavMeshData";

        public static SuccessResponse Bake()
        {
            Scene scene = RequireOneScene();
            if (!Hierarchy.Walk(Hierarchy.Roots()).Any(node => node.Object.activeInHierarchy && GameObjectUtility.GetStaticEditorFlags(node.Object).HasFlag(StaticEditorFlags.NavigationStatic)))
                throw new ToolException("bake_failed", "No object is marked Navigation Static, so there is nothing to walk on. Make the ground and the walls static first.");

            string path = Resolver.AssetPath($"{Path.ChangeExtension(scene.path, null)}/NavMesh.asset");
            AssetFiles.RequireWritable(path);
            string before = DataPath();
            return Transaction.Run("Bake NavMesh", transaction =>
            {
                transaction.OnRollback(() => SetData(AssetDatabase.LoadAssetAtPath<NavMeshData>(before), scene));
                KeepForRollback(path, transaction);
                if (before.Length > 0 && before != path)
                    KeepForRollback(before, transaction);

                SceneBuilder.BuildNavMesh();
                if (DataPath().Length == 0 || NavMesh.CalculateTriangulation().indices.Length == 0)
                    throw new ToolException("bake_failed", "The bake found nothing to walk on, so nothing was changed. Check that the ground is static, and wider than the agent.");

                EditorSceneManager.MarkSceneDirty(scene);
                transaction.NotUndoable("the bake");
                return new SuccessResponse("Baked the scene's NavMesh. Save the scene to keep it, and check the result with find_path.", new { asset = DataPath() });
            });
        }

        /// <summary>The window's Clear button is not used, because it would delete the file for good.</summary>
        public static SuccessResponse Clear()
        {
            Scene scene = RequireOneScene();
            string path = DataPath();
            if (path.Length == 0)
                throw new ToolException("not_found", "The scene has no baked NavMesh to clear.");

            return Transaction.Run("Clear NavMesh", _ =>
            {
                SetData(null, scene);
                return new SuccessResponse("Cleared the scene's NavMesh. Its file is kept for Undo, and manage_asset can delete it.", new { cleared = 1, files = new[] { path } });
            });
        }

        private static Scene RequireOneScene()
        {
            if (SceneBuilder.isRunning)
                throw new ToolException("bake_running", "The Navigation window is baking. Call again when it has finished.");
            if (Hierarchy.PrefabPath != null || OpenScenes.Loaded.Count != 1)
                throw new ToolException("unsupported", "Without the package com.unity.ai.navigation, this works on one scene. Close the other scenes and any open prefab.");

            Scene scene = SceneManager.GetActiveScene();
            return scene.path.Length > 0 ? scene : throw new ToolException("untitled_scene", "This scene has no file yet. Save it with manage_scene first.");
        }

        private static string DataPath()
        {
            using var settings = new SerializedObject(SceneBuilder.navMeshSettingsObject);
            return settings.FindProperty(DataField)!.objectReferenceValue is { } data && data != null ? AssetDatabase.GetAssetPath(data) : "";
        }

        private static void SetData(NavMeshData? data, Scene scene)
        {
            using var settings = new SerializedObject(SceneBuilder.navMeshSettingsObject);
            settings.FindProperty(DataField)!.objectReferenceValue = data;
            if (settings.ApplyModifiedProperties())
                EditorSceneManager.MarkSceneDirty(scene);
        }

        /// <summary>Unity replaces the file during the bake, so its bytes and its .meta are kept until the result is known.</summary>
        private static void KeepForRollback(string path, Transaction transaction)
        {
            string file = ProjectFolders.OnDisk(path);
            if (!File.Exists(file))
            {
                AssetFiles.DeleteOnRollback(path, transaction);
                return;
            }

            var copies = new[] { file, file + ".meta" }.Where(File.Exists).Select(each => (File: each, Bytes: File.ReadAllBytes(each))).ToList();
            transaction.OnRollback(() =>
            {
                Directory.CreateDirectory(Path.GetDirectoryName(file)!);
                copies.ForEach(copy => File.WriteAllBytes(copy.File, copy.Bytes));
                AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceUpdate);
            });
        }
    }
}
#endif
