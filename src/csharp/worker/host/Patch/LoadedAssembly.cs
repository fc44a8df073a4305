#nullable enable
using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Diagnostics.CodeAnalysis;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using Microsoft.CodeAnalysis;

namespace UnityMcp.Worker
{
    /// <summary>Unity's builds of the script assemblies, which are read only when they are needed.</summary>
    internal sealed class LoadedAssemblies
    {
        private static readonly ConditionalWeakTable<FileContent, LoadedAssembly> Known = new ConditionalWeakTable<FileContent, LoadedAssembly>();

        private readonly IReadOnlyDictionary<string, string> _paths;
        private readonly Snapshot _files;

        public LoadedAssemblies(IReadOnlyDictionary<string, string> paths, Snapshot files)
        {
            _paths = paths;
            _files = files;
        }

        /// <summary>Gives null if Unity has no readable build of that name.</summary>
        public LoadedAssembly? Find(string name)
        {
            if (!_paths.TryGetValue(name, out string? path) || !(_files.Read(path) is FileContent image))
            {
                return null;
            }

            try
            {
                FileContent? symbols = _files.Read(Path.ChangeExtension(path, ".pdb"));
                if (!Known.TryGetValue(image, out LoadedAssembly? build) || build.Symbols != symbols)
                {
                    Known.AddOrUpdate(image, build = new LoadedAssembly(image, symbols));
                }

                return build;
            }
            catch (BadImageFormatException)
            {
                return null;
            }
        }
    }

    /// <summary>One build of a script assembly.</summary>
    [SuppressMessage("Design", "CA1001", Justification = "The reader holds only an array, which is released when it is collected.")]
    internal sealed class LoadedAssembly
    {
        private const int Sha1Bytes = 20;

        /// <summary>The metadata lies in memory that is valid only while this reader lives.</summary>
        private readonly PEReader _image;
        private readonly MetadataReader _metadata;
        private readonly Dictionary<string, TypeDefinition> _types = new Dictionary<string, TypeDefinition>();
        private readonly ILookup<string, (string Path, byte[] Hash)> _checksums;

        public LoadedAssembly(FileContent image, FileContent? symbols)
        {
            _image = new PEReader(image.Bytes);
            _metadata = _image.GetMetadataReader();
            foreach (TypeDefinition type in _metadata.TypeDefinitions.Select(_metadata.GetTypeDefinition))
            {
                _types[NameOf(type)] = type;
            }

            ModuleId = _metadata.GetGuid(_metadata.GetModuleDefinition().Mvid);
            Reference = MetadataReference.CreateFromImage(WithPublicTypes(image.Bytes), filePath: image.Path);
            Symbols = symbols;
            _checksums = Checksums(symbols).ToLookup(it => Path.GetFileName(it.Path));
        }

        public FileContent? Symbols { get; }

        public Guid ModuleId { get; }

        public MetadataReference Reference { get; }

        /// <summary>Roslyn keeps the symbols of a library only while a compilation uses them, and the next patch needs the same.</summary>
        public Compilation? LastPatch { get; set; }

        /// <summary>Gives null if the build's debug symbols do not tell.</summary>
        public bool? WasBuiltFrom(string path, byte[] bytes)
        {
            var hashes = _checksums[Path.GetFileName(path)].Where(it => it.Path == path || it.Path.EndsWith("/" + path, StringComparison.Ordinal)).ToList();
            return hashes.Count == 0 ? (bool?)null : hashes.Any(it =>
            {
                using var hash = IncrementalHash.CreateHash(it.Hash.Length == Sha1Bytes ? HashAlgorithmName.SHA1 : HashAlgorithmName.SHA256);
                hash.AppendData(bytes);
                return hash.GetHashAndReset().SequenceEqual(it.Hash);
            });
        }

        /// <summary>Names a field or method that the build's type has and its source lacks. An IL post-processor leaves such members.</summary>
        public string? MemberNotIn(INamedTypeSymbol source)
        {
            if (source.TypeKind == TypeKind.Enum || !_types.TryGetValue(NameOf(source), out TypeDefinition type))
            {
                return null;
            }

            HashSet<string> declared = source.GetMembers().Select(it => it.MetadataName).ToHashSet();
            return type.GetMethods().Select(it => _metadata.GetMethodDefinition(it).Name)
                .Concat(type.GetFields().Select(it => _metadata.GetFieldDefinition(it).Name))
                .Select(_metadata.GetString)
                .FirstOrDefault(name => !declared.Contains(name) && !name.Contains('<') && !name.Contains('.'));
        }

