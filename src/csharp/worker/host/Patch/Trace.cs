#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;

namespace UnityMcp.Worker
{
    /// <summary>Names one method or accessor whose calls are to be recorded.</summary>
    internal sealed class Trace
    {
        private const int MaxCandidates = 10;

        public uint Id { get; set; }

        /// <summary>A type's name, which may be qualified.</summary>
        public string Target { get; set; } = "";

        /// <summary>A name, which the types of the parameters may follow in parentheses.</summary>
        public string Member { get; set; } = "";

        /// <summary>Marks the method as traced, and adds it to the list unless it is there already.</summary>
        public void AddTo(List<PatchedMethod> methods, Solution solution, PatchRefusals refusals)
        {
            (CompiledAssembly assembly, IMethodSymbol symbol) = Resolve(solution);
            SyntaxNode? declaration = (symbol.PartialImplementationPart ?? symbol).DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax();
            SyntaxNode? body = declaration?.ChildNodes().Prepend(declaration).FirstOrDefault(Declarations.IsBody);
            SourceFile? file = solution.FileOf(declaration?.SyntaxTree);
            if (body == null || file == null)
            {
                string name = PatchedMethod.NameOf(symbol);
                refusals.Add(name, file?.Path ?? "", "no_body", $"'{name}' has no body in a script, so it cannot be traced.");
                return;
            }

            PatchedMethod? method = methods.Find(it => it.Body == body);
            if (method == null)
            {
                methods.Add(method = new PatchedMethod(assembly, file, assembly.Compilation.GetSemanticModel(file.Tree), body));
            }

            method.Trace = Id;
        }

        private static string Squeezed(string text) => string.Concat(text.Where(it => !char.IsWhiteSpace(it)));

        private static string Parameters(IMethodSymbol method, SymbolDisplayFormat format) =>
            $"({string.Join(", ", method.Parameters.Select(it => PatchSource.Passing(it.RefKind) + it.Type.ToDisplayString(format)))})";

        private static string Spelt(IMethodSymbol method) =>
            $"{method.ContainingType.FullName()}.{method.Name.Split('.')[^1]}{Parameters(method, SymbolDisplayFormat.CSharpErrorMessageFormat)}";

        private (CompiledAssembly, IMethodSymbol) Resolve(Solution solution)
        {
            string dotted = Target.Trim().Replace('+', '.');
            var types = (from assembly in solution.Assemblies
                         from type in assembly.Compilation.GetSymbolsWithName(dotted.Split('.')[^1], SymbolFilter.Type).OfType<INamedTypeSymbol>()
                         where $".{type.FullName()}".EndsWith($".{dotted}", StringComparison.Ordinal)
                         select (assembly, type)).ToList();
            if (types.Any(it => it.type.FullName() == dotted))
            {
                types.RemoveAll(it => it.type.FullName() != dotted);
            }

            var found = types.SelectMany(it => it.type.GetMembers().OfType<IMethodSymbol>().Where(Matches), (it, method) => (it.assembly, method)).ToList();
            if (found.Any(it => it.method.ExplicitInterfaceImplementations.IsEmpty))
            {
                found.RemoveAll(it => !it.method.ExplicitInterfaceImplementations.IsEmpty);
            }

            return found.Count switch
            {
                1 => found[0],
                0 when types.Count == 0 => throw new Refusal("not_found", $"The project's scripts have no type '{Target}'. Look for it with find_symbol."),
                0 => throw new Refusal("not_found", $"'{Target}' declares no method or property '{Member}'. For an inherited one, name the class that declares it."),
                _ => throw new Refusal(
                    "ambiguous", $"'{Target}.{Member}' can mean several methods. Give one of these: {string.Join("; ", found.Take(MaxCandidates).Select(it => Spelt(it.method)))}."),
            };
        }

        private bool Matches(IMethodSymbol method)
        {
            string member = Squeezed(Member);
            string name = member.Split('(')[0];
            string parameters = member.Substring(name.Length);
            SymbolDisplayFormat[] formats = { SymbolDisplayFormat.CSharpErrorMessageFormat, SymbolDisplayFormat.MinimallyQualifiedFormat };
            return (method.Name.Split('.')[^1] == name || method.AssociatedSymbol?.Name == name)
                && (parameters == "" || formats.Any(format => Squeezed(Parameters(method, format)) == parameters));
        }
    }
}
