#nullable enable
using System;
using System.Collections.Generic;

namespace UnityEngine.Rendering.Universal
{
    public class UniversalRendererData : ScriptableRendererData { }

    public abstract class ScriptableRendererData : ScriptableObject
    {
        [SerializeField] internal List<ScriptableRendererFeature> m_RendererFeatures = new List<ScriptableRendererFeature>();
        [SerializeField] internal List<long> m_RendererFeatureMap = new List<long>();
    }

    public abstract class ScriptableRendererFeature : ScriptableObject
    {
        [SerializeField] internal bool m_Active = true;
    }

    [AttributeUsage(AttributeTargets.Class)]
    public class DisallowMultipleRendererFeature : Attribute { }
}
