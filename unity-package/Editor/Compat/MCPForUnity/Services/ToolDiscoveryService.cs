#nullable enable
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityMcpNative;

namespace MCPForUnity.Editor.Services
{
    public interface IToolDiscoveryService
    {
        /// <summary>Lists the tools that are written in C#, whether or not they are switched on. Call it on the main thread.</summary>
        List<ToolMetadata> DiscoverAllTools();
    }

    public class ToolMetadata
    {
        public string Name { get; set; } = "";
        public string Description { get; set; } = "";
        public string Group { get; set; } = "";
        public bool IsBuiltIn { get; set; }
        public List<ParameterMetadata> Parameters { get; set; } = new List<ParameterMetadata>();
    }

    public class ParameterMetadata
    {
        public string Name { get; set; } = "";
        public string Description { get; set; } = "";

        /// <summary>The type's name in JSON Schema, such as <c>integer</c>.</summary>
        public string Type { get; set; } = "";

        public bool Required { get; set; }
        public string? DefaultValue { get; set; }
    }

    internal sealed class ToolDiscoveryService : IToolDiscoveryService
    {
        /// <summary>A built-in command with a dot in its name is a part of one of the server's own tools.</summary>
        public List<ToolMetadata> DiscoverAllTools() => CommandRegistry.Commands.Values
            .Where(command => command.Kind == CommandKind.Tool && !(command.IsBuiltIn && command.Name.Contains('.')))
            .Select(Describe)
            .ToList();

        private static ToolMetadata Describe(Command tool) => new ToolMetadata
        {
            Name = tool.Name,
            Description = tool.Description,
            Group = tool.Group ?? "core",
            IsBuiltIn = tool.IsBuiltIn,
            Parameters = (tool.Schema["properties"] as JObject ?? new JObject()).Properties().Select(parameter => new ParameterMetadata
            {
                Name = parameter.Name,
                Description = parameter.Value.Value<string>("description") ?? "",
                Type = parameter.Value.Value<string>("type") ?? "object",
                Required = tool.Schema["required"]?.Values<string>().Contains(parameter.Name) ?? false,
                DefaultValue = ParamCoercion.CoerceString(parameter.Value["default"]),
            }).ToList(),
        };
    }
}
