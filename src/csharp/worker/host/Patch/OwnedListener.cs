#nullable enable
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace UnityMcp.Worker
{
    /// <summary>
    /// A UnityEvent skips a listener whose target is a destroyed object. The compiler makes 'this' the target of a lambda that
    /// captures nothing else. In a patch the target is a closure, so the patch has to skip such a listener itself.
    /// </summary>
    internal static class OwnedListener
    {
        /// <summary>The start of the name of each method that adds the check to a listener.</summary>
        public const string Guard = "__WhileAlive";

        /// <summary>Gives the delegate's type if the argument is such a listener, and else null.</summary>
        public static INamedTypeSymbol? TypeOf(ArgumentSyntax argument, PatchedMethod method) =>
            argument is { Expression: AnonymousFunctionExpressionSyntax lambda, Parent: { Parent: InvocationExpressionSyntax call } }
            && method.Symbol.ContainingType.Inherits("UnityEngine.Object")
            && method.Model.GetSymbolInfo(call).Symbol is IMethodSymbol { Name: "AddListener" } adding
            && adding.ContainingType.Inherits("UnityEngine.Events.UnityEventBase")
            && HasThisAsTarget(lambda, method)
                ? method.Model.GetTypeInfo(lambda).ConvertedType as INamedTypeSymbol
                : null;

        /// <summary>'this' shares a closure with the captured parameters and outermost locals of the method, if there are any.</summary>
        private static bool HasThisAsTarget(AnonymousFunctionExpressionSyntax lambda, PatchedMethod method)
        {
            static bool IsThis(ISymbol variable) => variable is IParameterSymbol { IsThis: true };
            bool IsOutermost(ISymbol variable) => SymbolEqualityComparer.Default.Equals(variable.ContainingSymbol, method.Symbol)
                && (method.Body is not BlockSyntax || method.Model.LookupSymbols(method.Body.SpanStart, name: variable.Name).Contains(variable));

            DataFlowAnalysis flow = method.Model.AnalyzeDataFlow(lambda)!;
            return flow.CapturedInside.Any(IsThis)
                && flow.CapturedInside.All(it => IsThis(it) || flow.VariablesDeclared.Contains(it))
                && flow.Captured.All(it => IsThis(it) || !IsOutermost(it));
        }
    }
}
