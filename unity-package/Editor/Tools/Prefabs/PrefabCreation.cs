#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Saves a GameObject as a prefab, and makes the GameObject an instance of that prefab.</summary>
    internal static class PrefabCreation
    {
        private const int MaxReferencesShown = 20;
        private const int MaxNesting = 100;

        [ToolAction(typeof(ManagePrefabs), "create_from_gameobject")]
        public static SuccessResponse FromGameObject(
            string prefab_path,
            [ToolParameter("For create_from_gameobject, it is the object to save.")] string? target = null,
            [ToolParameter("For create_from_gameobject, another word for target.")] string? name = null,
            [ToolParameter("Replace the prefab that is at the path.")] bool allow_overwrite = false,
            [ToolParameter("If this is false, an inactive target is refused.", Listed = false)] bool search_inactive = true,
            [ToolParameter("If the target belongs to a prefab instance, unpack that instance first.", Listed = false)] bool unlink_if_instance = false,
            [ToolParameter("Save a prefab instance as a variant of its prefab.", Listed = false)] bool as_variant = false)
        {
            GameObject source = Resolver.GameObject(target ?? name ?? throw Refusals.Invalid("create_from_gameobject needs a target: a GameObject's id, path or name."));
            if (target != null && name != null)
                throw Refusals.Invalid("create_from_gameobject takes target or name, not both. A prefab has the name of its file.");
            if (!search_inactive && !source.activeInHierarchy)
                throw new ToolException("not_found", $"'{Resolver.PathOf(source)}' is inactive. Leave search_inactive out to use it.");

            string path = AssetFiles.PathForNew(prefab_path, PrefabFiles.Extension);
            bool isReplaced = AssetFiles.IsOnDisk(path);
            if (isReplaced && !allow_overwrite)
                throw new ToolException("already_exists", $"'{path}' already exists. Choose another path, or replace it with allow_overwrite true.");
            RequireNotOpen(source, path);
            bool isUnlinked = MustUnlink(source, unlink_if_instance, as_variant);

            return Backups.KeepThen(path, () => Transaction.Run($"Create prefab {Path.GetFileNameWithoutExtension(path)}", transaction =>
            {
                // Unpack one level at a time, so that the prefabs nested below the object stay linked.
                for (int level = 0; level < MaxNesting && isUnlinked && PrefabUtility.IsPartOfPrefabInstance(source); level++)
                    PrefabUtility.UnpackPrefabInstance(PrefabUtility.GetOutermostPrefabInstanceRoot(source)!, PrefabUnpackMode.OutermostRoot, InteractionMode.UserAction);
                int materialsPersisted = SaveAndConnect(source, path, transaction);

                List<PropertyModification> kept = SceneReferences(source);
                string aside = kept.Count == 0 ? "" : $" A prefab cannot refer to objects in a scene: {kept.Count} such references (data.sceneReferences) are empty in it, and stay on this instance as overrides.";
                return new SuccessResponse($"Saved '{Resolver.PathOf(source)}' as {path}, and made it an instance of that.{aside}", new
                {
                    prefabPath = path,
                    instanceId = ObjectIds.Of(source),
                    instanceName = Resolver.Shortened(source.name),
                    wasUnlinked = isUnlinked,
                    wasReplaced = isReplaced,
                    componentCount = source.GetComponents<Component>().Length,
                    childCount = source.transform.childCount,
                    materialsPersisted,
                    sceneReferences = kept.Take(MaxReferencesShown).Select(change => new
                    {
                        component = change.target!.GetType().Name,
                        property = change.propertyPath,
                        value = Resolver.Describe(change.objectReference),
                    }),
                });
            }));
        }

        /// <summary>Replaces any prefab at the path. Returns the number of materials that were saved as assets.</summary>
        public static int SaveAndConnect(GameObject source, string path, Transaction transaction)
        {
            bool isReplaced = AssetFiles.IsOnDisk(path);
            AssetFiles.CreateFolder(AssetFiles.FolderOf(path), transaction);
            int materials = PersistMaterials(source, path, transaction);
            if (!isReplaced)
                AssetFiles.DeleteOnRollback(path, transaction);
            transaction.Touch(source);
            PrefabFiles.Save(source, path, connect: true);
            transaction.NotUndoable(isReplaced ? "the change to the prefab's file" : "the new file");
            return materials;
        }

        private static void RequireNotOpen(GameObject source, string path)
        {
            PrefabStage? stage = PrefabStageUtility.GetCurrentPrefabStage();
            if (stage != null && stage.prefabContentsRoot == source)
                throw new ToolException("prefab_open", $"That is the root of the open prefab {stage.assetPath}. Save it with save_prefab_stage, or copy it with manage_asset duplicate.");
            if (PrefabStages.Showing(path) != null)
                throw new ToolException("prefab_open", $"{path} is open, so it cannot be replaced. Call close_prefab_stage first.");
        }

        private static bool MustUnlink(GameObject source, bool mayUnlink, bool asVariant)
        {
            bool isInstance = PrefabUtility.IsPartOfPrefabInstance(source);
            if (asVariant && (mayUnlink || !PrefabUtility.IsOutermostPrefabInstanceRoot(source)))
                throw Refusals.Invalid("as_variant needs the outermost root of a prefab instance as its target, and does not go with unlink_if_instance.");
            if (isInstance && !mayUnlink && !asVariant)
            {
                throw new ToolException(
                    "prefab_instance",
                    $"'{Resolver.PathOf(source)}' belongs to an instance of {PrefabUtility.GetPrefabAssetPathOfNearestInstanceRoot(source)}. "
                    + "Give unlink_if_instance true to unpack the instance first, or as_variant true to save a variant.");
            }

            return isInstance && mayUnlink;
        }

        /// <summary>Saves the materials that exist only in the scene as assets, because the prefab would otherwise lose them.</summary>
        private static int PersistMaterials(GameObject source, string path, Transaction transaction)
        {
            static bool IsLoose(Material? material) => material != null && !EditorUtility.IsPersistent(material);
            var saved = new Dictionary<Material, Material>();
            Material AssetFor(Material loose)
            {
                if (!saved.ContainsKey(loose))
                {
                    string folder = AssetFiles.FolderOf(path) + "/Materials";
                    AssetFiles.CreateFolder(folder, transaction);
                    AssetFiles.Create(saved[loose] = new Material(loose), AssetDatabase.GenerateUniqueAssetPath($"{folder}/{Path.GetFileNameWithoutExtension(path)}.mat"), transaction);
                }

                return saved[loose];
            }

            IEnumerable<Renderer> renderers = Hierarchy.Walk(new[] { source }).SelectMany(node => node.Object.GetComponents<Renderer>());
            foreach (Renderer renderer in renderers.Where(renderer => renderer.sharedMaterials.Any(IsLoose)))
            {
                transaction.Record(renderer);
                renderer.sharedMaterials = Array.ConvertAll(renderer.sharedMaterials, material => IsLoose(material) ? AssetFor(material!) : material);
                if (PrefabUtility.IsPartOfPrefabInstance(renderer))
                    PrefabUtility.RecordPrefabInstancePropertyModifications(renderer);
            }

            return saved.Count;
        }

        private static List<PropertyModification> SceneReferences(GameObject instance) =>
            (PrefabUtility.GetPropertyModifications(instance) ?? Array.Empty<PropertyModification>())
            .Where(change => change.target != null && change.objectReference != null && !EditorUtility.IsPersistent(change.objectReference)).ToList();
    }
}
