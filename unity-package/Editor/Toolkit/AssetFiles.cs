#nullable enable
using System;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using MCPForUnity.Editor.Helpers;
using UnityEditor;
using UnityEditor.PackageManager;
using static UnityMcpNative.ProjectFolders;
using Object = UnityEngine.Object;
using PackageInfo = UnityEditor.PackageManager.PackageInfo;

namespace UnityMcpNative
{
    /// <summary>
    /// Writes assets with the checks that Unity leaves out. Unity overwrites files silently, and reports a
    /// failed save only in the Console.
    /// </summary>
    internal static class AssetFiles
    {
        /// <summary>This is the limit of file systems, less the length of ".meta".</summary>
        private const int MaxNameBytes = 250;

        private static readonly Regex Hidden = new Regex(@"(^|/)(\.[^/]*|[^/]*~|cvs)(/|$)|\.(tmp|meta)$", RegexOptions.IgnoreCase);
        private static readonly Regex NotPortable = new Regex(@"[<>""|?*]|[ .](/|$)|/ |/(CON|PRN|AUX|NUL|COM[1-9]|LPT[1-9])(\.|/|$)", RegexOptions.IgnoreCase);
        private static readonly Regex Code = new Regex(@"\.(cs|asmdef|asmref|dll|rsp)$", RegexOptions.IgnoreCase);

        private static int saveCount;

        public static string FolderOf(string path) => path.Substring(0, Math.Max(0, path.LastIndexOf('/')));

        public static string NameOf(string path) => path.Substring(path.LastIndexOf('/') + 1);

        /// <summary>
        /// Returns the extension with its dot, or an empty string. Unlike the .NET Framework method, it accepts any characters.
        /// </summary>
        public static string ExtensionOf(string path) => Regex.Match(path, @"\.[^./]+$").Value;

        public static bool IsAtOrUnder(string path, string folder) => (path + "/").StartsWith(folder + "/", StringComparison.OrdinalIgnoreCase);

        public static bool IsOnDisk(string path) => File.Exists(OnDisk(path)) || Directory.Exists(OnDisk(path));

        public static string? GuidOf(string path) => AssetDatabase.AssetPathToGUID(path, AssetPathToGUIDOptions.OnlyExistingAssets) is { Length: > 0 } guid ? guid : null;

        public static bool IsKnown(string path) => AssetDatabase.IsValidFolder(path) || GuidOf(path) != null;

        public static bool IsHidden(string path) => Hidden.IsMatch(path);

        /// <summary>Returns true if importing the file makes Unity compile.</summary>
        public static bool IsCode(string path) => Code.IsMatch(path);

        /// <summary>
        /// Returns the reason why the path must not be written, or null. Links are refused, because Unity's
        /// .NET cannot find out where a link leads.
        /// </summary>
        public static string? ObstacleTo(string path)
        {
            PackageInfo? package = PackageOf(path);
            if (package == null && !(path + "/").StartsWith("Assets/", StringComparison.Ordinal))
                return "is in no package of this project";
            if (package is { source: not PackageSource.Embedded })
                return "is in a package that is not embedded";

            for (string part = path; part.IndexOf('/') > 0; part = FolderOf(part))
            {
                if (IsLink(OnDisk(part)) || IsLink(OnDisk(part) + ".meta"))
                    return $"leads through the link '{part}'";
            }

            return null;
        }

        /// <summary>Validates the path of a new file or folder. It adds the extension, such as ".mat", if the path lacks it.</summary>
        public static string PathForNew(string path, string extension)
        {
            string normal = Resolver.AssetPath(path);
            if (!normal.EndsWith(extension, StringComparison.OrdinalIgnoreCase))
            {
                if (Regex.IsMatch(normal, @"\.[a-z][a-zA-Z0-9]*$"))
                    throw new ToolException("bad_extension", $"'{normal}' must end in {extension}.");
                if (normal.IndexOf('/') < 0 || normal == PackageOf(normal)?.assetPath || path.TrimEnd('/', '\\') != path)
                    throw new ToolException("bad_path", $"'{normal}' is a folder. Add a file name that ends in {extension}.");
                normal = Resolver.AssetPath(normal + extension);
            }

            if (IsHidden(normal))
                throw new ToolException("bad_path", $"Unity does not import '{normal}'. A name must not start with '.' or end in '~', '.tmp' or '.meta'.");
            if (NotPortable.IsMatch(normal))
                throw new ToolException("bad_path", $"'{normal}' has a name that Windows does not allow. Leave out < > \" | ? *, and spaces or dots at its ends.");
            if (normal.Split('/').Any(name => Encoding.UTF8.GetByteCount(name) > MaxNameBytes))
                throw new ToolException("bad_path", $"'{normal}' has a name of more than {MaxNameBytes} bytes. Choose a shorter one.");
            return normal;
        }

        public static void RequireFree(string path)
        {
            if (IsKnown(path) || IsOnDisk(path))
                throw new ToolException("already_exists", $"'{path}' already exists. Choose another path, or delete it first.");
        }

        /// <summary>A file that does not exist yet counts as writable.</summary>
        public static void RequireWritable(string path)
        {
            if (ObstacleTo(path) is { } obstacle)
            {
                string cause = path.StartsWith("Assets/", StringComparison.Ordinal) || PackageOf(path) != null ? obstacle : "is built into Unity";
                throw new ToolException("path_outside_assets", $"'{path}' {cause}, so it cannot be changed. Use a copy of your own under Assets.");
            }

            RequireUnlocked(path);
        }

