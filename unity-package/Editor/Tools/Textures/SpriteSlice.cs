#nullable enable
using System;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>One sprite of a sheet, as it is stored or as a call asks for it. What a call leaves out is null or empty.</summary>
    internal sealed class SpriteSlice
    {
        /// <summary>The pivots of the members of SpriteAlignment, in its order.</summary>
        private static readonly (float X, float Y)[] Pivots = { (0.5f, 0.5f), (0, 1), (0.5f, 1), (1, 1), (0, 0.5f), (1, 0.5f), (0, 0), (0.5f, 0), (1, 0) };

        public string Name { get; set; } = "";
        public RectInt Area { get; set; }
        public (SpriteAlignment Alignment, Vector2 Point)? Pivot { get; set; }

        /// <summary>The left, bottom, right and top border in pixels.</summary>
        public Vector4? Border { get; set; }

        /// <summary>The file id, or 0 until the slice has one.</summary>
        public long Id { get; set; }

        /// <summary>The slice's place in the stored sheet, or null for a new one.</summary>
        public int? Index { get; set; }

        public (int X, int Y, int Width, int Height) Place => (Area.x, Area.y, Area.width, Area.height);

        public static bool Fits(RectInt area, int width, int height) =>
            area is { x: >= 0, y: >= 0, width: > 0, height: > 0 } && area.width <= width - area.x && area.height <= height - area.y;

        /// <summary>Unity ignores the stored point unless the alignment is Custom.</summary>
        public static (SpriteAlignment, Vector2) PivotOf(SpriteAlignment alignment, Vector2 custom) =>
            (alignment, (uint)alignment < Pivots.Length ? new Vector2(Pivots[(int)alignment].X, Pivots[(int)alignment].Y) : custom);

        /// <summary>Takes a name such as bottom_left, or a point whose coordinates run from 0 to 1 across the sprite.</summary>
        public static (SpriteAlignment, Vector2) PivotIn(JToken value, string argument)
        {
            if (value.Type == JTokenType.String && ((string)value!).TrimStart() is { Length: > 0 } text && char.IsLetter(text[0]))
            {
                SpriteAlignment named = Values.To<SpriteAlignment>(value, argument);
                return named != SpriteAlignment.Custom ? PivotOf(named, default) : throw Values.Invalid(argument, value, "[x, y] for a custom pivot");
            }

            Vector2 point = Values.To<Vector2>(value, argument);
            int index = Array.IndexOf(Pivots, (point.x, point.y));
            return (index < 0 ? SpriteAlignment.Custom : (SpriteAlignment)index, point);
        }

        public JObject Show()
        {
            var shown = new JObject { ["name"] = Resolver.Shortened(Name), ["rect"] = new JArray(Area.x, Area.y, Area.width, Area.height) };
            if (Pivot is { Point: var point })
                shown["pivot"] = Numbers(point.x, point.y);
            if (Border is { } border && border.x + border.y + border.z + border.w > 0)
                shown["border"] = Numbers(border.x, border.y, border.z, border.w);
            return shown;
        }

        private static JArray Numbers(params float[] numbers) => new JArray(numbers.Select(number => Values.Show(number)));
    }
}
