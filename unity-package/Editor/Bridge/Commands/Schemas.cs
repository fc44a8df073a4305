#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;
using Newtonsoft.Json.Serialization;

namespace UnityMcpNative
{
    /// <summary>Describes C# types in the flat subset of JSON Schema that the server checks and every client accepts.</summary>
    internal sealed class Schemas
    {
        private const int MaxDepth = 5;
        private const int MaxNodes = 500;

        private readonly bool isTyped;
        private readonly Stack<Type> enclosing = new Stack<Type>();
        private int nodes;

        private Schemas(bool isTyped) => this.isTyped = isTyped;

        /// <param name="parameters">The command's arguments.</param>
        /// <param name="isTyped">Whether the values will be deserialized into these types. If so, the schema allows no other members.</param>
        public static JObject Of(IEnumerable<Parameter> parameters, bool isTyped)
        {
            var schemas = new Schemas(isTyped);
            var properties = new JObject();
            var required = new JArray();
            foreach (Parameter parameter in parameters)
            {
                JObject node = schemas.Node(parameter.ShownAs ?? parameter.Type);
                if (parameter.Choices.Length > 0)
                    node["enum"] = new JArray(parameter.Choices.AsEnumerable());
                if (parameter.ShownAs != null)
                    node["x-any-value"] = true;
                if (parameter.KeepsNull)
                    node["x-keeps-null"] = true;
                if (!parameter.IsListed)
                    node["x-unlisted"] = true;
                if (parameter.Actions.Length > 0)
                    node["x-actions"] = new JArray(parameter.Actions.AsEnumerable());
                if (parameter.AsListed is { } listed)
                    node["x-listed"] = ListedKeywords(listed, node["description"]);
                string description = $"{parameter.Description} {node["description"]}".Trim();
                if (description.Length > 0)
                    node["description"] = description;
                if (parameter.Default != null)
                    node["default"] = parameter.Default;
                else if (parameter.IsRequired && parameter.Actions.Length > 0)
                    node["x-needed"] = true;
                else if (parameter.IsRequired)
                    required.Add(parameter.Name);
                properties[parameter.Name] = node;
            }

            return ObjectNode(properties, required);
        }

        private static JObject ListedKeywords(Parameter listed, JToken? aboutType)
        {
            var keywords = new JObject { ["description"] = $"{listed.Description} {aboutType}".Trim() };
            if (listed.Choices.Length > 0)
                keywords["enum"] = new JArray(listed.Choices.AsEnumerable());
            return keywords;
        }

        private static JObject Simple(string type) => new JObject { ["type"] = type };

        private static JObject AnyValue(string shownAs = "object") => new JObject { ["type"] = shownAs, ["x-any-value"] = true };

        private static JObject ObjectNode(JObject properties, JArray required)
        {
            var node = new JObject { ["type"] = "object", ["properties"] = properties };
            if (required.Count > 0)
                node["required"] = required;
            return node;
        }

        private static JObject EnumNode(Type type)
        {
            JObject node = Simple("string");
            string[] names = Enum.GetNames(type);
            if (type.IsDefined(typeof(FlagsAttribute), inherit: false))
                node["description"] = $"One or more of these, with commas between: {string.Join(", ", names)}.";
            else if (names.Length > 0)
                node["enum"] = new JArray(names.AsEnumerable());
            return node;
        }

        private JObject Node(Type declared)
        {
            Type type = Nullable.GetUnderlyingType(declared) ?? declared;
            if (type.IsEnum)
                return EnumNode(type);

            switch (Type.GetTypeCode(type))
            {
                case TypeCode.Boolean:
                    return Simple("boolean");
                case >= TypeCode.SByte and <= TypeCode.UInt64:
                    return Simple("integer");
                case TypeCode.Single:
                    return new JObject { ["type"] = "number", ["format"] = "float" };
                case TypeCode.Double or TypeCode.Decimal:
                    return Simple("number");
            }

            if (typeof(UnityEngine.Object).IsAssignableFrom(type))
                return isTyped ? throw new BridgeException($"a parameter has the type {type.Name}, which JSON cannot hold. Take a path or a name as a string.") : AnyValue("string");
            if (type == typeof(JObject))
                return Simple("object");
            if (type == typeof(JArray))
                return new JObject { ["type"] = "array", ["items"] = AnyValue() };
            if (type == typeof(object) || enclosing.Contains(type) || enclosing.Count >= MaxDepth || ++nodes > MaxNodes)
                return AnyValue();

            enclosing.Push(type);
            JObject node = Common(type) ?? Compound(Json.Contracts.ResolveContract(type));
            enclosing.Pop();
            return node;
        }

        /// <summary>Describes common types without Newtonsoft, whose first contract lookup is among the slowest parts of a reload.</summary>
        private JObject? Common(Type type) => type switch
        {
            _ when type == typeof(string) => Simple("string"),
            _ when type == typeof(JToken) => AnyValue(),
            { IsArray: true } when type.GetArrayRank() == 1 && type != typeof(byte[]) => ArrayNode(type.GetElementType()!),
            { IsGenericType: true } when type.GetGenericTypeDefinition() == typeof(List<>) => ArrayNode(type.GetGenericArguments()[0]),
            { IsGenericType: true } when type.GetGenericTypeDefinition() == typeof(Dictionary<,>) => MapNode(type.GetGenericArguments()[1]),
            _ => null,
        };

        private JObject ArrayNode(Type item) => new JObject { ["type"] = "array", ["items"] = Node(item) };

        private JObject MapNode(Type value) => new JObject { ["type"] = "object", ["additionalProperties"] = Node(value) };

        private JObject Compound(JsonContract contract) => contract switch
        {
            { Converter: { } } => AnyValue(),
            JsonArrayContract array => ArrayNode(array.IsMultidimensionalArray ? typeof(object) : array.CollectionItemType ?? typeof(object)),
            _ when contract.UnderlyingType == typeof(byte[]) && !isTyped => new JObject { ["type"] = "array", ["items"] = Simple("integer") },
            JsonPrimitiveContract or JsonStringContract => Simple("string"),
            JsonDictionaryContract map => MapNode(map.DictionaryValueType ?? typeof(object)),
            JsonObjectContract members => Members(members),
            _ => AnyValue(),
        };

        private JObject Members(JsonObjectContract contract)
        {
            bool isUnityValue = UnityContracts.IsUnityValue(contract.UnderlyingType);
            var properties = new JObject();
            var required = new JArray();
            foreach (JsonProperty member in contract.Properties)
            {
                if (member is not { Ignored: false, PropertyName: { } name, PropertyType: { } type })
                    continue;
                if (!member.Writable && !contract.CreatorParameters.Any(parameter => string.Equals(parameter.PropertyName, name, StringComparison.OrdinalIgnoreCase)))
                    continue;

                JObject node = member.Converter is null ? Node(type) : AnyValue();
                if (isUnityValue && contract.UnderlyingType.Name is "Color" or "Color32" && name == "a")
                    node["default"] = type == typeof(byte) ? byte.MaxValue : 1;
                else if (isUnityValue)
                    required.Add(name);
                properties[name] = node;
            }

            JObject described = ObjectNode(properties, required);
            if (isUnityValue)
                described["x-from-array"] = true;
            if (isTyped && contract.ExtensionDataSetter is null)
                described["additionalProperties"] = false;
            return described;
        }
    }
}
