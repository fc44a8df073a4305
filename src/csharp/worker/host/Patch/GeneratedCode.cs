#nullable enable
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace UnityMcp.Worker
{
    /// <summary>Refuses edits that change what an assembly's source generators write, since a patch holds none of that.</summary>
    internal static class GeneratedCode
    {
        public static void Compare(CompiledAssembly assembly, IReadOnlyList<EditedScript> edits, LoadedAssembly build, PatchRefusals refusals)
        {
            if (assembly.Extensions.Generators.IsEmpty)
            {
                return;
            }

            Dictionary<string, SyntaxTree> former = build.Generated ??= GenerateFromFormerText(assembly, edits);
            List<string> changed = Differences(former, OutputIn(assembly.Compilation, assembly));

            // A file that differs from one run to the next, as with a timestamp, says nothing about the edits.
            if (changed.Count > 0 && changed.Except(Differences(former, GenerateFromFormerText(assembly, edits))).FirstOrDefault() is string path)
            {
                string name = Path.GetFileName(path);
                refusals.Add(name, edits[0].File.Path, "generated_code", $"A source generator writes '{name}' differently after the edits, and generated code cannot be patched.");
            }
        }

        private static Dictionary<string, SyntaxTree> GenerateFromFormerText(CompiledAssembly assembly, IReadOnlyList<EditedScript> edits)
        {
            CSharpCompilation scripts = assembly.Compilation.RemoveSyntaxTrees(OutputIn(assembly.Compilation, assembly).Values);
            var fresh = new CompilerExtensions(assembly.Inputs, scripts);
            CSharpGeneratorDriver.Create(fresh.Generators, assembly.Configuration.AdditionalTexts, assembly.Inputs.ParseOptions, assembly.Configuration)
                .RunGeneratorsAndUpdateCompilation(edits.Aggregate(scripts, (all, it) => all.ReplaceSyntaxTree(it.File.Tree, it.FormerTree)), out Compilation generated, out _);
            return OutputIn(generated, assembly);
        }

        /// <summary>The generated files come after the scripts.</summary>
        private static Dictionary<string, SyntaxTree> OutputIn(Compilation compilation, CompiledAssembly assembly)
        {
            var files = new Dictionary<string, SyntaxTree>();
            foreach (SyntaxTree tree in compilation.SyntaxTrees.Skip(assembly.Files.Count))
            {
                // A generator that is listed twice writes two files of one name.
                string path = tree.FilePath;
                while (!files.TryAdd(path, tree))
                {
                    path += "'";
                }
            }

            return files;
        }

        /// <summary>Comments and #line directives do not count.</summary>
        private static List<string> Differences(Dictionary<string, SyntaxTree> first, Dictionary<string, SyntaxTree> second) =>
            first.Keys.Union(second.Keys).Where(path => !first.TryGetValue(path, out SyntaxTree? one) || !second.TryGetValue(path, out SyntaxTree? other)
                || !(one.GetText().ContentEquals(other.GetText()) || Outline.Spelling(one.GetRoot().DescendantTokens()) == Outline.Spelling(other.GetRoot().DescendantTokens())))
                .ToList();
    }
}
