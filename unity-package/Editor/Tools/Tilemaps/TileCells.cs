#nullable enable
using System;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.Tilemaps;

namespace UnityMcpNative.Tools
{
    /// <summary>Reads cells and regions from arguments, and keeps them within bounds.</summary>
    internal static class TileCells
    {
        private const int MaxPerCall = 100_000;

        /// <summary>Further out, a float can no longer place a tile exactly.</summary>
        private const int MaxCoordinate = 1_000_000;

        public static Vector3Int At(long x, long y, long z) => Math.Max(Math.Abs(x), Math.Max(Math.Abs(y), Math.Abs(z))) <= MaxCoordinate
            ? new Vector3Int((int)x, (int)y, (int)z)
            : throw Refusals.Invalid($"The cell [{x}, {y}, {z}] is too far out. Keep each coordinate within {MaxCoordinate} of 0.");

        public static RectInt Region(JToken rect)
        {
            RectInt region = Values.To<RectInt>(rect, nameof(rect));
            if (region.width < 1 || region.height < 1)
                throw Values.Invalid(nameof(rect), rect, "[x, y, width, height], with a width and a height of at least 1");

            At(region.x, region.y, 0);
            return region;
        }

        public static void RequireFewEnough(long count)
        {
            if (count > MaxPerCall)
                throw Refusals.Invalid($"One call takes at most {MaxPerCall} cells, not {count}. Split it into several calls.");
        }

        /// <summary>Unity widens these bounds for each new tile, and does not shrink them when one is erased.</summary>
        public static RectInt BoundsOf(Tilemap tilemap)
        {
            BoundsInt bounds = tilemap.cellBounds;
            return new RectInt(bounds.position.x, bounds.position.y, bounds.size.x, bounds.size.y);
        }

        public static JArray Show(RectInt region) => new JArray(region.x, region.y, region.width, region.height);
    }
}
