#nullable enable
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityMcpNative
{
    /// <summary>The objects that the Hierarchy window shows: the open prefab's, or else those of every loaded scene.</summary>
    internal static class Hierarchy
    {
        private static Scene dontDestroyOnLoadScene;
        private static (GameObject Root, string Path)? loadedPrefab;

        /// <summary>A phrase that completes "in …" in a message.</summary>
        public static string Place => PrefabPath is { } path ? $"the open prefab {path}" : "the loaded scenes";

        public static string? PrefabPath => loadedPrefab?.Path ?? (Stage == null ? null : Stage.assetPath);

        public static GameObject? PrefabRoot => loadedPrefab?.Root ?? (Stage == null ? null : Stage.prefabContentsRoot);

        private static PrefabStage? Stage => PrefabStageUtility.GetCurrentPrefabStage();

        public static GameObject? GameObjectOf(Object target) => target is Component component ? component.gameObject : target as GameObject;

        /// <summary>
        /// Returns the scene that the object is saved in, or null for an asset. Render settings belong to the active scene,
        /// because a caller can name no others.
        /// </summary>
        public static Scene? SceneOf(Object target) =>
            target is RenderSettings ? SceneManager.GetActiveScene()
            : GameObjectOf(target) is { } owner && owner != null && owner.scene.IsValid() ? owner.scene
            : (Scene?)null;

        /// <summary>Runs the work as if the prefab's loaded contents were open in Prefab Mode.</summary>
        public static T InPrefab<T>(GameObject root, string path, System.Func<T> work)
        {
            loadedPrefab = (root, path);
            try
            {
                return work();
            }
            finally
            {
                loadedPrefab = null;
            }
        }

        public static IEnumerable<Scene> Scenes()
        {
            if (PrefabRoot is { } root)
                return new[] { root.scene };
            return EditorApplication.isPlaying ? OpenScenes.Loaded.Append(DontDestroyOnLoadScene()) : OpenScenes.Loaded;
        }

        /// <summary>Leaves out the environment objects in a prefab stage's scene, because they are not part of the prefab.</summary>
        public static IEnumerable<GameObject> Roots() =>
            PrefabRoot is { } root ? new[] { root } : Scenes().SelectMany(scene => scene.GetRootGameObjects());

        /// <summary>
        /// Returns null for the open prefab's root. Unity can put that root under objects that are not part of the prefab, such
        /// as a UI prefab's "Canvas (Environment)".
        /// </summary>
        public static Transform? ParentOf(Transform child)
        {
            Transform? parent = child.parent;
            return parent == null || child.gameObject == PrefabRoot ? null : parent;
        }

        /// <summary>Returns true if the object is in the open prefab's scene but is not part of the prefab.</summary>
        public static bool IsPrefabEnvironment(GameObject gameObject) => PrefabRoot is { } root && gameObject.scene == root.scene && !gameObject.transform.IsChildOf(root.transform);

        /// <summary>Returns every such component, active or not, in the open prefab or else in the loaded scenes.</summary>
        public static List<T> Components<T>() where T : Component => Walk(Roots()).SelectMany(node => node.Object.GetComponents<T>()).ToList();

        public static IEnumerable<GameObject> Children(GameObject parent)
        {
            Transform transform = parent.transform;
            for (int index = 0; index < transform.childCount; index++)
                yield return transform.GetChild(index).gameObject;
        }

        /// <summary>Lists each object before its children, with the roots at depth 0. It does not recurse, so any depth is safe.</summary>
        public static IEnumerable<(GameObject Object, int Depth)> Walk(IEnumerable<GameObject> roots, int levels = int.MaxValue, int childrenEach = int.MaxValue)
        {
            var pending = new Stack<(GameObject Object, int Depth)>();
            foreach (GameObject root in roots)
            {
                pending.Push((root, 0));
                while (pending.Count > 0)
                {
                    (GameObject next, int depth) = pending.Pop();
                    yield return (next, depth);
                    if (depth + 1 >= levels)
                        continue;

                    Transform transform = next.transform;
                    for (int index = System.Math.Min(transform.childCount, childrenEach) - 1; index >= 0; index--)
                        pending.Push((transform.GetChild(index).gameObject, depth + 1));
                }
            }
        }

        /// <summary>SceneManager does not list the DontDestroyOnLoad scene, so a temporary object is moved there to find it.</summary>
        private static Scene DontDestroyOnLoadScene()
        {
            if (!dontDestroyOnLoadScene.IsValid())
            {
                var probe = new GameObject();
                Object.DontDestroyOnLoad(probe);
                dontDestroyOnLoadScene = probe.scene;
                Object.DestroyImmediate(probe);
            }

            return dontDestroyOnLoadScene;
        }
    }
}
