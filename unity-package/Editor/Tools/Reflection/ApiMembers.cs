#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace UnityMcpNative.Tools
{
    /// <summary>The members that a script can use, from outside a type or by deriving from it.</summary>
    internal static class ApiMembers
    {
        private const BindingFlags Declared = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

        /// <summary>
        /// Lists the type's own members, and then those of each base type. An overridden or hidden member appears once. The
        /// members that all .NET objects have are left out.
        /// </summary>
        public static List<MemberInfo> Of(Type type)
        {
            FunctionPointerArrays.RequireListable(type);
            var owners = new List<Type> { type };
            for (Type? above = type.BaseType; above != null && above != typeof(object) && above != typeof(ValueType) && above != typeof(Enum); above = above.BaseType)
                owners.Add(above);
            if (type.IsInterface)
                owners.AddRange(type.GetInterfaces());

            var seen = new HashSet<string>();
            return owners
                .SelectMany(owner => owner.GetMembers(Declared)
                    .Where(member => IsUsable(member) && (owner == type || member is not ConstructorInfo))
                    .OrderBy(member => member.MemberType).ThenBy(member => member.Name, StringComparer.Ordinal))
                .Where(member => seen.Add(Signatures.Of(member)))
                .ToList();
        }

        /// <summary>
        /// Lists the type's extension methods. One with a generic first parameter is included if its generic
        /// type definition or its constraints fit.
        /// </summary>
        public static List<MemberInfo> ExtensionsOf(Type type)
        {
            var lineage = new HashSet<Type>(type.GetInterfaces().Select(Definition));
            for (Type? each = type; each != null; each = each.BaseType)
                lineage.Add(Definition(each));
            bool Fits(Type wanted) => wanted.IsGenericParameter ? wanted.GetGenericParameterConstraints().Select(Definition).All(lineage.Contains) : lineage.Contains(Definition(wanted));

            return LoadedTypes.All.Where(holder => holder.IsAbstract && holder.IsSealed)
                .SelectMany(holder => Signatures.IfLoadable(() => holder.GetMethods(BindingFlags.Public | BindingFlags.Static)
                    .Where(method => method.IsDefined(typeof(ExtensionAttribute), inherit: false) && Fits(method.GetParameters()[0].ParameterType))
                    .ToArray()) ?? Array.Empty<MethodInfo>())
                .ToList<MemberInfo>();
        }

        public static bool IsReachable(MethodBase? method) => method is { IsPublic: true } or { IsFamily: true } or { IsFamilyOrAssembly: true };

        private static Type Definition(Type type) => type.IsByRef ? Definition(type.GetElementType()!) : type.IsGenericType ? type.GetGenericTypeDefinition() : type;

        private static bool IsUsable(MemberInfo member) => member switch
        {
            FieldInfo field => !field.IsSpecialName && (field.IsPublic || field.IsFamily || field.IsFamilyOrAssembly),
            PropertyInfo property => IsReachable(property.GetMethod) || IsReachable(property.SetMethod),
            EventInfo raised => IsReachable(raised.AddMethod),
            MethodInfo method => IsReachable(method) && (!method.IsSpecialName || method.Name.StartsWith("op_", StringComparison.Ordinal)),
            ConstructorInfo constructor => IsReachable(constructor),
            _ => member is Type { IsNestedPublic: true },
        };
    }
}
