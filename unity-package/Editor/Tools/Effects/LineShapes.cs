#nullable enable
using System;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Gives a Line Renderer the points of a straight line, a circle, an arc or a Bézier curve.</summary>
    internal static class LineShapes
    {
        /// <summary>Unity's GameObject menu gives a new line this width.</summary>
        private const float StartingWidth = 0.1f;

        private const float MinLength = 1e-4f;

        [ToolAction(typeof(ManageVfx), "line_create_line", Undoable = true)]
        public static SuccessResponse Line(
            EffectTarget which,
            StrokeWidthSettings width,
            StrokeColorSettings color,
            [ToolParameter("The first point.", ShownAs = typeof(double[]))] JToken? start = null,
            [ToolParameter("The last point.", ShownAs = typeof(double[]))] JToken? end = null) =>
            Draw(which, new[] { Point(start, nameof(start), Vector3.zero), Point(end, nameof(end), Vector3.right) }, isClosed: false, width, color);

        [ToolAction(typeof(ManageVfx), "line_create_circle", Undoable = true)]
        public static SuccessResponse Circle(
            EffectTarget which,
            StrokeWidthSettings width,
            StrokeColorSettings color,
            [ToolParameter("The middle of a circle or an arc.", ShownAs = typeof(double[]))] JToken? center = null,
            float radius = 1,
            [ToolParameter("The axis of a circle or an arc. The default is [0,1,0].", ShownAs = typeof(double[]))] JToken? normal = null,
            [ToolParameter("How many straight pieces make the shape.")] int segments = 32) =>
            Draw(which, Sample(segments, 3, OnArc(center, radius, normal, 0, 360)).Take(segments).ToArray(), isClosed: true, width, color);

        [ToolAction(typeof(ManageVfx), "line_create_arc", Undoable = true)]
        public static SuccessResponse Arc(
            EffectTarget which,
            StrokeWidthSettings width,
            StrokeColorSettings color,
            JToken? center = null,
            float radius = 1,
            JToken? normal = null,
            int segments = 16,
            [ToolParameter("Degrees, by default 0.")] float start_angle = 0,
            [ToolParameter("Degrees, by default 180.")] float end_angle = 180) =>
            Draw(which, Sample(segments, 1, OnArc(center, radius, normal, start_angle, end_angle)), isClosed: false, width, color);

        [ToolAction(typeof(ManageVfx), "line_create_bezier", Undoable = true)]
        public static SuccessResponse Bezier(
            EffectTarget which,
            StrokeWidthSettings width,
            StrokeColorSettings color,
            JToken? start = null,
            JToken? end = null,
            [ToolParameter("The point that the curve bends towards.", ShownAs = typeof(double[]))] JToken? control_point1 = null,
            [ToolParameter("A second one, for a cubic curve.", ShownAs = typeof(double[]))] JToken? control_point2 = null,
            [ToolParameter("The same as control_point1.", ShownAs = typeof(double[]))] JToken? control1 = null,
            [ToolParameter("The same as control_point2.", ShownAs = typeof(double[]))] JToken? control2 = null,
            int segments = 32)
        {
            JToken first = control_point1 ?? control1 ?? throw Refusals.Invalid("A Bézier curve needs control_point1. For a straight line, use line_create_line.");
            Vector3[] hull = new[] { first, control_point2 ?? control2 }.OfType<JToken>().Select((point, index) => Values.Vector3(point, $"control_point{index + 1}"))
                .Prepend(Point(start, nameof(start), Vector3.zero)).Append(Point(end, nameof(end), Vector3.right)).ToArray();
            return Draw(which, Sample(segments, 1, along => OnBezier(hull, along)), isClosed: false, width, color);
        }

        private static Vector3 Point(JToken? given, string argument, Vector3 fallback) => given == null ? fallback : Values.Vector3(given, argument);

        /// <summary>Returns the ends of all segments, which is one more point than there are segments.</summary>
        private static Vector3[] Sample(int segments, int fewest, Func<float, Vector3> pointAt) => segments >= fewest && segments < LineActions.MaxPoints
            ? Enumerable.Range(0, segments + 1).Select(index => pointAt((float)index / segments)).ToArray()
            : throw Values.Invalid(nameof(segments), segments, $"a number from {fewest} to {LineActions.MaxPoints - 1}");

        private static Func<float, Vector3> OnArc(JToken? center, float radius, JToken? normal, float fromDegrees, float toDegrees)
        {
            Vector3 middle = Point(center, nameof(center), Vector3.zero);
            Vector3 axis = Point(normal, nameof(normal), Vector3.up).normalized;
            if (axis.magnitude < MinLength)
                throw Refusals.Invalid("normal has no direction. Give a vector such as [0, 1, 0].");
            if (radius <= 0)
                throw Values.Invalid(nameof(radius), radius, "a number above 0");

            Vector3 across = Vector3.Cross(axis, Vector3.forward);
            Vector3 atZero = (across.magnitude < MinLength ? Vector3.Cross(axis, Vector3.up) : across).normalized;
            Vector3 atNinety = Vector3.Cross(atZero, axis);
            return along =>
            {
                // Rounding keeps noise such as 6e-17 out of the scene.
                double angle = (fromDegrees + ((toDegrees - fromDegrees) * (double)along)) * Math.PI / 180;
                return middle + (((atZero * (float)Math.Round(Math.Cos(angle), 7)) + (atNinety * (float)Math.Round(Math.Sin(angle), 7))) * radius);
            };
        }

        /// <summary>This is De Casteljau's algorithm.</summary>
        private static Vector3 OnBezier(Vector3[] hull, float along) =>
            hull.Length == 1 ? hull[0] : OnBezier(hull.Zip(hull.Skip(1), (from, to) => (from * (1 - along)) + (to * along)).ToArray(), along);

        private static SuccessResponse Draw(EffectTarget which, Vector3[] points, bool isClosed, params EffectSettings[] style) => Transaction.Run("Draw Line", transaction =>
        {
            (GameObject owner, bool isNewOwner) = which.FindOrMakeOwner(transaction);
            (LineRenderer line, bool isNew) = which.FindOrAdd<LineRenderer>(owner, transaction);
            if (isNew)
                line.widthMultiplier = StartingWidth;
            line.loop = isClosed;
            JObject data = LineActions.SetPoints(line, points);
            data["targetId"] = ObjectIds.Of(owner);
            data.Merge(Strokes.Write(line, EffectSettings.Given(null, style), transaction));
            return new SuccessResponse($"Drew the line of {(isNewOwner ? "the new object " : "")}'{Resolver.PathOf(owner)}'.", data);
        });
    }
}
