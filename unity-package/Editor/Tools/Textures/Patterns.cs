#nullable enable
using System;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    internal enum Pattern { checkerboard, stripes, stripes_h, stripes_v, stripes_diag, dots, grid, brick }

    internal enum GradientShape { linear, radial }

    /// <summary>Computes the colour of each pixel of a generated image.</summary>
    internal static class Patterns
    {
        private const int MaxOctaves = 8;

        /// <summary>Noise is computed on the main thread, and this many samples take about a second.</summary>
        private const int MaxNoiseSamples = 4096 * 4096;

        private static readonly Color32 White = new Color32(255, 255, 255, 255);
        private static readonly Color32 Black = new Color32(0, 0, 0, 255);

        public static Func<int, int, Color32> Fill(JToken? color)
        {
            Color32 fill = color == null ? White : Values.To<Color32>(color, "fill_color");
            return (_, _) => fill;
        }

        /// <summary>Squares and stripes take the palette's colours in turn. Dots, lines and mortar have the second colour, on the first.</summary>
        public static Func<int, int, Color32> Repeating(Pattern pattern, JToken? palette, int size)
        {
            if (size is < 1 or > 4096)
                throw Refusals.Invalid("pattern_size must be from 1 to 4096 pixels.");

            Color32[] colors = Palette(palette, White, Black);
            float FromCentre(int at) => (at % (2 * size)) + 0.5f - size;
            Func<int, int, int> indexAt = pattern switch
            {
                Pattern.checkerboard => (x, y) => (x / size) + (y / size),
                Pattern.stripes_h => (_, y) => y / size,
                Pattern.stripes_diag => (x, y) => (x + y) / size,
                Pattern.dots => (x, y) => (FromCentre(x) * FromCentre(x)) + (FromCentre(y) * FromCentre(y)) <= size * size / 4f ? 1 : 0,
                Pattern.grid => (x, y) => x % size == 0 || y % size == 0 ? 1 : 0,
                Pattern.brick => (x, y) => y % size == 0 || (x + (y / size % 2 * size)) % (2 * size) == 0 ? 1 : 0,
                _ => (x, _) => x / size,
            };
            return (x, y) => colors[indexAt(x, y) % colors.Length];
        }

        /// <summary>At any angle the first colour is at one corner or edge, and the last at the opposite one.</summary>
        public static Func<int, int, Color32> Gradient(Bitmap image, GradientShape shape, JToken? palette, float degrees)
        {
            Color32[] colors = Palette(palette, Black, White);
            (double centreX, double centreY) = ((image.Width - 1) / 2.0, (image.Height - 1) / 2.0);
            if (shape == GradientShape.radial)
                return (x, y) => Blend(colors, Math.Sqrt(Square((x - centreX) / Math.Max(centreX, 0.5)) + Square((y - centreY) / Math.Max(centreY, 0.5))));

            (double alongX, double alongY) = (Math.Cos(degrees * Math.PI / 180), Math.Sin(degrees * Math.PI / 180));
            double span = Math.Max(2 * (Math.Abs(alongX * centreX) + Math.Abs(alongY * centreY)), 1e-6);
            return (x, y) => Blend(colors, 0.5 + ((((x - centreX) * alongX) + ((y - centreY) * alongY)) / span));
        }

        /// <summary>Each octave has twice the frequency and half the weight of the one before.</summary>
        public static Func<int, int, Color32> Noise(Bitmap image, JToken? palette, float scale, int octaves)
        {
            if (scale is not (> 0 and < 1) || octaves is < 1 or > MaxOctaves)
                throw Refusals.Invalid($"noise_scale must be above 0 and below 1, because Perlin noise is flat at whole numbers, and octaves from 1 to {MaxOctaves}.");
            if (image.Width * image.Height * octaves > MaxNoiseSamples)
                throw Refusals.Invalid($"width times height times octaves must be at most {MaxNoiseSamples}. Use a smaller image or fewer octaves.");

            Color32[] colors = Palette(palette, Black, White);
            double weights = 2 - Math.Pow(0.5, octaves - 1);
            return (x, y) =>
            {
                double sum = 0;
                for (int frequency = 1; frequency < 1 << octaves; frequency *= 2)
                    sum += Mathf.PerlinNoise(x * scale * frequency, y * scale * frequency) / frequency;
                return Blend(colors, sum / weights);
            };
        }

        private static Color32[] Palette(JToken? palette, params Color32[] usual)
        {
            Color32[] colors = palette == null ? usual : Values.Items(palette, "palette").Select((item, index) => Values.To<Color32>(item, $"palette[{index}]")).ToArray();
            return colors.Length >= 2 ? colors : throw Values.Invalid("palette", palette!, "a list of two or more colours");
        }

        private static Color32 Blend(Color32[] colors, double position)
        {
            double place = Math.Clamp(position, 0, 1) * (colors.Length - 1);
            int index = Math.Min((int)place, colors.Length - 2);
            (Color32 from, Color32 to) = (colors[index], colors[index + 1]);
            byte Mix(byte start, byte end) => (byte)Math.Round(start + ((end - start) * (place - index)));
            return new Color32(Mix(from.r, to.r), Mix(from.g, to.g), Mix(from.b, to.b), Mix(from.a, to.a));
        }

        private static double Square(double number) => number * number;
    }
}
