#nullable enable

namespace UnityEngine.Rendering
{
    /// <summary>It holds its values and blends nothing. No game here asks for a profile of its own.</summary>
    public class Volume : MonoBehaviour
    {
        [SerializeField]
        private bool m_IsGlobal = true;

        public float priority;
        public float blendDistance;
        public float weight = 1;
        public VolumeProfile? sharedProfile;

        public bool isGlobal { get => m_IsGlobal; set => m_IsGlobal = value; }
        public VolumeProfile profile => throw new System.NotSupportedException();

        public bool HasInstantiatedProfile() => false;
    }

    /// <summary>Only a pipeline that renders initializes it.</summary>
    public sealed class VolumeManager
    {
        public static VolumeManager instance { get; } = new VolumeManager();

        public bool isInitialized => false;

        public void OnVolumeProfileChanged(VolumeProfile profile) => throw new System.NotSupportedException();
    }
}
