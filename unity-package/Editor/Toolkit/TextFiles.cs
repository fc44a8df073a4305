#nullable enable
using Newtonsoft.Json.Linq;

namespace UnityMcpNative
{
    /// <summary>Reads and writes the project's text files through the native library, which owns the rules for encodings and line ends.</summary>
    internal static class TextFiles
    {
        /// <summary>Bytes of an unknown code page are read as U+FFFD.</summary>
        public static string Read(string path) => Send("read_text", path).Value<string>("text")!;

        /// <summary>An existing file keeps its encoding, its byte order mark and the bytes of each unchanged line. A new file is UTF-8.</summary>
        public static void Write(string path, string text) => Send("write_text", path, text);

        private static JToken Send(string operation, string path, string? text = null)
        {
            var file = new JObject { ["name"] = path, ["path"] = ProjectFolders.OnDisk(path) };
            return LibraryRequests.Send(new JObject { ["op"] = operation, ["file"] = file, ["text"] = text });
        }
    }
}
