#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using Newtonsoft.Json.Linq;

namespace UnityMcpNative
{
    /// <summary>Wraps the native library in C# types, so that its callers never handle pointers.</summary>
    internal sealed class NativeServer
    {
        private readonly NativeMethods native;

        public NativeServer(NativeMethods native)
        {
            this.native = native;
            uint version = native.AbiVersion();
            if (version != NativeConstants.AbiVersion)
            {
                throw new BridgeException(
                    $"The package's scripts need version {NativeConstants.AbiVersion} of the native interface, "
                    + $"but its library has version {version}. Install the package again.");
            }
        }

        private delegate NativeStatus JsonCall(byte[] request, uint length, out NativeBuffer reply);

        /// <summary>Returns the reply as JSON text.</summary>
        public string Start(string? cli) =>
            Exchange(native.Start.Invoke, Encoding.UTF8.GetBytes(new JsonText().Add("project", ProjectFolders.Root).Add("cli", cli).ToString()));

        public void Shutdown() => native.Shutdown();

        public JToken Settings(JObject? changes = null) =>
            Exchange(native.Settings.Invoke, new JObject { ["project"] = ProjectFolders.Root, ["changes"] = changes });

        /// <summary>Sends a request from one of the Editor's windows. It also works while the server is stopped.</summary>
        public JToken Control(JObject request) => Exchange(native.Control.Invoke, new JObject(request) { ["project"] = ProjectFolders.Root });

        /// <summary>Returns "unchanged", "maybe_changed" or "missing". It also works while the server is stopped.</summary>
        public string FileState(string file, DateTime sinceUtc)
        {
            long microseconds = (sinceUtc - DateTime.UnixEpoch).Ticks / 10;
            return Exchange(native.FileState.Invoke, new JObject { ["project"] = ProjectFolders.Root, ["file"] = file, ["since"] = microseconds }).Value<string>("state")!;
        }

        /// <summary>Sets the redirections of hot reload. It also works while the server is stopped.</summary>
        public JToken Redirect(JObject request) => Exchange(native.Redirect.Invoke, request);

        /// <summary>Asks what <see cref="FileState"/> does, with no JSON parser. The time is in microseconds since 1970.</summary>
        public bool IsUnchanged(string file, string since)
        {
            JsonText request = new JsonText().Add("project", ProjectFolders.Root).Add("file", file).AddJson("since", since);
            return Exchange(native.FileState.Invoke, Encoding.UTF8.GetBytes(request.ToString())) == "{\"state\":\"unchanged\"}";
        }

        public uint Attach() => native.Attach();

        public void Detach(uint generation) => native.Detach(generation);

        /// <summary>Sends the pieces as one JSON text, and returns the reply as JSON text.</summary>
        public string Publish(List<string> pieces)
        {
            int length = 0;
            foreach (string piece in pieces)
                length += Encoding.UTF8.GetByteCount(piece);

            var bytes = new byte[length];
            int written = 0;
            foreach (string piece in pieces)
                written += Encoding.UTF8.GetBytes(piece, 0, piece.Length, bytes, written);
            return Exchange(native.Publish.Invoke, bytes);
        }

        public NativeStatus Wait(uint generation) => native.Wait(generation);

        /// <summary>Returns the next step's request, or null. It allocates nothing when no step is waiting.</summary>
        public string? Take(uint generation, uint flags, out ulong step) =>
            native.Take(generation, flags, out step, out NativeBuffer request) == NativeStatus.Ok ? Consume(request) : null;

        public void Complete(ulong step, string answer)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(answer);
            native.Complete(step, bytes, (uint)bytes.Length);
        }

        /// <summary>This method is safe to call on any thread.</summary>
        public void Report(JObject report) => Report(Json.Write(report));

        /// <summary>This method is safe to call on any thread.</summary>
        public void Report(JsonText report) => Report(report.ToString());

        private void Report(string json)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(json);
            native.Report(bytes, (uint)bytes.Length);
        }

        private JToken Exchange(JsonCall call, JObject request) => Json.ParseOwn(Exchange(call, Encoding.UTF8.GetBytes(Json.Write(request))));

        private string Exchange(JsonCall call, byte[] request)
        {
            NativeStatus status = call(request, (uint)request.Length, out NativeBuffer reply);
            string text = Consume(reply);
            return status == NativeStatus.Ok ? text : throw new BridgeException(text);
        }

        private string Consume(NativeBuffer buffer)
        {
            try
            {
                var bytes = new byte[buffer.Length];
                Marshal.Copy(buffer.Data, bytes, 0, bytes.Length);
                return Encoding.UTF8.GetString(bytes);
            }
            finally
            {
                native.Free(buffer);
            }
        }
    }
}
