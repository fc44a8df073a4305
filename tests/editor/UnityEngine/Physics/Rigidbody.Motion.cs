using StandIn;

namespace UnityEngine
{
    public enum ForceMode { Force = 0, Impulse = 1, VelocityChange = 2, Acceleration = 5 }

    /// <summary>As in Unity, the motion is not serialized, and a force changes the velocity only at the next step.</summary>
    public partial class Rigidbody
    {
        private Vector3 acceleration;
        private Vector3 velocityChange;

        public Vector3 position { get => transform.position; set => transform.position = value; }
        public Quaternion rotation => transform.rotation;
        public Vector3 centerOfMass => Alive(Vector3.zero);
        public Vector3 angularVelocity { get; set; }
        public Vector3 velocity { get => Speed; set => Speed = value; }
#if UNITY_6000_0_OR_NEWER
        public Vector3 linearVelocity { get => Speed; set => Speed = value; }
        public float linearDamping { get => drag; set => drag = value; }
        public float angularDamping { get => angularDrag; set => angularDrag = value; }
#endif

        internal Vector3 Speed { get; set; }

        public void AddForce(Vector3 force) => AddForce(force, ForceMode.Force);

        public void AddForce(float x, float y, float z) => AddForce(new Vector3(x, y, z));

        public void AddForce(Vector3 force, ForceMode mode)
        {
            Vector3 effect = mode is ForceMode.Force or ForceMode.Impulse ? force * (1 / mass) : force;
            if (mode is ForceMode.Force or ForceMode.Acceleration)
                acceleration += effect;
            else
                velocityChange += effect;
        }

        public void AddForceAtPosition(Vector3 force, Vector3 position, ForceMode mode) => throw new DeclaredOnlyException();

        public void AddTorque(Vector3 torque, ForceMode mode) => throw new DeclaredOnlyException();

        public void AddExplosionForce(float explosionForce, Vector3 explosionPosition, float explosionRadius, float upwardsModifier, ForceMode mode) => throw new DeclaredOnlyException();

        /// <summary>No body stays asleep here.</summary>
        public bool IsSleeping() => Alive(false);

        public void Sleep() => Speed = angularVelocity = acceleration = velocityChange = Vector3.zero;

        public void WakeUp() => Alive(this);

        /// <summary>Applies the forces for one step, and returns the new velocity.</summary>
        internal Vector3 Accelerate(float seconds)
        {
            Speed = (Speed + velocityChange + ((acceleration + (useGravity ? Physics.gravity : Vector3.zero)) * seconds)) * Mathf.Clamp01(1 - (drag * seconds));
            acceleration = velocityChange = Vector3.zero;
            return Speed;
        }
    }

    public class ArticulationBody : Behaviour { }
}
