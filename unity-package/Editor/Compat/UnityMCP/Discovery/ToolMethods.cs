#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;
using System.Threading.Tasks;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using UnityEditor;
using UnityMCP.Editor.Core;
using UnityMCP.Editor.Core.Attributes;
using UnityMcpNative;

namespace UnityMCP.Editor
{
    /// <summary>Turns the methods that are marked <see cref="McpToolAttribute"/> into commands.</summary>
    internal sealed class ToolMethods : CommandSource
    {
        private static Parameter[] Safeguards => new[]
        {
            new Parameter("confirm", typeof(bool)) { Description = "Must be true for the tool to run, since it destroys something." },
            new Parameter("dry_run", typeof(bool)) { Description = "Only echo the arguments." },
        };

        public override void Discover(Discovery discovery)
        {
            TypeCache.MethodCollection marked = TypeCache.GetMethodsWithAttribute<McpToolAttribute>();
            if (marked.Count > 0)
                AddAll(discovery, marked.ToLookup(method => method.DeclaringType!));
        }

        private static void AddAll(Discovery discovery, ILookup<Type, MethodInfo> methods)
        {
            var taken = new Dictionary<string, MethodInfo>();
            foreach (Type type in discovery.Among(methods.Select(group => group.Key)))
            {
                foreach (MethodInfo method in methods[type].OrderBy(method => method.MetadataToken))
                    discovery.Add(type, () => Mark(method).Name ?? method.Name, name => Claim(name, method, taken, discovery.Describes));
            }
        }

        private static McpToolAttribute Mark(MethodInfo method) => method.GetCustomAttribute<McpToolAttribute>()!;

        private static Command Claim(string name, MethodInfo method, Dictionary<string, MethodInfo> taken, bool checksSchema)
        {
            if (taken.TryGetValue(name, out MethodInfo? first) && !BuiltIn.Covers(first.DeclaringType!))
                throw new BridgeException($"{first.DeclaringType!.FullName}.{first.Name} already has that name. Rename one of them.");

            McpToolAttribute tool = Mark(method);
            Command command = Fault(method, tool) is { } fault ? throw new BridgeException(fault) : ToCommand(method, tool);

            // A method whose schema cannot be built must not take the name.
            if (checksSchema)
                _ = command.Schema;
            taken[name] = method;
            return command;
        }

        private static string? Fault(MethodInfo method, McpToolAttribute tool)
        {
            if (!Regex.IsMatch(tool.Name ?? "", @"\A[a-z][a-z0-9_]{0,63}\z"))
                return "its name must be a lower-case letter, then up to 63 lower-case letters, digits or underscores. Rename it.";
            if (string.IsNullOrWhiteSpace(tool.Description))
                return "its description is empty. Say what it does, since agents choose tools by that.";
            if (!method.IsStatic || method.ContainsGenericParameters)
                return $"{method.Name} is generic or is not static. Make it a plain static method.";
            if (method.ReturnType == typeof(void) && method.IsDefined(typeof(AsyncStateMachineAttribute)))
                return $"{method.Name} is `async void`, so the server cannot detect when it finishes. Return a Task.";
            if (!tool.MainThread && !string.IsNullOrEmpty(tool.UndoGroup))
                return "Undo works only on the main thread. Remove UndoGroup or `MainThread = false`.";
            return null;
        }

        private static Command ToCommand(MethodInfo method, McpToolAttribute tool)
        {
            var parameters = new MethodParameters(method);
            return new Command(tool.Name, method.DeclaringType!, arguments => Run(method, tool, parameters.Read(arguments)))
            {
                Kind = CommandKind.Method,
                Description = tool.Description + string.Concat((tool.Examples ?? Array.Empty<string>()).Select(example => "\nExample: " + Compact(example))),
                BuildSchema = () => Schemas.Of(tool.Destructive ? parameters.Declared.Concat(Safeguards) : parameters.Declared, isTyped: true),
                IsTyped = true,
                IsReadOnly = tool.Idempotency == McpIdempotency.Safe && !tool.Destructive,
                IsDestructive = tool.Destructive,
                RunsCode = tool.RunsCode,
                IsAlwaysLoaded = tool.AlwaysLoad,
                MaxResultChars = tool.MaxResultSizeChars > 0 ? tool.MaxResultSizeChars : null,
            };
        }

        private static string Compact(string? example)
        {
            try
            {
                return Json.Write(Json.Parse(example ?? "") as JObject ?? throw new JsonException("It is another kind of value."));
            }
            catch (JsonException failure)
            {
                throw new BridgeException($"its example `{example}` is not a JSON object. Correct it. {failure.Message}");
            }
        }

        private static object? Run(MethodInfo method, McpToolAttribute tool, object?[] values)
        {
            if (!tool.MainThread)
                return Task.Run(() => method.Invoke(null, values));
            return tool.UndoGroup is { Length: > 0 } step ? AsOneUndoStep(step, () => method.Invoke(null, values)) : method.Invoke(null, values);
        }

        /// <summary>
        /// The undo step ends at an async method's first await, because a group that stayed open would absorb
        /// the user's own edits.
        /// </summary>
        private static object? AsOneUndoStep(string name, Func<object?> change)
        {
            // Unity starts a new undo group at input events, but an Editor in the background gets none.
            Undo.IncrementCurrentGroup();
            Undo.SetCurrentGroupName(name);
            int group = Undo.GetCurrentGroup();
            try
            {
                return change();
            }
            finally
            {
                Undo.FlushUndoRecordObjects();
                Undo.CollapseUndoOperations(group);
                Undo.IncrementCurrentGroup();
            }
        }
    }
}
