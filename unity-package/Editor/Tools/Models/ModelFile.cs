#nullable enable
using System;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;

namespace UnityMcpNative.Tools
{
    /// <summary>A model or one of its side files, on disk or in an archive.</summary>
    internal sealed class ModelFile
    {
        public const long MaxTotalBytes = 1L << 30;
        public const int MaxCount = 2000;

        /// <summary>The formats that Unity imports by itself come first.</summary>
        public static readonly string[] ModelExtensions = { ".fbx", ".obj", ".glb", ".gltf" };

        /// <summary>None of these can make Unity run code, unlike a script, a plug-in, a .blend file or a serialized asset.</summary>
        private static readonly string[] SideExtensions = { ".mtl", ".bin", ".png", ".jpg", ".jpeg", ".tga", ".tif", ".tiff", ".bmp", ".psd", ".exr", ".hdr", ".dds", ".gif", ".ktx2", ".webp" };

        private readonly Func<Stream> open;

        public ModelFile(string name, long length, Func<Stream> open) => (Name, Length, this.open) = (name, length, open);

        /// <summary>The path below the model's folder, with forward slashes.</summary>
        public string Name { get; }

        public long Length { get; }

        /// <summary>The position of its extension in <see cref="ModelExtensions"/>, or -1 for a side file.</summary>
        public int Format => Array.IndexOf(ModelExtensions, AssetFiles.ExtensionOf(Name).ToLowerInvariant());

        public static ModelFile OnDisk(string name, string path) => new ModelFile(name, new FileInfo(path).Length, () => File.OpenRead(path));

        public static bool IsSideFile(string name) => SideExtensions.Contains(AssetFiles.ExtensionOf(name), StringComparer.OrdinalIgnoreCase);

        /// <summary>Returns null if the path could lead out of the folder that it is relative to.</summary>
        public static string? Inside(string relative)
        {
            string[] parts = relative.Replace('\\', '/').Split('/');
            return parts[0].Length == 0 || parts.Any(part => part != "." && part.Length > 0 && (part.Trim('.', ' ').Length == 0 || part.Contains(':')))
                ? null
                : string.Join("/", parts.Where(part => part is not ("" or ".")));
        }

        public static ToolException TooLarge() =>
            new ToolException("too_large", $"A model may have {MaxCount} files, and {MaxTotalBytes >> 30} GiB in all. Copy this one into Assets yourself, and call refresh_unity.");

        /// <summary>Copies exactly the declared length, since an archive can understate what an entry unpacks to.</summary>
        public void CopyTo(string path)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(path)!);
            using Stream source = open();
            using var target = new FileStream(path, FileMode.CreateNew);
            byte[] buffer = new byte[1 << 16];
            long left = Length;
            for (int read; (read = source.Read(buffer, 0, buffer.Length)) > 0 && (left -= read) >= 0;)
                target.Write(buffer, 0, read);
            if (left != 0)
                throw new InvalidDataException($"'{Name}' does not have the length that it declares.");
        }
    }
}
