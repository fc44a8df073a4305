using System;
using System.Collections.Concurrent;
using System.Collections.Generic;

namespace StandIn.Host
{
    /// <summary>The main thread: ticks, and between ticks the control lines, compiles, reloads and mode changes.</summary>
    internal sealed class EditorLoop
    {
        private readonly ConcurrentQueue<Action> commands = new ConcurrentQueue<Action>();
        private readonly List<long> awaitedTicks = new List<long>();
        private readonly Options options;
        private readonly SharedState shared;
        private readonly Output output;
        private readonly Holds holds;
        private readonly ReadyLine readyLine;
        private readonly DomainLoader domain;
        private readonly ScriptPipeline pipeline;
        private readonly PlayMode playMode;
        private readonly EditorHost host;
        private int reloadLines;

        public EditorLoop(Options options)
        {
            this.options = options;
            shared = options.Session.Shared;
            output = new Output(options);
            StartUp.HoldProject(options, output);
            holds = new Holds(output);
            readyLine = new ReadyLine(output);
            domain = new DomainLoader(options.Session, output, holds, readyLine);
            pipeline = new ScriptPipeline(options, output, holds, domain);
            playMode = new PlayMode(shared, domain, pipeline);
            host = new EditorHost(output, pipeline, domain);
        }

        private bool IsWaitingForTicks => !pipeline.IsIdle || playMode.IsChanging || reloadLines > 0 || awaitedTicks.Count > 0;

        public void Run()
        {
            new ControlInput(this, shared, holds, output).Start();
            string[] assemblies = pipeline.CompileAtStartUp();
            StartUp.RefuseCompileErrors(options, output);
            domain.Start(host, assemblies);
            while (true)
            {
                shared.HostHasWork = false;
                Advance();
                while (commands.TryDequeue(out Action command))
                {
                    command();
                    Advance();
                }

                if (IsWaitingForTicks)
                    shared.HostHasWork = true;
                domain.Scripts.TickUntilHostHasWork();
            }
        }

        /// <summary>Has the main thread run a command after its next tick, which comes at once.</summary>
        public void Post(Action command)
        {
            commands.Enqueue(command);
            shared.WakeHost();
        }

        public void Reload() => reloadLines++;

        public void Focus()
        {
            if (shared.AutoRefreshLocks > 0)
                return;

            pipeline.Refresh();
            pipeline.WakeWhenCompiled();
        }

        public void ClickMenuItem(string path)
        {
            bool ran = domain.Scripts.ExecuteMenuItem(path);
            readyLine.PrintOnceServing();
            output.Event("menu", ("ran", ran));
        }

        public void ReportCheckMark(string path) => output.Event("checked", ("value", domain.Scripts.IsMenuItemChecked(path)));

        public void ReportAfterTicks(int count) => awaitedTicks.Add(shared.Ticks + count);

        public void RemovePackage(string name)
        {
            if (Array.Find(pipeline.Plan.Packages, known => known.Name == name) is not { } package)
            {
                output.Complain($"The project has no package named '{name}'.");
                return;
            }

            domain.Scripts.RaisePackageRemoval(package);
            pipeline.RemovePackage(name);
            pipeline.WakeWhenCompiled();
        }

        public void Quit() => host.Quit(0);

        private void Advance()
        {
            pipeline.Advance();
            playMode.Advance();
            if (reloadLines > 0 && pipeline.IsIdle)
            {
                reloadLines--;
                pipeline.RefreshAndReload();
                pipeline.WakeWhenCompiled();
                pipeline.Advance();
                if (reloadLines > 0)
                    shared.WakeHost();
            }

            for (int due = awaitedTicks.RemoveAll(tick => tick <= shared.Ticks); due > 0; due--)
                output.Event("ticked");
        }
    }
}
