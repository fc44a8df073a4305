using System.Linq;

namespace UnityEngine
{
    public enum ParticleSystemCurveMode { Constant = 0, Curve = 1, TwoCurves = 2, TwoConstants = 3 }

    public enum ParticleSystemGradientMode { Color = 0, Gradient = 1, TwoColors = 2, TwoGradients = 3, RandomColor = 4 }

    public enum ParticleSystemSimulationSpace { Local = 0, World = 1, Custom = 2 }

    public enum ParticleSystemScalingMode { Hierarchy = 0, Local = 1, Shape = 2 }

    public enum ParticleSystemShapeType { Sphere = 0, Hemisphere = 2, Cone = 4, Box = 5, Circle = 10, Donut = 17 }

    public enum ParticleSystemNoiseQuality { Low = 0, Medium = 1, High = 2 }

    public enum ParticleSystemStopBehavior { StopEmittingAndClear = 0, StopEmitting = 1 }

    /// <summary>It simulates nothing. Play counts the particles of the bursts at time 0, and they never die. It does not play on awake.</summary>
    public sealed partial class ParticleSystem : Component
    {
        public bool isPlaying { get; private set; }
        public bool isPaused { get; private set; }
        public bool isStopped => !isPlaying && !isPaused;
        public int particleCount { get; private set; }

        public void Play() => Play(true);

        public void Play(bool withChildren) => ForEach(withChildren, system =>
        {
            if (system.isStopped && system.emissionData.enabled)
                system.particleCount += system.emissionData.m_Bursts.Where(burst => burst.time == 0).Sum(burst => (int)burst.countCurve.scalar);
            (system.isPlaying, system.isPaused) = (true, false);
        });

        public void Pause(bool withChildren) => ForEach(withChildren, system => (system.isPlaying, system.isPaused) = (false, !system.isStopped));

        public void Stop() => Stop(true, ParticleSystemStopBehavior.StopEmitting);

        public void Stop(bool withChildren, ParticleSystemStopBehavior stopBehavior)
        {
            ForEach(withChildren, system => (system.isPlaying, system.isPaused) = (false, false));
            if (stopBehavior == ParticleSystemStopBehavior.StopEmittingAndClear)
                Clear(withChildren);
        }

        public void Clear(bool withChildren) => ForEach(withChildren, system => system.particleCount = 0);

        public void Emit(int count) => particleCount += count;

        private void ForEach(bool withChildren, System.Action<ParticleSystem> act) =>
            StandIn.Objects.Hierarchy(gameObject).OfType<ParticleSystem>().Where(system => withChildren || system == this).ToList().ForEach(act);

        public struct MinMaxCurve
        {
            public MinMaxCurve(float constant) : this() => this.constant = constant;

            public MinMaxCurve(float min, float max) : this() => (mode, constantMin, constantMax) = (ParticleSystemCurveMode.TwoConstants, min, max);

            public MinMaxCurve(float multiplier, AnimationCurve curve) : this() => (mode, curveMultiplier, curveMax) = (ParticleSystemCurveMode.Curve, multiplier, curve);

            public MinMaxCurve(float multiplier, AnimationCurve min, AnimationCurve max) : this(multiplier, max) => (mode, curveMin) = (ParticleSystemCurveMode.TwoCurves, min);

            public ParticleSystemCurveMode mode { get; set; }
            public float constant { get => constantMax; set => constantMax = value; }
            public float constantMin { get; set; }
            public float constantMax { get; set; }
            public float curveMultiplier { get; set; }
            public AnimationCurve? curve { get => curveMax; set => curveMax = value; }
            public AnimationCurve? curveMin { get; set; }
            public AnimationCurve? curveMax { get; set; }

            public static implicit operator MinMaxCurve(float constant) => new MinMaxCurve(constant);
        }

        public struct MinMaxGradient
        {
            public ParticleSystemGradientMode mode { get; set; }
            public Color color { get => colorMax; set => colorMax = value; }
            public Color colorMin { get; set; }
            public Color colorMax { get; set; }
            public Gradient gradient { get => gradientMax; set => gradientMax = value; }
            public Gradient gradientMin { get; set; }
            public Gradient gradientMax { get; set; }

            public static implicit operator MinMaxGradient(Color color) => new MinMaxGradient { color = color };
        }

        public struct Burst
        {
            public float time { get; set; }
            public MinMaxCurve count { get; set; }
            public int cycleCount { get; set; }
            public float repeatInterval { get; set; }
            public float probability { get; set; }
        }
    }
}
