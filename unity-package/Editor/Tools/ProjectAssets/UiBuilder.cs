#nullable enable
using System.Linq;
using MCPForUnity.Editor.Helpers;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Refuses the changes to a file that Unity's UI Builder would answer with a dialog, which blocks the Editor.</summary>
    internal static class UiBuilder
    {
        /// <summary>Before Unity 6, an import of the file also drops the window's unsaved changes.</summary>
        public static void RequireSaved(string path)
        {
            if (OpenFile(path, onlyUnsaved: true) is { } file)
                throw new ToolException("unsaved_changes", $"The UI Builder has '{file}' open, and has unsaved changes. Ask the user to save or close that window, and call again.");
        }

        /// <summary>The window asks before a deletion even if it has no changes.</summary>
        public static void RequireClosed(string path)
        {
            if (OpenFile(path, onlyUnsaved: false) is { } file)
                throw new ToolException("asset_open", $"'{file}' is open in the UI Builder. Ask the user to close that window, and call again.");
        }

        private static string? OpenFile(string path, bool onlyUnsaved) => Resources.FindObjectsOfTypeAll<EditorWindow>()
            .Where(window => window != null && (!onlyUnsaved || window.hasUnsavedChanges))
            .SelectMany(UnityInternals.FilesInUiBuilder)
            .FirstOrDefault(file => AssetFiles.IsAtOrUnder(file, path));
    }
}
