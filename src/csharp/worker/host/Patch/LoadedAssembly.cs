#nullable enable
using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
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
        public LoadedAssembly? Find(string name) => _paths.TryGetValue(name, out string? path) ? Read(path) : null;

        /// <summary>Gives null if the build was changed after it was compiled, and the compiler's output is gone.</summary>
        public PostProcessing? PostProcessingOf(LoadedAssembly build)
        {
            if (build.IsAsCompiled)
            {
                return PostProcessing.None;
            }

            // Unity has a folder for each platform and kind of build, and keeps the compiler's output there. Mono.Cecil leaves
            // a module's ID as it is, unless told otherwise. The wrong file would show more changes, and so err towards a refusal.
            var artifacts = new DirectoryInfo(_files.FullPath("Library/Bee/artifacts"));
            IEnumerable<LoadedAssembly> outputs = (artifacts.Exists ? artifacts.GetDirectories("*.dag") : Array.Empty<DirectoryInfo>())
                .Select(it => Path.Combine(it.FullName, Path.GetFileName(build.FilePath))).OrderByDescending(File.GetLastWriteTimeUtc).Select(Read).OfType<LoadedAssembly>();
            return (outputs.FirstOrDefault(it => it.ModuleId == build.ModuleId) ?? outputs.FirstOrDefault()) is LoadedAssembly output ? build.ChangesSince(output) : null;
        }

        private LoadedAssembly? Read(string path)
        {
            if (!(_files.Read(path) is FileContent image))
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
    internal sealed class LoadedAssembly
    {
        private const int Sha1Bytes = 20;
        private const int GuidBytes = 16;

        private readonly ImmutableArray<byte> _bytes;
        private readonly MetadataReader _metadata;
        private ILookup<string, (string Path, byte[] Hash)>? _checksums;
        private MetadataReference? _reference;
        private PostProcessing? _postProcessing;
        private bool? _isAsCompiled;

        public LoadedAssembly(FileContent image, FileContent? symbols)
        {
            _bytes = image.Bytes;
            FilePath = image.Path;
            Code = new AssemblyCode(image.Bytes);
            _metadata = Code.Metadata;
            ModuleId = _metadata.GetGuid(_metadata.GetModuleDefinition().Mvid);
            Symbols = symbols;
        }

        public string FilePath { get; }

        public AssemblyCode Code { get; }

        public FileContent? Symbols { get; }

        public Guid ModuleId { get; }

        public MetadataReference Reference => _reference ??= MetadataReference.CreateFromImage(WithPublicTypes(), filePath: FilePath);

        /// <summary>True only if nothing has touched the file since the compiler wrote it.</summary>
        public bool IsAsCompiled => _isAsCompiled ??= HasItsHashAsId();

        /// <summary>What the source generators write for the text that this build was compiled from, by the path of each file.</summary>
        public Dictionary<string, SyntaxTree>? Generated { get; set; }

        public BurstReach? LastBurstReach { get; set; }

        /// <summary>Roslyn keeps the symbols of a library only while a compilation uses them, and the next patch needs the same.</summary>
        public Compilation? LastPatch { get; set; }

        public bool LiesBeside(string assembly) => File.Exists(Path.Combine(Path.GetDirectoryName(FilePath)!, assembly + ".dll"));

        public PostProcessing ChangesSince(LoadedAssembly compiled) =>
            _postProcessing?.Compiled == compiled.Code ? _postProcessing : _postProcessing = new PostProcessing(compiled.Code, Code);

        /// <summary>Gives null if the build's debug symbols do not tell.</summary>
        public bool? WasBuiltFrom(string path, byte[] bytes)
        {
            _checksums ??= Checksums(Symbols).ToLookup(it => Path.GetFileName(it.Path));
            var hashes = _checksums[Path.GetFileName(path)].Where(it => it.Path == path || it.Path.EndsWith("/" + path, StringComparison.Ordinal)).ToList();
            return hashes.Count == 0
                ? (bool?)null
                : hashes.Any(it => Hash(it.Hash.Length == Sha1Bytes ? HashAlgorithmName.SHA1 : HashAlgorithmName.SHA256, bytes).SequenceEqual(it.Hash));
        }

        /// <summary>The metadata token of the build's method that has this one's signature. The patch must refer to this build.</summary>
        public int? TokenOf(IMethodSymbol source, Compilation patch)
        {
            string typeName = MetadataNames.Of(source.ContainingType);
            INamedTypeSymbol? type = (patch.GetAssemblyOrModuleSymbol(Reference) as IAssemblySymbol)?.GetTypeByMetadataName(typeName);
            if (type == null)
            {
                return null;
            }

            // Roslyn lists a type's methods in the order of their rows.
            var symbols = type.GetMembers().OfType<IMethodSymbol>().Where(it => it.MetadataName == source.MetadataName).ToList();
            var rows = Code.Types[typeName].GetMethods().Where(it => _metadata.StringComparer.Equals(_metadata.GetMethodDefinition(it).Name, source.MetadataName)).ToList();
            int at = symbols.FindIndex(it => it.IsStatic == source.IsStatic && it.Arity == source.Arity && SignatureOf(it).SequenceEqual(SignatureOf(source)));
            return at >= 0 && symbols.Count == rows.Count ? MetadataTokens.GetToken(rows[at]) : (int?)null;
        }

        private static IEnumerable<(RefKind, string)> SignatureOf(IMethodSymbol method) =>
            method.Parameters.Select(it => (it.RefKind, Meaning.Identify(it.Type))).Append((method.RefKind, Meaning.Identify(method.ReturnType)));

        private static byte[] Hash(HashAlgorithmName algorithm, byte[] bytes)
        {
            using var hash = IncrementalHash.CreateHash(algorithm);
            hash.AppendData(bytes);
            return hash.GetHashAndReset();
        }

        /// <summary>A deterministic compile makes the module's ID and time stamp from a hash of the file, taken while both are zero.</summary>
        private bool HasItsHashAsId()
        {
            const int TimeStampOffset = 4;
            byte[] bytes = _bytes.AsSpan().ToArray();
            int guids = Code.Image.PEHeaders.MetadataStartOffset + _metadata.GetHeapMetadataOffset(HeapIndex.Guid);
            Array.Clear(bytes, guids + ((MetadataTokens.GetHeapOffset(_metadata.GetModuleDefinition().Mvid) - 1) * GuidBytes), GuidBytes);
            Array.Clear(bytes, Code.Image.PEHeaders.CoffHeaderStartOffset + TimeStampOffset, sizeof(int));
            return new[] { HashAlgorithmName.SHA256, HashAlgorithmName.SHA1 }.Any(it => BlobContentId.FromHash(Hash(it, bytes)).Guid == ModuleId);
        }

        /// <summary>Even a compiler that ignores accessibility refuses a method whose signature has a less visible type.</summary>
        private byte[] WithPublicTypes()
        {
            byte[] bytes = _bytes.AsSpan().ToArray();
            int table = Code.Image.PEHeaders.MetadataStartOffset + _metadata.GetTableMetadataOffset(TableIndex.TypeDef);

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
