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
    /// <summary>The arguments that set a joint's properties.</summary>
    [ToolParameterGroup]
    internal sealed class JointValues
    {
        [ToolParameter("The id, path or name of the object at the joint's other end. Without one, the joint is fixed to the world.", Required = false)]
        public string? connected_body { get; set; }

        [ToolParameter("Switches the motor on: {targetVelocity, force, freeSpin}. 2D has no freeSpin.", Required = false, ShownAs = typeof(JObject))]
        public JToken? motor { get; set; }

        [ToolParameter("Switches the limits on: {min, max, bounciness}. 2D has no bounciness.", Required = false, ShownAs = typeof(JObject))]
        public JToken? limits { get; set; }

        [ToolParameter("{spring, damper} of a spring joint, or with targetPosition of a hinge, whose spring it switches on. In 2D: {frequency, dampingRatio}.", Required = false, ShownAs = typeof(JObject))]
        public JToken? spring { get; set; }

        [ToolParameter("A configurable joint's drives, as in {xDrive: {positionSpring, positionDamper, maximumForce}}.", Required = false, ShownAs = typeof(JObject))]
        public JToken? drive { get; set; }

        [ToolParameter("", Required = false, ShownAs = typeof(JObject))]
        public JToken? properties { get; set; }

        /// <summary>Returns the properties to write. <see cref="properties"/> comes last, so that it can switch a motor off again.</summary>
        public List<JProperty> For(Engine engine, Component body, Type joint)
        {
            var values = new List<JProperty>();
            void Require(bool isSupported, string argument)
            {
                if (!isSupported)
                    throw Refusals.Invalid($"A {joint.Name} does not take {argument}. Set its own members with properties, which manage_components get lists.");
            }

            void SwitchOn(string member, string flag, JToken value)
            {
                Require(Members.Find(joint, flag) != null, member);
                values.Add(new JProperty(member, value));
                values.Add(new JProperty(flag, true));
            }

            if (connected_body != null)
            {
                Require(joint != typeof(TargetJoint2D), nameof(connected_body));
                values.Add(new JProperty("connectedBody", ObjectIds.Of(OtherBody(engine, body, connected_body))));
            }

            if (motor != null)
                SwitchOn(nameof(motor), "useMotor", engine.Is2D ? Motor2D(motor) : motor);
            if (limits != null)
                SwitchOn(nameof(limits), "useLimits", limits);
            if (spring != null && (joint == typeof(SpringJoint) || joint == typeof(SpringJoint2D)))
                values.AddRange(Values.Map(spring, nameof(spring)).Properties());
            else if (spring != null)
                SwitchOn(nameof(spring), "useSpring", spring);
            if (drive != null)
            {
                Require(joint == typeof(ConfigurableJoint), nameof(drive));
                values.AddRange(Values.Map(drive, nameof(drive)).Properties());
            }

            if (properties != null)
                values.AddRange(Values.Map(properties, nameof(properties)).Properties());
            return values;
        }

        private static Component OtherBody(Engine engine, Component body, string name)
        {
            Component other = PhysicsTarget.BodyOf(Resolver.GameObject(name), engine.Dimension).Body;
            return other != body ? other : throw new ToolException("invalid_reference", "A joint cannot connect a body to itself. Give another connected_body, or none.");
        }

        private static JObject Motor2D(JToken given)
        {
            var keys = new DescriptionKeys(Values.Map(given, nameof(motor)), nameof(motor));
            JProperty? Renamed(string key, string alias) => keys.Given(key, alias) is { } value ? new JProperty(key, value) : null;
            JProperty?[] renamed = { Renamed("motorSpeed", "targetVelocity"), Renamed("maxMotorTorque", "force") };
            return new JObject(renamed.OfType<JProperty>().Concat(keys.TakeAll(_ => true)));
        }
    }
}
