#nullable enable
using System.Collections.Generic;

namespace UnityEngine.Rendering
{
    public sealed class VolumeProfile : ScriptableObject
    {
        public List<VolumeComponent> components = new List<VolumeComponent>();
    }
}
