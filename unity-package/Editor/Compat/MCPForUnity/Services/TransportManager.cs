#nullable enable
using System.Diagnostics.CodeAnalysis;
using System.Threading.Tasks;
using UnityMcpNative;

namespace MCPForUnity.Editor.Services.Transport
{
    public enum TransportMode
    {
        Http,
        Stdio,
    }

    /// <summary>One server answers both transports, so each member works like its namesake in <see cref="IBridgeControlService"/>.</summary>
    [SuppressMessage("Performance", "CA1822", Justification = "Scripts call these on an instance.")]
    [SuppressMessage("Style", "IDE0060", Justification = "Scripts pass a mode.")]
    public class TransportManager
    {
        public bool IsRunning(TransportMode mode) => ServerControl.IsRunning;

        public Task<bool> StartAsync(TransportMode mode) => MCPServiceLocator.Bridge.StartAsync();

        public Task<bool> VerifyAsync(TransportMode mode) => Task.FromResult(ServerControl.IsRunning);

        public Task StopAsync(TransportMode? mode = null) => MCPServiceLocator.Bridge.StopAsync();

        public void ForceStop(TransportMode mode) { }
    }
}
