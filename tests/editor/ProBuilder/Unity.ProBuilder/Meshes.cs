#nullable enable
using System.Collections;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using StandIn;

namespace UnityEngine.ProBuilder
{
    public enum Axis { Right, Left, Up, Down, Forward, Backward }

    public enum ExtrudeMethod { IndividualFaces, VertexNormal, FaceNormal }

    public enum PivotLocation { Center, FirstVertex }

    public struct Edge
    {
        public int a;
        public int b;

        public Edge(int a, int b) => throw new DeclaredOnlyException();
    }

    public struct AutoUnwrapSettings
    {
        public bool flipU { get; set; }
        public bool flipV { get; set; }
        public Vector2 scale { get; set; }
        public Vector2 offset { get; set; }
        public float rotation { get; set; }
    }

    public struct SimpleTuple<T1, T2>
    {
        public T1 item1 => throw new DeclaredOnlyException();
    }

    public sealed class ActionResult
    {
        public string notification => throw new DeclaredOnlyException();

        public bool ToBool() => throw new DeclaredOnlyException();
    }

    public sealed class Face
    {
        public Face(Face other) => throw new DeclaredOnlyException();

        public ReadOnlyCollection<int> indexes => throw new DeclaredOnlyException();
        public ReadOnlyCollection<int> distinctIndexes => throw new DeclaredOnlyException();
        public ReadOnlyCollection<Edge> edges => throw new DeclaredOnlyException();
        public bool manualUV { get; set; }
        public int smoothingGroup { get; set; }
        public int submeshIndex { get; set; }
        public int textureGroup { get; set; }
        public AutoUnwrapSettings uv { get; set; }

        public void Reverse() => throw new DeclaredOnlyException();
    }

    public sealed class Vertex
    {
        public Vector3 position { get; set; }

        public static Vertex Average(IList<Vertex> vertices) => throw new DeclaredOnlyException();
    }

    public sealed class SharedVertex : IEnumerable<int>
    {
        public SharedVertex(IEnumerable<int> indexes) => throw new DeclaredOnlyException();

        public int Count => throw new DeclaredOnlyException();

        public int this[int i] => throw new DeclaredOnlyException();

        public static void GetSharedVertexLookup(IList<SharedVertex> sharedVertices, Dictionary<int, int> lookup) => throw new DeclaredOnlyException();

        public IEnumerator<int> GetEnumerator() => throw new DeclaredOnlyException();

        IEnumerator IEnumerable.GetEnumerator() => throw new DeclaredOnlyException();
    }

    public sealed class ProBuilderMesh : MonoBehaviour
    {
        public int faceCount => throw new DeclaredOnlyException();
        public int triangleCount => throw new DeclaredOnlyException();
        public int vertexCount => throw new DeclaredOnlyException();
        public IList<Face> faces => throw new DeclaredOnlyException();
        public IList<SharedVertex> sharedVertices { get => throw new DeclaredOnlyException(); set => throw new DeclaredOnlyException(); }
        public IList<Vector3> positions { get => throw new DeclaredOnlyException(); set => throw new DeclaredOnlyException(); }

        public static ProBuilderMesh Create() => throw new DeclaredOnlyException();
        public void ClearSelection() => throw new DeclaredOnlyException();
        public List<int> GetCoincidentVertices(IEnumerable<int> vertices) => throw new DeclaredOnlyException();
        public Vertex[] GetVertices(IList<int>? indexes = null) => throw new DeclaredOnlyException();
        public void MakeUnique() => throw new DeclaredOnlyException();
        public void Refresh() => throw new DeclaredOnlyException();
        public void SetFaceColor(Face face, Color color) => throw new DeclaredOnlyException();
        public void SetMaterial(IEnumerable<Face> faces, Material material) => throw new DeclaredOnlyException();
        public void SetVertices(IList<Vertex> vertices) => throw new DeclaredOnlyException();
        public void ToMesh() => throw new DeclaredOnlyException();
    }

    public sealed class PolyShape : MonoBehaviour
    {
        public float extrude { get; set; }
        public bool flipNormals { get; set; }

        public void SetControlPoints(IList<Vector3> points) => throw new DeclaredOnlyException();
    }

    public static class BuiltinMaterials
    {
        public static Material defaultMaterial => throw new DeclaredOnlyException();
    }

    public static class Math
    {
        public static Vector3 Average(IList<Vector3> array, IList<int> indexes) => throw new DeclaredOnlyException();
        public static Vector3 Normal(ProBuilderMesh mesh, Face face) => throw new DeclaredOnlyException();
        public static float TriangleArea(Vector3 x, Vector3 y, Vector3 z) => throw new DeclaredOnlyException();
    }

    public static class Smoothing
    {
        public static void ApplySmoothingGroups(ProBuilderMesh mesh, IEnumerable<Face> faces, float angleThreshold) => throw new DeclaredOnlyException();
    }

    public static class VertexPositioning
    {
        public static void TranslateVertices(this ProBuilderMesh mesh, IEnumerable<int> indexes, Vector3 offset) => throw new DeclaredOnlyException();
    }

    public static class ShapeGenerator
    {
        public static ProBuilderMesh GenerateArch(PivotLocation pivotType, float angle, float radius, float width, float depth, int radialCuts, bool insideFaces, bool outsideFaces, bool frontFaces, bool backFaces, bool endCaps) => throw new DeclaredOnlyException();
        public static ProBuilderMesh GenerateCone(PivotLocation pivotType, float radius, float height, int subdivAxis) => throw new DeclaredOnlyException();
        public static ProBuilderMesh GenerateCube(PivotLocation pivotType, Vector3 size) => throw new DeclaredOnlyException();
        public static ProBuilderMesh GenerateCurvedStair(PivotLocation pivotType, float stairWidth, float height, float innerRadius, float circumference, int steps, bool buildSides) => throw new DeclaredOnlyException();
        public static ProBuilderMesh GenerateCylinder(PivotLocation pivotType, int axisDivisions, float radius, float height, int heightCuts, int smoothing) => throw new DeclaredOnlyException();
        public static ProBuilderMesh GenerateDoor(PivotLocation pivotType, float totalWidth, float totalHeight, float ledgeHeight, float legWidth, float depth) => throw new DeclaredOnlyException();
        public static ProBuilderMesh GenerateIcosahedron(PivotLocation pivotType, float radius, int subdivisions, bool weldVertices, bool manualUvs) => throw new DeclaredOnlyException();
        public static ProBuilderMesh GeneratePipe(PivotLocation pivotType, float radius, float height, float thickness, int subdivAxis, int subdivHeight) => throw new DeclaredOnlyException();
        public static ProBuilderMesh GeneratePlane(PivotLocation pivotType, float width, float height, int widthCuts, int heightCuts, Axis axis) => throw new DeclaredOnlyException();
        public static ProBuilderMesh GeneratePrism(PivotLocation pivotType, Vector3 size) => throw new DeclaredOnlyException();
        public static ProBuilderMesh GenerateStair(PivotLocation pivotType, Vector3 size, int steps, bool buildSides) => throw new DeclaredOnlyException();
        public static ProBuilderMesh GenerateTorus(PivotLocation pivotType, int rows, int columns, float innerRadius, float outerRadius, bool smooth, float horizontalCircumference, float verticalCircumference, bool manualUvs) => throw new DeclaredOnlyException();
    }
}
