#nullable enable
using System.Linq;
using MCPForUnity.Editor.Helpers;

namespace UnityMcpNative
{
    /// <summary>
    /// After an import of its asset, the Sprite Editor blocks the Editor with a question about its unapplied changes. One answer
    /// drops them, and the other writes its own sprites over the imported ones.
    /// </summary>
    internal static class SpriteEditor
    {
        /// <summary>Call this before importing, moving or deleting a file or a folder.</summary>
        public static void RequireApplied(string path)
        {
            if (UnityInternals.UnappliedInSpriteEditor().FirstOrDefault(open => AssetFiles.IsAtOrUnder(open, path)) is { } file)
                throw new ToolException("unsaved_changes", $"The Sprite Editor has unapplied changes to '{file}'. Ask the user to apply or revert them, and call again.");
        }
    }
}
