using System.Linq;
using UnityEngine;

namespace StandIn
{
    /// <summary>The fields that the 3D and the 2D settings share.</summary>
    internal abstract class CollisionSettings : Object
    {
        public bool m_QueriesHitTriggers = true;
        public bool m_AutoSyncTransforms;
        public uint[] m_LayerCollisionMatrix = Enumerable.Repeat(uint.MaxValue, 32).ToArray();

        public bool Ignores(int layer, int other) => ((m_LayerCollisionMatrix[layer] >> other) & 1) == 0;

        public void Ignore(int layer, int other, bool ignore)
        {
            foreach ((int row, int column) in new[] { (layer, other), (other, layer) })
                m_LayerCollisionMatrix[row] = ignore ? m_LayerCollisionMatrix[row] & ~(1u << column) : m_LayerCollisionMatrix[row] | (1u << column);
        }
    }

    /// <summary>The object in ProjectSettings/DynamicsManager.asset.</summary>
    internal sealed class PhysicsManager : CollisionSettings
    {
        public Vector3 m_Gravity = new Vector3(0, -9.81f, 0);
        public float m_BounceThreshold = 2;
        public float m_SleepThreshold = 0.005f;
        public float m_DefaultContactOffset = 0.01f;
        public int m_DefaultSolverIterations = 6;
        public int m_DefaultSolverVelocityIterations = 1;
        public float m_DefaultMaxAngularSpeed = 7;
        public bool m_QueriesHitBackfaces;
#if UNITY_2022_2_OR_NEWER
        public int m_SimulationMode;
#else
        public bool m_AutoSimulation = true;
#endif

        [KeptAcrossReloads]
        private static int id;

        public static PhysicsManager Current => (PhysicsManager)(Objects.Find(id) ?? Objects.Find(id = Objects.Create(typeof(PhysicsManager)).Id)!);

#if UNITY_2022_2_OR_NEWER
        public bool WaitsForScript => m_SimulationMode == (int)SimulationMode.Script;
#else
        public bool WaitsForScript => !m_AutoSimulation;
#endif
    }

    /// <summary>The object in ProjectSettings/Physics2DSettings.asset.</summary>
    internal sealed class Physics2DSettings : CollisionSettings
    {
        public Vector2 m_Gravity = new Vector2(0, -9.81f);
        public int m_VelocityIterations = 8;
        public int m_PositionIterations = 3;
        public int m_SimulationMode;
        public bool m_QueriesStartInColliders = true;
        public bool m_CallbacksOnDisable = true;

        [KeptAcrossReloads]
        private static int id;

        public static Physics2DSettings Current => (Physics2DSettings)(Objects.Find(id) ?? Objects.Find(id = Objects.Create(typeof(Physics2DSettings)).Id)!);
    }
}
