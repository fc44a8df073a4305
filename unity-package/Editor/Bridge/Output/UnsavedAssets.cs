#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.PackageManager;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative
{
    /// <summary>
    /// Lists the files that <see cref="AssetDatabase.SaveAssets"/> would write. Every version of the Test Framework calls that
    /// method before PlayMode tests.
    /// </summary>
    internal static class UnsavedAssets
    {
        public static List<string> Paths() => ByFile().Select(file => file.Key).ToList();

        /// <summary>This visits every loaded object, but is much less code for Mono to compile than <see cref="ByFile"/>.</summary>
        public static bool Exist()
        {
            foreach (Object loaded in Resources.FindObjectsOfTypeAll<Object>())
            {
                if (IsChanged(loaded) && EditableFileOf(loaded) != null)
                    return true;
            }

            return false;
        }

        /// <summary>Returns the changed objects of each file. This visits every loaded object.</summary>
        public static IEnumerable<IGrouping<string, Object>> ByFile() => Resources.FindObjectsOfTypeAll<Object>().Where(IsChanged)
            .GroupBy(changed => FileOf(changed) ?? "").Where(file => IsEditable(file.Key)).OrderBy(file => file.Key, StringComparer.Ordinal);

        public static bool IsChanged(Object loaded) => loaded != null && EditorUtility.IsDirty(loaded) && (loaded.hideFlags & HideFlags.DontSaveInEditor) == 0;

        /// <summary>Returns null unless saving the assets would write the object once it has changed.</summary>
        public static string? EditableFileOf(Object target) => FileOf(target) is { } file && IsEditable(file) ? file : null;

        /// <summary>
        /// Returns null for an object that is never written back, such as a shader or a font that Unity
        /// imported from another kind of file.
        /// </summary>
        private static string? FileOf(Object changed)
        {
            if (changed is AssetImporter importer)
                return importer.assetPath + ".meta";
            if (!EditorUtility.IsPersistent(changed))
                return null;

            string path = AssetDatabase.GetAssetPath(changed);
            bool isWritten = AssetDatabase.IsNativeAsset(changed) || FileStamps.IsSettings(path) || path.EndsWith(".prefab", StringComparison.OrdinalIgnoreCase);
            return isWritten ? path : null;
        }

        private static bool IsEditable(string path) => path.StartsWith("Packages/", StringComparison.Ordinal)
            ? ProjectFolders.PackageOf(path)?.source is PackageSource.Embedded or PackageSource.Local
            : path.StartsWith("Assets/", StringComparison.Ordinal) || FileStamps.IsSettings(path);
    }
}
