using System.IO;
using System.Threading;
using Microsoft.CodeAnalysis;

/// <summary>
/// Adds a class, and another with the length of the script that declares Measured. It objects to any script named Banned.cs,
/// and holds the compiler while there is a Hold.cs.
/// </summary>
[Generator]
public sealed class Generator : ISourceGenerator
{
    private static readonly DiagnosticDescriptor Banned =
        new DiagnosticDescriptor("GAME001", "Banned", "This script is banned", "Game", DiagnosticSeverity.Error, true);

    public void Initialize(GeneratorInitializationContext context)
    {
    }

    public void Execute(GeneratorExecutionContext context)
    {
        context.AddSource("Generated.g.cs", "static partial class Generated { public const int Answer = 42; }");
        foreach (SyntaxTree tree in context.Compilation.SyntaxTrees)
        {
            if (tree.ToString().Contains("class Measured"))
                context.AddSource("Lengths.g.cs", $"static class Lengths {{ public const int Measured = {tree.Length}; }}");
            if (Path.GetFileName(tree.FilePath) == "Banned.cs")
                context.ReportDiagnostic(Diagnostic.Create(Banned, tree.GetRoot().GetFirstToken().GetLocation()));
            if (Path.GetFileName(tree.FilePath) == "Hold.cs")
                SpinWait.SpinUntil(() => !File.Exists(tree.FilePath), 600_000);
        }
    }
}
