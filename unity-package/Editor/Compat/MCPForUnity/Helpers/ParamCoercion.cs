#nullable enable
using System;
using System.Globalization;
using Newtonsoft.Json.Linq;
using UnityMcpNative;

namespace MCPForUnity.Editor.Helpers
{
    /// <summary>Converts values that may have been sent as text. Each method returns the default if the value cannot be converted.</summary>
    public static class ParamCoercion
    {
        public static int CoerceInt(JToken? token, int defaultValue) => CoerceIntNullable(token) ?? defaultValue;

        /// <summary>The fractional part of a number is dropped.</summary>
        public static int? CoerceIntNullable(JToken? token) => WholeNumber(token, int.MinValue, int.MaxValue) is { } number ? (int)number : null;

        public static long CoerceLong(JToken? token, long defaultValue) => WholeNumber(token, long.MinValue, long.MaxValue) ?? defaultValue;

        public static float CoerceFloat(JToken? token, float defaultValue) => CoerceFloatNullable(token) ?? defaultValue;

        public static float? CoerceFloatNullable(JToken? token) =>
            float.TryParse(CoerceString(token), NumberStyles.Float, CultureInfo.InvariantCulture, out float number) ? number : null;

        public static bool CoerceBool(JToken? token, bool defaultValue) => CoerceBoolNullable(token) ?? defaultValue;

        public static bool? CoerceBoolNullable(JToken? token) => CoerceString(token)?.Trim().ToUpperInvariant() switch
        {
            "TRUE" or "1" or "YES" or "ON" => true,
            "FALSE" or "0" or "NO" or "OFF" => false,
            _ => null,
        };

        /// <summary>An array or an object is returned as its JSON.</summary>
        public static string? CoerceString(JToken? token, string? defaultValue = null) => token switch
        {
            null or JValue { Value: null } => defaultValue,
            JValue plain => plain.ToString(CultureInfo.InvariantCulture),
            _ => Json.Write(token),
        };

        /// <summary>Accepts a member's name in any letter case, or its number.</summary>
        public static T CoerceEnum<T>(JToken? token, T defaultValue) where T : struct, Enum =>
            Enum.TryParse(CoerceString(token), ignoreCase: true, out T value) ? value : defaultValue;

        public static bool IsNumericToken(JToken? token) => token?.Type is JTokenType.Integer or JTokenType.Float;

        /// <summary>Converts a name with spaces, hyphens or underscores, such as "Use Gravity", to camelCase.</summary>
        public static string NormalizePropertyName(string input)
        {
            string name = string.IsNullOrEmpty(input) ? input : StringCaseUtility.ToCamelCase(input.Trim().Replace(' ', '_').Replace('-', '_'));
            return string.IsNullOrEmpty(name) ? name : char.ToLowerInvariant(name[0]) + name.Substring(1);
        }

        private static long? WholeNumber(JToken? token, long min, long max) =>
            decimal.TryParse(CoerceString(token), NumberStyles.Float, CultureInfo.InvariantCulture, out decimal number) && number >= min && number <= max
                ? (long)number
                : null;
    }
}
