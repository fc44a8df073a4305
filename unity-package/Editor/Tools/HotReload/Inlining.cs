#nullable enable
using System;
using System.Reflection;
using System.Runtime.InteropServices;

namespace UnityMcpNative.Tools
{
    /// <summary>
    /// Keeps patches from methods whose body Mono has copied into a caller, which a redirection would miss. Mono marks a method
    /// when it first tries to inline it, whatever the caller is, so this also covers code that was generated at run time.
    /// </summary>
    internal static class Inlining
    {
        private const int DefaultLimit = 20;

        /// <summary>Where Mono's record of a method has the bit <c>inline_info</c>. Eight bytes and three pointers come before it.</summary>
        private const int MarkOffset = 32;

        /// <summary>Mono inlines a method whose IL has fewer bytes than this.</summary>
        private static readonly int Limit = int.TryParse(Environment.GetEnvironmentVariable("MONO_INLINELIMIT"), out int limit) ? Math.Max(limit, DefaultLimit) : DefaultLimit;

        /// <summary>Returns null if no caller has a copy of the method and none can get one from now on, or else the obstacle.</summary>
        public static string? RuleOut(MethodInfo method)
        {
            if (MechanismProbe.IsInliningOff)
                return null;

            // Inlining is forbidden before the mark is read, so that no caller can get a copy in between.
            bool mayHaveCopies = MechanismProbe.IsInliningMarked ? (IsInlinable(method) && !TryForbid(method)) || IsMarked(method) : IsInlinable(method);
            return mayHaveCopies ? "Mono may have inlined it into a caller. Mono inlines nothing when Unity's Code Optimization is Debug" : null;
        }

        /// <summary>The answer counts only if <see cref="MechanismProbe.IsInliningMarked"/> is true.</summary>
        public static bool IsMarked(MethodInfo method) => (Marshal.ReadByte(method.MethodHandle.Value, MarkOffset) & 1) != 0;

        /// <summary>These are the rules of <c>mono_method_check_inlining</c> that depend on the method alone.</summary>
        private static bool IsInlinable(MethodInfo method)
        {
            MethodBody body = method.GetMethodBody()!;
            MethodImplAttributes flags = method.MethodImplementationFlags;
            return !flags.HasFlag(MethodImplAttributes.NoInlining) && body.ExceptionHandlingClauses.Count == 0
                && (flags.HasFlag(MethodImplAttributes.AggressiveInlining) || body.GetILAsByteArray()!.Length < Limit);
        }

        /// <summary>
        /// Makes the method NoInlining, for callers that do not exist yet, such as a patch or a snippet. Mono's record of a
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
    }
}
