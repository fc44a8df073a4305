#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection.Metadata;
using Microsoft.CodeAnalysis;

namespace UnityMcp.Worker
{
    /// <summary>What IL post-processors have done to an assembly, found by comparing Unity's build with the compiler's output.</summary>
    internal sealed class PostProcessing
    {
        /// <summary>For a build that is the compiler's output.</summary>
        public static readonly PostProcessing None = new PostProcessing();

        /// <summary>By the declared type, the names of the changed methods, after those of any types that the compiler made for them.</summary>
        private readonly ILookup<string, string> _rewritten = Array.Empty<string>().ToLookup(it => it);
        private readonly HashSet<string> _extendedTypes = new HashSet<string>();

        /// <summary>The members that the compiler's output uses and the build does not, by their keys.</summary>
        private readonly Dictionary<string, MetadataMember> _replaced = new Dictionary<string, MetadataMember>();

        public PostProcessing(AssemblyCode compiled, AssemblyCode build)
        {
            Compiled = compiled;
            var built = new Dictionary<string, MethodDefinitionHandle>();
            foreach (MethodDefinitionHandle method in build.Metadata.MethodDefinitions)
            {
                built[build.MemberOf(method).Key] = method;
            }

            var changed = compiled.Metadata.MethodDefinitions
                .Where(it => !built.TryGetValue(compiled.MemberOf(it).Key, out MethodDefinitionHandle same) || compiled.ListingOf(it) != build.ListingOf(same)).ToList();
            _rewritten = changed.Select(it => Split(compiled.MemberOf(it))).ToLookup(it => it.Type, it => it.Name);

            HashSet<string> declared = MembersOf(compiled).Select(it => it.Key).ToHashSet();
            _extendedTypes.UnionWith(MembersOf(build).Where(it => !declared.Contains(it.Key)).Select(it => it.Type));

            foreach ((_, MetadataMember used) in changed.SelectMany(compiled.UsesOf))
            {
                _replaced[used.Key] = used;
            }

            foreach ((_, MetadataMember used) in build.Metadata.MethodDefinitions.TakeWhile(_ => _replaced.Count > 0).SelectMany(build.UsesOf))
            {
                _replaced.Remove(used.Key);
            }
        }

        private PostProcessing()
        {
        }

        public AssemblyCode? Compiled { get; }

        public bool HasReplacedUses => _replaced.Count > 0;

        /// <summary>Whether the method, an overload of it, or one of their lambdas, local functions or state machines was changed.</summary>
        public bool HasRewritten(IMethodSymbol method) => _rewritten[MetadataNames.Of(method.ContainingType)]
            .Any(it => it == method.MetadataName || it.Contains($"<{method.MetadataName}>", StringComparison.Ordinal));

        /// <summary>Whether the method's callers now call something else, such as a copy of it.</summary>
        public bool HasReplacedCallsTo(IMethodSymbol method) =>
            _replaced.Values.Any(it => it.Name == method.MetadataName && it.Type == MetadataNames.Of(method.ContainingType));

        public bool HasReplacedUsesOf(MetadataMember member) => _replaced.ContainsKey(member.Key);

        /// <summary>
        /// Mirror and its kin add accessors for a field that has their attribute, and call those wherever the field is assigned.
        /// A field that nothing assigns yet shows only the attribute and the accessors.
        /// </summary>
        public bool MayRedirect(IFieldSymbol field) =>
            _extendedTypes.Contains(MetadataNames.Of(field.ContainingType.OriginalDefinition)) && !field.GetAttributes().All(IsBuiltIn);

        private static bool IsBuiltIn(AttributeData attribute) => attribute.AttributeClass is INamedTypeSymbol type
            && (type.Namespace().Split('.')[0] == "System" || type.ContainingAssembly?.Name.Split('.')[0] is "UnityEngine" or "UnityEditor");

        private static IEnumerable<MetadataMember> MembersOf(AssemblyCode code) =>
            code.Metadata.MethodDefinitions.Select(it => code.MemberOf(it)).Concat(code.Metadata.FieldDefinitions.Select(it => code.MemberOf(it)));

        /// <summary>In the name of a type that it makes, the compiler writes a dash for each dot in the method's name.</summary>
        private static (string Type, string Name) Split(MetadataMember method) => method.Type.IndexOf("+<", StringComparison.Ordinal) is int at and >= 0
            ? (method.Type[..at], $"{method.Type[at..].Replace('-', '.')}.{method.Name}")
            : (method.Type, method.Name);
    }
}
