#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

namespace UnityMcp.Worker
{
    /// <summary>
    /// Lists what code does: each operation in order, with its member, type or constant value. The list is the same for a
    /// body and for its rewritten copy in a patch, unless the compiler has understood the copy differently.
    /// </summary>
    internal sealed class Meaning
    {
        private static readonly SymbolDisplayFormat Format = new SymbolDisplayFormat(
            typeQualificationStyle: SymbolDisplayTypeQualificationStyle.NameAndContainingTypesAndNamespaces,
            genericsOptions: SymbolDisplayGenericsOptions.IncludeTypeParameters,
            memberOptions: SymbolDisplayMemberOptions.IncludeContainingType | SymbolDisplayMemberOptions.IncludeParameters
                | SymbolDisplayMemberOptions.IncludeType | SymbolDisplayMemberOptions.IncludeExplicitInterface,
            parameterOptions: SymbolDisplayParameterOptions.IncludeType | SymbolDisplayParameterOptions.IncludeParamsRefOut);

        private readonly SemanticModel _model;
        private readonly IReadOnlyDictionary<string, ISymbol>? _originals;

        /// <summary>The originals are the members that a patch's own methods stand for, by the full names of those methods.</summary>
        public Meaning(SemanticModel model, IReadOnlyDictionary<string, ISymbol>? originals = null)
        {
            _model = model;
            _originals = originals;
        }

        public static string Identify(ISymbol? symbol) => symbol switch
        {
            null => "",
            IMethodSymbol { MethodKind: MethodKind.LocalFunction } => symbol.Name,
            INamespaceSymbol _ or INamedTypeSymbol { IsAnonymousType: true } => symbol.ToDisplayString(Format),
            _ when symbol.IsInferredMember() => symbol.Name,
            _ => $"{symbol.ToDisplayString(Format)} in {symbol.ContainingAssembly?.Name}",
        };

        public List<string> Of(SyntaxNode code)
        {
            var steps = new List<string>();
            if (_model.GetOperation(code) is IOperation operation)
            {
                Add(operation, steps);
            }

            steps.AddRange(code.DescendantNodes().SelectMany(UnnamedCalls).Select(Identify));
            return steps;
        }

        public IEnumerable<string> OfDeclarationPart(SyntaxNode part) => part switch
        {
            SimpleNameSyntax name => new[] { Identify(_model.GetSymbolInfo(name).Symbol) },
            _ when part is EqualsValueClauseSyntax or ConstructorInitializerSyntax || Declarations.IsBody(part) => Of(part),
            _ => Enumerable.Empty<string>(),
        };

        private static string Constant(IOperation operation) => Convert.ToString(operation.ConstantValue.Value, CultureInfo.InvariantCulture) ?? "";

        private static IEnumerable<ISymbol?> Calls(DeconstructionInfo info) => info.Nested.SelectMany(Calls).Prepend(info.Method);

        /// <summary>The rewriting adds or removes these, and they do nothing at run time that the original does not.</summary>
        private static bool IsNeutral(IOperation operation) => operation switch
        {
            IArgumentOperation _ or IInstanceReferenceOperation { ReferenceKind: InstanceReferenceKind.ContainingTypeInstance } => true,
            IParameterReferenceOperation reference => reference.Parameter.Name == BodyRewriter.Self,
            IInvocationOperation call => call.TargetMethod.Name == BodyRewriter.NullCheck || call.TargetMethod.Name.StartsWith(OwnedListener.Guard, StringComparison.Ordinal),
            IConversionOperation { Conversion: { IsImplicit: true } conversion } => conversion.IsIdentity || conversion.IsReference,
            _ => false,
        };

        private static IEnumerable<ISymbol?> SymbolsOf(IOperation operation) => operation switch
        {
            IObjectCreationOperation creation => new[] { creation.Constructor },
            IConversionOperation conversion => new[] { conversion.OperatorMethod },
            IUnaryOperation unary => new[] { unary.OperatorMethod },
            IBinaryOperation binary => new[] { binary.OperatorMethod },
            IIncrementOrDecrementOperation step => new[] { step.OperatorMethod },
            ICompoundAssignmentOperation compound => new[] { compound.OperatorMethod, compound.InConversion.MethodSymbol, compound.OutConversion.MethodSymbol },
            ICoalesceOperation coalesce => new[] { coalesce.ValueConversion.MethodSymbol },
            ITypeOfOperation typeOf => new[] { typeOf.TypeOperand },
            ISizeOfOperation sizeOf => new[] { sizeOf.TypeOperand },
            IIsTypeOperation test => new[] { test.TypeOperand },
            ICatchClauseOperation clause => new[] { clause.ExceptionType },
            IVariableDeclaratorOperation variable => new[] { variable.Symbol.Type },
            IRecursivePatternOperation pattern => new[] { pattern.MatchedType, pattern.DeconstructSymbol },
            IPatternOperation pattern => new[] { pattern.NarrowedType },
            _ => Enumerable.Empty<ISymbol?>(),
        };

        /// <summary>The methods that the compiler calls for this syntax, which its operation does not tell.</summary>
        private IEnumerable<ISymbol?> UnnamedCalls(SyntaxNode node)
        {
            switch (node)
            {
                case CommonForEachStatementSyntax loop:
                    ForEachStatementInfo info = _model.GetForEachStatementInfo(loop);
                    return new ISymbol?[] { info.GetEnumeratorMethod, info.MoveNextMethod, info.CurrentProperty, info.DisposeMethod, info.ElementConversion.MethodSymbol }
                        .Concat(loop is ForEachVariableStatementSyntax parts ? Calls(_model.GetDeconstructionInfo(parts)) : Enumerable.Empty<ISymbol?>());
                case AwaitExpressionSyntax awaiting:
                    AwaitExpressionInfo awaited = _model.GetAwaitExpressionInfo(awaiting);
                    return new ISymbol?[] { awaited.GetAwaiterMethod, awaited.IsCompletedProperty, awaited.GetResultMethod };
                case AssignmentExpressionSyntax { Left: TupleExpressionSyntax _ or DeclarationExpressionSyntax _ } assignment:
                    return Calls(_model.GetDeconstructionInfo(assignment));
                default:
                    return Enumerable.Empty<ISymbol?>();
            }
        }

        private void Add(IOperation operation, List<string> steps)
        {
            if (operation is IArgumentOperation { ArgumentKind: ArgumentKind.DefaultValue } omitted)
            {
                // Source and metadata describe the same default value with different operations.
                steps.Add("default " + omitted.Value.DescendantsAndSelf().Where(it => it.ConstantValue.HasValue).Select(Constant).FirstOrDefault());
                return;
            }

            if (operation.ConstantValue.HasValue)
            {
                steps.Add($"{Identify(operation.Type)} {Constant(operation)}");
                return;
            }

            if (((operation as IInvocationOperation)?.TargetMethod ?? (operation as IMemberReferenceOperation)?.Member) is ISymbol member && !IsNeutral(operation))
            {
                steps.Add(Identify(_originals?.GetValueOrDefault(member.FullName()) ?? member));
            }
            else if (!IsNeutral(operation))
            {
                steps.Add($"{operation.Kind} {Identify(operation.Type)} {string.Join(" ", SymbolsOf(operation).Select(Identify))}");
            }

#pragma warning disable CS0618 // Roslyn 3.8 lacks ChildOperations.
            foreach (IOperation child in operation.Children)
#pragma warning restore CS0618
            {
                Add(child, steps);
            }
        }
    }
}
