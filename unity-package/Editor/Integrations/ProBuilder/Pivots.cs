#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEditor.ProBuilder;
using UnityEngine;
using UnityEngine.ProBuilder;

namespace UnityMcpNative.Modeling
{
    /// <summary>
    /// Changes an object's transform while its mesh, children and colliders stay where they are. ProBuilder's own methods
    /// leave the last two behind.
    /// </summary>
    internal static class Pivots
    {
        [ToolAction(typeof(ManageProBuilder), "center_pivot", Undoable = true)]
        public static SuccessResponse Center(MeshTarget which)
        {
            Topology shape = which.Read();
            return MoveTo(shape.Mesh, MeshInfo.BoundsOf(shape).center);
        }

        [ToolAction(typeof(ManageProBuilder), "set_pivot", Undoable = true)]
        public static SuccessResponse Set(MeshTarget which, JToken position)
        {
            ProBuilderMesh mesh = which.Read().Mesh;
            RequireVolume(mesh.transform);
            return MoveTo(mesh, mesh.transform.InverseTransformPoint(Limits.Point(position, nameof(position))));
        }

        [ToolAction(typeof(ManageProBuilder), "freeze_transform", Undoable = true, Description = "freeze_transform bakes the local position, rotation and scale into the mesh.")]
        public static SuccessResponse Freeze(MeshTarget which)
        {
            ProBuilderMesh mesh = which.Read().Mesh;
            Transform own = mesh.transform;
            RequireVolume(own);
            (Vector3 shift, Quaternion turn, Vector3 scale) = (own.localPosition, own.localRotation, own.localScale);
            List<Transform> children = ChildrenOf(own);
            bool isUniform = scale.x == scale.y && scale.y == scale.z;
            if (!isUniform && children.FirstOrDefault(child => Mathf.Abs(child.localRotation.w) < 1) is { } skewed)
                throw Refusals.Invalid($"'{Resolver.PathOf(skewed.gameObject)}' is rotated inside an uneven scale, so it could not keep its shape. Give it another parent first.");

            Vector3 Baked(Vector3 point) => shift + (turn * Vector3.Scale(point, scale));
            return MeshEdit.Run(mesh, "Freeze Transform", transaction =>
            {
                mesh.positions = mesh.positions.Select(Baked).ToArray();
                foreach (Face face in mesh.faces)
                {
                    // Automatic UVs follow the positions, so the textures would shift.
                    face.manualUV = true;
                    if (scale.x * scale.y * scale.z < 0)
                        face.Reverse();
                }

                transaction.Record(own);
                (own.localPosition, own.localRotation, own.localScale) = (Vector3.zero, Quaternion.identity, Vector3.one);
                foreach (Transform child in children)
                {
                    transaction.Record(child);
                    (child.localPosition, child.localRotation, child.localScale) = (Baked(child.localPosition), turn * child.localRotation, Vector3.Scale(child.localScale, scale));
                }

                if (MeshEdit.PrimitiveCollidersOf(mesh).Length > 0)
                {
                    mesh.ToMesh();
                    mesh.RebuildColliders();
                    transaction.Note("Its colliders were fitted to the mesh's new bounds.");
                }

                return null;
            });
        }

        /// <summary>A point of the world has no place in an object that is scaled to nothing.</summary>
        public static void RequireVolume(Transform transform)
        {
            Vector3 scale = transform.lossyScale;
            if (scale.x == 0 || scale.y == 0 || scale.z == 0)
                throw Refusals.Invalid($"'{Resolver.PathOf(transform.gameObject)}' has a scale of 0 along an axis. Give it another scale first.");
        }

        private static List<Transform> ChildrenOf(Transform parent) => Enumerable.Range(0, parent.childCount).Select(parent.GetChild).ToList();

        private static SuccessResponse MoveTo(ProBuilderMesh mesh, Vector3 local) => MeshEdit.Run(mesh, "Set Pivot", transaction =>
        {
            Transform own = mesh.transform;
            transaction.Record(own);
            own.position = own.TransformPoint(local);
            mesh.positions = mesh.positions.Select(point => point - local).ToArray();
            foreach (Transform child in ChildrenOf(own))
            {
                transaction.Record(child);
                child.localPosition -= local;
            }

            foreach (Collider collider in MeshEdit.PrimitiveCollidersOf(mesh))
            {
                using var serialized = new SerializedObject(collider);
                if (serialized.FindProperty("m_Center") is { } center)
                    center.vector3Value -= local;
                serialized.ApplyModifiedPropertiesWithoutUndo();
            }

            return new { newPosition = MeshInfo.Show(own.position) };
        });
    }
}
