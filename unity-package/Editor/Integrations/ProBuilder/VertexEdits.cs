#nullable enable
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.ProBuilder;
using UnityEngine.ProBuilder.MeshOperations;

namespace UnityMcpNative.Modeling
{
    internal static class VertexEdits
    {
        [ToolAction(typeof(ManageProBuilder), "move_vertices", Undoable = true)]
        public static SuccessResponse Move(
            MeshTarget which,
            [ToolParameter("Vertices by index. Each stands for all the vertices at its corner.")] int[] vertex_indices,
            [ToolParameter("How far to move: [x, y, z] for vertices, or [u, v] for set_face_uvs.", ShownAs = typeof(double[]))] JToken offset)
        {
            Topology shape = which.Read();
            int[] corners = shape.Corners(vertex_indices, atLeast: 1);
            Vector3 by = Limits.Point(offset, nameof(offset));
            return MeshEdit.Run(shape.Mesh, "Move Vertices", _ =>
            {
                shape.Mesh.TranslateVertices(corners, by);
                return new { verticesMoved = corners.Length };
            });
        }

        [ToolAction(typeof(ManageProBuilder), "merge_vertices", Undoable = true)]
        public static SuccessResponse Merge(MeshTarget which, int[] vertex_indices, [ToolParameter("Merge at the first vertex, and not at the center.")] bool collapse_to_first = false)
        {
            Topology shape = which.Read();
            int[] corners = shape.Corners(vertex_indices, atLeast: 2);
            return MeshEdit.Run(shape.Mesh, "Collapse Vertices", _ =>
            {
                shape.Mesh.MergeVertices(corners, collapse_to_first);
                return new { verticesMerged = corners.Length };
            });
        }

        [ToolAction(typeof(ManageProBuilder), "weld_vertices", Undoable = true)]
        public static SuccessResponse Weld(MeshTarget which, int[] vertex_indices, float? radius = null)
        {
            Topology shape = which.Read();
            int[] corners = shape.Corners(vertex_indices, atLeast: 1);
            float reach = Ranges.Within(radius ?? 0.01f, nameof(radius), 0.00001f, Limits.MaxLength);
            return MeshEdit.Run(shape.Mesh, "Weld Vertices", transaction =>
            {
                int before = shape.Mesh.sharedVertices.Count;
                shape.Mesh.WeldVertices(corners, reach);
                int welded = before - shape.Mesh.sharedVertices.Count;
                if (welded == 0)
                    transaction.Note("No two of those corners are within the radius, so none was welded.");
                else if (shape.Mesh.ContainsDegenerateTriangles())
                    MeshValidation.RemoveDegenerateTriangles(shape.Mesh);
                return new { weldedCount = welded };
            });
        }

        [ToolAction(typeof(ManageProBuilder), "split_vertices", Undoable = true, Description = "split_vertices lets the faces at a corner move apart.")]
        public static SuccessResponse Split(MeshTarget which, int[] vertex_indices)
        {
            Topology shape = which.Read();
            int[] corners = shape.Corners(vertex_indices, atLeast: 1);
            return MeshEdit.Run(shape.Mesh, "Split Vertices", _ =>
            {
                shape.Mesh.SplitVertices(shape.Mesh.GetCoincidentVertices(corners));
                return new { verticesSplit = corners.Length };
            });
        }

        [ToolAction(typeof(ManageProBuilder), "create_polygon", Undoable = true, Description = "create_polygon adds a face between existing vertices.")]
        public static SuccessResponse CreatePolygon(
            MeshTarget which,
            int[] vertex_indices,
            [ToolParameter("Sort the vertices around their center. For a concave face, give false and list them in order.")] bool unordered = true)
        {
            Topology shape = which.Read();
            int[] corners = shape.Corners(vertex_indices, atLeast: 3);
            return MeshEdit.Run(shape.Mesh, "Create Polygon", _ =>
            {
                if (shape.Mesh.CreatePolygon(corners, unordered) is not { } face || face.indexes.Count == 0)
                    throw MeshEdit.Failure("fill those vertices. They must enclose an area, and their outline must not cross itself.");
                AlignWithNeighbour(new Topology(shape.Mesh), face);
                return new { faceIndex = shape.Mesh.faces.IndexOf(face) };
            });
        }

        [ToolAction(typeof(ManageProBuilder), "insert_vertex", Undoable = true)]
        public static SuccessResponse Insert(
            MeshTarget which,
            [ToolParameter("Where to put the vertex. On an edge, the nearest point is used.", ShownAs = typeof(double[]))] JToken point,
            [ToolParameter("The edge to divide, such as {\"a\": 0, \"b\": 1}.")] JToken? edge = null,
            [ToolParameter("The face to divide into triangles around the point.")] int? face_index = null)
        {
            if ((edge == null) == (face_index == null))
                throw Refusals.Invalid("Give either edge or face_index.");
            Topology shape = which.Read();
            Vector3 place = Limits.Point(point, nameof(point));
            return face_index is { } index ? InsertInFace(shape, shape.FacesAt(new[] { index }, nameof(face_index))[0], place) : InsertOnEdge(shape, shape.EdgeBetween(edge!, nameof(edge)), place);
        }

        private static SuccessResponse InsertOnEdge(Topology shape, Edge edge, Vector3 point)
        {
            Vector3 span = shape.Positions[edge.b] - shape.Positions[edge.a];
            float along = Vector3.Dot(point - shape.Positions[edge.a], span) / Vector3.Dot(span, span);
            if (along is not (> 0.0001f and < 0.9999f))
                throw Refusals.Invalid("'point' does not lie between the ends of that edge. Give it in the object's own space, as get_mesh_info does.");
            return MeshEdit.Run(shape.Mesh, "Insert Vertex", _ => EdgeEdits.Divide(shape, new[] { edge }, () => shape.Mesh.InsertVertexOnEdge(edge, point)));
        }

        private static SuccessResponse InsertInFace(Topology shape, Face face, Vector3 point) => MeshEdit.Run(shape.Mesh, "Insert Vertex", _ =>
        {
            ProBuilderMesh mesh = shape.Mesh;
            Vertex[] corners = mesh.GetVertices(face.distinctIndexes);
            Face[] fan = mesh.InsertVertexInFace(face, point) ?? throw MeshEdit.Failure("divide that face. Choose a point inside it.");
            if (mesh.ContainsDegenerateTriangles(fan))
                throw Refusals.Invalid("'point' is in line with an edge of that face. Choose a point inside the face, or give 'edge'.");

            // ProBuilder gives the new vertex only a position, which would leave it black and at the texture's origin.
            Vertex[] vertices = mesh.GetVertices();
            foreach (int index in fan.SelectMany(each => each.distinctIndexes).Where(index => vertices[index].position.Equals(point)))
            {
                vertices[index] = Vertex.Average(corners);
                vertices[index].position = point;
            }

            mesh.SetVertices(vertices);
            return null;
        });

        /// <summary>Two faces point the same way if they run along their common edge in opposite directions.</summary>
        private static void AlignWithNeighbour(Topology shape, Face face)
        {
            bool isReversed = face.edges.Where(edge => shape.SidesOf(edge).Count == 2)
                .Any(edge => shape.SidesOf(edge).Any(side => side.Face != face && shape.SharedOf(side.Edge.a) == shape.SharedOf(edge.a)));
            if (isReversed)
                face.Reverse();
        }
    }
}
