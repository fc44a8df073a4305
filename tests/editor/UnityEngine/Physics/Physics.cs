using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine.SceneManagement;

namespace UnityEngine
{
    public enum QueryTriggerInteraction { UseGlobal, Ignore, Collide }

#if UNITY_2022_2_OR_NEWER
    public enum SimulationMode { FixedUpdate, Update, Script }
#endif

    public struct RaycastHit
    {
        public Collider collider { get; internal set; }
        public Vector3 point { get; set; }
        public Vector3 normal { get; set; }
        public float distance { get; set; }
    }

    public class Physics
    {
        public static Vector3 gravity { get => PhysicsManager.Current.m_Gravity; set => PhysicsManager.Current.m_Gravity = value; }
        public static PhysicsScene defaultPhysicsScene => default;
#if UNITY_2022_2_OR_NEWER
        public static SimulationMode simulationMode { get => (SimulationMode)PhysicsManager.Current.m_SimulationMode; set => PhysicsManager.Current.m_SimulationMode = (int)value; }
#else
        public static bool autoSimulation { get => PhysicsManager.Current.m_AutoSimulation; set => PhysicsManager.Current.m_AutoSimulation = value; }
#endif

        /// <summary>Colliders here are always where their transforms are.</summary>
        public static void SyncTransforms() => Native.RequireMainThread();

        public static bool GetIgnoreLayerCollision(int layer1, int layer2) => PhysicsManager.Current.Ignores(layer1, layer2);

        public static void IgnoreLayerCollision(int layer1, int layer2, bool ignore) => PhysicsManager.Current.Ignore(layer1, layer2, ignore);
    }

    public static class PhysicsSceneExtensions
    {
        public static PhysicsScene GetPhysicsScene(this Scene scene) => scene.Record is { Kind: SceneKind.Preview } ? throw new DeclaredOnlyException() : default;
    }

    /// <summary>Only the default scene exists, and its queries go by <see cref="BoxPhysics"/>'s bounds.</summary>
    public struct PhysicsScene
    {
        public void Simulate(float step)
        {
            if (PhysicsManager.Current.WaitsForScript)
                BoxPhysics.Step(step);
            else
                Debug.LogWarning("The simulation was not run, because its mode is not Script.");
        }

        public bool Raycast(Vector3 origin, Vector3 direction, out RaycastHit hitInfo, float maxDistance = float.PositiveInfinity, int layerMask = -5, QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal)
        {
            hitInfo = Hits(origin, direction, maxDistance, layerMask, queryTriggerInteraction).OrderBy(hit => hit.distance).FirstOrDefault();
            return hitInfo.collider != null;
        }

        public int Raycast(Vector3 origin, Vector3 direction, RaycastHit[] raycastHits, float maxDistance = float.PositiveInfinity, int layerMask = -5, QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Fill(raycastHits, Hits(origin, direction, maxDistance, layerMask, queryTriggerInteraction));

        public int OverlapBox(Vector3 center, Vector3 halfExtents, Collider[] results, Quaternion orientation, int layerMask = -5, QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) =>
            Fill(results, Candidates(layerMask, queryTriggerInteraction).Where(each => BoxPhysics.Overlap(BoxPhysics.BoundsOf(each), new Bounds(center, halfExtents * 2))));

        public int OverlapSphere(Vector3 position, float radius, Collider[] results, int layerMask, QueryTriggerInteraction queryTriggerInteraction) => throw new DeclaredOnlyException();

        public int OverlapCapsule(Vector3 point0, Vector3 point1, float radius, Collider[] results, int layerMask = -1, QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) => throw new DeclaredOnlyException();

        public bool SphereCast(Vector3 origin, float radius, Vector3 direction, out RaycastHit hitInfo, float maxDistance = float.PositiveInfinity, int layerMask = -5, QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) => throw new DeclaredOnlyException();

        public bool CapsuleCast(Vector3 point1, Vector3 point2, float radius, Vector3 direction, out RaycastHit hitInfo, float maxDistance = float.PositiveInfinity, int layerMask = -5, QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) => throw new DeclaredOnlyException();

        public bool BoxCast(Vector3 center, Vector3 halfExtents, Vector3 direction, out RaycastHit hitInfo, Quaternion orientation, float maxDistance = float.PositiveInfinity, int layerMask = -5, QueryTriggerInteraction queryTriggerInteraction = QueryTriggerInteraction.UseGlobal) => throw new DeclaredOnlyException();

        private static IEnumerable<Collider> Candidates(int layers, QueryTriggerInteraction triggers) => BoxPhysics.Active<Collider>().Where(each => ((layers >> each.gameObject.layer) & 1) == 1
            && (!each.isTrigger || (triggers == QueryTriggerInteraction.UseGlobal ? PhysicsManager.Current.m_QueriesHitTriggers : triggers == QueryTriggerInteraction.Collide)));

        /// <summary>Finds where the ray enters each box, through one of the three faces that look towards it.</summary>
        private static IEnumerable<RaycastHit> Hits(Vector3 origin, Vector3 direction, float length, int layers, QueryTriggerInteraction triggers) =>
            from collider in Candidates(layers, triggers)
            let box = BoxPhysics.BoundsOf(collider)
            from axis in new[] { Vector3.right, Vector3.up, Vector3.forward }
            let along = Vector3.Dot(direction, axis)
            let distance = Vector3.Dot((along > 0 ? box.min : box.max) - origin, axis) / along
            let point = origin + (direction * distance)
            where along != 0 && distance > 0 && distance <= length && BoxPhysics.Overlap(box, new Bounds(point, Vector3.one * 1e-4f))
            select new RaycastHit { collider = collider, point = point, normal = axis * -Math.Sign(along), distance = distance };

        private static int Fill<T>(T[] buffer, IEnumerable<T> results)
        {
            List<T> fitting = results.Take(buffer.Length).ToList();
            fitting.CopyTo(buffer);
            return fitting.Count;
        }
    }
}
