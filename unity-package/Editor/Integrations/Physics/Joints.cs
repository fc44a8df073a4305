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
    /// <summary>Adds, changes and removes joints.</summary>
    internal static class Joints
    {
        [ToolAction(typeof(ManagePhysics), "add_joint", Undoable = true)]
        public static SuccessResponse Add(
            PhysicsTarget which,
            [ToolParameter("fixed, hinge or spring. In 3D also character or configurable, and in 2D distance, friction, relative, slider, target or wheel.")] string joint_type,
            JointValues values)
        {
            (Engine engine, Component body) = which.FindBody();
            Type type = TypeNamed(engine, joint_type);
            List<JProperty> properties = values.For(engine, body, type);
            return Transaction.Run($"Add {type.Name}", transaction =>
            {
                Component joint = ComponentEdits.Add(body.gameObject, type, transaction);
                return new SuccessResponse($"Added a {type.Name} to '{Resolver.PathOf(body.gameObject)}'.", new
                {
                    jointType = type.Name,
                    instanceID = ObjectIds.Of(joint),
                    properties = Numbers.WithLists(Properties.Write(joint, properties, transaction)),
                });
            });
        }

        [ToolAction(typeof(ManagePhysics), "configure_joint", Undoable = true)]
        public static SuccessResponse Configure(PhysicsTarget which, JointValues values, string? joint_type = null, int? component_index = null)
        {
            (Engine engine, Component body) = which.FindBody();
            List<Component> joints = Matching(engine, body.gameObject, joint_type, component_index);
            if (joints.Count > 1)
                throw new ToolException("ambiguous", $"'{Resolver.PathOf(body.gameObject)}' has these joints: {string.Join(", ", joints.Take(20).Select(each => each.GetType().Name))}. Give joint_type or component_index.");

            Type type = joints[0].GetType();
            List<JProperty> properties = values.For(engine, body, type);
            if (properties.Count == 0)
                throw Refusals.Invalid("Give properties, connected_body, motor, limits, spring or drive.");

            return Transaction.Run($"Configure {type.Name}", transaction => new SuccessResponse($"Set the {type.Name} of '{Resolver.PathOf(body.gameObject)}'.", new
            {
                jointType = type.Name,
                configured = properties.Select(each => each.Name).Distinct().ToList(),
                properties = Numbers.WithLists(Properties.Write(joints[0], properties, transaction)),
            }));
        }

        [ToolAction(typeof(ManagePhysics), "remove_joint", Undoable = true)]
        public static SuccessResponse Remove(PhysicsTarget which, string? joint_type = null, int? component_index = null)
        {
            (Engine engine, Component body) = which.FindBody();
            List<Component> joints = Matching(engine, body.gameObject, joint_type, component_index);
            return Transaction.Run("Remove joints", transaction =>
            {
                joints.ForEach(joint => ComponentEdits.Remove(joint, transaction));
                return new SuccessResponse($"Removed {joints.Count} of the joints of '{Resolver.PathOf(body.gameObject)}'.", new { removedCount = joints.Count });
            });
        }

        private static Type TypeNamed(Engine engine, string name) =>
            engine.JointTypes.Where(each => Names.Match(name, new[] { each.Key, each.Value.Name }) != null).Select(each => each.Value).FirstOrDefault()
            ?? throw Refusals.Invalid($"{engine.Dimension} physics has no joint_type '{Resolver.Shortened(name)}'. Use one of {string.Join(", ", engine.JointTypes.Keys)}.");

        /// <summary>Returns at least one joint.</summary>
        private static List<Component> Matching(Engine engine, GameObject owner, string? typeName, int? index)
        {
            Type type = typeName == null ? engine.JointType : TypeNamed(engine, typeName);
            Component first = Resolver.Component(owner, type.FullName!, index ?? 0);
            return index == null ? owner.GetComponents(type).ToList() : new List<Component> { first };
        }
    }
}
