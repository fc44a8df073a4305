#nullable enable
using MCPForUnity.Editor.Tools;

namespace UnityMcpNative.Tools
{
    /// <summary>Its actions are the methods that name this class in a <see cref="ToolActionAttribute"/>.</summary>
    [McpForUnityTool(
        "manage_graphics",
        Description = "Set up the sky, fog and ambient light, post-processing volumes, the render pipeline and URP's renderer features. "
            + "Bake lighting and probes, and read rendering statistics.",
        Group = "lighting",
        Listed = false,
        MaxPollSeconds = 24 * 60 * 60)]
    internal static class ManageGraphics
    {
    }
}
