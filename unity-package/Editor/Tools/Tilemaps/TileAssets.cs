#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Tilemaps;

namespace UnityMcpNative.Tools
{
    /// <summary>Makes Tile assets from sprites, as dropping the sprites on the Tile Palette does.</summary>
    internal static class TileAssets
    {
        private const int MaxTiles = 512;

        [ToolAction(typeof(ManageTilemap), "create_tiles", Description = "Makes one Tile asset for each sprite, with the sprite's name.")]
        public static SuccessResponse CreateTiles(
            [ToolParameter("Sprites. A texture's path stands for all its sprites.", ShownAs = typeof(string[]))] JToken sprites,
            [ToolParameter("Where to save the tiles, by default Assets/Tiles.")] string folder = "Assets/Tiles",
            [ToolParameter("The shape that a TilemapCollider2D gives each new tile, by default Sprite.")] Tile.ColliderType collider_type = Tile.ColliderType.Sprite)
        {
            RequiredPackages.Require(ManageTilemap.Package);
            IEnumerable<JToken> references = Values.Unquoted(sprites) as JArray ?? new JArray(sprites);
            List<Sprite> sources = references.SelectMany(SpritesIn).Distinct().Take(MaxTiles + 1).ToList();
            if (sources.Count is 0 or > MaxTiles)
                throw Refusals.Invalid($"One call makes 1 to {MaxTiles} tiles. Name that many sprites, each as {{\"path\": …, \"spriteName\": …}}.");

            string root = Resolver.AssetPath(folder);
            List<(Sprite Sprite, string Path)> tiles = sources.ConvertAll(sprite => (sprite, AssetFiles.PathForNew($"{root}/{sprite.name}.asset", ".asset")));
            if (tiles.GroupBy(tile => tile.Path.ToUpperInvariant()).FirstOrDefault(samePath => samePath.Count() > 1) is { } twice)
                throw Refusals.Invalid($"Several sprites are named '{twice.First().Sprite.name}'. Make their tiles in separate folders.");

            // A tile that already shows its sprite is kept, so the call can be repeated after a sheet has grown.
            var missing = tiles.FindAll(tile => AssetDatabase.LoadMainAssetAtPath(tile.Path) is not Tile existing || existing.sprite != tile.Sprite);
            missing.ForEach(tile => AssetFiles.RequireFree(tile.Path));
            return Transaction.Run("Create Tiles", transaction =>
            {
                foreach ((Sprite sprite, string path) in missing)
                {
                    Tile tile = ScriptableObject.CreateInstance<Tile>();
                    (tile.sprite, tile.colliderType) = (sprite, collider_type);
                    AssetFiles.Create(tile, path, transaction);
                }

                string kept = missing.Count < tiles.Count ? $" {tiles.Count - missing.Count} were already there, and are unchanged." : "";
                return new SuccessResponse($"Created {missing.Count} tiles.{kept}", new { folder = root, created = missing.Count, tiles = tiles.ConvertAll(tile => AssetFiles.NameOf(tile.Path)) });
            });
        }

        /// <summary>Returns null for null, which stands for an empty cell.</summary>
        public static TileBase? Find(JToken reference, string argument)
        {
            try
            {
                return Values.To<TileBase?>(reference, argument);
            }
            catch (ToolException failure) when (failure.Code is "wrong_type" or "not_found")
            {
                throw new ToolException(failure.Code, $"{failure.Message} create_tiles makes tiles from sprites.", failure.Details);
            }
        }

        private static IEnumerable<Sprite> SpritesIn(JToken reference)
        {
            // A shorter name comes first, so that Sheet_2 is listed before Sheet_10.
            if (reference is JValue { Value: string path } && path.Contains('/') && Resolver.Asset<Object>(path) is Texture2D sheet
                && AssetDatabase.LoadAllAssetsAtPath(AssetDatabase.GetAssetPath(sheet)).OfType<Sprite>().ToList() is { Count: > 0 } slices)
            {
                return slices.OrderBy(sprite => sprite.name.Length).ThenBy(sprite => sprite.name, System.StringComparer.Ordinal);
            }

            Sprite? single = Values.To<Sprite?>(reference, "sprites");
            return single != null && EditorUtility.IsPersistent(single) ? new[] { single } : throw Values.Invalid("sprites", reference, "sprites that are saved in the project");
        }
    }
}
