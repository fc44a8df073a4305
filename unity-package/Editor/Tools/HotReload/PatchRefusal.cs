#nullable enable
using System;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative.Tools
{
    /// <summary>Says why a member, an assembly or the whole Editor cannot be patched.</summary>
    internal sealed class PatchRefusal
    {
        private const int MaxCauseChars = 500;

        private readonly string kind;

        /// <param name="cause">Completes "It cannot be patched, because".</param>
        public PatchRefusal(string member, string kind, string cause) =>
            (Member, this.kind, Reason) = (member, kind, $"It cannot be patched, because {cause}.");

        public string Member { get; }

        public string Reason { get; }

        public static string Describe(Exception failure)
        {
            Exception cause = failure.GetBaseException();
            return $"{cause.GetType().Name}: {Texts.Shortened(cause.Message, MaxCauseChars).TrimEnd('.')}";
        }

        public JObject ToJson() => new JObject { ["member"] = Member, ["kind"] = kind, ["reason"] = Reason };
    }
}
