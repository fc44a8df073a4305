namespace UnityEngine
{
    /// <summary>Only something to refer to. It has no geometry.</summary>
    public sealed class Mesh : Object
    {
        public Mesh() => CreateNativeObject();

        public int vertexCount => throw new StandIn.DeclaredOnlyException();
    }
}
