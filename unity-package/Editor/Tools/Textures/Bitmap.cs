#nullable enable
using System;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative.Tools
{
    /// <summary>The pixels of an image file, with their alpha. As in Unity, the bottom row comes first.</summary>
    internal sealed class Bitmap
    {
        private const int MaxSide = 4096;
        private const int MaxLoadedSide = 8192;
        private const int MaxFileBytes = 128 << 20;
        private const int JpegQuality = 95;
        private const string Base64Prefix = "base64:";

        private readonly Color32[] pixels;

        public Bitmap(int width, int height)
        {
            if (width is < 1 or > MaxSide || height is < 1 or > MaxSide)
                throw Refusals.Invalid($"width and height must be from 1 to {MaxSide}.");
            (Width, Height, pixels) = (width, height, new Color32[width * height]);
        }

        private Bitmap(Texture2D texture, byte[] file) => (Width, Height, pixels, SourceFile) = (texture.width, texture.height, texture.GetPixels32(), file);

        public int Width { get; }
        public int Height { get; }
        public bool IsOpaque => Array.TrueForAll(pixels, pixel => pixel.a == byte.MaxValue);

        /// <summary>Is true if the image came from a PNG file that has more precision than these pixels.</summary>
        public bool Had16Bits => SourceFile != null && IsPng(SourceFile) && SourceFile[24] == 16;

        /// <summary>The file that the pixels came from, until they change.</summary>
        private byte[]? SourceFile { get; set; }

        public static bool IsJpegPath(string path) => AssetFiles.ExtensionOf(path).ToUpperInvariant() is ".JPG" or ".JPEG";

        public static bool CanHandle(string path) => IsJpegPath(path) || path.EndsWith(".png", StringComparison.OrdinalIgnoreCase);

        /// <summary>Reads the file itself, because the imported texture may be compressed, scaled or unreadable.</summary>
        public static Bitmap Load(string file, string shownAs)
        {
            if (!CanHandle(file))
                throw new ToolException("unsupported_type", $"'{shownAs}' is not a .png or .jpg file, and only those can be read and written here. Export it as a PNG first.");

            byte[]? bytes = new FileInfo(file).Length <= MaxFileBytes ? File.ReadAllBytes(file) : null;
            long? side = bytes == null ? null : LongestSideOf(bytes);
            if (bytes == null || side > MaxLoadedSide)
                throw new ToolException("too_large", $"'{shownAs}' is over {MaxFileBytes >> 20} MiB, or over {MaxLoadedSide} pixels on a side. Change it in an image editor.");

            return WithTexture(1, 1, TextureFormat.RGBA32, texture => side != null && texture.LoadImage(bytes)
                ? new Bitmap(texture, bytes)
                : throw new ToolException("load_failed", $"'{shownAs}' is damaged, or holds no PNG or JPEG image. If it is a Git LFS pointer, fetch its content first."));
        }

        public Color32 At(int x, int y) => pixels[(y * Width) + x];

        public void Paint(Func<int, int, Color32> colorAt) => Paint(new RectInt(0, 0, Width, Height), colorAt);

        /// <summary>The function gets positions relative to the area's corner.</summary>
        public void Paint(RectInt area, Func<int, int, Color32> colorAt)
        {
            if (!Holds(area))
                throw new ToolException("out_of_range", $"An area of {area.width}x{area.height} at ({area.x}, {area.y}) does not lie within the image, which is {Width}x{Height}. Pixels count from 0 at the bottom left.");

            SourceFile = null;
            for (int y = 0; y < area.height; y++)
            {
                for (int x = 0; x < area.width; x++)
                    pixels[((area.y + y) * Width) + area.x + x] = colorAt(x, y);
            }
        }

        /// <summary>Takes one colour for each pixel of the area, as a list or as RGBA bytes in base64.</summary>
        public void Paint(RectInt area, JToken colors, string argument)
        {
            Color32[] given = Values.Unquoted(colors) is JArray items
                ? items.Select((item, index) => Values.To<Color32>(item, $"{argument}[{index}]")).ToArray()
                : FromBase64(colors, argument);
            if (Holds(area) && given.Length != area.width * area.height)
                throw new ToolException("invalid_value", $"'{argument}' has {given.Length} colours, but {area.width}x{area.height} needs {area.width * area.height}. Give one for each pixel, row by row from the bottom.");
            Paint(area, (x, y) => given[(y * area.width) + x]);
        }

        public bool IsTransparentIn(RectInt area) =>
            Holds(area) && Enumerable.Range(area.y, area.height).All(y => Array.FindIndex(pixels, (y * Width) + area.x, area.width, pixel => pixel.a > 0) < 0);

        /// <summary>An unchanged image in the same format keeps its bytes. An opaque one gets no alpha channel, which would double its compressed size.</summary>
        public byte[] Encode(bool asJpeg) => SourceFile != null && IsPng(SourceFile) != asJpeg
            ? SourceFile
            : WithTexture(Width, Height, IsOpaque ? TextureFormat.RGB24 : TextureFormat.RGBA32, texture =>
            {
                texture.SetPixels32(pixels);
                return asJpeg ? texture.EncodeToJPG(JpegQuality) : texture.EncodeToPNG();
            });

        private static bool IsPng(byte[] file) => file.Length > 24 && file[0] == 0x89 && file[1] == 'P';

        /// <summary>Reads the header, because a small file can declare an image that fills the memory. It returns null for any other format.</summary>
        private static long? LongestSideOf(byte[] file)
        {
            long Number(int at, int length) => file.Skip(at).Take(length).Aggregate(0L, (number, part) => (number << 8) | part);
            if (IsPng(file))
                return Math.Max(Number(16, 4), Number(20, 4));

            // A JPEG is a chain of segments, each with a marker and a length. The markers C0 to C2 start the frame's header.
            for (int at = 2; at + 9 < file.Length && file[at] == 0xFF; at += file[at + 1] == 0xFF ? 1 : 2 + (file[at + 2] << 8) + file[at + 3])
            {
                if (file[at + 1] is >= 0xC0 and <= 0xC2)
                    return Math.Max(Number(at + 5, 2), Number(at + 7, 2));
            }

            return null;
        }

        private static Color32[] FromBase64(JToken value, string argument)
        {
            string text = value.Type == JTokenType.String ? (string)value! : "?";
            byte[] bytes = new byte[text.Length];
            if (!Convert.TryFromBase64String(text.StartsWith(Base64Prefix, StringComparison.Ordinal) ? text.Substring(Base64Prefix.Length) : text, bytes, out int length) || length % 4 != 0)
                throw Values.Invalid(argument, value, $"a list of colours, or '{Base64Prefix}' and four bytes (RGBA) for each pixel");
            return Enumerable.Range(0, length / 4).Select(index => index * 4).Select(at => new Color32(bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3])).ToArray();
        }

        private static T WithTexture<T>(int width, int height, TextureFormat format, Func<Texture2D, T> use)
        {
            var texture = new Texture2D(width, height, format, false);
            try
            {
                return use(texture);
            }
            finally
            {
                Object.DestroyImmediate(texture);
            }
        }

        private bool Holds(RectInt area) => SpriteSlice.Fits(area, Width, Height);
    }
}
