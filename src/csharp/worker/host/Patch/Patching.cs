#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace UnityMcp.Worker
{
    /// <summary>The request that compiles edited and traced methods into patches for the loaded assemblies. It writes no file.</summary>
    internal sealed class Patching
    {
        private const int MaxListed = 100;

        /// <summary>The bytes that each changed script had when Unity compiled it, by its path.</summary>
        public Dictionary<string, byte[]> Compiled { get; set; } = new Dictionary<string, byte[]>();

        /// <summary>The path of each assembly's build, by its name.</summary>
        public Dictionary<string, string> Outputs { get; set; } = new Dictionary<string, string>();

        public List<Trace> Traces { get; set; } = new List<Trace>();

        public static object Compile(Request request) => Refusal.Catching(() => request.Arguments<Patching>().Answer(request));

        private object Answer(Request request)
        {
            Solution solution = request.Solution();
            var builds = new LoadedAssemblies(Outputs, request.Files);
            var edits = (from assembly in solution.Assemblies
                         from file in assembly.Files
                         where Compiled.ContainsKey(file.Path)
                         select new EditedScript(assembly, file, Compiled[file.Path])).ToList();
            var errors = edits.SelectMany(it => it.Errors()).Take(MaxListed).Select(it => Compiling.Describe(it, request.Files)).ToList();
            if (errors.Count > 0)
            {
                return new { Errors = errors };
            }

            var refusals = new PatchRefusals();
            foreach (EditedScript edit in edits)
            {
                edit.Compare(builds, refusals);
            }

            var methods = edits.SelectMany(it => it.Methods).ToList();
            foreach (Trace trace in Traces)
            {
                trace.AddTo(methods, solution, refusals);
            }

            // A trace copies the body from disk, where the script may have been saved since the server last looked.
            foreach (PatchedMethod method in methods.Where(it => !Compiled.ContainsKey(it.File.Path)))
            {
                if (builds.Find(method.Assembly.Name)?.WasBuiltFrom(method.File.Path, method.File.Bytes.ToArray()) == false)
                {
                    refusals.Add(method, "unknown_baseline", "is in a script whose text is not the one that Unity compiled");
                }
            }

            new PatchRules(solution, builds, methods, refusals).Enforce();
            foreach (IGrouping<CompiledAssembly, EditedScript> group in edits.GroupBy(it => it.Assembly).TakeWhile(_ => refusals.Count == 0))
            {
                if (builds.Find(group.Key.Name) is LoadedAssembly build)
                {
                    GeneratedCode.Compare(group.Key, group.ToList(), build, refusals);
                }
            }

            var patches = new List<object?>();
            foreach (IGrouping<CompiledAssembly, PatchedMethod> group in methods.GroupBy(it => it.Assembly).TakeWhile(_ => refusals.Count == 0))
            {
                AssemblyPlan plan = request.Assemblies.First(it => it.Name == group.Key.Name);
                patches.Add(new PatchAssembly(group.Key, plan, builds, refusals).Build(group.ToList()));
            }

            return refusals.Count > 0 ? (object)new { Refused = refusals.Take(MaxListed) } : new { Patches = patches };
        }
    }

    /// <summary>Says why a change needs a real compile. The kind is for programs, and the message is for people.</summary>
    internal sealed class PatchRefusal
    {
        public string Member { get; set; } = "";

        public string Path { get; set; } = "";

        public string Kind { get; set; } = "";

        public string Message { get; set; } = "";
    }

    /// <summary>Keeps the first reason for each member, since the later ones tend to follow from it.</summary>
    internal sealed class PatchRefusals : List<PatchRefusal>
    {
        private readonly HashSet<(string, string)> _members = new HashSet<(string, string)>();

        public void Add(string member, string path, string kind, string message)
        {
            if (_members.Add((member, path)))
            {
                Add(new PatchRefusal { Member = member, Path = path, Kind = kind, Message = message });
            }
        }

        /// <summary>The predicate completes a sentence that starts with the method's name.</summary>
        public void Add(PatchedMethod method, string kind, string predicate) => Add(method.Name, method.File.Path, kind, $"'{method.Name}' {predicate}.");
    }
}
