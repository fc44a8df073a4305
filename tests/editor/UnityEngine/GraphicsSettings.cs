using StandIn;

namespace UnityEngine.Rendering
{
    public abstract class RenderPipelineAsset : ScriptableObject
    {
        public virtual Shader? defaultShader => null;
        public virtual Material? defaultLineMaterial => null;
        public virtual Material? defaultParticleMaterial => null;

        protected abstract RenderPipeline CreatePipeline();
    }

    public abstract class RenderPipeline { }

    public sealed partial class GraphicsSettings : Object
    {
        private GraphicsSettings() { }

        /// <summary>Null stands for the built-in pipeline.</summary>
        public static RenderPipelineAsset? currentRenderPipeline => Native.OnMainThread(QualitySettings.renderPipeline);
    }
}
