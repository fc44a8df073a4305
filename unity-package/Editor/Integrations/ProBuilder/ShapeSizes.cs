#nullable enable
using System;
using System.Linq;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.ProBuilder;

namespace UnityMcpNative.Modeling
{
    internal enum Shape { Cube, Prism, Plane, Sphere, Cylinder, Cone, Pipe, Torus, Stair, CurvedStair, Arch, Door }

    /// <summary>The dimensions of a new shape. It refuses those that the shape lacks, and those that ProBuilder would clamp.</summary>
    [ToolParameterGroup]
    internal sealed class ShapeSizes
    {
        private const PivotLocation Pivot = PivotLocation.Center;
        private const int MaxCuts = 126;
        private const int MaxSteps = 256;

        [ToolParameter("One number, for the outer dimensions that are not given.", Required = false, ShownAs = typeof(double))]
        public JToken? size { get; set; }

        [ToolParameter("Along x. For a CurvedStair or an Arch, the width of its band.", Required = false)]
        public float? width { get; set; }

        [ToolParameter("Along y. For a level Plane, along z.", Required = false)]
        public float? height { get; set; }

        [ToolParameter("Along z.", Required = false)]
        public float? depth { get; set; }

        [ToolParameter("The shape's radius. For weld_vertices, the greatest distance to weld, 0.01 by default.", Required = false)]
        public float? radius { get; set; }

        [ToolParameter("A Plane's cuts across its width.", Required = false)]
        public int? width_cuts { get; set; }

        [ToolParameter("A Plane's cuts across its height.", Required = false)]
        public int? height_cuts { get; set; }

        [ToolParameter("The way that a Plane faces: Up, Down, Left, Right, Forward or Backward.", Required = false)]
        public string? axis { get; set; }

        [ToolParameter("How often a Sphere's triangles are divided.", Required = false)]
        public int? subdivisions { get; set; }

        [ToolParameter("The sides of a Cylinder, Cone or Pipe.", Required = false)]
        public int? segments { get; set; }

        [ToolParameter("The thickness of a Pipe's wall.", Required = false)]
        public float? thickness { get; set; }

        [ToolParameter("The segments around a Torus's tube.", Required = false)]
        public int? rows { get; set; }

        [ToolParameter("The segments along a Torus's tube.", Required = false)]
        public int? columns { get; set; }

        [ToolParameter("The radius of a Torus's tube, or of the well of a CurvedStair.", Required = false)]
        public float? inner_radius { get; set; }

        [ToolParameter("The radius of a whole Torus.", Required = false)]
        public float? outer_radius { get; set; }

        [ToolParameter("A stair's number of steps.", Required = false)]
        public int? steps { get; set; }

        [ToolParameter("Close a stair's sides and back.", Required = false)]
        public bool? build_sides { get; set; }

        [ToolParameter("The degrees that a CurvedStair turns. A negative number turns the other way.", Required = false)]
        public float? circumference { get; set; }

        [ToolParameter("The degrees that an Arch spans.", Required = false)]
        public float? angle { get; set; }

        [ToolParameter("The cuts across an Arch, including its ends.", Required = false)]
        public int? radial_cuts { get; set; }

        [ToolParameter("The height of the beam over a Door.", Required = false)]
        public float? ledge_height { get; set; }

        [ToolParameter("The width of each of a Door's posts.", Required = false)]
        public float? leg_width { get; set; }

