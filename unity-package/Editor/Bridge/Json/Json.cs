#nullable enable
using System.Globalization;
using System.IO;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using Newtonsoft.Json.Serialization;

namespace UnityMcpNative
{
    /// <summary>Reads and writes JSON without being affected by a project's own <see cref="JsonConvert.DefaultSettings"/>.</summary>
    internal static class Json
    {
        /// <summary>The server already limits the depth of the JSON that it passes on.</summary>
        private const int MaxDepth = 256;

        private static UnityContracts? contracts;
        private static UnityContracts? camelCaseContracts;

        /// <summary>The first resolver loads several of the runtime's assemblies, which an Editor that gets no call does not need.</summary>
        public static UnityContracts Contracts => contracts ??= new UnityContracts();

        public static UnityContracts CamelCaseContracts => camelCaseContracts ??= new UnityContracts { NamingStrategy = new CamelCaseNamingStrategy() };

        public static JsonSerializer Serializer => new JsonSerializer
        {
            ContractResolver = Contracts,

            // Text that looks like a date stays text.
            DateParseHandling = DateParseHandling.None,
            MaxDepth = MaxDepth,
        };

        public static JToken Parse(string json) => Read<JToken>(json) ?? JValue.CreateNull();

        /// <summary>
        /// Parses JSON that this package or its server wrote. It avoids the serializer, which is slow to start after each reload.
        /// </summary>
        public static JToken ParseOwn(string json)
        {
            using var reader = new JsonTextReader(new StringReader(json)) { DateParseHandling = DateParseHandling.None, MaxDepth = MaxDepth };
            return JToken.ReadFrom(reader, new JsonLoadSettings { LineInfoHandling = LineInfoHandling.Ignore });
        }

        public static T? Read<T>(string json)
        {
            using var reader = new JsonTextReader(new StringReader(json));
            JsonSerializer serializer = Serializer;
            serializer.CheckAdditionalContent = true;
            return serializer.Deserialize<T>(reader);
        }

        public static string Write(object? value)
        {
            using var text = new StringWriter(CultureInfo.InvariantCulture);
            if (value is JToken token)
                token.WriteTo(new JsonTextWriter(text));
            else
                Serialize(text, value);
            return text.ToString();
        }

        /// <summary>This is a method of its own, so that Mono does not load the serializer's types to write a token.</summary>
        private static void Serialize(TextWriter text, object? value) => Serializer.Serialize(text, value);
    }
}
