#nullable enable
using MCPForUnity.Editor.Helpers;
using UnityEngine;

namespace UnityMcpNative
{
    /// <summary>The errors that many tools give.</summary>
    internal static class Refusals
    {
        public static ToolException Invalid(string message) => new ToolException("invalid_argument", message);

        /// <param name="what">Completes "Unity did not …".</param>
        public static ToolException ByUnity(string what) => new ToolException("unity_refused", $"Unity did not {what}. read_console may say why.");

        /// <param name="package">The package's name.</param>
        /// <param name="cause">A sentence that says what needs the package.</param>
        public static ToolException PackageMissing(string package, string cause) =>
            new ToolException("package_missing", $"{cause} Add {package} with manage_packages, and call again.", new { package });

        /// <param name="gameObject">The object that is about to change.</param>
        /// <param name="done">Completes "so it cannot be …".</param>
        public static void RequireNotPrefabRoot(GameObject gameObject, string done)
        {
            if (Hierarchy.PrefabRoot == gameObject)
                throw new ToolException("prefab_root", $"'{Resolver.PathOf(gameObject)}' is the root of the prefab, so it cannot be {done}. Act on its children, or on the file with manage_asset.");
        }
    }
}
