#nullable enable
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;
using MCPForUnity.Editor.Helpers;

namespace UnityMcpNative
{
    /// <summary>
    /// Finds assemblies that mention an array of function pointers, wherever it is nested. Mono overflows its stack when it sets up
    /// that type, which listing a class's fields, reading a method's locals or compiling a method can make it do. Reflection
    /// therefore cannot look for the type, and the signatures are searched in the assembly's file.
    /// </summary>
    internal static class FunctionPointerArrays
    {
        // The codes of types in a signature, from ECMA-335, II.23.1.16.
        private const byte PointerCode = 0x0F;
        private const byte StructCode = 0x11;
        private const byte ClassCode = 0x12;
        private const byte ArrayCode = 0x14;
        private const byte FunctionPointerCode = 0x1B;
        private const byte VectorCode = 0x1D;
        private const byte LastCallingConvention = 0x09;

        private static readonly byte[] MetadataStart = Encoding.ASCII.GetBytes("BSJB\u0001\0\u0001\0");
        private static readonly byte[] SignatureHeapName = Encoding.ASCII.GetBytes("#Blob\0");

        /// <summary>The verdict is null for an assembly whose bytes are not known.</summary>
        private static readonly ConcurrentDictionary<Assembly, bool?> Verdicts = new ConcurrentDictionary<Assembly, bool?>();
        private static readonly ConcurrentDictionary<Assembly, Assembly?> Culprits = new ConcurrentDictionary<Assembly, Assembly?>();

        /// <summary>All of a patch is compiled, so an array also counts there if it is only made and no signature mentions it.</summary>
        public static void ExaminePatch(Assembly patch, byte[] image) => Verdicts[patch] = AreIn(image, countsElements: MayMakeArray(image));

        /// <summary>Returns the assembly itself, or one that it depends on, if that has such an array.</summary>
        public static Assembly? FindFrom(Assembly assembly) =>
            Culprits.GetOrAdd(assembly, start => WithDependencies(start).FirstOrDefault(found => VerdictOn(found) == true));

        /// <summary>Whether it is certain that the fields of the assembly's types can be listed. Any thread may ask.</summary>
        public static bool AreRuledOut(Assembly assembly) => VerdictOn(assembly) == false && FindFrom(assembly) is null;

        /// <summary>Call this before listing a type's members. Only the assemblies of the type and of its base types are searched.</summary>
        public static void RequireListable(Type? type)
        {
            for (Type? owner = type; owner != null; owner = owner.BaseType)
            {
                if (VerdictOn(owner.Assembly) == true)
                {
                    throw new ToolException(
                        "unsupported_type",
                        $"The members of {owner.Name} cannot be listed, because the assembly {owner.Assembly.GetName().Name} has an array of function pointers, "
                        + "and inspecting that type can crash Mono. Declare the array as IntPtr[], or move it to another assembly.");
                }
            }
        }

        private static bool ShipsWithUnity(AssemblyName assembly) => assembly.Name!.Split('.')[0] is "mscorlib" or "netstandard" or "System" or "UnityEngine" or "UnityEditor";

        private static List<Assembly> WithDependencies(Assembly start)
        {
            ILookup<string?, Assembly> loaded = LoadedAssemblies.All.Where(assembly => !assembly.IsDynamic).ToLookup(assembly => (string?)assembly.GetName().Name);
            var (found, seen) = (new List<Assembly> { start }, new HashSet<string?>());
            for (int index = 0; index < found.Count; index++)
                found.AddRange(found[index].GetReferencedAssemblies().Where(name => !ShipsWithUnity(name) && seen.Add(name.Name)).SelectMany(name => loaded[name.Name]));
            return found;
        }

        private static bool? VerdictOn(Assembly assembly) => Verdicts.GetOrAdd(assembly, Read);

        private static bool? Read(Assembly assembly)
        {
            if (ShipsWithUnity(assembly.GetName()))
                return false;
            if (assembly.IsDynamic || !File.Exists(assembly.Location))
                return null;

            // The file may be a newer build than the loaded one.
            byte[] image = File.ReadAllBytes(assembly.Location);
            return image.AsSpan().IndexOf(assembly.ManifestModule.ModuleVersionId.ToByteArray()) < 0 ? (bool?)null : AreIn(image, countsElements: false);
        }

        /// <summary>Looks for the instruction newarr with a token of the table TypeSpec.</summary>
        private static bool MayMakeArray(byte[] image) =>
            Enumerable.Range(0, image.Length - 4).Any(at => image[at] == 0x8D && image[at + 3] == 0 && image[at + 4] == 0x1B);

        /// <summary>An assembly can hold another as a resource, so everything that starts like metadata is searched.</summary>
        private static bool AreIn(ReadOnlySpan<byte> image, bool countsElements)
        {
            for (int start; (start = image.IndexOf(MetadataStart)) >= 0; image = image.Slice(start + 1))
            {
                if (AreInSignatures(SignatureHeapOf(image.Slice(start)), countsElements))
                    return true;
            }
            return false;
        }

        /// <summary>A heap's offset and size stand before its name.</summary>
        private static ReadOnlySpan<byte> SignatureHeapOf(ReadOnlySpan<byte> metadata)
        {
            int name = metadata.IndexOf(SignatureHeapName);
            if (name < 0)
                return default;

            (int offset, int size) = (BitConverter.ToInt32(metadata.Slice(name - 8)), BitConverter.ToInt32(metadata.Slice(name - 4)));
            return offset >= 0 && size >= 0 && size <= metadata.Length - offset ? metadata.Slice(offset, size) : default;
        }

        private static bool AreInSignatures(ReadOnlySpan<byte> heap, bool countsElements)
        {
            while (heap.Length > 4)
            {
                // Each entry starts with its length, in one, two or four bytes.
                (int start, int length) = heap[0] < 0x80 ? (1, heap[0])
                    : heap[0] < 0xC0 ? (2, ((heap[0] & 0x3F) << 8) | heap[1])
                    : (4, ((heap[0] & 0x1F) << 24) | (heap[1] << 16) | (heap[2] << 8) | heap[3]);
                length = Math.Min(length, heap.Length - start);
                if (IsInSignature(heap.Slice(start, length), countsElements))
                    return true;
                heap = heap.Slice(start + length);
            }
            return false;
        }

        private static bool IsInSignature(ReadOnlySpan<byte> entry, bool countsElements)
        {
            for (int at = 0; at + 3 < entry.Length; at++)
            {
                // A calling convention, a number of parameters and a result follow the code. That tells it from the heap's constants.
                if (entry[at] != FunctionPointerCode || entry[at + 1] > LastCallingConvention || at + 3 + entry[at + 2] >= entry.Length || entry[at + 3] is 0 or > 0x20)
                    continue;

                int outer = at - 1;
                while (outer >= 0 && entry[outer] == PointerCode)
                    outer--;

                // The instruction that makes an array names only the type of its elements, which then stands alone.
                if (outer < 0 ? countsElements : entry[outer] is VectorCode or ArrayCode && !EndsWithToken(entry.Slice(0, outer + 1)))
                    return true;
            }
            return false;
        }

        /// <summary>
        /// The last byte of a type's two-byte token can equal an array's code. The same three bytes can also follow the first
        /// two of a four-byte token, and then they prove nothing.
        /// </summary>
        private static bool EndsWithToken(ReadOnlySpan<byte> start) =>
            start.Length >= 3 && start[^3] is StructCode or ClassCode && start[^2] is >= 0x80 and < 0xC0 && !(start.Length >= 5 && start[^5] == 0xC0);
    }
}
