#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.PhysicsTools
{
    /// <summary>Casts rays and shapes, and finds the colliders inside a shape.</summary>
    internal static class Queries
    {
        [ToolAction(typeof(ManagePhysics), "raycast", ReadOnly = true)]
        public static SuccessResponse Raycast(
            [ToolParameter("Where the cast starts.", ShownAs = typeof(float[]))] JToken origin,
            [ToolParameter("The cast's direction, of any length.", ShownAs = typeof(float[]))] JToken direction,
            QueryOptions options,
            [ToolParameter("How far the cast goes. By default it has no end.")] float? max_distance = null)
        {
            Engine engine = options.ReadyEngine();
            return First(engine, engine.Raycast(Along(engine, options, origin, direction, max_distance)));
        }

        [ToolAction(typeof(ManagePhysics), "raycast_all", ReadOnly = true)]
        public static SuccessResponse RaycastAll(JToken origin, JToken direction, QueryOptions options, PageParameters paging, float? max_distance = null)
        {
            Engine engine = options.ReadyEngine();
            List<Hit> hits = engine.RaycastAll(Along(engine, options, origin, direction, max_distance)).OrderBy(hit => hit.Distance).ToList();
            var page = Page.Of(hits, paging.page_size, paging.cursor, hit => Describe(engine, hit));
            JObject data = page.ToData("hits");
            data["hit_count"] = hits.Count;
            return new SuccessResponse($"Hits, nearest first: {page.Summary}", data);
        }

        [ToolAction(typeof(ManagePhysics), "linecast", ReadOnly = true)]
        public static SuccessResponse Linecast(
            [ToolParameter("Where the line starts.", ShownAs = typeof(float[]))] JToken start,
            [ToolParameter("Where the line ends.", ShownAs = typeof(float[]))] JToken end,
            QueryOptions options)
        {
            Engine engine = options.ReadyEngine();
            Vector3 origin = engine.Vector(start, nameof(start));
            Vector3 line = engine.Vector(end, nameof(end)) - origin;
            return First(engine, engine.Raycast(new Sweep(options, origin, line, line.magnitude)));
        }

        [ToolAction(typeof(ManagePhysics), "shapecast", ReadOnly = true)]
        public static SuccessResponse Shapecast(ShapeOptions shape, JToken origin, JToken direction, QueryOptions options, float? max_distance = null)
        {
            Engine engine = options.ReadyEngine();
            return First(engine, engine.Shapecast(new Shape(engine, shape), Along(engine, options, origin, direction, max_distance)));
        }

        [ToolAction(typeof(ManagePhysics), "overlap", ReadOnly = true)]
        public static SuccessResponse Overlap(ShapeOptions shape, JToken position, QueryOptions options, PageParameters paging)
        {
            Engine engine = options.ReadyEngine();

            // Unity promises no order, and pages need one.
            List<Component> colliders = engine.Overlap(new Shape(engine, shape), engine.Vector(position, nameof(position)), new QueryFilter(options))
                .OrderBy(collider => collider.name, System.StringComparer.Ordinal).ThenBy(ObjectIds.Of, System.StringComparer.Ordinal).ToList();
            var page = Page.Of(colliders, paging.page_size, paging.cursor, Describe);
            return new SuccessResponse($"Colliders: {page.Summary}", page.ToData("colliders"));
        }

        private static Sweep Along(Engine engine, QueryOptions options, JToken origin, JToken direction, float? distance) =>
            new Sweep(options, engine.Vector(origin, nameof(origin)), engine.Vector(direction, nameof(direction)), distance);

        private static SuccessResponse First(Engine engine, Hit? hit)
        {
            JObject data = hit == null ? new JObject() : Describe(engine, hit);
            data["hit"] = hit != null;
            return new SuccessResponse(hit == null ? $"It hit no {engine.Dimension} collider." : $"It hit '{Resolver.PathOf(hit.Collider.gameObject)}'.", data);
        }

        private static JObject Describe(Engine engine, Hit hit)
        {
            JObject shown = Describe(hit.Collider);
            shown["point"] = engine.Show(hit.Point);
            shown["normal"] = engine.Show(hit.Normal);
            shown["distance"] = Values.Show(hit.Distance);
            return shown;
        }

        private static JObject Describe(Component collider) => new JObject
        {
            ["gameObject"] = Resolver.Shortened(collider.name),
            ["instanceID"] = ObjectIds.Of(collider.gameObject),
            ["collider_type"] = collider.GetType().Name,
        };
    }
}
