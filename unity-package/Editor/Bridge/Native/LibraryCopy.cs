#nullable enable
using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;

namespace UnityMcpNative
{
    /// <summary>
    /// The Editor loads a copy of the package's library. Windows locks a loaded file,
    /// so loading the original would make the package impossible to update or remove.
    /// </summary>
    internal static class LibraryCopy
    {
        private static string FileName =>
            OsLibrary.IsWindows ? "unity_mcp_native.dll" : OsLibrary.IsMac ? "libunity_mcp_native.dylib" : "libunity_mcp_native.so";

        private static string Target =>
            (OsLibrary.IsWindows ? "windows-" : OsLibrary.IsMac ? "macos-" : "linux-")
            + (RuntimeInformation.ProcessArchitecture == Architecture.Arm64 ? "arm64" : "x64");

        public static FileInfo OriginalIn(string packageFolder) => new FileInfo(Path.Combine(packageFolder, "Native~", Target, FileName));

        /// <summary>Returns the path of a copy that has the library's bytes, and makes one in a new folder if there is none.</summary>
        public static string Make(FileInfo original)
        {
            if (!original.Exists)
            {
                throw new BridgeException(
                    $"This copy of the package has no native library for {Target} ({original.FullName} is missing). "
                    + "Install a release instead: in Package Manager, add its dev.unitymcp.native-<version>.tgz as a tarball. "
                    + "Or, in a checkout of Unity MCP Native, run `cargo xtask install <this project's folder>` to build and install it.");
            }

            string copies = Path.Combine(ProjectFolders.Library, "UnityMcp", "native");
            try
            {
                string[] earlier = Directory.Exists(copies) ? Directory.GetDirectories(copies) : Array.Empty<string>();
                if (earlier.Select(folder => Path.Combine(folder, FileName)).FirstOrDefault(path => HasSameBytes(new FileInfo(path), original)) is { } same)
                    return same;

                // Copying the bytes instead of the file drops macOS's quarantine attribute.
                string copy = Path.Combine(copies, Guid.NewGuid().ToString("N").Substring(0, 16), FileName);
                using FileStream content = original.OpenRead();
                AtomicFile.Write(copy, content.CopyTo);
                return copy;
            }
            catch (Exception cause) when (cause is IOException or UnauthorizedAccessException)
            {
                throw new BridgeException(
                    $"Its library cannot be copied to {copies} ({cause.Message}). Free some disk space or make that folder writable, "
                    + "then choose Tools > Unity MCP > Server Running.");
            }
        }

        public static void DeleteAllBut(string copy)
        {
            DirectoryInfo kept = new FileInfo(copy).Directory!;
            foreach (DirectoryInfo folder in kept.Parent!.GetDirectories().Where(folder => folder.Name != kept.Name))
                DeleteUnlessLoaded(folder.FullName);
        }

        /// <summary>
        /// Comparing is many times faster than Mono's hashing. The files are streamed, because Unity's managed heap would
        /// grow by the library's size and never shrink.
        /// </summary>
        private static bool HasSameBytes(FileInfo copy, FileInfo original)
        {
            if (!copy.Exists || copy.Length != original.Length)
                return false;

            using FileStream one = copy.OpenRead(), other = original.OpenRead();
            byte[] ones = new byte[1 << 16], others = new byte[ones.Length];
            for (int count; (count = one.Read(ones, 0, ones.Length)) > 0;)
            {
                if (other.Read(others, 0, count) != count || !ones.AsSpan(0, count).SequenceEqual(others.AsSpan(0, count)))
                    return false;
            }

            return true;
        }

        private static void DeleteUnlessLoaded(string folder)
        {
            try
            {
                Directory.Delete(folder, recursive: true);
            }
            catch (Exception locked) when (locked is IOException or UnauthorizedAccessException)
            {
                // The folder is deleted when the Editor next starts.
            }
        }
    }
}
