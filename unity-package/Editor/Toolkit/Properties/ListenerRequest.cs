#nullable enable
using Newtonsoft.Json.Linq;
using UnityEngine.Events;

namespace UnityMcpNative
{
    /// <summary>A listener as a caller describes it: what to call, on which object, and with which value.</summary>
    internal sealed class ListenerRequest
    {
        public ListenerRequest(JToken receiver, string method) => (Receiver, Method) = (receiver, method);

        public JToken Receiver { get; }
        public string Method { get; }
        public JToken? Argument { get; set; }

        /// <summary>If this is null, a new listener runs in Play mode, and one that exists keeps its state.</summary>
        public UnityEventCallState? State { get; set; }
    }
}
