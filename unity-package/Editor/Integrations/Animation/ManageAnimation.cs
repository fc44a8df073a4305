#nullable enable
using MCPForUnity.Editor.Tools;

[assembly: System.Reflection.AssemblyMetadata("UnityMcpNative.BuiltIn", "true")]

namespace UnityMcpNative.Animations
{
    /// <summary>Its actions are the methods that name this class in a <see cref="ToolActionAttribute"/>.</summary>
    [McpForUnityTool(
        "manage_animation",
        Description = "Make and change animation clips and Animator controllers, and drive an Animator. clip_create takes a whole clip, and controller_create a whole controller with the object to assign it to.",
        Group = "animation",
        Listed = false,
        NestedArguments = "properties")]
    internal static class ManageAnimation
    {
    }
}
