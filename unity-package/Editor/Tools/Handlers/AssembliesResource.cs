#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Newtonsoft.Json.Linq;
using UnityMCP.Editor.Resources;

namespace UnityMcpNative.Tools
{
    internal sealed class AssembliesResource : IMcpResourceHandler
    {
        public string ResourceName => "assemblies";
        public string ResourceUri => "unity://assemblies";

        public string Description =>
            "The assemblies loaded in the Editor. Set includeSystemAssemblies to true to add the system's, or includeUnityAssemblies or includeProjectAssemblies to false to leave those out.";

        public JObject FetchResource(JObject parameters) => HandlerCall.Answer(() =>
        {
            var call = new HandlerCall(parameters, "includeSystemAssemblies", "includeUnityAssemblies", "includeProjectAssemblies");
            var isWanted = new Dictionary<string, bool>
            {
                ["System"] = call.Flag("includeSystemAssemblies", false),
                ["Unity"] = call.Flag("includeUnityAssemblies", true),
                ["Project"] = call.Flag("includeProjectAssemblies", true),
            };
            var assemblies = new JArray(LoadedAssemblies.All.Where(assembly => !assembly.IsDynamic)
                .Select(assembly => assembly.GetName())
                .Where(assembly => isWanted[KindOf(assembly)])
                .OrderBy(assembly => assembly.Name, StringComparer.Ordinal)
                .Select(assembly => new JObject
                {
                    ["name"] = assembly.Name,
                    ["fullName"] = assembly.FullName,
                    ["version"] = assembly.Version?.ToString(),
                    ["assemblyType"] = KindOf(assembly),
                }));
            return new JObject { ["count"] = assemblies.Count, ["assemblies"] = assemblies };
        });

        private static string KindOf(AssemblyName assembly) => (assembly.Name ?? "").Split('.')[0] switch
        {
            "mscorlib" or "netstandard" or "System" or "Microsoft" or "Mono" => "System",
            var first when first.StartsWith("Unity", StringComparison.Ordinal) => "Unity",
            _ => "Project",
        };
    }
}
