#nullable enable
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

namespace UnityMcp.Worker
{
    /// <summary>Refuses the methods whose patch would not behave as a real compile does, or would not be what their callers run.</summary>
    internal sealed class PatchRules
    {
        /// <summary>The static methods whose answer depends on the method or assembly that calls them.</summary>
        private static readonly HashSet<string> CallerSensitive = new HashSet<string>
        {
            "System.Type.GetType",
            "System.Reflection.Assembly.GetCallingAssembly",
            "System.Reflection.Assembly.GetExecutingAssembly",
            "System.Reflection.MethodBase.GetCurrentMethod",
        };

        private static readonly Regex Removal = new Regex("^(Remove|Unregister|Unsubscribe)");

        private readonly Solution _solution;
        private readonly LoadedAssemblies _builds;
        private readonly IReadOnlyList<PatchedMethod> _methods;
        private readonly PatchRefusals _refusals;
        private readonly HashSet<SyntaxNode> _rewritten;
        private readonly HashSet<ISymbol?> _added;
        private readonly HashSet<ISymbol?> _called = new HashSet<ISymbol?>(SymbolEqualityComparer.Default);
        private BurstReach? _burst;

        public PatchRules(Solution solution, LoadedAssemblies builds, IReadOnlyList<PatchedMethod> methods, PatchRefusals refusals)
        {
            _solution = solution;
            _builds = builds;
            _methods = methods;
            _refusals = refusals;
            _rewritten = methods.Where(it => it.IsNew || it.FormerBody != null).Select(it => it.Body).ToHashSet();
            _added = new HashSet<ISymbol?>(methods.Where(it => it.IsNew).Select(it => it.Symbol), SymbolEqualityComparer.Default);
        }

        public void Enforce()
        {
            foreach (PatchedMethod method in _methods)
            {
                if ((OfDeclaration(method) ?? (method.IsNew ? OfNewMethod(method) : null) ?? OfBody(method)) is (string kind, string predicate))
                {
                    _refusals.Add(method, kind, predicate);
                }
            }

            // The calls in a refused body were not all seen.
            foreach (PatchedMethod method in _methods.Where(it => _refusals.Count == 0 && it.IsNew && !_called.Contains(it.Symbol)))
            {
                _refusals.Add(method, "called_by_name", "is new and no edited code calls it, and whatever looks for it by name would not find it in a patch");
            }
        }

        /// <summary>Only delegates of such a function can be equal from one call of its method to the next.</summary>
        private static bool CapturesNoVariable(IMethodSymbol function, SemanticModel model)
        {
            SyntaxNode declaration = function.DeclaringSyntaxReferences[0].GetSyntax();
            return !declaration.DescendantNodes().OfType<IdentifierNameSyntax>().Select(it => model.GetSymbolInfo(it).Symbol)
                .Any(it => it is ILocalSymbol { IsConst: false } or IParameterSymbol && !it.Locations.Any(place => declaration.Span.Contains(place.SourceSpan)));
        }

        private static bool IsFunctionPointer(ITypeSymbol type) => type switch
        {
            IArrayTypeSymbol array => IsFunctionPointer(array.ElementType),
            IPointerTypeSymbol pointer => IsFunctionPointer(pointer.PointedAtType),
            _ => type.TypeKind == TypeKind.FunctionPointer,
        };

        private static bool IsRemoved(SimpleNameSyntax listener) => listener.Parent.IsKind(SyntaxKind.SubtractAssignmentExpression)
            || (listener.Parent?.Parent?.Parent is InvocationExpressionSyntax call && Removal.IsMatch(call.Expression.GetLastToken().Text));

        private (string, string)? OfDeclaration(PatchedMethod method)
        {
            IMethodSymbol symbol = method.Symbol;
            INamedTypeSymbol type = symbol.ContainingType;
            return symbol switch
            {
                { MethodKind: MethodKind.Constructor or MethodKind.StaticConstructor or MethodKind.Destructor } =>
                    ("constructor", "is a constructor or finalizer, and those cannot be patched"),
                _ when symbol.IsGenericMethod || type.IsGenericType =>
                    ("generic", "is generic or in a generic type, and the runtime has separate code for its instantiations"),
                _ when type.TypeKind == TypeKind.Interface => ("unsupported", "is in an interface, and only the methods of classes and structs can be patched"),
                _ when symbol.Parameters.Select(it => it.Type).Append(symbol.ReturnType).Any(IsFunctionPointer) =>
                    ("unsupported", "takes or returns a function pointer, and reflection on such a type can crash Mono"),
                _ when (symbol.IsStatic || type.IsValueType) && (_burst ??= new BurstReach(_solution)).Includes(method) =>
                    ("burst", "is compiled by Burst or may be called by code that is, and that native code would not run a patch"),
                { IsStatic: false, RefKind: RefKind.None, ReturnType: { TypeKind: TypeKind.Struct } result } when type.IsValueType && !method.IsNew
                    && result.SpecialType is not (SpecialType.System_Void or (>= SpecialType.System_Boolean and <= SpecialType.System_UInt64) or SpecialType.System_Single or SpecialType.System_Double) =>
                    ("struct_return", "is a struct's method that returns a struct, which the runtime passes differently to a patch"),
                _ when type.DeclaringSyntaxReferences.Any(it => _solution.FileOf(it.SyntaxTree) == null) =>
                    ("generated_code", "is in a type that a source generator adds to, and the generated code may depend on its body"),
                _ when _builds.Find(method.Assembly.Name) == null => ("not_built", "is in an assembly that Unity has not built"),
                _ when AddedAfterCompiling(type) is string added =>
                    ("post_processed", $"is in a type whose build has the member '{added}' that its source lacks, so an IL post-processor may have rewritten it"),
                _ => ((string, string)?)null,
            };
        }

