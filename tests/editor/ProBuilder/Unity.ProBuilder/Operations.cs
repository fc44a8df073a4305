#nullable enable
using System.Collections.Generic;
using StandIn;

namespace UnityEngine.ProBuilder.MeshOperations
{
    public static class AppendElements
    {
        public static List<Edge>? AppendVerticesToEdge(this ProBuilderMesh mesh, IList<Edge> edges, int count) => throw new DeclaredOnlyException();
        public static Face? Bridge(this ProBuilderMesh mesh, Edge a, Edge b, bool allowNonManifoldGeometry) => throw new DeclaredOnlyException();
        public static Face? CreatePolygon(this ProBuilderMesh mesh, IList<int> indexes, bool unordered) => throw new DeclaredOnlyException();
        public static ActionResult CreateShapeFromPolygon(this PolyShape poly) => throw new DeclaredOnlyException();
        public static void DuplicateAndFlip(this ProBuilderMesh mesh, Face[] faces) => throw new DeclaredOnlyException();
        public static Face[]? InsertVertexInFace(this ProBuilderMesh mesh, Face face, Vector3 point) => throw new DeclaredOnlyException();
        public static Vertex InsertVertexOnEdge(this ProBuilderMesh mesh, Edge originalEdge, Vector3 point) => throw new DeclaredOnlyException();
    }

    public static class Bevel
    {
        public static List<Face>? BevelEdges(ProBuilderMesh mesh, IList<Edge> edges, float amount) => throw new DeclaredOnlyException();
    }

    public static class CombineMeshes
    {
        public static List<ProBuilderMesh>? Combine(IEnumerable<ProBuilderMesh> meshes, ProBuilderMesh meshTarget) => throw new DeclaredOnlyException();
    }

    public static class ConnectElements
    {
        public static Face[]? Connect(this ProBuilderMesh mesh, IEnumerable<Face> faces) => throw new DeclaredOnlyException();
        public static SimpleTuple<Face[]?, Edge[]?> Connect(this ProBuilderMesh mesh, IEnumerable<Edge> edges) => throw new DeclaredOnlyException();
    }

    public static class DeleteElements
    {
        public static int[] DeleteFaces(this ProBuilderMesh mesh, IList<int> faceIndexes) => throw new DeclaredOnlyException();
    }

    public static class ElementSelection
    {
        public static HashSet<Face> GetFaceLoop(ProBuilderMesh mesh, Face[] faces, bool ring) => throw new DeclaredOnlyException();
    }

    public static class ExtrudeElements
    {
        public static List<Face> DetachFaces(this ProBuilderMesh mesh, IEnumerable<Face> faces, bool deleteSourceFaces) => throw new DeclaredOnlyException();
        public static Face[]? Extrude(this ProBuilderMesh mesh, IEnumerable<Face> faces, ExtrudeMethod method, float distance) => throw new DeclaredOnlyException();
        public static Edge[]? Extrude(this ProBuilderMesh mesh, IEnumerable<Edge> edges, float distance, bool extrudeAsGroup, bool enableManifoldExtrude) => throw new DeclaredOnlyException();
    }

    public static class MergeElements
    {
        public static Face Merge(ProBuilderMesh target, IEnumerable<Face> faces) => throw new DeclaredOnlyException();
    }

    public sealed class MeshImporter
    {
        public MeshImporter(Mesh sourceMesh, Material?[] sourceMaterials, ProBuilderMesh destination) => throw new DeclaredOnlyException();

        public void Import() => throw new DeclaredOnlyException();
    }

    public static class MeshValidation
    {
        public static bool ContainsDegenerateTriangles(this ProBuilderMesh mesh) => throw new DeclaredOnlyException();
        public static bool ContainsDegenerateTriangles(this ProBuilderMesh mesh, IList<Face> faces) => throw new DeclaredOnlyException();
        public static bool RemoveDegenerateTriangles(ProBuilderMesh mesh) => throw new DeclaredOnlyException();
    }

    public static class VertexEditing
    {
        public static int MergeVertices(this ProBuilderMesh mesh, int[] indexes, bool collapseToFirst) => throw new DeclaredOnlyException();
        public static void SplitVertices(this ProBuilderMesh mesh, IEnumerable<int> vertices) => throw new DeclaredOnlyException();
        public static int[] WeldVertices(this ProBuilderMesh mesh, IEnumerable<int> indexes, float neighborRadius) => throw new DeclaredOnlyException();
    }
}
