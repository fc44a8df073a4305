#nullable enable
using System;
using System.Collections.Generic;

namespace UnityMcp.Worker
{
    /// <summary>What the worker can be asked. Each result is sent as JSON, with its names in snake case.</summary>
    internal static class Requests
    {
        public static readonly Dictionary<string, Func<Request, object>> ByName = new Dictionary<string, Func<Request, object>>
        {
            ["check"] = Compiling.Check,
            ["emit"] = Compiling.Emit,
            ["find_uses"] = Search.FindUses,
            ["patch"] = Patching.Compile,
            ["rename"] = Rename.Plan,
        };
    }
}
