namespace UnityEngine
{
#if UNITY_6000_0_OR_NEWER
    public enum PhysicsMaterialCombine { Average, Multiply, Minimum, Maximum }

    public class PhysicsMaterial : Object
#else
    public enum PhysicMaterialCombine { Average, Multiply, Minimum, Maximum }

    public class PhysicMaterial : Object
#endif
    {
#if !UNITY_6000_0_OR_NEWER
        [StandIn.SerializedAs("dynamicFriction")]
#endif
        [SerializeField]
        private float m_DynamicFriction = 0.6f;

#if !UNITY_6000_0_OR_NEWER
        [StandIn.SerializedAs("bounciness")]
#endif
        [SerializeField]
        private float m_Bounciness;

#if !UNITY_6000_0_OR_NEWER
        [StandIn.SerializedAs("staticFriction")]
#endif
        [SerializeField]
        private float m_StaticFriction = 0.6f;

#if !UNITY_6000_0_OR_NEWER
        [StandIn.SerializedAs("frictionCombine")]
#endif
        [SerializeField]
        private int m_FrictionCombine;

#if !UNITY_6000_0_OR_NEWER
        [StandIn.SerializedAs("bounceCombine")]
#endif
        [SerializeField]
        private int m_BounceCombine;

#if UNITY_6000_0_OR_NEWER
        public PhysicsMaterial() => CreateNativeObject();

        public PhysicsMaterialCombine frictionCombine { get => (PhysicsMaterialCombine)Alive(m_FrictionCombine); set => m_FrictionCombine = (int)Alive(value); }
        public PhysicsMaterialCombine bounceCombine { get => (PhysicsMaterialCombine)Alive(m_BounceCombine); set => m_BounceCombine = (int)Alive(value); }
#else
        public PhysicMaterial() => CreateNativeObject();

        public PhysicMaterialCombine frictionCombine { get => (PhysicMaterialCombine)Alive(m_FrictionCombine); set => m_FrictionCombine = (int)Alive(value); }
        public PhysicMaterialCombine bounceCombine { get => (PhysicMaterialCombine)Alive(m_BounceCombine); set => m_BounceCombine = (int)Alive(value); }
#endif

        public float dynamicFriction { get => Alive(m_DynamicFriction); set => m_DynamicFriction = Alive(value); }
        public float staticFriction { get => Alive(m_StaticFriction); set => m_StaticFriction = Alive(value); }
        public float bounciness { get => Alive(m_Bounciness); set => m_Bounciness = Alive(value); }
    }
}
