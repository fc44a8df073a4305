#nullable enable
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative
{
    /// <summary>Sends a tool's request to the native library, and throws its refusal with the same code.</summary>
    internal static class LibraryRequests
    {
        public static JToken Send(JObject request)
        {
            JToken reply = LoadedLibrary.Get().Control(request);
            return reply.Value<string>("code") is { } code ? throw new ToolException(code, reply.Value<string>("error")!) : reply;
        }
    }
}
