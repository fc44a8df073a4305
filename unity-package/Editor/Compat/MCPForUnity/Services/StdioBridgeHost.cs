#nullable enable
using System;
using Newtonsoft.Json.Linq;
using UnityMcpNative;

namespace MCPForUnity.Editor.Services.Transport.Transports
{
    /// <summary>The launcher reaches the server over HTTP, so this stands for that server and opens no port of its own.</summary>
    public static class StdioBridgeHost
    {
        public static bool IsRunning => ServerControl.IsRunning;

        /// <summary>Works like <see cref="IBridgeControlService.StartAsync"/>.</summary>
        public static void Start() => ServerControl.StartIfWanted();

        public static void StartAutoConnect() => Start();

        /// <summary>Returns the server's HTTP port, or 0 while it is stopped.</summary>
        public static int GetCurrentPort() =>
            IsRunning && LoadedLibrary.Get().Control(new JObject { ["op"] = "status" }).Value<string>("url") is { } url ? new Uri(url).Port : 0;
    }
}
