#nullable enable
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Tools
{
    /// <summary>The arguments that say how Unity imports a texture.</summary>
    [ToolParameterGroup]
    internal class TextureOptions
    {
        [ToolParameter("Import it as a sprite: true, or {pivot: [x,y], pixels_per_unit}.", Required = false, ShownAs = typeof(JObject))]
        public JToken? as_sprite { get; set; }

        [ToolParameter("Another name for as_sprite.", Required = false, Listed = false, ShownAs = typeof(JObject))]
        public JToken? sprite_settings { get; set; }

        [ToolParameter("Values by name: texture_type, filter_mode, wrap_mode, compression, max_texture_size, generate_mipmaps, srgb, readable, sprite_mode, or any property of TextureImporter.", Required = false, ShownAs = typeof(JObject))]
        public JToken? import_settings { get; set; }

        [ToolParameter("Go ahead even if other assets would lose data.", Required = false)]
        public bool allow_data_loss { get; set; }
    }

    /// <summary>The arguments of every action that makes a whole image.</summary>
    [ToolParameterGroup]
    internal sealed class NewTexture : TextureOptions
    {
        private const int DefaultSide = 64;

        [ToolParameter("In pixels, up to 4096. The default is 64.", Required = false)]
        public int? width { get; set; }

        [ToolParameter("In pixels, up to 4096. The default is 64.", Required = false)]
        public int? height { get; set; }

        [ToolParameter("Replace the image of an existing texture, which keeps its GUID and import settings.", Required = false)]
        public bool overwrite { get; set; }

        public Bitmap Blank() => new Bitmap(width ?? DefaultSide, height ?? DefaultSide);
    }
}
