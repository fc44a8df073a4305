#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEngine;
using UnityEngine.ProBuilder;
using UnityEngine.ProBuilder.MeshOperations;

namespace UnityMcpNative.Modeling
{
    internal static class FaceEdits
    {
        /// <summary>A corner moves this many times the distance only where faces meet at about a degree.</summary>
        private const float MaxStretch = 100;

        [ToolAction(typeof(ManageProBuilder), "extrude_faces", Undoable = true)]
        public static SuccessResponse Extrude(
            MeshTarget which,
            [ToolParameter("Faces by index. The default is all of them.")] int[]? face_indices = null,
            [ToolParameter("How far to extrude. A negative number goes inwards.")] float distance = 0.5f,
            [ToolParameter("FaceNormal, VertexNormal or IndividualFaces.")] string method = "FaceNormal")
        {
            Topology shape = which.Read();
            Face[] faces = shape.FacesAt(face_indices);
            ExtrudeMethod how = Values.To<ExtrudeMethod>(method, nameof(method));
            Limits.Signed(distance, nameof(distance));
            return MeshEdit.Run(shape.Mesh, "Extrude Faces", _ =>
            {
                Vector3[] before = shape.Mesh.positions.ToArray();
                shape.Mesh.Extrude(faces, how, distance);

                // FaceNormal divides by the cosine between a corner's normal and a face's, which can be zero.
                float reach = MaxStretch * (Mathf.Abs(distance) + Limits.MinLength);
                if (!before.Zip(shape.Mesh.positions, (from, to) => (to - from).magnitude).All(moved => moved <= reach))
                    throw MeshEdit.Failure("extrude those faces together, because some lie back to back. Use the method VertexNormal or IndividualFaces.");
                SplitPartedCorners(shape.Mesh);
                return new { facesExtruded = faces.Length };
            });
        }

        [ToolAction(typeof(ManageProBuilder), "subdivide", Undoable = true)]
        public static SuccessResponse Subdivide(MeshTarget which, int[]? face_indices = null)
        {
            Topology shape = which.Read();
            Face[] faces = shape.FacesAt(face_indices);
            // Each corner of a face becomes a quad.
            Limits.RequireSmall(shape.Positions.Count + (3L * faces.Sum(face => face.edges.Count)), "The result would have");
            return MeshEdit.Run(shape.Mesh, "Subdivide Faces", _ =>
                shape.Mesh.Connect(faces) is { Length: > 0 } ? null : throw MeshEdit.Failure("subdivide those faces. validate_mesh may say why."));
        }

        [ToolAction(typeof(ManageProBuilder), "delete_faces", Undoable = true)]
        public static SuccessResponse Delete(MeshTarget which, int[] face_indices)
        {
            Topology shape = which.Read();
            int[] indices = Topology.Checked(face_indices, shape.Faces.Count, nameof(face_indices));
            if (indices.Length == shape.Faces.Count)
                throw Refusals.Invalid("A mesh must keep at least one face. To delete the object, use manage_gameobject.");
            return MeshEdit.Run(shape.Mesh, "Delete Faces", _ =>
            {
                shape.Mesh.DeleteFaces(indices);
                return new { facesDeleted = indices.Length };
            });
        }

        [ToolAction(typeof(ManageProBuilder), "detach_faces", Undoable = true, Description = "detach_faces adds loose copies of faces to the same mesh.")]
        public static SuccessResponse Detach(MeshTarget which, int[]? face_indices = null, [ToolParameter("Delete the faces that were copied.")] bool delete_source_faces = false)
        {
            Topology shape = which.Read();
            Face[] faces = shape.FacesAt(face_indices);
            return MeshEdit.Run(shape.Mesh, "Detach Faces", _ => new { detachedCount = shape.Mesh.DetachFaces(faces, delete_source_faces).Count });
        }

        [ToolAction(typeof(ManageProBuilder), "flip_normals", Undoable = true)]
        public static SuccessResponse Flip(MeshTarget which, int[]? face_indices = null)
        {
            Topology shape = which.Read();
            Face[] faces = shape.FacesAt(face_indices);
            return MeshEdit.Run(shape.Mesh, "Flip Face Normals", _ =>
            {
                foreach (Face face in faces)
                    face.Reverse();
                return new { facesFlipped = faces.Length };
            });
        }

        [ToolAction(typeof(ManageProBuilder), "duplicate_and_flip", Undoable = true, Description = "duplicate_and_flip makes faces visible from both sides.")]
        public static SuccessResponse DuplicateAndFlip(MeshTarget which, int[]? face_indices = null)
        {
            Topology shape = which.Read();
            Face[] faces = shape.FacesAt(face_indices);
            return MeshEdit.Run(shape.Mesh, "Duplicate and Flip Faces", _ =>
            {
                shape.Mesh.DuplicateAndFlip(faces);
                return new { facesDuplicated = faces.Length };
            });
        }

        [ToolAction(typeof(ManageProBuilder), "merge_faces", Undoable = true)]
        public static SuccessResponse Merge(MeshTarget which, int[]? face_indices = null)
        {
            Topology shape = which.Read();
            Face[] faces = shape.FacesAt(face_indices);
            if (faces.Length < 2)
                throw Refusals.Invalid("merge_faces needs at least two faces.");
            // ProBuilder's later edits walk around a face's outline, and fail on a face that has none.
            var merged = new HashSet<Face>(faces);
            if (faces.SelectMany(face => face.edges).All(edge => shape.SidesOf(edge).Count(side => merged.Contains(side.Face)) > 1))
                throw Refusals.Invalid("Those faces form a closed surface, which cannot be one face. Name fewer in face_indices.");

            return MeshEdit.Run(shape.Mesh, "Merge Faces", _ =>
            {
                Face face = MergeElements.Merge(shape.Mesh, faces);
                return new { facesMerged = faces.Length, faceIndex = shape.Mesh.faces.IndexOf(face) };
            });
        }

        /// <summary>
        /// ProBuilder makes new corners only along the outline of the extruded faces. If a face that stays touches a corner inside it,
        /// as a back side does, vertices that are now apart would still count as one corner, and later edits would move them together.
        /// </summary>
        private static void SplitPartedCorners(ProBuilderMesh mesh)
        {
            IList<Vector3> positions = mesh.positions;
            List<SharedVertex> corners = mesh.sharedVertices
                .SelectMany(corner => corner.GroupBy(vertex => corner.First(other => (positions[other] - positions[vertex]).magnitude < Limits.MinLength)))
                .Select(together => new SharedVertex(together)).ToList();
            if (corners.Count != mesh.sharedVertices.Count)
                mesh.sharedVertices = corners;
        }
    }
}
