#nullable enable
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>The arguments that say what a new texture shows.</summary>
    [ToolParameterGroup]
    internal sealed class TextureDrawing
    {
        private const int DefaultPatternSize = 8;

        [ToolParameter("One colour for the whole image, as [r, g, b, a] with channels up to 1 or 255. The default is white.", Required = false, ShownAs = typeof(double[]))]
        public JToken? fill_color { get; set; }

        [ToolParameter("A repeating pattern in the colours of palette.", Required = false)]
        public Pattern? pattern { get; set; }

        [ToolParameter("Two or more colours. The default is white and black for a pattern, and black to white for a gradient or noise.", Required = false, ShownAs = typeof(double[][]))]
        public JToken? palette { get; set; }

        [ToolParameter("The size of a square, stripe or dot in pixels. The default is 8.", Required = false)]
        public int? pattern_size { get; set; }

        [ToolParameter("A colour for each pixel, row by row from the bottom, or 'base64:' and their RGBA bytes.", Required = false, ShownAs = typeof(int[][]))]
        public JToken? pixels { get; set; }

        [ToolParameter("A PNG or JPEG file on this machine to copy, in place of drawing.", Required = false)]
        public string? image_path { get; set; }

        /// <summary>As in MCP for Unity, pixels cover a pattern, and a pattern covers the fill colour.</summary>
        public Bitmap Draw(NewTexture texture)
        {
            if (image_path != null)
                return Load(image_path, texture);
            if (pattern == null && (palette != null || pattern_size != null))
                throw Refusals.Invalid("palette and pattern_size need a pattern. For one colour, give fill_color.");

            Bitmap image = texture.Blank();
            image.Paint(Patterns.Fill(fill_color));
            if (pattern is { } chosen)
                image.Paint(Patterns.Repeating(chosen, palette, pattern_size ?? DefaultPatternSize));
            if (pixels != null)
                image.Paint(new RectInt(0, 0, image.Width, image.Height), pixels, nameof(pixels));
            return image;
        }

        private Bitmap Load(string file, NewTexture texture)
        {
            if ((fill_color ?? palette ?? pixels) != null || pattern != null || pattern_size != null)
                throw Refusals.Invalid("image_path gives the whole image, so leave out fill_color, pattern, palette, pattern_size and pixels.");

            Bitmap image = Bitmap.Load(SourcePaths.Checked(file, nameof(image_path), ".png", ".jpg", ".jpeg"), Resolver.Shortened(file));
            return (texture.width ?? image.Width) == image.Width && (texture.height ?? image.Height) == image.Height
                ? image
                : throw Refusals.Invalid($"The image is {image.Width}x{image.Height}, and is not resized. Leave out width and height; max_texture_size in import_settings makes it smaller.");
        }
    }
}
