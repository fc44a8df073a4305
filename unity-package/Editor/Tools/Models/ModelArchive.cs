#nullable enable
using System;
using System.Collections.Generic;
using System.IO.Compression;
using System.Linq;
using System.Text.RegularExpressions;
using MCPForUnity.Editor.Helpers;

namespace UnityMcpNative.Tools
{
    /// <summary>Chooses the entries of a zip archive that are unpacked.</summary>
    internal static class ModelArchive
    {
        private const int MaxEntries = 20_000;

        /// <summary>A licence often has to stay with the model.</summary>
        private static readonly Regex Document = new Regex(@"\.(txt|md)$|(^|/)licen[cs]e$", RegexOptions.IgnoreCase);

        /// <summary>Returns the files with the main model first, and adds the names of the other entries to <paramref name="skipped"/>.</summary>
        public static List<ModelFile> Files(ZipArchive archive, List<string> skipped)
        {
            if (archive.Entries.Count > MaxEntries)
                throw ModelFile.TooLarge();

            var files = new List<ModelFile>();
            var names = new HashSet<string>(StringComparer.OrdinalIgnoreCase);
            foreach (ZipArchiveEntry entry in archive.Entries.Where(entry => !entry.FullName.EndsWith('/') && !entry.FullName.EndsWith('\\')))
            {
                string name = ModelFile.Inside(entry.FullName)
                    ?? throw new ToolException("bad_path", $"The archive's entry '{Resolver.Shortened(entry.FullName)}' leads out of its folder, so nothing was unpacked. Do not trust this archive.");
                if (name.StartsWith("__MACOSX/", StringComparison.Ordinal))
                    continue;

                var file = new ModelFile(name, entry.Length, entry.Open);
                if (AssetFiles.IsHidden(name) || (file.Format < 0 && !ModelFile.IsSideFile(name) && !Document.IsMatch(name)))
                    skipped.Add(name);
                else if (names.Add(name.Normalize()))
                    files.Add(file);
                else
                    throw new ToolException("bad_path", $"The archive holds '{Resolver.Shortened(name)}' twice, if letter case is ignored. Unpack it yourself, and give the model's path.");
            }

            ModelFile main = files.Where(file => file.Format >= 0).OrderBy(file => file.Format).ThenBy(file => file.Name.Count(letter => letter == '/')).ThenByDescending(file => file.Length).FirstOrDefault()
                ?? throw new ToolException("not_found", $"The archive holds no {string.Join(", ", ModelFile.ModelExtensions)} file. If it holds another archive, unpack that one first.");
            return files.OrderBy(file => file != main).ToList();
        }
    }
}
