#nullable enable
using MCPForUnity.Editor.Services;

namespace MCPForUnity.Editor.Helpers
{
    public static class HttpEndpointUtility
    {
        /// <summary>Has no effect, because the user chooses the port in Preferences > Unity MCP.</summary>
        public static void SaveLocalBaseUrl(string userValue) => EditorConfigurationCache.Instance.SetHttpBaseUrl(userValue);
    }
}
