#nullable enable
using System.Linq;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Tools
{
    /// <summary>The requests and replies of the actions that set several rendering or camera values at once.</summary>
    internal static class Changes
    {
        /// <summary>Collects the arguments that were given, under the names of the properties that they set.</summary>
        public static JObject Given(params (string Property, JToken? Value)[] arguments) =>
            new JObject(arguments.Where(each => each.Value is { Type: not JTokenType.Null } && each.Value is not JValue { Value: null }).Select(each => new JProperty(each.Property, each.Value)));

        /// <param name="choices">Completes "Give at least one …".</param>
        public static JObject RequireAny(JObject values, string choices = "name and its value") =>
            values.Count > 0 ? values : throw Refusals.Invalid($"Nothing was given to set. Give at least one {choices}.");

        /// <summary>MCP for Unity lists the names that it set and those that failed. Here none fails without failing the call.</summary>
        public static JObject Report(string listName, JObject readBack) => new JObject
        {
            [listName] = new JArray(readBack.Properties().Select(value => value.Name)),
            ["failed"] = new JArray(),
            ["values"] = readBack,
        };
    }
}
