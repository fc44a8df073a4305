#nullable enable
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace UnityMcp.Worker
{
    /// <summary>Copies a method's code so that it means the same in a static method outside its type. Every token keeps its line.</summary>
    internal sealed class BodyRewriter : CSharpSyntaxWalker
    {
        /// <summary>The parameter that takes the place of 'this'.</summary>
        public const string Self = "__self";

        /// <summary>The extension method that throws for a null receiver, as a call to an instance method does.</summary>
        public const string NullCheck = "__NotNull";

        private readonly PatchedMethod _method;
        private readonly IReadOnlyDictionary<ISymbol, PatchedMethod> _added;
        private readonly StringBuilder _text = new StringBuilder();

        public BodyRewriter(PatchedMethod method, IReadOnlyDictionary<ISymbol, PatchedMethod> added)
            : base(SyntaxWalkerDepth.Token)
        {
            _method = method;
            _added = added;
        }

        /// <summary>The virtual methods and getters that are called through 'base'. The copy calls <see cref="BaseCall"/> for each.</summary>
        public List<IMethodSymbol> BaseCalls { get; } = new List<IMethodSymbol>();

        /// <summary>The delegate types of the listeners that the copy passes to an <see cref="OwnedListener.Guard"/>.</summary>
        public List<INamedTypeSymbol> Listeners { get; } = new List<INamedTypeSymbol>();

        /// <summary>A use of 'base' that could not be rewritten.</summary>
        public SyntaxNode? UnsupportedBase { get; private set; }

        public static string BaseCall(int index) => $"__Base{index}";

        public static string Qualified(ISymbol symbol) => symbol.ToDisplayString(SymbolDisplayFormat.FullyQualifiedFormat);

        public static bool IsInNameOf(SyntaxNode node) => node.Ancestors().Any(IsNameOf);

        public static bool IsCalled(SimpleNameSyntax name)
        {
            SyntaxNode callee = name.Parent is MemberBindingExpressionSyntax || (name.Parent as MemberAccessExpressionSyntax)?.Name == name ? name.Parent! : name;
            return (callee.Parent as InvocationExpressionSyntax)?.Expression == callee;
        }

        /// <summary>Comments and directives become blank.</summary>
        public string Copy(SyntaxNode node)
        {
            _text.Clear();
            Visit(node);
            return _text.ToString();
        }

        public override void VisitToken(SyntaxToken token) => Write(token, token.Text);

        public override void VisitThisExpression(ThisExpressionSyntax node) => Write(node.Token, Self);

        public override void VisitIdentifierName(IdentifierNameSyntax node) => Write(node.Identifier, Qualifier(node) + node.Identifier.Text);

        public override void VisitGenericName(GenericNameSyntax node)
        {
            Write(node.Identifier, Qualifier(node) + node.Identifier.Text);
            Visit(node.TypeArgumentList);
        }

        /// <summary>Without the parentheses, the colon of 'global::' would start a format.</summary>
        public override void VisitInterpolation(InterpolationSyntax node)
        {
            Write(node.OpenBraceToken, node.OpenBraceToken.Text + "(");
            Visit(node.Expression);
            _text.Append(')');
            Visit(node.AlignmentClause);
            Visit(node.FormatClause);
            VisitToken(node.CloseBraceToken);
        }

        public override void VisitArgument(ArgumentSyntax node)
        {
            if (OwnedListener.TypeOf(node, _method) is not INamedTypeSymbol listener)
            {
                base.VisitArgument(node);
                return;
            }

            Visit(node.NameColon);
            _text.Append($"{OwnedListener.Guard}{Listeners.Count}({Self}, ");
            Listeners.Add(listener);
            Visit(node.Expression);
            _text.Append(')');
        }

        public override void VisitInvocationExpression(InvocationExpressionSyntax node)
        {
            if (IsNameOf(node) && _method.Model.GetConstantValue(node).Value is string name)
            {
                Replace(node, SymbolDisplay.FormatLiteral(name, true));
            }
            else if (node.Expression is MemberAccessExpressionSyntax { Expression: BaseExpressionSyntax _ } access
                && SymbolOf(access) is IMethodSymbol { IsGenericMethod: false } called && NeedsBaseCall(called))
            {
                Replace(access, AddBaseCall(called));
                Write(node.ArgumentList.OpenParenToken, $"({Self}{(node.ArgumentList.Arguments.Count > 0 ? ", " : "")}");
                foreach (SyntaxNodeOrToken part in node.ArgumentList.ChildNodesAndTokens().Skip(1))
                {
                    Visit(part.AsNode());
                    VisitToken(part.AsToken());
                }
            }
            else
            {
                base.VisitInvocationExpression(node);
            }
        }

        public override void VisitMemberAccessExpression(MemberAccessExpressionSyntax node)
        {
            ISymbol? member = SymbolOf(node);
            if (node.Expression is BaseExpressionSyntax && member is IPropertySymbol { GetMethod: { } getter } && NeedsBaseCall(member) && !IsAssigned(node))
            {
                Replace(node, $"{AddBaseCall(getter)}({Self})");
            }
            else if (member == null || !_added.TryGetValue(member, out PatchedMethod? added))
            {
                base.VisitMemberAccessExpression(node);
            }
            else if (member.IsStatic)
            {
                Replace(node, $"{added.PatchClass}.{node.Name.Identifier.Text}");
            }
            else
            {
                Visit(node.Expression);
                Write(node.OperatorToken, member.ContainingType.IsReferenceType ? $".{NullCheck}()." : ".");
                Visit(node.Name);
            }
        }

        /// <summary>A cast is enough to reach a member that is not virtual.</summary>
        public override void VisitBaseExpression(BaseExpressionSyntax node)
        {
            INamedTypeSymbol type = _method.Symbol.ContainingType;
            if (type.IsValueType || !(SymbolOf(node.Parent!) is ISymbol member) || NeedsBaseCall(member))
            {
                UnsupportedBase = node.Parent;
            }

            Write(node.Token, $"(({Qualified(type.BaseType!)}){Self})");
        }

        private static bool IsNameOf(SyntaxNode node) => node is InvocationExpressionSyntax { Expression: IdentifierNameSyntax { Identifier: { Text: "nameof" } } };

        private static bool IsAssigned(ExpressionSyntax node) =>
            (node.Parent as AssignmentExpressionSyntax)?.Left == node || node.Parent is PostfixUnaryExpressionSyntax
            || node.Parent.IsKind(SyntaxKind.PreIncrementExpression) || node.Parent.IsKind(SyntaxKind.PreDecrementExpression);

        /// <summary>Whether the name is looked up in the scopes around it, and not in whatever stands before it.</summary>
        private static bool IsLookedUpInScope(SimpleNameSyntax name) => name.Parent switch
        {
            MemberAccessExpressionSyntax access => access.Expression == name,
            QualifiedNameSyntax qualified => qualified.Left == name,
            AssignmentExpressionSyntax assignment when assignment.Left == name =>
                !assignment.Parent.IsKind(SyntaxKind.ObjectInitializerExpression) && !assignment.Parent.IsKind(SyntaxKind.WithInitializerExpression),
            MemberBindingExpressionSyntax _ or AliasQualifiedNameSyntax _ or NameColonSyntax _ or NameEqualsSyntax _ or AttributeSyntax _ => false,
            _ => true,
        };

        private bool NeedsBaseCall(ISymbol member) => (member.IsVirtual || member.IsOverride) && _method.Symbol.ContainingType.IsReferenceType;

        private string AddBaseCall(IMethodSymbol called)
        {
            BaseCalls.Add(called);
            return BaseCall(BaseCalls.Count - 1);
        }

        /// <summary>A call with a dynamic argument has only candidates.</summary>
        private ISymbol? SymbolOf(SyntaxNode node)
        {
            SymbolInfo info = _method.Model.GetSymbolInfo(node);
            return info.Symbol ?? info.CandidateSymbols.FirstOrDefault();
        }

        /// <summary>Types are qualified too, because a patch also sees the internal types of libraries, which can have the same names.</summary>
        private string Qualifier(SimpleNameSyntax name)
        {
            ISymbol? symbol = IsLookedUpInScope(name) ? SymbolOf(name) : null;
            if (symbol == null || symbol.Name != name.Identifier.ValueText || name.IsVar || _method.Model.GetAliasInfo(name) != null)
            {
                return "";
            }

            return symbol switch
            {
                INamedTypeSymbol { ContainingType: null, ContainingNamespace: { } space } => space.IsGlobalNamespace ? "global::" : Qualified(space) + ".",
                INamedTypeSymbol _ => Qualified(symbol.ContainingType!) + ".",
                IMethodSymbol { MethodKind: MethodKind.LocalFunction } => "",
                IMethodSymbol { IsStatic: true } when _added.TryGetValue(symbol, out PatchedMethod? added) => added.PatchClass + ".",
                IMethodSymbol _ or IFieldSymbol _ or IPropertySymbol _ or IEventSymbol _ => (symbol.IsStatic ? Qualified(symbol.ContainingType!) : Self) + ".",
                _ => "",
            };
        }

        private void Replace(SyntaxNode node, string text)
        {
            foreach (SyntaxToken token in node.DescendantTokens())
            {
                Write(token, text);
                text = "";
            }
        }

        private void Write(SyntaxToken token, string text)
        {
            WriteBlank(token.LeadingTrivia);
            _text.Append(text);
            WriteBlank(token.TrailingTrivia);
        }

        /// <summary>Only line breaks are kept, since an #if in a body may end outside it.</summary>
        private void WriteBlank(SyntaxTriviaList trivia)
        {
            if (trivia.Count > 0)
            {
                var lines = _method.File.Text.Lines;
                _text.Append('\n', lines.IndexOf(trivia.FullSpan.End) - lines.IndexOf(trivia.FullSpan.Start)).Append(' ');
            }
        }
    }
}
