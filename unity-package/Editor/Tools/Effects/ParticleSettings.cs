#nullable enable
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Tools
{
    /// <summary>The main module's settings.</summary>
    internal sealed class ParticleMainSettings : EffectSettings
    {
        [EffectSetting("Seconds.")] public float? duration { get; set; }
        [EffectSetting] public bool? looping { get; set; }
        [EffectSetting] public bool? prewarm { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? start_delay { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? start_lifetime { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? start_speed { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? start_size { get; set; }
        [EffectSetting("A particle number, in radians.", ShownAs = typeof(double))] public JToken? start_rotation { get; set; }
        [EffectSetting(ShownAs = typeof(double[]))] public JToken? start_color { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? gravity_modifier { get; set; }
        [EffectSetting("Local, World or Custom.")] public string? simulation_space { get; set; }
        [EffectSetting("Hierarchy, Local or Shape.")] public string? scaling_mode { get; set; }
        [EffectSetting] public bool? play_on_awake { get; set; }
        [EffectSetting] public int? max_particles { get; set; }
    }

    /// <summary>The Emission module's settings, apart from its bursts.</summary>
    internal sealed class ParticleEmissionSettings : EffectSettings
    {
        [EffectSetting("Setting a module turns it on, unless this is false.")] public bool? enabled { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? rate_over_time { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? rate_over_distance { get; set; }
    }

    /// <summary>One burst of the Emission module.</summary>
    internal sealed class ParticleBurstSettings : EffectSettings
    {
        [EffectSetting("Seconds: when a burst fires, or how long a trail lasts.")] public float? time { get; set; }
        [EffectSetting("A particle number, by default 30.", ShownAs = typeof(double))] public JToken? count { get; set; }
        [EffectSetting] public int? min_count { get; set; }
        [EffectSetting] public int? max_count { get; set; }
        [EffectSetting("How often the burst fires. 0 is for ever.")] public int? cycles { get; set; }
        [EffectSetting("Seconds between cycles.")] public float? interval { get; set; }
        [EffectSetting("From 0 to 1.")] public float? probability { get; set; }
    }

    /// <summary>The Shape module's settings.</summary>
    internal sealed class ParticleShapeSettings : EffectSettings
    {
        [EffectSetting] public bool? enabled { get; set; }
        [EffectSetting("Such as Cone, Sphere, Hemisphere, Box, Circle or Donut.")] public string? shape_type { get; set; }
        [EffectSetting] public float? radius { get; set; }
        [EffectSetting] public float? radius_thickness { get; set; }
        [EffectSetting("Degrees.")] public float? angle { get; set; }
        [EffectSetting("Degrees.")] public float? arc { get; set; }
        [EffectSetting(ShownAs = typeof(double[]))] public JToken? position { get; set; }
        [EffectSetting(ShownAs = typeof(double[]))] public JToken? rotation { get; set; }
        [EffectSetting(ShownAs = typeof(double[]))] public JToken? scale { get; set; }
    }

    /// <summary>The settings of Color over Lifetime.</summary>
    internal sealed class ParticleColorSettings : EffectSettings
    {
        [EffectSetting] public bool? enabled { get; set; }
        [EffectSetting(ShownAs = typeof(double[]))] public JToken? color { get; set; }
    }

    /// <summary>The settings of Size over Lifetime.</summary>
    internal sealed class ParticleSizeSettings : EffectSettings
    {
        [EffectSetting] public bool? enabled { get; set; }
        [EffectSetting(ShownAs = typeof(double))] public JToken? size { get; set; }
        [EffectSetting] public bool? separate_axes { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? size_x { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? size_y { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? size_z { get; set; }
    }

    /// <summary>The settings of Velocity over Lifetime.</summary>
    internal sealed class ParticleVelocitySettings : EffectSettings
    {
        [EffectSetting] public bool? enabled { get; set; }
        [EffectSetting("Local or World.")] public string? space { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? x { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? y { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? z { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? speed_modifier { get; set; }
    }

    /// <summary>The Noise module's settings.</summary>
    internal sealed class ParticleNoiseSettings : EffectSettings
    {
        [EffectSetting] public bool? enabled { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? strength { get; set; }
        [EffectSetting] public float? frequency { get; set; }
        [EffectSetting("A particle number.", ShownAs = typeof(double))] public JToken? scroll_speed { get; set; }
        [EffectSetting] public bool? damping { get; set; }
        [EffectSetting] public int? octave_count { get; set; }
        [EffectSetting("Low, Medium or High.")] public string? quality { get; set; }
    }

    /// <summary>The settings that only a particle system's renderer has.</summary>
    internal sealed class ParticleRendererSettings : EffectSettings
    {
        [EffectSetting("Billboard, Stretch, HorizontalBillboard, VerticalBillboard, Mesh or None.")] public string? render_mode { get; set; }
        [EffectSetting("None, Distance, OldestInFront, YoungestInFront or Depth.")] public string? sort_mode { get; set; }
        [EffectSetting] public float? min_particle_size { get; set; }
        [EffectSetting] public float? max_particle_size { get; set; }
        [EffectSetting] public float? length_scale { get; set; }
        [EffectSetting] public float? velocity_scale { get; set; }
        [EffectSetting] public float? camera_velocity_scale { get; set; }
        [EffectSetting] public float? normal_direction { get; set; }
        [EffectSetting("For particles: View, World, Local, Facing or Velocity.")] public string? alignment { get; set; }
        [EffectSetting(ShownAs = typeof(double[]))] public JToken? pivot { get; set; }
        [EffectSetting(ShownAs = typeof(double[]))] public JToken? flip { get; set; }
        [EffectSetting] public bool? allow_roll { get; set; }
        [EffectSetting] public float? shadow_bias { get; set; }
        [EffectSetting] public string? trail_material_path { get; set; }
    }
}
