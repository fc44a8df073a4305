#nullable enable
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.PhysicsTools
{
    /// <summary>Checks the numbers that Unity would silently clamp, and gives vectors the form that this tool's replies use.</summary>
    internal static class Numbers
    {
        private static readonly HashSet<string> AboveZero = Bare("mass defaultContactOffset defaultSolverIterations defaultSolverVelocityIterations velocityIterations positionIterations");
        private static readonly HashSet<string> FromZero = Bare("drag angularDrag linearDamping angularDamping friction dynamicFriction staticFriction bounciness sleepThreshold bounceThreshold defaultMaxAngularSpeed");

        public static float Positive(JToken value, string argument) =>
            Values.To<float>(value, argument) is > 0 and < float.PositiveInfinity and var number ? number : throw Values.Invalid(argument, value, "a number above 0");

        /// <summary>Reads an argument that holds at least one value by name, and checks the ranges of the well-known ones.</summary>
        public static JObject CheckedValues(JToken given, string argument)
        {
            JObject values = Values.Map(given, argument);
            if (values.Count == 0)
                throw Refusals.Invalid($"{argument} is empty. Give at least one name and its value.");

            foreach (JProperty each in values.Properties())
            {
                if (AboveZero.Contains(Names.Bare(each.Name)))
                    Positive(each.Value, each.Name);
                if (FromZero.Contains(Names.Bare(each.Name)) && Values.To<float>(each.Value, each.Name) < 0)
                    throw Values.Invalid(each.Name, each.Value, "a number from 0 up");
            }

            return values;
        }

        /// <summary>Turns a vector from an object into a list, and leaves any other value as it is.</summary>
        public static JToken AsList(JToken value) => value is JObject vector && vector.ContainsKey("x") ? new JArray(vector.PropertyValues()) : value;

        public static JObject WithLists(JObject values) => new JObject(values.Properties().Select(each => new JProperty(each.Name, AsList(each.Value))));

        private static HashSet<string> Bare(string names) => new HashSet<string>(names.Split(' ').Select(Names.Bare));
    }
}
