namespace UnityEngine
{
    public sealed partial class GameObject
    {
        public bool CompareTag(string tag) => this.tag == tag;
    }

    public partial class Component
    {
        public bool CompareTag(string tag) => gameObject.CompareTag(tag);
    }
}
