using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;

namespace UnityEditor.Compilation
{
    public enum AssembliesType
    {
        Editor = 0,
    }

    public static class CompilationPipeline
    {
        private static object currentBuild = new object();

        public static event Action<object>? compilationStarted;
        public static event Action<string, CompilerMessage[]>? assemblyCompilationFinished;
        public static event Action<object>? compilationFinished;

        public static void RequestScriptCompilation() => Native.OnMainThread(Native.Host).RequestCompilation();

        public static Assembly[] GetAssemblies(AssembliesType assembliesType) => GetAssemblies();

        public static Assembly[] GetAssemblies()
        {
            // The host lists each assembly after the ones it refers to.
            var assemblies = new Dictionary<string, Assembly>();
            foreach (AssemblyRecord record in Native.OnMainThread(Native.Host).GetAssemblies())
                assemblies[record.Name] = new Assembly(record, Array.ConvertAll(record.References, name => assemblies[name]));
            return assemblies.Values.ToArray();
        }

        public static string? GetAssemblyDefinitionFilePathFromAssemblyName(string assemblyName) =>
            Array.Find(Native.OnMainThread(AssetIndex.Assemblies), record => record.Name == assemblyName)?.DefinitionPath;

        internal static void RaiseStarted() => RaiseStarted(isForEditor: true);

        internal static void RaiseStarted(bool isForEditor)
        {
            currentBuild = new { Settings = new { BuildingForEditor = isForEditor } };
            compilationStarted?.Invoke(currentBuild);
        }

        internal static void RaiseAssemblyFinished(string outputPath, MessageRecord[] messages) =>
            assemblyCompilationFinished?.Invoke(outputPath, Array.ConvertAll(messages, message => new CompilerMessage(message)));

        internal static void RaiseFinished() => compilationFinished?.Invoke(currentBuild);
    }
}
