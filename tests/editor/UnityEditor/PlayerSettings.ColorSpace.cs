using UnityEngine;

namespace UnityEditor
{
    public sealed partial class PlayerSettings
    {
        public static ColorSpace colorSpace => ColorSpace.Gamma;
    }
}
