#nullable enable
using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Linq;
using System.Reflection.Metadata;
using Microsoft.CodeAnalysis;

namespace UnityMcp.Worker
{
    /// <summary>Turns an assembly's tokens into names, which stay the same when another tool writes the assembly again.</summary>
    internal sealed class MetadataNames : ISignatureTypeProvider<string, object?>
    {
        /// <summary>Marks a reference type in a signature. Strings and arrays go without, as Burst has some uses for them.</summary>
        public const string ClassPrefix = "class ";

        private readonly MetadataReader _metadata;
        private readonly Dictionary<EntityHandle, string> _texts = new Dictionary<EntityHandle, string>();
        private readonly Dictionary<EntityHandle, MetadataMember> _members = new Dictionary<EntityHandle, MetadataMember>();

        public MetadataNames(MetadataReader metadata) => _metadata = metadata;

        public static string Of(INamedTypeSymbol type) =>
            type.ContainingType == null ? $"{Of(type.ContainingNamespace)}{type.MetadataName}" : $"{Of(type.ContainingType)}+{type.MetadataName}";

        /// <summary>Spells a type, member or signature in full, with its type arguments.</summary>
        public string Of(EntityHandle handle) => _texts.TryGetValue(handle, out string? text) ? text : _texts[handle] = handle.IsNil ? "" : Spell(handle);

        /// <summary>The name of a type, without its type arguments.</summary>
        public string DefinitionOf(EntityHandle type) => Of(type).Split('(')[0].Replace(ClassPrefix, "", StringComparison.Ordinal);

        /// <summary>Gives null if the handle is not that of a field or method.</summary>
        public MetadataMember? MemberOf(EntityHandle handle)
        {
            if (!_members.TryGetValue(handle, out MetadataMember? member) && (member = ReadMember(handle)) != null)
            {
                _members[handle] = member;
            }

            return member;
        }

        public string GetPrimitiveType(PrimitiveTypeCode typeCode) => typeCode == PrimitiveTypeCode.Object ? ClassPrefix + typeCode : typeCode.ToString();

        public string GetTypeFromDefinition(MetadataReader reader, TypeDefinitionHandle handle, byte rawTypeKind) => Prefix(rawTypeKind) + Of(handle);

        public string GetTypeFromReference(MetadataReader reader, TypeReferenceHandle handle, byte rawTypeKind) => Prefix(rawTypeKind) + Of(handle);

        public string GetTypeFromSpecification(MetadataReader reader, object? genericContext, TypeSpecificationHandle handle, byte rawTypeKind) => Of(handle);

        public string GetGenericInstantiation(string genericType, ImmutableArray<string> typeArguments) => $"{genericType}({string.Join(",", typeArguments)})";

        public string GetSZArrayType(string elementType) => $"array({elementType})";

        public string GetArrayType(string elementType, ArrayShape shape) => $"array({elementType},{shape.Rank})";

        public string GetByReferenceType(string elementType) => elementType + "&";

        public string GetPointerType(string elementType) => $"pointer({elementType})";

        public string GetPinnedType(string elementType) => elementType + " pinned";

        public string GetModifiedType(string modifier, string unmodifiedType, bool isRequired) => $"{unmodifiedType} modified({modifier})";

        public string GetFunctionPointerType(MethodSignature<string> signature) => "function" + Spell(signature);

        public string GetGenericMethodParameter(object? genericContext, int index) => $"!!{index}";

        public string GetGenericTypeParameter(object? genericContext, int index) => $"!{index}";

        private static string Of(INamespaceSymbol space) => space.IsGlobalNamespace ? "" : $"{Of(space.ContainingNamespace)}{space.Name}.";

        private static string Prefix(byte rawTypeKind) => rawTypeKind == (byte)SignatureTypeKind.Class ? ClassPrefix : "";

        private static string Spell(MethodSignature<string> signature) =>
            $"({string.Join(",", signature.ParameterTypes)}) {signature.GenericParameterCount} {signature.ReturnType}";

