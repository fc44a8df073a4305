#nullable enable
using System;
using System.Linq;
using UnityEngine;

namespace StandIn.Ugui
{
    /// <summary>The stand-in has no fonts. Each letter is half as wide as the font's size, and a line may break anywhere.</summary>
    public static class TextMetrics
    {
        public static float Width(string text, float fontSize) => text.Split('\n').Max(line => line.Length) * fontSize / 2;

        public static float Height(Component label, string text, float fontSize, bool wraps)
        {
            float room = wraps ? Math.Max(1, ((RectTransform)label.transform).rect.width) : float.MaxValue;
            return text.Split('\n').Sum(line => Math.Max(1, Mathf.CeilToInt(Width(line, fontSize) / room))) * fontSize * 1.125f;
        }
    }
}
