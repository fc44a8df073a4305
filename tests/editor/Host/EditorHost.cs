using System;
using System.Collections.Generic;
using System.Linq;

namespace StandIn.Host
{
    /// <summary>Answers the calls that come out of the scripts' domain.</summary>
    internal sealed class EditorHost : MarshalByRefObject, IEditorHost
    {
        private readonly Dictionary<string, string?> values = new Dictionary<string, string?>();
        private readonly TypeIndex typeIndex = new TypeIndex();
        private readonly Output output;
        private readonly ScriptPipeline pipeline;
        private readonly DomainLoader domain;
        private bool isQuitting;

        public EditorHost(Output output, ScriptPipeline pipeline, DomainLoader domain) =>
            (this.output, this.pipeline, this.domain) = (output, pipeline, domain);

        public override object? InitializeLifetimeService() => null;

        public void WriteLog(string type, string message, string stackTrace) => output.Log(type, message, stackTrace);

        public string? GetValue(string key) => values.GetValueOrDefault(key);

        public void SetValue(string key, string? value) => values[key] = value;

        public void Refresh() => pipeline.Refresh();

        public void RequestCompilation() => pipeline.RequestCompilation();

        public void RequestReload() => pipeline.RequestReload();

        public string[] GetAssetPaths() => pipeline.Plan.AssetPaths;

        public PackageRecord[] GetPackages() => pipeline.Plan.Packages;

        public string? AddToManifest(string identifier) => PackageManifest.Add(identifier);

        public void RemoveFromManifest(string name) => PackageManifest.Remove(name);

        public AssemblyRecord[] GetAssemblies() => pipeline.Plan.Assemblies.Select(assembly => assembly.Record).ToArray();

        public int[]? GetFoundTokens(string assemblyPath, string search) => typeIndex.Get(assemblyPath, search);

        public void SetFoundTokens(string assemblyPath, string search, int[] tokens) => typeIndex.Set(assemblyPath, search, tokens);

        public void Quit(int exitCode)
        {
            if (!isQuitting)
            {
                isQuitting = true;
                domain.Scripts.RaiseQuitting();
            }

            Environment.Exit(exitCode);
        }
    }
}
