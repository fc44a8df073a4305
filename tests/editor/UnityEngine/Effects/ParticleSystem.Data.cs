using System;
using StandIn;

namespace UnityEngine
{
    // The part of a particle system's saved data that the stand-in has, under Unity's names.
    public sealed partial class ParticleSystem
    {
        [SerializeField] private float lengthInSec = 5;
        [SerializeField] private bool looping = true;
        [SerializeField] private bool prewarm;
        [SerializeField] private bool playOnAwake = true;
        [SerializeField] private CurveData startDelay = new CurveData();
        [SerializeField] private ParticleSystemSimulationSpace moveWithTransform;
        [SerializeField] private ParticleSystemScalingMode scalingMode = ParticleSystemScalingMode.Local;
        [SerializeField, SerializedAs("InitialModule")] private InitialData initial = new InitialData();
        [SerializeField, SerializedAs("EmissionModule")] private EmissionData emissionData = new EmissionData();
        [SerializeField, SerializedAs("ShapeModule")] private ShapeData shapeData = new ShapeData();
        [SerializeField, SerializedAs("ColorModule")] private ColorData colorOverLifetimeData = new ColorData();
        [SerializeField, SerializedAs("SizeModule")] private SizeData sizeOverLifetimeData = new SizeData();
        [SerializeField, SerializedAs("VelocityModule")] private VelocityData velocityOverLifetimeData = new VelocityData();
        [SerializeField, SerializedAs("NoiseModule")] private NoiseData noiseData = new NoiseData();
        [SerializeField, SerializedAs("TrailModule")] private TrailData trailsData = new TrailData();

        private sealed class InitialData
        {
            public CurveData startLifetime = new MinMaxCurve(5);
            public CurveData startSpeed = new MinMaxCurve(5);
            public GradientData startColor = new GradientData();
            public CurveData startSize = new MinMaxCurve(1);
            public CurveData startRotation = new MinMaxCurve(0);
            public int maxNumParticles = 1000;
            public CurveData gravityModifier = new MinMaxCurve(0);
        }

        private sealed class EmissionData
        {
            public bool enabled = true;
            public CurveData rateOverTime = new MinMaxCurve(10);
            public CurveData rateOverDistance = new MinMaxCurve(0);
            public int m_BurstCount;
            public BurstData[] m_Bursts = Array.Empty<BurstData>();
        }

        private sealed class BurstData
        {
            public float time;
            public CurveData countCurve = new MinMaxCurve(30);
            public int cycleCount = 1;
            public float repeatInterval = 0.01f;
            public float probability = 1;
        }

        private sealed class ShapeData
        {
            public bool enabled = true;
            public ParticleSystemShapeType type = ParticleSystemShapeType.Cone;
            public float angle = 25;
            public float radiusThickness = 1;
            public Vector3 m_Position;
            public Vector3 m_Rotation;
            public Vector3 m_Scale = Vector3.one;
            public ShapeValue radius = new ShapeValue { value = 1 };
            public ShapeValue arc = new ShapeValue { value = 360 };
        }

        private sealed class ShapeValue
        {
            public float value;
        }

        private sealed class ColorData
        {
            public bool enabled;
            public GradientData gradient = new MinMaxGradient { mode = ParticleSystemGradientMode.Gradient };
        }

        private sealed class SizeData
        {
            public bool enabled;
            public CurveData curve = new MinMaxCurve(1);
            public CurveData y = new MinMaxCurve(1);
            public CurveData z = new MinMaxCurve(1);
            public bool separateAxes;
        }

        private sealed class VelocityData
        {
            public bool enabled;
            public CurveData x = new MinMaxCurve(0);
            public CurveData y = new MinMaxCurve(0);
            public CurveData z = new MinMaxCurve(0);
            public CurveData speedModifier = new MinMaxCurve(1);
            public bool inWorldSpace;
        }

        private sealed class NoiseData
        {
            public bool enabled;
            public CurveData strength = new MinMaxCurve(1);
            public float frequency = 0.5f;
            public bool damping = true;
            public int octaves = 1;
            public ParticleSystemNoiseQuality quality = ParticleSystemNoiseQuality.High;
            public CurveData scrollSpeed = new MinMaxCurve(0);
        }

        private sealed class TrailData
        {
            public bool enabled;
        }

        /// <summary>One field holds the constant or the curve's multiplier, depending on the mode.</summary>
        private sealed class CurveData
        {
            public ParticleSystemCurveMode minMaxState;
            public float scalar;
            public float minScalar;
            public AnimationCurve? maxCurve;
            public AnimationCurve? minCurve;

            public static implicit operator CurveData(MinMaxCurve value) => new CurveData
            {
                minMaxState = value.mode,
                scalar = value.mode is ParticleSystemCurveMode.Curve or ParticleSystemCurveMode.TwoCurves ? value.curveMultiplier : value.constantMax,
                minScalar = value.constantMin,
                maxCurve = value.curveMax,
                minCurve = value.curveMin,
            };

            public static implicit operator MinMaxCurve(CurveData data) => data.minMaxState switch
            {
                ParticleSystemCurveMode.Constant => new MinMaxCurve(data.scalar),
                ParticleSystemCurveMode.TwoConstants => new MinMaxCurve(data.minScalar, data.scalar),
                ParticleSystemCurveMode.Curve => new MinMaxCurve(data.scalar, data.maxCurve!),
                _ => new MinMaxCurve(data.scalar, data.minCurve!, data.maxCurve!),
            };
        }

        private sealed class GradientData
        {
            public ParticleSystemGradientMode minMaxState;
            public Color minColor = Color.white;
            public Color maxColor = Color.white;
            public Gradient? maxGradient;
            public Gradient? minGradient;

            public static implicit operator GradientData(MinMaxGradient value) =>
                new GradientData { minMaxState = value.mode, minColor = value.colorMin, maxColor = value.colorMax, maxGradient = value.gradientMax, minGradient = value.gradientMin };

            public static implicit operator MinMaxGradient(GradientData data) => new MinMaxGradient
            {
                mode = data.minMaxState,
                colorMin = data.minColor,
                colorMax = data.maxColor,
                gradientMax = data.maxGradient ?? new Gradient(),
                gradientMin = data.minGradient ?? new Gradient(),
            };
        }
    }
}
