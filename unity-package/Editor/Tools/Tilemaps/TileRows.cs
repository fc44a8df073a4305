#nullable enable
using System;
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
    /// <summary>Converts between the cells of a tilemap and rows of characters, in which the top row comes first.</summary>
    internal static class TileRows
    {
        private const char Empty = '.';
        private const char Unchanged = ' ';

        /// <summary>Without a region, a reply has at most this many columns and rows.</summary>
        private const int DefaultColumns = 120, DefaultRows = 60;

        /// <summary>This leaves room in a reply for the legend.</summary>
        private const int MaxChars = Page.BudgetChars / 2;

        /// <summary>In JSON, a row also takes two quotes and a comma.</summary>
        private const long CharsAroundRow = 3;

        /// <summary>The characters that stand for tiles. None needs an escape in JSON.</summary>
        private static readonly char[] Symbols = Enumerable.Range('#', '~' - '#' + 1).Concat(Enumerable.Range('À', 160)).Select(code => (char)code).Where(symbol => symbol is not (Empty or '\\')).ToArray();

        [ToolAction(typeof(ManageTilemap), "get", ReadOnly = true, Description = "Reads rect, or else the painted region. A legend chooses the characters.")]
        public static SuccessResponse Get(string target, JToken? rect = null, JToken? legend = null, int z = 0)
        {
            Tilemap tilemap = ManageTilemap.Find(target);
            RectInt bounds = TileCells.BoundsOf(tilemap);
            RectInt region = rect != null ? TileCells.Region(rect) : new RectInt(bounds.x, bounds.y, Math.Min(bounds.width, DefaultColumns), Math.Min(bounds.height, DefaultRows));
            if ((region.width + CharsAroundRow) * region.height > MaxChars)
                throw Refusals.Invalid($"That rect has more than the {MaxChars} characters that fit in a reply. Read it in parts.");

            Dictionary<char, TileBase?> asked = Legend(legend);
            asked.Remove(Empty);
            var taken = new HashSet<char>(asked.Keys);
            var symbols = new Dictionary<TileBase, char>();
            char SymbolAt(int column, int row)
            {
                TileBase? tile = tilemap.GetTile(new Vector3Int(region.x + column, region.y + row, z));
                if (tile == null)
                    return Empty;
                if (!symbols.TryGetValue(tile, out char symbol))
                    symbols[tile] = symbol = asked.Where(each => each.Value == tile).Select(each => (char?)each.Key).FirstOrDefault() ?? TakeSymbol(tile, taken);
                return symbol;
            }

            List<string> rows = Enumerable.Range(0, region.height).Reverse().Select(row => new string(Enumerable.Range(0, region.width).Select(column => SymbolAt(column, row)).ToArray())).ToList();
            bool isCut = rect == null && (region.width < bounds.width || region.height < bounds.height);
            (int lowest, int depth) = (tilemap.cellBounds.position.z, tilemap.cellBounds.size.z);
            string notes = (isCut ? " This is only a corner of data.bounds. Give rect for the rest." : "")
                + (depth > 1 ? $" This is z {z}, and the tilemap reaches from z {lowest} to {lowest + depth - 1}." : "");
            return new SuccessResponse(
                $"{region.width} by {region.height} cells of '{Resolver.PathOf(tilemap.gameObject)}', top row first.{notes}",
                new
                {
                    rows,
                    legend = new JObject(symbols.Select(each => new JProperty(each.Value.ToString(), AssetDatabase.IsMainAsset(each.Key) ? AssetDatabase.GetAssetPath(each.Key) : Resolver.Describe(each.Key)))),
                    origin = new[] { region.x, region.y },
                    bounds = TileCells.Show(bounds),
                });
        }

        /// <summary>A character whose tile is null erases its cells. A legend may also give the dot and the space a tile.</summary>
        public static Dictionary<char, TileBase?> Legend(JToken? legend) => (legend == null ? new JObject() : Values.Map(legend, nameof(legend))).Properties().ToDictionary(
            entry => entry.Name.Length == 1 ? entry.Name[0] : throw Values.Invalid(nameof(legend), entry.Name, "keys of one character, other than an emoji"),
            entry => TileAssets.Find(entry.Value, $"legend.{entry.Name}"));

        public static List<(Vector3Int Cell, TileBase? Tile)> Parse(string[] rows, Dictionary<char, TileBase?> legend, Vector2Int origin, int z)
        {
            TileCells.RequireFewEnough(rows.Sum(row => (long)row.Length));
            var cells = new List<(Vector3Int, TileBase?)>();
            for (int row = 0; row < rows.Length; row++)
            {
                for (int column = 0; column < rows[row].Length; column++)
                {
                    char symbol = rows[row][column];
                    if (symbol == Unchanged && !legend.ContainsKey(symbol))
                        continue;
                    if (!legend.TryGetValue(symbol, out TileBase? tile) && symbol != Empty)
                    {
                        string shown = char.IsSurrogate(symbol) || char.IsControl(symbol) ? $"U+{(int)symbol:X4}" : $"'{symbol}'";
                        throw Refusals.Invalid($"rows[{row}] has {shown} at index {column}, which legend lacks. Add it, or use '{Empty}' to erase the cell or a space to leave it alone.");
                    }

                    cells.Add((TileCells.At((long)origin.x + column, (long)origin.y + rows.Length - 1 - row, z), tile));
                }
            }

            return cells;
        }

        /// <summary>Prefers a letter of the tile's name, so that the rows can be read without the legend.</summary>
        private static char TakeSymbol(TileBase tile, HashSet<char> taken) => tile.name.Where(Symbols.Contains).Concat(Symbols).Select(symbol => (char?)symbol).FirstOrDefault(symbol => taken.Add(symbol!.Value))
            ?? throw Refusals.Invalid($"The region has more than {Symbols.Length} different tiles, so there are not enough characters. Give a smaller rect.");
    }
}
