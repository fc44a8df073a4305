#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.ProBuilder;

namespace UnityMcpNative.Modeling
{
    internal static class MeshInfo
    {
        private const int MaxPageSize = 200;

        internal enum Detail { summary, faces, edges, vertices, all }

        [ToolAction(typeof(ManageProBuilder), "get_mesh_info", ReadOnly = true)]
        public static SuccessResponse Get(MeshTarget which, PageParameters paging, [ToolParameter("What to list. all lists faces and edges.")] Detail include = Detail.summary)
        {
            if (paging.cursor > 0 && include is Detail.summary or Detail.all)
                throw Refusals.Invalid("A cursor pages one list. Set include to faces, edges or vertices.");
            Topology shape = which.Read();
            ProBuilderMesh mesh = shape.Mesh;
            Bounds bounds = BoundsOf(shape);
            var data = new JObject
            {
                ["faceCount"] = mesh.faceCount,
                ["edgeCount"] = shape.Edges.Count,
                ["vertexCount"] = mesh.vertexCount,
                ["triangleCount"] = mesh.triangleCount,
                ["bounds"] = new JObject { ["center"] = Show(bounds.center), ["size"] = Show(bounds.size) },
                ["materials"] = new JArray(mesh.GetComponent<MeshRenderer>()!.sharedMaterials.Select(material => material == null ? null : Resolver.Shortened(material.name))),
            };
            var sentences = new List<string> { $"'{Resolver.PathOf(mesh.gameObject)}' has {mesh.faceCount} faces." };

            void List(Detail part, int count, int usual, Func<int, JToken> show)
            {
                Page page = Page.OfRange(count, paging.page_size, paging.cursor, show, usual, MaxPageSize);
                data[part.ToString()] = page.Items;
                if (include == part)
                    data["next_cursor"] = page.ToData("items")["next_cursor"];
                if (page.NextCursor is { } next)
                    sentences.Add($"For more {part}, call again with include {part} and cursor {next}.");
            }

            if (include is Detail.faces or Detail.all)
                List(Detail.faces, shape.Faces.Count, 100, index => ShowFace(shape, index));
            if (include is Detail.edges or Detail.all)
                List(Detail.edges, shape.Edges.Count, 200, index => ShowEdge(shape, index));
            if (include == Detail.vertices)
            {
                IList<SharedVertex> corners = mesh.sharedVertices;
                List(Detail.vertices, corners.Count, 200, index => ShowCorner(shape, corners[index]));
            }

            return new SuccessResponse(string.Join(" ", sentences), data);
        }

        public static Bounds BoundsOf(Topology shape)
        {
            var bounds = new Bounds(shape.Positions[0], Vector3.zero);
            foreach (Vector3 position in shape.Positions)
                bounds.Encapsulate(position);
            return bounds;
        }

        public static JArray Show(Vector3 vector) => new JArray(new[] { vector.x, vector.y, vector.z }.Select(part => System.Math.Round(part, 4) + 0.0));

        private static JObject ShowFace(Topology shape, int index)
        {
            Face face = shape.Faces[index];
            var shown = new JObject
            {
                ["index"] = index,
                ["normal"] = Show(shape.NormalOf(face)),
                ["center"] = Show(shape.CenterOf(face)),
                ["direction"] = FaceSelection.DirectionOf(shape, face),
                ["vertices"] = new JArray(face.distinctIndexes.Take(MaxPageSize)),
            };
            if (face.submeshIndex > 0)
                shown["submeshIndex"] = face.submeshIndex;
            if (face.smoothingGroup > 0)
                shown["smoothingGroup"] = face.smoothingGroup;
            return shown;
        }

        private static JObject ShowEdge(Topology shape, int index)
        {
            Edge edge = shape.Edges[index];
            var shown = new JObject
            {
                ["index"] = index,
                ["vertexA"] = edge.a,
                ["vertexB"] = edge.b,
                ["positionA"] = Show(shape.Positions[edge.a]),
                ["positionB"] = Show(shape.Positions[edge.b]),
            };
            if (shape.SidesOf(edge).Count == 1)
                shown["open"] = true;
            return shown;
        }

        private static JObject ShowCorner(Topology shape, SharedVertex corner) => new JObject
        {
            ["indices"] = new JArray(corner.Take(MaxPageSize)),
            ["position"] = corner.Count == 0 ? null : Show(shape.Positions[corner[0]]),
        };
    }
}
