using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    [Flags]
    public enum ImportAssetOptions
    {
        Default = 0,
        ForceUpdate = 1,
        ForceSynchronousImport = 8,
        ImportRecursive = 256,
    }

    public enum AssetPathToGUIDOptions
    {
        IncludeRecentlyDeletedAssets = 0,
        OnlyExistingAssets = 1,
    }

    public sealed partial class AssetDatabase
    {
        internal AssetDatabase() { }

        public static void Refresh() => Native.OnMainThread(Native.Host).Refresh();

        public static void Refresh(ImportAssetOptions options) => Refresh();

        /// <summary>The manual's page for AllowAutoRefresh describes a counter, which does not affect Refresh.</summary>
        public static void DisallowAutoRefresh() => Native.OnMainThread(Native.Session.Shared).AutoRefreshLocks++;

        public static void AllowAutoRefresh()
        {
            if (Native.OnMainThread(Native.Session.Shared).AutoRefreshLocks > 0)
                Native.Session.Shared.AutoRefreshLocks--;
            else
                UnityEngine.Debug.LogError("AllowAutoRefresh was called more often than DisallowAutoRefresh.");
        }

        public static string[] GetAllAssetPaths() => Native.OnMainThread(AssetIndex.All).Select(entry => entry.Path).ToArray();

        public static bool IsAssetImportWorkerProcess() => Native.OnMainThread(Native.Session.IsImportWorker);

        public static bool IsValidFolder(string path) => AssetIndex.At(path) is { IsFolder: true };

        public static string AssetPathToGUID(string path) => AssetPathToGUID(path, AssetPathToGUIDOptions.IncludeRecentlyDeletedAssets);

        public static string AssetPathToGUID(string path, AssetPathToGUIDOptions options) =>
            AssetIndex.At(path)?.Guid
            ?? (options == AssetPathToGUIDOptions.OnlyExistingAssets ? BuiltInAssets.Paths : BuiltInAssets.Paths.Concat(AssetIndex.RecentlyDeleted)).LastOrDefault(each => each.Value == path).Key
            ?? "";

        public static string GUIDToAssetPath(string guid) =>
            AssetIndex.WithGuid(guid)?.Path ?? SettingsFiles.PathOf(guid) ?? BuiltInAssets.Paths.GetValueOrDefault(guid) ?? AssetIndex.RecentlyDeleted.GetValueOrDefault(guid) ?? "";

        public static string GetAssetPath(Object? assetObject) => Persistence.Of(assetObject) is { } location ? GUIDToAssetPath(location.Guid) : "";

        public static bool Contains(Object? obj) => Persistence.Has(obj);

        public static bool IsMainAsset(Object? obj) => EntryOf(obj) is { } entry && AssetObjects.MainOf(entry) == obj;

        public static bool IsNativeAsset(Object? obj) => EntryOf(obj) is { IsNative: true };

        public static bool IsMainAssetAtPathLoaded(string assetPath) => AssetIndex.At(assetPath)?.Ids.Count > 0;

        public static bool TryGetGUIDAndLocalFileIdentifier(Object? obj, out string guid, out long localId)
        {
            FileLocation? location = Persistence.Of(obj);
            (guid, localId) = (location?.Guid ?? new string('0', 32), location?.FileId ?? 0);
            return location != null;
        }

        public static Object? LoadMainAssetAtPath(string assetPath) => AssetIndex.At(assetPath) is { } entry ? AssetObjects.MainOf(entry) : null;

        public static Type? GetMainAssetTypeAtPath(string assetPath) => LoadMainAssetAtPath(assetPath)?.GetType();

        public static T? LoadAssetAtPath<T>(string assetPath) where T : Object => (T?)LoadAssetAtPath(assetPath, typeof(T));

        public static Object? LoadAssetAtPath(string assetPath, Type type) =>
            AssetIndex.At(assetPath) is { } entry ? AssetObjects.In(entry).Prepend(AssetObjects.MainOf(entry)).FirstOrDefault(type.IsInstanceOfType) : null;

        public static Object[] LoadAllAssetsAtPath(string assetPath)
        {
            if (SettingsFiles.At(assetPath) is { } settings)
                return new[] { settings };
            if (AssetIndex.At(assetPath) is not { } entry)
                return BuiltInAssets.In(AssetPathToGUID(assetPath)).Values.ToArray();
            if (entry.Extension == ".unity")
                Debug.LogError("Do not use ReadObjectThreaded on scene objects!");
            return AssetObjects.In(entry).ToArray();
        }

        public static Object[] LoadAllAssetRepresentationsAtPath(string assetPath) =>
            LoadAllAssetsAtPath(assetPath).Where(each => each is not (GameObject or Component) && !IsMainAsset(each) && each.GetType().IsPublic).ToArray();

        public static T? GetBuiltinExtraResource<T>(string path) where T : Object => BuiltInAssets.Find<T>(System.IO.Path.ChangeExtension(path, null));

        public static string[] FindAssets(string filter) => FindAssets(filter, null);

        /// <summary>Every word must be in the name, and one of the <c>t:</c> types must fit. No asset has labels here.</summary>
        public static string[] FindAssets(string filter, string[]? searchInFolders)
        {
            ILookup<bool, string> words = filter.Replace(": ", ":").Split(" \t,*?".ToCharArray(), StringSplitOptions.RemoveEmptyEntries)
                .ToLookup(word => word.StartsWith("t:", StringComparison.Ordinal));
            foreach (string folder in searchInFolders?.Where(folder => folder != "Packages" && !IsValidFolder(folder)) ?? Array.Empty<string>())
                Debug.LogWarning($"AssetDatabase.FindAssets: Folder not found: '{folder}'");

            return AssetIndex.All
                .Where(entry => searchInFolders is not { Length: > 0 } || searchInFolders.Any(folder => entry.IsAtOrUnder(folder) && entry.Path.Length > folder.Length))
                .Where(entry => entry.Path != "Assets" && words[false].All(word => entry.Name.Contains(word, StringComparison.OrdinalIgnoreCase)))
                .Where(entry => !words[true].Any() || TypeNamesOf(entry).Intersect(words[true].Select(word => word.Substring(2)), StringComparer.OrdinalIgnoreCase).Any())
                .Select(entry => entry.Guid).ToArray();
        }

        private static AssetEntry? EntryOf(Object? target) => Persistence.Of(target) is { } location ? AssetIndex.WithGuid(location.Guid) : null;

        private static IEnumerable<string> TypeNamesOf(AssetEntry entry)
        {
            yield return entry.IsFolder ? "Folder" : entry.Extension switch { ".prefab" => "Prefab", ".unity" => "Scene", ".cs" => "Script", _ => "Object" };
            foreach (Object each in AssetObjects.In(entry).Where(each => each is not Component))
            {
                for (Type? type = each.GetType(); type != null; type = type.BaseType)
                    yield return type.Name;
            }
        }
    }
}
