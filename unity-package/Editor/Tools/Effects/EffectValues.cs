#nullable enable
using System;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEngine;
using static UnityEngine.ParticleSystem;
using Object = UnityEngine.Object;

namespace UnityMcpNative.Tools
{
    /// <summary>Converts between this tool's short forms of curves, gradients and particle values, and the full forms that <see cref="Values"/> reads.</summary>
    internal static class EffectValues
    {
        private static readonly string[] CurveKeys = { "keys", "start", "end", "preWrapMode", "postWrapMode" };
        private static readonly string[] GradientKeys = { "startColor", "endColor", "startAlpha", "endAlpha", "colorKeys", "alphaKeys", "mode" };

        public static T To<T>(JToken value, string argument) => Values.To<T>(Expand(typeof(T), value, argument), argument);

        public static JToken Expand(Type type, JToken value, string argument) =>
            type == typeof(AnimationCurve) ? Curve(Values.Unquoted(value), argument)
            : type == typeof(Gradient) ? Gradient(Values.Unquoted(value), argument)
            : type == typeof(MinMaxCurve) ? ParticleNumber(Values.Unquoted(value), argument)
            : type == typeof(MinMaxGradient) ? ParticleColor(Values.Unquoted(value), argument)
            : value;

        /// <summary>Gives a value in a form that can be sent back.</summary>
        public static JToken Show(object? value, string path)
        {
            JObject InMode(string mode, params (string Key, object? Part)[] parts) =>
                new JObject(parts.Select(each => new JProperty(each.Key, Show(each.Part, $"{path}.{each.Key}"))).Prepend(new JProperty("mode", mode)));

            return value switch
            {
                Object asset => asset == null ? JValue.CreateNull() : new JValue(Resolver.Shortened(asset.name)),
                MinMaxCurve { mode: ParticleSystemCurveMode.Constant } number => Show(number.constant, path),
                MinMaxCurve { mode: ParticleSystemCurveMode.TwoConstants } number => InMode("two_constants", ("min", number.constantMin), ("max", number.constantMax)),
                MinMaxCurve { mode: ParticleSystemCurveMode.Curve } number => InMode("curve", ("multiplier", number.curveMultiplier), ("curve", number.curve)),
                MinMaxCurve number => InMode("two_curves", ("multiplier", number.curveMultiplier), ("curveMin", number.curveMin), ("curveMax", number.curveMax)),
                MinMaxGradient { mode: ParticleSystemGradientMode.Color } color => Show(color.color, path),
                MinMaxGradient { mode: ParticleSystemGradientMode.TwoColors } color => InMode("two_colors", ("colorMin", color.colorMin), ("colorMax", color.colorMax)),
                MinMaxGradient { mode: ParticleSystemGradientMode.TwoGradients } color => InMode("two_gradients", ("gradientMin", color.gradientMin), ("gradientMax", color.gradientMax)),
                MinMaxGradient color => InMode(color.mode == ParticleSystemGradientMode.Gradient ? "gradient" : "random_color", ("gradient", color.gradient)),
                _ => PropertyReader.Summary().Show(value, path, 0),
            };
        }

        private static JToken Curve(JToken value, string argument)
        {
            if (value is JArray)
                return value;

            JObject parts = value is JObject ? Values.Fields(value, argument, CurveKeys) : new JObject { ["start"] = value, ["end"] = value };
            if (parts.ContainsKey("keys"))
                return parts;
            if (parts.Count != 2 || parts["start"] is not { } first || parts["end"] is not { } last)
                throw Values.Invalid(argument, value, "a number, {start, end} or {keys}");

            // Both keys get the slope between them, so that the curve is a straight line.
            float slope = Values.To<float>(last, argument) - Values.To<float>(first, argument);
            return new JArray(new[] { first, last }.Select((height, time) => new JObject { ["time"] = time, ["value"] = height, ["inTangent"] = slope, ["outTangent"] = slope }));
        }

        private static JObject Gradient(JToken value, string argument)
        {
            JObject parts = Values.Fields(value, argument, GradientKeys);
            if (parts.ContainsKey("colorKeys") || parts.ContainsKey("alphaKeys"))
                return parts;
            if (parts.Count == 0)
                throw Values.Invalid(argument, value, "{startColor, endColor} or {colorKeys, alphaKeys}");

            (JArray colors, JArray alphas) = (new JArray(), new JArray());
            foreach (string end in new[] { "start", "end" })
            {
                JToken color = parts[end + "Color"] ?? parts["startColor"] ?? parts["endColor"] ?? "#FFFFFF";
                alphas.Add(new JObject { ["alpha"] = parts[end + "Alpha"] ?? Values.Color(color, $"{argument}.{end}Color").a, ["time"] = alphas.Count });
                colors.Add(new JObject { ["color"] = color, ["time"] = colors.Count });
            }

            return new JObject { ["colorKeys"] = colors, ["alphaKeys"] = alphas, ["mode"] = parts["mode"] ?? nameof(GradientMode.Blend) };
        }

