#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Newtonsoft.Json;
using Newtonsoft.Json.Serialization;

namespace UnityMcpNative
{
    /// <summary>
    /// Reads and writes only the stored state of Unity's structs. Their computed properties, such as <c>Color.linear</c>, return
    /// the same type again, so following them would overflow the stack.
    /// </summary>
    internal sealed class UnityContracts : DefaultContractResolver
    {
        private const BindingFlags Public = BindingFlags.Instance | BindingFlags.Public;

        private static readonly string[] SceneProperties = { "name", "path", "buildIndex", "isLoaded", "isDirty" };

        public static bool IsUnityValue(Type type) => type.IsValueType && IsUnitys(type);

        /// <summary>Returns true for UI trees and for wrappers of native memory, such as SerializedProperty.</summary>
        public static bool HasUnsafeGetters(Type type) =>
            type.IsClass && IsUnitys(type) && (typeof(IDisposable).IsAssignableFrom(type) || type.Namespace!.EndsWith(".UIElements", StringComparison.Ordinal));

        /// <summary>Makes lists be replaced when they are read. Otherwise a list would keep its initial items beside the new ones.</summary>
        protected override JsonProperty CreateProperty(MemberInfo member, MemberSerialization memberSerialization)
        {
            JsonProperty property = base.CreateProperty(member, memberSerialization);
            if (property.Writable && typeof(IEnumerable).IsAssignableFrom(property.PropertyType))
                property.ObjectCreationHandling ??= ObjectCreationHandling.Replace;
            return property;
        }

        protected override IList<JsonProperty> CreateProperties(Type type, MemberSerialization memberSerialization)
        {
            if (!IsUnityValue(type))
                return base.CreateProperties(type, memberSerialization);

            return StateOf(type).Select(member => new JsonProperty
            {
                PropertyName = member.Name.StartsWith("m_", StringComparison.Ordinal) && member.Name.Length > 2
                    ? char.ToLowerInvariant(member.Name[2]) + member.Name.Substring(3)
                    : member.Name,
                PropertyType = member is FieldInfo field ? field.FieldType : ((PropertyInfo)member).PropertyType,
                DeclaringType = type,
                ValueProvider = new ReflectionValueProvider(member),
                Readable = true,
                Writable = member is not PropertyInfo { CanWrite: false },
            }).ToList();
        }

        private static bool IsUnitys(Type type) => type.Namespace?.Split('.')[0] is "UnityEngine" or "UnityEditor" or "Unity";

        /// <summary>
        /// Chooses the public fields (as for Vector3), or else the properties that a constructor takes (Rect), or else the
        /// private fields (LayerMask).
        /// </summary>
        private static IEnumerable<MemberInfo> StateOf(Type type)
        {
            IEnumerable<MemberInfo> Fields(BindingFlags which) => type.GetFields(which)
                .Where(field => !Pointers.IsPointer(field.FieldType) && field.FieldType != typeof(IntPtr))
                .OrderBy(field => field.MetadataToken);

            // A scene's only field is a handle, which means nothing to a reader.
            if (type.FullName == "UnityEngine.SceneManagement.Scene")
                return SceneProperties.Select(name => type.GetProperty(name)).OfType<MemberInfo>();
            if (Fields(Public).Any())
                return Fields(Public);

            PropertyInfo[] properties = type.GetProperties(Public);
            PropertyInfo?[]? constructed = type.GetConstructors()
                .Select(constructor => Array.ConvertAll(constructor.GetParameters(), parameter => properties.FirstOrDefault(
                    property => property.Name == parameter.Name && property.PropertyType == parameter.ParameterType && property.CanRead && property.CanWrite)))
                .Where(matches => matches.Length > 0 && !matches.Contains(null))
                .OrderByDescending(matches => matches.Length)
                .FirstOrDefault();
            return constructed?.OfType<MemberInfo>() ?? Fields(Public | BindingFlags.NonPublic);
        }
    }
}
