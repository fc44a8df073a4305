#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using MCPForUnity.Editor.Helpers;
using UnityEngine;

namespace UnityMcpNative
{
    /// <summary>The C# fields and properties of a type. Only <see cref="Get"/> and <see cref="Set"/> run their code.</summary>
    internal static class Members
    {
        private const BindingFlags Public = BindingFlags.Instance | BindingFlags.Public;

        /// <summary>Returns true if Unity's native code holds the type's data, so that its C# fields say nothing about that data.</summary>
        public static bool IsNative(Type type) =>
            type.Assembly.GetName().Name!.Split('.')[0] is "UnityEngine" or "UnityEditor" && !typeof(MonoBehaviour).IsAssignableFrom(type) && !typeof(ScriptableObject).IsAssignableFrom(type);

        /// <summary>Includes static members for RenderSettings, whose whole API is static and refers to the active scene's settings.</summary>
        public static IEnumerable<MemberInfo> Of(Type type)
        {
            FunctionPointerArrays.RequireListable(type);
            return type.GetProperties(type == typeof(RenderSettings) ? Public | BindingFlags.Static : Public)
                .Where(property => property.GetGetMethod() != null && property.GetIndexParameters().Length == 0)
                .Concat<MemberInfo>(type.GetFields(Public))
                .Where(member => member.GetCustomAttribute<ObsoleteAttribute>() is not { IsError: true } && IsData(TypeOf(member)));
        }

        public static MemberInfo? Find(Type type, string name)
        {
            List<MemberInfo> all = Of(type).ToList();
            if (Names.Match(name, all.ConvertAll(member => member.Name)) is not { } exact)
                return null;

            // The getters of material, materials and mesh make copies, which then leak into the scene.
            MemberInfo? shared = IsNative(type) ? all.Find(member => string.Equals(member.Name, "shared" + exact, StringComparison.OrdinalIgnoreCase)) : null;
            return shared ?? all.Find(member => member.Name == exact);
        }

        /// <summary>Includes private fields and the fields of base classes.</summary>
        public static IEnumerable<FieldInfo> FieldsOf(Type? type)
        {
            FunctionPointerArrays.RequireListable(type);
            for (; type != null; type = type.BaseType)
            {
                foreach (FieldInfo field in type.GetFields(Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly).Where(field => IsData(field.FieldType)))
                    yield return field;
            }
        }

        public static Type TypeOf(MemberInfo member) => member is FieldInfo field ? field.FieldType : ((PropertyInfo)member).PropertyType;

        public static Type? ItemTypeOf(Type? type) =>
            type is { IsArray: true } && type.GetArrayRank() == 1 ? type.GetElementType()
            : type is { IsGenericType: true } && type.GetGenericTypeDefinition() == typeof(List<>) ? type.GetGenericArguments()[0]
            : null;

        public static bool CanWrite(MemberInfo member) => member is FieldInfo field ? !field.IsInitOnly : ((PropertyInfo)member).GetSetMethod() != null;

        public static object? Get(MemberInfo member, object holder) =>
            Guarded(member, () => member is FieldInfo field ? field.GetValue(holder) : ((PropertyInfo)member).GetValue(holder));

        public static void Set(MemberInfo member, object holder, object? value) => Guarded(member, () =>
        {
            (member as FieldInfo)?.SetValue(holder, value);
            (member as PropertyInfo)?.SetValue(holder, value);
            return null;
        });

        private static bool IsData(Type type) => !Pointers.IsPointer(type) && !type.IsByRef && !type.IsByRefLike && type != typeof(IntPtr) && !typeof(Delegate).IsAssignableFrom(type);

        private static object? Guarded(MemberInfo member, Func<object?> call)
        {
            try
            {
                return call();
            }
            catch (TargetInvocationException thrown) when (thrown.InnerException is { } cause and not ThreadAbortException)
            {
                throw new ToolException("property_threw", $"{member.DeclaringType!.Name}.{member.Name} threw {cause.GetType().Name}: {cause.Message}");
            }
        }
    }
}
