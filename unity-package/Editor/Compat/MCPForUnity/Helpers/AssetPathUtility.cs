#nullable enable
using System;

namespace MCPForUnity.Editor.Helpers
{
    public static class AssetPathUtility
    {
        public static string NormalizeSeparators(string path) => string.IsNullOrEmpty(path) ? path : path.Replace('\\', '/');

        /// <summary>Returns the path with forward slashes and with <c>Assets/</c> in front, or null if it holds <c>..</c>.</summary>
        public static string? SanitizeAssetPath(string? path)
        {
            if (path is not { Length: > 0 })
                return path;
            if (path.Contains(".."))
                return null;

            string clean = NormalizeSeparators(path).TrimStart('/');
            return IsInAssets(clean) ? clean : "Assets/" + clean;
        }

        /// <summary>Checks that the path is under <c>Assets</c>, and has no character that Windows refuses.</summary>
        public static bool IsValidAssetPath(string? path) =>
            path != null && IsInAssets(NormalizeSeparators(path)) && !path.Contains("..") && path.IndexOfAny(":*?\"<>|".ToCharArray()) < 0;

        private static bool IsInAssets(string path) => (path + "/").StartsWith("Assets/", StringComparison.OrdinalIgnoreCase);
    }
}
