#nullable enable
using System;
using System.Reflection;
using UnityEngine;
using static Unity.Cinemachine.CinemachineCore;

namespace Unity.Cinemachine
{
    [AttributeUsage(AttributeTargets.Class)]
    public sealed class CameraPipelineAttribute : Attribute
    {
        public CameraPipelineAttribute(Stage stage) => Stage = stage;

        public Stage Stage { get; }
    }

    /// <summary>The components only hold values.</summary>
    public abstract class CinemachineComponentBase : MonoBehaviour
    {
        public Stage Stage => GetType().GetCustomAttribute<CameraPipelineAttribute>()!.Stage;
    }

    [CameraPipeline(Stage.Body)]
    public class CinemachineFollow : CinemachineComponentBase
    {
        public Vector3 FollowOffset = new Vector3(0, 0, -10);
    }

    [CameraPipeline(Stage.Body)]
    public class CinemachineOrbitalFollow : CinemachineComponentBase
    {
        public float Radius = 10;
    }

    [CameraPipeline(Stage.Body)]
    public class CinemachineThirdPersonFollow : CinemachineComponentBase { }

    [CameraPipeline(Stage.Body)]
    public class CinemachineSplineDolly : CinemachineComponentBase { }

    [CameraPipeline(Stage.Body)]
    public class CinemachinePositionComposer : CinemachineComponentBase { }

    [CameraPipeline(Stage.Aim)]
    public class CinemachineRotationComposer : CinemachineComponentBase { }

    [CameraPipeline(Stage.Aim)]
    public class CinemachineHardLookAt : CinemachineComponentBase { }

    [CameraPipeline(Stage.Noise)]
    public class CinemachineBasicMultiChannelPerlin : CinemachineComponentBase
    {
        public NoiseSettings? NoiseProfile;
        public float AmplitudeGain = 1;
    }

    public sealed class NoiseSettings : ScriptableObject { }

    public class CinemachineInputAxisController : MonoBehaviour { }

    public abstract class CinemachineExtension : MonoBehaviour { }

    public class CinemachineCameraOffset : CinemachineExtension
    {
        public Vector3 Offset;
    }
}
