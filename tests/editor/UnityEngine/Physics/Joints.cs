using System;
using StandIn;

namespace UnityEngine
{
    [Serializable]
    public struct JointMotor
    {
        [SerializeField, SerializedAs("targetVelocity")]
        private float m_TargetVelocity;

        [SerializeField, SerializedAs("force")]
        private float m_Force;

        public float targetVelocity { get => m_TargetVelocity; set => m_TargetVelocity = value; }
        public float force { get => m_Force; set => m_Force = value; }
    }

    [Serializable]
    public struct JointLimits
    {
        [SerializeField, SerializedAs("min")]
        private float m_Min;

        [SerializeField, SerializedAs("max")]
        private float m_Max;

        public float min { get => m_Min; set => m_Min = value; }
        public float max { get => m_Max; set => m_Max = value; }
    }

    [Serializable]
    public struct JointMotor2D
    {
        [SerializeField]
        private float m_MotorSpeed;

        [SerializeField]
        private float m_MaximumMotorForce;

        public float motorSpeed { get => m_MotorSpeed; set => m_MotorSpeed = value; }
        public float maxMotorTorque { get => m_MaximumMotorForce; set => m_MaximumMotorForce = value; }
    }

    /// <summary>A joint only holds its values, and moves nothing.</summary>
    public class Joint : Component
    {
        [SerializeField]
        private Rigidbody? m_ConnectedBody;

        [SerializeField]
        private float m_BreakForce = float.PositiveInfinity;

        [SerializeField]
        private float m_BreakTorque = float.PositiveInfinity;

        public Rigidbody? connectedBody { get => Alive(m_ConnectedBody); set => m_ConnectedBody = Alive(value); }
        public float breakForce { get => Alive(m_BreakForce); set => m_BreakForce = Alive(value); }
        public float breakTorque { get => Alive(m_BreakTorque); set => m_BreakTorque = Alive(value); }
    }

    public class HingeJoint : Joint
    {
        [SerializeField]
        private bool m_UseMotor;

        [SerializeField]
        private JointMotor m_Motor;

        [SerializeField]
        private bool m_UseLimits;

        [SerializeField]
        private JointLimits m_Limits;

        public bool useMotor { get => Alive(m_UseMotor); set => m_UseMotor = Alive(value); }
        public JointMotor motor { get => Alive(m_Motor); set => m_Motor = Alive(value); }
        public bool useLimits { get => Alive(m_UseLimits); set => m_UseLimits = Alive(value); }
        public JointLimits limits { get => Alive(m_Limits); set => m_Limits = Alive(value); }
    }

    public class SpringJoint : Joint
    {
        [SerializeField]
        private float m_Spring = 10;

        [SerializeField]
        private float m_Damper = 0.2f;

        public float spring { get => Alive(m_Spring); set => m_Spring = Alive(value); }
        public float damper { get => Alive(m_Damper); set => m_Damper = Alive(value); }
    }

    public class FixedJoint : Joint { }

    public class CharacterJoint : Joint { }

    public class ConfigurableJoint : Joint { }

    public class Joint2D : Behaviour
    {
        [SerializeField]
        private Rigidbody2D? m_ConnectedRigidBody;

        [SerializeField]
        private float m_BreakForce = float.PositiveInfinity;

        [SerializeField]
        private float m_BreakTorque = float.PositiveInfinity;

        public Rigidbody2D? connectedBody { get => Alive(m_ConnectedRigidBody); set => m_ConnectedRigidBody = Alive(value); }
        public float breakForce { get => Alive(m_BreakForce); set => m_BreakForce = Alive(value); }
        public float breakTorque { get => Alive(m_BreakTorque); set => m_BreakTorque = Alive(value); }
    }

    public class AnchoredJoint2D : Joint2D { }

    public sealed class HingeJoint2D : AnchoredJoint2D
    {
        [SerializeField]
        private bool m_UseMotor;

        [SerializeField]
        private JointMotor2D m_Motor;

        public bool useMotor { get => Alive(m_UseMotor); set => m_UseMotor = Alive(value); }
        public JointMotor2D motor { get => Alive(m_Motor); set => m_Motor = Alive(value); }
    }

    public sealed class FixedJoint2D : AnchoredJoint2D { }

    public sealed class SpringJoint2D : AnchoredJoint2D { }

    public sealed class DistanceJoint2D : AnchoredJoint2D { }

    public sealed class FrictionJoint2D : AnchoredJoint2D { }

    public sealed class SliderJoint2D : AnchoredJoint2D { }

    public sealed class WheelJoint2D : AnchoredJoint2D { }

    public sealed class RelativeJoint2D : Joint2D { }

    public sealed class TargetJoint2D : Joint2D { }
}
