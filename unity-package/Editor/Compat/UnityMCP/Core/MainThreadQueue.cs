#nullable enable
using System;
using System.Collections.Generic;
using UnityEditor;
using UnityMcpNative;

namespace UnityMCP.Editor.Core
{
    /// <summary>Accepts work from any thread and runs it at the next tick, whether or not the server is running.</summary>
    internal static class MainThreadQueue
    {
        private static readonly Queue<Action> Waiting = new Queue<Action>();

        public static void Add(Action work)
        {
            lock (Waiting)
                Waiting.Enqueue(work);
            UnityInternals.SignalTick?.Invoke();
        }

        [InitializeOnLoadMethod]
        private static void OnLoad() => EditorApplication.update += Drain;

        private static void Drain()
        {
            // The items are counted first, so that work which queues itself again cannot block the main thread.
            for (int due = Waiting.Count; due > 0 && TakeNext() is { } work; due--)
                Callbacks.Run(work);
        }

        private static Action? TakeNext()
        {
            lock (Waiting)
                return Waiting.Count > 0 ? Waiting.Dequeue() : null;
        }
    }
}
