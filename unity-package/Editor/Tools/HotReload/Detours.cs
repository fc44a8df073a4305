#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Tools
{
    /// <summary>Has the native library send calls from one compiled method to another. Only Mono allows this.</summary>
    internal static class Detours
    {
        /// <summary>Tells the library when the methods that it knows have been unloaded.</summary>
        private static readonly string Domain = Guid.NewGuid().ToString();

        /// <summary>Compiles the method if need be, and returns the address of its machine code.</summary>
        public static IntPtr CodeOf(MethodBase method) => method.MethodHandle.GetFunctionPointer();

        /// <summary>Replaces all redirections with these. If it returns a failure, nothing has changed.</summary>
        public static (int Index, string Reason)[] SetAll(IEnumerable<(IntPtr From, IntPtr To)> redirections)
        {
            var pairs = new JArray(redirections.Select(pair => new JObject { ["from"] = pair.From.ToInt64(), ["to"] = pair.To.ToInt64() }));
            JToken reply = LoadedLibrary.Get().Redirect(new JObject { ["domain"] = Domain, ["redirections"] = pairs });
            return reply["failures"]!.Select(failure => (failure.Value<int>("index"), failure.Value<string>("reason")!)).ToArray();
        }
    }
}
