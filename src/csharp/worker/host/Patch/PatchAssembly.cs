#nullable enable
using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Security.Cryptography;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Emit;

namespace UnityMcp.Worker
{
    /// <summary>Compiles the patch for one script assembly against Unity's build of it, and checks that each body has kept its meaning.</summary>
    internal sealed class PatchAssembly
    {
        private readonly CompiledAssembly _target;
        private readonly AssemblyPlan _plan;
        private readonly LoadedAssemblies _builds;
        private readonly LoadedAssembly _build;
        private readonly PatchRefusals _refusals;

        public PatchAssembly(CompiledAssembly target, AssemblyPlan plan, LoadedAssemblies builds, PatchRefusals refusals)
        {
            _target = target;
            _plan = plan;
            _builds = builds;
            _build = builds.Find(target.Name)!;
            _refusals = refusals;
        }

        /// <summary>Gives null after adding a refusal.</summary>
        public object? Build(IReadOnlyList<PatchedMethod> methods)
        {
            var added = new Dictionary<ISymbol, PatchedMethod>(SymbolEqualityComparer.Default);
            foreach ((PatchedMethod method, int number) in methods.Select((method, at) => (method, at + 1)))
            {
                method.PatchClass = $"{method.Symbol.ContainingType.Name}__Patch{number}";
                if (method.IsNew)
                {
                    added[method.Symbol] = method;
                }
            }

            var sources = methods.Select(it => new PatchSource(it, added)).ToDictionary(it => Parse(it.Text));
            CSharpCompilation patch = CreateCompilation(sources.Keys);
            _build.LastPatch = patch;
            using var image = new MemoryStream();
            using var symbols = new MemoryStream();
            EmitResult emitted = patch.Emit(image, symbols, options: new EmitOptions(debugInformationFormat: DebugInformationFormat.PortablePdb));
            ILookup<SyntaxTree?, Diagnostic> errors = emitted.Diagnostics.Where(it => it.Severity == DiagnosticSeverity.Error).ToLookup(it => (SyntaxTree?)it.Location.SourceTree);
            Dictionary<string, ISymbol> originals = Originals(sources.Values);
            foreach ((SyntaxTree tree, PatchSource source) in sources)
            {
                Check(source, errors[tree].FirstOrDefault(), patch.GetSemanticModel(tree), originals);
            }

            if (!emitted.Success && _refusals.Count == 0)
            {
                RefuseForError(methods[0], errors.First().First());
            }

            if (_refusals.Count == 0 && _builds.PostProcessingOf(_build) is { HasReplacedUses: true } changes)
            {
                RefuseReplacedUses(methods, new AssemblyCode(ImmutableArray.Create(image.ToArray())), changes);
            }

            return _refusals.Count > 0 ? null : new
            {
                Name = patch.AssemblyName,
                Assembly = image.ToArray(),
                Symbols = symbols.ToArray(),
                Target = _target.Name,
                _build.ModuleId,
                Methods = methods.Where(it => !it.IsNew).Select(it => Describe(it, patch)).ToList(),
                Added = methods.Where(it => it.IsNew).Select(it => it.Name).ToList(),
            };
        }

        private static Dictionary<string, ISymbol> Originals(IEnumerable<PatchSource> sources)
        {
            var originals = new Dictionary<string, ISymbol>();
            foreach (PatchSource source in sources)
            {
                PatchedMethod method = source.Method;
                originals[$"{method.FullPatchClass}.{method.PatchName}"] = method.Symbol;
                foreach ((IMethodSymbol called, int index) in source.Rewriter.BaseCalls.Select((called, index) => (called, index)))
                {
                    originals[$"{method.FullPatchClass}.{BodyRewriter.BaseCall(index)}"] = called.AssociatedSymbol ?? called;
                }
            }

            return originals;
        }

        /// <summary>Roslyn has this mode for its debugger and scripts, but does not make it public.</summary>
        private static CSharpCompilationOptions IgnoringAccessibility(CSharpCompilationOptions options)
        {
            MethodInfo? with = typeof(CSharpCompilationOptions).GetMethod("WithTopLevelBinderFlags", BindingFlags.Instance | BindingFlags.NonPublic);
            return with != null && Enum.TryParse(with.GetParameters()[0].ParameterType, "IgnoreAccessibility", out object? flag)
                ? (CSharpCompilationOptions)with.Invoke(options, new[] { flag })!
                : options;
        }

        private static bool IsDebugBuild(ISymbol? assembly) => assembly != null && assembly.Attributes("Debuggable").SelectMany(it => it.ConstructorArguments)
            .Any(it => it.Value is int modes && (modes & (int)DebuggableAttribute.DebuggingModes.DisableOptimizations) != 0);

