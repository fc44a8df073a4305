#nullable enable
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Tools
{
    /// <summary>The settings that every renderer has.</summary>
    internal sealed class EffectRendererSettings : EffectSettings
    {
        [EffectSetting("A material's path, GUID or name.")] public string? material_path { get; set; }
        [EffectSetting("Off, On, TwoSided or ShadowsOnly.")] public string? shadow_casting_mode { get; set; }
        [EffectSetting] public bool? receive_shadows { get; set; }
        [EffectSetting] public string? light_probe_usage { get; set; }
        [EffectSetting] public string? reflection_probe_usage { get; set; }
        [EffectSetting] public int? sorting_order { get; set; }
        [EffectSetting] public string? sorting_layer_name { get; set; }
        [EffectSetting] public int? sorting_layer_id { get; set; }
        [EffectSetting] public uint? rendering_layer_mask { get; set; }
        [EffectSetting] public string? motion_vector_generation_mode { get; set; }
    }

    /// <summary>The width of a line or a trail. A later setting refines an earlier one.</summary>
    internal sealed class StrokeWidthSettings : EffectSettings
    {
        [EffectSetting("One width for the whole length.")] public float? width { get; set; }
        [EffectSetting("A curve.")] public JToken? width_curve { get; set; }
        [EffectSetting] public float? start_width { get; set; }
        [EffectSetting] public float? end_width { get; set; }
        [EffectSetting] public float? width_multiplier { get; set; }
    }

    /// <summary>The colour of a line or a trail. A later setting refines an earlier one.</summary>
    internal sealed class StrokeColorSettings : EffectSettings
    {
        [EffectSetting("A colour. In a trail it fades out.", ShownAs = typeof(double[]))] public JToken? color { get; set; }
        [EffectSetting] public JToken? gradient { get; set; }
        [EffectSetting(ShownAs = typeof(double[]))] public JToken? start_color { get; set; }
        [EffectSetting(ShownAs = typeof(double[]))] public JToken? end_color { get; set; }
    }

    /// <summary>The other settings that lines and trails share.</summary>
    internal sealed class StrokeStyleSettings : EffectSettings
    {
        [EffectSetting] public int? num_corner_vertices { get; set; }
        [EffectSetting] public int? num_cap_vertices { get; set; }
        [EffectSetting("For lines and trails: View or TransformZ.")] public string? alignment { get; set; }
        [EffectSetting("Stretch, Tile, DistributePerSegment or RepeatPerSegment.")] public string? texture_mode { get; set; }
        [EffectSetting] public bool? generate_lighting_data { get; set; }
    }

    /// <summary>The settings that only a line has, apart from its points.</summary>
    internal sealed class LineOnlySettings : EffectSettings
    {
        [EffectSetting] public bool? loop { get; set; }
        [EffectSetting] public bool? use_world_space { get; set; }
    }

    /// <summary>The settings that only a trail has.</summary>
    internal sealed class TrailOnlySettings : EffectSettings
    {
        [EffectSetting] public float? time { get; set; }
        [EffectSetting] public float? min_vertex_distance { get; set; }
        [EffectSetting] public bool? autodestruct { get; set; }
        [EffectSetting] public bool? emitting { get; set; }
    }
}
