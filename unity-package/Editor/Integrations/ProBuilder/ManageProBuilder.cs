#nullable enable
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;

[assembly: System.Reflection.AssemblyMetadata("UnityMcpNative.BuiltIn", "true")]

namespace UnityMcpNative.Modeling
{
    [McpForUnityTool("manage_probuilder", Description = Description, Group = "probuilder", Listed = false, NestedArguments = "properties")]
    internal static class ManageProBuilder
    {
        private const string Description = "Create and edit ProBuilder meshes, such as the blockout of a level. Faces, edges and vertices are named by index, "
            + "and an edit can renumber them, so read them again with get_mesh_info or select_faces. Points and distances are in the object's own space.";

        [ToolAction("ping", ReadOnly = true)]
        public static SuccessResponse Ping() => new SuccessResponse("ProBuilder is installed.", new { tool = "manage_probuilder" });
    }
}
