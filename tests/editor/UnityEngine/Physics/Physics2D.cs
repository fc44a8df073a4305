using StandIn;
using UnityEngine.SceneManagement;

namespace UnityEngine
{
    public enum SimulationMode2D { FixedUpdate, Update, Script }

    public enum CapsuleDirection2D { Vertical, Horizontal }

    public struct ContactFilter2D
    {
        public bool useTriggers;
        public bool useLayerMask;
        public LayerMask layerMask;
    }

    public struct RaycastHit2D
    {
        public Collider2D collider => throw new DeclaredOnlyException();
        public Vector2 point { get; set; }
        public Vector2 normal { get; set; }
        public float distance { get; set; }
    }

    public class Physics2D
    {
        public static Vector2 gravity => Physics2DSettings.Current.m_Gravity;
        public static bool queriesHitTriggers => Physics2DSettings.Current.m_QueriesHitTriggers;
        public static PhysicsScene2D defaultPhysicsScene => default;
        public static SimulationMode2D simulationMode { get => (SimulationMode2D)Physics2DSettings.Current.m_SimulationMode; set => Physics2DSettings.Current.m_SimulationMode = (int)value; }

        public static void SyncTransforms() => Native.RequireMainThread();

        public static bool GetIgnoreLayerCollision(int layer1, int layer2) => Physics2DSettings.Current.Ignores(layer1, layer2);

        public static void IgnoreLayerCollision(int layer1, int layer2, bool ignore) => Physics2DSettings.Current.Ignore(layer1, layer2, ignore);
    }

    public static class PhysicsSceneExtensions2D
    {
        public static PhysicsScene2D GetPhysicsScene2D(this Scene scene) => scene.Record is { Kind: SceneKind.Preview } ? throw new DeclaredOnlyException() : default;
    }

    public struct PhysicsScene2D
    {
#if UNITY_6000_0_OR_NEWER
        public bool Simulate(float deltaTime) => throw new DeclaredOnlyException();
#else
        public bool Simulate(float step) => throw new DeclaredOnlyException();
#endif

        public RaycastHit2D Raycast(Vector2 origin, Vector2 direction, float distance, ContactFilter2D contactFilter) => throw new DeclaredOnlyException();

        public int Raycast(Vector2 origin, Vector2 direction, float distance, ContactFilter2D contactFilter, RaycastHit2D[] results) => throw new DeclaredOnlyException();

        public RaycastHit2D CircleCast(Vector2 origin, float radius, Vector2 direction, float distance, ContactFilter2D contactFilter) => throw new DeclaredOnlyException();

        public RaycastHit2D BoxCast(Vector2 origin, Vector2 size, float angle, Vector2 direction, float distance, ContactFilter2D contactFilter) => throw new DeclaredOnlyException();

        public RaycastHit2D CapsuleCast(Vector2 origin, Vector2 size, CapsuleDirection2D capsuleDirection, float angle, Vector2 direction, float distance, ContactFilter2D contactFilter) => throw new DeclaredOnlyException();

        public int OverlapCircle(Vector2 point, float radius, ContactFilter2D contactFilter, Collider2D[] results) => throw new DeclaredOnlyException();

        public int OverlapBox(Vector2 point, Vector2 size, float angle, ContactFilter2D contactFilter, Collider2D[] results) => throw new DeclaredOnlyException();

        public int OverlapCapsule(Vector2 point, Vector2 size, CapsuleDirection2D direction, float angle, ContactFilter2D contactFilter, Collider2D[] results) => throw new DeclaredOnlyException();
    }
}
