#nullable enable
using System;

namespace UnityMcpNative.Tools
{
    /// <summary>Checks the limits that Unity's Inspectors enforce with sliders and lists, and that its API and serialized data do not.</summary>
    internal static class Ranges
    {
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
