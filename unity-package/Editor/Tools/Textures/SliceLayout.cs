#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>The arguments that say where a sheet is cut.</summary>
    [ToolParameterGroup]
    internal sealed class SliceLayout
    {
        private const int MaxSlices = 4096;

        private static readonly string[] SliceKeys = { "name", "rect", "pivot", "border" };

        [ToolParameter("Cut into [columns, rows] cells.", Required = false, ShownAs = typeof(int[]))]
        public JToken? grid { get; set; }

        [ToolParameter("Cut into cells of [width, height] pixels.", Required = false, ShownAs = typeof(int[]))]
        public JToken? cell_size { get; set; }

        [ToolParameter("Every sprite of the sheet, as {name, rect: [x, y, width, height], pivot, border}.", Required = false, ShownAs = typeof(JObject[]))]
        public JToken? slices { get; set; }

        [ToolParameter("The pixels [x, y] from the top left corner to the first cell.", Required = false, ShownAs = typeof(int[]))]
        public JToken? offset { get; set; }

        [ToolParameter("The pixels [x, y] between cells.", Required = false, ShownAs = typeof(int[]))]
        public JToken? padding { get; set; }

        [ToolParameter("Also make sprites of the cells that are fully transparent.", Required = false)]
        public bool keep_empty { get; set; }

        [ToolParameter("The pivot of each sprite: [x, y] from 0 to 1, or a name such as bottom_center.", Required = false, ShownAs = typeof(double[]))]
        public JToken? pivot { get; set; }

        [ToolParameter("The 9-slice border of each sprite in pixels: [left, bottom, right, top].", Required = false, ShownAs = typeof(double[]))]
        public JToken? border { get; set; }

        /// <summary>The cells of a grid come in reading order, and have no names yet.</summary>
        public List<SpriteSlice> SlicesOf(TextureImporter importer)
        {
            if (new[] { grid, cell_size, slices }.Count(given => given != null) != 1 || (slices != null && ((offset ?? padding) != null || keep_empty)))
                throw Refusals.Invalid("Give one of grid, cell_size and slices. offset, padding and keep_empty go only with the first two.");

            // The imported texture may be smaller than the file, in whose pixels the slices are measured.
            importer.GetSourceTextureWidthAndHeight(out int width, out int height);
            List<SpriteSlice> all = slices != null ? Listed(slices, width, height) : Visible(Cells(width, height), importer.assetPath).Select(area => new SpriteSlice { Area = area }).ToList();
            foreach (SpriteSlice slice in all)
            {
                slice.Pivot ??= pivot == null ? null : SpriteSlice.PivotIn(pivot, nameof(pivot));
                slice.Border ??= border == null ? null : Values.To<Vector4>(border, nameof(border));
            }

            return all.Count > 0 ? all : throw Refusals.Invalid("That gives no sprite. List at least one slice, or pass keep_empty: true if every cell is transparent.");
        }

        private static List<SpriteSlice> Listed(JToken list, int width, int height)
        {
            JArray items = Values.Items(list, nameof(slices));
            RequireFew(items.Count);
            var names = new HashSet<string>();
            return items.Select((item, index) =>
            {
                string place = $"slices[{index}]";
                JObject given = Values.Map(item, place);
                if (given.Properties().Any(part => !SliceKeys.Contains(part.Name)) || given["name"] is not { } name || given["rect"] is not { } rect)
                    throw Values.Invalid(place, item, "an object with name and rect, and if wanted pivot and border");

                var slice = new SpriteSlice
                {
                    Name = Values.To<string>(name, $"{place}.name"),
                    Area = Values.To<RectInt>(rect, $"{place}.rect"),
                    Pivot = given[nameof(pivot)] is { } point ? SpriteSlice.PivotIn(point, $"{place}.pivot") : null,
                    Border = given[nameof(border)] is { } sides ? Values.To<Vector4>(sides, $"{place}.border") : null,
                };
                if (slice.Name.Length > 250 || slice.Name.Trim().Length == 0 || !slice.Name.All(OutputPaths.IsPlain) || !names.Add(slice.Name))
                    throw Values.Invalid($"{place}.name", name, "a name that no other slice has, with none of < > : \" / \\ | ? *");
                return SpriteSlice.Fits(slice.Area, width, height) ? slice : throw Values.Invalid($"{place}.rect", rect, $"[x, y, width, height] within the image's {width}x{height} pixels, from the bottom left");
            }).ToList();
        }

        private static void RequireFew(long count)
        {
            if (count > MaxSlices)
                throw new ToolException("too_large", $"That makes {count} sprites, and a sheet may have {MaxSlices}. Use larger cells, or several sheets.");
        }

        private static Vector2Int Pair(JToken? value, string argument, int least)
        {
            Vector2Int pair = value == null ? default : Values.To<Vector2Int>(value, argument);
            return Math.Min(pair.x, pair.y) >= least && Math.Max(pair.x, pair.y) <= short.MaxValue ? pair : throw Values.Invalid(argument, value!, $"two whole numbers from {least} to {short.MaxValue}");
        }

        private List<RectInt> Cells(int width, int height)
        {
            (Vector2Int start, Vector2Int gap) = (Pair(offset, nameof(offset), 0), Pair(padding, nameof(padding), 0));
            Vector2Int given = grid != null ? Pair(grid, nameof(grid), 1) : Pair(cell_size, nameof(cell_size), 1);
            (int Count, int Size) Along(int room, int between, int number) =>
                grid != null ? (number, ((room + between) / number) - between) : ((room + between) / (number + between), number);
            ((int columns, int cellWidth), (int rows, int cellHeight)) = (Along(width - start.x, gap.x, given.x), Along(height - start.y, gap.y, given.y));
            if (new[] { columns, rows, cellWidth, cellHeight }.Min() < 1)
                throw Refusals.Invalid($"No such cell fits into the image's {width}x{height} pixels. Check grid or cell_size, offset and padding.");

            RequireFew((long)columns * rows);
            return Enumerable.Range(0, columns * rows).Select(index => new RectInt(
                start.x + (index % columns * (cellWidth + gap.x)), height - start.y - cellHeight - (index / columns * (cellHeight + gap.y)), cellWidth, cellHeight)).ToList();
        }

        /// <summary>Only a PNG's transparency can be read here, so other formats keep every cell.</summary>
        private List<RectInt> Visible(List<RectInt> cells, string path)
        {
            if (keep_empty || !path.EndsWith(".png", StringComparison.OrdinalIgnoreCase))
                return cells;

            try
            {
                Bitmap image = Bitmap.Load(ProjectFolders.OnDisk(path), path);
                return cells.FindAll(cell => !image.IsTransparentIn(cell));
            }
            catch (ToolException unread)
            {
                throw new ToolException(unread.Code, $"The empty cells of '{path}' cannot be found, because it is too large or damaged. Pass keep_empty: true.");
            }
        }
    }
}
