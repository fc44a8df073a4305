#if UNITY_EDITOR
namespace SelftestSprites
{
    /// <summary>A window with the members by which the Sprite Editor shows its unapplied changes.</summary>
    public class SpriteEditorWindow : UnityEditor.EditorWindow
    {
        private string m_SelectedAssetPath;

        public bool textureIsDirty => m_SelectedAssetPath != null;

        public void Edit(string path) => m_SelectedAssetPath = path;
    }
}
#endif
