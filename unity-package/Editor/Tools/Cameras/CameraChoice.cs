#nullable enable
using MCPForUnity.Editor.Tools;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>The arguments that name the camera to change.</summary>
    [ToolParameterGroup]
    internal sealed class CameraChoice
    {
        [ToolParameter("The id, path or name of the camera's GameObject.")]
        public string target { get; set; } = "";

        [ToolParameter("How to read target. By default it is an id, a path or a name.", Required = false)]
        public SearchMethod? search_method { get; set; }

        public GameObject Find() => Resolver.GameObject(target, search_method?.ToString());
    }
}
