#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using Newtonsoft.Json.Linq;
using UnityMcpNative;

namespace MCPForUnity.Editor
{
    /// <summary>Reads a class's <c>HandleCommand</c> method and the arguments that it declares.</summary>
    internal static class HandlerClass
    {
        private static readonly char[] Separators = { ' ', ',' };

        public static Command ToCommand(string name, Type type)
        {
            MethodInfo method = HandlerOf(type)
                ?? throw new BridgeException("it has no handler. Add `public static object HandleCommand(JObject args)`, or one that takes its public nested Parameters class.");
            if (IsAsyncVoid(method))
                throw new BridgeException("its handler is `async void`, so the server cannot detect when it finishes. Return a Task.");

            Type taken = method.GetParameters()[0].ParameterType;
            ParameterClass? typed = taken == typeof(JObject) ? null : new ParameterClass(taken);
            return new Command(name, type, arguments => method.Invoke(null, new[] { typed?.Read(arguments) ?? arguments }))
            {
                IsTyped = typed != null,
                BuildSchema = () => SchemaOf(type, typed),
            };
        }

        public static MethodInfo? HandlerOf(Type type) => Handler(type, argument => argument == typeof(JObject))
            ?? Handler(type, argument => argument.DeclaringType == type && (argument.Name == "Parameters" || MarkedMembers.In(argument).Count > 0));

        public static bool IsAsyncVoid(MethodInfo method) => method.ReturnType == typeof(void) && method.IsDefined(typeof(AsyncStateMachineAttribute));

        public static string[] Words(string? list) => (list ?? "").Split(Separators, StringSplitOptions.RemoveEmptyEntries);

        private static JObject SchemaOf(Type type, ParameterClass? typed)
        {
            List<Parameter> declared = (typed?.Parameters ?? DeclaredAnywhere(type)).ToList();
            JObject schema = Schemas.Of(declared, isTyped: typed != null);
            if (typed == null && declared.Count == 0 && !BuiltIn.Covers(type))
                schema["additionalProperties"] = true;
            return schema;
        }

        private static MethodInfo? Handler(Type type, Predicate<Type> takes) => Array.Find(
            type.GetMethods(BindingFlags.Public | BindingFlags.Static),
            method => method.Name == "HandleCommand" && !method.ContainsGenericParameters
                && method.GetParameters() is { Length: 1 } parameters && takes(parameters[0].ParameterType));

        /// <summary>
        /// If there are several nested classes, they are alternatives, such as one for each action. None of
        /// their members is required then.
        /// </summary>
        private static IEnumerable<Parameter> DeclaredAnywhere(Type tool)
        {
            List<Type> classes = MarkedMembers.ParameterClassesOf(tool);
            return classes.SelectMany(MarkedMembers.In).Select(member => ParameterClass.Describe(member, mayRequire: classes.Count == 1))
                .Concat(MarkedMembers.In(tool).Select(member => ParameterClass.Describe(member, mayRequire: true)))
                .GroupBy(parameter => parameter.Name, (_, sameName) => sameName.First());
        }
    }
}
