#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative
{
    /// <summary>
    /// Hands out the keys of a JSON object one by one, in snake_case or camelCase, so that those which nobody took can be refused.
    /// It refuses a key that has a value under two spellings.
    /// </summary>
    internal sealed class DescriptionKeys
    {
        private readonly List<JProperty> left;
        private readonly List<string> known = new List<string>();

        /// <param name="owner">Errors name the object by this.</param>
        public DescriptionKeys(JObject given, string owner) => (left, Owner) = (given.Properties().ToList(), owner);

        public string Owner { get; }

        /// <param name="alias">Another word for the key, which errors do not offer.</param>
        public JToken? Take(string key, string? alias = null)
        {
            known.Add(key);
            string[] spellings = { Names.Bare(key), Names.Bare(alias ?? key) };
            return OnlyOne(Remove(name => spellings.Contains(Names.Bare(name))))?.Value;
        }

        /// <summary>Takes the keys in the order and the spelling in which they were given.</summary>
        public List<JProperty> TakeAll(Predicate<string> isWanted) => Remove(isWanted).GroupBy(each => Names.Bare(each.Name)).Select(alike => OnlyOne(alike.ToList())!).ToList();

        /// <summary>Works like <see cref="Take"/>, but a null counts as absent.</summary>
        public JToken? Given(string key, string? alias = null) => Take(key, alias) is { Type: not JTokenType.Null } value ? value : null;

        public T? Parse<T>(string key, Func<JToken, string, T> parse) where T : class => Given(key) is { } value ? parse(value, $"{Owner}.{key}") : null;

        public T? Value<T>(string key) where T : struct => Given(key) is { } value ? Values.To<T>(value, $"{Owner}.{key}") : (T?)null;

        /// <param name="more">Continues the list of the keys that exist.</param>
        public void RefuseRest(string more = "")
        {
            if (left.Find(HasValue)?.Name is { } unknown)
                throw Refusals.Invalid($"'{Owner}' takes no '{Resolver.Shortened(unknown)}'.{Suggestions.Offer(Suggestions.Nearest(unknown, known))} It takes {string.Join(", ", known)}{more}.");
        }

        private static bool HasValue(JProperty key) => key.Value.Type != JTokenType.Null;

        private List<JProperty> Remove(Predicate<string> isWanted)
        {
            List<JProperty> taken = left.FindAll(each => isWanted(each.Name));
            left.RemoveAll(each => isWanted(each.Name));
            return taken;
        }

        /// <summary>Some clients send null for what they leave out, so a null gives way to a value.</summary>
        private JProperty? OnlyOne(List<JProperty> spellings)
        {
            List<JProperty> given = spellings.FindAll(HasValue);
            return given.Count <= 1 ? given.FirstOrDefault() ?? spellings.FirstOrDefault()
                : throw Refusals.Invalid($"'{Owner}' has both '{Resolver.Shortened(given[0].Name)}' and '{Resolver.Shortened(given[1].Name)}', which are spellings of one key. Give it once.");
        }
    }
}
