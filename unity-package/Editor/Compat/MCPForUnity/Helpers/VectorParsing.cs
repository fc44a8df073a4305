#nullable enable
using System;
using System.Linq;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace MCPForUnity.Editor.Helpers
{
    /// <summary>Reads a value from an array of its parts, or from an object that names them. Anything else gives null.</summary>
    public static class VectorParsing
    {
        public static Vector2? ParseVector2(JToken? token) => Numbers(token, "x", "y") is { } at ? new Vector2(at[0], at[1]) : null;

        public static Vector3? ParseVector3(JToken? token) => Numbers(token, "x", "y", "z") is { } at ? new Vector3(at[0], at[1], at[2]) : null;

        public static Vector4? ParseVector4(JToken? token) => Numbers(token, "x", "y", "z", "w") is { } at ? new Vector4(at[0], at[1], at[2], at[3]) : null;

        public static Color? ParseColor(JToken? token) =>
            Numbers(token, "r", "g", "b") is { } at ? new Color(at[0], at[1], at[2], Numbers(token, "r", "g", "b", "a")?[3] ?? 1) : null;

        public static Rect? ParseRect(JToken? token) => Numbers(token, "x", "y", "width", "height") is { } at ? new Rect(at[0], at[1], at[2], at[3]) : null;

        public static Bounds? ParseBounds(JToken? token) =>
            token is JObject && ParseVector3(token["center"]) is { } center && ParseVector3(token["size"]) is { } size ? new Bounds(center, size) : null;

        /// <summary>Four numbers are the quaternion's own. Three are Euler angles in degrees, if <paramref name="asEulerAngles"/> allows that.</summary>
        public static Quaternion? ParseQuaternion(JToken? token, bool asEulerAngles = true) =>
            ParseVector4(token) is { } own ? new Quaternion(own.x, own.y, own.z, own.w)
            : asEulerAngles && ParseVector3(token) is { } angles ? Quaternion.Euler(angles)
            : null;

        /// <summary>Takes <c>{startColor, endColor, startAlpha, endAlpha}</c> or <c>{colorKeys: [{color, time}], alphaKeys: [{alpha, time}]}</c>.</summary>
        public static Gradient? ParseGradient(JToken? token)
        {
            if (token is not JObject given)
                return null;
            if (ParseColor(given["startColor"]) is { } start)
            {
                Color end = ParseColor(given["endColor"]) ?? start;
                return new Gradient
                {
                    colorKeys = new[] { new GradientColorKey(start, 0), new GradientColorKey(end, 1) },
                    alphaKeys = new[] { new GradientAlphaKey(Number(given, "startAlpha", start.a), 0), new GradientAlphaKey(Number(given, "endAlpha", end.a), 1) },
                };
            }

            GradientColorKey[] colors = Keys(given["colorKeys"], key => new GradientColorKey(ParseColorOrDefault(key["color"]), Number(key, "time")));
            GradientAlphaKey[] alphas = Keys(given["alphaKeys"], key => new GradientAlphaKey(Number(key, "alpha", 1), Number(key, "time")));
            return colors.Length == 0 ? null : new Gradient { colorKeys = colors, alphaKeys = alphas.Length > 0 ? alphas : new[] { new GradientAlphaKey(1, 0), new GradientAlphaKey(1, 1) } };
        }

        /// <summary>Takes a number, <c>{start, end}</c> or <c>{keys: [{time, value, inTangent, outTangent}]}</c>.</summary>
        public static AnimationCurve? ParseAnimationCurve(JToken? token)
        {
            if (ParamCoercion.CoerceFloatNullable(token) is { } constant)
                return Line(constant, constant);
            if (token is not JObject given)
                return null;
            if (Numbers(given, "start", "end") is { } ends)
                return Line(ends[0], ends[1]);

            Keyframe[] keys = Keys(given["keys"], key => new Keyframe(Number(key, "time"), Number(key, "value")) { inTangent = Number(key, "inTangent"), outTangent = Number(key, "outTangent") });
            return keys.Length > 0 ? new AnimationCurve(keys) : null;
        }

        public static Vector3 ParseVector3OrDefault(JToken? token, Vector3 defaultValue = default) => ParseVector3(token) ?? defaultValue;

        public static Vector4 ParseVector4OrDefault(JToken? token, Vector4 defaultValue = default) => ParseVector4(token) ?? defaultValue;

        /// <summary>The default is white unless one is given.</summary>
        public static Color ParseColorOrDefault(JToken? token, Color? defaultValue = null) => ParseColor(token) ?? defaultValue ?? new Color(1, 1, 1, 1);

        public static Gradient ParseGradientOrDefault(JToken? token) => ParseGradient(token) ?? new Gradient();

        public static AnimationCurve ParseAnimationCurveOrDefault(JToken? token, float defaultValue = 1) => ParseAnimationCurve(token) ?? Line(defaultValue, defaultValue);

        private static AnimationCurve Line(float start, float end) =>
            new AnimationCurve(new Keyframe(0, start) { outTangent = end - start }, new Keyframe(1, end) { inTangent = end - start });

        private static float Number(JObject owner, string name, float fallback = 0) => ParamCoercion.CoerceFloat(owner[name], fallback);

        private static T[] Keys<T>(JToken? list, Func<JObject, T> read) => (list as JArray ?? new JArray()).OfType<JObject>().Select(read).ToArray();

        private static float[]? Numbers(JToken? token, params string[] names)
        {
            float[] numbers = names
                .Select((name, index) => token is JArray list ? list.ElementAtOrDefault(index) : (token as JObject)?[name])
                .Select(ParamCoercion.CoerceFloatNullable)
                .OfType<float>()
                .ToArray();
            return numbers.Length == names.Length ? numbers : null;
        }
    }
}
