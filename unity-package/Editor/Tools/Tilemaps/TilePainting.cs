#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.Tilemaps;

namespace UnityMcpNative.Tools
{
    /// <summary>Paints and erases the cells of a tilemap.</summary>
    internal static class TilePainting
    {
        [ToolAction(typeof(ManageTilemap), "paint", Undoable = true, Description = "Takes rows and legend, or tile with cells or rect.")]
        public static SuccessResponse Paint(
            [ToolParameter("The Tilemap's id, path or name.")] string target,
            [ToolParameter("One character for each cell, top row first. Unless legend has them, '.' erases and a space leaves the cell alone.")] string[]? rows = null,
            [ToolParameter("The tile of each character, as in {\"#\": \"Assets/Tiles/Wall.asset\"}.")] JToken? legend = null,
            [ToolParameter("The cell [x,y] of the last row's first character, by default [0,0].", ShownAs = typeof(int[]))] JToken? origin = null,
            [ToolParameter("A tile's path, GUID or name.", ShownAs = typeof(string))] JToken? tile = null,
            [ToolParameter("Cells, each [x,y].", ShownAs = typeof(int[][]))] JToken? cells = null,
            [ToolParameter("A region [x,y,width,height], from its bottom left cell.", ShownAs = typeof(int[]))] JToken? rect = null,
            [ToolParameter("The cells' z, by default 0.")] int z = 0)
        {
            bool hasCells = (cells ?? rect) != null;
            if (rows != null ? hasCells || tile != null : !hasCells || tile == null || (legend ?? origin) != null)
                throw Refusals.Invalid("Give either rows with legend and perhaps origin, or tile with cells or rect.");

            Tilemap tilemap = ManageTilemap.Find(target);
            return Write(tilemap, "Paint Tiles", rows != null
                ? TileRows.Parse(rows, TileRows.Legend(legend), origin == null ? default : Values.To<Vector2Int>(origin, nameof(origin)), z)
                : Filled(cells, rect, z, TileAssets.Find(tile!, nameof(tile))));
        }

        [ToolAction(typeof(ManageTilemap), "erase", Undoable = true)]
        public static SuccessResponse Erase(string target, JToken? cells = null, JToken? rect = null, int z = 0, [ToolParameter("Erase every cell, at every z.")] bool all = false)
        {
            if (all == ((cells ?? rect) != null))
                throw Refusals.Invalid("Give either cells or rect, or all as true.");

            Tilemap tilemap = ManageTilemap.Find(target);
            if (!all)
                return Write(tilemap, "Erase Tiles", Filled(cells, rect, z, null));
            return Transaction.Run("Erase Tiles", transaction =>
            {
                Record(tilemap, transaction);
                tilemap.ClearAllTiles();
                return new SuccessResponse($"Erased all of '{Resolver.PathOf(tilemap.gameObject)}'.", new { bounds = TileCells.Show(TileCells.BoundsOf(tilemap)) });
            });
        }

        private static List<(Vector3Int Cell, TileBase? Tile)> Filled(JToken? cells, JToken? rect, int z, TileBase? tile)
        {
            JArray listed = cells == null ? new JArray() : Values.Items(cells, nameof(cells));
            RectInt region = rect == null ? default : TileCells.Region(rect);
            TileCells.RequireFewEnough(listed.Count + ((long)region.width * region.height));
            return Values.To<Vector2Int[]>(listed, nameof(cells)).Select(cell => TileCells.At(cell.x, cell.y, z))
                .Concat(Enumerable.Range(0, region.width * region.height).Select(index => TileCells.At(region.x + (index % region.width), region.y + (index / region.width), z)))
                .Distinct().Select(cell => (cell, tile)).ToList();
        }

        private static SuccessResponse Write(Tilemap tilemap, string undoName, List<(Vector3Int Cell, TileBase? Tile)> wanted)
        {
            // A cell that already has its tile is left out, so that it keeps its own colour and rotation.
            var changes = wanted.FindAll(each => tilemap.GetTile(each.Cell) != each.Tile);
            return Transaction.Run(undoName, transaction =>
            {
                if (changes.Count > 0)
                {
                    Record(tilemap, transaction);
                    tilemap.SetTiles(changes.Select(each => each.Cell).ToArray(), changes.Select(each => each.Tile).ToArray());
                }

                if (changes.Exists(each => tilemap.GetTile(each.Cell) != each.Tile))
                    throw Refusals.ByUnity("change every cell");
                return new SuccessResponse(
                    $"Changed {changes.Count} of {wanted.Count} cells in '{Resolver.PathOf(tilemap.gameObject)}'.",
                    new { changed = changes.Count, bounds = TileCells.Show(TileCells.BoundsOf(tilemap)) });
            });
        }

        /// <summary>A tile can bring a child object with it, so the GameObject is recorded too.</summary>
        private static void Record(Tilemap tilemap, Transaction transaction)
        {
            transaction.Record(tilemap);
            transaction.Record(tilemap.gameObject);
        }
    }
}
