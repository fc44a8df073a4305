#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Unity.Cinemachine
{
    /// <summary>It picks the live camera at once, where the real one does so in each frame, and it never blends.</summary>
    public class CinemachineBrain : MonoBehaviour
    {
        public CinemachineBlendDefinition DefaultBlend = new CinemachineBlendDefinition { Style = CinemachineBlendDefinition.Styles.EaseInOut, Time = 2 };

        private readonly Dictionary<int, ICinemachineCamera?> overrides = new Dictionary<int, ICinemachineCamera?>();
        private int lastOverrideId;

        public Camera? OutputCamera => GetComponent<Camera>();
        public bool IsBlending => false;
        public CinemachineBlend? ActiveBlend => null;

        public ICinemachineCamera? ActiveVirtualCamera => overrides.Values.LastOrDefault()
            ?? Resources.FindObjectsOfTypeAll<CinemachineVirtualCameraBase>().Where(each => each.isActiveAndEnabled).OrderBy(each => each.Priority.Value).LastOrDefault();

        public int SetCameraOverride(int overrideId, int priority, ICinemachineCamera? camA, ICinemachineCamera? camB, float weightB, float deltaTime)
        {
            int id = overrideId < 0 ? ++lastOverrideId : overrideId;
            overrides[id] = camB;
            return id;
        }

        public void ReleaseCameraOverride(int overrideId) => overrides.Remove(overrideId);
    }

    public static class CinemachineCore
    {
        public enum Stage { Body, Aim, Noise, Finalize }

        public static bool IsLive(ICinemachineCamera vcam) => Resources.FindObjectsOfTypeAll<CinemachineBrain>().Any(brain => brain.ActiveVirtualCamera == vcam);
    }

    public class CinemachineBlend
    {
        public string Description => throw new System.NotSupportedException();
    }

    [Serializable]
    public struct CinemachineBlendDefinition
    {
        public Styles Style;
        public float Time;

        public enum Styles { Cut, EaseInOut, EaseIn, EaseOut, HardIn, HardOut, Linear, Custom }
    }
}
