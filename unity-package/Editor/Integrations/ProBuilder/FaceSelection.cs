#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEngine;
using UnityEngine.ProBuilder;
using UnityEngine.ProBuilder.MeshOperations;

namespace UnityMcpNative.Modeling
{
    /// <summary>Finds faces without changing the Editor's selection.</summary>
    internal static class FaceSelection
    {
        private const float UsualTolerance = 0.7f;
        private const float Rounding = 0.00001f;
        private const int IndicesPerPage = 5000;

        /// <summary>Replies use the first name of each direction.</summary>
        private static readonly (string Name, Vector3 Way)[] Directions =
        {
            ("top", Vector3.up), ("bottom", Vector3.down), ("front", Vector3.forward), ("back", Vector3.back), ("left", Vector3.left), ("right", Vector3.right),
            ("up", Vector3.up), ("down", Vector3.down), ("forward", Vector3.forward), ("backward", Vector3.back),
        };

        [ToolAction(typeof(ManageProBuilder), "select_faces", ReadOnly = true, Description = "select_faces lists the faces that meet any of its criteria.")]
        public static SuccessResponse Select(
            MeshTarget which,
            PageParameters paging,
            [ToolParameter("The way that faces point in the world: top, bottom, front (+z), back, left or right.")] string? direction = null,
            [ToolParameter("The least dot product of a face's normal and the direction.")] float tolerance = UsualTolerance,
            [ToolParameter("These faces and their neighbours.")] int[]? grow_from = null,
            [ToolParameter("The greatest bend to a neighbour, in degrees. -1 means any.")] float grow_angle = -1,
            [ToolParameter("These faces and all that can be reached from them.")] int[]? flood_from = null,
            [ToolParameter("The greatest bend that a flood crosses, in degrees. -1 means any.")] float flood_angle = 15,
            [ToolParameter("The loops of quads through these faces.")] int[]? loop_from = null,
            [ToolParameter("Take the loops that run the other way.")] bool ring = false)
        {
            if (direction == null && grow_from == null && flood_from == null && loop_from == null)
                throw Refusals.Invalid("Give at least one of direction, grow_from, flood_from and loop_from.");
            Topology shape = which.Read();
            var found = new HashSet<Face>();
            if (direction != null)
                found.UnionWith(Facing(shape, direction, Ranges.Within(tolerance, nameof(tolerance), -1, 1)));
            if (grow_from != null)
                found.UnionWith(shape.FacesAt(grow_from, nameof(grow_from)).SelectMany(face => Neighbours(shape, face, grow_angle).Append(face)));
            if (flood_from != null)
                found.UnionWith(Flood(shape, shape.FacesAt(flood_from, nameof(flood_from)), flood_angle));
            if (loop_from != null)
                found.UnionWith(ElementSelection.GetFaceLoop(shape.Mesh, shape.FacesAt(loop_from, nameof(loop_from)), ring));

            List<int> indices = Enumerable.Range(0, shape.Faces.Count).Where(index => found.Contains(shape.Faces[index])).ToList();
            Page page = Page.Of(indices, paging.page_size, paging.cursor, index => index, IndicesPerPage, IndicesPerPage);
            var data = new { faceIndices = page.Items, count = indices.Count, totalFaces = shape.Faces.Count, next_cursor = page.ToData("items")["next_cursor"] };
            return new SuccessResponse($"Matching faces: {page.Summary}", data);
        }

        /// <summary>Returns null for a face that points between the axes.</summary>
        public static string? DirectionOf(Topology shape, Face face)
        {
            Vector3 normal = WorldNormal(shape, face);
            (string name, Vector3 way) = Directions.OrderByDescending(each => Vector3.Dot(each.Way, normal)).First();
            return Vector3.Dot(way, normal) >= UsualTolerance ? name : null;
        }

        private static Vector3 WorldNormal(Topology shape, Face face)
        {
            // Stretching a surface along an axis tilts its normal away from that axis.
            (Vector3 normal, Vector3 scale) = (shape.NormalOf(face), shape.Mesh.transform.lossyScale);
            static float Over(float part, float factor) => factor == 0 ? part : part / factor;
            return shape.Mesh.transform.rotation * new Vector3(Over(normal.x, scale.x), Over(normal.y, scale.y), Over(normal.z, scale.z)).normalized;
        }

        private static IEnumerable<Face> Facing(Topology shape, string direction, float tolerance)
        {
            string[] names = Directions.Select(each => each.Name).ToArray();
            string name = Names.Match(direction, names) ?? throw Values.Invalid(nameof(direction), direction, $"one of {string.Join(", ", names)}");
            Vector3 way = Directions.First(each => each.Name == name).Way;
            return shape.Faces.Where(face => Vector3.Dot(WorldNormal(shape, face), way) >= tolerance - Rounding);
        }

        private static IEnumerable<Face> Neighbours(Topology shape, Face face, float degrees)
        {
            double leastDot = degrees is < 0 or > 180 ? -1 : System.Math.Cos(degrees * Mathf.Deg2Rad);
            return shape.NeighboursOf(face).Where(other => Vector3.Dot(shape.NormalOf(face), shape.NormalOf(other)) >= leastDot - Rounding);
        }

        /// <summary>ProBuilder's own flood recurses once for each face, which could overflow the stack.</summary>
        private static HashSet<Face> Flood(Topology shape, Face[] starts, float degrees)
        {
            (var reached, var pending) = (new HashSet<Face>(starts), new Stack<Face>(starts));
            while (pending.Count > 0)
            {
                foreach (Face next in Neighbours(shape, pending.Pop(), degrees).Where(reached.Add))
                    pending.Push(next);
            }

            return reached;
        }
    }
}
