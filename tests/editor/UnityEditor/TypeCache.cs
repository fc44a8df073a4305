using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using StandIn;

namespace UnityEditor
{
    public static class TypeCache
    {
        private const BindingFlags Declared = BindingFlags.DeclaredOnly
            | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

        private static readonly Dictionary<string, List<MemberInfo>> Found = new Dictionary<string, List<MemberInfo>>();
        private static Assembly[] assemblies = Array.Empty<Assembly>();

        public static TypeCollection GetTypesWithAttribute<T>() where T : Attribute => GetTypesWithAttribute(typeof(T));

        public static TypeCollection GetTypesWithAttribute(Type attrType) =>
            new TypeCollection(Search("Types with", attrType, types => types.Where(type => type.IsDefined(attrType, inherit: false))).Cast<Type>());

        public static TypeCollection GetTypesDerivedFrom<T>() => GetTypesDerivedFrom(typeof(T));

        public static TypeCollection GetTypesDerivedFrom(Type parentType) =>
            new TypeCollection(Search("Types from", parentType, types => types.Where(type => type != parentType && DerivesFrom(type, parentType))).Cast<Type>());

        public static MethodCollection GetMethodsWithAttribute<T>() where T : Attribute => GetMethodsWithAttribute(typeof(T));

        public static MethodCollection GetMethodsWithAttribute(Type attrType) => new MethodCollection(Search("Methods with", attrType,
            types => types.SelectMany(type => type.GetMethods(Declared)).Where(method => method.IsDefined(attrType, inherit: false))).Cast<MethodInfo>());

        internal static void Index(IEnumerable<Assembly> scripts) =>
            assemblies = new[] { typeof(UnityEngine.Object).Assembly, typeof(TypeCache).Assembly }.Concat(scripts).ToArray();

        /// <summary>As in Unity, only the types and methods that are found become objects, once the host's index has the answer.</summary>
        private static List<MemberInfo> Search(string kind, Type subject, Func<Type[], IEnumerable<MemberInfo>> reflect)
        {
            string search = $"{kind} {subject.AssemblyQualifiedName}";
            lock (Found)
            {
                if (Found.TryGetValue(search, out List<MemberInfo>? members))
                    return members;

                members = new List<MemberInfo>();
                foreach (Assembly assembly in assemblies)
                {
                    int[]? tokens = Native.Host.GetFoundTokens(assembly.Location, search);
                    if (tokens is null)
                        Native.Host.SetFoundTokens(assembly.Location, search, tokens = TokensOf(reflect(assembly.GetTypes())));
                    foreach (int token in tokens)
                        members.Add(assembly.ManifestModule.ResolveMember(token)!);
                }

                return Found[search] = members;
            }
        }

        private static int[] TokensOf(IEnumerable<MemberInfo> members) => members.Select(member => member.MetadataToken).ToArray();

        private static bool DerivesFrom(Type type, Type parent) =>
            parent.IsAssignableFrom(type) || (parent.IsGenericTypeDefinition && Instantiates(type, parent));

        private static bool Instantiates(Type? type, Type definition) => type != null
            && ((type.IsGenericType && type.GetGenericTypeDefinition() == definition)
                || type.GetInterfaces().Append(type.BaseType).Any(parent => Instantiates(parent, definition)));

        public struct TypeCollection : IEnumerable<Type>
        {
            private readonly List<Type> items;

            internal TypeCollection(IEnumerable<Type> items) => this.items = items.ToList();

            public int Count => items.Count;
            public Type this[int index] => items[index];

            IEnumerator<Type> IEnumerable<Type>.GetEnumerator() => items.GetEnumerator();
            IEnumerator IEnumerable.GetEnumerator() => items.GetEnumerator();
        }

        public struct MethodCollection : IEnumerable<MethodInfo>
        {
            private readonly List<MethodInfo> items;

            internal MethodCollection(IEnumerable<MethodInfo> items) => this.items = items.ToList();

            public int Count => items.Count;
            public MethodInfo this[int index] => items[index];

            IEnumerator<MethodInfo> IEnumerable<MethodInfo>.GetEnumerator() => items.GetEnumerator();
            IEnumerator IEnumerable.GetEnumerator() => items.GetEnumerator();
        }
    }
}
