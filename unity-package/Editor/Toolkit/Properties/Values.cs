#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityMcpNative
{
    /// <summary>Turns JSON into C# values. An ambiguous value is refused, with an error that names the argument and gives an example.</summary>
    internal static partial class Values
    {
        /// <summary>This is float.MaxValue as it is printed, which is slightly larger than its exact value.</summary>
        private const double MaxFloat = 3.4028235e38;

        /// <param name="current">Supplies the parts that an object such as <c>{"y": 2}</c> leaves out.</param>
        public static object? To(Type type, JToken value, string argument, object? current = null)
        {
            if (typeof(Object).IsAssignableFrom(type))
                return Reference(value, type, argument);
            if (Nullable.GetUnderlyingType(type) is { } inner)
                return IsNull(value) ? null : To(inner, value, argument, current);
            if (type.IsEnum)
                return EnumValue(type, value, argument);
            if (type.IsPrimitive || type == typeof(string))
                return Scalar(type, value, argument);
            if (Tuples.TryGetValue(type, out NumberTuple tuple))
                return tuple.Parse(value, argument, current);
            if (Parsers.TryGetValue(type, out Func<JToken, string, object?, object> parse))
                return parse(value, argument, current);
            return Members.ItemTypeOf(type) is { } item ? List(type, item, value, argument) : Composite(type, value, argument, current);
        }

        public static T To<T>(JToken value, string argument) => (T)To(typeof(T), value, argument)!;

        /// <summary>Returns true if the type has its own JSON form, and is not just written as an object of its members.</summary>
        public static bool IsKnown(Type type) => type.IsPrimitive || type.IsEnum || type == typeof(string)
            || typeof(Object).IsAssignableFrom(type) || Tuples.ContainsKey(type) || Parsers.ContainsKey(type);

        /// <summary>Reads an argument that is an object, or a string that holds the JSON of one.</summary>
        public static JObject Map(JToken value, string argument) =>
            Unquoted(value) as JObject ?? throw Invalid(argument, value, "an object, such as {\"name\": value}");

        /// <summary>Reads an object whose keys come from a fixed set. They are accepted in any spelling, and returned in the given one.</summary>
        public static JObject Fields(JToken value, string argument, params string[] keys)
        {
            var spelled = new JObject();
            foreach (JProperty part in new DescriptionKeys(Map(value, argument), argument).TakeAll(_ => true))
                spelled[Names.Match(part.Name, keys) ?? throw Invalid(argument, value, $"an object with some of {string.Join(", ", keys)}")] = part.Value;
            return spelled;
        }

        public static JArray Items(JToken value, string argument) => Unquoted(value) as JArray ?? throw Invalid(argument, value, "a list, such as [1, 2] or []");

        /// <summary>Reads a list of strings, or a single string.</summary>
        public static List<string> Strings(JToken value, string argument) =>
            Unquoted(value) is JArray items ? To<List<string>>(items, argument) : new List<string> { To<string>(value, argument) };

        /// <summary>Use this only for values that cannot be strings. A client that must send every value as text sends null as "null".</summary>
        public static bool IsNull(JToken value) => value.Type == JTokenType.Null || (value.Type == JTokenType.String && (string?)value == "null");

        /// <summary>Parses JSON inside a string, because some clients send every list and object as text.</summary>
        public static JToken Unquoted(JToken value)
        {
            try
            {
                return value.Type == JTokenType.String && Regex.IsMatch((string)value!, @"^\s*[\[{]") ? Json.Parse((string)value!) : value;
            }
            catch (JsonException)
            {
                return value;
            }
        }

        public static ToolException Invalid(string argument, JToken value, string wanted)
        {
            string given = Json.Write(value);
            return new ToolException("invalid_value", $"'{argument}' takes {wanted}, not {Texts.Shortened(given, 100)}.");
        }

        /// <summary>Returns null for a value of unbounded size, or one that has no JSON form of its own.</summary>
        public static JToken? Show(object? value) => value switch
        {
            Object reference => Resolver.Describe(reference),
            null => JValue.CreateNull(),
            bool flag => flag,
            char letter => char.IsSurrogate(letter) ? new JValue((long)letter) : new JValue(letter.ToString()),
            float number => Number(number),
            double number => double.IsFinite(number) ? new JValue(number) : new JValue(number.ToString(CultureInfo.InvariantCulture)),
            Enum member when IsUnmarkedFlags(member.GetType()) && !Enum.IsDefined(member.GetType(), member) && NamesOfBits(member) is { } names => names,
            Enum member => member.ToString() == member.ToString("D") ? Whole(Convert.ToDecimal(member, CultureInfo.InvariantCulture)) : new JValue(member.ToString()),
            sbyte or byte or short or ushort or int or uint or long or ulong => Whole(Convert.ToDecimal(value, CultureInfo.InvariantCulture)),
            LayerMask mask => mask.value,
            Hash128 hash => hash.ToString(),
            _ => ShowShape(value) ?? ShowKeyed(value),
        };

        /// <summary>Converts through the number's shortest text, so that 0.1 is not shown as 0.10000000149.</summary>
        private static JToken Number(float number) =>
            Show(float.IsFinite(number) ? double.Parse(number.ToString("R", CultureInfo.InvariantCulture), CultureInfo.InvariantCulture) : (double)number)!;

        /// <summary>Writes a number above 2^53 as a string, because JavaScript clients would round it.</summary>
        private static JValue Whole(decimal number) => Math.Abs(number) <= 1L << 53 ? new JValue((long)number) : new JValue(number.ToString(CultureInfo.InvariantCulture));

        private static string? Text(JToken value) => value is JValue ? ParamCoercion.CoerceString(value) : null;

        private static Object? Reference(JToken value, Type type, string argument)
        {
            try
            {
                return IsNull(value) ? null : Resolver.Reference(Unquoted(value), type);
            }
            catch (ToolException failure)
            {
                throw new ToolException(failure.Code, $"'{argument}': {failure.Message}", failure.Details);
            }
        }

        private static object Scalar(Type type, JToken value, string argument) => Type.GetTypeCode(type) switch
        {
            TypeCode.String => value.Type == JTokenType.Boolean ? Json.Write(value) : Text(value) ?? throw Invalid(argument, value, "text (\"\" for none)"),
            TypeCode.Boolean => ParamCoercion.CoerceBoolNullable(value) ?? throw Invalid(argument, value, "true or false"),
            TypeCode.Char => value.Type == JTokenType.Integer ? (char)(ushort)Integer(typeof(ushort), value, argument)
                : Text(value) is { Length: 1 } letter ? letter[0] : throw Invalid(argument, value, "one character"),
            TypeCode.Single => (float)Real(value, argument, MaxFloat),
            TypeCode.Double => Real(value, argument, double.MaxValue),
            TypeCode.Object => throw Unsupported(type, argument),
            _ => Integer(type, value, argument),
        };

        private static double Real(JToken value, string argument, double max) => Text(value) switch
        {
            "Infinity" => double.PositiveInfinity,
            "-Infinity" => double.NegativeInfinity,
            _ when value.Type == JTokenType.Float && Math.Abs((double)value) <= max => (double)value,
            var text when double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out double number) && Math.Abs(number) <= max => number,
            _ => throw Invalid(argument, value, "a number"),
        };

        private static object Integer(Type type, JToken value, string argument)
        {
            decimal Limit(string name) => Convert.ToDecimal(type.GetField(name)!.GetValue(null), CultureInfo.InvariantCulture);
            (decimal min, decimal max) = (Limit(nameof(int.MinValue)), Limit(nameof(int.MaxValue)));

            // A large floating-point number has already been rounded, so it may not be the number that the caller meant.
            bool isExact = value.Type != JTokenType.Float || Math.Abs((double)value) < 1e15;
            return isExact && decimal.TryParse(Text(value), NumberStyles.Float, CultureInfo.InvariantCulture, out decimal number) && number % 1 == 0 && number >= min && number <= max
                ? Convert.ChangeType(number, type, CultureInfo.InvariantCulture)
                : throw Invalid(argument, value, FormattableString.Invariant($"a whole number from {min} to {max}"));
        }

        private static object EnumValue(Type type, JToken value, string argument)
        {
            bool isMarked = type.IsDefined(typeof(FlagsAttribute), inherit: false);
            bool isFlags = isMarked || IsUnmarkedFlags(type);
            string[] names = Enum.GetNames(type);
            ToolException Refusal() => Invalid(argument, value, $"{(isFlags ? "a list out" : "one")} of {string.Join(", ", names.Take(60))}{(names.Length > 60 ? ", …" : "")}");

            if (decimal.TryParse(Text(value), NumberStyles.Float, CultureInfo.InvariantCulture, out _))
            {
                object numbered = Enum.ToObject(type, Integer(Enum.GetUnderlyingType(type), value, argument));
                return isMarked || Enum.IsDefined(type, numbered) || (isFlags && NamesOfBits((Enum)numbered) != null) ? numbered : throw Refusal();
            }

            List<string> chosen = Words(value).Select(word => Names.Match(word, names) ?? throw Refusal()).ToList();
            if (value.Type == JTokenType.Null || (!isFlags && chosen.Count != 1))
                throw Refusal();
            return chosen.Count == 0 ? Enum.ToObject(type, 0) : Enum.Parse(type, string.Join(",", chosen));
        }

        /// <summary>Unity intends this enum's values to be combined, but did not mark it with [Flags].</summary>
        private static bool IsUnmarkedFlags(Type type) => type.FullName == "UnityEngine.RigidbodyConstraints";

        /// <summary>Returns null if one of the bits has no name.</summary>
        private static string? NamesOfBits(Enum value)
        {
            int bits = Convert.ToInt32(value, CultureInfo.InvariantCulture);
            List<string?> names = Enumerable.Range(0, 32).Where(bit => ((bits >> bit) & 1) == 1).Select(bit => (string?)Enum.GetName(value.GetType(), 1 << bit)).ToList();
            return names.Contains(null) ? null : string.Join(", ", names);
        }

        private static IEnumerable<string> Words(JToken value) =>
            Unquoted(value) is JArray items ? items.Select(item => Text(item) ?? "") : (Text(value) ?? "").Split(',', '|').Select(word => word.Trim());

        private static LayerMask Layers(JToken value, string argument)
        {
            if (long.TryParse(Text(value), NumberStyles.Integer, CultureInfo.InvariantCulture, out long bits) && bits >= int.MinValue && bits <= uint.MaxValue)
                return unchecked((int)bits);

            return Words(value).Aggregate(0, (mask, name) => mask | name switch
            {
                _ when name.Length > 0 && LayerMask.NameToLayer(name) is >= 0 and var layer => 1 << layer,
                "Everything" => -1,
                "Nothing" => 0,
                _ => throw Invalid(argument, value, "a bit mask, or a list out of " + string.Join(", ", Enumerable.Range(0, 32).Select(LayerMask.LayerToName).Where(each => each.Length > 0))),
            });
        }

        private static Hash128 Hash(JToken value, string argument) =>
            Text(value) is { } text && Regex.IsMatch(text, @"^[0-9a-fA-F]{32}\z") ? Hash128.Parse(text) : throw Invalid(argument, value, "32 hexadecimal digits");

        private static object List(Type type, Type itemType, JToken value, string argument)
        {
            JArray items = Items(value, argument);
            var array = Array.CreateInstance(itemType, items.Count);
            for (int index = 0; index < items.Count; index++)
                array.SetValue(To(itemType, items[index], $"{argument}[{index}]"), index);
            return type.IsArray ? array : (IList)Activator.CreateInstance(type, array)!;
        }

        /// <summary>
        /// Builds a new value from its members, or else through an implicit conversion, such as from a number
        /// to a particle system's MinMaxCurve.
        /// </summary>
        private static object? Composite(Type type, JToken value, string argument, object? current)
        {
            if (IsNull(value) && !type.IsValueType)
                return null;

            bool canMake = type.IsValueType || (!type.IsAbstract && type.GetConstructor(Type.EmptyTypes) != null);
            if (canMake && Unquoted(value) is JObject parts && parts.Properties().All(part => Members.Find(type, part.Name) is { } member && Members.CanWrite(member)))
            {
                object made = (type.IsValueType ? current : null) ?? Activator.CreateInstance(type)!;
                foreach (JProperty part in parts.Properties())
                {
                    MemberInfo member = Members.Find(type, part.Name)!;
                    Members.Set(member, made, To(Members.TypeOf(member), part.Value, $"{argument}.{part.Name}"));
                }

                return made;
            }

            foreach (MethodInfo conversion in type.GetMethods(BindingFlags.Public | BindingFlags.Static).Where(method => method.Name == "op_Implicit" && method.ReturnType == type))
            {
                Type from = conversion.GetParameters()[0].ParameterType;
                try
                {
                    if (IsKnown(from))
                        return conversion.Invoke(null, new[] { To(from, value, argument) });
                }
                catch (ToolException)
                {
                    // Another conversion may fit.
                }
            }

            string writable = string.Join(", ", Members.Of(type).Where(Members.CanWrite).Select(member => member.Name).Take(40));
            throw canMake && writable.Length > 0 ? Invalid(argument, value, $"an object with some of {writable}") : Unsupported(type, argument);
        }

        private static ToolException Unsupported(Type type, string argument) =>
            new ToolException("unsupported_type", $"'{argument}' is a {type.Name}, which JSON cannot describe. Set it from a script.");
    }
}
