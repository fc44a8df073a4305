#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using UnityEditor;

namespace UnityMcpNative.Tools
{
    /// <summary>Copies, moves and deletes files and folders.</summary>
    internal static class AssetMoves
    {
        [ToolAction(typeof(ManageAsset), "delete")]
        public static SuccessResponse Delete(string path, GuardOptions options) => MoveToTrash(Resolver.ExistingPath(path), options.preview);

        public static SuccessResponse MoveToTrash(string path, bool preview)
        {
            List<string> contents = RequireMovable(path);
            if (OpenScenes.All.Select(scene => scene.path).Append(Hierarchy.PrefabPath).FirstOrDefault(open => open != null && AssetFiles.IsAtOrUnder(open, path)) is { } inUse)
                throw new ToolException("asset_open", $"'{inUse}' is open in the Editor. Close it first, or open another scene.");
            UiBuilder.RequireClosed(path);
            SpriteEditor.RequireApplied(path);

            // The server always asks for a preview first, and refuses the deletion if other assets use this path.
            if (preview)
                return new SuccessResponse($"This is a preview: '{path}' was left alone.", new { path });

            // If the system has no trash, the call fails. DeleteAsset is not used instead, because it would
            // delete the file permanently.
            if (!AssetDatabase.MoveAssetToTrash(path) || AssetFiles.IsOnDisk(path))
                throw AssetFiles.Failure($"move '{path}' to the trash");

            string inside = contents.Count > 1 ? $", with the {contents.Count - 1} assets in it," : "";
            return new SuccessResponse($"Moved '{path}'{inside} to the system's trash. Undo does not take that back: restore it from there, with its .meta.{CompileNote(contents)}", new { path });
        }

        [ToolAction(typeof(ManageAsset), "duplicate")]
        public static SuccessResponse Duplicate(
            string path,
            [ToolParameter("The new path, or a folder to put the asset in. For rename, a name is enough. Without it, duplicate picks a free name.")] string? destination = null,
            bool generate_preview = false)
        {
            string source = Resolver.ExistingPath(path);
            RequireBelowRoot(source);
            if (Contents(source).Find(AssetFiles.IsCode) is { } code)
                throw new ToolException("invalid_argument", $"A copy of '{code}' would declare the same names twice and break the compile. Use create_script, and duplicate the rest one by one.");

            string copy = destination == null ? AssetDatabase.GenerateUniqueAssetPath(Resolver.AssetPath(source)) : DestinationOf(source, destination, isRename: false);
            AssetFiles.RequireFree(copy);
            OutsideChanges.RequireNoneInUnsavedAssets(source);
            return Transaction.Run("Duplicate asset", transaction =>
            {
                AssetFiles.CreateFolder(AssetFiles.FolderOf(copy), transaction);
                AssetFiles.DeleteOnRollback(copy, transaction);
                if (!AssetDatabase.CopyAsset(source, copy) || !AssetFiles.IsKnown(copy))
                    throw AssetFiles.Failure($"copy '{source}' to '{copy}'");
                transaction.NotUndoable("the copy");
                return new SuccessResponse($"Copied '{source}' to '{copy}'.", AssetRecords.Of(copy, load: true, generate_preview));
            });
        }

        [ToolAction(typeof(ManageAsset), "move")]
        public static SuccessResponse Move(string path, GuardOptions options, string? destination = null, bool generate_preview = false) =>
            Relocate(path, destination, options.preview, generate_preview, isRename: false);

        [ToolAction(typeof(ManageAsset), "rename")]
        public static SuccessResponse Rename(string path, GuardOptions options, string? destination = null, bool generate_preview = false) =>
            Relocate(path, destination, options.preview, generate_preview, isRename: true);

