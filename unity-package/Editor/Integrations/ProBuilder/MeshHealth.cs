#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEngine.ProBuilder;
using UnityEngine.ProBuilder.MeshOperations;

namespace UnityMcpNative.Modeling
{
    internal static class MeshHealth
    {
        [ToolAction(typeof(ManageProBuilder), "validate_mesh", ReadOnly = true)]
        public static SuccessResponse Validate(MeshTarget which)
        {
            Topology shape = which.Read();
            (int degenerate, int unused) = (DegenerateTriangles(shape), UnusedVertices(shape));
            var issues = new List<string>();
            if (degenerate > 0)
                issues.Add($"Triangles with no area: {degenerate}.");
            if (unused > 0)
                issues.Add($"Vertices that no face uses: {unused}.");

            int open = shape.Edges.Count(edge => shape.SidesOf(edge).Count == 1);
            var fields = new { healthy = issues.Count == 0, degenerateTriangles = degenerate, unusedVertices = unused, openEdges = open, issues };
            return MeshEdit.Reply(issues.Count == 0 ? "The mesh is healthy." : "The mesh has faults, which repair_mesh removes.", shape.Mesh, fields);
        }

        [ToolAction(typeof(ManageProBuilder), "repair_mesh", Undoable = true)]
        public static SuccessResponse Repair(MeshTarget which)
        {
            Topology shape = which.Read();
            ProBuilderMesh mesh = shape.Mesh;
            if (DegenerateTriangles(shape) == 0 && UnusedVertices(shape) == 0)
                return MeshEdit.Reply("The mesh is healthy, so nothing was changed.", mesh, new { degenerateTrianglesRemoved = 0, verticesRemoved = 0 });

            return MeshEdit.Run(mesh, "Repair Mesh", _ =>
            {
                (int triangles, int vertices) = (mesh.triangleCount, mesh.vertexCount);
                // This also removes the unused vertices.
                MeshValidation.RemoveDegenerateTriangles(mesh);
                return new { degenerateTrianglesRemoved = triangles - mesh.triangleCount, verticesRemoved = vertices - mesh.vertexCount };
            });
        }

        /// <summary>Counts the triangles that ProBuilder's repair removes.</summary>
        private static int DegenerateTriangles(Topology shape) => shape.Faces.Select(face => face.indexes).Sum(indices => Enumerable.Range(0, indices.Count / 3).Count(triangle =>
        {
            (int a, int b, int c) = (indices[triangle * 3], indices[(triangle * 3) + 1], indices[(triangle * 3) + 2]);
            bool hasArea = Math.TriangleArea(shape.Positions[a], shape.Positions[b], shape.Positions[c]) > 0;
            return !hasArea || new[] { a, b, c }.Select(shape.SharedOf).Distinct().Count() < 3;
        }));

        private static int UnusedVertices(Topology shape) => shape.Positions.Count - shape.Faces.SelectMany(face => face.distinctIndexes).Distinct().Count();
    }
}
