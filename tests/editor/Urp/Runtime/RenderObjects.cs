#nullable enable
using System;

namespace UnityEngine.Rendering.Universal
{
    public class RenderObjects : ScriptableRendererFeature
    {
        public RenderObjectsSettings settings = new RenderObjectsSettings();

        [Serializable]
        public class RenderObjectsSettings
        {
            public Material? overrideMaterial;
            public int overrideMaterialPassIndex;
        }
    }
}
