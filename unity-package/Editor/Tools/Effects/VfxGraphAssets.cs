#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine.VFX;

namespace UnityMcpNative.Tools
{
    /// <summary>Lists VFX Graph files, and makes new ones from templates. It uses no type of the package, so it needs no assembly of its own.</summary>
    internal static class VfxGraphAssets
    {
        public const string Package = "com.unity.visualeffectgraph";

        private const string Extension = ".vfx";
        private const string EmptyTemplate = "empty";

        public static void RequireInstalled() => RequiredPackages.Require(Package);

        [ToolAction(typeof(ManageVfx), "vfx_create_asset")]
        public static SuccessResponse CreateAsset(
            [ToolParameter("The new graph's file name.")] string asset_name,
            [ToolParameter("The new graph's folder, by default Assets/VFX.")] string folder_path = "Assets/VFX",
            [ToolParameter("A name from vfx_list_templates, or the path of any graph.")] string template = EmptyTemplate,
            [ToolParameter("Replace the graph that is there.")] bool overwrite = false)
        {
            string source = FindTemplate(template);
            string path = AssetFiles.PathForNew($"{folder_path}/{asset_name}", Extension);
            if (!overwrite)
                AssetFiles.RequireFree(path);
            AssetFiles.RequireWritable(path);
            byte[] content = File.ReadAllBytes(ProjectFolders.OnDisk(source));
            byte[]? replaced = AssetFiles.IsOnDisk(path) ? File.ReadAllBytes(ProjectFolders.OnDisk(path)) : null;
            return Backups.KeepThen(path, () => Transaction.Run("Create VFX Graph", transaction =>
            {
                AssetFiles.CreateFolder(AssetFiles.FolderOf(path), transaction);
                if (replaced == null)
                    AssetFiles.DeleteOnRollback(path, transaction);
                else
                    transaction.OnRollback(() => WriteAndImport(path, replaced));
                WriteAndImport(path, content);
                if (AssetDatabase.LoadAssetAtPath<VisualEffectAsset>(path) == null)
                    throw AssetFiles.Failure($"import '{path}'");

                transaction.NotUndoable(replaced == null ? "the new file" : "the file's change");
                return new SuccessResponse($"{(replaced == null ? "Created" : "Replaced")} '{path}'.", new { assetPath = path, template = source });
            }));
        }

        [ToolAction(typeof(ManageVfx), "vfx_list_templates", ReadOnly = true)]
        public static SuccessResponse ListTemplates(PageParameters paging) =>
            List("templates", Templates(), paging, "source", path => AssetFiles.IsAtOrUnder(path, "Assets") ? "project" : "package");

        [ToolAction(typeof(ManageVfx), "vfx_list_assets", ReadOnly = true)]
        public static SuccessResponse ListAssets(
            PageParameters paging, [ToolParameter("Where to look, by default Assets.")] string folder = "Assets", [ToolParameter("A part of the name.")] string search = "")
        {
            IEnumerable<string> graphs = Graphs();
            string root = Resolver.ExistingPath(folder);
            graphs = graphs.Where(path => AssetFiles.IsAtOrUnder(path, root) && NameOf(path).Contains(search, StringComparison.OrdinalIgnoreCase));
            return List("assets", graphs.ToList(), paging, "guid", AssetFiles.GuidOf);
        }

        private static SuccessResponse List(string kind, List<string> paths, PageParameters paging, string field, Func<string, string?> valueOf)
        {
            var page = Page.Of(paths, paging.page_size, paging.cursor, path => new JObject { ["name"] = NameOf(path), ["path"] = path, [field] = valueOf(path) });
            JObject data = page.ToData(kind);
            data["count"] = paths.Count;
            return new SuccessResponse(page.Summary, data);
        }

        private static IEnumerable<string> Graphs()
        {
            RequireInstalled();
            return AssetDatabase.GetAllAssetPaths().Where(path => path.EndsWith(Extension, StringComparison.OrdinalIgnoreCase)).OrderBy(path => path, StringComparer.Ordinal);
        }

        /// <summary>The package keeps its templates in a folder of this name, and a project may do the same.</summary>
        private static List<string> Templates() => Graphs().Where(path => path.Contains("/Templates/")).ToList();

        private static string NameOf(string path) => AssetFiles.NameOf(path)[..^Extension.Length];

        /// <summary>A part of a name is enough, because the package's versions name their templates differently, such as 03_Simple_Burst and Simple_Burst.</summary>
        private static string FindTemplate(string template)
        {
            List<string> all = Templates();
            if (template.Contains('/'))
                return AssetDatabase.GetAssetPath(Resolver.Asset<VisualEffectAsset>(template));

            List<string> found = all.FindAll(path => Names.Bare(NameOf(path)) == Names.Bare(template));
            foreach (string part in Names.Bare(template) == Names.Bare(EmptyTemplate) ? new[] { template, "minimal" } : new[] { template })
            {
                if (found.Count == 0)
                    found = all.FindAll(path => Names.Bare(NameOf(path)).Contains(Names.Bare(part)));
            }

            return found.Count switch
            {
                1 => found[0],
                0 => throw new ToolException("not_found", $"There is no template '{Resolver.Shortened(template)}'. vfx_list_templates lists them."),
                _ => throw new ToolException("ambiguous", $"{found.Count} templates match '{Resolver.Shortened(template)}'. Give the path of one, such as {string.Join(" or ", found.Take(3))}."),
            };
        }

        /// <summary>The package's own menu also makes a graph by copying a template's file.</summary>
        private static void WriteAndImport(string path, byte[] content)
        {
            AtomicFile.Write(ProjectFolders.OnDisk(path), content);
            AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceSynchronousImport);
        }
    }
}
