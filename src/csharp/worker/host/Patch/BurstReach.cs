#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace UnityMcp.Worker
{
    /// <summary>
    /// Finds the members that Burst may have compiled into native code, which no patch reaches. Burst can call only static
    /// members and those of structs. Calls are followed by name alone, which is quick and errs only towards a refusal.
    /// </summary>
    internal sealed class BurstReach
    {
        private const string Attribute = "BurstCompile";

        private readonly HashSet<SyntaxNode> _reached = new HashSet<SyntaxNode>();

        public BurstReach(Solution solution)
        {
            var files = solution.Assemblies.SelectMany(it => it.Files).ToList();
            var due = new Queue<MemberDeclarationSyntax>(
                files.Where(it => it.Text.ToString().Contains(Attribute, StringComparison.Ordinal)).SelectMany(MembersIn).Where(IsMarked));

            // The Collections package sorts in Burst jobs of its own, which call the project's comparisons.
            if (files.Any(it => it.Text.ToString().Contains("SortJob", StringComparison.Ordinal)))
            {
                files.SelectMany(MembersIn).Where(IsStructComparison).ToList().ForEach(due.Enqueue);
            }

            if (due.Count == 0)
            {
                return;
            }

            ILookup<string, MemberDeclarationSyntax> callable = files.SelectMany(MembersIn).Where(IsCallable)
                .SelectMany(NamesThatReach, (member, name) => (member, name)).ToLookup(it => it.name, it => it.member);
            var names = new HashSet<string>();
            while (due.TryDequeue(out MemberDeclarationSyntax? member))
            {
                if (_reached.Add(member))
                {
                    IEnumerable<SyntaxToken> used = member.DescendantNodes().OfType<SimpleNameSyntax>().Select(it => it.Identifier);
                    foreach (string name in used.Append(((TypeDeclarationSyntax)member.Parent!).Identifier).Select(it => it.ValueText).Where(names.Add))
                    {
                        callable[name].ToList().ForEach(due.Enqueue);
                    }
                }
            }
        }

        public bool Includes(PatchedMethod method) => method.Body.Ancestors().Any(_reached.Contains);

        private static IEnumerable<MemberDeclarationSyntax> MembersIn(SourceFile file) =>
            file.Tree.GetRoot().DescendantNodes(it => it is TypeDeclarationSyntax || it.Parent is not TypeDeclarationSyntax)
                .OfType<MemberDeclarationSyntax>().Where(it => it.Parent is TypeDeclarationSyntax && it is not BaseTypeDeclarationSyntax);

        private static bool IsCallable(MemberDeclarationSyntax member) =>
            member.Modifiers.Any(SyntaxKind.StaticKeyword) || ((TypeDeclarationSyntax)member.Parent!).ChildTokens().Any(it => it.IsKind(SyntaxKind.StructKeyword));

        private static bool IsStructComparison(MemberDeclarationSyntax member) =>
            member is MethodDeclarationSyntax { Identifier: { ValueText: "Compare" or "CompareTo" } } && !member.Modifiers.Any(SyntaxKind.StaticKeyword) && IsCallable(member);

        private static bool IsMarked(MemberDeclarationSyntax member) =>
            IsCallable(member) && member.AttributeLists.Concat(((TypeDeclarationSyntax)member.Parent!).AttributeLists)
                .SelectMany(it => it.Attributes).Any(it => it.Name.ToString().Contains(Attribute, StringComparison.Ordinal));

        /// <summary>Operators, indexers, constructors and the like are called without their name, so that of their type stands in.</summary>
        private static IEnumerable<string> NamesThatReach(MemberDeclarationSyntax member)
        {
            var type = (TypeDeclarationSyntax)member.Parent!;
            string[] names = member switch
            {
                MethodDeclarationSyntax method => new[] { method.Identifier.ValueText },
                PropertyDeclarationSyntax property => new[] { property.Identifier.ValueText },
                BaseFieldDeclarationSyntax field => field.Declaration.Variables.Select(it => it.Identifier.ValueText).ToArray(),
                _ => Array.Empty<string>(),
            };

            // A library's generic code calls a struct through its interfaces.
            bool mayImplement = type.BaseList != null && (member.Modifiers.Any(SyntaxKind.PublicKeyword) || member.ChildNodes().Any(it => it is ExplicitInterfaceSpecifierSyntax));
            return names.Length == 0 || mayImplement || names.Any(Declarations.ImplicitlyUsed.Contains) ? names.Append(type.Identifier.ValueText) : names;
        }
    }
}
