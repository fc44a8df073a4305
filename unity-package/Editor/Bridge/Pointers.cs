#nullable enable
using System;

namespace UnityMcpNative
{
    internal static class Pointers
    {
        /// <summary>
        /// Includes function pointers, which Mono does not count. It ends the process when reflection reads such a field, and can
        /// do so for most questions about the type, so ask this first.
        /// </summary>
        public static bool IsPointer(Type type) => type.IsPointer || type.Name == "MonoFNPtrFakeClass";
    }
}
