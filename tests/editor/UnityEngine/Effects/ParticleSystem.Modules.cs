using System.Linq;

namespace UnityEngine
{
    // Each module is a handle: its setters change the system, though the system's property has no setter.
    public sealed partial class ParticleSystem
    {
        public MainModule main => new MainModule(Alive(this));
        public EmissionModule emission => new EmissionModule(Alive(this));
        public ShapeModule shape => new ShapeModule(Alive(this));
        public ColorOverLifetimeModule colorOverLifetime => new ColorOverLifetimeModule(Alive(this));
        public SizeOverLifetimeModule sizeOverLifetime => new SizeOverLifetimeModule(Alive(this));
        public VelocityOverLifetimeModule velocityOverLifetime => new VelocityOverLifetimeModule(Alive(this));
        public NoiseModule noise => new NoiseModule(Alive(this));
        public TrailModule trails => new TrailModule(Alive(this));

        public struct MainModule
        {
            private readonly ParticleSystem owner;

            internal MainModule(ParticleSystem owner) => this.owner = owner;

            public bool loop { get => owner.looping; set => owner.looping = value; }
            public bool prewarm { get => owner.prewarm; set => owner.prewarm = value; }
            public bool playOnAwake { get => owner.playOnAwake; set => owner.playOnAwake = value; }
            public MinMaxCurve startDelay { get => owner.startDelay; set => owner.startDelay = value; }
            public ParticleSystemSimulationSpace simulationSpace { get => owner.moveWithTransform; set => owner.moveWithTransform = value; }
            public ParticleSystemScalingMode scalingMode { get => owner.scalingMode; set => owner.scalingMode = value; }
            public MinMaxCurve startLifetime { get => owner.initial.startLifetime; set => owner.initial.startLifetime = value; }
            public MinMaxCurve startSpeed { get => owner.initial.startSpeed; set => owner.initial.startSpeed = value; }
            public MinMaxCurve startSize { get => owner.initial.startSize; set => owner.initial.startSize = value; }
            public MinMaxCurve startRotation { get => owner.initial.startRotation; set => owner.initial.startRotation = value; }
            public MinMaxGradient startColor { get => owner.initial.startColor; set => owner.initial.startColor = value; }
            public MinMaxCurve gravityModifier { get => owner.initial.gravityModifier; set => owner.initial.gravityModifier = value; }
            public int maxParticles { get => owner.initial.maxNumParticles; set => owner.initial.maxNumParticles = value; }

            public float duration
            {
                get => owner.lengthInSec;
                set
                {
                    if (owner.isStopped)
                        owner.lengthInSec = value;
                    else
                        Debug.LogError("Setting the duration while system is still playing is not supported.");
                }
            }
        }

        public struct EmissionModule
        {
            private readonly ParticleSystem owner;

            internal EmissionModule(ParticleSystem owner) => this.owner = owner;

            public bool enabled { get => owner.emissionData.enabled; set => owner.emissionData.enabled = value; }
            public MinMaxCurve rateOverTime { get => owner.emissionData.rateOverTime; set => owner.emissionData.rateOverTime = value; }
            public MinMaxCurve rateOverDistance { get => owner.emissionData.rateOverDistance; set => owner.emissionData.rateOverDistance = value; }

            public int burstCount
            {
                get => owner.emissionData.m_BurstCount;
                set
                {
                    EmissionData data = owner.emissionData;
                    data.m_Bursts = Enumerable.Range(0, value).Select(index => data.m_Bursts.ElementAtOrDefault(index) ?? new BurstData()).ToArray();
                    data.m_BurstCount = value;
                }
            }

            public Burst GetBurst(int index)
            {
                BurstData data = owner.emissionData.m_Bursts[index];
                return new Burst { time = data.time, count = data.countCurve, cycleCount = data.cycleCount, repeatInterval = data.repeatInterval, probability = data.probability };
            }

            public void SetBurst(int index, Burst burst) => owner.emissionData.m_Bursts[index] =
                new BurstData { time = burst.time, countCurve = burst.count, cycleCount = burst.cycleCount, repeatInterval = burst.repeatInterval, probability = burst.probability };
        }

        public struct ShapeModule
        {
            private readonly ParticleSystem owner;

            internal ShapeModule(ParticleSystem owner) => this.owner = owner;