        /// <summary>Checks every dimension now, because a generator that fails leaves its object in the scene.</summary>
        public Func<ProBuilderMesh> GeneratorOf(Shape shape)
        {
            RefuseOthersThan(shape, shape switch
            {
                Shape.Cube or Shape.Prism => "width height depth",
                Shape.Plane => "width height width_cuts height_cuts axis",
                Shape.Sphere => "radius subdivisions",
                Shape.Cylinder or Shape.Cone => "radius height segments",
                Shape.Pipe => "radius height segments thickness",
                Shape.Torus => "rows columns inner_radius outer_radius",
                Shape.Stair => "width height depth steps build_sides",
                Shape.CurvedStair => "width height steps build_sides inner_radius circumference",
                Shape.Arch => "angle radius width depth radial_cuts",
                _ => "width height depth ledge_height leg_width",
            });
            return shape switch
            {
                Shape.Cube or Shape.Prism => Block(shape),
                Shape.Plane => Plane(),
                Shape.Sphere => Sphere(),
                Shape.Cylinder => Cylinder(),
                Shape.Cone => Cone(),
                Shape.Pipe => Pipe(),
                Shape.Torus => Torus(),
                Shape.Stair => Stair(),
                Shape.CurvedStair => CurvedStair(),
                Shape.Arch => Arch(),
                _ => Door(),
            };
        }

        private static float Below(float value, float limit, string argument) => Ranges.Within(value, argument, Limits.MinLength, limit - Limits.MinLength);

        private void RefuseOthersThan(Shape shape, string taken)
        {
            string[] known = taken.Split(' ').Append(nameof(size)).ToArray();
            if (GetType().GetProperties().FirstOrDefault(each => each.GetValue(this) != null && !known.Contains(each.Name)) is { } other)
                throw Refusals.Invalid($"The shape {shape} has no '{other.Name}'. It takes {string.Join(", ", known)}.");
        }

        private Vector3? Size() => size == null ? null
            : Values.Unquoted(size) is JValue number ? Vector3.one * Limits.Length(Values.To<float>(number, nameof(size)), nameof(size))
            : (Vector3?)Limits.Point(size, nameof(size));

        private float Width(float usual) => Limits.Length(width ?? Size()?.x ?? usual, nameof(width));

        private float Height(float usual) => Limits.Length(height ?? Size()?.y ?? usual, nameof(height));

        private float Depth(float usual) => Limits.Length(depth ?? Size()?.z ?? usual, nameof(depth));

        private float Radius(float usual) => Limits.Length(radius ?? (Size()?.x / 2) ?? usual, nameof(radius));

        private int Segments(int usual, int most) => Ranges.Within(segments ?? usual, nameof(segments), 3, most);

        private int Steps() => Ranges.Within(steps ?? 10, nameof(steps), 1, MaxSteps);

        private Func<ProBuilderMesh> Block(Shape shape)
        {
            var box = new Vector3(Width(1), Height(1), Depth(1));
            return () => shape == Shape.Cube ? ShapeGenerator.GenerateCube(Pivot, box) : ShapeGenerator.GeneratePrism(Pivot, box);
        }

        private Func<ProBuilderMesh> Plane()
        {
            Axis facing = axis == null ? Axis.Up : Values.To<Axis>(axis, nameof(axis));
            float across = Limits.Length(width ?? (facing is Axis.Left or Axis.Right ? Size()?.z : Size()?.x) ?? 1, nameof(width));
            float along = Limits.Length(height ?? (facing is Axis.Up or Axis.Down ? Size()?.z : Size()?.y) ?? 1, nameof(height));
            (int acrossCuts, int alongCuts) = (Ranges.Within(width_cuts ?? 0, nameof(width_cuts), 0, MaxCuts), Ranges.Within(height_cuts ?? 0, nameof(height_cuts), 0, MaxCuts));
            // For these three, the generator lays its height along the axis that is the width of the opposite plane.
            return () => facing is Axis.Up or Axis.Right or Axis.Backward
                ? ShapeGenerator.GeneratePlane(Pivot, along, across, alongCuts, acrossCuts, facing)
                : ShapeGenerator.GeneratePlane(Pivot, across, along, acrossCuts, alongCuts, facing);
        }

