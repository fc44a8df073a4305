#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.ProBuilder;
using UnityEngine.ProBuilder.MeshOperations;

namespace UnityMcpNative.Modeling
{
    internal static class EdgeEdits
    {
        [ToolAction(typeof(ManageProBuilder), "extrude_edges", Undoable = true)]
        public static SuccessResponse Extrude(MeshTarget which, EdgeChoice chosen, float distance = 0.5f, [ToolParameter("Keep extruded edges joined where they meet.")] bool as_group = true)
        {
            Topology shape = which.Read();
            List<Edge> edges = chosen.In(shape);
            Limits.Signed(distance, nameof(distance));
            return MeshEdit.Run(shape.Mesh, "Extrude Edges", _ => shape.Mesh.Extrude(edges, distance, as_group, enableManifoldExtrude: true) is { } made
                ? new { edgesExtruded = made.Length }
                : throw MeshEdit.Failure("extrude those edges. validate_mesh may say why."));
        }

        [ToolAction(typeof(ManageProBuilder), "bevel_edges", Undoable = true)]
        public static SuccessResponse BevelEdges(MeshTarget which, EdgeChoice chosen, [ToolParameter("How far the bevel cuts into each face.")] float amount = 0.1f)
        {
            Topology shape = which.Read();
            List<Edge> edges = chosen.In(shape);
            foreach (Edge open in edges.Where(edge => shape.SidesOf(edge).Count < 2))
                throw Refusals.Invalid($"The edge from vertex {open.a} to {open.b} has only one face, so it cannot be beveled. Leave it out.");

            // ProBuilder would reduce a larger amount without saying so.
            var corners = new HashSet<int>(edges.SelectMany(edge => new[] { shape.SharedOf(edge.a), shape.SharedOf(edge.b) }));
            float room = shape.Edges.Where(edge => corners.Contains(shape.SharedOf(edge.a)) || corners.Contains(shape.SharedOf(edge.b)))
                .Min(edge => (shape.Positions[edge.a] - shape.Positions[edge.b]).magnitude);
            if (Limits.Length(amount, nameof(amount)) >= room)
                throw Values.Invalid(nameof(amount), Values.Show(amount)!, $"less than {Values.Show(room)}, the length of the shortest edge that the bevel touches");

            return MeshEdit.Run(shape.Mesh, "Bevel Edges", _ => Bevel.BevelEdges(shape.Mesh, edges, amount) != null
                ? new { edgesBeveled = edges.Count }
                : throw MeshEdit.Failure("bevel those edges. Try a smaller amount."));
        }

        [ToolAction(typeof(ManageProBuilder), "bridge_edges", Undoable = true)]
        public static SuccessResponse Bridge(
            MeshTarget which,
            [ToolParameter("An edge by its vertices, such as {\"a\": 0, \"b\": 1}.")] JToken edge_a,
            [ToolParameter("The other edge.")] JToken edge_b,
            [ToolParameter("Also bridge an edge that already has two faces.")] bool allow_non_manifold = false)
        {
            Topology shape = which.Read();
            (Edge first, Edge second) = (shape.EdgeBetween(edge_a, nameof(edge_a)), shape.EdgeBetween(edge_b, nameof(edge_b)));
            if (shape.SidesOf(first).Any(one => shape.SidesOf(second).Any(other => one.Face == other.Face)))
                throw Refusals.Invalid("A face already has both edges. Choose edges of different faces.");
            if (!allow_non_manifold && (shape.SidesOf(first).Count > 1 || shape.SidesOf(second).Count > 1))
                throw Refusals.Invalid("One of the edges already has two faces. Choose edges that get_mesh_info marks as open, or add allow_non_manifold.");

            return MeshEdit.Run(shape.Mesh, "Bridge Edges", _ => shape.Mesh.Bridge(first, second, allow_non_manifold) is { } face
                ? new { bridgeCreated = true, faceIndex = shape.Mesh.faces.IndexOf(face) }
                : throw MeshEdit.Failure("bridge those edges. read_console may say why."));
        }

