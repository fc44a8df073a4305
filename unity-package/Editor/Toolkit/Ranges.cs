#nullable enable
using System;

namespace UnityMcpNative
{
    /// <summary>Checks the limits that Unity's Inspectors enforce with sliders and lists, and that its API and serialized data do not.</summary>
    internal static class Ranges
    {
        /// <summary>Returns the number, unless it is out of range or not finite.</summary>
        public static float Within(float value, string argument, float min = float.MinValue, float max = float.MaxValue) => value >= min && value <= max ? value
            : throw Values.Invalid(argument, Values.Show(value)!, "a finite number" + (min > float.MinValue ? $" from {Json.Write(min)}" : "") + (max < float.MaxValue ? $" to {Json.Write(max)}" : ""));

        public static int Within(int value, string argument, int min, int max) =>
            value >= min && value <= max ? value : throw Values.Invalid(argument, value, $"a whole number from {min} to {max}");

        /// <summary>A value that was not given passes.</summary>
        public static void Require(string argument, float? value, float min, float max = float.PositiveInfinity)
        {
            if (value is null || (value >= min && value <= max))
                return;

            FormattableString wanted = float.IsPositiveInfinity(max) ? (FormattableString)$"at least {min}" : $"from {min} to {max}";
            throw Refusals.Invalid(FormattableString.Invariant($"{argument} must be {wanted}, not {value}."));
        }

        public static void RequireCubemapSize(int? resolution)
        {
            if (resolution is { } pixels && (pixels is < 16 or > 2048 || (pixels & (pixels - 1)) != 0))
                throw Refusals.Invalid("resolution must be a power of two from 16 to 2048.");
        }
    }
}