        /// <summary>Once something is refused, the member may be one that the edit has removed.</summary>
        private string? AddedAfterCompiling(INamedTypeSymbol type) =>
            _builds.Find(type.ContainingAssembly.Name)?.MemberNotIn(type) is string name
            && !_refusals.Any(it => it.Kind is "field" or "constant" or "removed_member" or "signature") ? name : null;

        private (string, string)? OfNewMethod(PatchedMethod method)
        {
            IMethodSymbol symbol = method.Symbol;

            // A private method is in scope only within its type.
            var mentions = symbol.ContainingType.DeclaringSyntaxReferences.SelectMany(it => it.GetSyntax().DescendantTokens())
                .Where(it => it.ValueText == symbol.Name).Select(it => it.Parent!).ToList();
            return symbol switch
            {
                _ when UnityConventions.MessagesOf(symbol.ContainingType).Contains(symbol.Name) =>
                    ("unity_message", "is a new message, and Unity looks for those only when it loads a class"),
                _ when symbol.DeclaredAccessibility != Accessibility.Private || symbol.MethodKind != MethodKind.Ordinary
                    || ((MethodDeclarationSyntax)method.Body.Parent!).Modifiers.Any(SyntaxKind.PartialKeyword) =>
                    ("new_member", "is new, and the only members that a patch can add are private methods"),
                _ when !symbol.GetAttributes().IsEmpty => ("attribute", "is new and has attributes, which nothing would find in a patch"),
                _ when mentions.Any(it => it is LiteralExpressionSyntax || BodyRewriter.IsInNameOf(it)) =>
                    ("called_by_name", "is new and is named in a string, but Invoke, SendMessage and reflection would not find it in a patch"),
                _ when Declarations.ImplicitlyUsed.Contains(symbol.Name) || mentions.Any(it => it is SimpleNameSyntax && !it.Ancestors().Any(_rewritten.Contains)) =>
                    ("overload", "is new, and code that was not edited may now mean it by that name"),
                _ when method.Trace != null => ("new_member", "exists only in a patch, so it cannot be traced until Unity has compiled it"),
                _ => ((string, string)?)null,
            };
        }

        private (string, string)? OfBody(PatchedMethod method)
        {
            if (method.Model.GetOperation(method.Body)?.Descendants().Any(it => it.Type is IDynamicTypeSymbol) == true)
            {
                return ("caller_sensitive", "uses a dynamic value, whose members would be chosen at run time from those that the patch's own class may use");
            }

            bool hasLambda = method.Body.DescendantNodes().Any(it => it is AnonymousFunctionExpressionSyntax);
            foreach (SimpleNameSyntax name in method.Body.DescendantNodes().OfType<SimpleNameSyntax>().Where(it => !BodyRewriter.IsInNameOf(it)))
            {
                ISymbol? used = method.Model.GetSymbolInfo(name).Symbol;
                bool isDelegate = used is IMethodSymbol && !BodyRewriter.IsCalled(name);
                switch (used)
                {
                    case IMethodSymbol { IsStatic: true } called when CallerSensitive.Contains(called.FullName()):
                        return ("caller_sensitive", $"calls {called.FullName()}, which would answer for the patch and not for the script's assembly");
                    case IMethodSymbol { MethodKind: MethodKind.LocalFunction } function when isDelegate && CapturesNoVariable(function, method.Model):
                    case IMethodSymbol added when isDelegate && _added.Contains(added.NameGiver()):
                    case ILocalSymbol { Type: { TypeKind: TypeKind.Delegate } } when hasLambda && IsRemoved(name):
                        return ("delegate_identity", $"uses '{used.Name}' as a delegate, which in a patch would not equal earlier ones, so a listener could not be removed");
                    case IMethodSymbol called when !SymbolEqualityComparer.Default.Equals(called, method.Symbol):
                        _called.Add(called.NameGiver());
                        break;
                    case IFieldSymbol field when !field.GetAttributes().IsEmpty && AddedAfterCompiling(field.ContainingType) != null:
                        return ("post_processed", $"uses '{field.FullName()}', and an IL post-processor may rewrite the uses of that field");
                }
            }

            return null;
        }
    }
}
