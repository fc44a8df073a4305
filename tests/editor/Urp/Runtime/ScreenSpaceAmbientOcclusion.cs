#nullable enable
using System;

namespace UnityEngine.Rendering.Universal
{
    [DisallowMultipleRendererFeature]
    public class ScreenSpaceAmbientOcclusion : ScriptableRendererFeature
    {
        [SerializeField] internal ScreenSpaceAmbientOcclusionSettings m_Settings = new ScreenSpaceAmbientOcclusionSettings();
    }

    [Serializable]
    internal sealed class ScreenSpaceAmbientOcclusionSettings
    {
        [SerializeField] internal float Intensity = 3;
    }
}