        private string Spell(EntityHandle handle)
        {
            switch (handle.Kind)
            {
                case HandleKind.TypeDefinition:
                    TypeDefinition defined = _metadata.GetTypeDefinition((TypeDefinitionHandle)handle);
                    return SpellType(defined.GetDeclaringType(), defined.Namespace, defined.Name);
                case HandleKind.TypeReference:
                    TypeReference used = _metadata.GetTypeReference((TypeReferenceHandle)handle);
                    return SpellType(used.ResolutionScope.Kind == HandleKind.TypeReference ? used.ResolutionScope : default, used.Namespace, used.Name);
                case HandleKind.TypeSpecification:
                    return _metadata.GetTypeSpecification((TypeSpecificationHandle)handle).DecodeSignature(this, null);
                case HandleKind.MethodSpecification:
                    MethodSpecification instance = _metadata.GetMethodSpecification((MethodSpecificationHandle)handle);
                    return GetGenericInstantiation(Of(instance.Method), instance.DecodeSignature(this, null));
                case HandleKind.StandaloneSignature:
                    return Spell(_metadata.GetStandaloneSignature((StandaloneSignatureHandle)handle).DecodeMethodSignature(this, null));
                case HandleKind.MemberReference when _metadata.GetMemberReference((MemberReferenceHandle)handle).Parent is { Kind: HandleKind.TypeSpecification } owner:
                    return $"{Of(owner)} {MemberOf(handle)?.Key}";
                default:
                    return MemberOf(handle)?.Key ?? "";
            }
        }

        private string SpellType(EntityHandle outer, StringHandle space, StringHandle name) =>
            outer.IsNil ? $"{_metadata.GetString(space)}.{_metadata.GetString(name)}".TrimStart('.') : $"{Of(outer)}+{_metadata.GetString(name)}";

        private MetadataMember? ReadMember(EntityHandle handle)
        {
            MetadataMember Field(EntityHandle type, StringHandle name, string held) => new MetadataMember(DefinitionOf(type), _metadata.GetString(name), held, null);
            MetadataMember Method(EntityHandle type, StringHandle name, MethodSignature<string> signature) =>
                new MetadataMember(DefinitionOf(type), _metadata.GetString(name), Spell(signature), signature);

            switch (handle.Kind)
            {
                case HandleKind.FieldDefinition:
                    FieldDefinition field = _metadata.GetFieldDefinition((FieldDefinitionHandle)handle);
                    return Field(field.GetDeclaringType(), field.Name, field.DecodeSignature(this, null));
                case HandleKind.MethodDefinition:
                    MethodDefinition method = _metadata.GetMethodDefinition((MethodDefinitionHandle)handle);
                    return Method(method.GetDeclaringType(), method.Name, method.DecodeSignature(this, null));
                case HandleKind.MemberReference:
                    MemberReference used = _metadata.GetMemberReference((MemberReferenceHandle)handle);
                    return used.GetKind() == MemberReferenceKind.Field
                        ? Field(used.Parent, used.Name, used.DecodeFieldSignature(this, null))
                        : Method(used.Parent, used.Name, used.DecodeMethodSignature(this, null));
                case HandleKind.MethodSpecification:
                    return MemberOf(_metadata.GetMethodSpecification((MethodSpecificationHandle)handle).Method);
                default:
                    return null;
            }
        }
    }

    /// <summary>A field or method. Its key is the same in the assembly that defines it and in those that use it.</summary>
    internal sealed class MetadataMember
    {
        public MetadataMember(string type, string name, string signature, MethodSignature<string>? method)
        {
            Type = type;
            Name = name;
            Signature = signature;
            Key = $"{type}::{name} {signature}";
            ParameterCount = method?.ParameterTypes.Length;
            HasClassInSignature = (method?.ParameterTypes.Append(method.Value.ReturnType) ?? new[] { signature })
                .Any(it => it.StartsWith(MetadataNames.ClassPrefix, StringComparison.Ordinal));
        }

        public string Type { get; }

        public string Name { get; }

        /// <summary>For a field, this is its type.</summary>
        public string Signature { get; }

        public string Key { get; }

        /// <summary>Null for a field.</summary>
        public int? ParameterCount { get; }

        public bool HasClassInSignature { get; }

        public override string ToString() => $"{Type.Replace('+', '.')}.{Name}";
    }
}
