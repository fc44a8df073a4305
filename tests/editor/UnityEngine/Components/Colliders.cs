namespace UnityEngine
{
    public class Collider : Component
    {
#if UNITY_6000_0_OR_NEWER
        [SerializeField]
        private PhysicsMaterial? m_Material;

        public PhysicsMaterial? sharedMaterial { get => Alive(m_Material); set => m_Material = Alive(value); }
#else
        [SerializeField]
        private PhysicMaterial? m_Material;

        public PhysicMaterial? sharedMaterial { get => Alive(m_Material); set => m_Material = Alive(value); }
#endif

        [SerializeField]
        private bool m_IsTrigger;

        [SerializeField]
        private bool m_Enabled = true;

        public bool isTrigger { get => Alive(m_IsTrigger); set => m_IsTrigger = Alive(value); }
        public bool enabled { get => Alive(m_Enabled); set => m_Enabled = Alive(value); }
    }

    public class BoxCollider : Collider
    {
        [SerializeField]
        private Vector3 m_Size = Vector3.one;

        [SerializeField]
        private Vector3 m_Center;

        public Vector3 size { get => Alive(m_Size); set => m_Size = Alive(value); }
        public Vector3 center { get => Alive(m_Center); set => m_Center = Alive(value); }
    }

    public class SphereCollider : Collider
    {
        [SerializeField]
        private float m_Radius = 0.5f;

        [SerializeField]
        private Vector3 m_Center;

        public float radius { get => Alive(m_Radius); set => m_Radius = Alive(value); }
        public Vector3 center { get => Alive(m_Center); set => m_Center = Alive(value); }
    }

    public class CapsuleCollider : Collider
    {
        [SerializeField]
        private float m_Radius = 0.5f;

        [SerializeField]
        private float m_Height = 1;

        [SerializeField]
        private int m_Direction = 1;

        [SerializeField]
        private Vector3 m_Center;

        public float radius { get => Alive(m_Radius); set => m_Radius = Alive(value); }
        public float height { get => Alive(m_Height); set => m_Height = Alive(value); }
        public int direction { get => Alive(m_Direction); set => m_Direction = Alive(value); }
        public Vector3 center { get => Alive(m_Center); set => m_Center = Alive(value); }
    }

    public class CharacterController : Collider { }

    public class MeshCollider : Collider
    {
        [SerializeField]
        private bool m_Convex;

        [SerializeField]
        private Mesh? m_Mesh;

        public bool convex { get => Alive(m_Convex); set => m_Convex = Alive(value); }
        public Mesh? sharedMesh { get => Alive(m_Mesh); set => m_Mesh = Alive(value); }
    }
}
