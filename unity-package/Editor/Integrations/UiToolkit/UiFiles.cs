#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.UIElements;
using UnityMcpNative.Tools;

namespace UnityMcpNative.UiToolkit
{
    /// <summary>The actions on UXML and USS files.</summary>
    internal static class UiFiles
    {
        private const string Layout = ".uxml";
        private const string Styles = ".uss";
        private const int MaxMessages = 20;
        private const int DefaultPageSize = 50;

        /// <summary>A page of this size stays within a reply's limit, so that no asset falls between two page numbers.</summary>
        private const int MaxPageSize = 200;

        private static readonly (string Name, string Filter, string Extension)[] Kinds =
        {
            ("uxml", "t:VisualTreeAsset", Layout), ("uss", "t:StyleSheet", Styles), ("PanelSettings", "t:PanelSettings", ".asset"),
        };

        [ToolAction(typeof(ManageUi), "create")]
        public static SuccessResponse Create(
            [ToolParameter("A .uxml or .uss file, a PanelSettings .asset, or for list a folder.")] string path,
            [ToolParameter("The whole text of the file.")] string contents)
        {
            path = AssetFiles.PathForNew(path, ExtensionOf(path));
            AssetFiles.RequireFree(path);
            return Write(path, Checked(path, contents), "Created");
        }

        [ToolAction(typeof(ManageUi), "read", ReadOnly = true)]
        public static SuccessResponse Read(string path, int? cursor = null)
        {
            path = Existing(path);
            SuccessResponse reply = ManageShader.ReadPart(path, cursor ?? 0);
            ((JObject)reply.Data!)["lengthBytes"] = new FileInfo(ProjectFolders.OnDisk(path)).Length;
            return reply;
        }

        [ToolAction(typeof(ManageUi), "update")]
        public static SuccessResponse Update(string path, string contents)
        {
            path = Existing(path);
            return Write(path, Checked(path, contents), "Updated");
        }

        [ToolAction(typeof(ManageUi), "delete")]
        public static SuccessResponse Delete(string path, GuardOptions options) => AssetMoves.MoveToTrash(Existing(path), options.preview);

        [ToolAction(typeof(ManageUi), "link_stylesheet")]
        public static SuccessResponse Link(string path, [ToolParameter("The .uss file to add to the .uxml file.")] string stylesheet)
        {
            (path, stylesheet) = (Existing(path), Existing(stylesheet));
            if (ExtensionOf(path) != Layout || ExtensionOf(stylesheet) != Styles)
                throw new ToolException("bad_extension", $"path must be a {Layout} file, and stylesheet a {Styles} file.");
            if (!AssetDatabase.TryGetGUIDAndLocalFileIdentifier(Resolver.Asset<StyleSheet>(stylesheet), out string guid, out long fileId))
                throw AssetFiles.Failure($"load '{stylesheet}'");

            var layout = new Uxml(TextFiles.Read(path), $"'{path}'");
            bool isLinked = layout.Links(stylesheet, guid, path);
            SuccessResponse reply = isLinked
                ? new SuccessResponse($"'{path}' already uses '{stylesheet}'.", new JObject { ["path"] = path })
                : Write(path, layout.WithStyle(stylesheet, guid, fileId), $"Linked '{stylesheet}' to");
            ((JObject)reply.Data!)["alreadyLinked"] = isLinked;
            return reply;
        }

        [ToolAction(typeof(ManageUi), "list", ReadOnly = true)]
        public static SuccessResponse List(
            PageParameters paging,
            string path = "Assets",
            [ToolParameter("Only uxml, uss or PanelSettings.")] string? filter_type = null,
            [ToolParameter("Counts from 1. It is an alternative to cursor.", Listed = false)] int page_number = 1)
        {
            string folder = Resolver.ExistingPath(path);
            var kinds = Kinds.Where(kind => filter_type == null || kind.Name.Equals(filter_type, StringComparison.OrdinalIgnoreCase)).ToList();
            int size = paging.page_size ?? DefaultPageSize;
            if (!AssetDatabase.IsValidFolder(folder) || kinds.Count == 0 || page_number < 1 || size > MaxPageSize)
                throw Refusals.Invalid($"list takes a folder as path, a filter_type of uxml, uss or PanelSettings, a page_size up to {MaxPageSize}, and a page_number from 1.");

            // A UXML file also holds a StyleSheet, for its inline styles.
            var assets = kinds
                .SelectMany(kind => PathsOf(kind.Filter, folder).Where(each => each.EndsWith(kind.Extension, StringComparison.OrdinalIgnoreCase)).Select(each => (Path: each, Type: kind.Name)))
                .OrderBy(asset => asset.Path, StringComparer.Ordinal).ToList();
            Page page = Page.Of(assets, size, paging.cursor ?? (int)Math.Min((page_number - 1L) * size, int.MaxValue), asset =>
                new JObject { ["path"] = asset.Path, ["type"] = asset.Type, ["name"] = Path.GetFileNameWithoutExtension(asset.Path) });
            return new SuccessResponse($"UI assets in '{folder}': {page.Summary}", page.ToData("assets"));
        }

        public static IEnumerable<string> PathsOf(string filter, string folder) =>
            AssetDatabase.FindAssets(filter, new[] { folder }).Distinct().Select(guid => AssetDatabase.GUIDToAssetPath(guid)).OrderBy(path => path, StringComparer.Ordinal);

        private static string ExtensionOf(string path) => AssetFiles.ExtensionOf(path).ToLowerInvariant() is var extension && extension is Layout or Styles
            ? extension
            : throw new ToolException("bad_extension", $"'{Resolver.Shortened(path)}' must end in {Layout} or {Styles}.");

        private static string Existing(string given)
        {
            string path = Resolver.ExistingPath(given);
            ExtensionOf(path);
            return File.Exists(ProjectFolders.OnDisk(path)) ? path : throw new ToolException("not_found", $"There is no file '{path}' on disk.");
        }

        private static string Checked(string path, string contents)
        {
            contents = contents.TrimStart('\uFEFF');
            if (ExtensionOf(path) == Layout)
                _ = new Uxml(contents, nameof(contents));
            return contents;
        }

        /// <summary>Unity reports an unknown element or property only in the Console, so the reply repeats what the import logs.</summary>
        private static SuccessResponse Write(string path, string text, string verb)
        {
            AssetFiles.RequireWritable(path);
            UiBuilder.RequireSaved(path);
            return Backups.KeepThen(path, () => Transaction.Run("Write UI file", transaction =>
            {
                transaction.NotUndoable(AssetFiles.IsOnDisk(path) ? "the file's change" : "the new file");
                AssetFiles.CreateFolder(AssetFiles.FolderOf(path), transaction);
                TextFiles.Write(path, text);
                var logged = new List<string>();
                using (new LogListener((message, type) => logged.AddRange(type == LogType.Log ? Array.Empty<string>() : new[] { Resolver.Shortened(message.Trim()) })))
                    AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceUpdate | ImportAssetOptions.ForceSynchronousImport);

                bool hasErrors = AssetDatabase.LoadMainAssetAtPath(path) is not (VisualTreeAsset { importedWithErrors: false } or StyleSheet { importedWithErrors: false });
                var data = new JObject { ["path"] = path, ["hasErrors"] = hasErrors, ["validationWarnings"] = new JArray(logged.Distinct().Take(MaxMessages)) };
                return new SuccessResponse($"{verb} '{path}'{(hasErrors || logged.Count > 0 ? ", but its import found problems: see data.validationWarnings, or else read_console." : ".")}", data);
            }));
        }
    }
}
