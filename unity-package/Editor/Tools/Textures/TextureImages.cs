#nullable enable
using System.Collections.Generic;
using System.IO;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>The actions that write a texture's image file.</summary>
    internal static class TextureImages
    {
        private static readonly string[] PatchKeys = { "x", "y", "width", "height", "color", "pixels" };

        [ToolAction(typeof(ManageTexture), "create")]
        public static SuccessResponse Create(string path, NewTexture texture, TextureDrawing drawing) => Make(path, texture, drawing.Draw(texture));

        [ToolAction(typeof(ManageTexture), "create_sprite")]
        public static SuccessResponse CreateSprite(string path, NewTexture texture, TextureDrawing drawing)
        {
            if (Values.Unquoted(texture.as_sprite ?? texture.sprite_settings ?? true) is not JObject)
                texture.as_sprite = true;
            return Create(path, texture, drawing);
        }

        [ToolAction(typeof(ManageTexture), "apply_pattern")]
        public static SuccessResponse ApplyPattern(string path, NewTexture texture, TextureDrawing drawing)
        {
            if ((drawing.fill_color ?? drawing.pixels) == null && drawing.image_path == null)
                drawing.pattern ??= Pattern.checkerboard;
            return Create(path, texture, drawing);
        }

        [ToolAction(typeof(ManageTexture), "apply_gradient")]
        public static SuccessResponse ApplyGradient(
            string path,
            NewTexture texture,
            JToken? palette = null,
            [ToolParameter("A radial gradient runs from the centre to the edges.")] GradientShape gradient_type = GradientShape.linear,
            [ToolParameter("In degrees: 0 runs from left to right, and 90 from bottom to top.")] float gradient_angle = 0)
        {
            Bitmap image = texture.Blank();
            image.Paint(Patterns.Gradient(image, gradient_type, palette, gradient_angle));
            return Make(path, texture, image);
        }

        [ToolAction(typeof(ManageTexture), "apply_noise")]
        public static SuccessResponse ApplyNoise(
            string path,
            NewTexture texture,
            JToken? palette = null,
            [ToolParameter("Perlin noise periods for each pixel, below 1. A smaller value gives larger clouds.")] float noise_scale = 0.1f,
            [ToolParameter("The layers of finer detail, from 1 to 8.")] int octaves = 1)
        {
            Bitmap image = texture.Blank();
            image.Paint(Patterns.Noise(image, palette, noise_scale, octaves));
            return Make(path, texture, image);
        }

        [ToolAction(typeof(ManageTexture), "modify")]
        public static SuccessResponse Modify(
            string path,
            TextureOptions options,
            [ToolParameter("An area to paint: {x, y, width, height} with one color, or with pixels.", ShownAs = typeof(JObject))] JToken? set_pixels = null)
        {
            if (set_pixels == null)
                return ManageTexture.SetImportSettings(path, options);

            path = ManageTexture.ImporterAt(Resolver.ExistingPath(path)).assetPath;
            Bitmap image = Bitmap.Load(ProjectFolders.OnDisk(path), path);
            if (image.Had16Bits)
                throw new ToolException("unsupported_type", $"'{path}' has 16 bits for each channel, and would be saved with 8. Change it in an image editor.");

            JObject patch = Values.Map(set_pixels, nameof(set_pixels));
            if (patch.Properties().Any(part => !PatchKeys.Contains(part.Name)) || patch.ContainsKey("color") == patch.ContainsKey("pixels"))
                throw Values.Invalid(nameof(set_pixels), patch, "an object with x, y, width, height, and either color or pixels");

            int Number(string key, int usual) => Values.To<int>(patch[key] ?? usual, $"set_pixels.{key}");
            var area = new RectInt(Number("x", 0), Number("y", 0), Number("width", 1), Number("height", 1));
            if (patch["color"] is { } given && Values.To<Color32>(given, "set_pixels.color") is var color)
                image.Paint(area, (_, _) => color);
            else
                image.Paint(area, patch["pixels"]!, "set_pixels.pixels");
            return Save(path, image, options);
        }

        private static SuccessResponse Make(string path, NewTexture texture, Bitmap image)
        {
            path = AssetFiles.PathForNew(path, Bitmap.IsJpegPath(path) ? AssetFiles.ExtensionOf(path) : ".png");
            return texture.overwrite || !AssetFiles.IsOnDisk(path)
                ? Save(path, image, texture)
                : throw new ToolException("already_exists", $"'{path}' already exists. Choose another path, or pass overwrite: true to replace its image.");
        }

        private static SuccessResponse Save(string path, Bitmap image, TextureOptions options)
        {
            var settings = new TextureSettings(options);
            bool isNew = !AssetFiles.IsOnDisk(path);
            if (Bitmap.IsJpegPath(path) && !image.IsOpaque)
                throw Refusals.Invalid("The image has transparent pixels, which a JPEG cannot hold. Use a .png path, or opaque colours.");
            if (isNew)
                settings.AddDefaultsForNew(image);
            else
                CheckReplacement(Resolver.ExistingPath(path), image, settings, options.allow_data_loss);

            byte[] content = image.Encode(Bitmap.IsJpegPath(path));
            return Backups.KeepThen(path, () => Transaction.Run("Write texture", transaction =>
            {
                AssetFiles.CreateFolder(AssetFiles.FolderOf(path), transaction);
                byte[]? before = isNew ? null : File.ReadAllBytes(ProjectFolders.OnDisk(path));
                if (before == null)
                    AssetFiles.DeleteOnRollback(path, transaction);
                else
                    transaction.OnRollback(() => Write(path, before));
                Write(path, content);
                transaction.NotUndoable(isNew ? "the new file" : "the file's change");
                JObject applied = settings.Apply(ManageTexture.ImporterAt(path), transaction);
                return Reply(path, image, isNew, applied);
            }));
        }

        private static void CheckReplacement(string path, Bitmap image, TextureSettings settings, bool allowsLoss)
        {
            AssetFiles.RequireWritable(path);
            TextureImporter importer = ManageTexture.ImporterToChange(path);
            settings.GuardSprites(importer);

            // Unity makes no sprite from a slice that lies outside the image.
            HashSet<string> outside = SpriteSheet.Read(importer).Where(slice => !SpriteSlice.Fits(slice.Area, image.Width, image.Height)).Select(slice => slice.Name).ToHashSet();
            if (importer.spriteImportMode == SpriteImportMode.Multiple)
                SpriteIds.GuardRemoval(path, SpriteIds.In(path).Where(sprite => outside.Contains(sprite.Key)), allowsLoss);
        }

        private static void Write(string path, byte[] content)
        {
            AtomicFile.Write(ProjectFolders.OnDisk(path), content);
            AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceUpdate | ImportAssetOptions.ForceSynchronousImport);
        }

        private static SuccessResponse Reply(string path, Bitmap image, bool isNew, JObject applied)
        {
            if (AssetDatabase.LoadMainAssetAtPath(path) is not Texture imported || imported == null)
                throw AssetFiles.Failure($"import '{path}'");

            var warnings = new JArray();
            if (imported is Texture2D && (imported.width, imported.height) != (image.Width, image.Height))
                warnings.Add($"Unity imports it at {imported.width}x{imported.height}. The import settings max_texture_size and npot_scale decide that.");
            var data = new JObject { ["path"] = path, ["guid"] = AssetFiles.GuidOf(path), ["width"] = image.Width, ["height"] = image.Height, ["warnings"] = warnings };
            if (applied.Count > 0)
                data["import_settings"] = applied;
            return new SuccessResponse($"{(isNew ? "Created" : "Changed")} '{path}'.", data);
        }
    }
}
