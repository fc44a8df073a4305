#nullable enable
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.PhysicsTools
{
    /// <summary>The values of the <c>shape</c> argument. Sphere and circle mean the same.</summary>
    internal enum ShapeKind { sphere, circle, box, capsule }

    [ToolParameterGroup]
    internal sealed class ShapeOptions
    {
        [ToolParameter("The shape to cast, or to look inside.")]
        public ShapeKind shape { get; set; }

        [ToolParameter("As text: a radius, or a box's half extents (in 2D its whole size). A capsule takes a radius or {radius, height, direction}, and in 2D {width, height, direction}.", ShownAs = typeof(string))]
        public JToken size { get; set; } = JValue.CreateNull();

        [ToolParameter("A 2D shape's rotation, in degrees.", Required = false)]
        public float? angle { get; set; }

        [ToolParameter("A 3D capsule's whole height. The default is 2.", Required = false)]
        public float? height { get; set; }

        [ToolParameter("A 3D capsule's axis: 0 for x, 1 for y (the default) or 2 for z.", Required = false)]
        public int? capsule_direction { get; set; }

        [ToolParameter("The centre of one end of a 3D capsule, in world space.", Required = false, ShownAs = typeof(float[]))]
        public JToken? point1 { get; set; }

        [ToolParameter("The centre of its other end.", Required = false, ShownAs = typeof(float[]))]
        public JToken? point2 { get; set; }
    }

    /// <summary>A query's shape, read from its arguments and checked.</summary>
    internal sealed class Shape
    {
        private const string Argument = "size";

        private Vector3 towardsEnd;
        private (Vector3, Vector3)? ends;

        public Shape(Engine engine, ShapeOptions options)
        {
            (Kind, Angle) = (options.shape, options.angle ?? 0);
            JToken size = Values.Unquoted(options.size);
            bool isCapsule3D = Kind == ShapeKind.capsule && !engine.Is2D;
            if (Angle != 0 && !engine.Is2D)
                throw Refusals.Invalid("angle works only in 2D. Leave it out.");
            if (!isCapsule3D && (options.height != null || options.capsule_direction != null || (options.point1 ?? options.point2) != null))
                throw Refusals.Invalid("height, capsule_direction, point1 and point2 are only for a 3D capsule. Leave them out.");

            if (isCapsule3D)
                ReadCapsule3D(size, options);
            else if (Kind == ShapeKind.capsule && size is JObject parts)
                ReadCapsule2D(parts);
            else if (Kind is ShapeKind.box or ShapeKind.capsule)
                ReadSize(engine, size);
            else
                Radius = Numbers.Positive(size, Argument);
        }

        public ShapeKind Kind { get; }
        public float Angle { get; }
        public float Radius { get; private set; }

        /// <summary>As in Unity's API, this is half of a 3D box, but the whole of a 2D box or capsule.</summary>
        public Vector3 Size { get; private set; }

        public CapsuleDirection2D Direction2D { get; private set; }

        /// <summary>Returns the centres of a 3D capsule's two spheres.</summary>
        public (Vector3, Vector3) CapsuleEnds(Vector3 centre) => ends ?? (centre - towardsEnd, centre + towardsEnd);

        private void ReadSize(Engine engine, JToken size)
        {
            Size = engine.Vector(size, Argument);
            if (Size.x <= 0 || Size.y <= 0 || (Size.z <= 0 && !engine.Is2D))
                throw Values.Invalid(Argument, size, "numbers above 0");
        }

        private void ReadCapsule2D(JObject size)
        {
            JObject parts = Values.Fields(size, Argument, "width", "height", "direction");
            Size = new Vector3(Numbers.Positive(parts["width"] ?? 1, "width"), Numbers.Positive(parts["height"] ?? 2, "height"), 0);
            Direction2D = Values.To<CapsuleDirection2D>(parts["direction"] ?? "vertical", "direction");
        }

        private void ReadCapsule3D(JToken size, ShapeOptions options)
        {
            JObject parts = size is JObject given ? Values.Fields(given, Argument, "radius", "height", "direction") : new JObject { ["radius"] = size };
            Radius = Numbers.Positive(parts["radius"] ?? 0.5f, "radius");
            float height = Numbers.Positive(parts["height"] ?? options.height ?? 2, "height");
            Vector3 axis = Values.To<int>(parts["direction"] ?? options.capsule_direction ?? 1, "direction") switch
            {
                0 => Vector3.right,
                1 => Vector3.up,
                2 => Vector3.forward,
                _ => throw Refusals.Invalid("A capsule's direction is 0 for x, 1 for y or 2 for z."),
            };
            towardsEnd = axis * Mathf.Max(0, (height / 2) - Radius);

            if (options.point1 != null && options.point2 != null)
                ends = (Values.Vector3(options.point1, nameof(options.point1)), Values.Vector3(options.point2, nameof(options.point2)));
            else if ((options.point1 ?? options.point2) != null)
                throw Refusals.Invalid("point1 and point2 go together. Give both, or neither.");
        }
    }
}
