#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Reflection.Metadata;
using Microsoft.CodeAnalysis;

namespace UnityMcp.Worker
{
    /// <summary>
    /// Finds the methods that Burst may have compiled into native code, which no patch reaches. It follows the calls in
    /// Unity's builds, as Burst does, so it also sees generated code and calls that the source does not spell.
    /// </summary>
    /// <remarks>
    /// Burst starts at a [BurstCompile] attribute. If that is in a library, Burst can enter the project's code only through a
    /// type argument, whose interface methods and GetHashCode it may then call. The argument must be a struct without references.
    /// A function pointer leads to native code only if its target has the attribute.
    /// </remarks>
    internal sealed class BurstReach
    {
        public const string Attribute = "BurstCompile";

        /// <summary>Burst is a package, or a module of the engine in the latest versions of Unity.</summary>
        private static readonly string[] Libraries = { "Unity.Burst", "UnityEngine.BurstModule" };

        private readonly IReadOnlyList<AssemblyCode> _builds;
        private readonly bool _isInstalled;
        private readonly ILookup<string, BuiltType> _types;
        private readonly ILookup<string, BuiltType> _structsByInterface;
        private readonly Dictionary<(string Type, string Name, int? ParameterCount), MetadataMember> _entries =
            new Dictionary<(string, string, int?), MetadataMember>();

        private BurstReach(IReadOnlyList<AssemblyCode> builds, bool isInstalled)
        {
            _builds = builds;
            _isInstalled = isInstalled;
            var types = builds.SelectMany(code => code.Types, (code, it) => new BuiltType(code, it.Key, it.Value)).ToList();
            _types = types.ToLookup(it => it.Name);
            _structsByInterface = types.Where(it => it.IsStruct).SelectMany(it => it.Interfaces, (type, name) => (type, name)).ToLookup(it => it.name, it => it.type);

            var due = new Queue<(BuiltType Type, MethodDefinitionHandle Method, MetadataMember Entry)>(
                types.SelectMany(EntriesOf, (type, method) => (type, method, type.Code.MemberOf(method))));
            var seen = new HashSet<(BuiltType, MethodDefinitionHandle)>();
            while (due.TryDequeue(out var next))
            {
                (BuiltType type, MethodDefinitionHandle method, MetadataMember entry) = next;
                if (seen.Add((type, method)) && !type.Has(method, "BurstDiscard"))
                {
                    MetadataMember member = type.Code.MemberOf(method);
                    _entries.TryAdd((member.Type, member.Name, member.ParameterCount), entry);
                    foreach ((BuiltType owner, MethodDefinitionHandle callee) in type.Code.UsesOf(method).SelectMany(it => Callees(it.Code, it.Member)))
                    {
                        due.Enqueue((owner, callee, entry));
                    }
                }
            }
        }

        /// <summary>The answer is kept with one of the builds, until any of them changes.</summary>
        public static BurstReach Of(Solution solution, LoadedAssemblies builds, LoadedAssembly keeper)
        {
            var code = solution.Assemblies.Select(it => builds.Find(it.Name)?.Code).OfType<AssemblyCode>().ToList();
            bool isInstalled = Libraries.Any(keeper.LiesBeside)
                || solution.Assemblies.SelectMany(it => it.Inputs.Arguments.MetadataReferences)
                    .Any(it => Libraries.Contains(Path.GetFileNameWithoutExtension(it.Reference)));
            return keeper.LastBurstReach is BurstReach known && known._isInstalled == isInstalled && known._builds.SequenceEqual(code)
                ? known
                : keeper.LastBurstReach = new BurstReach(code, isInstalled);
        }

        /// <summary>The method through which Burst may get to this one, if there is any.</summary>
        public MetadataMember? EntryTo(IMethodSymbol method) =>
            _entries.GetValueOrDefault((MetadataNames.Of(method.ContainingType), method.MetadataName, method.Parameters.Length));

