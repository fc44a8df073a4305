using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;
using Newtonsoft.Json;

namespace StandIn
{
    /// <summary>A file or folder as it was last imported.</summary>
    [JsonConverter(typeof(AssetEntryConverter))]
    internal sealed class AssetEntry
    {
        public string Path { get; set; } = "";
        public string Guid { get; set; } = "";
        public string Hash { get; set; } = "";

        /// <summary>The times and sizes of a package's file and its .meta when they were last read.</summary>
        public string Stamp { get; set; } = "";

        public bool IsFolder { get; set; }
        public int ImporterId { get; set; }

        /// <summary>Instance ids by file id. Empty until the asset is loaded.</summary>
        public Dictionary<long, int> Ids { get; } = new Dictionary<long, int>();

        public string Name => IsFolder ? System.IO.Path.GetFileName(Path) : System.IO.Path.GetFileNameWithoutExtension(Path);
        public string Extension => IsFolder ? "" : System.IO.Path.GetExtension(Path).ToLowerInvariant();

        /// <summary>Unity itself writes such files; it only reads the others.</summary>
        public bool IsNative => Extension is ".asset" or ".mat" or ".physicmaterial" or ".physicsmaterial2d" or ".anim" or ".controller" or ".lighting";

        public bool IsAtOrUnder(string path) => (Path + "/").StartsWith(path + "/", StringComparison.OrdinalIgnoreCase);
    }

    /// <summary>The paths and GUIDs that the Editor knows. It learns of a change on disk only by an import.</summary>
    internal static class AssetIndex
    {
        private const string RootGuid = "00000000000000001000000000000000";

        [KeptAcrossReloads]
        private static Dictionary<string, AssetEntry> byGuid = new Dictionary<string, AssetEntry>();

        private static Dictionary<string, AssetEntry>? byPath;
        private static PackageRecord[]? packages;
        private static AssemblyRecord[]? assemblies;

        /// <summary>A file is new or has changed, and the objects that were loaded from it are up to date.</summary>
        public static event Action<string>? Imported;

        /// <summary>With the old path and the new, for each file of a folder too.</summary>
        public static event Action<string, string>? Moved;

        public static event Action<string>? Deleted;

        /// <summary>Paths by GUID. Unity goes on answering with these until it is restarted.</summary>
        [field: KeptAcrossReloads]
        public static Dictionary<string, string> RecentlyDeleted { get; private set; } = new Dictionary<string, string>();

        public static IEnumerable<AssetEntry> All => byGuid.Values.OrderBy(entry => entry.Path, StringComparer.OrdinalIgnoreCase).ToList();
        public static AssemblyRecord[] Assemblies => assemblies ??= Native.Host.GetAssemblies();

        private static PackageRecord[] Packages => packages ??= Native.Host.GetPackages();

        private static Dictionary<string, AssetEntry> ByPath => byPath ??= byGuid.Values.ToDictionary(entry => entry.Path, StringComparer.OrdinalIgnoreCase);

        public static AssetEntry? At(string? path) => Native.OnMainThread(ByPath).GetValueOrDefault(path ?? "");

        public static AssetEntry? WithGuid(string guid) => Native.OnMainThread(byGuid).GetValueOrDefault(guid);

        public static PackageRecord? PackageOf(string path) => Array.Find(Packages, package => (path + "/").StartsWith(package.AssetPath + "/", StringComparison.Ordinal));

        public static string DiskPath(string path) =>
            PackageOf(path) is { } package ? package.Folder + path.Substring(package.AssetPath.Length) : Path.Combine(Native.Session.ProjectRoot, path);

        public static string FolderOf(string path) => path.Substring(0, Math.Max(0, path.LastIndexOf('/')));

        public static void ImportAtStartUp()
        {
            if (byGuid.Count == 0)
                ImportAll();
        }

        /// <summary>Catches up with the files that the host has just listed.</summary>
        public static void ImportAll()
        {
            (packages, assemblies) = (null, null);
            var paths = new HashSet<string>(Packages.Select(package => package.AssetPath).Prepend("Assets").Concat(Native.Host.GetAssetPaths()));
            List<AssetEntry> changed = paths.Select(path => Register(path, force: false)).OfType<AssetEntry>().ToList();
            foreach (AssetEntry gone in byGuid.Values.Where(entry => !paths.Contains(entry.Path)).ToList())
                Remove(gone);
            changed.ForEach(Announce);
            SettingsFiles.ImportAll();
        }

