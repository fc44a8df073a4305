using UnityEngine;

namespace StandIn
{
    /// <summary>The object in ProjectSettings/TimeManager.asset.</summary>
    internal sealed class TimeManager : Object
    {
        [SerializeField, SerializedAs("Fixed Timestep")]
#if UNITY_2023_1_OR_NEWER
        internal RationalTime fixedTimestep = new RationalTime { m_Count = 2_822_400, m_Rate = new TicksPerSecond { m_Denominator = 1, m_Numerator = 141_120_000 } };
#else
        internal float fixedTimestep = 0.02f;
#endif

        public float m_TimeScale = 1;
    }

#if UNITY_2023_1_OR_NEWER
    internal struct RationalTime
    {
        public long m_Count;
        public TicksPerSecond m_Rate;
    }

    internal struct TicksPerSecond
    {
        public uint m_Denominator;
        public uint m_Numerator;
    }
#endif
}