            public bool enabled { get => owner.shapeData.enabled; set => owner.shapeData.enabled = value; }
            public ParticleSystemShapeType shapeType { get => owner.shapeData.type; set => owner.shapeData.type = value; }
            public float radius { get => owner.shapeData.radius.value; set => owner.shapeData.radius.value = value; }
            public float radiusThickness { get => owner.shapeData.radiusThickness; set => owner.shapeData.radiusThickness = value; }
            public float angle { get => owner.shapeData.angle; set => owner.shapeData.angle = value; }
            public float arc { get => owner.shapeData.arc.value; set => owner.shapeData.arc.value = value; }
            public Vector3 position { get => owner.shapeData.m_Position; set => owner.shapeData.m_Position = value; }
            public Vector3 rotation { get => owner.shapeData.m_Rotation; set => owner.shapeData.m_Rotation = value; }
            public Vector3 scale { get => owner.shapeData.m_Scale; set => owner.shapeData.m_Scale = value; }
        }

        public struct ColorOverLifetimeModule
        {
            private readonly ParticleSystem owner;

            internal ColorOverLifetimeModule(ParticleSystem owner) => this.owner = owner;

            public bool enabled { get => owner.colorOverLifetimeData.enabled; set => owner.colorOverLifetimeData.enabled = value; }
            public MinMaxGradient color { get => owner.colorOverLifetimeData.gradient; set => owner.colorOverLifetimeData.gradient = value; }
        }

        public struct SizeOverLifetimeModule
        {
            private readonly ParticleSystem owner;

            internal SizeOverLifetimeModule(ParticleSystem owner) => this.owner = owner;

            public bool enabled { get => owner.sizeOverLifetimeData.enabled; set => owner.sizeOverLifetimeData.enabled = value; }
            public bool separateAxes { get => owner.sizeOverLifetimeData.separateAxes; set => owner.sizeOverLifetimeData.separateAxes = value; }
            public MinMaxCurve size { get => owner.sizeOverLifetimeData.curve; set => owner.sizeOverLifetimeData.curve = value; }
            public MinMaxCurve x { get => owner.sizeOverLifetimeData.curve; set => owner.sizeOverLifetimeData.curve = value; }
            public MinMaxCurve y { get => owner.sizeOverLifetimeData.y; set => owner.sizeOverLifetimeData.y = value; }
            public MinMaxCurve z { get => owner.sizeOverLifetimeData.z; set => owner.sizeOverLifetimeData.z = value; }
        }

        public struct VelocityOverLifetimeModule
        {
            private readonly ParticleSystem owner;

            internal VelocityOverLifetimeModule(ParticleSystem owner) => this.owner = owner;

            public bool enabled { get => owner.velocityOverLifetimeData.enabled; set => owner.velocityOverLifetimeData.enabled = value; }
            public MinMaxCurve x { get => owner.velocityOverLifetimeData.x; set => owner.velocityOverLifetimeData.x = value; }
            public MinMaxCurve y { get => owner.velocityOverLifetimeData.y; set => owner.velocityOverLifetimeData.y = value; }
            public MinMaxCurve z { get => owner.velocityOverLifetimeData.z; set => owner.velocityOverLifetimeData.z = value; }
            public MinMaxCurve speedModifier { get => owner.velocityOverLifetimeData.speedModifier; set => owner.velocityOverLifetimeData.speedModifier = value; }

            public ParticleSystemSimulationSpace space
            {
                get => owner.velocityOverLifetimeData.inWorldSpace ? ParticleSystemSimulationSpace.World : ParticleSystemSimulationSpace.Local;
                set => owner.velocityOverLifetimeData.inWorldSpace = value == ParticleSystemSimulationSpace.World;
            }
        }

        public struct NoiseModule
        {
            private readonly ParticleSystem owner;

            internal NoiseModule(ParticleSystem owner) => this.owner = owner;

            public bool enabled { get => owner.noiseData.enabled; set => owner.noiseData.enabled = value; }
            public MinMaxCurve strength { get => owner.noiseData.strength; set => owner.noiseData.strength = value; }
            public float frequency { get => owner.noiseData.frequency; set => owner.noiseData.frequency = value; }
            public MinMaxCurve scrollSpeed { get => owner.noiseData.scrollSpeed; set => owner.noiseData.scrollSpeed = value; }
            public bool damping { get => owner.noiseData.damping; set => owner.noiseData.damping = value; }
            public int octaveCount { get => owner.noiseData.octaves; set => owner.noiseData.octaves = value; }
            public ParticleSystemNoiseQuality quality { get => owner.noiseData.quality; set => owner.noiseData.quality = value; }
        }

        public struct TrailModule
        {
            private readonly ParticleSystem owner;

            internal TrailModule(ParticleSystem owner) => this.owner = owner;

            public bool enabled { get => owner.trailsData.enabled; set => owner.trailsData.enabled = value; }
        }
    }
}
