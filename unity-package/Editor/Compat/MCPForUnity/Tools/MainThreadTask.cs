#nullable enable
using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using UnityEditor;
using UnityEditorInternal;

namespace MCPForUnity.Editor.Tools
{
    /// <summary>
    /// Makes a task that ends in a later tick, and that cannot deadlock the main thread. Before .NET blocks on a queued task, it
    /// asks the task's scheduler to run it at once. On the main thread this scheduler then fails the task.
    /// </summary>
    internal sealed class MainThreadTask : TaskScheduler
    {
        private readonly Func<bool> isReady;
        private Task? queued;

        private MainThreadTask(Func<bool> isReady) => this.isReady = isReady;

        public static Task<object> When(Func<bool> isReady, Func<object> result, string command) => Task.Factory.StartNew(
            () => isReady() ? result() : throw new InvalidOperationException($"'{command}' has started, and needs the main thread to finish. Await its task instead of blocking on it."),
            CancellationToken.None,
            TaskCreationOptions.HideScheduler,
            new MainThreadTask(isReady));

        protected override IEnumerable<Task> GetScheduledTasks() => queued == null ? Array.Empty<Task>() : new[] { queued };

        protected override void QueueTask(Task task)
        {
            queued = task;
            EditorApplication.update += RunIfReady;
        }

        protected override bool TryExecuteTaskInline(Task task, bool taskWasPreviouslyQueued) => InternalEditorUtility.CurrentThreadIsMainThread() && Run(task);

        private void RunIfReady()
        {
            if (isReady())
                Run(queued!);
        }

        private bool Run(Task task)
        {
            EditorApplication.update -= RunIfReady;
            return TryExecuteTask(task);
        }
    }
}
