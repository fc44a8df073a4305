#nullable enable
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;

namespace UnityMcp.Worker
{
    /// <summary>The requests that compile. Neither writes a file.</summary>
    internal static class Compiling
    {
        /// <summary>This is far more than a reply shows, so the limit can affect only the counts in it.</summary>
        private const int MaxDiagnosticsPerAssembly = 10_000;
        private const int MaxMessageLength = 2000;

        /// <summary>Compiles each assembly against the new builds of those before it, and skips it if one of them failed.</summary>
        public static object Check(Request request)
        {
            var results = new List<object>();
            var references = new Dictionary<string, MetadataReference>();
            Snapshot files = request.Files;
            foreach (AssemblyPlan plan in request.Assemblies)
            {
                if (plan.Dependencies.FirstOrDefault(name => !references.ContainsKey(name)) is string needs)
                {
                    results.Add(new { Needs = needs });
                    continue;
                }

                Server.ReportProgress(plan.Name);
                CompiledAssembly assembly = CompiledAssembly.Of(
                    $"check {plan.Name}", plan, plan.Dependencies.Select(name => references[name]), files, request.Caches);
                Build build = assembly.Build ??= PartialBuild.Of(assembly);
                if (build.ReferenceAssembly != null)
                {
                    // An edit inside a method leaves these bytes as they were, so the dependants are not compiled again.
                    string path = Path.Combine(assembly.Inputs.Arguments.OutputDirectory, plan.Name + ".ref.dll");
                    references[plan.Name] = files.InMemory(path, build.ReferenceAssembly).AsReference(MetadataReferenceProperties.Assembly);
                }

                results.Add(new { Succeeded = build.ReferenceAssembly != null, Diagnostics = Describe(build, files) });
            }

            return results;
        }

        /// <summary>Compiles the request's one assembly, and gives its bytes unless it has errors.</summary>
        public static object Emit(Request request)
        {
            CompiledAssembly assembly = CompiledAssembly.Of("emit", request.Assemblies.Single(), Enumerable.Empty<MetadataReference>(), request.Files, request.Caches);
            using var image = new MemoryStream();
            using var symbols = new MemoryStream();
            var build = new Build(assembly, assembly.Compilation, image, symbols);
            return new
            {
                Built = build.ReferenceAssembly == null ? null : new { Assembly = image.ToArray(), Symbols = symbols.ToArray() },
                Diagnostics = Describe(build, request.Files),
            };
        }

        /// <summary>Errors come first. A later stage repeats what earlier ones found, which is listed once.</summary>
        private static List<Described> Describe(Build build, Snapshot files) => build.Diagnostics
            .OrderByDescending(it => it.Severity)
            .Select(it => Describe(it, files))
            .GroupBy(it => (it.File, it.Line, it.Column, it.Code, it.Message), (_, same) => same.First())
            .Take(MaxDiagnosticsPerAssembly)
            .ToList();

        public static Described Describe(Diagnostic diagnostic, Snapshot files)
        {
            string message = diagnostic.GetMessage(CultureInfo.InvariantCulture).Split('\n')[0].TrimEnd();
            var described = new Described
            {
                Code = diagnostic.Id,
                Severity = diagnostic.Severity.ToString().ToLowerInvariant(),
                Message = message.Length > MaxMessageLength ? message.Substring(0, MaxMessageLength) : message,
            };
            FileLinePositionSpan place = diagnostic.Location.GetMappedLineSpan();
            if (place.IsValid)
            {
                // A #line directive names its file from the folder of the script that it is in.
                string folder = place.HasMappedPath ? Path.GetDirectoryName(diagnostic.Location.GetLineSpan().Path) ?? "" : "";
                described.File = files.ProjectPath(files.FullPath(Path.Combine(folder, place.Path)));
                described.Line = place.StartLinePosition.Line + 1;
                described.Column = place.StartLinePosition.Character + 1;
            }

            return described;
        }

        public sealed class Described
        {
            public string? File { get; set; }

            public int? Line { get; set; }

            public int? Column { get; set; }

            public string Code { get; set; } = "";

            public string Severity { get; set; } = "";

            public string Message { get; set; } = "";
        }
    }
}