        /// <summary>The server moves files itself, as a transaction. It sends a move here only in Play mode.</summary>
        private static SuccessResponse Relocate(string path, string? destination, bool preview, bool generate_preview, bool isRename)
        {
            string source = Resolver.ExistingPath(path);
            List<string> contents = RequireMovable(source);
            string target = DestinationOf(source, destination, isRename);
            if (target == source || !target.Equals(source, StringComparison.OrdinalIgnoreCase))
                AssetFiles.RequireFree(target);
            if (source == Hierarchy.PrefabPath)
                throw new ToolException("asset_open", $"'{source}' is open in the Editor, which would then ask about its name. Close it first.");
            SpriteEditor.RequireApplied(source);

            // The server asks for a preview first, because moving a script may put it into another assembly.
            if (preview)
                return new SuccessResponse($"This is a preview: '{source}' was left alone.", new { path = source, destination = target, has_code = contents.Exists(AssetFiles.IsCode) });

            // Unity saves an asset that it renames, since the file holds the name too.
            OutsideChanges.RequireNoneInUnsavedAssets(source);
            if (AssetDatabase.IsMainAssetAtPathLoaded(source) && AssetDatabase.LoadMainAssetAtPath(source) is { } main && AssetDatabase.IsNativeAsset(main))
                OutsideChanges.CatchUp(source);
            return Transaction.Run("Move asset", transaction =>
            {
                AssetFiles.CreateFolder(AssetFiles.FolderOf(target), transaction);
                MoveOrFail(source, target);
                transaction.OnRollback(() => MoveOrFail(target, source));
                transaction.NotUndoable("the move");
                return new SuccessResponse(
                    $"Moved '{source}' to '{target}'. References to it still hold.{CompileNote(contents)}", AssetRecords.Of(target, load: true, generate_preview));
            });
        }

        /// <summary>Returns the path itself and, for a folder, every asset in it.</summary>
        public static List<string> Contents(string path) =>
            (AssetDatabase.IsValidFolder(path) ? AssetDatabase.FindAssets("", new[] { path }) : Array.Empty<string>()).Select(guid => AssetDatabase.GUIDToAssetPath(guid)).Prepend(path).ToList();

        public static string CompileNote(List<string> paths) => paths.Exists(AssetFiles.IsCode) ? " That affects scripts, so call refresh_unity to see whether they compile." : "";

        private static void MoveOrFail(string from, string to)
        {
            if (AssetDatabase.MoveAsset(from, to) is { Length: > 0 } reason)
                throw new ToolException("io_error", $"Unity could not move '{from}' to '{to}': {reason}");
        }

        private static void RequireBelowRoot(string path)
        {
            if (AssetFiles.FolderOf(path) is "" or "Packages")
                throw new ToolException("bad_path", $"'{path}' is the root of the project's assets or of a package. Name something in it.");
        }

        private static List<string> RequireMovable(string path)
        {
            RequireBelowRoot(path);
            AssetFiles.RequireWritable(path);
            List<string> contents = Contents(path);
            if (contents.SelectMany(each => new[] { each, each + ".meta" }).FirstOrDefault(each => new FileInfo(ProjectFolders.OnDisk(each)) is { Exists: true, IsReadOnly: true }) is { } locked)
                AssetFiles.RequireWritable(locked);
            return contents;
        }

        private static string DestinationOf(string source, string? destination, bool isRename)
        {
            string given = destination?.Replace('\\', '/') ?? throw new ToolException("invalid_argument", $"{(isRename ? "rename" : "move")} needs a destination.");
            if (isRename && given.IndexOf('/') < 0)
                given = $"{AssetFiles.FolderOf(source)}/{given}";
            else if (!isRename && (given.EndsWith('/') || AssetDatabase.IsValidFolder(Resolver.AssetPath(given))))
                given = $"{given}/{AssetFiles.NameOf(source)}";

            string extension = AssetDatabase.IsValidFolder(source) ? "" : AssetFiles.ExtensionOf(source);
            string target = AssetFiles.PathForNew(given, extension);
            if (AssetFiles.IsAtOrUnder(AssetFiles.FolderOf(target), source))
                throw new ToolException("bad_path", $"'{target}' is inside '{source}'. Give a destination outside it.");

            // The resolver returns a path in the existing asset's spelling, but the caller may want to change
            // only the letter case.
            string name = AssetFiles.NameOf(given);
            return target != source ? target : $"{AssetFiles.FolderOf(source)}/{name}{(name.Length < AssetFiles.NameOf(source).Length ? extension : "")}";
        }
    }
}