        /// <summary>The metadata token of the build's method that has this one's signature. The patch must refer to this build.</summary>
        public int? TokenOf(IMethodSymbol source, Compilation patch)
        {
            string typeName = NameOf(source.ContainingType);
            INamedTypeSymbol? type = (patch.GetAssemblyOrModuleSymbol(Reference) as IAssemblySymbol)?.GetTypeByMetadataName(typeName);
            if (type == null)
            {
                return null;
            }

            // Roslyn lists a type's methods in the order of their rows.
            var symbols = type.GetMembers().OfType<IMethodSymbol>().Where(it => it.MetadataName == source.MetadataName).ToList();
            var rows = _types[typeName].GetMethods().Where(it => _metadata.StringComparer.Equals(_metadata.GetMethodDefinition(it).Name, source.MetadataName)).ToList();
            int at = symbols.FindIndex(it => it.IsStatic == source.IsStatic && it.Arity == source.Arity && SignatureOf(it).SequenceEqual(SignatureOf(source)));
            return at >= 0 && symbols.Count == rows.Count ? MetadataTokens.GetToken(rows[at]) : (int?)null;
        }

        private static IEnumerable<(RefKind, string)> SignatureOf(IMethodSymbol method) =>
            method.Parameters.Select(it => (it.RefKind, Meaning.Identify(it.Type))).Append((method.RefKind, Meaning.Identify(method.ReturnType)));

        private static string NameOf(INamedTypeSymbol type) =>
            type.ContainingType == null ? $"{NameOf(type.ContainingNamespace)}{type.MetadataName}" : $"{NameOf(type.ContainingType)}+{type.MetadataName}";

        private static string NameOf(INamespaceSymbol space) => space.IsGlobalNamespace ? "" : $"{NameOf(space.ContainingNamespace)}{space.Name}.";

        private string NameOf(TypeDefinition type) => type.GetDeclaringType().IsNil
            ? $"{_metadata.GetString(type.Namespace)}.{_metadata.GetString(type.Name)}".TrimStart('.')
            : $"{NameOf(_metadata.GetTypeDefinition(type.GetDeclaringType()))}+{_metadata.GetString(type.Name)}";

        /// <summary>Even a compiler that ignores accessibility refuses a method whose signature has a less visible type.</summary>
        private byte[] WithPublicTypes(ImmutableArray<byte> image)
        {
            byte[] bytes = image.AsSpan().ToArray();
            int table = _image.PEHeaders.MetadataStartOffset + _metadata.GetTableMetadataOffset(TableIndex.TypeDef);

            // A row starts with the type's flags. The first row is the module's own type.
            foreach (TypeDefinitionHandle handle in _metadata.TypeDefinitions.Skip(1))
            {
                int flags = table + ((MetadataTokens.GetRowNumber(handle) - 1) * _metadata.GetTableRowSize(TableIndex.TypeDef));
                TypeAttributes visibility = _metadata.GetTypeDefinition(handle).GetDeclaringType().IsNil ? TypeAttributes.Public : TypeAttributes.NestedPublic;
                bytes[flags] = (byte)((bytes[flags] & ~(int)TypeAttributes.VisibilityMask) | (int)visibility);
            }

            return bytes;
        }

        private static List<(string Path, byte[] Hash)> Checksums(FileContent? symbols)
        {
            if (symbols == null || !symbols.Bytes.Take(4).SequenceEqual("BSJB".Select(it => (byte)it)))
            {
                return new List<(string, byte[])>();
            }

            using var provider = MetadataReaderProvider.FromPortablePdbImage(symbols.Bytes);
            MetadataReader reader = provider.GetMetadataReader();
            return reader.Documents.Select(reader.GetDocument).Where(it => !it.Hash.IsNil)
                .Select(it => (reader.GetString(it.Name).Replace('\\', '/'), reader.GetBlobBytes(it.Hash))).ToList();
        }
    }
}
