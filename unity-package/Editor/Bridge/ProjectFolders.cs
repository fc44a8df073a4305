#nullable enable
using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using PackageInfo = UnityEditor.PackageManager.PackageInfo;

namespace UnityMcpNative
{
    internal static class ProjectFolders
    {
        private const string RootKey = "UnityMcp.ProjectRoot";

        private static string? root;

        /// <summary>Any thread may read this once the main thread has, which it does at each load.</summary>
        public static string Root => root ??= SessionState.GetString(RootKey, "") is { Length: > 0 } known ? known : FindRoot();

        public static string Library => Path.Combine(Root, "Library");

        /// <summary>
        /// Returns the path of an asset's file on disk. A package's folder can have a different name there than in asset paths.
        /// </summary>
        public static string OnDisk(string path) =>
            PackageOf(path) is { } package ? package.resolvedPath + path.Substring(package.assetPath.Length) : $"{Root}/{path}";

        public static PackageInfo? PackageOf(string path) =>
            path.StartsWith("Packages/", StringComparison.Ordinal) ? PackageInfo.FindForAssetPath(string.Join("/", path.Split('/').Take(2))) : null;

        /// <summary>The session keeps the result, because resolving a path is much code for Mono to compile after each reload.</summary>
        private static string FindRoot()
        {
            string found = Path.GetFullPath(Path.Combine(Application.dataPath, ".."));
            SessionState.SetString(RootKey, found);
            return found;
        }
    }
}
