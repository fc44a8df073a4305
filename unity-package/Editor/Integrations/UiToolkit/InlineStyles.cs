#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using MCPForUnity.Editor.Helpers;
using Newtonsoft.Json.Linq;
using UnityEngine;
using UnityEngine.UIElements;

namespace UnityMcpNative.UiToolkit
{
    /// <summary>Sets any property of <see cref="IStyle"/> that is a length, a number, a colour or a choice.</summary>
    internal static class InlineStyles
    {
        private static readonly string[] Sides = { "Left", "Top", "Right", "Bottom" };

        private static readonly Dictionary<string, IEnumerable<string>> Shorthands = new Dictionary<string, IEnumerable<string>>
        {
            ["margin"] = Sides.Select(side => "margin" + side),
            ["padding"] = Sides.Select(side => "padding" + side),
            ["borderWidth"] = Sides.Select(side => $"border{side}Width"),
            ["borderColor"] = Sides.Select(side => $"border{side}Color"),
            ["borderRadius"] = new[] { "TopLeft", "TopRight", "BottomLeft", "BottomRight" }.Select(corner => $"border{corner}Radius"),
        };

        /// <summary>Checks the name and the value, and returns what sets them. The name may be spelled as in USS or as in C#.</summary>
        public static Action Setter(IStyle style, string name, JToken value)
        {
            Dictionary<string, PropertyInfo> properties = typeof(IStyle).GetProperties().Where(each => each.CanWrite).ToDictionary(each => each.Name);
            List<string> known = properties.Keys.Concat(Shorthands.Keys).ToList();
            string match = Names.Match(name.Replace("-", ""), known)
                ?? throw new ToolException("not_found", $"There is no style '{Resolver.Shortened(name)}'.{Suggestions.Offer(Suggestions.Nearest(name.Replace("-", ""), known))}");

            List<PropertyInfo> chosen = (Shorthands.TryGetValue(match, out IEnumerable<string> parts) ? parts : new[] { match }).Select(each => properties[each]).ToList();
            object converted = Activator.CreateInstance(chosen[0].PropertyType, Parse(chosen[0].PropertyType, value, $"style.{name}"));
            return () => chosen.ForEach(property => property.SetValue(style, converted));
        }

        /// <summary>Returns the argument for the constructor of the style's type.</summary>
        private static object Parse(Type type, JToken value, string argument)
        {
            Type? held = type.GetProperty("value")?.PropertyType;
            string? word = value.Type == JTokenType.String ? ((string)value!).Trim().ToLowerInvariant() : null;
            if (held == null || !(held.IsEnum || held.IsPrimitive || held == typeof(Color) || held == typeof(Length)))
                throw new ToolException("unsupported_type", $"'{argument}' is not a length, number, colour or choice, so it cannot be set here. Put it into a USS file.");
            if (Values.IsNull(value))
                return StyleKeyword.Null;
            if (word == "initial")
                return StyleKeyword.Initial;
            if (held.IsEnum)
                return Values.To(held, word?.Replace("-", "") ?? value, argument)!;
            if (held == typeof(Color))
                return Values.Color(value, argument);
            if (held == typeof(Length) && word is "auto" or "none")
                return word == "auto" ? StyleKeyword.Auto : StyleKeyword.None;

            bool isPercent = held == typeof(Length) && word != null && word.EndsWith('%');
            JToken number = isPercent ? word!.TrimEnd('%') : word != null && word.EndsWith("px", StringComparison.Ordinal) ? word.Substring(0, word.Length - 2) : value;
            return held == typeof(Length) ? new Length(Values.To<float>(number, argument), isPercent ? LengthUnit.Percent : LengthUnit.Pixel) : Values.To(held, number, argument)!;
        }
    }
}
