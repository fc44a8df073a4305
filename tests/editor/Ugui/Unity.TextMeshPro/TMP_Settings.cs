#nullable enable
using UnityEngine;

namespace TMPro
{
    public class TMP_Settings : ScriptableObject { }

#if UNITY_EDITOR
    public static class TMP_PackageResourceImporter
    {
        /// <summary>As in Unity, the import happens after the call has returned. Only the settings asset arrives.</summary>
        public static void ImportResources(bool importEssentials, bool importExamples, bool interactive) => UnityEditor.EditorApplication.delayCall += () =>
        {
            UnityEditor.AssetDatabase.CreateFolder("Assets", "TextMesh Pro");
            UnityEditor.AssetDatabase.CreateFolder("Assets/TextMesh Pro", "Resources");
            UnityEditor.AssetDatabase.CreateAsset(ScriptableObject.CreateInstance<TMP_Settings>(), "Assets/TextMesh Pro/Resources/TMP Settings.asset");
        };
    }
#endif
}
