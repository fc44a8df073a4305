#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityMcpNative;

namespace MCPForUnity.Editor
{
    /// <summary>Joins the action methods of one tool into a command, and derives its schema from their parameters.</summary>
    internal static class ActionTool
    {
        public const string ActionArgument = "action";

        public static Command ToCommand(string name, Type tool, IEnumerable<MethodInfo> methods, string? nestedArguments)
        {
            if (HandlerClass.HandlerOf(tool) != null)
                throw new BridgeException("it has both HandleCommand and methods with [ToolAction]. Keep one of the two.");

            List<ActionMethod> actions = methods.Select(method => new ActionMethod(method)).ToList();
            if (actions.GroupBy(action => action.Name, StringComparer.OrdinalIgnoreCase).FirstOrDefault(sameName => sameName.Count() > 1) is { } twice)
                throw new BridgeException($"two of its methods are the action '{twice.Key}'. Rename one.");

            string[] NamesWhere(Func<ToolActionAttribute, bool> isMarked) => actions.Select(action => action.Mark).Where(isMarked).Select(mark => mark.Name).ToArray();
            return new Command(name, tool, arguments => Chosen(actions, arguments).Run(arguments))
            {
                IsTyped = true,
                BuildSchema = () => SchemaOf(actions, nestedArguments),
                HandlerClasses = actions.Select(action => action.Class).Distinct().ToArray(),
                ReadOnlyActions = NamesWhere(mark => mark.ReadOnly),
                UndoableActions = NamesWhere(mark => mark.Undoable),
                PolledActions = NamesWhere(mark => mark.Polled),
                UrgentActions = NamesWhere(mark => mark.Urgent),
            };
        }

        private static JObject SchemaOf(List<ActionMethod> actions, string? nestedArguments)
        {
            List<Parameter> parameters = ParametersOf(actions);
            if (actions.Exists(action => !action.Mark.Listed))
            {
                Dictionary<string, Parameter> listed = ParametersOf(actions.FindAll(action => action.Mark.Listed)).ToDictionary(parameter => parameter.Name);
                foreach (Parameter parameter in parameters)
                {
                    parameter.AsListed = listed.TryGetValue(parameter.Name, out Parameter? shown) ? shown : null;
                    parameter.IsListed = shown is { IsListed: true };
                }
            }

            JObject schema = Schemas.Of(parameters, isTyped: true);
            if (nestedArguments != null)
                schema["x-nested-in"] = nestedArguments;
            return schema;
        }

        private static List<Parameter> ParametersOf(List<ActionMethod> actions) => SharedParameters(actions).Prepend(ActionParameter(actions)).ToList();

        private static ActionMethod Chosen(List<ActionMethod> actions, JObject arguments)
        {
            string? name = arguments.Value<string>(ActionArgument);
            return actions.Find(action => action.Name == name) ?? throw new InvalidArgumentsException($"The tool has no method for the action '{name}'.");
        }

        private static Parameter ActionParameter(List<ActionMethod> actions) => new Parameter(ActionArgument, typeof(string))
        {
            IsRequired = true,
            Choices = actions.Select(action => action.Name).ToArray(),
            Description = string.Join(" ", actions.Where(action => action.Mark.Description != null).Select(action => $"{action.Name}: {action.Mark.Description}")),
        };

        /// <summary>A tool has one flat schema, so the parameters that have the same name in several actions are one argument.</summary>
        private static IEnumerable<Parameter> SharedParameters(List<ActionMethod> actions) => actions
            .SelectMany(action => action.Parameters, (action, parameter) => (Action: action.Name, Parameter: parameter))
            .GroupBy(use => use.Parameter.Name)
            .Select(uses =>
            {
                string[] takenBy = uses.Select(use => use.Action).Distinct().ToArray();
                Parameter merged = Merge(uses.Select(use => use.Parameter).ToList());
                merged.Actions = takenBy.Length < actions.Count ? takenBy : Array.Empty<string>();
                return merged;
            });

        private static Parameter Merge(List<Parameter> sameName)
        {
            static Type TypeOf(Parameter parameter) => Nullable.GetUnderlyingType(parameter.Type) ?? parameter.Type;
            Parameter first = sameName[0];
            if (sameName.Find(other => TypeOf(other) != TypeOf(first)) is { } different)
                throw new BridgeException($"its parameter '{first.Name}' is a {TypeOf(first).Name} in one action and a {TypeOf(different).Name} in another. Give both one type, or rename one.");

            string[] defaults = sameName.Select(each => each.Default).OfType<string>().Distinct().ToArray();
            if (defaults.Length > 1)
                throw new BridgeException($"its actions give the parameter '{first.Name}' different values of DefaultValue. Use C# default values, which may differ.");

            return new Parameter(first.Name, first.Type)
            {
                Description = string.Join(" ", sameName.Select(each => each.Description).Where(text => !string.IsNullOrEmpty(text)).Distinct()),
                IsRequired = sameName.TrueForAll(each => each.IsRequired),
                IsListed = sameName.TrueForAll(each => each.IsListed),
                KeepsNull = sameName.Exists(each => each.KeepsNull),
                ShownAs = sameName.Find(each => each.ShownAs != null)?.ShownAs,
                Default = defaults.FirstOrDefault(),
            };
        }
    }
}
