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
            All.Exists(each => each.Tool is { } tool && tool.Assembly != each.Class.Assembly && BuiltIn.Covers(tool) && !BuiltIn.Covers(each.Class));

        public static void AddProblemsTo(Discovery discovery)
        {
            foreach (Declaration each in All)
            {
                if (each.Failure != null && discovery.Covers(each.Class))
                    discovery.AddProblem(each.Class, each.Method.Name, each.Failure);
            }
        }

        private static List<Declaration> FindAll()
        {
            var found = new List<Declaration>();
            foreach (MethodInfo method in TypeCache.GetMethodsWithAttribute<ToolActionAttribute>())
                found.Add(new Declaration(method));
            return found;
        }

        private sealed class Declaration
        {
            public Declaration(MethodInfo method)
            {
                Method = method;
                try
                {
                    Type tool = method.GetCustomAttribute<ToolActionAttribute>()!.Tool ?? Class;
                    Tool = tool.IsDefined(typeof(McpForUnityToolAttribute))
                        ? tool
                        : throw new BridgeException($"{tool.Name} is not a tool. Give it [McpForUnityTool], or name the tool, as in [ToolAction(typeof(MyTool), \"create\")].");
                }
                catch (Exception failure)
                {
                    Failure = failure;
                }
            }

            public MethodInfo Method { get; }
            public Type Class => Method.DeclaringType!;

            /// <summary>This is null if there is a <see cref="Failure"/>.</summary>
            public Type? Tool { get; }

            public Exception? Failure { get; }
        }
    }
}
