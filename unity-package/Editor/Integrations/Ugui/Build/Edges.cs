#nullable enable
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Ugui
{
    /// <summary>A distance from each edge of a rectangle. A list of four is not accepted, because CSS, uGUI and TextMesh Pro each order it differently.</summary>
    internal sealed class Edges
    {
        private Edges(Vector2 low, Vector2 high) => (Low, High) = (low, high);

        /// <summary>The left and the bottom.</summary>
        public Vector2 Low { get; }

        /// <summary>The right and the top.</summary>
        public Vector2 High { get; }

        public static Edges Parse(JToken value, string argument)
        {
            JToken given = Values.Unquoted(value);
            if (given is JObject sides)
            {
                var keys = new DescriptionKeys(sides, argument);
                float Side(string name) => keys.Value<float>(name) ?? 0;
                var edges = new Edges(new Vector2(Side("left"), Side("bottom")), new Vector2(Side("right"), Side("top")));
                keys.RefuseRest();
                return edges;
            }

            Vector2 both = given switch
            {
                JArray { Count: 2 } => Values.To<Vector2>(given, argument),
                JArray => throw Values.Invalid(argument, value, "a number, [horizontal, vertical], or an object with left, right, top and bottom"),
                _ => Vector2.one * Values.To<float>(given, argument),
            };
            return new Edges(both, both);
        }
    }
}
