#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.ProBuilder;

namespace UnityMcpNative.Modeling
{
    /// <summary>The edits that change how faces look, and not their shape.</summary>
    internal static class SurfaceEdits
    {
        /// <summary>ProBuilder 5 treats the groups just above this one as hard.</summary>
        private const int MaxSmoothingGroup = 24;

        [ToolAction(typeof(ManageProBuilder), "set_face_material", Undoable = true)]
        public static SuccessResponse SetMaterial(MeshTarget which, [ToolParameter("The material's path.")] string material_path, int[]? face_indices = null)
        {
            Topology shape = which.Read();
            Face[] faces = shape.FacesAt(face_indices);
            Material material = Resolver.Asset<Material>(material_path);
            return MeshEdit.Run(shape.Mesh, "Set Face Material", _ =>
            {
                shape.Mesh.SetMaterial(faces, material);
                return new { facesModified = faces.Length };
            });
        }

        [ToolAction(typeof(ManageProBuilder), "set_face_color", Undoable = true)]
        public static SuccessResponse SetColor(
            MeshTarget which,
            [ToolParameter("The vertex colour, such as [1, 0, 0].", ShownAs = typeof(double[]))] JToken color,
            int[]? face_indices = null,
            [ToolParameter("Keep Unity's default material, although it does not show vertex colours.")] bool skip_material_swap = false)
        {
            Topology shape = which.Read();
            Face[] faces = shape.FacesAt(face_indices);
            Color given = Values.Color(color, nameof(color));
            // Unity does not convert vertex colours, so ProBuilder's palette does this too.
            Color stored = PlayerSettings.colorSpace == ColorSpace.Linear ? given.linear : given;
            return MeshEdit.Run(shape.Mesh, "Set Face Color", transaction =>
            {
                foreach (Face face in faces)
                    shape.Mesh.SetFaceColor(face, stored);
                if (!skip_material_swap)
                    ShowVertexColors(shape.Mesh, faces, transaction);
                return new { facesModified = faces.Length };
            });
        }

        [ToolAction(typeof(ManageProBuilder), "set_face_uvs", Undoable = true)]
        public static SuccessResponse SetUvs(
            MeshTarget which,
            int[]? face_indices = null,
            [ToolParameter("The tiling, as [u, v].", ShownAs = typeof(double[]))] JToken? scale = null,
            JToken? offset = null,
            JToken? rotation = null,
            [ToolParameter("Mirror the texture horizontally.")] bool? flip_u = null,
            [ToolParameter("Mirror the texture vertically.")] bool? flip_v = null)
        {
            if (scale == null && offset == null && rotation == null && flip_u == null && flip_v == null)
                throw Refusals.Invalid("Give at least one of scale, offset, rotation, flip_u and flip_v.");
            Topology shape = which.Read();
            Face[] faces = shape.FacesAt(face_indices);
            (Vector2? tiling, Vector2? shift) = (Pair(scale, nameof(scale)), Pair(offset, nameof(offset)));
            float? degrees = rotation == null ? (float?)null : Limits.Signed(Values.To<float>(Values.Unquoted(rotation) is JArray { Count: 1 } one ? one[0] : rotation, nameof(rotation)), nameof(rotation));
            var groupsOfOthers = new HashSet<int>(shape.Faces.Except(faces).Select(face => face.textureGroup));

            return MeshEdit.Run(shape.Mesh, "Set Face UVs", transaction =>
            {
                if (faces.Any(face => face.manualUV))
                    transaction.Note("Faces that had manual UVs now have automatic ones, because only those have these settings.");
                foreach (Face face in faces)
                {
                    AutoUnwrapSettings uv = face.uv;
                    (uv.scale, uv.offset, uv.rotation) = (tiling ?? uv.scale, shift ?? uv.offset, degrees ?? uv.rotation);
                    (uv.flipU, uv.flipV) = (flip_u ?? uv.flipU, flip_v ?? uv.flipV);
                    (face.uv, face.manualUV) = (uv, false);
                    // A texture group is unwrapped with the settings of its first face.
                    if (face.textureGroup > 0 && groupsOfOthers.Contains(face.textureGroup))
                        face.textureGroup = -1;
                }

                return new { facesModified = faces.Length };
            });
        }

        [ToolAction(typeof(ManageProBuilder), "set_smoothing", Undoable = true)]
        public static SuccessResponse SetSmoothing(MeshTarget which, int[]? face_indices = null, [ToolParameter("Faces of one group, 1 to 24, are shaded as one surface. 0 gives hard edges.")] int smoothing_group = 0)
        {
            Topology shape = which.Read();
            Face[] faces = shape.FacesAt(face_indices);
            Ranges.Within(smoothing_group, nameof(smoothing_group), 0, MaxSmoothingGroup);
            return MeshEdit.Run(shape.Mesh, "Set Smoothing Group", _ =>
            {
                foreach (Face face in faces)
                    face.smoothingGroup = smoothing_group;
                return new { facesModified = faces.Length };
            });
        }

        [ToolAction(typeof(ManageProBuilder), "auto_smooth", Undoable = true)]
        public static SuccessResponse AutoSmooth(MeshTarget which, int[]? face_indices = null, [ToolParameter("Smooth the edges that bend by fewer degrees. A right angle always stays hard.")] float angle_threshold = 30)
        {
            Topology shape = which.Read();
            Face[] faces = shape.FacesAt(face_indices);
            Ranges.Within(angle_threshold, nameof(angle_threshold), 0, 180);
            return MeshEdit.Run(shape.Mesh, "Smooth Faces", _ =>
            {
                // ProBuilder compares its cached normals, which are equal across every edge that is already smooth.
                foreach (Face face in faces)
                    face.smoothingGroup = 0;
                shape.Mesh.Refresh();
                Smoothing.ApplySmoothingGroups(shape.Mesh, faces, angle_threshold);
                return new { facesSmoothed = faces.Count(face => face.smoothingGroup > 0) };
            });
        }

        private static Vector2? Pair(JToken? value, string argument)
        {
            if (value == null)
                return null;
            Vector2 pair = Values.To<Vector2>(value, argument);
            return new Vector2(Limits.Signed(pair.x, argument), Limits.Signed(pair.y, argument));
        }

        /// <summary>Replaces only materials that came with Unity or a package. The project's own are the user's choice.</summary>
        private static void ShowVertexColors(ProBuilderMesh mesh, Face[] faces, Transaction transaction)
        {
            Material?[] materials = mesh.GetComponent<MeshRenderer>()!.sharedMaterials;
            Material showing = BuiltinMaterials.defaultMaterial;
            foreach (var users in faces.GroupBy(face => Mathf.Clamp(face.submeshIndex, 0, materials.Length - 1)).Where(users => materials[users.Key] != showing).ToList())
            {
                Material? material = materials[users.Key];
                if (material == null || (AssetDatabase.GetAssetPath(material) is { Length: > 0 } path && AssetFiles.ObstacleTo(path) != null))
                {
                    mesh.SetMaterial(users, showing);
                    transaction.Note("Faces that had a default material now have ProBuilder's, which shows vertex colours.");
                }
                else
                {
                    transaction.Note($"The colour shows only if the shader of '{Resolver.Shortened(material.name)}' uses vertex colours.");
                }
            }
        }
    }
}
