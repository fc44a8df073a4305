#nullable enable
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace UnityMcp.Worker
{
    /// <summary>Compares a script with the text that Unity compiled. Changed bodies and new methods are collected, and other changes refused.</summary>
    internal sealed class EditedScript
    {
        private readonly byte[] _formerBytes;
        private readonly SemanticModel _model;
        private SyntaxTree? _formerTree;

        public EditedScript(CompiledAssembly assembly, SourceFile file, byte[] formerBytes)
        {
            Assembly = assembly;
            File = file;
            _formerBytes = formerBytes;
            _model = assembly.Compilation.GetSemanticModel(file.Tree);
        }

        public CompiledAssembly Assembly { get; }

        public SourceFile File { get; }

        public SyntaxTree FormerTree => _formerTree ??= CSharpSyntaxTree.ParseText(
            SourceFile.Decode(new FileContent(File.Tree.FilePath, _formerBytes), Assembly.Inputs.Arguments), Assembly.Inputs.ParseOptions, File.Tree.FilePath);

        public List<PatchedMethod> Methods { get; } = new List<PatchedMethod>();

        /// <summary>Like the compiler, this reports nothing else while the syntax is wrong.</summary>
        public List<Diagnostic> Errors()
        {
            static List<Diagnostic> ErrorsIn(IEnumerable<Diagnostic> all) => all.Where(it => it.Severity == DiagnosticSeverity.Error).ToList();
            List<Diagnostic> inSyntax = ErrorsIn(File.Tree.GetDiagnostics());
            return inSyntax.Count > 0 ? inSyntax : ErrorsIn(_model.GetDiagnostics());
        }

        public void Compare(LoadedAssemblies builds, PatchRefusals refusals)
        {
            void Refuse(string member, string kind, string predicate) => refusals.Add(member, File.Path, kind, $"'{member}' {predicate}.");
            if (builds.Find(Assembly.Name)?.WasBuiltFrom(File.Path, _formerBytes) == false)
            {
                Refuse(File.Path, "unknown_baseline", "had another text when Unity compiled it than the one on record, so its changes are unknown");
                return;
            }

            (Outline former, Outline present) = (new Outline(FormerTree), new Outline(File.Tree));
            if (former.Defines != present.Defines)
            {
                Refuse(File.Path, "define", "has other #define or #undef lines, which can change any of its methods");
            }
            else if (former.Attributes != present.Attributes)
            {
                Refuse(File.Path, "attribute", "has other attributes for its assembly, and attributes cannot be patched");
            }
            else if (former.GlobalUsings != present.GlobalUsings)
            {
                Refuse(File.Path, "using", "has other global using directives, which can change the meaning of any script");
            }

            Dictionary<string, OutlineEntry> formerByKey = former.Entries.ToDictionary(it => it.Key);
            HashSet<string> keys = present.Entries.Select(it => it.Key).ToHashSet();
            HashSet<string> addedNames = present.Entries.Where(it => !formerByKey.ContainsKey(it.Key)).Select(it => it.Name).ToHashSet();
            foreach (OutlineEntry gone in former.Entries.Where(it => !keys.Contains(it.Key)))
            {
                (string kind, string predicate) = addedNames.Contains(gone.Name) ? Redeclared : Removal(gone.Node);
                Refuse(gone.Name, kind, predicate);
            }

            SemanticModel? formerModel = former.Usings.SequenceEqual(present.Usings)
                ? null
                : Assembly.Compilation.ReplaceSyntaxTree(File.Tree, FormerTree).GetSemanticModel(FormerTree);
            foreach (OutlineEntry entry in present.Entries)
            {
                (string Kind, string Predicate)? fault = formerByKey.TryGetValue(entry.Key, out OutlineEntry? before)
                    ? CompareEntry(before, entry, formerModel)
                    : AddEntry(entry);
                if (fault != null)
                {
                    Refuse(entry.Name, fault.Value.Kind, fault.Value.Predicate);
                }
            }

            IEnumerable<OutlineEntry> Stored(Outline outline) => outline.Entries.Where(it => HoldsData(it) && keys.Contains(it.Key) && formerByKey.ContainsKey(it.Key));
            foreach ((_, OutlineEntry moved) in Stored(former).Zip(Stored(present)).Where(it => it.First.Key != it.Second.Key).Take(1))
            {
                Refuse(moved.Name, "field", "was moved, and the order of fields decides their layout and the order of their initializers");
            }
        }

        private static (string, string) Redeclared => ("signature", "has another signature or other modifiers, and only bodies can be patched");

        private static bool HoldsData(OutlineEntry entry) => entry.Node is BaseFieldDeclarationSyntax || (entry.Node is PropertyDeclarationSyntax && entry.Bodies.Count == 0);

        private static bool IsConstant(MemberDeclarationSyntax node) => node.Modifiers.Any(SyntaxKind.ConstKeyword);

        private static (string, string) Removal(MemberDeclarationSyntax node) => node switch
        {
            BaseTypeDeclarationSyntax _ or DelegateDeclarationSyntax _ => ("removed_type", "was removed, and a loaded type cannot be"),
            BaseFieldDeclarationSyntax _ => (IsConstant(node) ? "constant" : "field", "was removed or declared anew, and the fields of a loaded type are fixed"),
            _ => ("removed_member", "was removed, but Unity and the loaded code could still call it"),
        };

        private static (string, string) HeaderChange(OutlineEntry before, OutlineEntry after) => after.Node switch
        {
            EnumDeclarationSyntax _ => ("enum", "has changed, and its values are compiled into all code that uses them"),
            _ when before.SpellingOf<AttributeListSyntax>() != after.SpellingOf<AttributeListSyntax>() =>
                ("attribute", "has other attributes, and attributes cannot be patched"),
            _ when IsConstant(before.Node) || IsConstant(after.Node) => ("constant", "has changed, and a constant is compiled into all code that uses it"),
            _ when before.SpellingOf<BaseListSyntax>() != after.SpellingOf<BaseListSyntax>() =>
                ("base_type", "has another base class or other interfaces, and those of a loaded type are fixed"),
            _ when before.SpellingOf<ConstructorInitializerSyntax>() != after.SpellingOf<ConstructorInitializerSyntax>() =>
                ("constructor", "is a constructor, and constructors cannot be patched"),
            _ when HoldsData(after) && before.SpellingOf<EqualsValueClauseSyntax>() != after.SpellingOf<EqualsValueClauseSyntax>() =>
                ("initializer", "has another initial value, and initializers cannot be patched"),
            _ when HoldsData(before) || HoldsData(after) => ("field", "has changed, and the fields of a loaded type are fixed"),
            _ => Redeclared,
        };

        private (string, string)? AddEntry(OutlineEntry entry)
        {
            if (entry.Node is MethodDeclarationSyntax && entry.Bodies.Count == 1)
            {
                Methods.Add(new PatchedMethod(Assembly, File, _model, entry.Bodies[0]) { IsNew = true });
                return null;
            }

            return entry.Node switch
            {
                BaseTypeDeclarationSyntax _ or DelegateDeclarationSyntax _ => ("new_type", "is a new type, and a patch cannot add one"),
                _ when HoldsData(entry) => (IsConstant(entry.Node) ? "constant" : "field", "is new, and the fields of a loaded type are fixed"),
                _ => ("new_member", "is new, and the only members that a patch can add are private methods"),
            };
        }

        /// <summary>The former model is given only if the using directives have changed.</summary>
        private (string, string)? CompareEntry(OutlineEntry before, OutlineEntry after, SemanticModel? formerModel)
        {
            if (before.Header() != after.Header())
            {
                return HeaderChange(before, after);
            }

            var edited = new HashSet<SyntaxNode>();
            foreach ((SyntaxNode formerBody, SyntaxNode body) in before.Bodies.Zip(after.Bodies))
            {
                if (Outline.Spelling(formerBody.DescendantTokens()) != Outline.Spelling(body.DescendantTokens()) || IsAsync(before) != IsAsync(after))
                {
                    Methods.Add(new PatchedMethod(Assembly, File, _model, body) { FormerBody = formerBody });
                    edited.UnionWith(new[] { formerBody, body });
                }
            }

            IEnumerable<string> MeaningOf(OutlineEntry entry, SemanticModel model) =>
                entry.Parts().Where(it => !edited.Contains(it)).SelectMany(new Meaning(model).OfDeclarationPart);
            return formerModel == null || MeaningOf(before, formerModel).SequenceEqual(MeaningOf(after, _model))
                ? null
                : ((string, string)?)("using", "means something else under the script's new using directives");
        }

        private static bool IsAsync(OutlineEntry entry) => entry.Node.Modifiers.Any(SyntaxKind.AsyncKeyword);
    }
}
