#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Tools
{
    /// <summary>An assembly that the server has compiled, with replacements for methods of one script assembly.</summary>
    internal sealed class Patch
    {
        private const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;

        /// <summary>An assembly stays loaded until the next reload, so each is loaded only once. Its name follows from its content.</summary>
        private static readonly Dictionary<string, Assembly> Loaded = new Dictionary<string, Assembly>();

        private readonly JToken description;

        public Patch(JToken description)
        {
            this.description = description;
            Target = Text("target");
            Redirections = description["methods"]!.Select(method => new Redirection(Target, method)).ToArray();
        }

        public string Target { get; }

        public Redirection[] Redirections { get; }

        public static IEnumerable<MethodBase> MethodsOf(Type type) => type.GetMethods(Declared).Concat<MethodBase>(type.GetConstructors(Declared));

        public IEnumerable<PatchRefusal?> FindOriginals()
        {
            if (Redirections.Length == 0)
                return Array.Empty<PatchRefusal>();

            // The patch names methods by their tokens, which hold for only one build of the assembly.
            var moduleId = Guid.Parse(Text("module_id"));
            Module[] modules = LoadedAssemblies.All.Where(assembly => !assembly.IsDynamic).Select(assembly => assembly.ManifestModule)
                .Where(module => module.ModuleVersionId == moduleId).ToArray();
            if (modules.Length == 1)
                return RefuseIfFatal(modules[0].Assembly) is { } fatal ? new[] { fatal } : Redirections.Select(redirection => redirection.FindOriginal(modules[0]));

            string cause = modules.Length == 0 ? "the Editor has loaded another build of it than the one on disk" : "the Editor has loaded it more than once";
            return new[] { new PatchRefusal(Target, "assembly_changed", cause) };
        }

        public IEnumerable<PatchRefusal?> LoadAndCompile()
        {
            if (Redirections.Length == 0)
                return Array.Empty<PatchRefusal>();

            try
            {
                string name = Text("name");
                if (!Loaded.TryGetValue(name, out Assembly? assembly))
                    Loaded[name] = assembly = Load();
                if ((RefuseIfFatal(assembly) ?? MechanismProbe.TryPrivateAccess(assembly)) is { } obstacle)
                    return new[] { obstacle };

                Traces.Connect(assembly);
                CompileAll(assembly);
                return Redirections.Select(redirection => redirection.Compile(assembly)).ToArray();
            }
            catch (Exception failure) when (failure is not ThreadAbortException)
            {
                return new[] { new PatchRefusal(Target, "jit", $"Mono could not load or compile its patch ({PatchRefusal.Describe(failure)})") };
            }
        }

        /// <summary>Lambdas and iterators would otherwise be compiled at their first call, too late for a refusal.</summary>
        private static void CompileAll(Assembly assembly)
        {
            foreach (MethodBase method in assembly.GetTypes().SelectMany(MethodsOf))
            {
                if (!method.ContainsGenericParameters && method.GetMethodBody() != null)
                    _ = Detours.CodeOf(method);
            }
        }

        private PatchRefusal? RefuseIfFatal(Assembly assembly)
        {
            if (FunctionPointerArrays.FindFrom(assembly) is not { } culprit)
                return null;

            string place = Loaded.ContainsValue(culprit) ? "the edited code" : $"the assembly {culprit.GetName().Name}";
            return new PatchRefusal(Target, "unsupported", $"{place} has an array of function pointers, and inspecting or compiling that type can crash Mono");
        }

        private Assembly Load()
        {
            byte[] image = Convert.FromBase64String(Text("assembly"));
            Assembly assembly = RunSnippet.LoadAssembly(image, Convert.FromBase64String(Text("symbols")));
            FunctionPointerArrays.ExaminePatch(assembly, image);
            return assembly;
        }

        private string Text(string field) => description.Value<string>(field) ?? throw new ArgumentException($"The patch has no {field}.");
    }
}
