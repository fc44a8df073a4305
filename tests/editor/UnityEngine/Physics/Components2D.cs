using System;
using StandIn;

namespace UnityEngine
{
    public enum RigidbodyType2D { Dynamic, Kinematic, Static }

    public enum CollisionDetectionMode2D { Discrete, Continuous }

    public enum RigidbodyInterpolation2D { None, Interpolate, Extrapolate }

    public enum ForceMode2D { Force, Impulse }

    [Flags]
    public enum RigidbodyConstraints2D { None = 0, FreezePositionX = 1, FreezePositionY = 2, FreezePosition = 3, FreezeRotation = 4, FreezeAll = 7 }

    /// <summary>It only holds its values, and never moves.</summary>
    public sealed class Rigidbody2D : Component
    {
#if UNITY_6000_0_OR_NEWER
        [SerializedAs("m_LinearDamping")]
#endif
        [SerializeField]
        private float m_LinearDrag;

#if UNITY_6000_0_OR_NEWER
        [SerializedAs("m_AngularDamping")]
#endif
        [SerializeField]
        private float m_AngularDrag = 0.05f;

        [SerializeField]
        private RigidbodyType2D m_BodyType;

        [SerializeField]
        private bool m_Simulated = true;

        [SerializeField]
        private float m_Mass = 1;

        [SerializeField]
        private float m_GravityScale = 1;

        [SerializeField]
        private RigidbodyInterpolation2D m_Interpolate;

        [SerializeField]
        private CollisionDetectionMode2D m_CollisionDetection;

        [SerializeField]
        private RigidbodyConstraints2D m_Constraints;

        public float angularDrag { get => Alive(m_AngularDrag); set => m_AngularDrag = Alive(value); }
        public RigidbodyType2D bodyType { get => Alive(m_BodyType); set => m_BodyType = Alive(value); }
        public bool simulated { get => Alive(m_Simulated); set => m_Simulated = Alive(value); }
        public float mass { get => Alive(m_Mass); set => m_Mass = Alive(value); }
        public float gravityScale { get => Alive(m_GravityScale); set => m_GravityScale = Alive(value); }
        public RigidbodyInterpolation2D interpolation { get => Alive(m_Interpolate); set => m_Interpolate = Alive(value); }
        public CollisionDetectionMode2D collisionDetectionMode { get => Alive(m_CollisionDetection); set => m_CollisionDetection = Alive(value); }
        public RigidbodyConstraints2D constraints { get => Alive(m_Constraints); set => m_Constraints = Alive(value); }
        public float drag { get => Alive(m_LinearDrag); set => m_LinearDrag = Alive(value); }
        public Vector2 position => transform.position;
        public float rotation => transform.eulerAngles.z;
        public Vector2 centerOfMass => Alive(Vector2.zero);
        public Vector2 velocity => Alive(Vector2.zero);
        public float angularVelocity => Alive(0f);

        public bool IsSleeping() => Alive(false);

        public void Sleep() => Alive(this);

        public void WakeUp() => Alive(this);

#if UNITY_6000_0_OR_NEWER
        public void AddForce(Vector2 force, ForceMode2D mode = ForceMode2D.Force) => throw new DeclaredOnlyException();
#else
        public void AddForce(Vector2 force, ForceMode2D mode) => throw new DeclaredOnlyException();
#endif

        public void AddForceAtPosition(Vector2 force, Vector2 position, ForceMode2D mode) => throw new DeclaredOnlyException();

        public void AddTorque(float torque, ForceMode2D mode) => throw new DeclaredOnlyException();
    }

    public class Collider2D : Behaviour
    {
        [SerializeField]
        private PhysicsMaterial2D? m_Material;

        [SerializeField]
        private bool m_IsTrigger;

        public PhysicsMaterial2D? sharedMaterial { get => Alive(m_Material); set => m_Material = Alive(value); }
        public bool isTrigger { get => Alive(m_IsTrigger); set => m_IsTrigger = Alive(value); }
    }

    public sealed class BoxCollider2D : Collider2D { }

    public sealed class CircleCollider2D : Collider2D { }

    public sealed class PhysicsMaterial2D : Object
    {
        [SerializeField, SerializedAs("friction")]
        private float m_Friction = 0.4f;

        [SerializeField, SerializedAs("bounciness")]
        private float m_Bounciness;

        public PhysicsMaterial2D() => CreateNativeObject();

        public float friction { get => Alive(m_Friction); set => m_Friction = Alive(value); }
        public float bounciness { get => Alive(m_Bounciness); set => m_Bounciness = Alive(value); }
    }
}
