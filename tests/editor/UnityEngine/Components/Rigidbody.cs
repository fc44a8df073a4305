namespace UnityEngine
{
    public enum RigidbodyInterpolation
    {
        None = 0,
        Interpolate = 1,
        Extrapolate = 2,
    }

    public enum RigidbodyConstraints
    {
        None = 0,
        FreezePositionX = 2,
        FreezePositionY = 4,
        FreezePositionZ = 8,
        FreezePosition = 14,
        FreezeRotationX = 16,
        FreezeRotationY = 32,
        FreezeRotationZ = 64,
        FreezeRotation = 112,
        FreezeAll = 126,
    }

    public enum CollisionDetectionMode { Discrete, Continuous, ContinuousDynamic, ContinuousSpeculative }

    public partial class Rigidbody : Component
    {
        [SerializeField]
        private float m_Mass = 1;

#if UNITY_6000_7_OR_NEWER
        [StandIn.SerializedAs("m_LinearDamping")]
#endif
        [SerializeField]
        private float m_Drag;

#if UNITY_6000_7_OR_NEWER
        [StandIn.SerializedAs("m_AngularDamping")]
#endif
        [SerializeField]
        private float m_AngularDrag = 0.05f;

        [SerializeField]
        private bool m_UseGravity = true;

        [SerializeField]
        private bool m_IsKinematic;

        [SerializeField]
        private RigidbodyInterpolation m_Interpolate;

        [SerializeField]
        private int m_Constraints;

        [SerializeField]
        private CollisionDetectionMode m_CollisionDetection;

        public CollisionDetectionMode collisionDetectionMode { get => Alive(m_CollisionDetection); set => m_CollisionDetection = Alive(value); }
        public float mass { get => Alive(m_Mass); set => m_Mass = Alive(value); }
        public bool useGravity { get => Alive(m_UseGravity); set => m_UseGravity = Alive(value); }
        public bool isKinematic { get => Alive(m_IsKinematic); set => m_IsKinematic = Alive(value); }
        public RigidbodyInterpolation interpolation { get => Alive(m_Interpolate); set => m_Interpolate = Alive(value); }
        public RigidbodyConstraints constraints { get => (RigidbodyConstraints)Alive(m_Constraints); set => m_Constraints = (int)Alive(value); }
        public float drag { get => Alive(m_Drag); set => m_Drag = Alive(value); }
        public float angularDrag { get => Alive(m_AngularDrag); set => m_AngularDrag = Alive(value); }
    }
}
