using System.Diagnostics;
using System.IO;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace StandIn.Host
{
    /// <summary>Tells the caller, once, where this process's MCP server listens.</summary>
    internal sealed class ReadyLine
    {
        private const string InstanceFile = "Library/UnityMcp/instance.json";

        private readonly int processId = Process.GetCurrentProcess().Id;
        private readonly Output output;
        private bool isPrinted;

        public ReadyLine(Output output) => this.output = output;

        public void PrintOnceServing()
        {
            if (isPrinted || ReadInstance() is not { } instance)
                return;

            isPrinted = instance["pid"] is JValue { Value: long pid } && pid == processId;
            if (isPrinted)
                output.Ready(instance.Text("url"));
        }

        private static JObject? ReadInstance()
        {
            try
            {
                return File.Exists(InstanceFile) ? JObject.Parse(File.ReadAllText(InstanceFile)) : null;
            }
            catch (System.Exception problem) when (problem is IOException or JsonException)
            {
                return null;
            }
        }
    }
}
