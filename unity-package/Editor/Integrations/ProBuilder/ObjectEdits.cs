#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.ProBuilder;
using UnityEngine.ProBuilder.MeshOperations;

namespace UnityMcpNative.Modeling
{
    /// <summary>Turns ordinary meshes into ProBuilder's, and merges objects.</summary>
    internal static class ObjectEdits
    {
        [ToolAction(typeof(ManageProBuilder), "convert_to_probuilder", Undoable = true)]
        public static SuccessResponse Convert(MeshTarget which)
        {
            GameObject owner = which.Owner();
            if (owner.TryGetComponent(out ProBuilderMesh _))
                throw new ToolException("invalid_target", $"'{Resolver.PathOf(owner)}' is already a ProBuilder mesh.");
            return Transaction.Run("ProBuilderize", transaction =>
            {
                ProBuilderMesh mesh = Import(owner, transaction);
                return MeshEdit.Reply($"Converted '{Resolver.PathOf(owner)}'. The mesh that it had is unchanged.", mesh, null);
            });
        }

        [ToolAction(typeof(ManageProBuilder), "combine_meshes", Undoable = true, Description = "combine_meshes merges into the first of targets, and deletes the others.")]
        public static SuccessResponse Combine([ToolParameter("Two or more objects, each by id, path or name.", ShownAs = typeof(string[]))] JToken targets, SearchMethod? search_method = null) =>
            MergeInto(targets, search_method, null, convert: false);

        [ToolAction(typeof(ManageProBuilder), "merge_objects", Undoable = true, Description = "merge_objects does the same, and first converts ordinary meshes.")]
        public static SuccessResponse Merge(JToken targets, SearchMethod? search_method = null, string? name = null) => MergeInto(targets, search_method, name, convert: true);

        private static SuccessResponse MergeInto(JToken targets, SearchMethod? method, string? name, bool convert)
        {
            List<GameObject> owners = Values.Strings(targets, nameof(targets)).Select(target => Resolver.GameObject(target, method?.ToString())).Distinct().ToList();
            if (owners.Count < 2)
                throw Refusals.Invalid("'targets' must name at least two different objects.");
            GameObject first = owners[0];
            var donors = new HashSet<GameObject>(owners.Skip(1));
            Pivots.RequireVolume(first.transform);
            if (name != null)
                Refusals.RequireNotPrefabRoot(first, "renamed");
            foreach (GameObject donor in donors)
                RequireDeletable(donor, donors);

            return Transaction.Run("Merge Objects", transaction =>
            {
                List<ProBuilderMesh> meshes = owners.Select(owner => convert && !owner.TryGetComponent(out ProBuilderMesh _) ? Import(owner, transaction) : MeshTarget.MeshOf(owner)).ToList();
                // ProBuilder starts another object when the total reaches the limit, and not only above it.
                Limits.RequireSmall(meshes.Sum(mesh => (long)mesh.vertexCount) + 1, "The result would need room for");
                foreach (ProBuilderMesh mesh in meshes)
                {
                    MeshEdit.Begin(mesh, transaction);
                    // Unity turns the faces of a mirrored object around as it draws them, which ends with the merge.
                    if (IsMirrored(mesh.transform) != IsMirrored(first.transform))
                        mesh.faces.ToList().ForEach(face => face.Reverse());
                }

                if (CombineMeshes.Combine(meshes, meshes[0]) is not { Count: 1 })
                    throw MeshEdit.Failure("merge those objects into one. read_console may say why.");
                // Editing either of these in the Inspector would replace the merged mesh with the first shape alone.
                foreach (Component recipe in first.GetComponents<Component>().Where(IsRecipe))
                    transaction.Destroy(recipe);
                foreach (GameObject donor in donors.Where(donor => donor != null))
                    transaction.Destroy(donor);
                if (name != null)
                {
                    transaction.Record(first);
                    first.name = name;
                }

                MeshEdit.Finish(meshes[0]);
                var fields = new { targetName = Resolver.Shortened(first.name), instanceId = ObjectIds.Of(first) };
                return MeshEdit.Reply($"Merged {donors.Count} into '{Resolver.PathOf(first)}', and deleted them with their other components.", meshes[0], fields);
            });
        }

        private static bool IsRecipe(Component component) => component != null && (component is PolyShape || component.GetType().FullName == "UnityEngine.ProBuilder.Shapes.ProBuilderShape");

        private static bool IsMirrored(Transform? transform)
        {
            bool isMirrored = false;
            for (; transform != null; transform = transform.parent)
                isMirrored ^= transform.localScale.x * transform.localScale.y * transform.localScale.z < 0;
            return isMirrored;
        }

        private static void RequireDeletable(GameObject donor, HashSet<GameObject> donors)
        {
            string path = Resolver.PathOf(donor);
            Refusals.RequireNotPrefabRoot(donor, "merged into another object");
            if (Hierarchy.Children(donor).FirstOrDefault(child => !donors.Contains(child)) is { } kept)
                throw new ToolException("in_use", $"Merging deletes '{path}', and with it its child '{Resolver.Shortened(kept.name)}'. Put it first in targets, or give the child another parent.");
            if (PrefabUtility.IsPartOfPrefabInstance(donor) && PrefabUtility.GetOutermostPrefabInstanceRoot(donor) != donor)
                throw new ToolException("invalid_target", $"'{path}' is inside a prefab instance. Merge it in the prefab, or unpack the instance first.");
        }

        private static ProBuilderMesh Import(GameObject owner, Transaction transaction)
        {
            string path = Resolver.PathOf(owner);
            if (!owner.TryGetComponent(out MeshFilter filter) || filter.sharedMesh is not { } source || source == null || !owner.TryGetComponent(out MeshRenderer renderer))
                throw new ToolException("invalid_target", $"'{path}' needs a MeshFilter with a mesh, and a MeshRenderer. In a model, those are often on a child.");
            if (EditorApplication.isPlaying)
                throw new ToolException("play_mode", "Unity hides most meshes' data in Play mode. Stop playing with manage_editor, and call again.");
            Limits.RequireSmall(source.vertexCount, $"'{path}' has");

            transaction.Record(filter);
            transaction.Record(renderer);
            foreach (Collider collider in owner.GetComponents<Collider>())
                transaction.Record(collider);
            if (renderer.sharedMaterials.Length == 0)
                renderer.sharedMaterial = BuiltinMaterials.defaultMaterial;
            // On an inactive object, the new component would adopt the filter's mesh and overwrite it, even if that is an asset.
            filter.sharedMesh = null;

            ProBuilderMesh mesh = Undo.AddComponent<ProBuilderMesh>(owner) ?? throw Refusals.ByUnity($"add a ProBuilderMesh to '{path}'");
            transaction.Touch(mesh);
            try
            {
                new MeshImporter(source, renderer.sharedMaterials, mesh).Import();
            }
            catch (NotSupportedException)
            {
                throw new ToolException("unsupported_type", $"The mesh of '{path}' has lines or points, and ProBuilder takes only triangles and quads.");
            }

            MeshEdit.Finish(mesh);
            return mesh;
        }
    }
}
