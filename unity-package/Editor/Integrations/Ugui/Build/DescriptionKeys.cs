#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Ugui
{
    /// <summary>Hands out the keys of a JSON object one by one, in snake_case or camelCase, so that those which nobody took can be refused.</summary>
    internal sealed class DescriptionKeys
    {
        private readonly List<JProperty> left;
        private readonly List<string> known = new List<string>();

        /// <param name="owner">Errors name the object by this.</param>
        public DescriptionKeys(JObject given, string owner) => (left, Owner) = (given.Properties().ToList(), owner);

        public string Owner { get; }

        public JToken? Take(string key)
        {
            known.Add(key);
            return TakeAll(name => Names.Bare(name) == Names.Bare(key)).LastOrDefault()?.Value;
        }

        public List<JProperty> TakeAll(Predicate<string> isWanted)
        {
            List<JProperty> taken = left.FindAll(each => isWanted(each.Name));
            left.RemoveAll(each => isWanted(each.Name));
            return taken;
        }

        public T? Parse<T>(string key, Func<JToken, string, T> parse) where T : class => Given(key) is { } value ? parse(value, $"{Owner}.{key}") : null;

        public T? Value<T>(string key) where T : struct => Given(key) is { } value ? Values.To<T>(value, $"{Owner}.{key}") : (T?)null;

        /// <param name="more">Continues the list of the keys that exist.</param>
        public void RefuseRest(string more = "")
        {
            if (left.FirstOrDefault()?.Name is { } unknown)
                throw Refusals.Invalid($"'{Owner}' takes no '{Resolver.Shortened(unknown)}'.{Suggestions.Offer(Suggestions.Nearest(unknown, known))} It takes {string.Join(", ", known)}{more}.");
        }

        private JToken? Given(string key) => Take(key) is { Type: not JTokenType.Null } value ? value : null;
    }
}
