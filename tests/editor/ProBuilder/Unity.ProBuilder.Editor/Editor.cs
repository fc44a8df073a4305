#nullable enable
using StandIn;
using UnityEngine.ProBuilder;

namespace UnityEditor.ProBuilder
{
    public static class EditorMeshUtility
    {
        public static void Optimize(this ProBuilderMesh mesh) => throw new DeclaredOnlyException();
        public static void RebuildColliders(this ProBuilderMesh mesh) => throw new DeclaredOnlyException();
    }

    public static class EditorUtility
    {
        public static void SynchronizeWithMeshFilter(ProBuilderMesh mesh) => throw new DeclaredOnlyException();
    }

    public sealed class ProBuilderEditor
    {
        public static void Refresh() => throw new DeclaredOnlyException();
    }
}
