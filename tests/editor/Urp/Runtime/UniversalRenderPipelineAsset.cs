#nullable enable
namespace UnityEngine.Rendering.Universal
{
    public enum MsaaQuality { Disabled = 1, _2x = 2, _4x = 4, _8x = 8 }

    /// <summary>It holds a few settings and its renderers, and draws nothing.</summary>
    public class UniversalRenderPipelineAsset : RenderPipelineAsset
    {
        [SerializeField] internal ScriptableRendererData?[] m_RendererDataList = new ScriptableRendererData?[1];
        [SerializeField] internal int m_DefaultRendererIndex = 0;
        [SerializeField] private MsaaQuality m_MSAA = MsaaQuality.Disabled;
        [SerializeField] private float m_RenderScale = 1;
        [SerializeField] private float m_ShadowDistance = 50;
        [SerializeField] private bool m_SoftShadowsSupported;

        public int msaaSampleCount { get => (int)m_MSAA; set => m_MSAA = (MsaaQuality)value; }
        public float renderScale { get => m_RenderScale; set => m_RenderScale = value; }
        public float shadowDistance { get => m_ShadowDistance; set => m_ShadowDistance = value; }
        public bool supportsSoftShadows { get => m_SoftShadowsSupported; internal set => m_SoftShadowsSupported = value; }

        public static UniversalRenderPipelineAsset Create(ScriptableRendererData rendererData)
        {
            UniversalRenderPipelineAsset made = CreateInstance<UniversalRenderPipelineAsset>();
            made.m_RendererDataList[0] = rendererData;
            return made;
        }

        protected override RenderPipeline CreatePipeline() => throw new System.NotSupportedException();
    }
}
