#nullable enable
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Its other actions are in <see cref="Screenshots"/>, <see cref="CameraRigs"/> and the Cinemachine integration.</summary>
    [McpForUnityTool("manage_camera", Description = "See the Game view with its UI, the Scene view, a camera, or an object from six sides.", NestedArguments = "properties")]
    internal static class ManageCamera
    {
        [ToolAction("list_cameras", ReadOnly = true)]
        public static SuccessResponse List([ToolParameter("Where to continue: the nextCursor of the last reply.", Listed = false)] int? cursor = null)
        {
            var cameras = Hierarchy.Components<Camera>();
            Camera? main = Camera.main;
            var page = Page.Of(cameras, null, cursor, camera => new JObject
            {
                ["instanceID"] = ObjectIds.Of(camera.gameObject),
                ["name"] = Resolver.Shortened(camera.name),
                ["path"] = Resolver.PathOf(camera.gameObject),
                ["enabled"] = camera.enabled && camera.gameObject.activeInHierarchy,
                ["isMain"] = camera == main,
                ["depth"] = camera.depth,
                ["orthographic"] = camera.orthographic,
                ["fieldOfView"] = camera.fieldOfView,
            });
            return new SuccessResponse($"Cameras in {Hierarchy.Place}: {page.Summary}", page.ToCamelCaseData("cameras"));
        }
    }
}
