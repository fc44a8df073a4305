using UnityEngine;

namespace UnityEditor.SceneManagement
{
    public class ObjectOverride
    {
        public Object instanceObject { get; set; } = null!;
    }

    public class AddedComponent
    {
        public Component instanceComponent { get; set; } = null!;
    }

    public class RemovedComponent
    {
        public GameObject containingInstanceGameObject { get; set; } = null!;
        public Component assetComponent { get; set; } = null!;
    }

    public class AddedGameObject
    {
        public GameObject instanceGameObject { get; set; } = null!;
    }
#if UNITY_2022_2_OR_NEWER

    public class RemovedGameObject
    {
        public GameObject parentOfRemovedGameObjectInInstance { get; set; } = null!;
        public GameObject assetGameObject { get; set; } = null!;
    }
#endif
}
