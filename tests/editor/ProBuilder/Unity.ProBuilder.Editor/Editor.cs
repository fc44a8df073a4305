#nullable enable
using UnityEngine.ProBuilder;

namespace UnityEditor.ProBuilder
{
    public static class EditorMeshUtility
    {
        public static void Optimize(this ProBuilderMesh mesh) => throw new System.NotSupportedException();
        public static void RebuildColliders(this ProBuilderMesh mesh) => throw new System.NotSupportedException();
    }

    public static class EditorUtility
    {
        public static void SynchronizeWithMeshFilter(ProBuilderMesh mesh) => throw new System.NotSupportedException();
    }

    public sealed class ProBuilderEditor
    {
        public static void Refresh() => throw new System.NotSupportedException();
    }
}
