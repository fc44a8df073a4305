#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Tools
{
    /// <summary>A group of optional arguments, each of which sets the member of the same name.</summary>
    [ToolParameterGroup]
    internal abstract class EffectSettings
    {
        public static IEnumerable<string> NamesOf<T>() where T : EffectSettings => Declared(typeof(T)).Select(property => property.Name);

        /// <summary>Returns the arguments that the caller gave, in the order of their declaration, and then the rest of <c>properties</c>.</summary>
        public static JObject Given(JToken? properties, params EffectSettings[] groups)
        {
            var given = new JObject();
            foreach (EffectSettings group in groups)
            {
                foreach (PropertyInfo property in Declared(group.GetType()))
                {
                    if (property.GetValue(group) is { } value)
                        given[property.Name] = value as JToken ?? Values.Show(value) ?? new JValue(value);
                }
            }

            foreach (JProperty other in (properties == null ? new JObject() : Values.Map(properties, nameof(properties))).Properties())
                given[other.Name] = other.Value;
            return given;
        }

        /// <summary>Works like <see cref="Given"/>, but refuses a call that sets nothing.</summary>
        public static JObject AtLeastOne(JToken? properties, params EffectSettings[] groups) => Given(properties, groups) is { Count: > 0 } given
            ? given
            : throw Refusals.Invalid($"There is nothing to set. Give some of: {string.Join(", ", groups.SelectMany(group => Declared(group.GetType())).Select(property => property.Name))}.");

        private static IEnumerable<PropertyInfo> Declared(Type group) => group.GetProperties().OrderBy(property => property.MetadataToken);
    }

    [AttributeUsage(AttributeTargets.Property)]
    internal sealed class EffectSettingAttribute : ToolParameterAttribute
    {
        public EffectSettingAttribute(string description = "") : base(description) => Required = false;
    }
}
