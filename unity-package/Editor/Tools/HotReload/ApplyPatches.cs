#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using MCPForUnity.Editor.Helpers;
using MCPForUnity.Editor.Tools;
using Newtonsoft.Json.Linq;
using UnityEngine;

namespace UnityMcpNative.Tools
{
    /// <summary>
    /// The main thread's half of <c>hot_reload</c> and <c>trace_method</c>. The server compiles the patches and calls this
    /// command, which runs between two frames. Clients cannot call it directly.
    /// </summary>
    [McpForUnityTool("hot_reload.apply", Description = "Applies patches that the server has compiled.", Listed = false, RunsCode = true)]
    internal static class ApplyPatches
    {
        private static Redirection[] inForce = Array.Empty<Redirection>();

        public sealed class Parameters
        {
            [ToolParameter("Each replaces the earlier patch of its target assembly")]
            public JArray patches { get; set; } = new JArray();

            [ToolParameter("Whether the scripts hold edits that Unity has not compiled", Required = false)]
            public bool has_edits { get; set; }
        }

        public static object HandleCommand(Parameters args)
        {
            Patch[] patches = args.patches.Select(patch => new Patch(patch)).ToArray();
            Redirection[] added = patches.SelectMany(patch => patch.Redirections).ToArray();
            if (added.Length > 0 && MechanismProbe.Obstacle is { } obstacle)
                throw Refuse(new[] { obstacle });

            // Every method is judged before anything is loaded or compiled, since compiling can run static constructors.
            RequireNone(patches.SelectMany(patch => patch.FindOriginals()));
            RequireNone(added.Select(redirection => redirection.Judge()));
            RequireNone(patches.SelectMany(patch => patch.LoadAndCompile()));

            Redirection[] wanted = inForce.Where(old => patches.All(patch => patch.Target != old.Target)).Concat(added).ToArray();
            var looping = new JArray(inForce.Concat(added).Where(it => Loops.MayHoldThread(it.Original)).Select(it => it.Member).Distinct());
            Array.ForEach(added, Loops.Remember);
            Set(wanted);
            PatchedCode.Note(args.has_edits, wanted.Length > 0 ? RemoveAll : (Action?)null);
            var patched = wanted.Select(it => new JObject { ["target"] = it.Target, ["member"] = it.Member, ["traced"] = it.TraceId != null });
            return new SuccessResponse($"Redirected methods: {wanted.Length}.", new JObject { ["patched"] = new JArray(patched), ["looping"] = looping, ["frame"] = Time.frameCount });
        }

        private static void RemoveAll() => Set(Array.Empty<Redirection>());

        private static void Set(Redirection[] wanted)
        {
            if (wanted.Length == 0 && inForce.Length == 0)
                return;

            // Another thread may call a traced method as soon as it is redirected, so its trace must exist before.
            Traces.KeepOnly(inForce.Concat(wanted));
            try
            {
                var failures = Detours.SetAll(wanted.Select(it => (it.OriginalCode, it.ReplacementCode)));
                RequireNone(failures.Select(failure => wanted[failure.Index].Refuse("prologue", failure.Reason)));
                inForce = wanted;
            }
            finally
            {
                Traces.KeepOnly(inForce);
            }
        }

        private static void RequireNone(IEnumerable<PatchRefusal?> verdicts)
        {
            PatchRefusal[] refusals = verdicts.OfType<PatchRefusal>().ToArray();
            if (refusals.Length > 0)
                throw Refuse(refusals);
        }

        private static ToolException Refuse(PatchRefusal[] refusals) => new ToolException(
            "needs_reload",
            $"Nothing was patched. {refusals[0].Member}: {refusals[0].Reason}",
            new JObject { ["refusals"] = new JArray(refusals.Select(refusal => refusal.ToJson())) });
    }
}
