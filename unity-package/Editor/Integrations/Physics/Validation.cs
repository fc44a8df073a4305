#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEngine;

namespace UnityMcpNative.PhysicsTools
{
    /// <summary>Looks for common mistakes in how colliders and bodies are set up.</summary>
    internal sealed class Validation
    {
        /// <summary>A body that moves further than this in one step can pass through a thin wall.</summary>
        private const float FastMetresPerStep = 0.5f;

        private static readonly Regex ProjectileName = new Regex("bullet|projectile|missile", RegexOptions.IgnoreCase);

        private readonly List<(GameObject Owner, string Text)> warnings = new List<(GameObject, string)>();
        private readonly Dictionary<Kind, int> counts = Enum.GetValues(typeof(Kind)).Cast<Kind>().ToDictionary(kind => kind, _ => 0);

        private enum Kind { non_convex_mesh, missing_rigidbody, non_uniform_scale, fast_object_discrete, missing_physics_material, collision_matrix, mixed_2d_3d }

        [ToolAction(typeof(ManagePhysics), "validate", ReadOnly = true)]
        public static SuccessResponse Validate(PageParameters paging, string? target = null, SearchMethod? search_method = null, string? dimension = null)
        {
            IEnumerable<Engine> engines = dimension?.ToUpperInvariant() is null or "BOTH" ? Engine.Installed : new[] { Engine.Named(dimension) };
            IEnumerable<GameObject> roots = target == null ? Hierarchy.Roots() : new[] { Resolver.GameObject(target, search_method?.ToString()) };
            List<GameObject> objects = Hierarchy.Walk(roots).Select(node => node.Object).ToList();
            var found = new Validation();
            foreach (Engine engine in engines)
            {
                foreach (Component collider in objects.SelectMany(each => each.GetComponents(engine.ColliderType)))
                    found.CheckCollider(engine, collider);
                foreach (Component body in objects.SelectMany(each => each.GetComponents(engine.BodyType)))
                    found.CheckBody(engine, body);
            }

            var page = Page.Of(found.warnings, paging.page_size, paging.cursor, warning => $"'{Resolver.PathOf(warning.Owner)}' {warning.Text}");
            return new SuccessResponse($"Checked {objects.Count} objects. Warnings: {page.Summary}", new
            {
                warnings = page.Items,
                warning_count = page.Total,
                next_cursor = page.NextCursor,
                summary = found.counts.ToDictionary(each => each.Key.ToString(), each => each.Value),
            });
        }

        /// <summary>Unlike attachedRigidbody, this also works for an inactive object.</summary>
        private static Component? OnSelfOrAbove(Component start, Type type)
        {
            for (Transform? each = start.transform; each != null; each = Hierarchy.ParentOf(each))
            {
                if (each.GetComponent(type) is { } found && found != null)
                    return found;
            }

            return null;
        }

        private static bool IsUneven(Component collider)
        {
            static bool Differ(float one, float other) => Math.Abs(Math.Abs(one) - Math.Abs(other)) > 0.01f * Math.Abs(one);
            Vector3 scale = collider.transform.lossyScale;
            return collider switch
            {
                CircleCollider2D or CapsuleCollider { direction: 2 } => Differ(scale.x, scale.y),
                SphereCollider => Differ(scale.x, scale.y) || Differ(scale.x, scale.z),
                CapsuleCollider capsule => Differ(capsule.direction == 0 ? scale.y : scale.x, scale.z),
                _ => false,
            };
        }

        private void CheckCollider(Engine engine, Component collider)
        {
            string name = collider.GetType().Name;
            Component? body = OnSelfOrAbove(collider, engine.BodyType);
            Engine other = engine.Is2D ? Engine.ThreeD : Engine.TwoD;
            if (collider is MeshCollider { convex: false } mesh && (mesh.isTrigger || (body != null && engine.IsDynamic(body))))
                Warn(Kind.non_convex_mesh, collider, "has a MeshCollider that is not convex, which works neither as a trigger nor on a dynamic body. Set convex.");
            if (body == null && OnSelfOrAbove(collider, typeof(CharacterController)) == null && OnSelfOrAbove(collider, typeof(Animator)) != null)
                Warn(Kind.missing_rigidbody, collider, $"is animated and has a {name}, but no {engine.BodyType.Name}. If it moves, add a kinematic one.");
            if (IsUneven(collider))
                Warn(Kind.non_uniform_scale, collider, $"has an uneven scale, but its {name} stays round and so does not match it. Scale it evenly, or use another collider.");
            if (!Enumerable.Range(0, 32).Any(layer => (layer == collider.gameObject.layer || LayerMask.LayerToName(layer).Length > 0) && engine.Collides(collider.gameObject.layer, layer)))
                Warn(Kind.collision_matrix, collider, $"is on a layer that collides with no layer in {engine.Dimension}, so only queries find its {name}.");
            if (body == null && OnSelfOrAbove(collider, other.BodyType) != null)
                Warn(Kind.mixed_2d_3d, collider, $"has a {name} under a {other.BodyType.Name}, which ignores it. Use {other.Dimension} components for both.");

            // A collider works well with the default material, so this is counted without a warning.
            if (collider is Collider { isTrigger: false } solid ? solid.sharedMaterial == null : collider is Collider2D { isTrigger: false } flat && flat.sharedMaterial == null)
                counts[Kind.missing_physics_material]++;
        }

        private void CheckBody(Engine engine, Component body)
        {
            bool isDiscrete = body is Rigidbody { collisionDetectionMode: CollisionDetectionMode.Discrete } or Rigidbody2D { collisionDetectionMode: CollisionDetectionMode2D.Discrete };
            if (isDiscrete && engine.IsDynamic(body) && (ProjectileName.IsMatch(body.name) || Bodies.SpeedOf(body) * Time.fixedDeltaTime > FastMetresPerStep))
                Warn(Kind.fast_object_discrete, body, "is fast or is named like a projectile, and may pass through walls. Set its collisionDetectionMode to Continuous.");
        }

        private void Warn(Kind kind, Component about, string text)
        {
            counts[kind]++;
            warnings.Add((about.gameObject, text));
        }
    }
}
