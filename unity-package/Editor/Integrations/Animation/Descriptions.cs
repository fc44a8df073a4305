#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Animations
{
    /// <summary>
    /// Reads the parts of a whole clip or controller. A part is read into the class that holds the arguments of the action
    /// which adds one such part, so both take the same keys and have the same defaults.
    /// </summary>
    internal static class Descriptions
    {
        private const int MaxItems = 500;

        /// <summary>Inside a list, it is clear what a name or a type belongs to.</summary>
        private static readonly Dictionary<string, string> ShortKeys = new Dictionary<string, string>
        {
            ["state_name"] = "name",
            ["layer_name"] = "name",
            ["parameter_name"] = "name",
            ["parameter_type"] = "type",
            ["blend_type"] = "type",
            ["blend_parameter"] = "parameter",
            ["blend_parameter_x"] = "parameter_x",
            ["blend_parameter_y"] = "parameter_y",
            ["default_value"] = "default",
            ["is_default"] = "default",
            ["clip_path"] = "clip",
            ["from_state"] = "from",
            ["to_state"] = "to",
            ["relative_path"] = "path",
            ["function_name"] = "function",
        };

        /// <summary>Reads and uses each item of a list. An error says which item it is about.</summary>
        public static void ForEach<T>(JToken? list, string argument, Action<T> use) where T : new()
        {
            JArray items = Items(list, argument, MaxItems);
            for (int index = 0; index < items.Count; index++)
            {
                try
                {
                    use(Read<T>(items[index], "item"));
                }
                catch (ToolException failure)
                {
                    throw new ToolException(failure.Code, $"In {argument}[{index}]: {failure.Message}", failure.Details);
                }
            }
        }

        public static JArray Items(JToken? list, string argument, int max)
        {
            JArray items = list is null ? new JArray() : Values.Items(list, argument);
            return items.Count <= max ? items : throw new ToolException("too_large", $"'{argument}' has {items.Count} items, and one call takes at most {max}. Add the rest in further calls.");
        }

        public static T Read<T>(JToken given, string argument) where T : new()
        {
            var keys = new DescriptionKeys(Values.Map(given, argument), argument);
            List<(PropertyInfo Member, JToken? Value)> parts = typeof(T).GetProperties().Select(member => (member, keys.Given(KeyOf(member), member.Name))).ToList();
            keys.RefuseRest();

            var made = new T();
            foreach ((PropertyInfo member, JToken? value) in parts)
            {
                if (value != null)
                    member.SetValue(made, member.PropertyType == typeof(JToken) ? value : Values.To(member.PropertyType, value, KeyOf(member)));
                else if (member.GetCustomAttribute<ToolParameterAttribute>() is { Required: true })
                    throw new ToolException("missing_argument", $"Give '{KeyOf(member)}'.");
            }

            return made;
        }

        private static string KeyOf(PropertyInfo member) => ShortKeys.TryGetValue(member.Name, out string key) ? key : member.Name;
    }
}
