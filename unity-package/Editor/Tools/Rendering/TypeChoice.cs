#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using UnityEditor;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>The types that an Inspector's Add menu offers, such as a volume's effects.</summary>
    internal sealed class TypeChoice
    {
        private const int MaxOffered = 60;

        private readonly string kind;

        /// <param name="kind">What a type is to the caller, such as "effect".</param>
        public TypeChoice(string kind, Type baseType, Func<Type, bool> fits)
        {
            this.kind = kind;
            Types = TypeCache.GetTypesDerivedFrom(baseType).Where(type => IsOffered(type) && fits(type)).OrderBy(type => type.Name, StringComparer.Ordinal).ToList();
        }

        public List<Type> Types { get; }

        /// <summary>A start that the types' names share, which the caller may leave out.</summary>
        public string Prefix { get; set; } = "";

        /// <summary>Whether the start of a name is enough.</summary>
        public bool AcceptsStart { get; set; }

        /// <summary>Returns true for the type's full name, or for its short name in any letter case.</summary>
        public static bool IsNamed(Type type, string name) => type.FullName == name || Names.Bare(type.Name) == Names.Bare(name);

        public Type Named(string name)
        {
            List<Type> found = Types.FindAll(type => IsNamed(type, name) || IsNamed(type, Prefix + name));
            if (found.Count == 0 && AcceptsStart && Names.Bare(name) is { Length: > 0 } start)
                found = Types.FindAll(type => Names.Bare(type.Name).StartsWith(start, StringComparison.Ordinal));

            return found.Count switch
            {
                1 => found[0],
                0 => throw new ToolException("not_found", $"There is no {kind} '{Resolver.Shortened(name)}'. The project has: {Listed(Types.Select(type => type.Name))}."),
                _ => throw new ToolException("ambiguous", $"'{name}' could be more than one {kind}. Give one of: {Listed(found.Select(type => type.FullName!))}."),
            };
        }

        private static bool IsOffered(Type type) =>
            !type.IsAbstract && !type.ContainsGenericParameters && !type.IsDefined(typeof(ObsoleteAttribute), inherit: false) && !type.IsDefined(typeof(HideInInspector), inherit: false);

        private static string Listed(IEnumerable<string> names) => string.Join(", ", names.Take(MaxOffered).DefaultIfEmpty("none"));
    }
}
