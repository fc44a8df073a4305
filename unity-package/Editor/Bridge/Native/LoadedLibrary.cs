#nullable enable
using System;
using System.Globalization;
using System.IO;
using UnityEditor;
using PackageInfo = UnityEditor.PackageManager.PackageInfo;

namespace UnityMcpNative
{
    /// <summary>Finds the library that an earlier domain loaded, and swaps it when the package has a different one.</summary>
    internal static class LoadedLibrary
    {
        private const string PathKey = "UnityMcp.LibraryPath";
        private const string StampKey = "UnityMcp.LibraryStamp";
        private const string PackageKey = "UnityMcp.LibraryPackage";
        private const string OriginalKey = "UnityMcp.LibraryOriginal";
        private const string CheckedKey = "UnityMcp.LibraryChecked";
        private const string CliKey = "UnityMcp.LibraryCli";

        /// <summary>A file system's clock is coarse, so a change just after a check can bear an earlier time.</summary>
        private const int ClockSlackMilliseconds = 50;

        private static NativeServer? current;

        /// <summary>The path of the package's own <c>unity-mcp</c> program. It is set once <see cref="Get"/> has returned.</summary>
        public static string? CliPath { get; private set; }

        public static NativeServer Get() => current ??= Load();

        /// <summary>Stops the copy of the library that is running. Every version of the library has this export.</summary>
        public static void Shutdown()
        {
            string loaded = SessionState.GetString(PathKey, "");
            if (loaded.Length > 0)
                OsLibrary.Load(loaded).Shutdown();
        }

        private static NativeServer Load()
        {
            PackageInfo package = PackageInfo.FindForAssembly(typeof(LoadedLibrary).Assembly)
                ?? throw new BridgeException("Its files are not in a package. Install it with the Package Manager, not under Assets.");
            string identity = package.resolvedPath + "|" + package.version;
            return (identity == SessionState.GetString(PackageKey, "") ? ReuseIfUntouched() : null) ?? CompareAndLoad(package, identity);
        }

        /// <summary>
        /// Asks the loaded library whether its original was touched. Reading the file's time in C# would have Mono compile
        /// about 130 methods for files and time zones after each reload.
        /// </summary>
        private static NativeServer? ReuseIfUntouched()
        {
            try
            {
                var server = new NativeServer(OsLibrary.Load(SessionState.GetString(PathKey, "")));
                CliPath = SessionState.GetString(CliKey, "");
                return server.IsUnchanged(SessionState.GetString(OriginalKey, ""), SessionState.GetString(CheckedKey, "0")) ? server : null;
            }
            catch (BridgeException)
            {
                // The scripts are newer than the loaded library.
                return null;
            }
        }

        private static NativeServer CompareAndLoad(PackageInfo package, string identity)
        {
            long checkedAt = (DateTime.UtcNow.AddMilliseconds(-ClockSlackMilliseconds) - DateTime.UnixEpoch).Ticks / 10;
            SessionState.EraseString(PackageKey);
            FileInfo original = LibraryCopy.OriginalIn(package.resolvedPath);
            CliPath = Path.Combine(original.DirectoryName!, OsLibrary.IsWindows ? "unity-mcp.exe" : "unity-mcp");

            // The stamp avoids reading the library at each reload. It includes more than the time, because an archive may give
            // every file the same time.
            string stamp = original.Exists ? $"{original.FullName}|{package.version}|{original.Length}|{original.LastWriteTimeUtc.Ticks}" : "none";
            string loaded = SessionState.GetString(PathKey, "");
            string wanted = stamp == SessionState.GetString(StampKey, "") ? loaded : LibraryCopy.Make(original);
            if (wanted != loaded)
            {
                if (loaded.Length > 0)
                    AnnounceHandover();
                Shutdown();
                LibraryCopy.DeleteAllBut(wanted);
            }

            var server = new NativeServer(OsLibrary.Load(wanted));
            SessionState.SetString(PathKey, wanted);
            SessionState.SetString(StampKey, stamp);
            SessionState.SetString(OriginalKey, original.FullName);
            SessionState.SetString(CheckedKey, checkedAt.ToString(CultureInfo.InvariantCulture));
            SessionState.SetString(CliKey, CliPath);
            SessionState.SetString(PackageKey, identity);
            return server;
        }

        /// <summary>
        /// Writes a marker file that makes launchers wait for the next server instead of assuming that the Editor has closed.
        /// That server removes the file.
        /// </summary>
        private static void AnnounceHandover()
        {
            try
            {
                AtomicFile.Write(Path.Combine(ProjectFolders.Library, "UnityMcp", "handover"), Array.Empty<byte>());
            }
            catch (Exception cause) when (cause is IOException or UnauthorizedAccessException)
            {
                // Without the marker, a call that arrives between the two servers is refused, and nothing runs.
            }
        }
    }
}
