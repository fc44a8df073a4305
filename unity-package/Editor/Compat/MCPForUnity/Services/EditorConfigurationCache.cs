#nullable enable
using System.Diagnostics.CodeAnalysis;

namespace MCPForUnity.Editor.Services
{
    /// <summary>MCP for Unity's preferences for its Python server. Nothing here is saved, or changes the user's settings.</summary>
    [SuppressMessage("Performance", "CA1822", Justification = "Scripts call these on an instance.")]
    [SuppressMessage("Style", "IDE0060", Justification = "Scripts pass these values.")]
    public sealed class EditorConfigurationCache
    {
        private EditorConfigurationCache() { }

        public static EditorConfigurationCache Instance { get; } = new EditorConfigurationCache();

        /// <summary>The value that a script has set since the last reload. The server answers both transports in any case.</summary>
        public bool UseHttpTransport { get; private set; } = true;

        public void SetUseHttpTransport(bool value) => UseHttpTransport = value;

        public void Refresh() { }

        public void SetHttpTransportScope(string value) { }

        public void SetHttpBaseUrl(string value) { }

        public void SetUvxPathOverride(string value) { }
    }
}
