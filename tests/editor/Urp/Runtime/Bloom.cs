#nullable enable
namespace UnityEngine.Rendering.Universal
{
    public sealed class Bloom : VolumeComponent
    {
        public MinFloatParameter threshold = new MinFloatParameter { value = 0.9f };
        public MinFloatParameter intensity = new MinFloatParameter();
        public ColorParameter tint = new ColorParameter { value = Color.white };
    }
}