        private SyntaxTree Parse(string text) => CSharpSyntaxTree.ParseText(text, _target.Inputs.ParseOptions, "patch", Encoding.UTF8);

        private CSharpCompilation CreateCompilation(IReadOnlyCollection<SyntaxTree> trees)
        {
            // Allowing unsafe code marks the assembly so that Mono skips its access checks too.
            CSharpCompilationOptions real = _target.Compilation.Options;
            CSharpCompilationOptions options = IgnoringAccessibility(new CSharpCompilationOptions(
                OutputKind.DynamicallyLinkedLibrary,
                checkOverflow: real.CheckOverflow,
                allowUnsafe: true,
                warningLevel: 0,
                deterministic: true,
                sourceReferenceResolver: real.SourceReferenceResolver,
                assemblyIdentityComparer: real.AssemblyIdentityComparer,
                metadataImportOptions: MetadataImportOptions.All));
            IEnumerable<MetadataReference> references = _target.Inputs.References.Where(it => it is PortableExecutableReference)
                .Concat(_plan.Dependencies.Select(it => _builds.Find(it)?.Reference).OfType<MetadataReference>()).Append(_build.Reference);

            using var hash = IncrementalHash.CreateHash(HashAlgorithmName.SHA256);
            hash.AppendData(Encoding.UTF8.GetBytes($"{_build.ModuleId}{string.Concat(trees)}"));
            string name = "McpPatch_" + string.Concat(hash.GetHashAndReset().Take(12).Select(it => $"{it:x2}"));
            var patch = CSharpCompilation.Create(name, trees.Append(Parse(PatchSource.Shared)), references, options);
            return IsDebugBuild(patch.GetAssemblyOrModuleSymbol(_build.Reference)) ? patch : patch.WithOptions(options.WithOptimizationLevel(OptimizationLevel.Release));
        }

        private void Check(PatchSource source, Diagnostic? error, SemanticModel model, IReadOnlyDictionary<string, ISymbol> originals)
        {
            PatchedMethod method = source.Method;
            if (source.Rewriter.UnsupportedBase is SyntaxNode use)
            {
                _refusals.Add(method, "base_access", $"uses '{use}', but through 'base' a patch can only call a class's non-generic methods and read its properties");
            }
            else if (!method.IsNew && _build.TokenOf(method.Symbol, model.Compilation) == null)
            {
                _refusals.Add(method, "not_built", "is not in Unity's build of its assembly");
            }
            else if (error != null)
            {
                RefuseForError(method, error);
            }
            else
            {
                SyntaxNode copy = model.SyntaxTree.GetRoot().DescendantNodes().First(Declarations.IsBody);
                List<string> meant = new Meaning(method.Model).Of(method.Body);
                List<string> found = new Meaning(model, originals).Of(copy);
                if (!meant.SequenceEqual(found))
                {
                    (string first, string second) = meant.Append("nothing").Zip(found.Append("nothing")).First(it => it.First != it.Second);
                    _refusals.Add(method, "binding", $"would mean something else in a patch, with '{second.Trim()}' in place of '{first.Trim()}'");
                }
            }
        }

        /// <summary>A post-processor that has replaced every use of a member would replace a new one too.</summary>
        private void RefuseReplacedUses(IEnumerable<PatchedMethod> methods, AssemblyCode patch, PostProcessing changes)
        {
            var uses = patch.Metadata.MethodDefinitions.SelectMany(patch.UsesOf, (user, use) => (Class: patch.MemberOf(user).Type.Split('+')[0], use.Member))
                .Where(it => changes.HasReplacedUsesOf(it.Member)).ToLookup(it => it.Class, it => it.Member);
            foreach (PatchedMethod method in methods.Where(it => uses.Contains(it.FullPatchClass)))
            {
                _refusals.Add(method, "post_processed", $"uses '{uses[method.FullPatchClass].First()}', and an IL post-processor has replaced the other uses of that");
            }
        }

        private void RefuseForError(PatchedMethod method, Diagnostic error) =>
            _refusals.Add(method, "unsupported", $"cannot be compiled outside its type ({error.Id}: {error.GetMessage(CultureInfo.InvariantCulture)})");

        private object Describe(PatchedMethod method, Compilation patch) => new
        {
            Member = method.Name,
            method.File.Path,
            Line = method.Symbol.Locations[0].GetLineSpan().StartLinePosition.Line + 1,
            Token = _build.TokenOf(method.Symbol, patch),
            ReplacementType = method.FullPatchClass,
            ReplacementName = method.Trace == null ? method.PatchName : PatchSource.Traced,
            Edited = method.FormerBody != null,
            method.Trace,
            method.Note,
        };
    }
}
