#nullable enable
using System.Collections.Generic;
using System.Reflection;

namespace UnityMcpNative
{
    internal static class LoadedAssemblies
    {
        public static IEnumerable<Assembly> All =>
#if UNITY_6000_4_OR_NEWER
            UnityEngine.Assemblies.CurrentAssemblies.GetLoadedAssemblies();
#else
            System.AppDomain.CurrentDomain.GetAssemblies();
#endif
    }
}
