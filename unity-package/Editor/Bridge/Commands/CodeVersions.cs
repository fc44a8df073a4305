#nullable enable
using System;
using System.Collections.Generic;
using System.Reflection;

namespace UnityMcpNative
{
    /// <summary>
    /// Identifies the code that this domain has loaded by the assemblies' module version ids. The compiler gives an assembly a new
    /// id whenever its content changes.
    /// </summary>
    internal static class CodeVersions
    {
        private const string DependenciesKey = "Dependencies";

        private static Assembly[]? loaded;
        private static string? ofEverything;
        private static string? ofPackage;
        private static bool hasFoundDependencies;

        public static string OfEverything => ofEverything ??= Combine(Loaded);

        /// <summary>Covers the package's assemblies, and those that they referred to when <see cref="FindDependencies"/> last ran.</summary>
        public static string OfPackage => ofPackage ??= CombinePackageAnd(CatalogueStore.Get(DependenciesKey));

        /// <summary>The list is taken once, so that what a call loads later does not count as a change.</summary>
        private static Assembly[] Loaded => loaded ??= ListAssemblies();

        /// <summary>A built-in tool's parameter may have a type from another package, so that package's version matters too.</summary>
        public static void FindDependencies()
        {
            if (hasFoundDependencies)
                return;

            var names = new HashSet<string>();
            var reached = new List<Assembly>(Array.FindAll(Loaded, BuiltIn.Covers));
            for (int index = 0; index < reached.Count; index++)
            {
                foreach (AssemblyName reference in reached[index].GetReferencedAssemblies())
                {
                    if (reference.Name is { } name && !IsOfRuntime(name) && names.Add(name))
                        reached.AddRange(Array.FindAll(Loaded, assembly => NameOf(assembly) == name));
                }
            }

            CatalogueStore.Set(DependenciesKey, "," + string.Join(",", names) + ",", outlastsEditor: true);
            (ofPackage, hasFoundDependencies) = (null, true);
        }

        /// <summary>The runtime's libraries do not change while the Editor runs, and each is loaded only when it is first needed.</summary>
        private static bool IsOfRuntime(string name) =>
            name is "mscorlib" or "netstandard" or "System" || name.StartsWith("System.", StringComparison.Ordinal);

        private static string NameOf(Assembly assembly) => (assembly.FullName ?? "").Split(',')[0];

        private static Assembly[] ListAssemblies() =>
#if UNITY_6000_4_OR_NEWER
            new List<Assembly>(UnityEngine.Assemblies.CurrentAssemblies.GetLoadedAssemblies()).ToArray();
#else
            AppDomain.CurrentDomain.GetAssemblies();
#endif

        private static string CombinePackageAnd(string dependencies) =>
            Combine(Array.FindAll(Loaded, assembly => dependencies.Contains("," + NameOf(assembly) + ",") || BuiltIn.Covers(assembly)));

        /// <summary>The ids are hashes or random numbers already, so their sum is as good as a hash, and their order does not matter.</summary>
        private static string Combine(Assembly[] assemblies)
        {
            var sum = new byte[16];
            foreach (Assembly assembly in assemblies)
            {
                if (assembly.IsDynamic)
                    continue;

                byte[] id = assembly.ManifestModule.ModuleVersionId.ToByteArray();
                for (int index = 0; index < sum.Length; index++)
                    sum[index] = unchecked((byte)(sum[index] + id[index]));
            }

            return Convert.ToBase64String(sum);
        }
    }
}
