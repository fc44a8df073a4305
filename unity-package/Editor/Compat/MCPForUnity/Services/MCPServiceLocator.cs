#nullable enable
using MCPForUnity.Editor.Services.Transport;

namespace MCPForUnity.Editor.Services
{
    /// <summary>
    /// The services that scripts use to connect MCP for Unity at start-up. Here the user's settings decide whether the server runs, so
    /// the services only report on it. Their tasks are complete when they are returned, and any thread may call them.
    /// </summary>
    public static class MCPServiceLocator
    {
        private static readonly ServerServices Services = new ServerServices();

        public static IBridgeControlService Bridge => Services;

        public static IServerManagementService Server => Services;

        public static TransportManager TransportManager { get; } = new TransportManager();

        public static IToolDiscoveryService ToolDiscovery { get; } = new ToolDiscoveryService();
    }
}
