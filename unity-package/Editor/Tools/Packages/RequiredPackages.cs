#nullable enable
using System;
using UnityEditor.PackageManager;

namespace UnityMcpNative.Tools
{
    /// <summary>Editor code can name the types of every engine module, even of one that is switched off, so some tools must check when they run.</summary>
    internal static class RequiredPackages
    {
        public static bool Has(string package) => Array.Exists(PackageInfo.GetAllRegisteredPackages(), each => each.name == package);

        public static void Require(string package)
        {
            if (!Has(package))
                throw Refusals.PackageMissing(package, "This action needs a package that the project lacks.");
        }
    }
}
