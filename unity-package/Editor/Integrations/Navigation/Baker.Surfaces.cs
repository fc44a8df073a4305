#nullable enable
#if HAS_AI_NAVIGATION
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using Unity.AI.Navigation;
using Unity.AI.Navigation.Editor;
using UnityEditor;
using UnityEngine;
using UnityEngine.AI;

namespace UnityMcpNative.Navigation
{
    /// <summary>
    /// Bakes the AI Navigation package's surfaces. The Inspector's own code is not used, because it deletes the old asset for
    /// good before it writes the new one, even if the new NavMesh is empty.
    /// </summary>
    internal static class Baker
    {
        private static readonly HashSet<NavMeshSurface> Changed = new HashSet<NavMeshSurface>();

        public static SuccessResponse Bake(string? target, JObject properties)
        {
            var temporary = new List<NavMeshData>();
            try
            {
                return Transaction.Run("Bake NavMesh", transaction =>
                {
                    List<NavMeshSurface> surfaces = Named(target) is { Count: > 0 } found ? found : new List<NavMeshSurface> { Add(target, transaction) };
                    Record(surfaces, transaction);
                    foreach (NavMeshSurface surface in surfaces)
                    {
                        Properties.Write(surface, properties, transaction);
                        if (NavMesh.GetSettingsByID(surface.agentTypeID).agentTypeID == -1)
                            throw new ToolException("invalid_value", $"The surface of '{Resolver.PathOf(surface.gameObject)}' has an agentTypeID that does not exist. get_state lists the agent types.");
                    }

                    // No file is written until every surface has been built.
                    var built = surfaces.ConvertAll(surface => (Surface: surface, Data: Build(surface, temporary)));
                    built.ForEach(each => NavMeshAssets.Store(each.Surface, each.Data, transaction, temporary));
                    surfaces.ForEach(Reload);
                    return Reply($"Baked {surfaces.Count} of the NavMesh surfaces. Save the scene to keep them, and check the result with find_path.", surfaces);
                });
            }
            finally
            {
                temporary.FindAll(data => data != null && !EditorUtility.IsPersistent(data)).ForEach(Object.DestroyImmediate);
            }
        }

        public static SuccessResponse Clear(string? target) => Transaction.Run("Clear NavMesh", transaction =>
        {
            List<NavMeshSurface> surfaces = Named(target).FindAll(surface => surface.navMeshData != null);
            if (surfaces.Count == 0)
                throw new ToolException("not_found", "There is no baked NavMeshSurface to clear. get_state lists the surfaces.");

            List<string> files = surfaces.Select(surface => AssetDatabase.GetAssetPath(surface.navMeshData)).Where(path => path.Length > 0).ToList();
            Record(surfaces, transaction);
            foreach (NavMeshSurface surface in surfaces)
            {
                surface.navMeshData = null;
                Reload(surface);
            }

            return new SuccessResponse($"Cleared {surfaces.Count} of the NavMesh surfaces. Their files are kept for Undo, and manage_asset can delete them.", new { cleared = surfaces.Count, files });
        });

        public static List<Component> Sources() => Hierarchy.Components<NavMeshSurface>().ToList<Component>();

        public static JToken Describe(Component source)
        {
            var surface = (NavMeshSurface)source;
            return new JObject
            {
                ["path"] = Resolver.PathOf(surface.gameObject),
                ["instanceID"] = ObjectIds.Of(surface.gameObject),
                ["active"] = surface.isActiveAndEnabled,
                ["agentTypeID"] = surface.agentTypeID,
                ["collectObjects"] = surface.collectObjects.ToString(),
                ["useGeometry"] = surface.useGeometry.ToString(),
                ["layerMask"] = surface.layerMask.value,
                ["baked"] = surface.navMeshData != null,
                ["asset"] = surface.navMeshData == null ? "" : AssetDatabase.GetAssetPath(surface.navMeshData),
            };
        }

        /// <summary>What a surface has loaded can be out of date after a move or an undo, until the Editor next updates navigation.</summary>
        public static void Reload()
        {
            if (!EditorApplication.isPlaying)
                Named(null).ForEach(Reload);
        }

        /// <summary>Undo puts a surface's reference back, but the surface would keep the other NavMesh loaded.</summary>
        private static void ReloadChanged()
        {
            Changed.RemoveWhere(surface => surface == null);
            if (!EditorApplication.isPlaying)
                Changed.ToList().ForEach(Reload);
        }

        private static void Reload(NavMeshSurface surface)
        {
            if (surface == null)
                return;

            surface.RemoveData();
            if (surface.isActiveAndEnabled)
                surface.AddData();
        }

        private static List<NavMeshSurface> Named(string? target) => target == null
            ? Sources().Cast<NavMeshSurface>().Where(surface => surface.isActiveAndEnabled).ToList()
            : Resolver.GameObject(target).GetComponents<NavMeshSurface>().ToList();

        private static NavMeshSurface Add(string? target, Transaction transaction)
        {
            GameObject? owner = target == null ? Hierarchy.PrefabRoot : Resolver.GameObject(target);
            if (owner == null)
                transaction.Created(owner = new GameObject("NavMesh Surface"));

            transaction.Note($"Added a NavMeshSurface to '{Resolver.PathOf(owner)}'.");
            return ComponentEdits.Add<NavMeshSurface>(owner, transaction);
        }

        private static void Record(List<NavMeshSurface> surfaces, Transaction transaction)
        {
            if (surfaces.Exists(NavMeshAssetManager.instance.IsSurfaceBaking))
                throw new ToolException("bake_running", "The Inspector is baking this surface. Call again when it has finished.");

            Changed.UnionWith(surfaces);
            Undo.undoRedoPerformed -= ReloadChanged;
            Undo.undoRedoPerformed += ReloadChanged;
            surfaces.ForEach(transaction.Record);
            transaction.OnRollback(() => surfaces.ForEach(Reload));
        }

        /// <summary>Returns the new data, and leaves the surface with its old data and with nothing loaded.</summary>
        private static NavMeshData Build(NavMeshSurface surface, List<NavMeshData> temporary)
        {
            NavMeshData? old = surface.navMeshData;

            // A bake from colliders must see the transforms that have just changed.
            Physics.SyncTransforms();
            surface.BuildNavMesh();
            NavMeshData? built = surface.navMeshData;
            surface.RemoveData();
            surface.navMeshData = old;
            if (built == null || built == old)
                throw Refusals.ByUnity($"bake the surface of '{Resolver.PathOf(surface.gameObject)}'");

            temporary.Add(built);
            using var stored = new SerializedObject(built);
            return stored.FindProperty("m_NavMeshTiles") is { arraySize: 0 }
                ? throw new ToolException("bake_failed", $"The surface of '{Resolver.PathOf(surface.gameObject)}' found nothing to walk on, so nothing was changed. Check its collectObjects, layerMask and useGeometry, and that the ground is wider than the agent.")
                : built;
        }

        private static SuccessResponse Reply(string message, List<NavMeshSurface> surfaces) =>
            new SuccessResponse(message, new { surfaces = Page.Of(surfaces, null, null, Describe).Items, total = surfaces.Count });
    }
}
#endif
