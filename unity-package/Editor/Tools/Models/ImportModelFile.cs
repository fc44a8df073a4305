#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Compression;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    [McpForUnityTool(
        "import_model_file",
        Description = "Copy a 3D model from this machine into the project, with the materials and textures that it names, and import it. It takes .fbx, .obj, .glb, .gltf, or a .zip that holds one.",
        Group = "asset_gen",
        Listed = false)]
    internal static class ImportModelFile
    {
        private const string GltfPackage = "com.unity.cloud.gltfast";
        private const int MaxNames = 20;

        public static SuccessResponse HandleCommand(Parameters call)
        {
            string source = SourcePaths.Checked(call.source_path, nameof(call.source_path), ModelFile.ModelExtensions.Append(".zip").ToArray());
            string name = call.name ?? Path.GetFileNameWithoutExtension(source);
            if (!OutputPaths.IsPlainName(name))
                throw Refusals.Invalid($"'{Resolver.Shortened(name)}' is not a plain file name. Give one as name, and its folder as output_folder.");
            if (call.target_size is not (null or (> 0 and <= 1e6f)))
                throw Refusals.Invalid("target_size must be above 0, and at most 1000000. Leave it out to keep the model's own size.");
            if (new FileInfo(source).Length > ModelFile.MaxTotalBytes)
                throw ModelFile.TooLarge();

            var left = new List<string>();
            try
            {
                if (source.EndsWith(".zip", StringComparison.OrdinalIgnoreCase))
                {
                    using FileStream file = File.OpenRead(source);
                    using var archive = new ZipArchive(file, ZipArchiveMode.Read);
                    return Import(call, name, ModelArchive.Files(archive, left), ("skipped", "files that were left out, because they are not models, textures or text", left));
                }

                string extension = AssetFiles.ExtensionOf(source);
                name = name.EndsWith(extension, StringComparison.OrdinalIgnoreCase) ? name.Substring(0, name.Length - extension.Length) : name;
                List<ModelFile> files = SideFiles.Of(source, left).Prepend(ModelFile.OnDisk(name + extension, source)).ToList();
                return Import(call, name, files, ("missing", "files that the model names, but that are not in its folder. It may embed them", left));
            }
            catch (Exception damage) when (damage is InvalidDataException or JsonException or NotSupportedException)
            {
                throw new ToolException("load_failed", $"'{Resolver.Shortened(source)}' is damaged or encrypted, so nothing was imported: {damage.Message}");
            }
            catch (Exception failure) when (failure is IOException or UnauthorizedAccessException)
            {
                throw new ToolException("io_error", $"'{Resolver.Shortened(source)}' could not be copied, so nothing was imported: {failure.Message}");
            }
        }

        /// <summary>The first file is the model. It gets a folder of its own unless it is alone, so that no side file meets another model's.</summary>
        private static SuccessResponse Import(Parameters call, string name, List<ModelFile> files, (string Key, string Why, List<string> Names) leftOut)
        {
            if (files.Count > ModelFile.MaxCount || files.Exists(file => file.Length is < 0 or > ModelFile.MaxTotalBytes) || files.Sum(file => file.Length) > ModelFile.MaxTotalBytes)
                throw ModelFile.TooLarge();

            string top = AssetFiles.PathForNew($"{call.output_folder ?? "Assets/Generated/Imported"}/{name}{(files.Count == 1 ? AssetFiles.ExtensionOf(files[0].Name) : "")}", "");
            List<string> paths = files.ConvertAll(file => files.Count == 1 ? top : AssetFiles.PathForNew($"{top}/{file.Name}", ""));
            AssetFiles.RequireFree(top);
            return Transaction.Run("Import model", transaction =>
            {
                AssetFiles.CreateFolder(files.Count == 1 ? AssetFiles.FolderOf(top) : top, transaction);
                AssetFiles.DeleteOnRollback(top, transaction);
                transaction.OnRollback(() =>
                {
                    // Unity deletes only what it has imported.
                    if (!AssetFiles.IsKnown(top))
                        File.Delete(ProjectFolders.OnDisk(top));
                });
                for (int index = 0; index < files.Count; index++)
                    files[index].CopyTo(ProjectFolders.OnDisk(paths[index]));
                paths.ForEach(path => SideFiles.RequireOwnBuffers(ProjectFolders.OnDisk(path)));
                AssetDatabase.ImportAsset(top, ImportAssetOptions.ImportRecursive | ImportAssetOptions.ForceSynchronousImport);
                transaction.NotUndoable("the new files");
                RequireModel(paths[0]);

                var data = new JObject { ["asset_path"] = paths[0], ["asset_guid"] = AssetFiles.GuidOf(paths[0]), ["files"] = files.Count };
                ModelSettings.Apply(paths[0], call.target_size, call.animation_type, data, transaction);
                Report(data, transaction, leftOut.Key, leftOut.Why, leftOut.Names);
                Report(data, transaction, "other_models", "other models that came with it", paths.Where((_, index) => index > 0 && files[index].Format >= 0).ToList());
                return new SuccessResponse($"Imported '{paths[0]}'.", data);
            });
        }

        /// <summary>It looks at the result and not for a package, because any of several packages can import glTF.</summary>
        private static void RequireModel(string path)
        {
            if (AssetDatabase.LoadMainAssetAtPath(path) is GameObject)
                return;
            throw AssetFiles.ExtensionOf(path).ToUpperInvariant() is ".GLB" or ".GLTF" && ProjectFolders.PackageOf($"Packages/{GltfPackage}") == null
                ? Refusals.PackageMissing(GltfPackage, "Unity imports glTF only with a package.")
                : new ToolException("load_failed", $"Unity made no model of '{AssetFiles.NameOf(path)}', so the copy was removed. read_console may say why.");
        }

        private static void Report(JObject data, Transaction transaction, string key, string what, List<string> names)
        {
            if (names.Count == 0)
                return;
            data[key] = new JArray(names.Take(MaxNames).Select(Resolver.Shortened));
            transaction.Note($"data.{key} lists {(names.Count > MaxNames ? $"{MaxNames} of {names.Count} " : "")}{what}.");
        }

        internal sealed class Parameters
        {
            [ToolParameter("The file: an absolute path, or one relative to the project.")]
            public string source_path { get; set; } = "";

            [ToolParameter("The name of the copy, or of its folder if it has side files. The default is the file's name.", Required = false)]
            public string? name { get; set; }

            [ToolParameter("The default is Assets/Generated/Imported.", Required = false)]
            public string? output_folder { get; set; }

            [ToolParameter("Scale the model so that its longest side has this many units. Without it, the model keeps its size.", Required = false)]
            public float? target_size { get; set; }

            [ToolParameter("The rig. Without it, Unity's default applies, which keeps the rig.", Required = false)]
            public RigType? animation_type { get; set; }
        }
    }
}
