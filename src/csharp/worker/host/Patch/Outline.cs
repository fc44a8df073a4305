#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace UnityMcp.Worker
{
    /// <summary>One version of a script as a list of its types and members, without comments, whitespace or inactive code.</summary>
    internal sealed class Outline
    {
        private readonly HashSet<string> _keys = new HashSet<string>();

        public Outline(SyntaxTree tree)
        {
            var root = (CompilationUnitSyntax)tree.GetRoot();
            Attributes = Spelling(root.AttributeLists);
            Defines = DefinesOf(root);
            GlobalUsings = Spelling(root.Usings.Where(it => it.GetFirstToken().Text == "global"));
            AddWithin(root, "");
        }

        /// <summary>In the order of the source.</summary>
        public List<OutlineEntry> Entries { get; } = new List<OutlineEntry>();

        /// <summary>The attributes of the assembly and the module.</summary>
        public string Attributes { get; }

        public string Defines { get; }

        public string GlobalUsings { get; }

        public List<string> Usings { get; } = new List<string>();

        public static string Spelling(IEnumerable<SyntaxNode> nodes) => Spelling(nodes.SelectMany(it => it.DescendantTokens()));

        public static string Spelling(IEnumerable<SyntaxToken> tokens) => string.Join("\0", tokens.Select(it => it.Text));

        /// <summary>The active #define and #undef lines, which decide whether calls to [Conditional] methods are compiled.</summary>
        public static string DefinesOf(SyntaxNode root) => string.Concat(
            from trivia in root.GetFirstToken(includeZeroWidth: true).LeadingTrivia
            let directive = trivia.GetStructure() as DirectiveTriviaSyntax
            where directive is { IsActive: true } and (DefineDirectiveTriviaSyntax or UndefDirectiveTriviaSyntax)
            select $"#{string.Join(" ", directive.ChildTokens().Skip(1).Select(it => it.Text))}\n");

        /// <summary>Gives null for any other node. Roslyn 3.8 has no class for a file-scoped namespace.</summary>
        public static NameSyntax? NamespaceName(SyntaxNode node) =>
            node.Kind().ToString().EndsWith("NamespaceDeclaration", StringComparison.Ordinal) ? node.ChildNodes().OfType<NameSyntax>().First() : null;

        public static IEnumerable<SyntaxNode> UsingsIn(SyntaxNode scope) =>
            scope.ChildNodes().Where(it => it is UsingDirectiveSyntax or ExternAliasDirectiveSyntax);

        private void AddWithin(SyntaxNode scope, string prefix)
        {
            Usings.AddRange(UsingsIn(scope).Select(it => prefix + Spelling(it.DescendantTokens())));
            foreach (MemberDeclarationSyntax member in scope.ChildNodes().OfType<MemberDeclarationSyntax>())
            {
                if (NamespaceName(member) is NameSyntax name)
                {
                    // Which usings a member is under matters too, where a file has several namespace blocks.
                    Usings.Add($"{name} {Spelling(member.ChildNodes().OfType<BaseTypeDeclarationSyntax>().Select(it => it.Identifier))}");
                    AddWithin(member, $"{prefix}{string.Concat(name.DescendantTokens().Select(it => it.Text))}.");
                    continue;
                }

                var entry = new OutlineEntry(member, prefix);
                while (!_keys.Add(entry.Key))
                {
                    // A file can hold several parts of a partial type or method.
                    entry.Key += "'";
                }

                Entries.Add(entry);
                if (member is TypeDeclarationSyntax)
                {
                    AddWithin(member, entry.Name + ".");
                }
            }
        }
    }

    /// <summary>A type without its members, or one member.</summary>
    internal sealed class OutlineEntry
    {
        public OutlineEntry(MemberDeclarationSyntax node, string prefix)
        {
            Node = node;
            Name = prefix + node switch
            {
                TypeDeclarationSyntax type => type.Identifier.ValueText + (type.Arity > 0 ? $"`{type.Arity}" : ""),
                BaseTypeDeclarationSyntax type => type.Identifier.ValueText,
                DelegateDeclarationSyntax type => type.Identifier.ValueText,
                MethodDeclarationSyntax method => method.Identifier.ValueText,
                ConstructorDeclarationSyntax constructor => constructor.Identifier.ValueText,
                DestructorDeclarationSyntax finalizer => "~" + finalizer.Identifier.ValueText,
                PropertyDeclarationSyntax property => property.Identifier.ValueText,
                EventDeclarationSyntax @event => @event.Identifier.ValueText,
                BaseFieldDeclarationSyntax field => string.Join(", ", field.Declaration.Variables.Select(it => it.Identifier.ValueText)),
                IndexerDeclarationSyntax _ => "this[]",
                OperatorDeclarationSyntax @operator => "operator " + @operator.OperatorToken.Text,
                ConversionOperatorDeclarationSyntax conversion => $"operator {conversion.Type}",
                _ => "statement",
            };
            IEnumerable<SyntaxNode> signature = node.ChildNodes()
                .Where(it => it is BaseParameterListSyntax or ExplicitInterfaceSpecifierSyntax or TypeParameterListSyntax);
            Key = $"{Name} {node.Kind()} {Outline.Spelling(signature)}";
            Bodies = Parts().Where(Declarations.IsBody).ToList();
        }

        public MemberDeclarationSyntax Node { get; }

        public string Name { get; }

        /// <summary>Finds the same member in another version of the file.</summary>
        public string Key { get; set; }

        /// <summary>A property or event has one for each accessor.</summary>
        public List<SyntaxNode> Bodies { get; }

        /// <summary>The nodes down to, but not within, the bodies and the members.</summary>
        public IEnumerable<SyntaxNode> Parts() => Node.DescendantNodes(IsOpened);

        public string SpellingOf<T>()
            where T : SyntaxNode => Outline.Spelling(Parts().OfType<T>());

        /// <summary>All but the bodies and members. It is the same whether a body is a block or an arrow, and whether it is async.</summary>
        public string Header() => string.Join("\0", Node.DescendantNodesAndTokens(IsOpened).Select(part => part.AsNode() switch
        {
            ArrowExpressionClauseSyntax { Parent: BasePropertyDeclarationSyntax _ } => "get\0{}",
            SyntaxNode node => Declarations.IsBody(node) ? "{}" : null,
            _ => DependsOnBody(part.AsToken()) ? null : part.AsToken().Text,
        }).Where(it => it != null));

        private static bool DependsOnBody(SyntaxToken token) => token.Parent is AccessorListSyntax
            || (token.Parent is MemberDeclarationSyntax or AccessorDeclarationSyntax && token.Kind() is SyntaxKind.SemicolonToken or SyntaxKind.AsyncKeyword);

        private bool IsOpened(SyntaxNode node) =>
            node == Node || !(Declarations.IsBody(node) || (node is MemberDeclarationSyntax && Node is TypeDeclarationSyntax));
    }
}
