#nullable enable
using System.Collections.Generic;

namespace UnityEngine.ProBuilder.MeshOperations
{
    public static class AppendElements
    {
        public static List<Edge>? AppendVerticesToEdge(this ProBuilderMesh mesh, IList<Edge> edges, int count) => throw new System.NotSupportedException();
        public static Face? Bridge(this ProBuilderMesh mesh, Edge a, Edge b, bool allowNonManifoldGeometry) => throw new System.NotSupportedException();
        public static Face? CreatePolygon(this ProBuilderMesh mesh, IList<int> indexes, bool unordered) => throw new System.NotSupportedException();
        public static ActionResult CreateShapeFromPolygon(this PolyShape poly) => throw new System.NotSupportedException();
        public static void DuplicateAndFlip(this ProBuilderMesh mesh, Face[] faces) => throw new System.NotSupportedException();
        public static Face[]? InsertVertexInFace(this ProBuilderMesh mesh, Face face, Vector3 point) => throw new System.NotSupportedException();
        public static Vertex InsertVertexOnEdge(this ProBuilderMesh mesh, Edge originalEdge, Vector3 point) => throw new System.NotSupportedException();
    }

    public static class Bevel
    {
        public static List<Face>? BevelEdges(ProBuilderMesh mesh, IList<Edge> edges, float amount) => throw new System.NotSupportedException();
    }

    public static class CombineMeshes
    {
        public static List<ProBuilderMesh>? Combine(IEnumerable<ProBuilderMesh> meshes, ProBuilderMesh meshTarget) => throw new System.NotSupportedException();
    }

    public static class ConnectElements
    {
        public static Face[]? Connect(this ProBuilderMesh mesh, IEnumerable<Face> faces) => throw new System.NotSupportedException();
        public static SimpleTuple<Face[]?, Edge[]?> Connect(this ProBuilderMesh mesh, IEnumerable<Edge> edges) => throw new System.NotSupportedException();
    }

    public static class DeleteElements
    {
        public static int[] DeleteFaces(this ProBuilderMesh mesh, IList<int> faceIndexes) => throw new System.NotSupportedException();
    }

    public static class ElementSelection
    {
        public static HashSet<Face> GetFaceLoop(ProBuilderMesh mesh, Face[] faces, bool ring) => throw new System.NotSupportedException();
    }

    public static class ExtrudeElements
    {
        public static List<Face> DetachFaces(this ProBuilderMesh mesh, IEnumerable<Face> faces, bool deleteSourceFaces) => throw new System.NotSupportedException();
        public static Face[]? Extrude(this ProBuilderMesh mesh, IEnumerable<Face> faces, ExtrudeMethod method, float distance) => throw new System.NotSupportedException();
        public static Edge[]? Extrude(this ProBuilderMesh mesh, IEnumerable<Edge> edges, float distance, bool extrudeAsGroup, bool enableManifoldExtrude) => throw new System.NotSupportedException();
    }

    public static class MergeElements
    {
        public static Face Merge(ProBuilderMesh target, IEnumerable<Face> faces) => throw new System.NotSupportedException();
    }

    public sealed class MeshImporter
    {
        public MeshImporter(Mesh sourceMesh, Material?[] sourceMaterials, ProBuilderMesh destination) => throw new System.NotSupportedException();

        public void Import() => throw new System.NotSupportedException();
    }

    public static class MeshValidation
    {
        public static bool ContainsDegenerateTriangles(this ProBuilderMesh mesh) => throw new System.NotSupportedException();
        public static bool ContainsDegenerateTriangles(this ProBuilderMesh mesh, IList<Face> faces) => throw new System.NotSupportedException();
        public static bool RemoveDegenerateTriangles(ProBuilderMesh mesh) => throw new System.NotSupportedException();
    }

    public static class VertexEditing
    {
        public static int MergeVertices(this ProBuilderMesh mesh, int[] indexes, bool collapseToFirst) => throw new System.NotSupportedException();
        public static void SplitVertices(this ProBuilderMesh mesh, IEnumerable<int> vertices) => throw new System.NotSupportedException();
        public static int[] WeldVertices(this ProBuilderMesh mesh, IEnumerable<int> indexes, float neighborRadius) => throw new System.NotSupportedException();
    }
}
