#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json;

namespace UnityMcpNative.Tools
{
    /// <summary>
    /// Finds the materials, buffers and textures that a model file names. A model may come from anyone, so only files in its own folder or
    /// below it are taken, whatever path it gives.
    /// </summary>
    internal sealed class SideFiles
    {
        private const int MaxNameBytes = 1024;
        private const int MaxMaterialFileBytes = 16 << 20;

        private static readonly Regex TextureLine = new Regex(@"^\s*(?:map_\w+|bump|disp|decal|refl|norm)\s+(?:-\w+(?:\s+(?:[-+]?[\d.]+|on|off|[rgbmlz]|sphere|cube_\w+)(?=\s))*\s+)*(\S.*)", RegexOptions.IgnoreCase);

        private readonly string folder;
        private readonly string[] textureFolders;
        private readonly List<string> missing;
        private readonly HashSet<string> seen = new HashSet<string>();
        private readonly Dictionary<string, ModelFile> found = new Dictionary<string, ModelFile>(StringComparer.OrdinalIgnoreCase);

        private SideFiles(string model, List<string> missing) =>
            (folder, textureFolders, this.missing) = (Path.GetDirectoryName(model)!, new[] { "", Path.GetFileNameWithoutExtension(model) + ".fbm/", "Textures/", "textures/" }, missing);

        /// <summary>Adds the names that lead to no such file to <paramref name="missing"/>.</summary>
        public static List<ModelFile> Of(string model, List<string> missing)
        {
            var files = new SideFiles(model, missing);
            string extension = AssetFiles.ExtensionOf(model).ToUpperInvariant();
            foreach (string name in extension == ".OBJ" ? files.NamesInObj(model) : extension == ".FBX" ? NamesInFbx(model) : NamesInGltf(model))
                files.Add(name);
            return files.found.Values.ToList();
        }

        /// <summary>An importer reads a glTF's buffers by itself, from any path, and would put that file's bytes into a mesh.</summary>
        public static void RequireOwnBuffers(string model)
        {
            if (AssetFiles.ExtensionOf(model).ToUpperInvariant() is not (".GLTF" or ".GLB"))
                return;
            foreach ((_, string uri) in AddressesInGltf(model).Where(each => each.IsBuffer && (each.Uri.Length > MaxNameBytes || ModelFile.Inside(Uri.UnescapeDataString(each.Uri)) == null)))
                throw new ToolException("bad_path", $"'{Path.GetFileName(model)}' takes data from '{Resolver.Shortened(uri)}', which is outside its folder, so nothing was imported. Export it as one .glb file.");
        }

        /// <summary>In a binary FBX the key is followed by S, the text's length and the text. In a text one it is followed by a colon and a quoted text.</summary>
        private static IEnumerable<string> NamesInFbx(string model)
        {
            const string Key = "RelativeFilename";
            using var reader = new BinaryReader(new BufferedStream(File.OpenRead(model), 1 << 16));
            Stream file = reader.BaseStream;
            for (int matched = 0, next; (next = file.ReadByte()) >= 0;)
            {
                if (matched < Key.Length)
                {
                    matched = next == Key[matched] ? matched + 1 : next == Key[0] ? 1 : 0;
                    continue;
                }

                matched = 0;
                if (next == 'S' && reader.ReadBytes(4) is { Length: 4 } size && BitConverter.ToInt32(size, 0) is > 0 and <= MaxNameBytes and var length)
                    yield return Encoding.UTF8.GetString(reader.ReadBytes(length));
                else if (next == ':')
                    yield return Encoding.UTF8.GetString(Enumerable.Range(0, MaxNameBytes).Select(_ => file.ReadByte()).TakeWhile(each => each is not ('\n' or -1)).Select(each => (byte)each).ToArray()).Trim().Trim('"');
            }
        }

        private static IEnumerable<string> NamesInGltf(string model) =>
            AddressesInGltf(model).Where(each => each.Uri.Length <= MaxNameBytes).Select(each => Uri.UnescapeDataString(each.Uri));

        /// <summary>A .glb starts with "glTF" in 20 bytes of headers, and then has the JSON of a .gltf.</summary>
        private static IEnumerable<(bool IsBuffer, string Uri)> AddressesInGltf(string model)
        {
            using FileStream file = File.OpenRead(model);
            file.Position = file.ReadByte() == 'g' ? 20 : 0;
            using var json = new JsonTextReader(new StreamReader(file)) { DateParseHandling = DateParseHandling.None, MaxDepth = 64 };
            while (json.Read() && !(json.Depth == 0 && json.TokenType == JsonToken.EndObject))
            {
                if (json.TokenType == JsonToken.PropertyName && json.Value is "uri" && json.Read() && json.Value is string uri && !uri.StartsWith("data:", StringComparison.Ordinal))
                    yield return (json.Path.StartsWith("buffers[", StringComparison.Ordinal), uri);
            }
        }

        /// <summary>Adds the material files itself, and returns the textures that they name.</summary>
        private IEnumerable<string> NamesInObj(string model)
        {
            foreach (string rest in File.ReadLines(model).Select(line => line.TrimStart()).Where(line => line.StartsWith("mtllib", StringComparison.Ordinal)).Select(line => line.Substring("mtllib".Length).Trim()))
            {
                // The line may name several files, and a name may have spaces.
                foreach (string name in Regex.Split(rest, @"(?<=\.mtl)\s+", RegexOptions.IgnoreCase))
                {
                    if (Add(name) is not { Length: <= MaxMaterialFileBytes } library)
                        continue;

                    string prefix = library.Name.Substring(0, library.Name.LastIndexOf('/') + 1);
                    foreach (Match texture in File.ReadLines(Path.Combine(folder, library.Name)).Where(line => line.Length <= MaxNameBytes).Select(line => TextureLine.Match(line)).Where(match => match.Success))
                        yield return prefix + texture.Groups[1].Value.Trim().Trim('"');
                }
            }
        }

        /// <summary>Exporters often write a path from the artist's machine, so the bare name is also tried in the usual folders. It returns null unless the file is new.</summary>
        private ModelFile? Add(string reference)
        {
            if (reference.Length == 0 || !seen.Add(reference))
                return null;
            if (seen.Count > ModelFile.MaxCount)
                throw ModelFile.TooLarge();

            string bare = AssetFiles.NameOf(reference.Replace('\\', '/'));
            if (textureFolders.Select(start => start + bare).Prepend(reference).Select(ModelFile.Inside).FirstOrDefault(IsThere) is not { } name)
            {
                missing.Add(reference);
                return null;
            }

            return found.ContainsKey(name) ? null : found[name] = ModelFile.OnDisk(name, Path.Combine(folder, name));
        }

        private bool IsThere(string? name)
        {
            if (name is not { Length: <= MaxNameBytes } || !ModelFile.IsSideFile(name) || !name.Split('/').All(OutputPaths.IsPlainName) || AssetFiles.IsHidden(name) || !File.Exists(Path.Combine(folder, name)))
                return false;

            for (string above = AssetFiles.FolderOf(name); above.Length > 0; above = AssetFiles.FolderOf(above))
            {
                if (SourcePaths.IsLink(Path.Combine(folder, above)))
                    return false;
            }

            return SourcePaths.IsPlainFile(Path.Combine(folder, name));
        }
    }
}
