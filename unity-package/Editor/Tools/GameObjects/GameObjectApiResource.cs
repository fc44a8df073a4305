#nullable enable
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Resources;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Tools
{
    [McpForUnityResource("gameobject_api", Uri = "mcpforunity://scene/gameobject-api", Description = "How to find, read and change GameObjects.")]
    internal static class GameObjectApiResource
    {
        private const string Address = "mcpforunity://scene/gameobject/{instance_id}";

        public static SuccessResponse HandleCommand(JObject _) => new SuccessResponse("Find objects with find_gameobjects, and change them with manage_gameobject and manage_components.", new
        {
            resources = new[] { Address, Address + "/components", Address + "/component/{component_name}" },
            instance_id = "One of the instanceIDs that find_gameobjects gives.",
        });
    }
}
