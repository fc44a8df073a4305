#nullable enable
namespace UnityEngine.Rendering.Universal
{
    public sealed class Vignette : VolumeComponent
    {
        public ColorParameter color = new ColorParameter { value = Color.black };
        public ClampedFloatParameter intensity = new ClampedFloatParameter { max = 1 };
    }
}
