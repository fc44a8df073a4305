#nullable enable
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Reads and sets Trail Renderers.</summary>
    internal static class TrailActions
    {
        [ToolAction(typeof(ManageVfx), "trail_get_info", ReadOnly = true)]
        public static SuccessResponse GetInfo(EffectTarget which)
        {
            TrailRenderer trail = which.Find<TrailRenderer>();
            return new SuccessResponse($"The trail of '{Resolver.PathOf(trail.gameObject)}'.", Strokes.Read<TrailOnlySettings>(trail));
        }

        [ToolAction(typeof(ManageVfx), "trail_set_time", Undoable = true)]
        public static SuccessResponse SetTime(EffectTarget which, float time = 5) => Strokes.Set<TrailRenderer>(which, null, Checked(new TrailOnlySettings { time = time }));

        [ToolAction(typeof(ManageVfx), "trail_set_width", Undoable = true)]
        public static SuccessResponse SetWidth(EffectTarget which, StrokeWidthSettings width) => Strokes.Set<TrailRenderer>(which, null, width);

        [ToolAction(typeof(ManageVfx), "trail_set_color", Undoable = true)]
        public static SuccessResponse SetColor(EffectTarget which, StrokeColorSettings color) => Strokes.Set<TrailRenderer>(which, null, color);

        [ToolAction(typeof(ManageVfx), "trail_set_material", Undoable = true)]
        public static SuccessResponse SetMaterial(EffectTarget which, string? material_path = null, string? material = null) =>
            Strokes.SetMaterial<TrailRenderer>(which, material_path ?? material);

        [ToolAction(typeof(ManageVfx), "trail_set_properties", Undoable = true)]
        public static SuccessResponse SetProperties(
            EffectTarget which, TrailOnlySettings own, StrokeWidthSettings width, StrokeColorSettings color, StrokeStyleSettings style, EffectRendererSettings common, JToken? properties = null) =>
            Strokes.Set<TrailRenderer>(which, properties, Checked(own), width, color, style, common);

        [ToolAction(typeof(ManageVfx), "trail_clear")]
        public static SuccessResponse Clear(EffectTarget which)
        {
            TrailRenderer trail = which.Find<TrailRenderer>();
            trail.Clear();
            return new SuccessResponse($"Cleared the trail of '{Resolver.PathOf(trail.gameObject)}'.", new { trail.positionCount });
        }

        [ToolAction(typeof(ManageVfx), "trail_emit", Description = "Adds a point, at a position in the world.")]
        public static SuccessResponse Emit(EffectTarget which, JToken? position = null)
        {
            TrailRenderer trail = which.Find<TrailRenderer>();
            trail.AddPosition(position == null ? trail.transform.position : Values.Vector3(position, nameof(position)));
            return new SuccessResponse($"Added a point to the trail of '{Resolver.PathOf(trail.gameObject)}'. Unity does not save a trail's points.", new { trail.positionCount });
        }

        private static TrailOnlySettings Checked(TrailOnlySettings own) =>
            own.time < 0 || own.min_vertex_distance < 0 ? throw Refusals.Invalid("A trail's time and min_vertex_distance cannot be negative. Give 0 or more.") : own;
    }
}
