#nullable enable
using System;
using System.IO;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative
{
    /// <summary>Has the native library keep a copy of a file that a tool is about to overwrite, outside the project.</summary>
    internal static class Backups
    {
        /// <summary>Runs the change once the file, if it exists, has been copied. The reply says where the copy is.</summary>
        public static SuccessResponse KeepThen(string path, Func<SuccessResponse> change)
        {
            string? folder = Keep(path);
            return AddTo(change(), folder);
        }

        /// <summary>Returns the folder that holds the copy, or null if there is no such file.</summary>
        public static string? Keep(string path)
        {
            string file = ProjectFolders.OnDisk(path);
            return File.Exists(file) ? LibraryRequests.Send(new JObject { ["op"] = "back_up", ["name"] = path, ["path"] = file }).Value<string>("folder") : null;
        }

        public static SuccessResponse AddTo(SuccessResponse reply, string? folder)
        {
            if (folder == null)
                return reply;

            JObject data = reply.Data as JObject ?? JObject.FromObject(reply.Data ?? new JObject(), Json.Serializer);
            data["recoverFrom"] = folder;
            return new SuccessResponse(reply.Message, data);
        }
    }
}
