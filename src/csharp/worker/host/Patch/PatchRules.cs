#nullable enable
using System;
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

        /// <summary>The methods that find another by the name in a string.</summary>
        private static readonly Regex CallByName = new Regex("^(SendMessage|SendMessageUpwards|BroadcastMessage|Invoke|InvokeRepeating|StartCoroutine|GetMethod)$");

        private static readonly Regex Removal = new Regex("^(Remove|Unregister|Unsubscribe)");

        private readonly Solution _solution;
        private readonly LoadedAssemblies _builds;
        private readonly IReadOnlyList<PatchedMethod> _methods;
        private readonly PatchRefusals _refusals;
        private readonly HashSet<SyntaxNode> _rewritten;
        private readonly HashSet<ISymbol?> _added;
        private readonly List<(PatchedMethod Caller, ISymbol Callee)> _calls = new List<(PatchedMethod, ISymbol)>();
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
                if ((OfDeclaration(method) ?? OfBuild(method) ?? (method.IsNew ? OfNewMethod(method) : null) ?? OfBody(method)) is (string kind, string predicate))
                {
                    _refusals.Add(method, kind, predicate);
                }
            }

            // The calls in a refused body were not all seen.
            HashSet<ISymbol> called = CalledFromEditedCode();
            foreach (PatchedMethod method in _methods.Where(it => _refusals.Count == 0 && it.IsNew && !called.Contains(it.Symbol)))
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

        private static bool HasBurstFunction(SyntaxNode? body) =>
            body?.DescendantNodes().OfType<AttributeSyntax>().Any(it => it.Name.ToString().Contains(BurstReach.Attribute, StringComparison.Ordinal)) == true;

        private static bool IsFunctionPointer(ITypeSymbol type) => type switch
        {
            IArrayTypeSymbol array => IsFunctionPointer(array.ElementType),
            IPointerTypeSymbol pointer => IsFunctionPointer(pointer.PointedAtType),
            _ => type.TypeKind == TypeKind.FunctionPointer,
        };

        private static bool IsRemoved(SimpleNameSyntax listener) => listener.Parent.IsKind(SyntaxKind.SubtractAssignmentExpression)
            || (listener.Parent?.Parent?.Parent is InvocationExpressionSyntax call && Removal.IsMatch(call.Expression.GetLastToken().Text));

        private static (string, string)? OfDeclaration(PatchedMethod method)
        {
            IMethodSymbol symbol = method.Symbol;
            INamedTypeSymbol type = symbol.ContainingType;

            // Roslyn 3.9 crashes on a lambda in a 'when' clause of this switch.
            bool hasFunctionPointer = symbol.Parameters.Select(it => it.Type).Append(symbol.ReturnType).Any(IsFunctionPointer);
            return symbol switch
            {
                { MethodKind: MethodKind.Constructor or MethodKind.StaticConstructor or MethodKind.Destructor } =>
                    ("constructor", "is a constructor or finalizer, and those cannot be patched"),
                _ when symbol.IsGenericMethod || type.IsGenericType =>
                    ("generic", "is generic or in a generic type, and the runtime has separate code for its instantiations"),
                _ when type.TypeKind == TypeKind.Interface => ("unsupported", "is in an interface, and only the methods of classes and structs can be patched"),
                _ when hasFunctionPointer =>
                    ("unsupported", "takes or returns a function pointer, and reflection on such a type can crash Mono"),
                _ when symbol.Has("AsyncMethodBuilder") => ("unsupported", "has an async method builder of its own, which a patch would not use"),
                { IsStatic: false, RefKind: RefKind.None, ReturnType: { TypeKind: TypeKind.Struct } result } when type.IsValueType && !method.IsNew
                    && result.SpecialType is not (SpecialType.System_Void or (>= SpecialType.System_Boolean and <= SpecialType.System_UInt64) or SpecialType.System_Single or SpecialType.System_Double) =>
                    ("struct_return", "is a struct's method that returns a struct, which the runtime passes differently to a patch"),
                _ => ((string, string)?)null,
            };
        }

        private (string, string)? OfBuild(PatchedMethod method)
        {
            IMethodSymbol symbol = method.Symbol;
            if (_builds.Find(method.Assembly.Name) is not LoadedAssembly build)
            {
                return ("not_built", "is in an assembly that Unity has not built");
            }

            if (!method.IsNew && (symbol.IsStatic || symbol.ContainingType.IsValueType)
                && (_burst ??= BurstReach.Of(_solution, _builds, build)).EntryTo(symbol) is MetadataMember entry)
            {
                string route = entry.Name == symbol.MetadataName ? "" : $" as part of '{entry}'";
                return ("burst", $"may be compiled by Burst{route}, and that native code would not run a patch");
            }

            return _builds.PostProcessingOf(build) switch
            {
                _ when HasBurstFunction(method.Body) || HasBurstFunction(method.FormerBody) =>
                    ("burst", "has a local function that Burst compiles, and that native code would not run a patch"),
                null => ("post_processed", "is in an assembly that may have been rewritten after it was compiled, and the compiler's output is no longer in Library/Bee to compare with"),
                { } changes when changes.HasRewritten(symbol) => ("post_processed", "was rewritten by an IL post-processor, whose changes a patch would lack"),
                { } changes when changes.HasReplacedCallsTo(symbol) => ("post_processed", "is no longer called where the source calls it, since an IL post-processor replaced those calls"),
                _ => ((string, string)?)null,
            };
        }

        /// <summary>New methods that call only each other do not count.</summary>
        private HashSet<ISymbol> CalledFromEditedCode()
        {
            ILookup<ISymbol, ISymbol> callees = _calls.ToLookup(it => (ISymbol)it.Caller.Symbol, it => it.Callee, (IEqualityComparer<ISymbol>)SymbolEqualityComparer.Default);
            var called = new HashSet<ISymbol>(SymbolEqualityComparer.Default);
            var due = new Queue<ISymbol>(_methods.Where(it => !it.IsNew).Select(it => it.Symbol));
            while (due.TryDequeue(out ISymbol? caller))
            {
                callees[caller].Where(called.Add).ToList().ForEach(due.Enqueue);
            }

            return called;
        }

        /// <summary>Whether any script passes the name to a method such as SendMessage.</summary>
        private bool IsCalledByName(string name) =>
            (from file in _solution.Assemblies.SelectMany(it => it.Files)
             where file.Text.ToString().Contains($"\"{name}\"", StringComparison.Ordinal)
             from call in file.Tree.GetRoot().DescendantNodes().OfType<InvocationExpressionSyntax>()
             where CallByName.IsMatch(call.Expression.GetLastToken().Text)
             from argument in call.ArgumentList.Arguments.Take(1)
             select argument.Expression).Any(it => it is LiteralExpressionSyntax literal && literal.Token.ValueText == name);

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
                _ when mentions.Any(it => it is LiteralExpressionSyntax || BodyRewriter.IsInNameOf(it)) || IsCalledByName(symbol.Name) =>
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
                    case IMethodSymbol called:
                        _calls.Add((method, called.NameGiver()));
                        break;
                    case IFieldSymbol field when !field.GetAttributes().IsEmpty && _builds.Find(field.ContainingAssembly.Name) is LoadedAssembly build
                        && _builds.PostProcessingOf(build)?.MayRedirect(field) != false:
                        return ("post_processed", $"uses '{field.FullName()}', and an IL post-processor may rewrite the uses of that field");
                }
            }

            return null;
        }
    }
}