        private Func<ProBuilderMesh> Sphere()
        {
            (float outer, int divisions) = (Radius(0.5f), Ranges.Within(subdivisions ?? 2, nameof(subdivisions), 0, 5));
            return () => ShapeGenerator.GenerateIcosahedron(Pivot, outer, divisions, weldVertices: true, manualUvs: false);
        }

        private Func<ProBuilderMesh> Cylinder()
        {
            (float outer, float tall, int sides) = (Radius(0.5f), Height(2), Segments(24, 64));
            if (sides % 2 != 0)
                throw Values.Invalid(nameof(segments), sides, "an even number for a Cylinder");
            return () => ShapeGenerator.GenerateCylinder(Pivot, sides, outer, tall, heightCuts: 0, smoothing: 1);
        }

        private Func<ProBuilderMesh> Cone()
        {
            (float outer, float tall, int sides) = (Radius(0.5f), Height(1), Segments(6, 256));
            return () => ShapeGenerator.GenerateCone(Pivot, outer, tall, sides);
        }

        private Func<ProBuilderMesh> Pipe()
        {
            (float outer, float tall, int sides) = (Radius(1), Height(2), Segments(6, 256));
            float wall = Below(thickness ?? 0.2f, outer, nameof(thickness));
            return () => ShapeGenerator.GeneratePipe(Pivot, outer, tall, wall, sides, subdivHeight: 0);
        }

        private Func<ProBuilderMesh> Torus()
        {
            (int around, int along) = (Ranges.Within(rows ?? 8, nameof(rows), 3, 127), Ranges.Within(columns ?? 16, nameof(columns), 3, 127));
            float outer = Ranges.Within(outer_radius ?? (Size()?.x / 2) ?? 0.5f, nameof(outer_radius), 0.02f, 2048);
            float tube = Ranges.Within(inner_radius ?? 0.1f, nameof(inner_radius), 0.01f, outer - Limits.MinLength);
            // The generator's "inner" radius is that of the whole torus, and its "outer" one that of the tube.
            return () => ShapeGenerator.GenerateTorus(Pivot, around, along, innerRadius: outer, outerRadius: tube, smooth: true, 360, 360, manualUvs: true);
        }

        private Func<ProBuilderMesh> Stair()
        {
            (Vector3 box, int count) = (new Vector3(Width(2), Height(2.5f), Depth(4)), Steps());
            return () => ShapeGenerator.GenerateStair(Pivot, box, count, build_sides ?? true);
        }

        private Func<ProBuilderMesh> CurvedStair()
        {
            (float band, float tall, int count) = (Width(2), Height(2.5f), Steps());
            float well = Ranges.Within(inner_radius ?? 2, nameof(inner_radius), 0, Limits.MaxLength);
            float turn = circumference ?? 90;
            Ranges.Within(Mathf.Abs(turn), nameof(circumference), 1, 3600);
            return () => ShapeGenerator.GenerateCurvedStair(Pivot, band, tall, well, turn, count, build_sides ?? true);
        }

        private Func<ProBuilderMesh> Arch()
        {
            (float span, float outer, float deep) = (Ranges.Within(angle ?? 180, nameof(angle), 1, 360), Radius(2), Depth(0.5f));
            (float band, int cuts) = (Below(width ?? 0.5f, outer, nameof(width)), Ranges.Within(radial_cuts ?? 6, nameof(radial_cuts), 3, 256));
            return () => ShapeGenerator.GenerateArch(Pivot, span, outer, band, deep, cuts, insideFaces: true, outsideFaces: true, frontFaces: true, backFaces: true, endCaps: span < 360);
        }

        private Func<ProBuilderMesh> Door()
        {
            (float wide, float tall, float deep) = (Width(4), Height(4), Depth(0.5f));
            (float beam, float post) = (Below(ledge_height ?? 0.1f, tall, nameof(ledge_height)), Below(leg_width ?? 1, wide / 2, nameof(leg_width)));
            return () => ShapeGenerator.GenerateDoor(Pivot, wide, tall, beam, post, deep);
        }
    }
}
