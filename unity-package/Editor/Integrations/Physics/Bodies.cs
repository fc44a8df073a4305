#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.PhysicsTools
{
    /// <summary>Reads and changes rigidbodies, by their names from before or after Unity 6.</summary>
    internal static class Bodies
    {
        /// <summary>Unity renamed these in 6000.0, but for Rigidbody2D only in a later patch, so the type itself is asked.</summary>
        private static readonly (string Old, string New)[] Renamed = { ("drag", "linearDamping"), ("angularDrag", "angularDamping"), ("velocity", "linearVelocity") };

        private static readonly string[] Motion = { "position", "rotation", "velocity", "angularVelocity" };
        private static readonly string[] Shared = { "mass", "drag", "linearDamping", "angularDrag", "angularDamping", "collisionDetectionMode", "constraints", "interpolation", "centerOfMass" };

        [ToolAction(typeof(ManagePhysics), "get_rigidbody", ReadOnly = true)]
        public static SuccessResponse Get(PhysicsTarget which)
        {
            (Engine engine, Component body) = which.FindBody();
            engine.SyncTransforms();
            JObject data = State(engine, body, Shared.Concat(engine.BodyProperties));
            data["dimension"] = engine.Dimension;
            return new SuccessResponse($"Read the {engine.BodyType.Name} of '{Resolver.PathOf(body.gameObject)}'.", data);
        }

        [ToolAction(typeof(ManagePhysics), "configure_rigidbody", Undoable = true)]
        public static SuccessResponse Configure(PhysicsTarget which, JToken properties)
        {
            (Engine engine, Component body) = which.FindBody();
            List<JProperty> given = Numbers.CheckedValues(properties, nameof(properties)).Properties().ToList();
            return Transaction.Run($"Configure {engine.BodyType.Name}", transaction =>
            {
                JObject written = Properties.Write(body, given.Select(each => new JProperty(CurrentName(body, each.Name), each.Value)), transaction);
                var readBack = new JObject(given.Select(each => new JProperty(each.Name, written[CurrentName(body, each.Name)])));
                return new SuccessResponse(
                    $"Set the {engine.BodyType.Name} of '{Resolver.PathOf(body.gameObject)}'.",
                    new { changed = given.ConvertAll(each => each.Name), properties = Numbers.WithLists(readBack) });
            });
        }

        /// <summary>Describes where a body is and how it moves, followed by the other properties that are named.</summary>
        public static JObject State(Engine engine, Component body, IEnumerable<string>? others = null)
        {
            var state = new JObject { ["name"] = Resolver.Shortened(body.name), ["instanceID"] = ObjectIds.Of(body.gameObject), ["isSleeping"] = engine.IsSleeping(body) };
            foreach (string name in Motion.Concat(others ?? Array.Empty<string>()))
            {
                state[name] = Read(body, name) switch
                {
                    Quaternion rotation => engine.Show(rotation.eulerAngles),

                    // This value has a second, obsolete name, which ToString may choose.
                    CollisionDetectionMode2D.Discrete => nameof(CollisionDetectionMode2D.Discrete),
                    var other => Numbers.AsList(Values.Show(other)!),
                };
            }

            return state;
        }

        public static float SpeedOf(Component body) => Read(body, "velocity") switch
        {
            Vector2 flat => flat.magnitude,
            var other => ((Vector3)other!).magnitude,
        };

        private static object? Read(Component body, string name) => Members.Get(body.GetType().GetProperty(CurrentName(body, name))!, body);

        private static string CurrentName(Component body, string name)
        {
            foreach ((string old, string renamed) in Renamed)
            {
                if (Names.Match(name, new[] { old, renamed }) != null)
                    return body.GetType().GetProperty(renamed) == null ? old : renamed;
            }

            return name;
        }
    }
}
