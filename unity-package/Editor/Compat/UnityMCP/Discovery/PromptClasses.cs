#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityMCP.Editor.Prompts;
using UnityMcpNative;

namespace UnityMCP.Editor
{
    /// <summary>Finds the classes that are marked as prompts.</summary>
    internal sealed class PromptClasses : CommandSource
    {
        public override void Discover(Discovery discovery)
        {
            foreach (Type type in discovery.Among(TypeCache.GetTypesWithAttribute<McpPromptAttribute>()))
                discovery.AddPrompt(type, () => Mark(type).Name ?? "", name => ToPrompt(name, type));
        }

        private static McpPromptAttribute Mark(Type type) => type.GetCustomAttribute<McpPromptAttribute>()!;

        private static Prompt ToPrompt(string name, Type type)
        {
            McpPromptAttribute prompt = Mark(type);
            if (name.Length == 0 || string.IsNullOrWhiteSpace(prompt.Template))
                throw new BridgeException("its name or its template is empty. Give it both.");

            string[] resources = WithoutNulls(prompt.Resources);
            var arguments = new List<Parameter>();
            foreach (McpPromptArgumentAttribute argument in type.GetCustomAttributes<McpPromptArgumentAttribute>())
            {
                if (string.IsNullOrEmpty(argument.Name) || arguments.Exists(earlier => earlier.Name == argument.Name))
                    throw new BridgeException($"the argument name '{argument.Name}' is empty or repeated. Give each argument its own.");
                if (!resources.Append(prompt.Template).Any(text => text.Contains($"{{{argument.Name}}}", StringComparison.Ordinal)))
                    throw new BridgeException($"its template never uses {{{argument.Name}}}. Add that, or remove the argument.");
                arguments.Add(new Parameter(argument.Name, typeof(string))
                {
                    Description = argument.Description,
                    IsRequired = argument.Default is null,
                    Default = argument.Default,
                    Suggestions = WithoutNulls(argument.Suggestions),
                });
            }

            return new Prompt(name, type, prompt.Description ?? "", prompt.Template, arguments) { Resources = resources };
        }

        /// <summary>Drops nulls, because a single null would make the server refuse the whole catalogue.</summary>
        private static string[] WithoutNulls(string?[]? texts) => texts?.OfType<string>().ToArray() ?? Array.Empty<string>();
    }
}
