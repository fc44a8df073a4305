#nullable enable
using System;
using System.Threading;
using UnityEditor;

namespace UnityMcpNative
{
    /// <summary>
    /// Connects the current script domain to the server. It holds the domain's generation number, its pump, and
    /// the thread that wakes the Editor.
    /// </summary>
    internal sealed class Attachment
    {
        private const int WakerExitMilliseconds = 500;

        private readonly NativeServer server;
        private readonly uint generation;
        private readonly Pump pump;
        private readonly Reporter reporter;
        private readonly Thread? waker;

        public Attachment(NativeServer server, bool isNewServer)
        {
            this.server = server;
            generation = server.Attach();
            reporter = new Reporter(server, isNewServer);
            pump = new Pump(server, generation);
            EditorApplication.update += pump.Tick;

            // The thread starts here and not on a tick, because an unfocused Editor may not tick until it is woken.
            if (UnityInternals.SignalTick is { } signalTick)
            {
                waker = new Thread(() => WakeWhenAsked(signalTick)) { IsBackground = true, Name = "Unity MCP waker" };
                waker.Start();
            }
        }

        public void End()
        {
            EditorApplication.update -= pump.Tick;
            try
            {
                pump.End();
                PatchedCode.Remove();
            }
            finally
            {
                reporter.End();
                server.Detach(generation);
                waker?.Join(WakerExitMilliseconds);
            }
        }

        private void WakeWhenAsked(Action signalTick)
        {
            try
            {
                NativeStatus order;
                while ((order = server.Wait(generation)) is NativeStatus.Ok or NativeStatus.Idle)
                {
                    if (order == NativeStatus.Ok)
                        signalTick();
                }
            }
            catch (Exception failure) when (failure is not ThreadAbortException)
            {
                ConsoleNotices.Warn($"The Editor cannot be woken, so calls are slow while it is unfocused. {failure.Message}");
            }
        }
    }
}
