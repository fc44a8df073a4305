#nullable enable
using System;
using System.Diagnostics;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;

namespace UnityMcpNative.Tools
{
    /// <summary>Tries redirection on methods of our own, once in each domain and before any method of the user's.</summary>
    internal static class MechanismProbe
    {
        private const string Editor = "The Editor";
        private const BindingFlags AnyMethod = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance;

        private static readonly Lazy<PatchRefusal?> Verdict = new Lazy<PatchRefusal?>(Run);

        private interface ISubject
        {
            int Scale(int value);
        }

        /// <summary>Why nothing can be patched in this domain, or null if the mechanism works.</summary>
        public static PatchRefusal? Obstacle => Verdict.Value;

        /// <summary>Whether Mono inlines nothing, as with Unity's Debug code optimization. Read <see cref="Obstacle"/> first.</summary>
        public static bool IsInliningOff { get; private set; }

        /// <summary>Whether this Mono was seen to mark a method on inlining it. Read <see cref="Obstacle"/> first.</summary>
        public static bool IsInliningMarked { get; private set; }

        /// <summary>Runs the patch's own call of a private method. Mono reports a denied call only when that call runs.</summary>
        public static PatchRefusal? TryPrivateAccess(Assembly patch)
        {
            try
            {
                patch.GetType("McpPatches.__Probe")?.GetMethod("Run")!.Invoke(null, null);
                return null;
            }
            catch (TargetInvocationException failure) when (failure.InnerException is MemberAccessException)
            {
                return new PatchRefusal(Editor, "mechanism", "its Mono does not let a patch use private members");
            }
        }

        private static PatchRefusal? Run()
        {
            if (Type.GetType("Mono.Runtime") is null)
                return new PatchRefusal(Editor, "runtime", "it does not run on Mono");

            try
            {
                return FindFault() is { } fault ? new PatchRefusal(Editor, "mechanism", $"a trial on the package's own methods failed ({fault})") : null;
            }
            catch (Exception failure) when (failure is not ThreadAbortException)
            {
                return new PatchRefusal(Editor, "mechanism", $"a trial on the package's own methods failed ({PatchRefusal.Describe(failure)})");
            }
        }

        private static string? FindFault()
        {
            MethodInfo small = typeof(Subject).GetMethod(nameof(Subject.Small))!;
            bool wasMarked = Inlining.IsMarked(small);
            var subject = new Subject();
            Func<int, int> earlierDelegate = subject.Scale;
            Func<int> generatedCaller = Expression.Lambda<Func<int>>(Expression.Call(small)).Compile();
            bool AllGive(int factor) =>
                subject.Scale(3) == 3 * factor && ((ISubject)subject).Scale(5) == 5 * factor && earlierDelegate(7) == 7 * factor
                && subject.Spread(11, 0.5) == (11 * factor, 0.5 * factor, 11, factor);

            // The callers are compiled before the redirection, as a running game's are.
            if (!AllGive(1) || Subject.CallSmall() + generatedCaller() != 2)
                return "they gave wrong results at the start";

            IsInliningMarked = !wasMarked && Inlining.IsMarked(small) && !Inlining.IsMarked(earlierDelegate.Method);
            var pairs = new[] { nameof(Subject.Scale), nameof(Subject.Spread), nameof(Subject.Small) }.Select(name =>
                (Detours.CodeOf(typeof(Subject).GetMethod(name, AnyMethod)!), Detours.CodeOf(typeof(Replacements).GetMethod(name, AnyMethod)!)));
            if (Detours.SetAll(pairs) is { Length: > 0 } failures)
                return failures[0].Reason;

            try
            {
                if (!AllGive(2))
                    return "their callers did not run the replacements";

                // A switch to Debug counts only once the scripts were compiled for it, since older callers stay as they are.
                bool isDebugBuild = typeof(Subject).Assembly.GetCustomAttribute<DebuggableAttribute>()?.IsJITOptimizerDisabled == true;
                IsInliningOff = isDebugBuild && Subject.CallSmall() == 2 && generatedCaller() == 2;
            }
            finally
            {
                Detours.SetAll(Array.Empty<(IntPtr, IntPtr)>());
            }
            return AllGive(1) ? null : "they did not return to their own code";
        }

        private static class Replacements
        {
            public static int Scale(Subject self, int value) => 2 * self.Factor * value;

            public static (long, double, long, long) Spread(Subject self, int whole, double part) => (2 * whole, 2 * part, whole, 2 * self.Factor);

            public static int Small() => 2;
        }

        private sealed class Subject : ISubject
        {
            public int Factor { get; } = 1;

            public static int Small() => 1;

            [MethodImpl(MethodImplOptions.NoInlining)]
            public static int CallSmall() => Small();

            [MethodImpl(MethodImplOptions.NoInlining)]
            public int Scale(int value) => Factor * value;

            /// <summary>The result is too large for registers, so the caller passes an address for it.</summary>
            [MethodImpl(MethodImplOptions.NoInlining)]
            public (long, double, long, long) Spread(int whole, double part) => (whole, part, whole, Factor);
        }
    }
}
