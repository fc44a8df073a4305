#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

namespace UnityMcpNative.Tools
{
    /// <summary>
    /// Decides whether Mono may have copied a method's body into a caller, which a redirection would then miss. The rules are those
    /// of <c>mono_method_check_inlining</c> in Mono's method-to-ir.c. A case that they leave open counts as inlined.
    /// </summary>
    internal static class Inlining
    {
        private const int DefaultLimit = 20;
        private const string Remedy = "Mono inlines nothing when Unity's Code Optimization is Debug";

        /// <summary>Mono inlines a method whose IL has fewer bytes than this.</summary>
        private static readonly int Limit = int.TryParse(Environment.GetEnvironmentVariable("MONO_INLINELIMIT"), out int limit) ? Math.Max(limit, DefaultLimit) : DefaultLimit;

        /// <summary>Returns null if no caller has a copy of the method and none can get one from now on, or else the obstacle.</summary>
        public static string? RuleOut(MethodInfo method)
        {
            if (MechanismProbe.IsInliningOff || !IsInlinable(method))
                return null;
            if (FindPossibleCaller(method) is { } caller)
                return $"Mono may have inlined it into {caller}. {Remedy}";
            return TryForbid(method) ? null : $"Mono may inline it into code that is compiled later. {Remedy}";
        }

        private static bool IsInlinable(MethodInfo method)
        {
            MethodBody body = method.GetMethodBody()!;
            MethodImplAttributes flags = method.MethodImplementationFlags;
            return !flags.HasFlag(MethodImplAttributes.NoInlining) && body.ExceptionHandlingClauses.Count == 0
                && (flags.HasFlag(MethodImplAttributes.AggressiveInlining) || body.GetILAsByteArray()!.Length < Limit);
        }

        private static string? FindPossibleCaller(MethodInfo method)
        {
            if (CallSites.FindDirectCaller(method) is { } caller)
                return NameOf(caller);

            // Such code cannot be searched.
            if (method.IsSpecialName && (method.Name.StartsWith("get_", StringComparison.Ordinal) || method.Name.StartsWith("set_", StringComparison.Ordinal)))
                return "code that a serializer has generated to read or write the property";

            // In generic code, a call through an interface or a base class becomes a direct call once the type is known.
            foreach (MethodInfo declared in DeclarationsOf(method))
            {
                if (declared.Module != method.Module)
                    return $"generic code that calls {NameOf(declared)}";
                if (CallSites.FindGenericCaller(declared) is { } genericCaller)
                    return NameOf(genericCaller);
            }
            return null;
        }

        /// <summary>The interface and base methods whose calls can be known to end in this method.</summary>
        private static IEnumerable<MethodInfo> DeclarationsOf(MethodInfo method)
        {
            Type owner = method.DeclaringType!;
            if (!method.IsVirtual || owner.IsInterface || !(method.IsFinal || owner.IsSealed))
                return Array.Empty<MethodInfo>();

            return owner.GetInterfaces().Select(owner.GetInterfaceMap)
                .SelectMany(map => map.InterfaceMethods.Where((_, index) => map.TargetMethods[index].MethodHandle == method.MethodHandle))
                .Append(method.GetBaseDefinition());
        }

        /// <summary>
        /// Marks the method as NoInlining, for callers that do not exist yet, such as a patch or a snippet. Mono's record of a
        /// method starts with two 16-bit sets of flags, and nothing is written unless both are found there.
        /// </summary>
        private static bool TryForbid(MethodInfo method)
        {
            const int ImplementationFlagsOffset = 2;
            IntPtr record = method.MethodHandle.Value;
            short flags = (short)method.MethodImplementationFlags;
            if (Marshal.ReadInt16(record) != (short)method.Attributes || Marshal.ReadInt16(record, ImplementationFlagsOffset) != flags)
                return false;

            Marshal.WriteInt16(record, ImplementationFlagsOffset, (short)(flags | (short)MethodImplAttributes.NoInlining));
            return method.MethodImplementationFlags.HasFlag(MethodImplAttributes.NoInlining);
        }

        private static string NameOf(MethodBase method) => $"{method.DeclaringType?.Name}.{method.Name}";
    }
}
