using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace StandIn.Host
{
    /// <summary>Compiles a plan. An assembly is left out when one that it refers to has failed.</summary>
    internal sealed class ScriptBuild
    {
        private readonly List<CompiledAssembly> assemblies = new List<CompiledAssembly>();

        public ScriptBuild(List<string> setupErrors) => SetupErrors = setupErrors;

        public ScriptBuild(BuildPlan plan, CompileCache cache)
            : this(plan.SetupErrors)
        {
            foreach (PlannedAssembly planned in plan.Assemblies)
            {
                List<CompiledAssembly> references = assemblies.FindAll(done => !done.Failed && planned.Record.References.Contains(done.Record.Name));
                if (references.Count == planned.Record.References.Length)
                    assemblies.Add(cache.Compile(planned, references));
            }
        }

        public List<string> SetupErrors { get; }

        public bool Failed => SetupErrors.Count > 0 || assemblies.Exists(assembly => assembly.Failed);

        /// <summary>These are in the cache. Its files never change, so no domain can be given a stale image of one.</summary>
        public string[] AssemblyPaths => assemblies.Where(assembly => !assembly.Failed).Select(assembly => assembly.Path).ToArray();

        /// <summary>Updates Library/ScriptAssemblies, and gives the assemblies that failed or changed.</summary>
        public List<CompiledAssembly> Publish()
        {
            DirectoryInfo folder = Directory.CreateDirectory("Library/ScriptAssemblies");
            if (!Failed)
            {
                foreach (FileInfo file in folder.GetFiles().Where(file => !assemblies.Exists(kept => kept.Record.Name == Path.GetFileNameWithoutExtension(file.Name))))
                    file.Delete();
            }

            return assemblies.FindAll(assembly => assembly.Failed || CopyIfChanged(assembly.Path, assembly.Record.OutputPath));
        }

        private static bool CopyIfChanged(string from, string to)
        {
            byte[] content = File.ReadAllBytes(from);
            if (File.Exists(to) && File.ReadAllBytes(to).SequenceEqual(content))
                return false;

            File.WriteAllBytes(to, content);
            File.Copy(Path.ChangeExtension(from, ".pdb"), Path.ChangeExtension(to, ".pdb"), overwrite: true);
            return true;
        }
    }
}
