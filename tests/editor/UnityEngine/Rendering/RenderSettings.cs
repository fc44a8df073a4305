using StandIn;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum AmbientMode { Skybox = 0, Trilight = 1, Flat = 3, Custom = 4 }

    public enum DefaultReflectionMode { Skybox, Custom }
}

namespace UnityEngine
{
    public enum FogMode { Linear = 1, Exponential, ExponentialSquared }

    public sealed class Cubemap : Texture
    {
        internal Cubemap() { }
    }

    /// <summary>In Unity each scene has its own. Here all open scenes share one, and each saves it.</summary>
    public sealed class RenderSettings : Object
    {
        [KeptAcrossReloads]
        private static int currentId;

        [SerializeField] private bool m_Fog;
        [SerializeField] private float m_LinearFogEnd = 300;
        [SerializeField] private Color m_AmbientSkyColor;
        [SerializeField] private Material? m_SkyboxMaterial;
        [SerializeField] private Color m_FogColor;
        [SerializeField] private FogMode m_FogMode = FogMode.ExponentialSquared;
        [SerializeField] private float m_FogDensity = 0.01f;
        [SerializeField] private float m_LinearFogStart;
        [SerializeField] private Color m_AmbientEquatorColor;
        [SerializeField] private Color m_AmbientGroundColor;
        [SerializeField] private float m_AmbientIntensity = 1;
        [SerializeField] private AmbientMode m_AmbientMode;
        [SerializeField] private DefaultReflectionMode m_DefaultReflectionMode;
        [SerializeField] private int m_DefaultReflectionResolution = 128;
        [SerializeField] private int m_ReflectionBounces = 1;
        [SerializeField] private float m_ReflectionIntensity = 1;
        [SerializeField] private Light? m_Sun;
        [SerializeField] internal Texture? m_CustomReflection = null;

        private RenderSettings() { }

        public static bool fog { get => Current.m_Fog; set => Current.m_Fog = value; }
        public static float fogEndDistance { get => Current.m_LinearFogEnd; set => Current.m_LinearFogEnd = value; }
        public static Color ambientLight { get => Current.m_AmbientSkyColor; set => Current.m_AmbientSkyColor = value; }
        public static Material? skybox { get => Current.m_SkyboxMaterial; set => Current.m_SkyboxMaterial = value; }
        public static Color fogColor { get => Current.m_FogColor; set => Current.m_FogColor = value; }
        public static FogMode fogMode { get => Current.m_FogMode; set => Current.m_FogMode = value; }
        public static float fogDensity { get => Current.m_FogDensity; set => Current.m_FogDensity = value; }
        public static float fogStartDistance { get => Current.m_LinearFogStart; set => Current.m_LinearFogStart = value; }
        public static Color ambientEquatorColor { get => Current.m_AmbientEquatorColor; set => Current.m_AmbientEquatorColor = value; }
        public static Color ambientGroundColor { get => Current.m_AmbientGroundColor; set => Current.m_AmbientGroundColor = value; }
        public static float ambientIntensity { get => Current.m_AmbientIntensity; set => Current.m_AmbientIntensity = value; }
        public static AmbientMode ambientMode { get => Current.m_AmbientMode; set => Current.m_AmbientMode = value; }
        public static DefaultReflectionMode defaultReflectionMode { get => Current.m_DefaultReflectionMode; set => Current.m_DefaultReflectionMode = value; }
        public static int defaultReflectionResolution { get => Current.m_DefaultReflectionResolution; set => Current.m_DefaultReflectionResolution = value; }
        public static int reflectionBounces { get => Current.m_ReflectionBounces; set => Current.m_ReflectionBounces = value; }
        public static float reflectionIntensity { get => Current.m_ReflectionIntensity; set => Current.m_ReflectionIntensity = value; }
        public static Light? sun { get => Current.m_Sun; set => Current.m_Sun = value; }
        public static Color ambientSkyColor { get => Current.m_AmbientSkyColor; set => Current.m_AmbientSkyColor = value; }

        internal static RenderSettings Current => (RenderSettings)(Objects.Find(currentId) ?? Objects.Find(currentId = Objects.Create(typeof(RenderSettings)).Id)!);

        internal static void StartAfresh() => currentId = 0;
    }
}
