#nullable enable
using System;
using UnityEngine;

namespace Unity.Cinemachine
{
    /// <summary>It holds its values, and never moves.</summary>
    public sealed class CinemachineCamera : CinemachineVirtualCameraBase
    {
        public CameraTarget Target;
        public LensSettings Lens = new LensSettings { FieldOfView = 40, OrthographicSize = 10, NearClipPlane = 0.1f, FarClipPlane = 5000 };

        public override Transform? Follow { get => Target.TrackingTarget; set => Target.TrackingTarget = value; }

        public override Transform? LookAt
        {
            get => Target.CustomLookAtTarget ? Target.LookAtTarget : Target.TrackingTarget;
            set => (Target.CustomLookAtTarget, Target.LookAtTarget) = (true, value);
        }
    }

    public interface ICinemachineCamera { }

    public abstract class CinemachineVirtualCameraBase : MonoBehaviour, ICinemachineCamera
    {
        public PrioritySettings Priority;

        public abstract Transform? Follow { get; set; }
        public abstract Transform? LookAt { get; set; }
    }

    [Serializable]
    public struct CameraTarget
    {
        public Transform? TrackingTarget;
        public Transform? LookAtTarget;
        public bool CustomLookAtTarget;
    }

    [Serializable]
    public struct PrioritySettings
    {
        public bool Enabled;

        [SerializeField]
        private int m_Value;

        public int Value { get => Enabled ? m_Value : 0; set => (m_Value, Enabled) = (value, true); }
    }

    [Serializable]
    public struct LensSettings
    {
        public float FieldOfView;
        public float OrthographicSize;
        public float NearClipPlane;
        public float FarClipPlane;
        public float Dutch;

        public bool Orthographic { get; private set; }

        public static LensSettings FromCamera(Camera fromCamera) => new LensSettings
        {
            FieldOfView = fromCamera.fieldOfView,
            OrthographicSize = fromCamera.orthographicSize,
            NearClipPlane = fromCamera.nearClipPlane,
            FarClipPlane = fromCamera.farClipPlane,
            Orthographic = fromCamera.orthographic,
        };
    }
}