        /// <summary>This works for any file of the project, including settings files.</summary>
        public static void RequireUnlocked(string path)
        {
            var file = new FileInfo(OnDisk(path));
            if (file.Exists && (file.IsReadOnly || !AssetDatabase.IsOpenForEdit(path)))
                throw new ToolException("file_read_only", $"'{path}' is read-only. Check it out of version control, or make it writable, and call again.");
        }

        /// <summary>Creates the folder and any missing parent folders.</summary>
        public static void CreateFolder(string folder, Transaction transaction)
        {
            if (AssetDatabase.IsValidFolder(folder))
                return;
            if (FolderOf(folder) is "" or "Packages")
                throw new ToolException("path_outside_assets", $"'{folder}' is not under Assets or an embedded package.");
            if (File.Exists(OnDisk(folder)))
                throw new ToolException("bad_path", $"'{folder}' is a file, so nothing can be created inside it.");

            CreateFolder(FolderOf(folder), transaction);

            // If the folder exists but has not been imported, CreateFolder would make a second one with a number in its name.
            if (Directory.Exists(OnDisk(folder)))
                AssetDatabase.ImportAsset(folder);
            else if (AssetDatabase.CreateFolder(FolderOf(folder), NameOf(folder)).Length > 0)
                transaction.OnRollback(() => DeleteIfEmpty(folder));
            if (!AssetDatabase.IsValidFolder(folder))
                throw Failure($"make the folder '{folder}'");
        }

        /// <summary>Saves the object as a new asset. If that fails, the object is destroyed.</summary>
        public static void Create(Object asset, string path, Transaction transaction)
        {
            transaction.OnRollback(() =>
            {
                if (asset != null && !EditorUtility.IsPersistent(asset))
                    Object.DestroyImmediate(asset);
            });
            RequireFree(path);
            CreateFolder(FolderOf(path), transaction);
            DeleteOnRollback(path, transaction);
            AssetDatabase.CreateAsset(asset, path);
            if (!IsOnDisk(path) || !IsKnown(path))
                throw Failure($"create '{path}'");
            FileStamps.Note(path);
            transaction.NotUndoable("the new file");
        }

        /// <summary>Use this only for files that the current call creates, because it deletes without using the trash.</summary>
        public static void DeleteOnRollback(string path, Transaction transaction) => transaction.OnRollback(() => Delete(path));

        /// <summary>
        /// Call this before changing an asset or project settings, so that a refused call does not leave the file looking as if it
        /// had unsaved changes. After a save the mark must stay, because the rollback then makes the object differ from its file.
        /// </summary>
        public static void StayCleanOnRollback(Object asset, Transaction transaction)
        {
            Object[] clean = Array.FindAll(FileStamps.ObjectsIn(AssetDatabase.GetAssetPath(asset)), each => !EditorUtility.IsDirty(each));
            int savesBefore = saveCount;
            transaction.OnRollback(() => Array.ForEach(Array.FindAll(clean, each => each != null && saveCount == savesBefore), EditorUtility.ClearDirty));
        }

        /// <summary>Saves this asset and no other. Call <see cref="OutsideChanges.CatchUp{T}"/> before changing it.</summary>
        public static void Save(Object asset)
        {
            // A flush after the save would make the asset dirty again.
            Undo.FlushUndoRecordObjects();
            EditorUtility.SetDirty(asset);
            OutsideChanges.RequireUnchanged(AssetDatabase.GetAssetPath(asset));
            SaveIfDirty(asset);
            if (EditorUtility.IsDirty(asset))
                throw Failure($"save '{AssetDatabase.GetAssetPath(asset)}'");
        }

        /// <summary>
        /// This also works for project settings. It avoids SaveAssets, which would save everything else that
        /// the user has changed.
        /// </summary>
        public static void SaveIfDirty(Object asset)
        {
            string path = AssetDatabase.GetAssetPath(asset);
            bool wasDirty = EditorUtility.IsDirty(asset);
            if (wasDirty)
                FileStamps.BeforeSaveByTool(path);
            saveCount++;
            AssetDatabase.SaveAssetIfDirty(asset);
            if (wasDirty && asset != null && !EditorUtility.IsDirty(asset))
                FileStamps.Note(path);
        }

        public static ToolException Failure(string what) => new ToolException("io_error", $"Unity could not {what}. read_console may say why.");

        private static void Delete(string path)
        {
            if (IsOnDisk(path) && !AssetDatabase.DeleteAsset(path))
                throw Failure($"remove '{path}' again");
        }

        /// <summary>The folder may still hold an asset that could not be moved back.</summary>
        private static void DeleteIfEmpty(string folder)
        {
            if (Directory.Exists(OnDisk(folder)) && !Directory.EnumerateFileSystemEntries(OnDisk(folder)).Any())
                Delete(folder);
        }

        private static bool IsLink(string diskPath)
        {
            try
            {
                return File.GetAttributes(diskPath).HasFlag(FileAttributes.ReparsePoint);
            }
            catch (Exception absent) when (absent is IOException or ArgumentException)
            {
                return false;
            }
        }
    }
}
