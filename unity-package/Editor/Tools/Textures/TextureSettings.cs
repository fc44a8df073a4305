#nullable enable
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>Turns the import settings of a call into values for TextureImporter's properties.</summary>
    internal sealed class TextureSettings
    {
        private const string TextureType = nameof(TextureImporter.textureType);
        private const string SpriteMode = nameof(TextureImporter.spriteImportMode);
        private const string Pivot = "spritePivot";
        private const string PixelsPerUnit = "spritePixelsPerUnit";
        private const string Alignment = "m_Alignment";
        private const string MeshType = "m_SpriteMeshType";
        private const string Extrude = "m_SpriteExtrude";
        private const string MaxSize = "maxTextureSize";
        private const string NpotScale = "npotScale";

        /// <summary>The importer's names for the keys, in the order of writing: a type resets other settings, and wrapMode sets both axes.</summary>
        private static readonly (string Key, string Property)[] Keys =
        {
            ("texture_type", TextureType), ("texture_shape", "textureShape"), ("sprite_mode", SpriteMode), ("wrap_mode", "wrapMode"),
            ("wrap_mode_u", "wrapModeU"), ("wrap_mode_v", "wrapModeV"), ("filter_mode", "filterMode"), ("srgb", "sRGBTexture"),
            ("alpha_source", "alphaSource"), ("alpha_is_transparency", "alphaIsTransparency"), ("readable", "isReadable"),
            ("generate_mipmaps", "mipmapEnabled"), ("mipmap_filter", "mipmapFilter"), ("aniso_level", "anisoLevel"), ("max_texture_size", MaxSize),
            ("compression", "textureCompression"), ("compression_crunched", "crunchedCompression"), ("compression_quality", "compressionQuality"),
            ("npot_scale", NpotScale), ("sprite_pixels_per_unit", PixelsPerUnit), ("sprite_pivot", Pivot), ("sprite_mesh_type", MeshType), ("sprite_extrude", Extrude),
        };

        /// <summary>The values whose names differ from Unity's by more than letter case and underscores.</summary>
        private static readonly Dictionary<(string Property, string Value), string> Words = new Dictionary<(string, string), string>
        {
            [(TextureType, "EDITORGUI")] = "GUI",
            [("textureShape", "2D")] = "Texture2D",
            [("textureShape", "CUBE")] = "TextureCube",
            [("mipmapFilter", "BOX")] = "BoxFilter",
            [("mipmapFilter", "KAISER")] = "KaiserFilter",
            [("textureCompression", "NONE")] = "Uncompressed",
            [("textureCompression", "LOWQUALITY")] = "CompressedLQ",
            [("textureCompression", "NORMALQUALITY")] = "Compressed",
            [("textureCompression", "HIGHQUALITY")] = "CompressedHQ",
        };

        /// <summary>The Inspector's limits, which the importer's setters do not check.</summary>
        private static readonly Dictionary<string, (float Min, float Max)> Ranges = new Dictionary<string, (float, float)>
        {
            ["anisoLevel"] = (0, 16),
            ["compressionQuality"] = (0, 100),
            [Extrude] = (0, 32),
            [PixelsPerUnit] = (0.001f, 1e6f),
            [MaxSize] = (32, 16384),
        };

        private readonly JObject values = new JObject();
        private readonly bool allowsLoss;

        public TextureSettings(TextureOptions options)
        {
            allowsLoss = options.allow_data_loss;
            foreach (JProperty given in options.import_settings == null ? Enumerable.Empty<JProperty>() : Values.Map(options.import_settings, "import_settings").Properties())
                Set(given.Name, given.Value);
            if ((options.as_sprite ?? options.sprite_settings) is { } sprite)
                AddSprite(Values.Unquoted(sprite));
        }

        public bool IsEmpty => values.Count == 0;

        /// <summary>Left to itself, Unity would stretch a new image to a power of two, and Unity 6 would cut a new sprite into several.</summary>
        public void AddDefaultsForNew(Bitmap image)
        {
            if (!(IsPowerOfTwo(image.Width) && IsPowerOfTwo(image.Height)) && !values.ContainsKey("textureShape"))
                values[NpotScale] ??= "None";
            if (values[TextureType] is { } type && Values.To<TextureImporterType>(type, "texture_type") == TextureImporterType.Sprite)
                values[SpriteMode] ??= nameof(SpriteImportMode.Single);
        }

        /// <summary>Refuses settings under which the texture's present sprites would cease to exist, or that they would ignore.</summary>
        public void GuardSprites(TextureImporter importer)
        {
            TextureImporterType type = values[TextureType] is { } newType ? Values.To<TextureImporterType>(newType, "texture_type") : importer.textureType;
            SpriteImportMode mode = values[SpriteMode] is { } newMode ? Values.To<SpriteImportMode>(newMode, "sprite_mode") : importer.spriteImportMode;
            if (values.ContainsKey(Pivot) && mode == SpriteImportMode.Multiple && SpriteSheet.Read(importer).Count > 0)
                throw Refusals.Invalid("Each sprite of a sheet has its own pivot. Give the pivot to the action slice.");
            if (type != TextureImporterType.Sprite || mode == SpriteImportMode.None || (mode == SpriteImportMode.Multiple) != (importer.spriteImportMode == SpriteImportMode.Multiple))
                SpriteIds.GuardRemoval(importer.assetPath, SpriteIds.In(importer.assetPath), allowsLoss);
        }

        /// <summary>Imports the texture with these settings, and returns what the importer then holds.</summary>
        public JObject Apply(TextureImporter importer, Transaction transaction)
        {
            List<string> order = Keys.Select(each => each.Property).ToList();
            return IsEmpty ? new JObject() : StoredProperties.Write(importer, values.Properties().OrderBy(each => order.Contains(each.Name) ? order.IndexOf(each.Name) : order.Count), transaction);
        }

        private static bool IsPowerOfTwo(int number) => (number & (number - 1)) == 0;

        private void AddSprite(JToken sprite)
        {
            if (sprite is not JObject && !Values.To<bool>(sprite, "as_sprite"))
                return;
            if (values[TextureType] is { } type && Values.To<TextureImporterType>(type, "texture_type") != TextureImporterType.Sprite)
                throw Refusals.Invalid("A sprite has the texture_type sprite. Leave texture_type out, or make the texture without as_sprite.");

            values[TextureType] = nameof(TextureImporterType.Sprite);
            foreach (JProperty part in (sprite as JObject ?? new JObject()).Properties())
                Set("sprite_" + (Names.Match(part.Name, new[] { "pivot", "pixels_per_unit" }) ?? throw Values.Invalid("as_sprite", sprite, "true, or an object with pivot and pixels_per_unit")), part.Value);
        }

        private void Set(string key, JToken value)
        {
            string bare = Names.Bare(key);
            string property = Keys.FirstOrDefault(each => Names.Bare(each.Key) == bare || Names.Bare(each.Property) == bare).Property ?? key;
            if (values.ContainsKey(property))
                throw Refusals.Invalid($"The import setting {Resolver.Shortened(property)} is given twice. Give it once.");
            if (Ranges.TryGetValue(property, out (float Min, float Max) range) && Values.To<float>(value, key) is var number && (number < range.Min || number > range.Max))
                throw Values.Invalid(key, value, System.FormattableString.Invariant($"a number from {range.Min} to {range.Max}"));
            if (property == MaxSize && !IsPowerOfTwo(Values.To<int>(value, key)))
                throw Values.Invalid(key, value, "a power of two, such as 1024");

            if (property == Pivot)
            {
                // Unity reads the pivot only if the alignment is Custom.
                (SpriteAlignment alignment, Vector2 point) = SpriteSlice.PivotIn(value, key);
                (values[Alignment], values[Pivot]) = ((int)alignment, Values.Show(point));
                return;
            }

            values[property] = property == MeshType ? (int)Values.To<SpriteMeshType>(value, key)
                : value.Type == JTokenType.String && Words.TryGetValue((property, Names.Bare((string)value!)), out string word) ? word
                : value;
        }
    }
}
