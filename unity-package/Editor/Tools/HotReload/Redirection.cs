#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Tools
{
    /// <summary>One method and its replacement. The steps run in the order of their declarations, and each may refuse.</summary>
    internal sealed class Redirection
    {
        private readonly int token;
        private readonly string replacementType;
        private readonly string replacementName;

        public Redirection(string target, JToken description)
        {
            Target = target;
            Member = description.Value<string>("member")!;
            TraceId = description.Value<string?>("trace");
            token = description.Value<int>("token");
            replacementType = description.Value<string>("replacement_type")!;
            replacementName = description.Value<string>("replacement_name")!;
        }

        public string Target { get; }

        public string Member { get; }

        public string? TraceId { get; }

        /// <summary>It is set once <see cref="FindOriginal"/> has succeeded.</summary>
        public MethodInfo Original { get; private set; } = null!;

        /// <summary>It is set once <see cref="Compile"/> has succeeded.</summary>
        public MethodInfo Replacement { get; private set; } = null!;

        public IntPtr OriginalCode { get; private set; }

        public IntPtr ReplacementCode { get; private set; }

        public PatchRefusal? FindOriginal(Module module)
        {
            try
            {
                if (module.ResolveMethod(token) is not MethodInfo method)
                    return Refuse("unsupported", "it is a constructor");

                Original = method;
                return null;
            }
            catch (ArgumentException)
            {
                return Refuse("not_found", "the loaded assembly does not have it");
            }
        }

        public PatchRefusal? Judge()
        {
            Type owner = Original.DeclaringType!;
            if (Original.IsGenericMethod || owner.IsGenericType)
                return Refuse("generic", "generic code has a separate copy for each type argument");
            if (Original.GetMethodBody() is null || Original.CallingConvention.HasFlag(CallingConventions.VarArgs))
                return Refuse("unsupported", "it has no body, or takes __arglist");
            if (TraceId != null && owner.Assembly == typeof(Traces).Assembly)
                return Refuse("unsupported", "it belongs to the code that records traces, which would then call itself without end");
            if (Original.MethodImplementationFlags.HasFlag(MethodImplAttributes.Synchronized))
                return Refuse("synchronized", "Mono runs a Synchronized method through a wrapper that takes its lock");
            if (IsForBurst(Original) || (owner.IsValueType && IsForBurst(owner)))
                return Refuse("burst", "Burst runs its own copy of it");

            // Mono passes the result's address after `this`, but before a `ref` parameter.
            if (owner.IsValueType && !Original.IsStatic && Original.ReturnType is { IsValueType: true, IsPrimitive: false, IsEnum: false } && Original.ReturnType != typeof(void))
                return Refuse("struct_return", "it is a struct's instance method that returns a struct");
            return RefuseIfInlined();
        }

        public PatchRefusal? Compile(Assembly patch)
        {
            MethodInfo? replacement = patch.GetType(replacementType)?.GetMethod(replacementName, BindingFlags.Public | BindingFlags.Static);
            if (replacement is null || !IsCalledAlike(replacement))
                return Refuse("signature", "its replacement takes or returns other types");

            try
            {
                // Compiling the original runs its class's static constructor, which calls of the replacement would not.
                (OriginalCode, ReplacementCode) = (Detours.CodeOf(Original), Detours.CodeOf(replacement));
                Replacement = replacement;

                // Another thread may have been compiling a caller while the method was judged.
                return RefuseIfInlined();
            }
            catch (Exception failure) when (failure is not ThreadAbortException)
            {
                string kind = failure is TypeInitializationException ? "static_constructor" : "jit";
                return Refuse(kind, $"Mono could not make it ready to run ({PatchRefusal.Describe(failure)})");
            }
        }

        public PatchRefusal Refuse(string kind, string cause) => new PatchRefusal(Member, kind, cause);

        private static bool IsForBurst(MemberInfo member) =>
            member.CustomAttributes.Any(attribute => attribute.AttributeType.FullName == "Unity.Burst.BurstCompileAttribute");

        private static IEnumerable<Type> ParametersOf(MethodInfo method) => method.GetParameters().Select(parameter => parameter.ParameterType);

        private PatchRefusal? RefuseIfInlined() => Inlining.RuleOut(Original) is { } cause ? Refuse("inlined", cause) : null;

        private bool IsCalledAlike(MethodInfo replacement)
        {
            Type owner = Original.DeclaringType!;
            IEnumerable<Type> expected = Original.IsStatic ? ParametersOf(Original) : ParametersOf(Original).Prepend(owner.IsValueType ? owner.MakeByRefType() : owner);
            return !replacement.ContainsGenericParameters && replacement.ReturnType == Original.ReturnType && ParametersOf(replacement).SequenceEqual(expected);
        }
    }
}
