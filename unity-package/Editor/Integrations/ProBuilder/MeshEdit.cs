#nullable enable
using System;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.ProBuilder;
using UnityEngine;
using UnityEngine.ProBuilder;

namespace UnityMcpNative.Modeling
{
    /// <summary>What every edit does before and after it changes a mesh, in the order of ProBuilder's own menu actions.</summary>
    internal static class MeshEdit
    {
        /// <summary>Runs the edit as one undo step. The edit returns its own fields for the reply, or null.</summary>
        public static SuccessResponse Run(ProBuilderMesh mesh, string undoName, Func<Transaction, object?> edit) => Transaction.Run(undoName, transaction =>
        {
            Begin(mesh, transaction);
            object? fields = edit(transaction);
            Finish(mesh);
            return Reply($"Changed '{Resolver.PathOf(mesh.gameObject)}'.", mesh, fields);
        });

        public static SuccessResponse Reply(string message, ProBuilderMesh mesh, object? fields)
        {
            JObject data = fields == null ? new JObject() : JObject.FromObject(fields);
            (data["faceCount"], data["vertexCount"]) = (mesh.faceCount, mesh.vertexCount);
            return new SuccessResponse(message, data);
        }

        /// <param name="what">Completes "ProBuilder could not …", with the remedy.</param>
        public static ToolException Failure(string what) => new ToolException("unity_refused", $"ProBuilder could not {what}");

        public static void Begin(ProBuilderMesh mesh, Transaction transaction)
        {
            string path = Resolver.PathOf(mesh.gameObject);
            Limits.RequireSmall(mesh.vertexCount, $"'{path}' has");
            if (EditorApplication.isPlaying && mesh.gameObject.isStatic)
                throw new ToolException("play_mode", $"'{path}' is static, so its mesh cannot change in Play mode. Stop playing with manage_editor first.");

            MeshRenderer renderer = mesh.GetComponent<MeshRenderer>()!;
            transaction.Record(mesh);
            transaction.Record(renderer);
            // ProBuilder resizes these if the user's preferences say so.
            foreach (Collider collider in PrimitiveCollidersOf(mesh))
                transaction.Record(collider);
            transaction.OnRollback(() => RebuildAfterUndo.Rebuild(mesh));

            if (renderer.sharedMaterials.Length == 0)
                renderer.sharedMaterial = BuiltinMaterials.defaultMaterial;
            SeparateFromCopies(mesh);
            // The indices of selected elements would be out of range after the edit.
            mesh.ClearSelection();
            // Edits expect Unity's mesh to have ProBuilder's vertices, which Optimize has merged.
            mesh.ToMesh();
            mesh.Refresh();
        }

        public static void Finish(ProBuilderMesh mesh)
        {
            if (mesh.faceCount == 0)
                throw Refusals.Invalid("That would leave the mesh with no faces, so nothing was changed. To delete the object, use manage_gameobject.");
            Limits.RequireSmall(mesh.vertexCount, "The result would have");
            Build(mesh);
            RebuildAfterUndo.Watch(mesh);
        }

        /// <summary>Makes the mesh that Unity draws and collides with from ProBuilder's data.</summary>
        public static void Build(ProBuilderMesh mesh)
        {
            MeshRenderer renderer = mesh.GetComponent<MeshRenderer>()!;
            int materials = renderer.sharedMaterials.Length;
            mesh.ToMesh();
            // ProBuilder 6 drops a material that no face uses, but keeps its submesh until the next build.
            if (renderer.sharedMaterials.Length != materials)
                mesh.ToMesh();
            mesh.Refresh();
            mesh.Optimize();
            ProBuilderEditor.Refresh();
        }

        public static Collider[] PrimitiveCollidersOf(ProBuilderMesh mesh) => mesh.GetComponents<Collider>().Where(collider => collider is not MeshCollider).ToArray();

        /// <summary>A duplicate draws the original's mesh until ProBuilder notices it, which may be after this call.</summary>
        private static void SeparateFromCopies(ProBuilderMesh mesh)
        {
            UnityEditor.ProBuilder.EditorUtility.SynchronizeWithMeshFilter(mesh);
#if PROBUILDER_5_1
            Mesh? drawn = mesh.GetComponent<MeshFilter>()!.sharedMesh;
            bool isShared = drawn != null && !UnityEditor.EditorUtility.IsPersistent(drawn) && Resources.FindObjectsOfTypeAll<ProBuilderMesh>()
                .Any(other => other != mesh && other.TryGetComponent(out MeshFilter filter) && filter.sharedMesh == drawn);
            if (isShared)
                mesh.MakeUnique();
#endif
        }
    }
}