        [ToolAction(typeof(ManageProBuilder), "connect_elements", Undoable = true, Description = "connect_elements cuts faces between the middles of edges.")]
        public static SuccessResponse Connect(MeshTarget which, EdgeChoice chosen, int[]? face_indices = null)
        {
            if (chosen.IsGiven == (face_indices != null))
                throw Refusals.Invalid("Give either face_indices, or edges with edge_indices or edges.");
            if (face_indices != null)
                return FaceEdits.Subdivide(which, face_indices);

            Topology shape = which.Read();
            List<Edge> edges = chosen.In(shape);
            if (!edges.SelectMany(shape.SidesOf).GroupBy(side => side.Face).Any(face => face.Count() > 1))
                throw Refusals.Invalid("No face has two of those edges, so there is nothing to connect.");
            return MeshEdit.Run(shape.Mesh, "Connect Edges", _ =>
                shape.Mesh.Connect(edges).item1 is { Length: > 0 } ? null : throw MeshEdit.Failure("connect those edges. validate_mesh may say why."));
        }

        [ToolAction(typeof(ManageProBuilder), "append_vertices_to_edge", Undoable = true)]
        public static SuccessResponse AppendVertices(MeshTarget which, EdgeChoice chosen, [ToolParameter("How many vertices to add to each edge.")] int count = 1)
        {
            Topology shape = which.Read();
            List<Edge> edges = chosen.In(shape);
            Ranges.Within(count, nameof(count), 1, 512);
            Limits.RequireSmall(shape.Positions.Count + ((long)count * edges.Sum(edge => shape.SidesOf(edge).Count)), "The result would have");
            return MeshEdit.Run(shape.Mesh, "Subdivide Edges", _ =>
            {
                // Given two edges of one face, ProBuilder can join the wrong vertices. So each round takes at most one edge of a face.
                var pending = edges.Select(edge => (shape.SidesOf(edge)[0].Face, From: shape.Positions[edge.a], To: shape.Positions[edge.b])).ToList();
                while (pending.Count > 0)
                {
                    (var now, var busy, var round) = (new Topology(shape.Mesh), new HashSet<Face>(), new List<Edge>());
                    pending.RemoveAll(wanted =>
                    {
                        Edge edge = EdgeAt(now, wanted.Face, wanted.From, wanted.To);
                        if (now.SidesOf(edge).Any(side => busy.Contains(side.Face)))
                            return false;
                        busy.UnionWith(now.SidesOf(edge).Select(side => side.Face));
                        round.Add(edge);
                        return true;
                    });
                    Divide(now, round, () => shape.Mesh.AppendVerticesToEdge(round, count));
                }

                return null;
            });
        }

        /// <summary>
        /// ProBuilder resets the smoothing and the UV settings of the faces beside an edge that it divides, so they are put back. If it
        /// cannot triangulate one of those faces, it still deletes that face's vertices, so the edit must not be kept.
        /// </summary>
        public static object? Divide(Topology shape, IEnumerable<Edge> edges, Action divide)
        {
            var touched = edges.SelectMany(shape.SidesOf).Select(side => side.Face).Distinct().Select(face => (face, old: new Face(face), corners: face.distinctIndexes.Count)).ToList();
            divide();
            foreach ((Face face, Face old, int corners) in touched)
            {
                if (face.distinctIndexes.Count <= corners)
                    throw MeshEdit.Failure("triangulate a face beside that edge. Subdivide that face first.");
                (face.smoothingGroup, face.textureGroup, face.uv, face.manualUV) = (old.smoothingGroup, old.textureGroup, old.uv, old.manualUV);
            }

            return null;
        }

        /// <summary>Dividing an edge renumbers the vertices, but keeps the faces and the positions.</summary>
        private static Edge EdgeAt(Topology shape, Face face, Vector3 from, Vector3 to)
        {
            bool Joins(int a, int b) => shape.Positions[a].Equals(from) && shape.Positions[b].Equals(to);
            foreach (Edge edge in face.edges.Where(edge => Joins(edge.a, edge.b) || Joins(edge.b, edge.a)))
                return edge;
            throw MeshEdit.Failure("divide all of those edges together. Divide them in separate calls.");
        }
    }
}
