#nullable enable
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;

[assembly: System.Reflection.AssemblyMetadata("UnityMcpNative.BuiltIn", "true")]

namespace UnityMcpNative.UiToolkit
{
    [McpForUnityTool(
        "manage_ui",
        Description = "UI Toolkit: write UXML and USS files, attach a UIDocument, set up PanelSettings, read or try changes on the live visual tree, and render it. For a Canvas, use build_ui.",
        Group = "ui",
        Listed = false)]
    internal static class ManageUi
    {
        [ToolAction("ping", ReadOnly = true)]
        public static SuccessResponse Ping() => new SuccessResponse("UI Toolkit is available.");
    }
}
