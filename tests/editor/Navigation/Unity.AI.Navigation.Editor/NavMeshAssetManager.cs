using UnityEditor;

namespace Unity.AI.Navigation.Editor
{
    public class NavMeshAssetManager : ScriptableSingleton<NavMeshAssetManager>
    {
        /// <summary>There is no Inspector here that could start a bake.</summary>
        public bool IsSurfaceBaking(NavMeshSurface surface) => false;
    }
}
