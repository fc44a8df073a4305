#nullable enable
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace UnityMcp.Worker
{
    /// <summary>
    /// The source of one method of a patch. It is a static method in a class of its own, under the namespace and the using
    /// directives of its script. A new instance method becomes an extension method, so its calls stay as they are.
    /// </summary>
    internal sealed class PatchSource
    {
        /// <summary>The method that records a call and passes it on.</summary>
        public const string Traced = "__Traced";

        /// <summary>Before any patched method runs, the package sets the two hooks, and runs the probe to see that Mono allows private calls.</summary>
        public const string Shared = @"#line hidden
            static class __Receivers { public static T " + BodyRewriter.NullCheck + @"<T>(this T self) where T : class => self ?? throw new global::System.NullReferenceException(); }
            namespace McpPatches
            {
                public static class __Trace
                {
                    public static global::System.Func<string, object, object[], object> Enter;
                    public static global::System.Action<object, object, global::System.Exception> Leave;
                    public static bool Threw(object call, global::System.Exception exception) { Leave(call, null, exception); return false; }
                }
                public static class __Probe { public static void Run() => __Secret.Touch(); }
                static class __Secret { private static void Touch() { } }
            }";

        private const string Hooks = "global::McpPatches.__Trace";
        private const string NoInlining = "[global::System.Runtime.CompilerServices.MethodImpl(global::System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]";

        private readonly IMethodSymbol _symbol;
        private readonly StringBuilder _text = new StringBuilder();

        public PatchSource(PatchedMethod method, IReadOnlyDictionary<ISymbol, PatchedMethod> added)
        {
            Method = method;
            _symbol = method.Symbol;
            Rewriter = new BodyRewriter(method, added);
            int namespaces = OpenScopes();
            bool isUnsafe = method.Body.Ancestors().OfType<MemberDeclarationSyntax>().Any(it => it.Modifiers.Any(SyntaxKind.UnsafeKeyword));
            _text.Append($"public static {(isUnsafe ? "unsafe " : "")}class {method.PatchClass} {{\n");
            AddMethod();
            if (method.Trace != null)
            {
                AddTracing();
            }

            for (int index = 0; index < Rewriter.BaseCalls.Count; index++)
            {
                AddBaseCall(BodyRewriter.BaseCall(index), Rewriter.BaseCalls[index]);
            }

            for (int index = 0; index < Rewriter.Listeners.Count; index++)
            {
                AddGuard(OwnedListener.Guard + index, Rewriter.Listeners[index]);
            }

            Text = _text.Append('}', namespaces + 1).ToString();
        }

        public PatchedMethod Method { get; }

        public BodyRewriter Rewriter { get; }

        public string Text { get; }

        private RefKind SelfPassing => !_symbol.ContainingType.IsValueType ? RefKind.None : _symbol.IsReadOnly || _symbol.ContainingType.IsReadOnly ? RefKind.In : RefKind.Ref;

        public static string Passing(RefKind kind) => kind switch
        {
            RefKind.None => "",
            RefKind.Ref => "ref ",
            RefKind.Out => "out ",
            _ => "in ",
        };

        private static string TypeOf(ITypeSymbol type) => BodyRewriter.Qualified(type);

        private static string ResultOf(IMethodSymbol method) =>
            (method.ReturnsByRef ? "ref " : method.ReturnsByRefReadonly ? "ref readonly " : "") + TypeOf(method.ReturnType);

        /// <summary>Of a parameter's attributes, only this one changes the code of its own method.</summary>
        private static string Declared(IParameterSymbol parameter) =>
            string.Concat(parameter.Attributes("EnumeratorCancellation").Select(it => $"[{TypeOf(it.AttributeClass!)}] "))
            + $"{(parameter.IsParams ? "params " : "")}{Passing(parameter.RefKind)}{TypeOf(parameter.Type)} @{parameter.Name}";

        /// <summary>The cast keeps a dynamic argument from making the call dynamic.</summary>
        private static string Passed(IParameterSymbol parameter) =>
            (parameter is { RefKind: RefKind.None, Type: IDynamicTypeSymbol _ } ? "(object)@" : Passing(parameter.RefKind) + "@") + parameter.Name;

        /// <summary>The attributes that make the compiler leave out calls to the method. An override inherits them.</summary>
        private static string ConditionsOf(IMethodSymbol method) => method.OverriddenMethod is IMethodSymbol overridden
            ? ConditionsOf(overridden)
            : string.Concat(method.Attributes("Conditional").Select(it => $"[{TypeOf(it.AttributeClass!)}({List(it.ConstructorArguments.Select(value => value.ToCSharpString()))})] "));

        private static string Boxed(ITypeSymbol type, string value) =>
            type.IsRefLikeType || type.TypeKind is TypeKind.Pointer or TypeKind.FunctionPointer ? "null" : $"(object){value}";

        private static string List(IEnumerable<string> items) => string.Join(", ", items.Where(it => it != ""));

        private string Self(string type) => _symbol.IsStatic ? "" : $"{Passing(SelfPassing)}{type} {BodyRewriter.Self}";

        private string Parameters() => List(_symbol.Parameters.Select(Declared).Prepend(Self(TypeOf(_symbol.ContainingType))));

        /// <summary>Gives the number of namespaces that it has opened.</summary>
        private int OpenScopes()
        {
            SyntaxTree tree = Method.File.Tree;
            _text.Append(Outline.DefinesOf(tree.GetRoot())).Append("#line hidden\n");
            var scopes = Method.Body.Ancestors().Where(it => it.Parent == null || Outline.NamespaceName(it) != null).Reverse().ToList();
            foreach (SyntaxNode scope in scopes)
            {
                _text.Append(Outline.NamespaceName(scope) is NameSyntax name ? $"namespace {name} {{\n" : "");
                _text.AppendJoin("", Outline.UsingsIn(scope).Select(it => $"{it}\n"));
            }

            return scopes.Count - 1;
        }

        private void AddMethod()
        {
            // The callers of a new method need its default values, and the attributes of its parameters.
            string parameters = !Method.IsNew ? Parameters() : List(((MethodDeclarationSyntax)Method.Body.Parent!).ParameterList.Parameters
                .Select(Rewriter.Copy).Prepend(_symbol.IsStatic ? "" : "this " + Self(TypeOf(_symbol.ContainingType))));
            _text.Append($"{NoInlining} public static {(_symbol.IsAsync ? "async " : "")}{ResultOf(_symbol)} @{Method.PatchName}({parameters})\n");

            FileLinePositionSpan place = Method.Body.GetLocation().GetMappedLineSpan();
            string path = place.HasMappedPath ? Path.GetFullPath(place.Path, Path.GetDirectoryName(Method.File.Tree.FilePath)!) : place.Path;
            _text.Append($"#line {place.StartLinePosition.Line + 1} \"{path}\"\n").Append(Rewriter.Copy(Method.Body).TrimStart());
            _text.Append(Method.Body is BlockSyntax ? "" : ";").Append("\n#line hidden\n");
        }

        /// <summary>An exception is recorded in a filter, which leaves its stack trace as it is.</summary>
        private void AddTracing()
        {
            string self = _symbol.IsStatic ? "null" : Boxed(_symbol.ContainingType, BodyRewriter.Self);
            string values = List(_symbol.Parameters.Select(it => it.RefKind == RefKind.Out ? "null" : Boxed(it.Type, "@" + it.Name)));
            string call = $"{Method.PatchClass}.@{Method.PatchName}({List(_symbol.Parameters.Select(Passed).Prepend(Self("")))})";
            string byReference = _symbol.RefKind == RefKind.None ? "" : "ref ";
            string run = _symbol.ReturnsVoid
                ? $"{call}; {Hooks}.Leave(__call, null, null);"
                : $"{ResultOf(_symbol)} __result = {byReference}{call}; {Hooks}.Leave(__call, {Boxed(_symbol.ReturnType, "__result")}, null); return {byReference}__result;";
            _text.Append($@"{NoInlining} public static {ResultOf(_symbol)} {Traced}({Parameters()})
                {{
                    object __call = {Hooks}.Enter(""{Method.Trace}"", {self}, new object[] {{ {values} }});
                    try {{ {run} }} catch (global::System.Exception __thrown) when ({Hooks}.Threw(__call, __thrown)) {{ throw; }}
                }}
                ");
        }

        private void AddGuard(string name, INamedTypeSymbol listener)
        {
            string values = List(listener.DelegateInvokeMethod!.Parameters.Select(it => $"value{it.Ordinal}"));
            _text.Append($@"static {TypeOf(listener)} {name}(global::UnityEngine.Object owner, {TypeOf(listener)} listener) =>
                ({values}) => {{ if (owner != null) listener({values}); }};
                ");
        }

        /// <summary>C# calls a virtual method directly only from a subclass, so the patch calls its address.</summary>
        private void AddBaseCall(string name, IMethodSymbol called)
        {
            const string Flags = "global::System.Reflection.BindingFlags";
            string owner = TypeOf(called.ContainingType);
            string types = List(called.Parameters.Select(it =>
                $"typeof({(it.Type is IDynamicTypeSymbol ? "object" : TypeOf(it.Type))}){(it.RefKind == RefKind.None ? "" : ".MakeByRefType()")}"));
            string signature = List(called.Parameters.Select(it => Passing(it.RefKind) + TypeOf(it.Type)).Prepend(owner).Append(ResultOf(called)));
            _text.Append($@"static global::System.IntPtr {name}Address;
                {ConditionsOf(called)}static unsafe {ResultOf(called)} {name}({List(called.Parameters.Select(Declared).Prepend($"{owner} {BodyRewriter.Self}"))})
                {{
                    if ({name}Address == default)
                    {{
                        {name}Address = typeof({owner}).GetMethod(""{called.MetadataName}"", {Flags}.Instance | {Flags}.Public | {Flags}.NonPublic | {Flags}.ExactBinding,
                            null, new global::System.Type[] {{ {types} }}, null).MethodHandle.GetFunctionPointer();
                    }}

                    {(called.ReturnsVoid ? "" : called.RefKind == RefKind.None ? "return" : "return ref")}
                        ((delegate*<{signature}>)(void*){name}Address)({List(called.Parameters.Select(Passed).Prepend(BodyRewriter.Self))});
                }}
                ");
        }
    }
}
