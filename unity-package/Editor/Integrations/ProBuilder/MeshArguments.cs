#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.ProBuilder;

namespace UnityMcpNative.Modeling
{
    [ToolParameterGroup]
    internal sealed class MeshTarget
    {
        [ToolParameter("The object's id, path or name.")]
        public string target { get; set; } = "";

        [ToolParameter("How to read target.", Required = false)]
        public SearchMethod? search_method { get; set; }

        public static ProBuilderMesh MeshOf(GameObject owner) => owner.TryGetComponent(out ProBuilderMesh mesh) ? mesh
            : throw new ToolException("invalid_target", $"'{Resolver.PathOf(owner)}' is not a ProBuilder mesh. convert_to_probuilder makes it one.");

        public GameObject Owner() => Resolver.GameObject(target, search_method?.ToString());

        public Topology Read() => new Topology(MeshOf(Owner()));
    }

    [ToolParameterGroup]
    internal sealed class EdgeChoice
    {
        [ToolParameter("Edges by their index in get_mesh_info.", Required = false)]
        public int[]? edge_indices { get; set; }

        [ToolParameter("Edges by their vertices, such as [{\"a\": 0, \"b\": 1}].", Required = false, ShownAs = typeof(object[]))]
        public JToken? edges { get; set; }

        public bool IsGiven => edge_indices != null || edges != null;

        public List<Edge> In(Topology topology)
        {
            if ((edge_indices == null) == (edges == null))
                throw Refusals.Invalid("Give either edge_indices or edges. get_mesh_info lists them with include: edges.");

            List<Edge> chosen = edges == null
                ? Topology.Checked(edge_indices!, topology.Edges.Count, "edge_indices").Select(index => topology.Edges[index]).ToList()
                : Values.Items(edges, "edges").Select(pair => topology.EdgeBetween(pair, "edges")).Distinct().ToList();
            return chosen.Count > 0 ? chosen : throw Refusals.Invalid("'edges' is empty. Give at least one pair of vertices.");
        }
    }

    /// <summary>ProBuilder checks few of its arguments, and stores whatever a bad number produces.</summary>
    internal static class Limits
    {
        public const float MinLength = 0.001f;
        public const float MaxLength = 100_000;

        /// <summary>ProBuilder splits larger meshes when it merges, and several of its edits take quadratic time.</summary>
        public const int MaxVertices = ushort.MaxValue;

        public static float Length(float value, string argument) => Ranges.Within(value, argument, MinLength, MaxLength);

        public static float Signed(float value, string argument) => Ranges.Within(value, argument, -MaxLength, MaxLength);

        public static Vector3 Point(JToken value, string argument)
        {
            Vector3 point = Values.Vector3(value, argument);
            return new Vector3(Signed(point.x, argument), Signed(point.y, argument), Signed(point.z, argument));
        }

        public static void RequireSmall(long vertices, string subject)
        {
            if (vertices > MaxVertices)
                throw new ToolException("too_large", $"{subject} {vertices} vertices, and the limit for one mesh is {MaxVertices}. Use several simpler objects.");
        }
    }
}
