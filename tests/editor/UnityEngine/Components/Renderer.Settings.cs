using System;
using System.Linq;
using StandIn;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum ShadowCastingMode { Off = 0, On = 1, TwoSided = 2, ShadowsOnly = 3 }

    public enum LightProbeUsage { Off = 0, BlendProbes = 1 }

    public enum ReflectionProbeUsage { Off = 0, BlendProbes = 1, BlendProbesAndSkybox = 2, Simple = 3 }
}

namespace UnityEngine
{
    public enum MotionVectorGenerationMode { Camera = 0, Object = 1, ForceNoMotion = 2 }

    public struct SortingLayer
    {
        public static SortingLayer[] layers => TagManager.Current.m_SortingLayers.Select(layer => new SortingLayer { id = unchecked((int)layer.uniqueID), name = layer.name }).ToArray();

        public int id { get; private set; }
        public string name { get; private set; }
    }

    public partial class Renderer
    {
        [field: SerializeField, SerializedAs("m_CastShadows")] public ShadowCastingMode shadowCastingMode { get; set; } = ShadowCastingMode.On;
        [field: SerializeField, SerializedAs("m_MotionVectors")] public MotionVectorGenerationMode motionVectorGenerationMode { get; set; } = MotionVectorGenerationMode.Object;
        [field: SerializeField, SerializedAs("m_LightProbeUsage")] public LightProbeUsage lightProbeUsage { get; set; } = LightProbeUsage.BlendProbes;
        [field: SerializeField, SerializedAs("m_ReflectionProbeUsage")] public ReflectionProbeUsage reflectionProbeUsage { get; set; } = ReflectionProbeUsage.BlendProbes;
        [field: SerializeField, SerializedAs("m_RenderingLayerMask")] public uint renderingLayerMask { get; set; } = 1;
        [field: SerializeField, SerializedAs("m_SortingLayerID")] public int sortingLayerID { get; set; }

        /// <summary>An unknown name gives the default layer.</summary>
        public string sortingLayerName
        {
            get => Array.Find(SortingLayer.layers, layer => layer.id == sortingLayerID).name;
            set => sortingLayerID = Array.Find(SortingLayer.layers, layer => layer.name == value).id;
        }
    }
}
