#nullable enable
using System;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative
{
    /// <summary>One declared argument of a command.</summary>
    internal sealed class Parameter
    {
        public Parameter(string name, Type type) => (Name, Type) = (name, type);

        public string Name { get; }
        public Type Type { get; }
        public string? Description { get; set; }
        public bool IsRequired { get; set; }

        public bool KeepsNull { get; set; }
        public bool IsListed { get; set; } = true;

        /// <summary>The parameter as only the listed actions have it, if the tool has others too.</summary>
        public Parameter? AsListed { get; set; }

        /// <summary>The values of <c>action</c> that the parameter applies to. An empty list means all of them.</summary>
        public string[] Actions { get; set; } = Array.Empty<string>();

        /// <summary>The type that the schema shows for a parameter that takes any JSON.</summary>
        public Type? ShownAs { get; set; }

        /// <summary>The values that a string argument may have. An empty list allows any value.</summary>
        public string[] Choices { get; set; } = Array.Empty<string>();

        public string[] Suggestions { get; set; } = Array.Empty<string>();

        /// <summary>The default value as text. The server converts it to the parameter's type.</summary>
        public string? Default { get; set; }

        /// <summary>The server has already checked the value's shape, so only a range or the type's own rules can still reject it.</summary>
        public object? Read(JToken value)
        {
            try
            {
                return value.ToObject(Type, Json.Serializer);
            }
            catch (Exception failure) when (failure is JsonException or OverflowException or FormatException or ArgumentException or InvalidCastException)
            {
                throw new InvalidArgumentsException($"Argument '{Name}' does not fit its type {Type.Name}: {failure.Message}");
            }
        }
    }
}
