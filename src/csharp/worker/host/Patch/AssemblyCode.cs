#nullable enable
using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Diagnostics.CodeAnalysis;
using System.Linq;
using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Text;

namespace UnityMcp.Worker
{
    /// <summary>Reads the types and the IL of an assembly's file.</summary>
    [SuppressMessage("Design", "CA1001", Justification = "The reader holds only an array, which is released when it is collected.")]
    internal sealed class AssemblyCode
    {
        private const byte FirstOfTwoBytes = 0xFE;

        private static readonly Dictionary<short, OpCode> OpCodesByValue =
            typeof(OpCodes).GetFields().Select(it => it.GetValue(null)).OfType<OpCode>().ToDictionary(it => it.Value);

        public AssemblyCode(ImmutableArray<byte> bytes)
        {
            Image = new PEReader(bytes);
            Metadata = Image.GetMetadataReader();
            Names = new MetadataNames(Metadata);
            foreach (TypeDefinitionHandle type in Metadata.TypeDefinitions)
            {
                Types[Names.Of(type)] = Metadata.GetTypeDefinition(type);
            }
        }

        /// <summary>The metadata lies in memory that is valid only while this reader lives.</summary>
        public PEReader Image { get; }

        public MetadataReader Metadata { get; }

        public MetadataNames Names { get; }

        public Dictionary<string, TypeDefinition> Types { get; } = new Dictionary<string, TypeDefinition>();

        public MetadataMember MemberOf(EntityHandle fieldOrMethod) => Names.MemberOf(fieldOrMethod)!;

        public bool HasAttribute(CustomAttributeHandleCollection attributes, string name) =>
            attributes.Any(it => MemberOf(Metadata.GetCustomAttribute(it).Constructor).Type.EndsWith(name + "Attribute", StringComparison.Ordinal));

        /// <summary>The fields and methods that a method's instructions name.</summary>
        public IEnumerable<(OpCode Code, MetadataMember Member)> UsesOf(MethodDefinitionHandle method) =>
            from instruction in InstructionsOf(BodyOf(method))
            where instruction.Code.OperandType is OperandType.InlineField or OperandType.InlineMethod or OperandType.InlineTok
            let member = Names.MemberOf(MetadataTokens.EntityHandle((int)instruction.Operand))
            where member != null
            select (instruction.Code, member);

        /// <summary>A method's instructions and exception handlers, with names in place of tokens.</summary>
        public string ListingOf(MethodDefinitionHandle method)
        {
            var text = new StringBuilder();
            MethodBodyBlock? body = BodyOf(method);
            foreach ((OpCode code, long operand) in InstructionsOf(body))
            {
                text.Append(code.Value).Append(' ');
                _ = code.OperandType switch
                {
                    OperandType.InlineString => text.Append(Metadata.GetUserString(MetadataTokens.UserStringHandle((int)operand))),
                    OperandType.InlineField or OperandType.InlineMethod or OperandType.InlineSig or OperandType.InlineTok or OperandType.InlineType =>
                        text.Append(Names.Of(MetadataTokens.EntityHandle((int)operand))),
                    _ => text.Append(operand),
                };
                text.Append('\n');
            }

            IEnumerable<ExceptionRegion> regions = body?.ExceptionRegions ?? ImmutableArray<ExceptionRegion>.Empty;
            return text.AppendJoin('\n', regions.Select(it => (it.Kind, it.TryOffset, it.TryLength, it.HandlerOffset, it.HandlerLength, Names.Of(it.CatchType)))).ToString();
        }

        /// <summary>A switch is given once for each of its targets.</summary>
        private static IEnumerable<(OpCode Code, long Operand)> InstructionsOf(MethodBodyBlock? body)
        {
            BlobReader reader = body?.GetILReader() ?? default;
            while (reader.RemainingBytes > 0)
            {
                byte first = reader.ReadByte();
                OpCode code = OpCodesByValue[first == FirstOfTwoBytes ? unchecked((short)((first << 8) | reader.ReadByte())) : first];
                for (int count = code.OperandType == OperandType.InlineSwitch ? reader.ReadInt32() : 1; count > 0; count--)
                {
                    yield return (code, code.OperandType switch
                    {
                        OperandType.InlineNone => 0L,
                        OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => reader.ReadByte(),
                        OperandType.InlineVar => reader.ReadInt16(),
                        OperandType.InlineI8 or OperandType.InlineR => reader.ReadInt64(),
                        _ => reader.ReadInt32(),
                    });
                }
            }
        }

        private MethodBodyBlock? BodyOf(MethodDefinitionHandle method) =>
            Metadata.GetMethodDefinition(method).RelativeVirtualAddress is int address and not 0 ? Image.GetMethodBody(address) : null;
    }
}
