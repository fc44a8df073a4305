#nullable enable
using System;
using System.Collections.Generic;
using System.Reflection;
using MCPForUnity.Editor.Tools;
using UnityEditor;
using UnityMcpNative;

namespace MCPForUnity.Editor
{
    /// <summary>Finds the methods that have <see cref="ToolActionAttribute"/>, and the tool that each belongs to.</summary>
    internal static class ActionDeclarations
    {
        private static List<Declaration>? all;

        private static List<Declaration> All => all ??= FindAll();

        /// <summary>Returns a tool's action methods. Those in its own class come first, and the others follow by class name.</summary>
        public static List<MethodInfo> Of(Type tool)
        {
            List<MethodInfo> methods = All.FindAll(each => each.Tool == tool).ConvertAll(each => each.Method);
            string ClassOrder(MethodInfo method) => method.DeclaringType == tool ? "" : method.DeclaringType!.AssemblyQualifiedName!;
            methods.Sort((one, other) =>
                one.DeclaringType == other.DeclaringType ? one.MetadataToken - other.MetadataToken : string.CompareOrdinal(ClassOrder(one), ClassOrder(other)));
            return methods;
        }

        public static bool DoesProjectExtendBuiltIn() =>
            All.Exists(each => !BuiltIn.Covers(each.Class) && each.Tool is { } tool && BuiltIn.Covers(tool));

        public static void AddProblemsTo(Discovery discovery)
        {
            foreach (Declaration each in All)
            {
                if (discovery.Covers(each.Class) && each.Failure is { } failure)
                    discovery.AddProblem(each.Class, each.Method.Name, failure);
            }
        }

        private static List<Declaration> FindAll()
        {
            var found = new List<Declaration>();
            foreach (MethodInfo method in TypeCache.GetMethodsWithAttribute<ToolActionAttribute>())
                found.Add(new Declaration(method));
            return found;
        }

        /// <summary>The attribute is read when it is first needed. A reload after an edit needs only those of the project's methods.</summary>
        private sealed class Declaration
        {
            private object? toolOrFailure;

            public Declaration(MethodInfo method) => Method = method;

            public MethodInfo Method { get; }
            public Type Class => Method.DeclaringType!;

            /// <summary>This is null if there is a <see cref="Failure"/>.</summary>
            public Type? Tool => (toolOrFailure ??= FindTool()) as Type;

            public Exception? Failure => (toolOrFailure ??= FindTool()) as Exception;

            private object FindTool()
            {
                try
                {
                    Type tool = Method.GetCustomAttribute<ToolActionAttribute>()!.Tool ?? Class;
                    return tool.IsDefined(typeof(McpForUnityToolAttribute))
                        ? tool
                        : throw new BridgeException($"{tool.Name} is not a tool. Give it [McpForUnityTool], or name the tool, as in [ToolAction(typeof(MyTool), \"create\")].");
                }
                catch (Exception failure)
                {
                    return failure;
                }
            }
        }
    }
}
