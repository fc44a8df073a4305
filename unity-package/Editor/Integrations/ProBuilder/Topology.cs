#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.ProBuilder;

namespace UnityMcpNative.Modeling
{
    /// <summary>
    /// Numbers a mesh's elements as they are now, and checks the indices that a caller gives. Each face has vertices of its own,
    /// and those that lie at one corner form a shared vertex.
    /// </summary>
    internal sealed class Topology
    {
        private readonly Dictionary<int, int> sharedOf = new Dictionary<int, int>();
        private readonly Dictionary<(int, int), List<(Face Face, Edge Edge)>> sides = new Dictionary<(int, int), List<(Face, Edge)>>();

        public Topology(ProBuilderMesh mesh)
        {
            Mesh = mesh;
            if (mesh.faceCount == 0 || mesh.vertexCount == 0)
                throw new ToolException("invalid_target", $"'{Resolver.PathOf(mesh.gameObject)}' has no faces. Make a new mesh with create_shape.");

            (Faces, Positions) = (mesh.faces, mesh.positions);
            SharedVertex.GetSharedVertexLookup(mesh.sharedVertices, sharedOf);
            foreach (Face face in Faces)
            {
                foreach (Edge edge in face.edges)
                {
                    if (!sides.TryGetValue(KeyOf(edge), out List<(Face, Edge)> found))
                    {
                        sides.Add(KeyOf(edge), found = new List<(Face, Edge)>());
                        Edges.Add(edge);
                    }

                    found.Add((face, edge));
                }
            }
        }

        public ProBuilderMesh Mesh { get; }
        public IList<Face> Faces { get; }
        public IList<Vector3> Positions { get; }

        /// <summary>An edge that several faces share is listed once, as its first face has it.</summary>
        public List<Edge> Edges { get; } = new List<Edge>();

        /// <summary>Returns the indices in their order, without repeats.</summary>
        public static int[] Checked(IReadOnlyCollection<int> indices, int count, string argument)
        {
            if (indices.Count == 0)
                throw Refusals.Invalid($"'{argument}' is empty. Give at least one index.");
            foreach (int index in indices.Where(index => index < 0 || index >= count))
                throw Refusals.Invalid($"'{argument}' has {index}, but this mesh has only 0 to {count - 1}. An edit can renumber them, so read them again with get_mesh_info.");
            return indices.Distinct().ToArray();
        }

        /// <summary>A vertex that a damaged mesh does not list as shared counts as a corner of its own.</summary>
        public int SharedOf(int vertex) => sharedOf.TryGetValue(vertex, out int shared) ? shared : -1 - vertex;

        /// <summary>Returns each face that has this edge, with its own copy of the edge.</summary>
        public IReadOnlyList<(Face Face, Edge Edge)> SidesOf(Edge edge) => sides[KeyOf(edge)];

        public IEnumerable<Face> NeighboursOf(Face face) => face.edges.SelectMany(SidesOf).Select(side => side.Face).Where(other => other != face);

        /// <summary>No indices mean every face.</summary>
        public Face[] FacesAt(int[]? indices, string argument = "face_indices") =>
            indices == null ? Faces.ToArray() : Checked(indices, Faces.Count, argument).Select(index => Faces[index]).ToArray();

        /// <summary>Returns one vertex for each corner that the indices name.</summary>
        public int[] Corners(int[] indices, int atLeast)
        {
            int[] corners = Checked(indices, Positions.Count, "vertex_indices").GroupBy(SharedOf).Select(corner => corner.First()).ToArray();
            return corners.Length >= atLeast ? corners
                : throw Refusals.Invalid($"'vertex_indices' must name at least {atLeast} different corners, but names {corners.Length}. get_mesh_info lists them with include: vertices.");
        }

        /// <summary>Returns the edge as a face has it, because ProBuilder takes the direction of new faces from that.</summary>
        public Edge EdgeBetween(JToken pair, string argument)
        {
            int[] ends = Values.Unquoted(pair) switch
            {
                JObject { Count: 2 } named when named["a"] is { } a && named["b"] is { } b => new[] { Values.To<int>(a, argument), Values.To<int>(b, argument) },
                JArray { Count: 2 } listed => Values.To<int[]>(listed, argument),
                _ => throw Values.Invalid(argument, pair, "two vertices, such as {\"a\": 0, \"b\": 1}"),
            };
            Checked(ends, Positions.Count, argument);
            return sides.TryGetValue(KeyOf(new Edge(ends[0], ends[1])), out List<(Face Face, Edge Edge)> found) ? found[0].Edge
                : throw Refusals.Invalid($"No edge joins the vertices {ends[0]} and {ends[1]}. get_mesh_info lists the edges with include: edges.");
        }

        public Vector3 NormalOf(Face face) => Math.Normal(Mesh, face);

        public Vector3 CenterOf(Face face) => Math.Average(Positions, face.distinctIndexes);

        private (int, int) KeyOf(Edge edge)
        {
            (int a, int b) = (SharedOf(edge.a), SharedOf(edge.b));
            return a < b ? (a, b) : (b, a);
        }
    }
}
