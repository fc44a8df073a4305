#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Resources;
using MCPForUnity.Editor.Tools;
using UnityEditor;
using UnityMcpNative;

namespace MCPForUnity.Editor
{
    /// <summary>Finds the classes that are marked as tools or resources.</summary>
    internal sealed class AttributedClasses : CommandSource
    {
        public override bool IsExtendedByProject() => ActionDeclarations.DoesProjectExtendBuiltIn();

        public override void Discover(Discovery discovery)
        {
            foreach (Type type in discovery.Among(TypeCache.GetTypesWithAttribute<McpForUnityResourceAttribute>()))
                discovery.Add(type, () => NameOr(Mark<McpForUnityResourceAttribute>(type).ResourceName, type), name => Resource(name, type));

            ActionDeclarations.AddProblemsTo(discovery);
            foreach (Type type in discovery.Among(TypeCache.GetTypesWithAttribute<McpForUnityToolAttribute>()))
                discovery.Add(type, () => NameOr(Mark<McpForUnityToolAttribute>(type).Name, type), name => Tool(name, type, ActionDeclarations.Of(type)));

            if (discovery.Describes && discovery.Commands.Count > 0)
                discovery.DependsOnState = HasOwnAttributes() && (!discovery.Commands[0].IsBuiltIn || IsExtendedByProject());
        }

        /// <summary>A project can derive from these attributes, and compute a description in its constructor.</summary>
        private static bool HasOwnAttributes() => Array.Exists(
            new[] { typeof(McpForUnityToolAttribute), typeof(McpForUnityResourceAttribute), typeof(ToolParameterAttribute) },
            mark => !TypeCache.GetTypesDerivedFrom(mark).All(BuiltIn.Covers));

        private static T Mark<T>(Type type) where T : Attribute => type.GetCustomAttribute<T>()!;

        private static string NameOr(string? name, Type type) => name is { Length: > 0 } ? name : StringCaseUtility.ToSnakeCase(type.Name);

        private static string[] Join(IEnumerable<string> marked, string? listed) => marked.Union(HandlerClass.Words(listed)).ToArray();

        private static Command Tool(string name, Type type, List<MethodInfo> actions)
        {
            McpForUnityToolAttribute tool = Mark<McpForUnityToolAttribute>(type);
            Command command = actions.Count > 0 ? ActionTool.ToCommand(name, type, actions, tool.NestedArguments) : HandlerClass.ToCommand(name, type);
            command.Description = tool.Description is { Length: > 0 } ? tool.Description : $"Tool: {name}";
            command.IsReadOnly = tool.ReadOnly;
            command.ReadOnlyActions = Join(command.ReadOnlyActions, tool.ReadOnlyActions);
            command.UndoableActions = Join(command.UndoableActions, tool.UndoableActions);
            command.PolledActions = Join(command.PolledActions, tool.PolledActions);
            command.UrgentActions = Join(command.UrgentActions, tool.UrgentActions);
            command.MaxPollSeconds = tool.MaxPollSeconds;
            command.Group = tool.Group?.Trim().ToLowerInvariant();
            command.IsListed = tool.Listed;
            command.RunsCode = tool.RunsCode;
            command.IsEnabledByDefault = tool.AutoRegister;
            command.HasStructuredOutput = tool.StructuredOutput;
            if (tool.RequiresPolling)
                command.Polling = (string.IsNullOrEmpty(tool.PollAction) ? "status" : tool.PollAction, tool.MaxPollSeconds);
            if (tool.RequiresPolling && command.IsTyped && command.Schema["properties"]?["action"] is null)
                throw new BridgeException("its handler has no way to distinguish a poll from the first call. Add a parameter named 'action' to its Parameters class.");
            return command;
        }

        private static Command Resource(string name, Type type)
        {
            Command command = HandlerClass.ToCommand(name, type);
            command.Description = Mark<McpForUnityResourceAttribute>(type).Description ?? $"Resource: {name}";
            command.Kind = CommandKind.Resource;
            command.IsReadOnly = true;
            command.Uri = Mark<McpForUnityResourceAttribute>(type).Uri ?? "mcpforunity://custom/" + name;
            return command;
        }
    }
}
