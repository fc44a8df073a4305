#nullable enable
using System.Collections;
using System.Collections.Generic;
using System.Collections.ObjectModel;

namespace UnityEngine.ProBuilder
{
    public enum Axis { Right, Left, Up, Down, Forward, Backward }

    public enum ExtrudeMethod { IndividualFaces, VertexNormal, FaceNormal }

    public enum PivotLocation { Center, FirstVertex }

    public struct Edge
    {
        public int a;
        public int b;

        public Edge(int a, int b) => throw new System.NotSupportedException();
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
        public T1 item1 => throw new System.NotSupportedException();
    }

    public sealed class ActionResult
    {
        public string notification => throw new System.NotSupportedException();

        public bool ToBool() => throw new System.NotSupportedException();
    }

    public sealed class Face
    {
        public Face(Face other) => throw new System.NotSupportedException();

        public ReadOnlyCollection<int> indexes => throw new System.NotSupportedException();
        public ReadOnlyCollection<int> distinctIndexes => throw new System.NotSupportedException();
        public ReadOnlyCollection<Edge> edges => throw new System.NotSupportedException();
        public bool manualUV { get; set; }
        public int smoothingGroup { get; set; }
        public int submeshIndex { get; set; }
        public int textureGroup { get; set; }
        public AutoUnwrapSettings uv { get; set; }

        public void Reverse() => throw new System.NotSupportedException();
    }

    public sealed class Vertex
    {
        public Vector3 position { get; set; }

        public static Vertex Average(IList<Vertex> vertices) => throw new System.NotSupportedException();
    }

    public sealed class SharedVertex : IEnumerable<int>
    {
        public SharedVertex(IEnumerable<int> indexes) => throw new System.NotSupportedException();

        public int Count => throw new System.NotSupportedException();

        public int this[int i] => throw new System.NotSupportedException();

        public static void GetSharedVertexLookup(IList<SharedVertex> sharedVertices, Dictionary<int, int> lookup) => throw new System.NotSupportedException();

        public IEnumerator<int> GetEnumerator() => throw new System.NotSupportedException();

        IEnumerator IEnumerable.GetEnumerator() => throw new System.NotSupportedException();
    }

    public sealed class ProBuilderMesh : MonoBehaviour
    {
        public int faceCount => throw new System.NotSupportedException();
        public int triangleCount => throw new System.NotSupportedException();
        public int vertexCount => throw new System.NotSupportedException();
        public IList<Face> faces => throw new System.NotSupportedException();
        public IList<SharedVertex> sharedVertices { get => throw new System.NotSupportedException(); set => throw new System.NotSupportedException(); }
        public IList<Vector3> positions { get => throw new System.NotSupportedException(); set => throw new System.NotSupportedException(); }

        public static ProBuilderMesh Create() => throw new System.NotSupportedException();
        public void ClearSelection() => throw new System.NotSupportedException();
        public List<int> GetCoincidentVertices(IEnumerable<int> vertices) => throw new System.NotSupportedException();
        public Vertex[] GetVertices(IList<int>? indexes = null) => throw new System.NotSupportedException();
        public void MakeUnique() => throw new System.NotSupportedException();
        public void Refresh() => throw new System.NotSupportedException();
        public void SetFaceColor(Face face, Color color) => throw new System.NotSupportedException();
        public void SetMaterial(IEnumerable<Face> faces, Material material) => throw new System.NotSupportedException();
        public void SetVertices(IList<Vertex> vertices) => throw new System.NotSupportedException();
        public void ToMesh() => throw new System.NotSupportedException();
    }

    public sealed class PolyShape : MonoBehaviour
    {
        public float extrude { get; set; }
        public bool flipNormals { get; set; }

        public void SetControlPoints(IList<Vector3> points) => throw new System.NotSupportedException();
    }

    public static class BuiltinMaterials
    {
        public static Material defaultMaterial => throw new System.NotSupportedException();
    }

    public static class Math
    {
        public static Vector3 Average(IList<Vector3> array, IList<int> indexes) => throw new System.NotSupportedException();
        public static Vector3 Normal(ProBuilderMesh mesh, Face face) => throw new System.NotSupportedException();
        public static float TriangleArea(Vector3 x, Vector3 y, Vector3 z) => throw new System.NotSupportedException();
    }

    public static class Smoothing
    {
        public static void ApplySmoothingGroups(ProBuilderMesh mesh, IEnumerable<Face> faces, float angleThreshold) => throw new System.NotSupportedException();
    }

    public static class VertexPositioning
    {
        public static void TranslateVertices(this ProBuilderMesh mesh, IEnumerable<int> indexes, Vector3 offset) => throw new System.NotSupportedException();
    }

    public static class ShapeGenerator
    {
        public static ProBuilderMesh GenerateArch(PivotLocation pivotType, float angle, float radius, float width, float depth, int radialCuts, bool insideFaces, bool outsideFaces, bool frontFaces, bool backFaces, bool endCaps) => throw new System.NotSupportedException();
        public static ProBuilderMesh GenerateCone(PivotLocation pivotType, float radius, float height, int subdivAxis) => throw new System.NotSupportedException();
        public static ProBuilderMesh GenerateCube(PivotLocation pivotType, Vector3 size) => throw new System.NotSupportedException();
        public static ProBuilderMesh GenerateCurvedStair(PivotLocation pivotType, float stairWidth, float height, float innerRadius, float circumference, int steps, bool buildSides) => throw new System.NotSupportedException();
        public static ProBuilderMesh GenerateCylinder(PivotLocation pivotType, int axisDivisions, float radius, float height, int heightCuts, int smoothing) => throw new System.NotSupportedException();
        public static ProBuilderMesh GenerateDoor(PivotLocation pivotType, float totalWidth, float totalHeight, float ledgeHeight, float legWidth, float depth) => throw new System.NotSupportedException();
        public static ProBuilderMesh GenerateIcosahedron(PivotLocation pivotType, float radius, int subdivisions, bool weldVertices, bool manualUvs) => throw new System.NotSupportedException();
        public static ProBuilderMesh GeneratePipe(PivotLocation pivotType, float radius, float height, float thickness, int subdivAxis, int subdivHeight) => throw new System.NotSupportedException();
        public static ProBuilderMesh GeneratePlane(PivotLocation pivotType, float width, float height, int widthCuts, int heightCuts, Axis axis) => throw new System.NotSupportedException();
        public static ProBuilderMesh GeneratePrism(PivotLocation pivotType, Vector3 size) => throw new System.NotSupportedException();
        public static ProBuilderMesh GenerateStair(PivotLocation pivotType, Vector3 size, int steps, bool buildSides) => throw new System.NotSupportedException();
        public static ProBuilderMesh GenerateTorus(PivotLocation pivotType, int rows, int columns, float innerRadius, float outerRadius, bool smooth, float horizontalCircumference, float verticalCircumference, bool manualUvs) => throw new System.NotSupportedException();
    }
}
