#nullable enable
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace UnityMcp.Worker
{
    /// <summary>A method or accessor whose present body goes into a patch.</summary>
    internal sealed class PatchedMethod
    {
        private static readonly SymbolDisplayFormat NameFormat = SymbolDisplayFormat.CSharpErrorMessageFormat;

        /// <summary>The body is a block or an arrow clause.</summary>
        public PatchedMethod(CompiledAssembly assembly, SourceFile file, SemanticModel model, SyntaxNode body)
        {
            Assembly = assembly;
            File = file;
            Model = model;
            Body = body;
            ISymbol declared = model.GetDeclaredSymbol(body.Parent!)!;
            Symbol = declared is IPropertySymbol property ? property.GetMethod! : (IMethodSymbol)declared;
            Name = NameOf(Symbol);
        }

        public CompiledAssembly Assembly { get; }

        public SourceFile File { get; }

        public SemanticModel Model { get; }

        public SyntaxNode Body { get; }

        public IMethodSymbol Symbol { get; }

        public string Name { get; }

        /// <summary>The body in the loaded assembly, if it differs from the present one.</summary>
        public SyntaxNode? FormerBody { get; set; }

        /// <summary>Whether the loaded assembly lacks the method.</summary>
        public bool IsNew { get; set; }

        public uint? Trace { get; set; }

        /// <summary>The name of the method's own class in the patch.</summary>
        public string PatchClass { get; set; } = "";

        public string FullPatchClass => $"{Symbol.Namespace()}.{PatchClass}".TrimStart('.');

        /// <summary>The name that [CallerMemberName] gives, so the method has it in the patch too.</summary>
        public string PatchName => (Symbol.AssociatedSymbol ?? Symbol).MetadataName.Split('.')[^1];

        /// <summary>Says what goes on running the former code, if anything can.</summary>
        public string? Note => FormerBody switch
        {
            null => null,
            _ when Symbol.IsAsync || FormerBody.DescendantNodes().Any(it => it is YieldStatementSyntax or AwaitExpressionSyntax) =>
                $"Calls of {Name} that are already under way, such as running coroutines, go on with the former code. New calls run the new code.",
            _ when FormerBody.DescendantNodes().Any(it => it is AnonymousFunctionExpressionSyntax or LocalFunctionStatementSyntax or QueryExpressionSyntax) =>
                $"Delegates that {Name} made earlier keep the former code of its lambdas and local functions until it makes them again.",
            _ => null,
        };

        public static string NameOf(ISymbol member) => member.ToDisplayString(NameFormat);
    }
}
