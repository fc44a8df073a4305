#nullable enable
using System;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Reads and sets Line Renderers.</summary>
    internal static class LineActions
    {
        public const int MaxPoints = 10_000;

        [ToolAction(typeof(ManageVfx), "line_get_info", ReadOnly = true)]
        public static SuccessResponse GetInfo(EffectTarget which, PageParameters paging)
        {
            LineRenderer line = which.Find<LineRenderer>();
            var page = Page.OfRange(line.positionCount, paging.page_size, paging.cursor, index => Values.Show(line.GetPosition(index))!);
            JObject data = Strokes.Read<LineOnlySettings>(line);
            data.Add(page.ToData("positions").Properties());
            return new SuccessResponse($"The line of '{Resolver.PathOf(line.gameObject)}'. Points: {page.Summary}", data);
        }

        [ToolAction(typeof(ManageVfx), "line_set_positions", Undoable = true)]
        public static SuccessResponse SetPositions(EffectTarget which, [ToolParameter("The line's points, each [x,y,z].", ShownAs = typeof(double[][]))] JToken positions) =>
            which.Change<LineRenderer>((line, _) => SetPoints(line, PointsIn(positions)));

        [ToolAction(typeof(ManageVfx), "line_add_position", Undoable = true)]
        public static JObject AddPosition(EffectTarget which, JToken? position = null) => ManageVfx.WithTopLevel(
            which.Change<LineRenderer>((line, _) =>
            {
                line.positionCount = Bounded(line.positionCount + 1);
                return SetPoint(line, line.positionCount - 1, position);
            }),
            "index");

        [ToolAction(typeof(ManageVfx), "line_set_position", Undoable = true)]
        public static SuccessResponse SetPosition(EffectTarget which, [ToolParameter("Which point, from 0.")] int index, JToken? position = null) =>
            which.Change<LineRenderer>((line, _) => index >= 0 && index < line.positionCount
                ? SetPoint(line, index, position)
                : throw new ToolException("not_found", $"The line has {line.positionCount} points, so none has the index {index}. line_add_position adds one."));

        [ToolAction(typeof(ManageVfx), "line_set_width", Undoable = true)]
        public static SuccessResponse SetWidth(EffectTarget which, StrokeWidthSettings width) => Strokes.Set<LineRenderer>(which, null, width);

        [ToolAction(typeof(ManageVfx), "line_set_color", Undoable = true)]
        public static SuccessResponse SetColor(EffectTarget which, StrokeColorSettings color) => Strokes.Set<LineRenderer>(which, null, color);

        [ToolAction(typeof(ManageVfx), "line_set_material", Undoable = true)]
        public static SuccessResponse SetMaterial(
            EffectTarget which,
            [ToolParameter("Without one, *_set_material gives the pipeline's default.")] string? material_path = null,
            [ToolParameter("The same as material_path.")] string? material = null) => Strokes.SetMaterial<LineRenderer>(which, material_path ?? material);

        [ToolAction(typeof(ManageVfx), "line_set_properties", Undoable = true)]
        public static SuccessResponse SetProperties(
            EffectTarget which,
            LineOnlySettings own,
            StrokeWidthSettings width,
            StrokeColorSettings color,
            StrokeStyleSettings style,
            EffectRendererSettings common,
            JToken? positions = null,
            int? position_count = null,
            JToken? properties = null) => which.Change<LineRenderer>((line, transaction) =>
        {
            EffectSettings[] groups = { own, width, color, style, common };
            bool setsPoints = positions != null || position_count != null;
            JObject data = Strokes.Write(line, setsPoints ? EffectSettings.Given(properties, groups) : EffectSettings.AtLeastOne(properties, groups), transaction);
            if (positions != null)
                SetPoints(line, PointsIn(positions));
            if (position_count is { } count)
                line.positionCount = Bounded(count);
            data["positionCount"] = line.positionCount;
            return data;
        });

        [ToolAction(typeof(ManageVfx), "line_clear", Undoable = true)]
        public static SuccessResponse Clear(EffectTarget which) => which.Change<LineRenderer>((line, _) => SetPoints(line, Array.Empty<Vector3>()));

        public static JObject SetPoints(LineRenderer line, Vector3[] points)
        {
            if (!points.All(point => float.IsFinite(point.x + point.y + point.z)))
                throw Refusals.Invalid("A point is too far away for Unity to hold. Give smaller numbers.");

            line.positionCount = points.Length;
            line.SetPositions(points);
            return new JObject { ["positionCount"] = line.positionCount, ["useWorldSpace"] = line.useWorldSpace };
        }

        private static Vector3[] PointsIn(JToken positions)
        {
            JArray items = Values.Items(positions, nameof(positions));
            Bounded(items.Count);
            return Values.To<Vector3[]>(items, nameof(positions));
        }

        private static JObject SetPoint(LineRenderer line, int index, JToken? position)
        {
            line.SetPosition(index, position == null ? Vector3.zero : Values.Vector3(position, nameof(position)));
            return new JObject { ["index"] = index, ["position"] = Values.Show(line.GetPosition(index)), ["positionCount"] = line.positionCount };
        }

        private static int Bounded(int count) =>
            count is >= 0 and <= MaxPoints ? count : throw Refusals.Invalid($"This tool gives a line 0 to {MaxPoints} points, not {count}. Use fewer, or set them from a script.");
    }
}