        private IEnumerable<MethodDefinitionHandle> EntriesOf(BuiltType type)
        {
            // A struct's virtual methods are its overrides and those that implement an interface.
            bool isJob = type.IsStruct && type.Code.HasAttribute(type.Definition.GetCustomAttributes(), Attribute);
            bool mayBeTypeArgument = _isInstalled && type.IsStruct && !type.IsCompilerGenerated && !type.HoldsReference();
            bool hasLibraryInterface = mayBeTypeArgument && type.Interfaces.Any(it => !_types.Contains(it));
            bool IsEntry(MetadataMember method) => method.Name == nameof(GetHashCode)
                ? mayBeTypeArgument
                : (isJob || hasLibraryInterface) && !method.HasClassInSignature && method.Name != nameof(ToString);
            return type.Definition.GetMethods().Where(it =>
                type.Has(it, Attribute) || (type.IsStruct && type.Is(it, MethodAttributes.Virtual) && IsEntry(type.Code.MemberOf(it))));
        }

        private IEnumerable<(BuiltType, MethodDefinitionHandle)> Callees(OpCode code, MetadataMember used)
        {
            if (used.ParameterCount == null)
            {
                // Burst runs a static constructor itself, and compiles the values of the fields in.
                return code == OpCodes.Ldsfld || code == OpCodes.Ldsflda
                    ? _types[used.Type].SelectMany(it => it.MethodsNamed(".cctor"), (type, method) => (type, method))
                    : Enumerable.Empty<(BuiltType, MethodDefinitionHandle)>();
            }

            var direct = from type in _types[used.Type]
                         from method in type.MethodsNamed(used.Name)
                         where (type.IsStruct || type.IsInterface || type.Is(method, MethodAttributes.Static)) && type.Code.MemberOf(method).Key == used.Key
                         select (type, method);
            var implementations = from type in _structsByInterface[used.Type]
                                  where _types.Contains(used.Type)
                                  from method in type.MethodsNamed(used.Name)
                                  where type.Is(method, MethodAttributes.Virtual)
                                  select (type, method);
            return direct.Concat(implementations);
        }

        private sealed class BuiltType
        {
            private ILookup<string, MethodDefinitionHandle>? _methods;

            public BuiltType(AssemblyCode code, string name, TypeDefinition definition)
            {
                Code = code;
                Name = name;
                Definition = definition;
                IsStruct = code.Names.Of(definition.BaseType) == "System.ValueType";
            }

            public AssemblyCode Code { get; }

            public string Name { get; }

            public TypeDefinition Definition { get; }

            public bool IsStruct { get; }

            public bool IsInterface => Definition.Attributes.HasFlag(TypeAttributes.Interface);

            /// <summary>In an optimised build, the state of an async method is such a struct.</summary>
            public bool IsCompilerGenerated => Name.Contains('<', StringComparison.Ordinal);

            /// <summary>The compiler lists the inherited interfaces too.</summary>
            public IEnumerable<string> Interfaces =>
                Definition.GetInterfaceImplementations().Select(it => Code.Names.DefinitionOf(Code.Metadata.GetInterfaceImplementation(it).Interface));

            public bool Is(MethodDefinitionHandle method, MethodAttributes flag) => (Code.Metadata.GetMethodDefinition(method).Attributes & flag) != 0;

            public bool Has(MethodDefinitionHandle method, string attribute) => Code.HasAttribute(Code.Metadata.GetCustomAttributes(method), attribute);

            /// <summary>It also finds the explicit implementations of an interface's method of that name.</summary>
            public IEnumerable<MethodDefinitionHandle> MethodsNamed(string name) =>
                (_methods ??= Definition.GetMethods().ToLookup(it => Code.MemberOf(it).Name.Split('.')[^1]))[name.Split('.')[^1]];

            /// <summary>Unity clears the fields with this attribute before a job runs, so Burst allows them.</summary>
            public bool HoldsReference() => Definition.GetFields().Any(it =>
                !Code.Metadata.GetFieldDefinition(it).Attributes.HasFlag(FieldAttributes.Static)
                && Code.MemberOf(it) is var field
                && (field.HasClassInSignature || field.Signature == "String" || field.Signature.StartsWith("array(", StringComparison.Ordinal))
                && !Code.HasAttribute(Code.Metadata.GetCustomAttributes(it), "NativeSetClassTypeToNullOnSchedule"));
        }
    }
}
