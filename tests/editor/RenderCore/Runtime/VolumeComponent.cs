#nullable enable
using System;

namespace UnityEngine.Rendering
{
    public class VolumeComponent : ScriptableObject
    {
        public bool active = true;
    }

    public abstract class VolumeParameter
    {
        [SerializeField]
        protected bool m_OverrideState;

        public bool overrideState => m_OverrideState;
    }

    [Serializable]
    public class VolumeParameter<T> : VolumeParameter
    {
        [SerializeField]
        protected T m_Value = default!;

        public T value { get => m_Value; set => m_Value = value; }
    }

    [Serializable]
    public class MinFloatParameter : VolumeParameter<float>
    {
        [NonSerialized]
        public float min;
    }

    [Serializable]
    public class ClampedFloatParameter : VolumeParameter<float>
    {
        [NonSerialized]
        public float min;

        [NonSerialized]
        public float max;
    }

    [Serializable]
    public class ColorParameter : VolumeParameter<Color>
    {
        [NonSerialized]
        public bool hdr;
    }
}
