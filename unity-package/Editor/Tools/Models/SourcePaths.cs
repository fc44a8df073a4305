#nullable enable
using System;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;

namespace UnityMcpNative.Tools
{
    /// <summary>
    /// Checks the path of a file that a tool copies into the project. It may be anywhere on this machine, such as in Downloads. What is
    /// in the project can be read by an agent, so only files of the expected kinds pass, and no link, which could give any file such a name.
    /// </summary>
    internal static class SourcePaths
    {
        /// <summary>Returns the full path. A relative one starts at the project's folder.</summary>
        public static string Checked(string path, string argument, params string[] extensions)
        {
            string given = path.Replace('\\', '/');
            string shown = Resolver.Shortened(path);

            // Windows would sign in to the machine that a network path names. A colon after the drive names a hidden stream there.
            if (given.Length is 0 or > 1024 || given.StartsWith("//", StringComparison.Ordinal) || given.LastIndexOf(':') > 1 || given.Any(letter => letter < ' ' || "<>\"|?*".Contains(letter)))
                throw new ToolException("bad_path", $"{argument} must be the path of a file on this machine, and '{shown}' is not. Download or copy the file first.");
            if (!extensions.Contains(AssetFiles.ExtensionOf(given), StringComparer.OrdinalIgnoreCase))
                throw new ToolException("bad_extension", $"{argument} must end in one of {string.Join(", ", extensions)}, and '{shown}' does not.");

            string full = Path.GetFullPath(
                given.StartsWith("~/", StringComparison.Ordinal) ? Environment.GetFolderPath(Environment.SpecialFolder.UserProfile) + given.Substring(1)
                : Path.IsPathRooted(given) ? given
                : ProjectFolders.OnDisk(given));
            if (!File.Exists(full))
                throw new ToolException("not_found", $"There is no file '{Resolver.Shortened(full)}'. A relative path starts at the project's folder.");
            return IsPlainFile(full) ? full : throw new ToolException("bad_path", $"'{shown}' is a link, or is empty. Give the path of the file itself.");
        }

        /// <summary>A pipe or a device also has no length, and reading it could block the Editor.</summary>
        public static bool IsPlainFile(string path) => new FileInfo(path) is { Exists: true, Length: > 0 } && !IsLink(path);

        public static bool IsLink(string path) => File.GetAttributes(path).HasFlag(FileAttributes.ReparsePoint);
    }
}
