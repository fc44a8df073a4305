#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;

namespace UnityMcpNative
{
    /// <summary>Distinguishes the commands that come with the package from a project's own.</summary>
    internal static class BuiltIn
    {
        /// <summary>Our assemblies carry this key. The attribute is .NET's own, so that an integration needs no access to the bridge.</summary>
        private const string MetadataKey = "UnityMcpNative.BuiltIn";

        /// <summary>Discovery asks about every class and action, and reading an assembly's attributes allocates kilobytes.</summary>
        private static readonly Dictionary<Assembly, bool> Known = new Dictionary<Assembly, bool>();

        public static bool Covers(Type type) => Covers(type.Assembly);

        public static bool Covers(Assembly assembly)
        {
            lock (Known)
                return Known.TryGetValue(assembly, out bool isOurs) ? isOurs : Known[assembly] = HasKey(assembly);
        }

        private static bool HasKey(Assembly assembly)
        {
            try
            {
                foreach (object mark in assembly.GetCustomAttributes(typeof(AssemblyMetadataAttribute), inherit: false))
                {
                    if (((AssemblyMetadataAttribute)mark).Key == MetadataKey)
                        return true;
                }
            }
            catch (Exception unreadable) when (unreadable is TypeLoadException or IOException or BadImageFormatException or NotSupportedException)
            {
                // A plugin can have an attribute from an assembly that is missing. Ours have none.
            }

            return false;
        }
    }
}
