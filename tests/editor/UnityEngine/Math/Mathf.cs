using System;

namespace UnityEngine
{
    public struct Mathf
    {
        public const float PI = (float)Math.PI;
        public const float Deg2Rad = PI * 2f / 360f;
        public const float Rad2Deg = 1f / Deg2Rad;

        public static float Abs(float f) => Math.Abs(f);
        public static int Abs(int value) => Math.Abs(value);
        public static float Min(float a, float b) => a < b ? a : b;
        public static int Min(int a, int b) => Math.Min(a, b);
        public static float Max(float a, float b) => a > b ? a : b;
        public static int Max(int a, int b) => Math.Max(a, b);
        public static float Clamp(float value, float min, float max) => value < min ? min : Min(max, value);
        public static int Clamp(int value, int min, int max) => value < min ? min : Min(max, value);
        public static float Clamp01(float value) => Clamp(value, 0f, 1f);
        public static float Lerp(float a, float b, float t) => a + (Clamp01(t) * (b - a));
        public static float Sqrt(float f) => (float)Math.Sqrt(f);
        public static float Pow(float f, float p) => (float)Math.Pow(f, p);
        public static int RoundToInt(float f) => (int)Math.Round(f);
        public static int FloorToInt(float f) => (int)Math.Floor(f);
        public static int CeilToInt(float f) => (int)Math.Ceiling(f);

        public static float PerlinNoise(float x, float y) => throw new StandIn.DeclaredOnlyException();

        public static float GammaToLinearSpace(float value) =>
            value <= 0.04045f ? value / 12.92f : Pow((value + 0.055f) / 1.055f, 2.4f);

        public static float LinearToGammaSpace(float value) =>
            value <= 0.0031308f ? value * 12.92f : (1.055f * Pow(value, 1f / 2.4f)) - 0.055f;
    }
}
