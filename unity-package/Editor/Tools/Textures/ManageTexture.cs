#nullable enable
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;

namespace UnityMcpNative.Tools
{
    [McpForUnityTool(
        "manage_texture",
        Description = "Make PNG and JPEG textures and sprites from a colour, pattern, gradient, noise, pixels or an image file. Paint pixels, change import settings, and slice sprite sheets. Pixels count from the bottom left.",
        Group = "vfx",
        Listed = false)]
    internal static class ManageTexture
    {
        [ToolAction("set_import_settings")]
        public static SuccessResponse SetImportSettings([ToolParameter("The texture's path, such as Assets/Art/Floor.png.")] string path, TextureOptions options)
        {
            path = Resolver.ExistingPath(path);
            var settings = new TextureSettings(options);
            if (settings.IsEmpty)
                throw Refusals.Invalid("set_import_settings needs import_settings or as_sprite.");

            settings.GuardSprites(ImporterToChange(path));
            return Transaction.Run("Change import settings", transaction =>
                new SuccessResponse($"Imported '{path}' with the new settings.", new JObject { ["path"] = path, ["import_settings"] = settings.Apply(ImporterAt(path), transaction) }));
        }

        [ToolAction("delete")]
        public static SuccessResponse Delete(string path, GuardOptions options) => AssetMoves.MoveToTrash(ImporterAt(Resolver.ExistingPath(path)).assetPath, options.preview);

        public static TextureImporter ImporterAt(string path) =>
            AssetImporter.GetAtPath(path) as TextureImporter ?? throw new ToolException("wrong_type", $"Unity does not import '{path}' as a texture. Give an image file, such as a .png.");

        /// <summary>Also loads what another program wrote to the .meta file, which the next import would overwrite.</summary>
        public static TextureImporter ImporterToChange(string path)
        {
            AssetFiles.RequireWritable(path + ".meta");
            SpriteEditor.RequireApplied(path);
            return OutsideChanges.CatchUp(ImporterAt(path));
        }
    }
}