        private static JObject ParticleNumber(JToken value, string argument)
        {
            if (value is JArray)
                throw Values.Invalid(argument, value, "a number, {min, max}, {start, end} or {keys}");

            JObject parts = value is JObject
                ? Values.Fields(value, argument, CurveKeys.Concat(new[] { "mode", "value", "min", "max", "multiplier", "curve", "curveMin", "curveMax" }).ToArray())
                : new JObject { ["value"] = Values.To<float>(value, argument) };
            ParticleSystemCurveMode mode = Take(parts, "mode") is { } named ? Values.To<ParticleSystemCurveMode>(named, argument + ".mode")
                : parts.ContainsKey("value") ? ParticleSystemCurveMode.Constant
                : parts.ContainsKey("min") || parts.ContainsKey("max") ? ParticleSystemCurveMode.TwoConstants
                : parts.ContainsKey("curveMin") ? ParticleSystemCurveMode.TwoCurves
                : ParticleSystemCurveMode.Curve;
            if (mode is ParticleSystemCurveMode.Constant)
                return Full(mode, parts, argument, typeof(float), ("value", "constant"));
            if (mode is ParticleSystemCurveMode.TwoConstants)
                return Full(mode, parts, argument, typeof(float), ("min", "constantMin"), ("max", "constantMax"));

            JToken multiplier = Take(parts, "multiplier") ?? 1;
            JObject full = mode is ParticleSystemCurveMode.TwoCurves
                ? Full(mode, parts, argument, typeof(AnimationCurve), ("curveMin", "curveMin"), ("curveMax", "curveMax"))
                : Full(mode, Under("curve", parts), argument, typeof(AnimationCurve), ("curve", "curve"));
            full["curveMultiplier"] = multiplier;
            return full;
        }

        private static JObject ParticleColor(JToken value, string argument)
        {
            JObject parts = value is JObject given && !given.ContainsKey("r")
                ? Values.Fields(value, argument, GradientKeys.Concat(new[] { "color", "colorMin", "colorMax", "gradient", "gradientMin", "gradientMax" }).ToArray())
                : new JObject { ["color"] = value };
            ParticleSystemGradientMode mode = Take(parts, "mode") is { } named ? Values.To<ParticleSystemGradientMode>(named, argument + ".mode")
                : parts.ContainsKey("color") ? ParticleSystemGradientMode.Color
                : parts.ContainsKey("colorMin") || parts.ContainsKey("colorMax") ? ParticleSystemGradientMode.TwoColors
                : parts.ContainsKey("gradientMin") ? ParticleSystemGradientMode.TwoGradients
                : ParticleSystemGradientMode.Gradient;
            return mode switch
            {
                ParticleSystemGradientMode.Color => Full(mode, parts, argument, typeof(Color), ("color", "color")),
                ParticleSystemGradientMode.TwoColors => Full(mode, parts, argument, typeof(Color), ("colorMin", "colorMin"), ("colorMax", "colorMax")),
                ParticleSystemGradientMode.TwoGradients => Full(mode, parts, argument, typeof(Gradient), ("gradientMin", "gradientMin"), ("gradientMax", "gradientMax")),
                _ => Full(mode, Under("gradient", parts), argument, typeof(Gradient), ("gradient", "gradient")),
            };
        }

        /// <summary>Requires exactly the keys that the mode uses, and gives their values under the names of Unity's members.</summary>
        private static JObject Full(Enum mode, JObject parts, string argument, Type partType, params (string Key, string Member)[] used)
        {
            if (parts.Count != used.Length || !used.All(each => parts.ContainsKey(each.Key)))
                throw Values.Invalid(argument, parts, $"{string.Join(" and ", used.Select(each => each.Key))} in the mode {mode}");
            return new JObject(used.Select(each => new JProperty(each.Member, Expand(partType, parts[each.Key]!, argument))).Prepend(new JProperty("mode", mode.ToString())));
        }

        /// <summary>The keys of a single curve or gradient may stand beside <c>mode</c>, or under a key of their own.</summary>
        private static JObject Under(string key, JObject parts) => parts.ContainsKey(key) ? parts : new JObject { [key] = parts };

        private static JToken? Take(JObject parts, string key) => parts.TryGetValue(key, out JToken? value) && parts.Remove(key) ? value : null;
    }
}
