#nullable enable
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Ugui
{
    /// <summary>One of the Inspector's sixteen anchor presets. The nine that do not stretch also serve as alignments.</summary>
    internal sealed class AnchorPreset
    {
        public static readonly AnchorPreset Center = new AnchorPreset(0.5f, 0.5f);

        private const string Points = "center, top, bottom, left, right, top_left, top_right, bottom_left";

        /// <summary>An axis that is null stretches.</summary>
        private AnchorPreset(float? x, float? y) => (Min, Max) = (new Vector2(x ?? 0, y ?? 0), new Vector2(x ?? 1, y ?? 1));

        public Vector2 Min { get; }
        public Vector2 Max { get; }
        public Vector2 Pivot => (Min + Max) * 0.5f;

        /// <summary>TextAnchor counts row by row, from the upper left.</summary>
        public TextAnchor Alignment => (TextAnchor)((Mathf.RoundToInt(2 - (2 * Pivot.y)) * 3) + Mathf.RoundToInt(2 * Pivot.x));

        public static AnchorPreset Parse(JToken value, string argument) => Named(Values.To<string>(value, argument)) ?? throw Values.Invalid(
            argument, value, $"one of {Points}, bottom_right, stretch, stretch_top, stretch_bottom, stretch_left, stretch_right, stretch_horizontal or stretch_vertical");

        public static AnchorPreset ParseAlignment(JToken value, string argument) =>
            Named(Values.To<string>(value, argument)) is { } named && (named.Max - named.Min).magnitude == 0 ? named : throw Values.Invalid(argument, value, $"one of {Points} or bottom_right");

        /// <summary>The words may come in any order and spelling, as in top_center, "middle-left" and UpperRight.</summary>
        private static AnchorPreset? Named(string name)
        {
            List<string> words = Regex.Split(name.Trim(), "[-_ ]+|(?<=[a-z])(?=[A-Z])").Select(word => word.ToLowerInvariant()).ToList();
            bool Take(params string[] spellings) => spellings.Any(words.Remove);
            float? x = Take("left") ? 0 : Take("right") ? 1 : (float?)null;
            float? y = Take("bottom", "lower") ? 0 : Take("top", "upper") ? 1 : (float?)null;
            bool stretches = Take("stretch");
            if (y == null && Take("middle", "horizontal"))
                y = 0.5f;
            if (x == null && Take("center", "centre", "vertical"))
                x = 0.5f;
            if (!stretches)
                Take("center", "centre", "middle");

            if (words.Count > 0 || (stretches ? x != null && y != null : name.ToLowerInvariant() is var lower && (lower.Contains("horizontal") || lower.Contains("vertical"))))
                return null;
            return stretches ? new AnchorPreset(x, y) : new AnchorPreset(x ?? 0.5f, y ?? 0.5f);
        }
    }
}
