namespace UnityEngine
{
    public sealed partial class GameObject
    {
        public bool TryGetComponent<T>(out T component) where T : class
        {
            component = GetComponent<T>()!;
            return component as Object != null;
        }
    }

    public partial class Component
    {
        public bool TryGetComponent<T>(out T component) where T : class => gameObject.TryGetComponent(out component);
    }
}
