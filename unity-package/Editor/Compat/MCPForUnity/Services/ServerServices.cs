#nullable enable
using System.Threading.Tasks;
using UnityMcpNative;

namespace MCPForUnity.Editor.Services
{
    public interface IBridgeControlService
    {
        bool IsRunning { get; }

        /// <summary>Returns whether the server runs. It does not start a server that the user has turned off.</summary>
        Task<bool> StartAsync();

        /// <summary>Has no effect, because scripts call it to reconnect, and that would end the calls of every client.</summary>
        Task StopAsync();

        Task<BridgeVerificationResult> VerifyAsync();
    }

    public interface IServerManagementService
    {
        /// <summary>Works like <see cref="IBridgeControlService.StartAsync"/>.</summary>
        bool StartLocalHttpServer(bool quiet = false);

        bool IsLocalHttpServerReachable();
    }

    public class BridgeVerificationResult
    {
        public bool Success { get; set; }

        public string Message { get; set; } = "";
    }

    internal sealed class ServerServices : IBridgeControlService, IServerManagementService
    {
        public bool IsRunning => ServerControl.IsRunning;

        public Task<bool> StartAsync() => Task.FromResult(ServerControl.StartIfWanted());

        public Task StopAsync() => Task.CompletedTask;

        public Task<BridgeVerificationResult> VerifyAsync() => Task.FromResult(new BridgeVerificationResult
        {
            Success = IsRunning,
            Message = IsRunning ? "The server is running." : ServerControl.StartFailure ?? "The server is off. The user can start it in Tools > Unity MCP.",
        });

        public bool StartLocalHttpServer(bool quiet = false) => ServerControl.StartIfWanted();

        public bool IsLocalHttpServerReachable() => IsRunning;
    }
}
