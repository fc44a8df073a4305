#nullable enable
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.InputActions
{
    /// <summary>One object of what a caller describes, which knows its own place for error messages.</summary>
    internal sealed class Description
    {
        private const int MaxItems = 500;

        private readonly JObject values = new JObject();

        /// <param name="keys">The keys that it may have, separated by spaces. A text in place of the object is the first key's value.</param>
        public Description(JToken given, string place, string keys)
        {
            Place = place;
            string[] known = keys.Split(' ');
            JObject all = given.Type == JTokenType.String ? new JObject { [known[0]] = given } : Values.Map(given, place);
            var reader = new DescriptionKeys(all, place);
            foreach (string key in known)
            {
                if (reader.Given(key) is { } value)
                    values[key] = value;
            }

            reader.RefuseRest();
        }

        public string Place { get; }

        public JToken? this[string key] => values[key];

        public static List<Description> ListOf(JToken? given, string place, string keys)
        {
            JArray items = given == null ? new JArray() : Values.Items(given, place);
            return items.Count <= MaxItems ? items.Select((item, index) => new Description(item, $"{place}[{index}]", keys)).ToList()
                : throw Refusals.Invalid($"'{place}' has more than {MaxItems} items. Give them in several calls.");
        }

        public List<Description> List(string key, string keys) => ListOf(values[key], PlaceOf(key), keys);

        public string PlaceOf(string key) => $"{Place}.{key}";

        public string? Text(string key) => values[key] is { } value ? Values.To<string>(value, PlaceOf(key)) : null;

        public bool? Flag(string key) => values[key] is { } value ? Values.To<bool>(value, PlaceOf(key)) : (bool?)null;

        public string Need(string key, string advice = "") => Text(key) ?? throw Refusals.Invalid($"'{Place}' needs '{key}'.{advice}");
    }
}