        public static void Import(string path, bool force = false)
        {
            if (!Exists(path))
            {
                All.Where(entry => entry.IsAtOrUnder(path)).ToList().ForEach(Remove);
                return;
            }

            if (FolderOf(path) is { Length: > 0 } and not "Packages" && At(FolderOf(path)) is null)
                Import(FolderOf(path));
            if (Register(path, force) is { } changed)
                Announce(changed);
        }

        public static void Move(AssetEntry entry, string path)
        {
            string oldPath = entry.Path;
            ByPath.Remove(oldPath);
            ByPath[entry.Path = path] = entry;
            AssetObjects.NameAfterFile(entry);
            Moved?.Invoke(oldPath, path);
            UnityEditor.EditorApplication.RaiseProjectChanged();
        }

        private static bool Exists(string path) => File.Exists(DiskPath(path)) || Directory.Exists(DiskPath(path));

        private static string StampOf(string path) => new FileInfo(path) is { Exists: true } file ? $"{file.LastWriteTimeUtc.Ticks} {file.Length}" : "";

        private static string HashOf(byte[] content)
        {
            using var hasher = SHA256.Create();
            return new Guid(hasher.ComputeHash(content).Take(16).ToArray()).ToString("N");
        }

        private static void Announce(AssetEntry entry)
        {
            AssetObjects.Reimport(entry);
            UnityEditor.PrefabUtility.Imported(entry);
            Imported?.Invoke(entry.Path);
            UnityEditor.AssetPostprocessor.RaiseImported(entry.Path);
        }

        private static void Remove(AssetEntry entry)
        {
            byGuid.Remove(entry.Guid);
            ByPath.Remove(entry.Path);
            RecentlyDeleted[entry.Guid] = entry.Path;
            AssetObjects.Unload(entry);
            Deleted?.Invoke(entry.Path);
        }

        /// <summary>Gives the entry if it is new or has changed.</summary>
        private static AssetEntry? Register(string path, bool force)
        {
            try
            {
                string disk = DiskPath(path);

                // Unity goes by the dates too. Reading a package's many files again would be most of a refresh.
                string stamp = path.StartsWith("Packages/", StringComparison.Ordinal) ? $"{StampOf(disk)} {StampOf(disk + ".meta")}" : "";
                if (!force && stamp.Length > 0 && At(path)?.Stamp == stamp)
                    return null;

                bool isFolder = Directory.Exists(disk);
                string hash = isFolder ? "" : HashOf(File.ReadAllBytes(disk));
                string guid = GuidFor(path, isFolder, out string meta);
                if (At(path) is { } replaced && replaced.Guid != guid)
                    Remove(replaced);

                AssetEntry entry = WithGuid(guid) ?? (byGuid[guid] = ByPath[path] = new AssetEntry { Path = path, Guid = guid, IsFolder = isFolder });
                if (entry.Path != path)
                    Move(entry, path);
                string before = entry.Hash;
                entry.Stamp = stamp;
                entry.Hash = hash + HashOf(Encoding.UTF8.GetBytes(meta));
                return force || entry.Hash != before ? entry : null;
            }
            catch (Exception problem) when (problem is IOException or UnauthorizedAccessException)
            {
                // Other programs change the project during an import; the next refresh catches up.
                return null;
            }
        }

        /// <summary>A file with no .meta, or with a copy of another's, gets a new GUID.</summary>
        private static string GuidFor(string path, bool isFolder, out string meta)
        {
            string metaPath = DiskPath(path) + ".meta";
            meta = File.Exists(metaPath) ? File.ReadAllText(metaPath) : "";
            string guid = Regex.Match(meta, @"^guid: *(\w+)", RegexOptions.Multiline).Groups[1].Value;
            if (guid.Length > 0 && (WithGuid(guid) is not { } holder || holder.Path == path || !Exists(holder.Path)))
                return guid;
            if (path == "Assets")
                return RootGuid;
            if (PackageOf(path) is { } package && (path == package.AssetPath || !package.IsEmbedded))
                return HashOf(Encoding.UTF8.GetBytes(path));

            string fresh = Guid.NewGuid().ToString("N");
            meta = guid.Length > 0 ? meta.Replace(guid, fresh) : $"fileFormatVersion: 2\nguid: {fresh}\n{(isFolder ? "folderAsset: yes\n" : "")}";
            File.WriteAllText(metaPath, meta);
            return fresh;
        }
    }
}
